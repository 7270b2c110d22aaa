"""Reads the failures in the XML of Catch2 and of doctest, which are alike."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from grader.checks.suites.commands.messages import located
from grader.checks.suites.commands.steps import BuiltProject
from grader.checks.suites.runner import SuiteRun, TestResult
from grader.checks.suites.runners.cpp.comparisons import comparison_of, sides_of
from grader.checks.suites.runners.cpp.test_program import place_of

_MAX_TOLD = 10
_MAX_DEPTH = 50


def has_crashed(case: Element) -> bool:
    crashes = (".//FatalErrorCondition", ".//Exception[@crash='true']")
    return any(case.find(path) is not None for path in crashes)


def failure_of_case(case: Element, run: SuiteRun, project: BuiltProject) -> TestResult:
    """Returns the first failure in a `TestCase` or its sections, with the words of later ones."""
    failures = list(_failures(case, ()))[:_MAX_TOLD]
    if not failures:
        return TestResult("", "It failed.")
    told = [project.tidied(_words(*one)) for one in failures]
    first = failures[0][0]
    comparison = None
    if first.get("type", "") in ("REQUIRE", "CHECK") and first.find("Exception") is None:
        sides = [sides_of(_text(first.find(tag))) for tag in ("Original", "Expanded")]
        comparison = comparison_of(*sides)
    result = TestResult("", "\n".join(dict.fromkeys(told)), comparison=comparison)
    return located(result, place_of(first, project), run)


def _failures(
    parent: Element, sections: tuple[str, ...]
) -> Iterator[tuple[Element, tuple[str, ...], list[str]]]:
    """Yields each failure with the sections that it is in, and the test's own notes on it."""
    notes: list[str] = []
    for element in parent:
        kind = element.get("type", "")
        if element.tag in ("Section", "SubCase") and len(sections) < _MAX_DEPTH:
            yield from _failures(element, (*sections, element.get("name", "").strip()))
        elif element.tag == "Info":
            notes.append(_text(element))
        elif (
            element.tag in ("Failure", "Exception")
            or (element.tag == "Message" and "ERROR" in kind)
            or (element.get("success") == "false" and element.tag == "Expression")
        ) and not kind.startswith(("WARN", "CHECKED_", "CHECK_NOFAIL")):
            yield element, sections, [*notes, *map(_text, element.findall("Info"))]
            notes = []


def _words(element: Element, sections: tuple[str, ...], notes: list[str]) -> str:
    thrown = element if element.tag == "Exception" else element.find("Exception")
    code = f"{element.get('type')}({_text(element.find('Original'))})"
    if element.tag == "Exception":
        what = f"An exception was thrown: {_text(element)}"
    elif element.tag != "Expression":
        what = _text(element) or _text(element.find("Text")) or "It failed."
    elif thrown is not None:
        what = f"{code} met an exception: {_text(thrown)}"
    else:
        values = " ".join(_text(element.find("Expanded")).split("\n"))
        what = f"{code} is not met" + (f": {values}" if values and values not in code else ".")
    within = f"In {' / '.join(sections)}: " if sections else ""
    return "\n".join([within + what, *notes])


def _text(element: Element | None) -> str:
    return "" if element is None else (element.text or "").strip()
