"""Mistakes that no single key shows: a spec that contradicts itself or asks for the impossible."""

import re
import string
from collections.abc import Iterator, Mapping, Sequence
from types import ModuleType

from grader.spec.document import Document, Place
from grader.spec.inputs import input_problems
from grader.spec.model import MAX_SECRETS, Item, Rules, ScriptedGame, Spec, needs_parsing
from grader.spec.script import PATTERN, mark_answers, parse_script
from grader.spec.times import TIME_ADVICE, parse_due, parse_zone
from grader.text import decode, listing, suggest, to_utf8

MAX_HARNESS_NAMES = 32

Problems = Iterator[tuple[Place, str]]


def check_consistency(
    spec: Spec, referee: ModuleType | None, files: Mapping[str, bytes], document: Document
) -> None:
    for place, message in (
        *_rubric(spec, referee),
        *_games(spec, referee),
        *_names(spec, referee),
        *_deadline(spec),
        *_language(spec),
        *_generators(spec),
        *_marks(spec, files),
    ):
        document.complain(place, message)
    document.raise_problems()
    if referee is not None and hasattr(referee, "expected_outputs"):
        for index, game in enumerate(spec.games):
            _agrees_with_referee(spec, game, referee, document, ("games", index))


def _deadline(spec: Spec) -> Problems:
    if (deadline := spec.deadline) is None:
        return
    for key, text in ("due", deadline.due), ("cutoff", deadline.cutoff):
        if text is not None and parse_due(text) is None:
            yield ("deadline", key), f'"{key}" is "{text}"; {TIME_ADVICE}'
    for key, text in ("zone", deadline.zone), ("lms_zone", deadline.lms_zone):
        if text is not None and parse_zone(text) is None:
            yield ("deadline", key), f'no time zone "{text}"; write one like Europe/Paris or +01:00'
    if not (deadline.penalty_percent_per_day or deadline.cutoff):
        yield (
            ("deadline",),
            'lateness would cost nothing; add "penalty_percent_per_day" or "cutoff"',
        )
    times = [parse_due(text or "") for text in (deadline.due, deadline.cutoff)]
    if times[0] and times[1] and times[1].replace(tzinfo=None) < times[0].replace(tzinfo=None):
        yield ("deadline", "cutoff"), 'the cut-off comes before "due"'


def _repeats(ids: Sequence[str], place: Place) -> Problems:
    for index, name in enumerate(ids):
        if name in ids[:index]:
            yield (*place, index, "id"), f'the id "{name}" is used twice; rename one'


def _rubric(spec: Spec, referee: ModuleType | None) -> Problems:
    yield from _repeats([item.id for item in spec.rubric], ("rubric",))
    played = {*spec.played_checks, *getattr(referee, "CHECKS", ()), *spec.withheld}
    for index, item in enumerate(spec.rubric):
        place: Place = ("rubric", index)
        yield from _repeats([part.id for part in item.parts], (*place, "parts"))
        yield from ((place, problem) for problem in _item(spec, item, played))
    if (
        len(spec.harness.functions + spec.harness.setup + spec.harness.variables)
        > MAX_HARNESS_NAMES
    ):
        yield ("harness",), f"a harness takes at most {MAX_HARNESS_NAMES} names"


def _item(spec: Spec, item: Item, played: set[str]) -> Iterator[str]:
    if item.parts and item.points and item.points != item.worth:
        yield f'the parts of "{item.id}" add up to {item.worth:g}; remove its own "points"'
    if item.check == "file-name" and spec.file is None:
        yield f'"{item.id}" checks the file name, but the spec has no "file"; add one'
    if item.check not in ("play", "manual") and spec.item_checking(item.check) is not item:
        yield f'only one item can have "check: {item.check}"'
    if item.parts and item.check != "play":
        yield f'"{item.id}" can have parts only if games or the referee decide it'
    if item.check in ("wording", "memory") and not (played or spec.referee):
        yield f'nothing decides "{item.id}", since the spec has no game; add one'
    if item.check == "play" and item.rules in (None, Rules()):
        for check in item.checks:
            if check not in played and not any(p.startswith(f"{check}/") for p in played):
                yield f'nothing decides "{check}"; give it rules, or a game with "item: {check}"'


def _games(spec: Spec, referee: ModuleType | None) -> Problems:
    checks = [check for item in spec.rubric if item.check == "play" for check in item.checks]
    for index, game in enumerate(spec.games):
        place: Place = ("games", index)
        if game.item is None and (referee is None or game.hidden):
            yield place, f'the game "{game.name}" needs an "item" to count towards'
        if game.item is not None and game.item not in checks:
            yield (*place, "item"), _not_played(game.item, checks)
        if spec.secret and game.secret not in (None, *spec.secret.values):
            yield (*place, "secret"), f"no correct program draws {game.secret}"
        yield from _game_data(game, place)
        if game.secret is not None and not (spec.secret or hasattr(referee, "chance_for")):
            yield (*place, "secret"), 'declare the "secret" at the top of the spec first'
        if any(re.search(r"[\x04\r]", move) for move in parse_script(game.transcript).moves):
            yield (*place, "transcript"), "a terminal cannot type Ctrl-D or CR as text; remove it"


def _game_data(game: ScriptedGame, place: Place) -> Problems:
    if (game.input_file is None) != (game.output_file is None) or (
        game.input_file and game.transcript
    ):
        yield place, 'give either a "transcript", or both "input_file" and "output_file"'
    if not (
        game.transcript or game.input_file or game.expect_files or game.exit_status is not None
    ):
        yield place, f'the game "{game.name}" expects nothing; add a "transcript"'
    for key, files in ("files", game.files), ("expect_files", game.expect_files):
        for name in (name for name in files if not re.fullmatch(r"\w[\w .-]*", name)):
            yield (*place, key, name), f'"{name}" should be a plain file name, with no folder'
    for text in (game.transcript, *game.expect_files.values()) if game.patterns else ():
        for pattern in PATTERN.findall(text):
            try:
                re.compile(f"(?:{pattern})")
            except re.error as error:
                yield (
                    (*place, "transcript"),
                    f"{{{{{pattern}}}}} is no regular expression: {error.msg}",
                )


def _marks(spec: Spec, files: Mapping[str, bytes]) -> Problems:
    if not spec.answer_marks:
        return
    if len(spec.answer_marks) != 2:
        yield (
            ("answer_marks",),
            "give what opens an answer and what closes it, such as ['[[', ']]']",
        )
        return
    if spec.item_checking("wording") is None:
        yield ("answer_marks",), 'add an item with "check: wording" for the rest; it may be worth 0'
    if any(mark in "<<>>" or mark in "{{}}" for mark in spec.answer_marks):
        yield ("answer_marks",), "these are kept for typed text and patterns; choose other marks"
    for index, game in enumerate(spec.games):
        texts = [("transcript", text) for text in parse_script(game.transcript).outputs]
        texts += [("expect_files", text) for text in game.expect_files.values()]
        texts += (
            [("output_file", decode(to_utf8(files[game.output_file])))] if game.output_file else []
        )
        for key, text in texts:
            try:
                mark_answers(text, spec.answer_marks)
            except ValueError as error:
                yield ("games", index, key), f'in "{key}", {error}'


def _language(spec: Spec) -> Problems:
    is_other = spec.language == "other"
    if is_other != bool(spec.build.run) or is_other != bool(spec.build.suffixes):
        yield ("language",), '"language: other" goes with both "run" and "suffixes" under "build"'
    if is_other and spec.secret:
        yield (
            ("secret",),
            'luck is not controlled in "language: other", so no secret can be steered',
        )
    for index, item in enumerate(spec.rubric):
        if item.rules and needs_parsing(item.rules) and spec.language not in ("c", "python"):
            yield ("rubric", index, "rules"), 'these rules need "language: c" or "language: python"'


def _generators(spec: Spec) -> Problems:
    checks = [check for item in spec.rubric if item.check == "play" for check in item.checks]
    if (secret := spec.secret) is not None:
        if (
            len(secret.range) != (0 if secret.choices else 2)
            or not 2 <= len(secret.values) <= MAX_SECRETS
        ):
            yield (
                ("secret",),
                f'give "range: [least, greatest]" or "choices", with 2 to {MAX_SECRETS:,} values',
            )
        if secret.reveal and secret.reveal.pattern.count("{secret}") != 1:
            yield ("secret", "reveal", "pattern"), "put {secret} in it, once"
        if secret.item not in (None, *checks):
            yield ("secret", "item"), _not_played(str(secret.item), checks)
    for index, generator in enumerate(spec.generate):
        if generator.item not in checks:
            yield ("generate", index, "item"), _not_played(generator.item, checks)
        for number, one in enumerate(generator.inputs):
            yield from input_problems(one, ("generate", index, "inputs", number), secret)


def _names(spec: Spec, referee: ModuleType | None) -> Problems:
    """A referee declares the texts (with their blanks) and the switches that it reads."""
    wording: dict[str, tuple[str, ...]] = getattr(referee, "WORDING", {})
    switches: tuple[str, ...] = getattr(referee, "SWITCHES", ())
    if referee is not None and not hasattr(referee, "judge"):
        yield ("referee",), 'the referee has no function "judge"'
    for key, given, known in (
        ("wording", spec.wording, wording),
        ("switches", spec.switches, switches),
    ):
        for name in given:
            if name not in known:
                yield (key, name), f'no referee reads "{name}"' + suggest(name, known)
    for name, blanks in wording.items():
        if name not in spec.wording:
            yield ("wording",), f'missing wording "{name}"; add it'
        elif _blanks(spec.wording[name]) != sorted(blanks):
            wanted = listing([f"{{{blank}}}" for blank in blanks]) or "no blanks"
            yield ("wording", name), f'"{name}" should hold {wanted}; write a brace as {{{{'


def _blanks(template: str) -> list[str] | None:
    try:
        return sorted(
            name for _, name, _, _ in string.Formatter().parse(template) if name is not None
        )
    except ValueError:
        return None


def _agrees_with_referee(
    spec: Spec, game: ScriptedGame, referee: ModuleType, document: Document, place: Place
) -> None:
    if game.item is not None and game.secret is None:
        return
    script = parse_script(game.transcript)
    try:
        expected = referee.expected_outputs(spec, game.secret, script.moves)
    except ValueError as error:
        document.complain((*place, "secret"), f"no correct program can play this game: {error}")
        return
    written, wanted = ("\n".join(outputs).split("\n") for outputs in (script.outputs, expected))
    for down, (line, right) in enumerate(zip([*written, ""], [*wanted, ""], strict=False), 1):
        if line != right:
            message = f'by the rules and "wording", this line should show "{right}"'
            document.complain((*place, "transcript"), message, lines_down=down)
            return


def _not_played(item: str, checks: Sequence[str]) -> str:
    return f'no played item "{item}"{suggest(item, checks)}'
