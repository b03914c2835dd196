"""Computer players."""

from functools import cache, partial
from typing import Protocol

from dkcards.race._actions import Action, Move, PassEgg, PickPrize, Roll, StandUp, Swap, Trick
from dkcards.race._box import COLOUR_BONUS, EGG_TOSS, FINISH, PUSH_BACK, STEAL, TRICKS, WILD, colour
from dkcards.race._view import View

_LOOKAHEAD = 3
_HOME_STRETCH = 7
"""With this few steps left, the egg is worth the risk of an eruption."""
_ROLL = Roll()
# There are few different actions, and making one costs more than finding it again.
_move, _swap, _aimed = cache(Move), cache(Swap), cache(Trick)
_SPECIAL = frozenset(TRICKS)


class Player(Protocol):
    def choose(self, view: View) -> Action:
        """The next action of the seat that `view` shows."""


class RandomPlayer:
    """Picks evenly among the legal actions."""

    def choose(self, view: View) -> Action:
        return view.random.choice(view.legal_actions())


class ComputerPlayer:
    """Plays tricks, then runs as far as it can, and swaps what the next tiles do not need."""

    def choose(self, view: View) -> Action:
        if view.is_interrupted:
            return max(view.legal_actions(), key=partial(_worth, view))
        hand = view.hand
        if not hand:
            return _ROLL
        action = None if _SPECIAL.isdisjoint(hand) else _trick(view)
        return action or _step(view) or (len(hand) > 1 and _trade(view)) or _ROLL


def _steps_left(view: View, seat: int) -> int:
    return 2 * FINISH - view.dinos[seat][0].tile - view.dinos[seat][1].tile


def _worth(view: View, action: Action) -> int:
    if isinstance(action, PickPrize):
        matches = colour(action.prize) in map(colour, view.own_prizes)
        return action.prize + COLOUR_BONUS * matches
    # The egg goes to whoever is least likely to bring it home.
    return _steps_left(view, action.seat) if isinstance(action, PassEgg) else 0


def _trick(view: View) -> Action | None:
    first, second = view.dinos[view.seat]
    shared = {first.tile, second.tile} - {FINISH}
    for seat in view.opponents:
        for number in (0, 1):
            if view.dinos[seat][number].tile in shared and (trick := _aim(view, seat, number)):
                return trick
    return None


def _aim(view: View, seat: int, dino: int) -> Action | None:
    for card in (STEAL, EGG_TOSS, PUSH_BACK):
        if card in view.hand and not (card == EGG_TOSS and _guards_egg(view)):
            trick = _aimed(card, seat, dino)
            if view.allows(trick):
                return trick
    return None


def _guards_egg(view: View) -> bool:
    return view.egg == view.seat and _steps_left(view, view.seat) <= _HOME_STRETCH


def _step(view: View) -> Action | None:
    """The leader goes first, for the best prize. Wildcards wait until no terrain card fits."""
    dinos, hand, free = view.dinos[view.seat], view.hand, None
    for number in (0, 1) if dinos[0].tile >= dinos[1].tile else (1, 0):
        dino = dinos[number]
        if dino.tile < FINISH and not dino.fallen:
            if view.track[dino.tile + 1] in hand:
                return _move(number, view.track[dino.tile + 1])
            free = number if free is None else free
    if free is None:
        return None
    if WILD in hand:
        return _move(free, WILD)
    for card in hand[2:]:
        if hand.count(card) >= 3:
            return _move(free, card, True)
    return None


def _trade(view: View) -> Action | None:
    dinos, spare = view.dinos[view.seat], view.hand.copy()
    for dino in dinos:
        for terrain in view.track[dino.tile + 1 : dino.tile + 1 + _LOOKAHEAD]:
            if terrain in spare:
                spare.remove(terrain)
    for number, dino in enumerate(dinos):
        if dino.fallen:
            cards = spare if len(spare) >= 2 else view.hand
            return StandUp(number, (cards[0], cards[1]))
    return _swap((spare[0], spare[1])) if len(spare) >= 2 else None
