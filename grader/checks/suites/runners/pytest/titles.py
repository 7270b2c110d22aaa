"""Keeps the names of tests that `@visibility` hides out of the titles that `points` gives to parts."""

import ast
from collections.abc import Iterator, Mapping, Sequence
from fnmatch import fnmatchcase

from msgspec.structs import replace

from grader.languages.python.grammar import python_tree
from grader.spec.model import Part, Spec
from grader.spec.tests import Suite
from grader.text import to_utf8

_HIDDEN_TITLE = "A hidden test"


def without_hidden_names(
    spec: Spec, files: Mapping[str, bytes], in_workspace: Sequence[str]
) -> Spec:
    """Returns the spec with a test's name as a title only where the text shows it to be public.

    Titles are shown even if no test has run, so the text alone decides.
    """
    suites = {one.item: one for one in spec.suites if one.runner == "pytest"}

    def shown(part: Part, suite: Suite | None) -> Part:
        if suite is None or suite.select != (part.title,):
            return part
        names = [one for one in suite.files or in_workspace if one.endswith(".py")]
        sources = {name: to_utf8(files[name]) for name in names if name in files}
        if not any(b"visibility" in text for text in sources.values()):
            return part
        public = (one for name, text in sources.items() for one in _public_names(name, text))
        pattern = part.title.partition("[")[0].replace("::", ".").rpartition("/")[2]
        is_public = any(one == part.title or fnmatchcase(one, pattern) for one in public)
        return part if is_public else replace(part, title=_HIDDEN_TITLE)

    rubric = (
        replace(item, parts=tuple(shown(p, suites.get(f"{item.id}/{p.id}")) for p in item.parts))
        for item in spec.rubric
    )
    return replace(spec, rubric=tuple(rubric))


def _public_names(path: str, source: bytes) -> Iterator[str]:
    """Yields what `select` may call each of a file's tests that nothing hides."""
    if (tree := python_tree(source)) is None:
        return
    file = path.rpartition("/")[2]
    hiding = {"visibility"} | {
        one.asname
        for one in ast.walk(tree)
        if isinstance(one, ast.alias) and one.name == "visibility" and one.asname
    }
    owners: list[ast.Module | ast.ClassDef] = [tree]
    owners += [one for one in tree.body if isinstance(one, ast.ClassDef)]
    for owner in owners:
        classes = [owner.name] if isinstance(owner, ast.ClassDef) else []
        for test in owner.body:
            if not (isinstance(test, ast.FunctionDef) and test.name.startswith("test")):
                continue
            calls = [one for one in test.decorator_list if isinstance(one, ast.Call)]
            if any(_hides(one, hiding) for one in calls):
                continue
            parts = [file, *classes, test.name]
            yield from (".".join(parts[a:b]) for a in range(len(parts)) for b in range(a + 1, 4))
            yield (ast.get_docstring(test) or "").partition("\n")[0]
            labels = (one for call in calls for one in call.args)
            yield from (str(one.value) for one in labels if isinstance(one, ast.Constant))


def _hides(call: ast.Call, hiding: set[str]) -> bool:
    is_visible = [*map(ast.unparse, call.args)] == ["'visible'"]
    return ast.unparse(call.func).rpartition(".")[2] in hiding and not is_visible
