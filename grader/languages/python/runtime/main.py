"""Runs a student's Python program with its luck seeded; what chance.c and bulk.c do for C.

It runs in the sandbox, on the standard library alone. An uncaught exception is printed, and the
process then ends on SIGUSR1, so that it is told apart from a program that chose its exit status.
"""

import contextlib
import datetime
import io
import os
import random
import signal
import site
import struct
import sys
import time
from collections.abc import Callable
from typing import Any, NoReturn

CHANNEL = 4
WAITING, FLOODED, CUT_SHORT, LEAKED = 1, 2, 4, 8
CLOSING_PRESSES = os.environb.get(b"GRADER_CLOSING", b"").splitlines(keepends=True)
ASIDES = [one.split(b"\x1f") for one in os.environb.get(b"GRADER_ASIDES", b"").split(b"\x1e")[:-1]]
SHAPES_BYTES = 32 * 12
FOLDER = os.getcwd() + "/"  # noqa: PTH109


def seed_everything(seed: int, draws: list[int], moves_made: Callable[[], int]) -> None:
    source, script = random.Random(seed), draws[::-1]
    entropy = random.Random(source.getrandbits(64)).randbytes
    started = 1_600_000_000 + random.Random(seed >> 8).randrange(400_000_000) + 3 * (seed & 255)
    clock = [started + source.random() * 0.99, 0]
    real_seed, real_random, real_system = random.Random.seed, random.Random.random, os.system
    real_below = vars(random.Random)["_randbelow"]

    def now() -> float:
        clock[1] += 1
        clock[0] += 1e-6 if clock[1] < 1000 else 0.01
        return clock[0] + moves_made()

    def sleep(seconds: float) -> None:
        clock[0] += seconds

    def below(self: random.Random, bound: int) -> int:
        return script.pop() % bound if script else int(real_below(self, bound))

    def fraction(self: random.Random) -> float:
        return script.pop() / 2**31 if script else real_random(self)

    def reseed(self: random.Random, a: Any = None, version: int = 2) -> None:
        real_seed(self, int.from_bytes(entropy(8), "big") if a is None else a, version)

    class Now(datetime.datetime):
        @classmethod
        def now(cls, tz: datetime.tzinfo | None = None) -> Any:
            return cls.fromtimestamp(now(), tz)

    pid, shared = (1 << 22) + source.randrange(1 << 22), vars(random)["_inst"]
    changes: dict[object, dict[str, object]] = {
        random.Random: {"seed": reseed, "random": fraction, "_randbelow": below},
        random.SystemRandom: {"_randbelow": below},
        random: {
            "_urandom": entropy,
            "seed": reseed.__get__(shared),
            "random": fraction.__get__(shared),
        },
        os: {
            "urandom": entropy,
            "getpid": lambda: pid,
            "system": lambda line: (
                0 if line.startswith(("cls", "clear", "pause")) else real_system(line)
            ),
        },
        time: {"sleep": sleep}
        | dict.fromkeys(("time", "monotonic", "perf_counter"), now)
        | dict.fromkeys(("time_ns", "monotonic_ns", "perf_counter_ns"), lambda: int(now() * 1e9)),
        datetime: {"datetime": Now},
    }
    for owner, members in changes.items():
        for name, value in members.items():
            setattr(owner, name, value)
    random.seed()


def run(code: Any) -> int:
    """The program's wait status."""
    module = sys.modules["__main__"] = type(sys)("__main__")
    module.__file__ = f"./{code.co_filename}"
    module.__package__ = code.co_filename.rpartition("/")[0].replace("/", ".") or None
    try:
        exec(code, vars(module))
    except SystemExit as stop:
        if not isinstance(stop.code, int | None):
            print(stop.code, file=sys.stderr)
        return ((stop.code or 0) & 255 if isinstance(stop.code, int | None) else 1) << 8
    except BaseException as error:
        import traceback

        sys.stdout.flush()
        frames = traceback.extract_tb(error.__traceback__)
        own = [f for f in frames if f.filename.removeprefix(FOLDER)[:1] not in "/<"][-5:]
        lines = [f'  File "{os.path.basename(f.filename)}", line {f.lineno}\n' for f in own]  # noqa: PTH119
        sys.stderr.write(
            f"Traceback (most recent call last):\n{''.join(lines)}{type(error).__name__}: {error}\n"
        )
        return signal.SIGUSR1
    return 0


class Recorder(io.RawIOBase):
    """Stands in for the terminal in one game of bulk play."""

    def __init__(self, moves: list[bytes], turn_seconds: float, budget: float, room: int) -> None:
        self.lines, self.moves = (moves + CLOSING_PRESSES)[::-1], len(moves)
        self.turn_seconds, self.budget, self.room = turn_seconds, budget, room
        self.output, self.unread = bytearray(), b""
        self.ends: list[int] = []
        self.asides = iter(ASIDES)

    def readable(self) -> bool:
        return True

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        self.output += data
        if len(self.output) - (self.ends[-1] if self.ends else 0) > self.room:
            self.finish(0, FLOODED)
        return len(data)

    def readinto(self, buffer: Any) -> int:
        if not self.unread:
            printed = self.output[self.ends[-1] if self.ends else 0 :]
            self.unread = next((line for end, line in self.asides if printed.endswith(end)), b"")
        if not self.unread:
            self.asides = iter(ASIDES)
            if not self.lines:
                self.finish(0, WAITING)
            is_move = len(self.ends) < self.moves
            if is_move and (time.process_time() > self.budget or len(self.output) > 1 << 23):
                self.finish(0, CUT_SHORT)
            signal.setitimer(signal.ITIMER_PROF, self.turn_seconds if is_move else 0.05)
            self.ends.append(len(self.output))
            self.unread = self.lines.pop()
        size = min(len(buffer), len(self.unread))
        buffer[:size], self.unread = self.unread[:size], self.unread[size:]
        return size

    def finish(self, status: int, flags: int = 0) -> NoReturn:
        signal.setitimer(signal.ITIMER_PROF, 0)
        flags |= LEAKED * any(os.lseek(fd, 0, os.SEEK_CUR) for fd in (0, 1, 2))
        sizes = len(self.ends), len(self.output), 0, 0
        parts = [
            struct.pack("7I", status, flags, 0, *sizes),
            struct.pack(">BI", 0xDD, sizes[0] + 1),
        ]
        for start, end in zip([0, *self.ends], [*self.ends, len(self.output)], strict=True):
            parts.append(struct.pack(">BI", 0xC6, end - start) + self.output[start:end])
        send(b"".join(parts))
        os._exit(101 if flags & (FLOODED | LEAKED) or status == signal.SIGPROF else 100)


def send(data: bytes) -> None:
    while data:
        data = data[os.write(CHANNEL, data) :]


def serve(code: Any) -> None:
    """Speaks the protocol of bulk.c. Anything unusual ends the server, and a terminal takes over."""
    send(bytes(SHAPES_BYTES))
    requests = io.BufferedReader(io.FileIO(CHANNEL, closefd=False))
    while head := requests.read(20):
        size, games, turn_time, budget, room = struct.unpack("5I", head)
        batch = io.BytesIO(requests.read(size))
        for _ in range(games):
            seed, _, count, typed, _ = struct.unpack("Q4I", batch.read(24))
            draws = list(struct.unpack(f"{count}I", batch.read(4 * count)))
            moves = [line + b"\n" for line in batch.read(typed).split(b"\n")[:-1]]
            if (child := os.fork()) == 0:
                play(code, seed, draws, Recorder(moves, turn_time / 1e6, budget / 1e6, room))
            _, status, usage = os.wait4(child, 0)
            budget = max(budget - int((usage.ru_utime + usage.ru_stime) * 1e6), 0)
            if os.waitstatus_to_exitcode(status) not in (100, 101):
                return
            if os.waitstatus_to_exitcode(status) == 101 or not budget:
                break
        send(struct.pack("7I", budget, 0xFFFFFFFF, 0, 0, 0, 0, 0))


def play(code: Any, seed: int, draws: list[int], recorder: Recorder) -> NoReturn:
    stream: Any = recorder
    sys.stdin = io.TextIOWrapper(io.BufferedReader(stream), "utf-8")
    sys.stdout = sys.stderr = io.TextIOWrapper(stream, "utf-8", write_through=True)
    seed_everything(seed, draws, lambda: len(recorder.ends))
    signal.signal(signal.SIGPROF, lambda *_: recorder.finish(signal.SIGPROF))
    signal.setitimer(signal.ITIMER_PROF, recorder.turn_seconds)
    recorder.finish(run(code))


def compiled(source: bytes, name: str) -> Any:
    try:
        return compile(source, name, "exec")
    except (SyntaxError, UnicodeError):
        # An accent in another code page, with no coding line, is no reason to run nothing.
        return compile(source.decode(errors="replace"), name, "exec")


def main() -> None:
    is_check = sys.argv[1] == "--check"
    del sys.argv[: 1 + is_check]
    with io.FileIO(sys.argv[0]) as file:
        source = file.readall()
    try:
        code = compiled(source, sys.argv[0])
    except (SyntaxError, ValueError) as error:
        line, message = getattr(error, "lineno", 1) or 1, getattr(error, "msg", error)
        sys.exit(f"{sys.argv[0]}:{line}: error: {message}")
    if is_check:
        return
    # As if it were run both by its path and as a module of the project.
    folder, _, sys.argv[0] = sys.argv[0].rpartition("/")
    sys.path[:1] = dict.fromkeys([(FOLDER + folder).rstrip("/"), FOLDER[:-1]])
    sys.setrecursionlimit(20_000)  # A game played by recursion may be thousands of moves long.
    site.setquit()
    if os.environ.get("GRADER_BULK"):
        serve(code)
        return
    draws = list(map(int, os.environ.get("GRADER_DRAWS", "").split()))
    is_counted = "GRADER_MOVES" in os.environ
    seed_everything(
        int(os.environ.get("GRADER_SEED", 0)),
        draws,
        lambda: is_counted and os.fstat(CHANNEL).st_size,
    )
    status = run(code)
    with contextlib.suppress(OSError, ValueError):
        sys.stdout.flush()
    if status == signal.SIGUSR1:
        signal.raise_signal(signal.SIGUSR1)
    sys.exit(status >> 8)


if __name__ == "__main__":
    main()
