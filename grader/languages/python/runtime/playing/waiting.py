"""Says when the program is about to wait for its terminal; what waiting.c does for C."""

import builtins
import io
import os
import select
import sys
from collections.abc import Callable
from typing import Any

del sys.modules["select"]  # The program may have a module of that name.


def notify(letter: bytes, fd: int = 1) -> None:
    os.write(fd, b"\0\x1b_g%b\0" % letter)


class Keyboard(io.FileIO):
    before_wait: Callable[[], None] | None = None

    def readinto(self, buffer: Any) -> Any:
        if os.get_blocking(0) and os.isatty(0) and not select.select([0], [], [], 0)[0]:
            if Keyboard.before_wait:
                Keyboard.before_wait()
            notify(b"w", 0)
        return super().readinto(buffer)

    def readall(self) -> bytes:
        return io.RawIOBase.readall(self)


def ask(prompt: object = "", /) -> str:
    """Stands in for `input`, which at a terminal would go round `sys.stdin`."""
    sys.stdout.write(str(prompt))
    sys.stdout.flush()
    if not (line := sys.stdin.readline()):
        raise EOFError("EOF when reading a line")
    return str(line).removesuffix("\n")


def watch_input() -> None:
    notify(b"s")
    if os.isatty(0):
        sys.stdin = io.TextIOWrapper(io.BufferedReader(Keyboard(0, closefd=False)), "utf-8")
        builtins.input = ask
