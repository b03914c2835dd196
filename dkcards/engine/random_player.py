"""A player without a plan, to measure others against."""

from dkcards.engine.dinosaur import Dinosaur
from dkcards.engine.pieces import Piece
from dkcards.engine.player import Option, Player
from dkcards.engine.questions import Question
from dkcards.engine.seat import Seat


class RandomPlayer(Player):
    """Picks evenly among all choices. With `passes=False` it acts for as long as it can."""

    def __init__(self, *, passes: bool = True) -> None:
        self.passes = passes

    def __str__(self) -> str:
        return "a random player" + ("" if self.passes else " that never passes early")

    def wants_mulligan(self, seat: Seat) -> bool:
        return seat.random.random() < 0.5

    def play_turn(self, seat: Seat) -> None:
        while actions := seat.legal_actions():
            choice = seat.random.randrange(len(actions) + self.passes)
            if choice == len(actions):
                return
            seat.do(actions[choice])

    def choose_move(
        self, seat: Seat, dinosaur: Dinosaur, options: list[Piece], last: bool
    ) -> Piece | None:
        return seat.random.choice([*dict.fromkeys(options), None])

    def choose(self, seat: Seat, question: Question, options: list[Option]) -> Option | None:
        choice = seat.random.randrange(len(options) + question.optional)
        return options[choice] if choice < len(options) else None

    def confirm(self, seat: Seat, question: Question, dinosaur: Dinosaur) -> bool:
        return seat.random.random() < 0.5

    def discard(self, seat: Seat, options: list[Piece], count: int) -> list[Piece]:
        return seat.random.sample(options, count)
