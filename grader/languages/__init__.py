"""Private. One folder for each language, and the table of them."""

from collections.abc import Iterable

from grader.languages.build import BuildableLanguage
from grader.languages.c import C
from grader.languages.cpp import Cpp
from grader.languages.java import Java
from grader.languages.other import Other
from grader.languages.python import Python
from grader.spec.document import Problems
from grader.spec.model import Spec
from grader.text import suggest

LANGUAGES: dict[str, BuildableLanguage] = {
    "c": C(),
    "cpp": Cpp(),
    "python": Python(),
    "java": Java(),
}
# A spec that says `any` must go on meaning these, whatever is added above.
_ANY = ("c", "cpp", "python")
NAMES = (*LANGUAGES, "any", "other")


def languages_of(spec: Spec) -> list[BuildableLanguage]:
    if spec.language == "other":
        return [Other(spec.build)]
    names = spec.languages or (_ANY if spec.language == "any" else (spec.language,))
    return [LANGUAGES[name] for name in names]


def suffixes_of(spec: Spec) -> tuple[str, ...]:
    """Returns how the files end that may be handed in as a program."""
    return tuple(end for one in languages_of(spec) for end in one.suffixes + one.notebook_suffixes)


def language_of(
    name: str, among: Iterable[BuildableLanguage] = LANGUAGES.values()
) -> BuildableLanguage | None:
    return next((one for one in among if name.lower().endswith(one.suffixes)), None)


def language_for(name: str, spec: Spec) -> BuildableLanguage:
    """Returns the language of a program. A reference may be in one that students may not use."""
    taken = languages_of(spec)
    return language_of(name, taken) or language_of(name) or taken[0]


def language_problems(spec: Spec, has_language_key: bool) -> Problems:
    if spec.language not in NAMES:
        yield (
            ("language",),
            f'"language" is "{spec.language}", which is unknown{suggest(spec.language, NAMES)}',
        )
    for index, name in enumerate(spec.languages):
        if name not in LANGUAGES:
            yield (
                ("languages", index),
                f'"languages" has "{name}", which is unknown{suggest(name, LANGUAGES)}',
            )
    if spec.languages and has_language_key:
        yield ("languages",), 'give "language" or "languages", and not both'
    is_other = spec.language == "other"
    if is_other != bool(spec.build.run) or is_other != bool(spec.build.suffixes):
        yield ("language",), '"language: other" goes with both "run" and "suffixes" under "build"'
