"""Stands in for a compiler in a workspace, and uses the class's object for a course's source.

It runs as a script in the sandbox, so it imports nothing of the grader's:

    compiler_wrapper.py STORE PROJECT NOTES COMPILER ARGUMENT...

An object is used only if this project's source preprocesses to the very text that it was compiled
from, with the same flags. The wrapper cannot write to the store. For a source that is not there yet,
it leaves a request in NOTES, which `shared_compiles.py` meets away from every student's files. A
mark lies there too while the compiler runs, and another if it fails.
"""

import hashlib
import os
import re
import sys
from pathlib import Path

ROOT = "\0"
"""Stands for the project's folder, which differs between workspaces."""
SEPARATOR = "\1"

_SOURCE = re.compile(r"[^-@].*\.(?:c|cc|cpp|cxx)")
_WITH_VALUE = ("-I", "-D", "-U", "-isystem", "-iquote", "-o", "-MF", "-MT", "-MQ", "-L", "-l")
_FOR_COMPILING = re.compile(
    r"-(?:[IDUO].*|isystem.*|iquote.*|W(?![lap],).*|w|g(?:gdb|dwarf-)?\d?|std=.*|ansi|pedantic.*"
    r"|pthread|m32|m64|f(?:no-)?(?:PI[CE]|pi[ce]|sanitize.*|omit-frame-pointer|diagnostics-color.*"
    r"|stack-protector.*|exceptions|rtti|inline|common|permissive|visibility.*|max-errors=\d+))"
)
_FOR_LINKING = re.compile(r"-(?:[lL].*|Wl,.*|static.*|rdynamic)|[^-@].*\.(?:o|a|so)")
_FOR_DEPENDENCIES = re.compile(r"-M(?:M?D|P|[FTQ].+)")


class Compile:
    """A compiler's arguments, by what each is for."""

    def __init__(self, arguments: list[str]) -> None:
        self.sources: list[str] = []
        self.flags: list[str] = []
        self.dependency_flags: list[str] = []
        self.output = ""
        self.links = "-c" not in arguments
        self.is_understood = True
        words = iter(arguments)
        for word in words:
            self._take(word + next(words, "") if word in _WITH_VALUE else word)
        if self.links and self.dependency_flags:
            self.is_understood = False
        if not self.links and len(self.sources) != 1:
            self.is_understood = False

    def _take(self, word: str) -> None:
        if _SOURCE.fullmatch(word):
            self.sources.append(word)
        elif _FOR_COMPILING.fullmatch(word):
            self.flags.append(word)
        elif _FOR_DEPENDENCIES.fullmatch(word):
            self.dependency_flags.append(word)
        elif word.startswith("-o"):
            self.output = word[2:]
        elif word != "-c" and not _FOR_LINKING.fullmatch(word):
            self.is_understood = False


def key_of(request: bytes) -> str:
    return hashlib.sha256(request).hexdigest()


def digest_of(text: bytes, project: str, sources: list[str]) -> str:
    """Returns a digest of preprocessed text, whichever folder the project is in.

    Only line markers and the whole paths of the course's sources are made alike. Any other text
    that holds the folder, such as a macro for the tests' data, makes the digests differ.
    """
    top = re.escape(os.fsencode(project))
    text = re.sub(rb'(?m)^(# \d+ ")' + top, rb"\1", text)
    paths = b"|".join(re.escape(os.fsencode(source)) for source in sources)
    return key_of(re.sub(top + b"/(" + paths + b')(?=")', b"\0\\1", text))


def _run(arguments: list[str], quiet: bool = False) -> int:
    actions = [(os.POSIX_SPAWN_OPEN, 2, os.devnull, os.O_WRONLY, 0)] if quiet else []
    child = os.posix_spawn(arguments[0], arguments, os.environ, file_actions=actions)
    code = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    return code if code >= 0 else 128 - code


def _object_name(job: Compile) -> str:
    return job.output or f"{Path(job.sources[0]).stem}.o"


def _dependency_flags(job: Compile) -> list[str]:
    """Returns flags with which preprocessing writes the dependencies that compiling would have."""
    flags, name = list(job.dependency_flags), _object_name(job)
    if flags and not any(flag.startswith("-MF") for flag in flags):
        flags += ["-MF", str(Path(name).with_suffix(".d"))]
    if flags and not any(flag.startswith(("-MT", "-MQ")) for flag in flags):
        flags += ["-MQ", name]
    return flags


def _stored_object(folders: list[str], compiler: str, job: Compile, source: str) -> str:
    """Returns the path of the class's object for a source; empty if there is none that fits."""
    store, project, notes = folders
    sources = os.fsdecode(Path(f"{store}/sources").read_bytes()).split(SEPARATOR)
    if os.path.relpath(source, project) not in sources:
        return ""
    words = [str(Path.cwd()), compiler, *job.flags, source]
    request = os.fsencode(SEPARATOR.join(words).replace(project, ROOT))
    entry, note = f"{store}/{key_of(request)}", f"{notes}/{key_of(request)}"
    if not Path(entry, "digest").exists():
        Path(f"{note}.{os.getpid()}.request").write_bytes(request)
        return ""
    text = f"{note}.{os.getpid()}.text"
    flags = [*job.flags, *_dependency_flags(job)]
    if _run([compiler, *flags, "-E", source, "-o", text], quiet=True):
        return ""
    digest = digest_of(Path(text).read_bytes(), project, sources)
    Path(text).unlink()
    if digest.encode() != Path(f"{entry}/digest").read_bytes():
        return ""
    os.write(2, Path(f"{entry}/log").read_bytes())
    return f"{entry}/object.o"


def _compile(folders: list[str], compiler: str, arguments: list[str]) -> int:
    job = Compile(arguments)
    objects = {}
    if job.is_understood:
        objects = {one: _stored_object(folders, compiler, job, one) for one in job.sources}
    if not job.links and any(objects.values()):
        Path(_object_name(job)).write_bytes(Path(objects[job.sources[0]]).read_bytes())
        return 0
    return _run([compiler, *(objects.get(word) or word for word in arguments)])


def main() -> int:
    store, project, notes, compiler, *arguments = sys.argv[1:]
    Path(notes).mkdir(exist_ok=True)
    mark = f"{notes}/{os.getpid()}.running"
    Path(mark).write_bytes(b"")
    code = _compile([store, project, notes], compiler, arguments)
    if code:
        Path(mark).rename(Path(mark).with_suffix(".failed"))
    else:
        Path(mark).unlink()
    return code


if __name__ == "__main__":
    sys.exit(main())
