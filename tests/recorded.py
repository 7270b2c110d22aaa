"""Transcripts of small scripts, made in this process, so that judging is tested without playing."""

import contextlib
import io

from grader.run.transcript import Ending, Transcript


class _OutOfMoves(BaseException):
    pass


def play(source, game):
    screen, outputs = io.StringIO(), []
    left = iter(game.moves if game.piped is None else game.piped.decode().splitlines())

    def typed(prompt=""):
        print(prompt, end="")
        if (move := next(left, None)) is None:
            raise _OutOfMoves
        if game.piped is None:
            outputs.append(screen.getvalue().encode())
            screen.seek(screen.truncate(0))
        return move

    ending = Ending.EXITED
    try:
        with contextlib.redirect_stdout(screen):
            exec(source, {"input": typed})
    except _OutOfMoves:
        ending = Ending.WAITING
    except Exception:
        ending = Ending.CRASHED
    return Transcript(game, (*outputs, screen.getvalue().encode()), ending)
