"""Seeds and steers a program's randomness; what chance.c does for C."""

import os
import random
import sys
from collections.abc import Callable
from typing import Any

from .clock import Clock
from .leftovers import is_own


class Randomness:
    """Takes over the generators, and for games the clocks. `start` sets them for one run."""

    def __init__(self, is_for_games: bool, on_start: Callable[[int], None] | None = None) -> None:
        """Seeds the generators. For a suite that is all, since its tests may need a real clock."""
        self.source, self.entropy = random.Random(0), random.Random(0)
        self._on_start = on_start
        self.clock = Clock() if is_for_games else None
        self._seed_generators()
        if is_for_games:
            self._steer_draws()
            self._stand_in_for_system()

    def start(self, seed: int, draws: list[int], moves_made: Callable[[], int]) -> None:
        source, self.script = self.source, list[int]()
        source.seed(seed >> 8)
        started: float = 1_600_000_000 + source.randrange(400_000_000) + 3 * (seed & 255)
        source.seed(seed)
        self.entropy.seed(source.getrandbits(64))
        started += source.random() * 0.99
        if self.clock:
            self.clock.start(started, moves_made)
        self.pid = (1 << 22) + source.randrange(1 << 22)
        self.script = draws[::-1]
        random.seed()
        if self._on_start:
            self._on_start(seed)
        # If it is imported later, it seeds itself from the same entropy.
        if numpy_random := sys.modules.get("numpy.random"):
            numpy_random.seed()

    def _seed_generators(self) -> None:
        real_seed, noise = random.Random.seed, self.entropy.randbytes

        def reseed(generator: random.Random, a: Any = None, version: int = 2) -> None:
            real_seed(generator, int.from_bytes(noise(8), "big") if a is None else a, version)

        _replace(random.Random, seed=reseed)
        _replace(random, _urandom=noise, seed=reseed.__get__(vars(random)["_inst"]))
        _replace(os, urandom=noise)

    def _steer_draws(self) -> None:
        real_below, real_random = vars(random.Random)["_randbelow"], random.Random.random

        def below(generator: random.Random, bound: int) -> int:
            return self.script.pop() % bound if self.script else int(real_below(generator, bound))

        def fraction(generator: random.Random) -> float:
            return self.script.pop() / 2**31 if self.script else real_random(generator)

        _replace(random.Random, random=fraction, _randbelow=below)
        _replace(random.SystemRandom, _randbelow=below)
        _replace(random, random=fraction.__get__(vars(random)["_inst"]))

    def _stand_in_for_system(self) -> None:
        real_process_id, real_system = os.getpid, os.system

        def process_id() -> int:
            # A program may seed with it. A library needs the real one, to tell a fork from its parent.
            caller = sys._getframe(1).f_globals  # noqa: SLF001
            return self.pid if is_own(caller.get("__file__")) else real_process_id()

        def system(line: str) -> int:
            return 0 if line.startswith(("cls", "clear", "pause")) else real_system(line)

        _replace(os, getpid=process_id, system=system)


def _replace(owner: object, **members: object) -> None:
    for name, value in members.items():
        setattr(owner, name, value)
