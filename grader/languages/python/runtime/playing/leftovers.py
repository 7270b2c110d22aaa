"""Tells whether a process that has played one game is fit for the next."""

import builtins
import os
import random
import sys
import time
from typing import Any

from ..running import FOLDER


class Leftovers:
    """What a game can leave behind in its process."""

    # The state of any other module may outlast a game, as a `decimal` context does.
    STATELESS = frozenset(
        [
            "__future__",
            "abc",
            "bisect",
            "cmath",
            "collections",
            "contextlib",
            "copy",
            "dataclasses",
            "datetime",
            "enum",
            "fractions",
            "functools",
            "heapq",
            "io",
            "itertools",
            "json",
            "math",
            "numbers",
            "operator",
            "os",
            "random",
            "re",
            "secrets",
            "statistics",
            "string",
            "sys",
            "textwrap",
            "time",
            "traceback",
            "typing",
        ]
    )

    def __init__(self) -> None:
        self.is_clean, real = True, builtins.__import__

        def watched(name: str, scope: Any = None, *more: Any, **named: Any) -> Any:
            module = real(name, scope, *more, **named)
            if is_own((scope or {}).get("__file__")) and not is_own(vars(module).get("__file__")):
                self.is_clean &= name.partition(".")[0] in self.STATELESS
            return module

        builtins.__import__ = watched  # type: ignore[assignment]
        self.state, self.modules = self.snapshot(), set(sys.modules)

    def snapshot(self) -> object:
        patchable = (builtins, random, time)
        settings = (
            sys.getrecursionlimit(),
            sys.path[:],
            sys.argv[:],
            vars(os.environ)["_data"].copy(),
            os.getcwd(),  # noqa: PTH109
        )
        # A recording's probes stay, for a generator that is finalised later.
        return settings, [vars(one) | {"__grader__": None} for one in patchable]

    def are_cleared(self) -> bool:
        """Forgets the program's own modules, and says if that is all."""
        if len(sys.modules) != len(self.modules):
            for name in sys.modules.keys() - self.modules:
                if is_own(getattr(sys.modules[name], "__file__", None)):
                    del sys.modules[name]
                else:
                    self.modules.add(name)
        return self.is_clean and self.snapshot() == self.state


def is_own(file: str | None) -> bool:
    return file is not None and file.startswith(("./", FOLDER))


def is_own_class(kind: type) -> bool:
    return is_own(getattr(sys.modules.get(kind.__module__), "__file__", None))
