"""What is in the box."""

from dataclasses import dataclass, field

TERRAINS = ("plains", "desert", "swamp", "jungle")
WILD = "wild"
PUSH_BACK, EGG_TOSS, STEAL = TRICKS = ("Push Back", "Egg Toss", "Steal")
CARDS = (*TERRAINS, WILD) * 8 + TRICKS * 4
TWO_CARDS, ERUPTION = "two cards", "eruption"
DIE = (*TERRAINS, TWO_CARDS, ERUPTION)
VOLCANO = "volcano"
FINISH = 12
"""The last tile. The volcano is tile 0."""
PRIZES = range(1, 13)
EGG_COUNTERS = range(5, 9)
COLOUR_BONUS = 3


def colour(prize: int) -> str:
    return "red" if prize % 2 else "green"


@dataclass(slots=True)
class Dino:
    tile: int
    fallen: bool = False


@dataclass(slots=True)
class Racer:
    """One player's things. The hand, the prizes and the egg counter are secret."""

    dinos: tuple[Dino, Dino] = field(default_factory=lambda: (Dino(1), Dino(2)))
    hand: list[str] = field(default_factory=list)
    prizes: list[int] = field(default_factory=list)
    egg_counter: int = 0
    lava_drops: int = 0

    @property
    def racing(self) -> int:
        """How many of the dinos are still on the track."""
        return (self.dinos[0].tile < FINISH) + (self.dinos[1].tile < FINISH)

    @property
    def bonus(self) -> int:
        colours = list(map(colour, self.prizes))
        return COLOUR_BONUS if len(colours) == 2 and colours[0] == colours[1] else 0

    @property
    def score(self) -> int:
        return sum(self.prizes) + self.egg_counter + self.bonus - self.lava_drops


def player_name(seat: int) -> str:
    return f"Player {seat + 1}"


def dino_name(seat: int, dino: int) -> str:
    return f"{seat + 1}{'ab'[dino]}"
