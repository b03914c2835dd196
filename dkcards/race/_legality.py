"""Which actions the rules allow, and why not the others."""

from collections.abc import Iterator
from itertools import combinations_with_replacement
from typing import TYPE_CHECKING

from dkcards.race._actions import Action, Move, PassEgg, PickPrize, Roll, StandUp, Swap, Trick
from dkcards.race._box import EGG_TOSS, FINISH, PUSH_BACK, STEAL, TRICKS, WILD

if TYPE_CHECKING:
    from dkcards.race._game import Race


_PAID_WITH_TWO = (Swap, StandUp)


def refusal(race: "Race", action: Action) -> str | None:
    if race.over:
        return "The race is over."
    if race.erupting:
        is_heir = isinstance(action, PassEgg) and action.seat in race.egg_heirs()
        return None if is_heir else "The egg must first go to another player who is still racing."
    if race.finishers:
        is_left = isinstance(action, PickPrize) and action.prize in race.prizes
        return None if is_left else "One of the remaining prizes must be picked first."
    hand = race.racers[race.current].hand
    if isinstance(action, Move):
        return _move_refusal(race, action, hand)
    if isinstance(action, Roll):
        return None
    if isinstance(action, Trick):
        return _trick_refusal(race, action, hand)
    if not isinstance(action, _PAID_WITH_TWO):
        return "There is no prize to pick and no egg to pass now."
    if isinstance(action, StandUp) and not (
        action.dino in (0, 1) and race.racers[race.current].dinos[action.dino].fallen
    ):
        return "That dino has not fallen."
    cards = action.cards
    holds = len(cards) == 2 and cards[0] in hand and hand.count(cards[1]) >= cards.count(cards[1])
    return None if holds else "That takes two cards from your hand."


def _move_refusal(race: "Race", move: Move, hand: list[str]) -> str | None:
    if move.dino not in (0, 1):
        return "You have dinos 0 and 1."
    dino = race.racers[race.current].dinos[move.dino]
    if dino.tile == FINISH:
        return "That dino has finished."
    if dino.fallen:
        return "A fallen dino must stand up first."
    if hand.count(move.card) < (3 if move.three else 1):
        return f"You do not hold {'three ' * move.three}{move.card}."
    terrain = race.track[dino.tile + 1]
    if not move.three and move.card not in (terrain, WILD):
        return f"The next tile is {terrain}, not {move.card}."
    return None


def _trick_refusal(race: "Race", trick: Trick, hand: list[str]) -> str | None:
    if trick.card not in TRICKS or trick.card not in hand:
        return f"You hold no special card {trick.card}."
    if trick.seat not in race.opponents[race.current] or trick.dino not in (0, 1):
        return "Special cards are played on an opponent's dino."
    victim, own = race.racers[trick.seat], race.racers[race.current].dinos
    dino = victim.dinos[trick.dino]
    if dino.tile == FINISH or dino.tile not in (own[0].tile, own[1].tile):
        return "That dino shares no tile with one of yours."
    if trick.card == PUSH_BACK and dino.tile == 0:
        return "Nothing lies behind the volcano."
    if trick.card == STEAL and not victim.hand:
        return "That player has no card to steal."
    if trick.card == EGG_TOSS and dino.fallen and race.egg != race.current:
        return "That dino has already fallen."
    return None


def candidates(race: "Race") -> Iterator[Action]:
    """Every action that could be legal in the mover's turn, and some more."""
    cards = sorted(set(race.racers[race.current].hand))
    pairs = list(combinations_with_replacement(cards, 2))
    for three in (False, True):
        yield from (Move(dino, card, three) for dino in (0, 1) for card in cards)
    rivals = [(seat, dino) for seat in race.opponents[race.current] for dino in (0, 1)]
    yield from (Trick(card, *rival) for card in cards if card in TRICKS for rival in rivals)
    yield from (StandUp(dino, pair) for dino in (0, 1) for pair in pairs)
    yield from map(Swap, pairs)
    yield Roll()
