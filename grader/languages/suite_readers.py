"""The table of readers of a suite's text, by the suite's `runner`."""

from collections.abc import Callable, Mapping

from grader.languages.java.suites import pieces as java
from grader.languages.python.suites import pieces as python
from grader.languages.suite_pieces import SuiteText

READERS: dict[str, Callable[[Mapping[str, bytes]], SuiteText]] = {
    "pytest": python.read_suite,
    "junit": java.read_suite,
}
"""Each takes the files of code, by name. It raises `Unreadable` if one does not parse."""
