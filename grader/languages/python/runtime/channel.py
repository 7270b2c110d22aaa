"""How a runner of tests answers. See checks/suites/runners/turns.py."""

import hashlib
import json
import os

from .playing.calls import MARK

_WAITS = b"\0\x1b_gw\0"


class Channel:
    """The line to the grader. It is taken out of the way of whatever the tests read and print."""

    def __init__(self, key: str) -> None:
        self._signer = hashlib.blake2b(key=key.encode())
        self._keyboard, self._screen = os.dup(0), os.dup(1)
        nothing = os.open(os.devnull, os.O_RDWR)
        os.dup2(nothing, 0)
        os.dup2(nothing, 1)
        os.close(nothing)
        # A test may mock any of these.
        self._read, self._write, self._encode = os.read, os.write, json.JSONEncoder().encode

    def tell(self, *event: object) -> None:
        text, signer = self._encode(event), self._signer.copy()
        signer.update(text.encode())
        self._send(f'{MARK}["{signer.hexdigest()}",{text}]\n'.encode())

    def start_turn(self, *event: object) -> None:
        """Tells an event, and waits until the limits have been set anew."""
        self.tell(*event)
        self._send(_WAITS)
        self._read(self._keyboard, 1024)

    def _send(self, data: bytes) -> None:
        while data:
            data = data[self._write(self._screen, data) :]
