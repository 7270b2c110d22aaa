"""Holds a sample run in a spec against what its model or referee says that it should show."""

from grader.spec.document import Down, Place, Problems


def first_wrong_line(written: str, right: str, place: Place, first_line: int = 1) -> Problems:
    """Yields a problem for the first line in which the two texts differ, if they do.

    `place` is the game's, and `first_line` is where `written` starts in its transcript.
    """
    pairs = zip([*written.split("\n"), ""], [*right.split("\n"), ""], strict=False)
    for number, (line, wanted) in enumerate(pairs, first_line):
        if line != wanted:
            yield (
                (*place, "transcript", Down(number)),
                f'by the rules and "wording", this line should show "{wanted}"',
            )
            return
