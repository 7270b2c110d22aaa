"""Reads which tests `run_tests.py` gives to JSONTestRunner, with their weights and visibility."""

import ast
import operator
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from grader.author.importers.course import Course

_OPERATORS: dict[type, Any] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
}
_PLAIN_DECORATORS = ("number", "tags", "hide_errors", "patch", "object", "dict", "timeout")
_LOADERS = ("loadTestsFromTestCase", "loadTestsFromModule", "loadTestsFromName", "makeSuite")
_HARMLESS_CALLS = (
    *("JSONTestRunner", "run", "open", "print", "main", "close", "chdir", "getcwd", "seed"),
    *("TestLoader", "TestSuite", "discover", "addTest", "addTests", "append", "insert", "exit"),
    *("join", "dirname", "abspath", "realpath", "exists", "isdir", "makedirs", "Path", "str"),
    *("filterwarnings", "simplefilter", "read", "flush", "resolve", *_LOADERS),
)


class NotInTheText(Exception):
    """Raised if only running the tests would show which there are, or what they are worth."""


class RunnerScript(NamedTuple):
    """What `run_tests.py` asks for."""

    searches: list[tuple[str, str]]
    """Each folder in which unittest looks for tests, with the pattern for their files."""
    names: list[str]
    """The modules and classes that it loads by name."""
    is_hidden: bool
    """A test is hidden unless it says otherwise."""


class WeightedTest(NamedTuple):
    file: str
    name: str
    """With its class, as `Fares.test_adult`."""
    weight: float
    is_hidden: bool


def read_runner(course: Course, path: str) -> RunnerScript:
    """Returns what a script asks of unittest. Raises `InputError` if it does more than run tests."""
    tree = course.python(path)
    constants, runner = _constants(tree.body), RunnerScript([], [], False)
    own = {one.name for one in ast.walk(tree) if isinstance(one, ast.FunctionDef)}
    calls = sorted(
        (one for one in ast.walk(tree) if isinstance(one, ast.Call)), key=lambda one: one.lineno
    )
    for call in calls:
        name, keys = _name_of(call), {one.arg: one.value for one in call.keywords}
        is_a_process = ast.unparse(call.func).startswith("subprocess.")
        if is_a_process or name not in (*_HARMLESS_CALLS, *own):
            why = f"it calls {ast.unparse(call.func)}, which may choose the tests or change their scores"
            raise course.error(path, f"this cannot be carried over: {why}", call.lineno)
        for key in ("post_processor", "failfast"):
            if key in keys and ast.unparse(keys[key]) not in ("None", "False"):
                raise course.error(
                    path,
                    f"{key} changes the scores in a way that cannot be carried over",
                    call.lineno,
                )
        try:
            if name == "JSONTestRunner" and "visibility" in keys:
                is_hidden = _value(keys["visibility"], constants) not in (None, "visible")
                runner = runner._replace(is_hidden=is_hidden)
            elif name == "discover":
                given = dict(zip(("start_dir", "pattern"), call.args, strict=False)) | keys
                pattern = _value(given["pattern"], constants) if "pattern" in given else "test*.py"
                runner.searches.append((str(_value(given.get("start_dir"), constants)), pattern))
            elif name in _LOADERS and call.args:
                runner.names.append(ast.unparse(call.args[0]).strip("'"))
        except NotInTheText:
            raise course.error(
                path, f"the text does not show what {name} is given", call.lineno
            ) from None
    if not (runner.searches or runner.names):
        raise course.error(path, "the text does not show which tests are run")
    return runner


def tests_in(course: Course, path: str, is_hidden: bool) -> Iterator[WeightedTest]:
    """Yields the tests that unittest would run in a file. Raises `NotInTheText`."""
    tree = course.python(path)
    calls = {_name_of(one) for one in ast.walk(tree) if isinstance(one, ast.Call)}
    classes = {one.name: one for one in tree.body if isinstance(one, ast.ClassDef)}
    methods = {id(one) for owner in classes.values() for one in owner.body}
    functions = (one for one in ast.walk(tree) if isinstance(one, ast.FunctionDef))
    has_others = any(
        _name_of(mark) in ("weight", "partial_credit")
        for one in functions
        if id(one) not in methods
        for mark in one.decorator_list
    )
    if has_others or ("setattr" in calls and "weight" in calls):
        raise NotInTheText
    for owner in classes.values():
        written = _methods(owner, classes)
        if written and [*map(_name_of, owner.decorator_list)] == ["skip"]:
            continue
        if not any(name.startswith("test") for name in written) or not _is_case(owner, classes):
            continue
        constants = _constants([*tree.body, *owner.body])
        for name, method in written.items():
            if name.startswith("test") and "skip" not in map(_name_of, method.decorator_list):
                yield _marked(
                    WeightedTest(path, f"{owner.name}.{name}", 0, is_hidden), method, constants
                )


def _is_case(owner: ast.ClassDef, classes: Mapping[str, ast.ClassDef]) -> bool:
    bases = [_name_of(one) for one in owner.bases if _name_of(one) not in ("object", owner.name)]
    if owner.keywords or any(one not in classes and one != "TestCase" for one in bases):
        raise NotInTheText
    others = {name: one for name, one in classes.items() if one is not owner}
    return any(one not in others or _is_case(others[one], others) for one in bases)


def _methods(
    owner: ast.ClassDef, classes: Mapping[str, ast.ClassDef]
) -> dict[str, ast.FunctionDef]:
    others = {name: one for name, one in classes.items() if one is not owner}
    found: dict[str, ast.FunctionDef] = {}
    for base in reversed([*map(_name_of, owner.bases)]):
        if base in others:
            found |= _methods(others[base], others)
    return found | {one.name: one for one in owner.body if isinstance(one, ast.FunctionDef)}


def _marked(
    test: WeightedTest, method: ast.FunctionDef, constants: Mapping[str, Any]
) -> WeightedTest:
    for mark in reversed(method.decorator_list):
        name = _name_of(mark)
        given = (
            [*mark.args, *(one.value for one in mark.keywords)]
            if isinstance(mark, ast.Call)
            else []
        )
        if name in ("weight", "partial_credit") and given:
            weight = _value(given[0], constants)
            if not isinstance(weight, int | float):
                raise NotInTheText
            test = test._replace(weight=weight)
        elif name == "visibility" and given:
            test = test._replace(is_hidden=_value(given[0], constants) != "visible")
        elif name not in (*_PLAIN_DECORATORS, "leaderboard"):
            raise NotInTheText
    if "leaderboard" in map(_name_of, method.decorator_list):
        return test._replace(weight=0)
    return test


def _name_of(node: ast.expr) -> str:
    """Returns the last name of what is called or named."""
    node = node.func if isinstance(node, ast.Call) else node
    return node.attr if isinstance(node, ast.Attribute) else ast.unparse(node)


def _constants(statements: Sequence[ast.stmt]) -> dict[str, Any]:
    """Returns the names that are given one plain value, once."""
    found: dict[str, Any] = {}
    stored = [
        one.id
        for statement in statements
        for one in ast.walk(statement)
        if isinstance(one, ast.Name) and isinstance(one.ctx, ast.Store)
    ]
    for statement in statements:
        if isinstance(statement, ast.If) and "__main__" in ast.unparse(statement.test):
            found |= _constants(statement.body)
        elif (
            isinstance(statement, ast.Assign)
            and stored.count(name := ast.unparse(statement.targets[0])) == 1
        ):
            try:
                found[name] = _value(statement.value, found)
            except NotInTheText:
                continue
    return found


def _value(node: ast.expr | None, constants: Mapping[str, Any]) -> Any:
    if isinstance(node, ast.Constant):
        return node.value
    if isinstance(node, ast.Name) and node.id in constants:
        return constants[node.id]
    if isinstance(node, ast.BinOp) and type(node.op) in _OPERATORS:
        left, right = _value(node.left, constants), _value(node.right, constants)
        if isinstance(left, int | float) and isinstance(right, int | float) and right:
            return _OPERATORS[type(node.op)](left, right)
    raise NotInTheText
