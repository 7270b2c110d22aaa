"""The places where a program calls, names or imports something of the library."""

from collections.abc import Collection, Iterator

from tree_sitter import Node

from grader.source.definitions import imported_path
from grader.source.facts import Spot, Use, Where
from grader.source.flow import Flow
from grader.source.scopes import Definitions, FileScope
from grader.source.tree import text_of
from grader.source.types import last_of, path_of
from grader.source.values import LibraryName


def library_uses(flow: Flow) -> list[Use]:
    uses = [*_calls(flow), *_mentions(flow)]
    return sorted(uses, key=lambda use: (use.where, use.spot))


def includes(program: Definitions) -> Iterator[tuple[str, Where]]:
    for file in program.files:
        yield from file.unit.includes
    for mark in program.marked("import"):
        if not mark.has("silent"):
            yield imported_path(mark), program.where(mark.node)
    for mark in program.marked("imported"):
        file, name = program.places[mark.node][0], text_of(mark.node)
        if name not in program.classes and name not in file.imports:
            for package in _packages_of(name, program, file):
                yield f"{package}.{name}", file.where(mark.node)


def _calls(flow: Flow) -> Iterator[Use]:
    for mark in flow.program.marked("call"):
        call = flow.resolver.calls.get(mark.node) or flow.resolver.resolve(mark)
        if not call.may_be_library:
            continue
        paths = _full_paths(flow.program, mark.node, call.paths)
        if call.receiver and flow.program.mark(call.receiver, "name"):
            paths |= {f"{path_of(text_of(call.receiver))}.{call.name}"}
        yield Use(
            call.name,
            flow.program.where(mark.node),
            _spot(mark.node),
            paths if call.is_library else frozenset(),
            paths | call.possible_paths,
            mark.has("discarded"),
            text_of(call.arguments[0]) if call.arguments else "",
        )


def _mentions(flow: Flow) -> Iterator[Use]:
    """Yields each function that is named without a call, as in `key=len`, and so called elsewhere."""
    program = flow.program
    members, calls = program.marked("member"), program.marked("call")
    covered = {mark.part(part) for mark in (*members, *calls) for part in ("callee", "object")}
    covered |= {mark.node for mark in program.marked("import")}
    for mark in (*program.marked("name"), *members):
        if mark.node in covered or flow.symbol_named(mark.node):
            continue
        names = {one.path for one in flow.values.of(mark.node) if isinstance(one, LibraryName)}
        if names:
            paths = _full_paths(program, mark.node, names)
            yield Use(min(map(last_of, names)), program.where(mark.node), _spot(mark.node), paths)


def _full_paths(program: Definitions, node: Node, paths: Collection[str]) -> frozenset[str]:
    file = program.places[node][0]
    full = (f"{package}.{path}" for path in paths for package in _packages_of(path, program, file))
    return frozenset([*paths, *full])


def _packages_of(path: str, program: Definitions, file: FileScope) -> list[str]:
    """Returns the packages in which a name may lie that no import names."""
    packages = [*program.library.imported, *file.wildcards]
    known = file.unit.packages.get(path.partition(".")[0])
    return [*packages, known] if known and known not in packages else packages


def _spot(node: Node) -> Spot:
    return Spot(node.start_point[0], node.start_point[1])
