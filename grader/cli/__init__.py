"""Private. Arguments and exit codes. Each command is imported only when it is run."""

import atexit
import contextlib
import gc
import importlib
import os
import sys
from collections.abc import Sequence

from grader.errors import GraderError, InputError

DONE, FOUND_FAULTS, BAD_INPUT, GRADER_FAILED, INTERRUPTED = 0, 1, 2, 3, 130


def main(argv: Sequence[str] | None = None) -> int:
    """Runs a command, and returns its exit code. Without `argv`, the process is the command's own."""
    # A run makes many small objects and few cycles, so collecting is mostly wasted time.
    gc.set_threshold(400_000, 10, 10)
    if argv is not None:
        return _run(argv)
    code: int | None = None

    @atexit.register  # Before any other, so that it runs last.
    def leave() -> None:
        """Ends the process without freeing each module and object, which only takes time."""
        gc.freeze()  # If it must end in the usual way, there is at least no last collection.
        if code is not None:
            with contextlib.suppress(OSError):
                for stream in filter(None, (sys.stdout, sys.stderr)):
                    stream.flush()
                os._exit(code)

    code = _run(sys.argv[1:])
    return code


def _run(argv: Sequence[str]) -> int:
    from grader.cli.arguments import parse_arguments

    if os.environ.get("GITHUB_ACTIONS") == "true":
        from grader.report.github import guard_streams

        guard_streams()
    arguments = parse_arguments(argv)
    if sys.platform.lower() == "win32":
        return _complain(
            "grader needs a Unix terminal: on Windows, use WSL (wsl --install).", BAD_INPUT
        )
    try:
        if "path" in arguments:
            from grader.cli.own_spec import fill_in

            fill_in(arguments)
        code: int = importlib.import_module(f"grader.cli.{arguments.command}").run(arguments)
        sys.stdout.flush()
    except InputError as error:
        return _complain(str(error), BAD_INPUT)
    except KeyboardInterrupt:
        return _complain("Stopped. Run the same command again to go on from here.", INTERRUPTED)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return INTERRUPTED
    except Exception as error:
        if os.environ.get("GRADER_DEBUG"):
            raise
        cause = error if isinstance(error, GraderError | OSError) else repr(error)
        return _complain(f"The grader failed: {cause}", GRADER_FAILED)
    return code


def _complain(message: str, code: int) -> int:
    from grader.text import visible

    print(visible(message, keep="\n"), file=sys.stderr)
    return code
