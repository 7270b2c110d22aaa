"""A spec's model, loaded, with all that is worked out from it once for a whole class."""

import copy
import functools
import inspect
from collections.abc import Iterator
from pathlib import Path

from msgspec.structs import replace

from grader.checks.model.analysis import Deal, analyse
from grader.checks.model.grid import GridMessage
from grader.checks.model.message import Message
from grader.checks.model.message_matcher import MessageMatcher
from grader.checks.model.model import Model
from grader.checks.model.probes import Probes
from grader.checks.model.review import ReviewCache, Reviewer
from grader.checks.model.rules import ModelRules
from grader.checks.model.turns import TurnReader
from grader.checks.spec_code.python_file import import_file
from grader.errors import SpecError
from grader.judge.blame import item_blamed_for_crashes
from grader.spec.assignment import Assignment
from grader.spec.document import Problems
from grader.spec.model import Spec
from grader.spec.script import parse_script
from grader.text import suggest

_KEPT: dict[tuple[type, str, str], "LoadedModel"] = {}
_MAX_KEPT = 16


class LoadedModel:
    def __init__(self, model: Model, spec: Spec) -> None:
        self.model, self.spec = model, spec
        messages = {name: Message(name, text) for name, text in spec.wording.items()}
        messages |= {name: GridMessage(name, grid) for name, grid in model.grids.items()}
        model = copy.copy(model)
        vars(model)["switches"] = spec.switches  # The model's class may be frozen.
        self.rules = ModelRules(model, messages, Path(inspect.getfile(type(model))))
        self.scripts = [
            (game, parse_script(game.transcript)) for game in spec.games if not game.item
        ]
        scripts = [(game.secret, one.moves) for game, one in self.scripts]
        self.identity = _model_identity(self.model), repr((spec.wording, spec.switches, scripts))
        """All that the rules and the analysis are made from, and so the key of what is stored.

        An edit to any other part of the spec, such as its points, leaves the plans as they are.
        """
        self.analysis = analyse(self.rules, scripts, self.identity)
        wording = spec.item_checking("wording")
        self.wording_item = wording.id if wording else None
        self.crash_item = item_blamed_for_crashes(spec)
        """The item that a crash costs, if that is not the one whose output was due."""
        self._review_cache = ReviewCache()
        self.probes = functools.cache(self._probes)

    @functools.cached_property
    def reader(self) -> TurnReader:
        """A reader that knows the spec's words, and none of a program's own."""
        listed = self.spec.other_wording.items()
        others = [Message(name, text) for name, texts in listed for text in texts]
        analysis, messages = self.analysis, self.rules.messages
        matcher = MessageMatcher(messages, others, analysis.blanks(messages), analysis.prompts)
        return TurnReader(self.rules, analysis, matcher, self.spec.compare)

    def reviewer(self) -> Reviewer:
        return Reviewer(self.reader, self._review_cache)

    def _probes(self, deal: Deal) -> Probes:
        return Probes(self.rules, self.analysis, deal, self.identity)


def prepare_model(model: Model, spec: Spec) -> LoadedModel:
    """Analyses a model, once for all of its class with equal attributes. Raises `SpecError`."""
    # Code that was imported afresh, after a change to its data, has the same name and a new class.
    key = type(model), _model_identity(model), repr(replace(spec, meanings={}))
    if key not in _KEPT:
        if len(_KEPT) >= _MAX_KEPT:
            _KEPT.clear()
        _KEPT[key] = LoadedModel(model, spec)
    return _KEPT[key]


def _model_identity(model: Model) -> str:
    # The name of a spec's module holds a digest of its files.
    return repr((type(model), vars(model)))


def load_model(assignment: Assignment) -> LoadedModel:
    """Imports and analyses the model that the spec names. Raises `SpecError`."""
    path = assignment.path.parent / str(assignment.spec.model)
    module = import_file(path, assignment.code_digest)
    kinds = (
        one for one in vars(module).values() if isinstance(one, type) and issubclass(one, Model)
    )
    own = [one for one in kinds if one.__module__ == module.__name__]
    if len(own) != 1:
        raise SpecError(f"{path}: it should define one subclass of Model, not {len(own)}")
    return prepare_model(own[0](), assignment.spec)


def wording_problems(assignment: Assignment) -> Problems:
    """Yields the mistakes in the spec's texts that would keep the model from being loaded."""
    spec, blanks = assignment.spec, dict[str, set[str]]()
    for name, text in spec.wording.items():
        problems = list(_text_problems(text)) if text else []  # A prompt may be empty.
        for problem in problems:
            yield ("wording", name), problem
        if not problems:
            blanks[name] = {*Message(name, text).formats}
    for name, texts in spec.other_wording.items():
        if name not in spec.wording:
            yield ("other_wording", name), f'no wording "{name}"{suggest(name, spec.wording)}'
        if name not in blanks:
            continue
        for index, text in enumerate(texts):
            problems = [*_text_problems(text)]
            if not problems and {*Message(name, text).formats} != blanks[name]:
                problems.append(f'give it the same blanks as "{spec.wording[name]}"')
            yield from ((("other_wording", name, index), problem) for problem in problems)


def _text_problems(text: str) -> Iterator[str]:
    if "\n" in text or not text.strip():
        yield "a message is one line of text; give each line a name of its own"
    try:
        Message("", text)
    except ValueError:
        yield "write a blank as {name}, and a brace as {{"
