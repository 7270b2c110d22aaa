"""Compilers that behave as a Mac's do, as far as that can be had on Linux: clang, libc++, headers
that rename things, and a linker that knows no GNU option and has words of its own."""

from support import need, write

COMPILER = r"""#!/bin/bash
for word; do
    case "$word" in
    -Wl,--no-demangle) ;;
    -Wl,--*|-Wl,-z*|-fuse-ld=*|@*) echo "ld: unknown options: $word" >&2; exit 1 ;;
    esac
done
{ %s -Qunused-arguments -isystem %s "$@" 2>&1 >&3 | sed -E \
    -e "s/.*undefined reference to .(.*)'/Undefined symbols for architecture arm64:\n  \"_\1\", referenced from:/" \
    -e '/in function/d' >&2; exit "${PIPESTATUS[0]}"; } 3>&1
"""
HEADERS = {
    "stdio.h": """\
#include_next <stdio.h>
#ifndef __cplusplus
#undef stdin
extern FILE *__stdinp __asm__("stdin");
#define stdin __stdinp
#endif
""",
    "string.h": """\
#include_next <string.h>
#ifndef __cplusplus
#define strcpy(to, from) __builtin___strcpy_chk(to, from, -1UL)
#endif
""",
}


def environment(folder):
    for name, text in HEADERS.items():
        write(folder / "include" / name, text)
    commands = {"CC": need("clang"), "CXX": f"{need('clang++')} -stdlib=libc++"}
    for variable, command in commands.items():
        headers = folder / ("include" if variable == "CC" else "lib")
        write(folder / "bin" / variable.lower(), COMPILER % (command, headers)).chmod(0o755)
    return {name: str(folder / "bin" / name.lower()) for name in commands} | {
        "GRADER_WAITING": "quiet"
    }
