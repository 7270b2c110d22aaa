"""The rules of the game: what a right program does at the start, and on one turn."""

from grader.model import Model, OneOf, Screen

NUMBERS = range(1, 11)


class Game(Model):
    def start(self, screen: Screen) -> None:
        number = screen.draw(OneOf(NUMBERS, item="secret"))
        # The second argument is the state: all that later turns depend on.
        return screen.ask("prompt", number, item="win")

    def moves(self, number: int) -> list[str]:
        return [str(guess) for guess in NUMBERS]

    def turn(self, number: int, move: str, screen: Screen) -> None:
        if screen.says("win", when=int(move) == number, item="win", number=number):
            return screen.end(item="win")
        screen.say("small" if int(move) < number else "large", item="hints")
        return screen.ask("prompt", number, item="win")
