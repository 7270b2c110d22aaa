"""Lets a CMake project that downloads its test framework use the installed one.

FetchContent takes a folder in place of a download. Ours holds a few lines that find the package,
and give its targets the names that they would have had.
"""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from grader.author.importers.builds.cmake_lists import LISTS, Call, CMakeProject
from grader.author.importers.shell import tool_of, with_commands, words_of

_FOLDER = "installed-packages"
_OTHER_MODES = ("--build", "--install", "--version", "-E", "-P")
_STAND_IN = """\
# Stands in for a download, with the package that is installed.
find_package({package} REQUIRED)
get_directory_property(imported IMPORTED_TARGETS)
foreach(target IN LISTS imported)
  set_target_properties(${{target}} PROPERTIES IMPORTED_GLOBAL TRUE)
  if(target MATCHES "^{name}::([a-z_]+|Catch2.*)$")
    add_library(${{CMAKE_MATCH_1}} ALIAS ${{target}})
  endif()
endforeach()
set(CMAKE_MODULE_PATH ${{CMAKE_MODULE_PATH}} ${{{name}_DIR}} PARENT_SCOPE)
"""
_DOCTEST_SCRIPT = b"find_package(doctest REQUIRED)\ninclude(${doctest_DIR}/doctest.cmake)\n"


class _Framework(NamedTuple):
    address: str
    """A pattern for where it is downloaded from."""
    package: str
    system_packages: tuple[str, ...]


_FRAMEWORKS = (
    _Framework(r"/googletest\b", "GTest", ("libgtest-dev", "libgmock-dev")),
    _Framework(r"/catch2\b", "Catch2", ("catch2",)),
    _Framework(r"/doctest\b", "doctest", ("doctest-dev",)),
)


class Download(NamedTuple):
    call: Call
    framework: _Framework | None
    """None if nothing that is installed can stand in for it."""

    @property
    def name(self) -> str:
        return self.call.arguments[0]

    @property
    def is_submodule(self) -> bool:
        """It is a folder that Git would have filled, so the stand-in lies right there."""
        return self.call.name == "add_subdirectory"

    def stand_in(self) -> dict[str, bytes]:
        """Returns the files that take its place, by their paths in the project."""
        if self.framework is None:
            return {}
        name = self.framework.package
        top = self.call.paths[0] if self.is_submodule else f"{_FOLDER}/{self.name}"
        # Catch2's versions have different headers.
        major = re.search(r"(?:^|[ /])v([23])\.", " ".join(self.call.arguments))
        package = f"{name} {major[1]}" if major and name == "Catch2" else name
        files = {f"{top}/{LISTS}": _STAND_IN.format(name=name, package=package).encode()}
        if name == "doctest":
            files[f"{top}/scripts/cmake/doctest.cmake"] = _DOCTEST_SCRIPT
        return files


def downloads_in(files: Mapping[str, bytes]) -> Iterator[Download]:
    kinds = ("fetchcontent_declare", "externalproject_add", "cpmaddpackage")
    project = CMakeProject(files)
    for call in project.named("add_subdirectory"):
        if call.paths and "$" not in call.paths[0] and f"{call.paths[0]}/{LISTS}" not in files:
            absent = (
                one for one in _FRAMEWORKS if re.search(one.address, f"/{call.paths[0]}", re.I)
            )
            if framework := next(absent, None):
                yield Download(call, framework)
    for call in project.named(*kinds):
        text = " ".join(call.arguments)
        if re.search(r"://|git@|gh:", text):
            known = (one for one in _FRAMEWORKS if re.search(one.address, text, re.I))
            can_stand_in = call.name == kinds[0] and re.fullmatch(r"[\w-]+", call.arguments[0])
            yield Download(call, next(known, None) if can_stand_in else None)


def offline(line: str, files: Mapping[str, bytes]) -> str:
    """Returns a line in which CMake is told of the stand-ins, if the project has any."""
    names = dict.fromkeys(
        one.name for one in downloads_in(files) if one.framework and not one.is_submodule
    )
    top = "$top" if re.search(r"\bcd\b", line) else "$PWD"
    flags = [f'-DFETCHCONTENT_SOURCE_DIR_{one.upper()}="{top}/{_FOLDER}/{one}"' for one in names]

    def with_flags(command: str) -> str:
        words = words_of(command)
        if tool_of(words) != "cmake" or not set(words).isdisjoint(_OTHER_MODES):
            return command
        return command.replace("cmake", " ".join(["cmake", *flags]), 1)

    changed = with_commands(line, with_flags)
    return f"top=$PWD; {changed}" if changed != line and top == "$top" else changed
