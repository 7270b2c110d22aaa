"""Works out a course's language, and the files that its students write."""

from collections import Counter
from collections.abc import Iterable

from grader.languages import language_of


def language_among(paths: Iterable[str]) -> str | None:
    """Returns the language that most of these files are in. C beside C++ is C++."""
    counts = Counter(one.name for one in map(language_of, paths) if one)
    if "cpp" in counts:
        counts["cpp"] += counts.pop("c", 0)
    return max(counts, key=counts.__getitem__, default=None)
