"""What the flags ask of a grading."""

from argparse import Namespace

from grader.batch.settings import Settings


def settings_from(arguments: Namespace, jobs: int | None = None) -> Settings:
    released = getattr(arguments, "release_hidden", False)
    return Settings(
        arguments.seed,
        jobs,
        not arguments.no_cache,
        not arguments.no_sandbox,
        released,
        hints=not arguments.no_hints,
    )
