"""Reads the XML reports that tools write. A student's process may have written one, or half of it."""

import re
from typing import NamedTuple
from xml.etree import ElementTree

from grader.text import decode

_FORBIDDEN = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_COLOUR = re.compile(r"(?:\x1b|\\x1[bB]|&#27;|\[NON-XML-CHAR-0x1B\])\[[0-9;]*[mK]")


class ReportedCase(NamedTuple):
    """A `testcase` of a JUnit XML report."""

    group: str
    name: str
    problems: tuple[str, ...]
    is_skipped: bool
    element: ElementTree.Element

    @property
    def full_name(self) -> str:
        is_grouped = self.group and self.group != self.name
        return f"{self.group}.{self.name}" if is_grouped else self.name


def without_colour(text: str) -> str:
    return _COLOUR.sub("", text)


def parse_xml(data: bytes | None) -> ElementTree.Element | None:
    """Returns a report's root; None if there is no report, or it is cut off or declares entities."""
    if not data or b"<!ENTITY" in data:
        return None
    try:
        return ElementTree.fromstring(_FORBIDDEN.sub("", without_colour(decode(data))).strip())
    except ElementTree.ParseError:
        return None


def cases_in(root: ElementTree.Element) -> list[ReportedCase]:
    return [_case(element) for element in root.iter("testcase")]


def _case(element: ElementTree.Element) -> ReportedCase:
    problems = tuple(_problem(one) for one in element if one.tag in ("failure", "error"))
    was_not_run = element.get("status") in ("notrun", "disabled")
    is_skipped = was_not_run or element.find("skipped") is not None
    group, name = element.get("classname", ""), element.get("name", "")
    return ReportedCase(group, name, problems, is_skipped, element)


def _problem(element: ElementTree.Element) -> str:
    message, text = element.get("message", "").strip(), (element.text or "").strip()
    whole = text if text.startswith(message) else f"{message}\n{text}".strip()
    return whole or "It failed."
