"""How a game ended, in plain words."""

import signal

from grader.run.call_marks import read_call
from grader.run.transcript import Ending, Transcript
from grader.spec.model import Limits
from grader.text import shorten

_MAX_CODE = 140
_CRASHES: dict[int, str] = {
    signal.SIGSEGV: "a segmentation fault: it used memory that is not its own",
    signal.SIGBUS: "a bus error: it used memory that is not its own",
    signal.SIGFPE: "an arithmetic error, most likely a division by zero",
    signal.SIGTRAP: "an arithmetic error, most likely a division by zero",
    signal.SIGABRT: "an abort: a check inside it, or in the C library, failed",
    signal.SIGILL: "an illegal instruction",
}
_LIMITS = {
    Ending.CPU_LIMIT: "ran without stopping, past the limit of {0.cpu_seconds:g} s of CPU time",
    Ending.WALL_LIMIT: "hung, neither working nor reading, past the limit of {0.wall_seconds:g} s",
    Ending.OUTPUT_LIMIT: "printed without stopping, past the limit of {0.output_kb} KB",
    Ending.MEMORY_LIMIT: "used more than the limit of {0.memory_mb} MB of memory",
    Ending.PROCESS_LIMIT: "started more than the limit of {0.processes} processes",
    Ending.FILE_LIMIT: "wrote more than the limit of {0.file_kb} KB to files",
}


def code_title(code: str) -> str:
    """Returns a call's code on one line, with as much of its setup as there is room for."""
    lines = [" ".join(line.split()) for line in code.split("\n") if line.strip()]
    text = " ".join(line if line[-1] in ";:{},(" else f"{line};" for line in lines[:-1])
    text = f"{text} {lines[-1]}".strip()
    return f"`{text}`" if len(text) <= _MAX_CODE else f"`…{text[-_MAX_CODE:]}`"


def call_title(played: Transcript) -> str:
    """Names a call in a sentence, with its setup, which holds its input."""
    *setup, call = played.game.call.split("\n")
    if setup and not read_call(played).has_started:
        return code_title(played.game.call)
    title = f"`{shorten(call, _MAX_CODE)}`"
    code = "\n".join(setup)
    return f"{title}, after {code_title(code)}," if code.strip() else title


def when(transcript: Transcript) -> str:
    """Returns words for the moment at which a test ended."""
    if transcript.game.call:
        return f"in {call_title(transcript).rstrip(',')}"
    if not transcript.game.moves and (
        transcript.game.piped is not None or transcript.game.wanted_files
    ):
        return "on this input"
    if transcript.game.steps and transcript.calls:
        return f"in {transcript.calls[-1].function}()"
    if not transcript.moves:
        return "before move 1" if transcript.game.moves else "with nothing typed"
    return f'after "{shorten(transcript.moves[-1], 30)}" was typed (move {len(transcript.moves)})'


def describe_signal(number: int) -> str:
    return _CRASHES.get(number, f"signal {number}")


def describe_limit_or_crash(transcript: Transcript, limits: Limits) -> str:
    """Returns what the program did, with no word of when; empty if it did neither."""
    if transcript.ending is Ending.CRASHED:
        return f"crashed, with {describe_signal(transcript.code)}"
    return _LIMITS.get(transcript.ending, "").format(limits)


def caption_ending(transcript: Transcript, limits: Limits) -> str:
    """Returns how a shown game ended. Moves that were planned and never needed are no fault."""
    if transcript.ending is Ending.EXITED and not transcript.error:
        return "The program ended."
    return describe_ending(transcript, limits)


def describe_ending(transcript: Transcript, limits: Limits) -> str:
    ending = transcript.ending
    if transcript.error:
        return f"The program stopped with an error {when(transcript)}: {transcript.error}"
    if ending is Ending.CRASHED:
        cause = describe_signal(transcript.code)
        return f"The program crashed {when(transcript)}, with {cause}."
    if ending in _LIMITS:
        return f"The program {_LIMITS[ending].format(limits)}, {when(transcript)}."
    if ending is Ending.EXITED and len(transcript.moves) < len(transcript.game.moves):
        return f"The program ended before move {len(transcript.moves) + 1}."
    return "The program ended." if ending is Ending.EXITED else "The program waits for input."
