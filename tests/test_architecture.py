import ast
import graphlib
import importlib.util
import re

from support import ROOT

from grader.checks.table import CHECKS
from grader.intake.lms import SYSTEMS
from grader.languages import LANGUAGES

STAGES = re.findall(r"(?m)^\| `(\w+)/`", (ROOT / "docs/architecture.md").read_text())


def imports(*paths):
    return {
        name
        for path in paths
        for name in re.findall(r"(?:from|import) (grader\S*)", path.read_text())
    }


def sources(folder):
    """The starter is a spec, which `init` copies."""
    return [path for path in (ROOT / folder).rglob("*.py") if "starter" not in path.parts]


def stages_in(modules):
    return {name.split(".")[1] for name in modules if "." in name} & set(STAGES)


def test_data_flows_one_way():
    assert {path.parent.name for path in ROOT.glob("grader/*/__init__.py")} == set(STAGES)
    for position, stage in enumerate(STAGES):
        imported = imports(*sources(f"grader/{stage}"))
        assert stages_in(imported) <= set(STAGES[: position + 1]), stage
        assert imported.isdisjoint(["grader", "grader.model", "grader.referee", "grader._api"]), (
            stage
        )


def module_name(path):
    return ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")


def imported_modules(path, modules):
    """Yields those that any statement imports, also behind TYPE_CHECKING or in a function."""
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            package = ".".join(path.parent.relative_to(ROOT).parts)
            origin = importlib.util.resolve_name("." * node.level + (node.module or ""), package)
            for alias in node.names:
                submodule = f"{origin}.{alias.name}"
                yield submodule if submodule in modules else origin


def test_no_modules_import_each_other_in_a_circle():
    modules = {module_name(path): path for path in sources("grader")}
    graph = {name: set(imported_modules(path, modules)) for name, path in modules.items()}
    assert "grader.languages.c.filling" in graph["grader.languages.c.native_build"]  # A late one.
    graph["grader.checks.table"] |= {row.load().__module__ for row in CHECKS}
    graphlib.TopologicalSorter(graph).prepare()  # Its CycleError names the circle.


def test_referees_use_only_the_public_api():
    assert imports(*sources("specs")) == {"grader.model", "grader.referee"}
    needed = stages_in(imports(ROOT / "grader/referee.py", ROOT / "grader/model.py"))
    assert max(map(STAGES.index, needed)) <= STAGES.index("checks")


def test_only_its_own_place_names_a_language_or_an_lms():
    languages = {
        word for name, one in LANGUAGES.items() for word in (name, one.title, *one.suffixes)
    }
    # The flag that writes Gradescope's results is an output, and no part of reading a class.
    systems = SYSTEMS.keys() - {"gradescope"}
    for path in sources("grader"):
        strings = {
            getattr(node, "value", None)
            for node in ast.walk(ast.parse(path.read_text()))
            if isinstance(node, ast.Constant)
        }
        named = {
            name.split(".")[2]
            for name in imports(path)
            if name.count(".") > 1 and ".languages." in name
        }
        # The default of `language`, and the CSS class of a comment.
        strings -= {"c"} if path.name in ("model.py", "stored.py", "highlight.py") else set()
        # What runs a suite is for one tool, and so for that tool's language.
        if not {"languages", "runners", "commands", "importers"} & {*path.relative_to(ROOT).parts}:
            assert not (strings | named) & languages, path
        if "lms" not in path.parts:
            assert not strings & systems, path


def test_only_one_module_needs_the_toml_reader_that_python_3_10_lacks():
    readers = [path.name for path in sources("grader") if "import tomllib" in path.read_text()]
    assert readers == ["toml_files.py"]
