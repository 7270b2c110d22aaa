"""Gives a notebook's code what Jupyter would: its names, and going on after a cell that fails."""

import ast
import bisect
import builtins
import itertools
import os
import re
import sys
from collections.abc import Callable
from typing import Any

_HEADING = re.compile(rb"# %% Cell \d+(?: \(.*\))?")
_SHOWN = "HTML Markdown Latex Math Image SVG JSON Audio Video IFrame YouTubeVideo Javascript Code"


def compile_script(source: bytes, path: str, goes_on: bool) -> Any:
    """Compiles a notebook's script. If it `goes_on`, an error ends only its own cell."""
    stand_in_for_ipython()
    tree = ast.parse(source, path)
    if goes_on:
        lines = enumerate(source.split(b"\n"), 1)
        headings = [number for number, line in lines if _HEADING.fullmatch(line)]
        tree = guarded(tree, lambda one: bisect.bisect(headings, one.lineno), "pass")
    return compile(tree, path, "exec", dont_inherit=True)


def guarded(tree: ast.Module, group: Callable[[ast.stmt], int], handler: str) -> ast.Module:
    """Returns a module in which an error ends only a group of statements, and runs `handler`."""
    futures = [one for one in tree.body if getattr(one, "module", "") == "__future__"]
    body: list[ast.stmt] = [*futures]
    for _, statements in itertools.groupby((one for one in tree.body if one not in futures), group):
        guard: Any = ast.parse(f"try: pass\nexcept (Exception, SystemExit): {handler}").body[0]
        own = [*statements]
        for node in ast.walk(guard):
            ast.copy_location(node, own[0])
        guard.body = own
        body.append(guard)
    return ast.Module(body, [])


def stand_in_for_ipython() -> None:
    """Lets code show things through IPython, which it can count on in any notebook."""
    import importlib.util

    if hasattr(builtins, "display"):
        return

    def display(*values: object, **options: object) -> None:
        for value in (one for one in values if not isinstance(one, _Unshown)):
            print(repr(value))

    vars(builtins).update(display=display, get_ipython=_Unshown)
    if "PYTHONPATH" in os.environ and importlib.util.find_spec("IPython"):
        return
    names = dict.fromkeys(_SHOWN.split(), _Unshown) | {"clear_output": lambda wait=False: None}
    top, core, module = (type(sys)(f"IPython{one}") for one in ("", ".core", ".display"))
    vars(module).update(names, display=display)
    vars(core).update(display=module)
    vars(top).update(display=module, core=core, get_ipython=lambda: None, version_info=(9, 0, 0))
    sys.modules.update({one.__name__: one for one in (top, core, module)})
    sys.modules["IPython.core.display"] = module


class _Unshown:
    """Something that only Jupyter can show or do."""

    def __init__(self, *arguments: object, **options: object) -> None:
        pass

    def __bool__(self) -> bool:
        """Tells matplotlib, which asks any IPython that has been imported, that none is running."""
        return False

    def run_line_magic(self, *arguments: object) -> None:
        pass

    magic = system = run_line_magic
