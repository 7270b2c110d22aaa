"""How a game ended, in plain words."""

import re
import signal

from grader.run.transcript import Ending, Transcript
from grader.spec.model import Limits
from grader.text import decode, shorten

_CRASHES: dict[int, str] = {
    signal.SIGSEGV: "a segmentation fault: it used memory that is not its own",
    signal.SIGBUS: "a bus error: it used memory that is not its own",
    signal.SIGFPE: "an arithmetic error, most likely a division by zero",
    signal.SIGABRT: "an abort: a check inside it, or in the C library, failed",
    signal.SIGILL: "an illegal instruction",
}
_EXCEPTIONS = {
    "NameError": "A name is used before it is given a value. Check its spelling.",
    "UnboundLocalError": "A function reads a variable before setting it. Is `global` missing?",
    "TypeError": "Two kinds of value are mixed. input() gives text: convert it with int() first.",
    "ValueError": "The text could not be converted. Check it first, or catch the error.",
    "IndexError": "A list of N items has places 0 to N - 1.",
    "KeyError": "The dictionary has no such key.",
    "AttributeError": "This kind of value has no such method. Check its spelling.",
    "ZeroDivisionError": "The right side of a / or a % is 0.",
    "RecursionError": "A function calls itself with nothing to stop it.",
    "EOFError": "It reads on after the input has ended.",
    "ModuleNotFoundError": "Only the standard library and your own files can be imported.",
}
_LIMITS = {
    Ending.CPU_LIMIT: "ran without stopping, past the limit of {0.cpu_seconds:g} s of CPU time",
    Ending.WALL_LIMIT: "hung, neither working nor reading, past the limit of {0.wall_seconds:g} s",
    Ending.OUTPUT_LIMIT: "printed without stopping, past the limit of {0.output_kb} KB",
    Ending.MEMORY_LIMIT: "used more than the limit of {0.memory_mb} MB of memory",
    Ending.PROCESS_LIMIT: "started more than the limit of {0.processes} processes",
    Ending.FILE_LIMIT: "wrote more than the limit of {0.file_kb} KB to files",
}


def when(transcript: Transcript) -> str:
    if transcript.game.steps and transcript.calls:
        return f"in {transcript.calls[-1].function}()"
    if not transcript.moves:
        return "before move 1"
    return f'after "{shorten(transcript.moves[-1], 30)}" was typed (move {len(transcript.moves)})'


def last_error(transcript: Transcript) -> str:
    """The exception that a Python or C++ program died of, with its line and its usual cause."""
    if transcript.ending is not Ending.CRASHED or not transcript.outputs:
        return ""
    text = decode(transcript.outputs[-1][-4000:] + transcript.sanitizer_report[-4000:])
    if thrown := re.search(r"after throwing an instance of '(.*)'(?:\s+what\(\): +(.*))?", text):
        return (
            shorten(f"nothing catches {thrown[1]}" + (f" ({thrown[2]})" if thrown[2] else ""), 300)
            + "."
        )
    places = re.findall(r'File "[^"]*", line (\d+).*\n(?:  .*\n)*?(\w+)(: .*)?$', text, re.M)
    if transcript.code != signal.SIGUSR1 or not places:
        return ""
    line, name, detail = places[-1]
    return f"{name}{shorten(detail, 200)}, on line {line}. {_EXCEPTIONS.get(name, '')}".strip()


def describe_ending(transcript: Transcript, limits: Limits) -> str:
    ending = transcript.ending
    if error := last_error(transcript):
        return f"The program stopped with an error {when(transcript)}: {error}"
    if ending is Ending.CRASHED:
        cause = _CRASHES.get(transcript.code, f"signal {transcript.code}")
        return f"The program crashed {when(transcript)}, with {cause}."
    if ending in _LIMITS:
        return f"The program {_LIMITS[ending].format(limits)}, {when(transcript)}."
    if ending is Ending.EXITED and len(transcript.moves) < len(transcript.game.moves):
        return f"The program ended before move {len(transcript.moves) + 1}."
    return "The program ended." if ending is Ending.EXITED else "The program waits for input."
