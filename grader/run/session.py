"""A game that is played a line at a time, so that each move can answer the last reply."""

import contextlib
from collections.abc import Callable

from grader.run.terminal import Terminal
from grader.run.transcript import Transcript
from grader.text import decode


class Session(contextlib.AbstractContextManager["Session"]):
    def __init__(
        self,
        opening: contextlib.AbstractContextManager[tuple[Terminal, Callable[[], Transcript]]],
        keep: Callable[[Transcript], None],
    ) -> None:
        self._open, self._keep = contextlib.ExitStack(), keep
        self._terminal, self._finish = self._open.enter_context(opening)
        self._transcript: Transcript | None = None

    def __exit__(self, *_: object) -> None:
        self.finish()

    @property
    def reply(self) -> str:
        """What the program printed since the last line was typed, or since it started."""
        return decode((self._transcript or self._terminal).outputs[-1])

    @property
    def is_waiting(self) -> bool:
        return self._transcript is None and self._terminal.is_waiting

    def type(self, line: str) -> str:
        """Types a line, and gives the reply. A program that is not waiting gives none."""
        if "\n" in line:
            raise ValueError("type one line at a time")
        if not self.is_waiting:
            return ""
        self._terminal.type(line)
        return self.reply

    def finish(self) -> Transcript:
        """Stops the program, and gives the game so far."""
        if self._transcript is None:
            with self._open:
                self._transcript = self._finish()
            self._keep(self._transcript)
        return self._transcript
