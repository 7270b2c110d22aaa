"""Words for a line of a student's source. In a notebook, they name its cell."""

from grader.languages.notebooks.script import line_name, notebook_name
from grader.results.findings import Place
from grader.results.stored import Listing, StudentResult


def line_in(place: Place, student: StudentResult) -> str:
    """Returns `line 7`, or `cell 3, line 2`."""
    return line_name(_text_of(place, student), place.line)


def code_at(place: Place, student: StudentResult) -> str:
    """Returns the line itself; nothing if the report does not list its file."""
    return "".join(_text_of(place, student).split("\n")[place.line - 1 : place.line]).strip()


def _text_of(place: Place, student: StudentResult) -> str:
    return next((one.text for one in student.sources if one.name == place.file), "")


def said_at(place: Place, student: StudentResult) -> str:
    return f"{line_in(place, student).capitalize()}: {place.text}"


def place_name(source: Listing, line: int) -> str:
    """Returns `words.py:7`, or `words.ipynb, cell 3, line 2`."""
    notebook = notebook_name(source.text)
    return f"{notebook}, {line_name(source.text, line)}" if notebook else f"{source.name}:{line}"
