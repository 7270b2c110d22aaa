"""Makes one call of a program's code, after running those of its statements that define things."""

import ast
import io
import os
import signal
import sys
from typing import Any

from ..running import Over
from .answers import as_json, as_raised

MARK = "\x1e\x1fgrader "


class ProgramAsLibrary:
    """A program as a module to call into. `skipped` are the indexes of statements to leave out."""

    def __init__(self, source: bytes | str, path: str, skipped: list[int]) -> None:
        self.path, self.tree = path, ast.parse(source, path)
        self.futures = [one for one in self.tree.body if getattr(one, "module", "") == "__future__"]
        self.kept = [
            (at, one)
            for at, one in enumerate(self.tree.body)
            if at not in skipped and not _is_a_trial(one)
        ]
        self.code = self.compiled([one for _, one in self.kept])

    def compiled(self, statements: list[ast.stmt]) -> Any:
        own = [one for one in statements if one not in self.futures]
        return compile(ast.Module([*self.futures, *own], []), self.path, "exec")

    def module(self) -> dict[str, Any]:
        name = self.path.rpartition("/")[2].rpartition(".")[0]
        # A program named random.py must not stand in for the module that it imports.
        name = "program" if name in sys.stdlib_module_names else name
        module = sys.modules[name] = type(sys)(name)
        module.__file__ = f"./{self.path}"
        module.__package__ = self.path.rpartition("/")[0].replace("/", ".") or None
        return vars(module)

    def answer(self) -> None:
        """Answers one request: the source of a function, which signals when its setup is done."""
        screen, own = sys.stdout, dict[str, Any]()
        request = compile(bytes.fromhex(sys.stdin.readline()), "<call>", "exec")

        def mark(event: str) -> None:
            screen.write(f"{MARK}{event}\n")

        try:
            scope = self.module()
            exec(self.code, scope)
            exec(request, scope, own)
            value = own["call"](lambda: mark("start"))
        except (SystemExit, Over):
            raise
        except BaseException as error:
            mark(f"raises\n{as_raised(error)}")
        else:
            mark("returns")
            screen.write(as_json(value) + "\n")
        screen.flush()

    def unfit_statements(self, seconds: float) -> list[int]:
        """Finds the statements that read, exit, fail or never end, each in a process of its own."""
        unfit: list[int] = []
        while True:
            reader, writer = os.pipe()
            if (child := os.fork()) == 0:
                self._try_statements(unfit, seconds, writer)
            os.close(writer)
            with io.FileIO(reader) as pipe:
                last = int((b"-1 " + pipe.readall()).split()[-1])
            os.waitpid(child, 0)
            if last < 0:
                return unfit
            unfit.append(last)

    def _try_statements(self, unfit: list[int], seconds: float, progress: int) -> None:
        """Says which statement it is at before each, and ends at the first that is unfit."""

        class Keyboard(io.RawIOBase):
            def readable(self) -> bool:
                return True

            def readinto(self, buffer: Any) -> int:
                os._exit(0)

        try:
            stream: Any = Keyboard()
            sys.stdin = io.TextIOWrapper(io.BufferedReader(stream))
            for descriptor in (1, 2):
                os.dup2(os.open(os.devnull, os.O_WRONLY), descriptor)
            scope = self.module()
            for at, statement in (one for one in self.kept if one[0] not in unfit):
                os.write(progress, b"%d " % at)
                signal.setitimer(signal.ITIMER_PROF, seconds)
                exec(self.compiled([statement]), scope)
            os.write(progress, b"-1")
        finally:
            os._exit(0)


def _is_a_trial(statement: ast.stmt) -> bool:
    """Says whether it is a `print` or an `assert`: a trial that could leave state behind."""
    called = getattr(getattr(statement, "value", None), "func", None)
    is_print = isinstance(statement, ast.Expr) and getattr(called, "id", "") == "print"
    return is_print or isinstance(statement, ast.Assert)
