"""Public. Everything that a spec's `referee.py` may import; see "Referees" in docs/api.md."""

from grader.checks.model.playing import play_model
from grader.checks.referee.functions import Functions, Storage
from grader.judge.fault_loop import record_faults
from grader.judge.faults import Fault, Reviewed
from grader.judge.shrink import shrink
from grader.judge.verdict import Verdict
from grader.output.compare import normalise, same_text
from grader.output.near_miss import name_slip
from grader.results.findings import Cause, Cell, Figure
from grader.run.display import screen_text
from grader.run.program import Program
from grader.run.session import Session
from grader.run.transcript import Assign, Call, Chance, Ending, Game, Invoke, Stub, Transcript
from grader.spec.model import Spec
from grader.spec.script import parse_script
from grader.text import COLOUR_CODES, decode, listing

__all__ = [
    "Assign", "Call", "Cause", "Cell", "Chance", "Ending", "Fault", "Figure", "Functions", "Game", "Invoke", "Program",
    "Reviewed", "Session", "Spec", "Storage", "Stub", "Transcript", "Verdict", "decode", "listing", "name_slip", "normalise", "parse_script",
    "plain_text", "play_model", "record_faults", "same_text", "screen_text", "shrink",
]  # fmt: skip


def plain_text(output: bytes) -> str:
    """Returns output as a reader sees it: without colour codes or carriage returns."""
    return COLOUR_CODES.sub("", decode(output)).replace("\r", "")
