"""How a grading is to be run."""

from msgspec import Struct

from grader.errors import InputError


class Settings(Struct, frozen=True):
    seed: int = 0
    jobs: int | None = None
    """How many workers; None grades in this process."""
    use_cache: bool = True
    sandbox: bool = True
    release_hidden: bool = False
    scheduler: str | None = None
    hints: bool = True

    def __post_init__(self) -> None:
        jobs = 1 if self.jobs is None else self.jobs
        for name, value, low, high in ("seed", self.seed, 0, 2**32 - 1), ("jobs", jobs, 1, 4096):
            if not (isinstance(value, int) and low <= value <= high):
                raise InputError(f"{name} is a whole number from {low} to {high}, not {value!r}")
