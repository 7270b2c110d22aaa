"""Seeds and steers a program's randomness; what chance.c does for C."""

import os
import random
import sys
from collections.abc import Callable
from typing import Any

from .clock import Clock
from .traces import is_own


class Randomness:
    """Takes over the clocks and the generators. `start` sets them for one game."""

    def __init__(self) -> None:
        self.clock = Clock()
        self.source, self.entropy = random.Random(0), random.Random(0)
        self.real_seed, self.real_random = random.Random.seed, random.Random.random
        real_below, real_system = vars(random.Random)["_randbelow"], os.system
        real_process_id = os.getpid

        def below(generator: random.Random, bound: int) -> int:
            return self.script.pop() % bound if self.script else int(real_below(generator, bound))

        def fraction(generator: random.Random) -> float:
            return self.script.pop() / 2**31 if self.script else self.real_random(generator)

        def reseed(generator: random.Random, a: Any = None, version: int = 2) -> None:
            seed = int.from_bytes(self.entropy.randbytes(8), "big") if a is None else a
            self.real_seed(generator, seed, version)

        def process_id() -> int:
            # A program may seed with it. A library needs the real one, to tell a fork from its parent.
            caller = sys._getframe(1).f_globals  # noqa: SLF001
            return self.pid if is_own(caller.get("__file__")) else real_process_id()

        shared = vars(random)["_inst"]
        changes: dict[object, dict[str, object]] = {
            random.Random: {"seed": reseed, "random": fraction, "_randbelow": below},
            random.SystemRandom: {"_randbelow": below},
            random: {
                "_urandom": self.entropy.randbytes,
                "seed": reseed.__get__(shared),
                "random": fraction.__get__(shared),
            },
            os: {
                "urandom": self.entropy.randbytes,
                "getpid": process_id,
                "system": lambda line: (
                    0 if line.startswith(("cls", "clear", "pause")) else real_system(line)
                ),
            },
        }
        for owner, members in changes.items():
            for name, value in members.items():
                setattr(owner, name, value)

    def start(self, seed: int, draws: list[int], moves_made: Callable[[], int]) -> None:
        source, self.script = self.source, list[int]()
        source.seed(seed >> 8)
        started = 1_600_000_000 + source.randrange(400_000_000) + 3 * (seed & 255)
        source.seed(seed)
        self.entropy.seed(source.getrandbits(64))
        self.clock.start(started + source.random() * 0.99, moves_made)
        self.pid = (1 << 22) + source.randrange(1 << 22)
        self.script = draws[::-1]
        random.seed()
        # If it is imported later, it seeds itself from the same entropy.
        if numpy_random := sys.modules.get("numpy.random"):
            numpy_random.seed()
