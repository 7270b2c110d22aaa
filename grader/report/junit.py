"""JUnit XML: a suite for each student, a case for each rubric item."""

from xml.etree import ElementTree

from grader.report import wording
from grader.report.check_text import plain_item
from grader.results.stored import GENERATOR, ItemResult, Results, StudentResult
from grader.text import visible

_COUNTS = {"failures": "failure", "errors": "error", "skipped": "skipped"}


def outcome(item: ItemResult) -> str | None:
    """Returns JUnit's word for an item that did not pass.

    Extra credit and advice never fail a build; a required item that was blocked does.
    """
    if item.status == "pass":
        return None
    if item.status == "error":
        return "error"
    return "failure" if item.is_required else "skipped"


def render_junit(results: Results) -> bytes:
    root = ElementTree.Element("testsuites", name=GENERATOR, time="0")
    for student in results.students:
        name = _text(f"{results.spec}.{student.id}")
        suite = ElementTree.SubElement(root, "testsuite", name=name, time="0")
        for item in student.items:
            _case(suite, name, student, item)
        _count(suite)
    _count(root)
    ElementTree.indent(root)
    content: bytes = ElementTree.tostring(root, "UTF-8", xml_declaration=True)
    return content


def _case(suite: ElementTree.Element, name: str, student: StudentResult, item: ItemResult) -> None:
    case = ElementTree.SubElement(suite, "testcase", classname=name, name=item.id, time="0")
    if student.path:
        case.set("file", _text(student.path))
    if item.failures and item.failures[0].line:
        case.set("line", str(item.failures[0].line))
    if tag := outcome(item):
        message = item.failures[0].summary if item.failures else wording.why_unchecked(item)
        detail = ElementTree.SubElement(case, tag, message=_text(message))
        detail.text = _text(plain_item(student, item))


def _count(element: ElementTree.Element) -> None:
    element.set("tests", str(len(element.findall(".//testcase"))))
    for attribute, tag in _COUNTS.items():
        element.set(attribute, str(len(element.findall(f".//{tag}"))))


def _text(text: str) -> str:
    """Spells out control characters. XML cannot hold most of them, and one loses the whole file."""
    return visible(text, keep="\n")
