"""The heuristic that builds a board. A goldfish plays by it alone."""

from collections.abc import Callable
from operator import attrgetter

from dkcards.engine.dinosaur import READY, Dinosaur
from dkcards.engine.pieces import Piece, upgrade_turn
from dkcards.engine.player import Option, Player
from dkcards.engine.questions import Purpose, Question
from dkcards.engine.seat import Seat
from dkcards.engine.side import SPACES

EARLY_LEVEL = 2
_SAFE_DECK = 8
_power = attrgetter("power")


def has_early_dinosaur(hand: list[Piece]) -> bool:
    return any(card.entry <= EARLY_LEVEL and card.plain for card in hand)


class BoardPlayer(Player):
    """Gets its strongest Dinosaurs out, and attacks directly with all of them."""

    def __init__(self, keeps: Callable[[list[Piece]], bool] = has_early_dinosaur) -> None:
        self._keeps = keeps

    def wants_mulligan(self, seat: Seat) -> bool:
        return not self._keeps(seat.hand)

    def play_turn(self, seat: Seat) -> None:
        self.develop(seat)
        while True:
            for dinosaur in seat.dinosaurs:
                if seat.game_over:
                    return
                if dinosaur.ready == READY and not seat.rival_dinosaurs:
                    seat.attack(dinosaur)
            if not self.regroup(seat):
                return

    def develop(self, seat: Seat) -> None:
        """Fill the free spaces, strongest first, then play every upgrade."""
        turn, hand, dinosaurs = seat.turn, seat.hand, seat.dinosaurs
        upgrades = [card for card in hand if card.is_upgrade] if seat.has_upgrades else None
        while len(dinosaurs) < SPACES:
            cards = [card for card in hand if card.entry <= turn and not card.hooks.tribute]
            if len(cards) > 1:
                cards.sort(key=_promise(upgrades) if upgrades else _power, reverse=True)
            for card in cards:
                if seat.can_slash(card):
                    seat.slash(card)
                    break
            else:
                break
            if seat.game_over:
                return
        for card in upgrades or ():
            for base in dinosaurs:
                if base.piece.family == card.family and seat.can_slash(card, base):
                    seat.slash(card, base)
                    if seat.game_over:
                        return
                    break

    def regroup(self, seat: Seat) -> bool:
        """After the attacks: one more play that could bring new attacks. True if it made one."""
        if seat.game_over:
            return False
        for card in seat.hand:
            if card.hooks.tribute and self._pays(seat, card) and seat.can_slash(card):
                seat.slash(card)
                break
        else:
            if not self._dig(seat):
                return False
        if not seat.game_over:
            self.develop(seat)
        return True

    def _pays(self, seat: Seat, card: Piece) -> bool:
        """Whether the hand can refill the spaces that a costly Dinosaur would empty."""
        spare = [other for other in seat.hand if other.entry <= seat.turn and other.plain]
        return len(spare) >= card.hooks.tribute - 1

    def _dig(self, seat: Seat) -> bool:
        for dinosaur in seat.dinosaurs:
            if dinosaur.hooks.activations:
                for ability in seat.abilities(dinosaur):
                    if ability.purpose is Purpose.DRAW and self._wants_cards(seat):
                        seat.use(ability, dinosaur)
                        return True
        character = seat.character
        if character and character.hooks.activations and self._wants_character(seat):
            for ability in seat.abilities():
                seat.use(ability)
                return True
        return False

    def _wants_cards(self, seat: Seat) -> bool:
        """Digging is worth a card while a space is free, or the hand is about to overflow."""
        return seat.deck_size > _SAFE_DECK and (len(seat.dinosaurs) < SPACES or len(seat.hand) > 8)

    def _wants_character(self, seat: Seat) -> bool:
        armed = any(dinosaur.usable(seat.hand) for dinosaur in seat.dinosaurs)
        return bool(seat.dinosaurs) and not armed and seat.deck_size > _SAFE_DECK

    def confirm(self, seat: Seat, question: Question, dinosaur: Dinosaur) -> bool:
        match question.purpose:
            case Purpose.DRAW:
                return self._wants_cards(seat)
            case Purpose.DAMAGE:
                return seat.deck_size > _SAFE_DECK
            case Purpose.TRADE_LIFE:
                return seat.life > 2 and seat.life >= seat.rival_life
        return True

    def choose(self, seat: Seat, question: Question, options: list[Option]) -> Option | None:
        if question.purpose in (Purpose.TRIBUTE, Purpose.RETREAT):
            return min(options, key=_cost_of_losing)
        return max(options, key=_strength)

    def discard(self, seat: Seat, options: list[Piece], count: int) -> list[Piece]:
        """Moves that nothing in play can use go first; then the weakest cards."""
        lacks = [dinosaur.piece.lacks for dinosaur in seat.dinosaurs]
        crowded = len(lacks) == SPACES

        def worth(card: Piece) -> int:
            if not card.is_move:
                return card.power - 900 if crowded and card.plain else card.power
            for lack in lacks:
                if not card.needs & lack:
                    return card.power + 200
            return card.power - 1000

        return sorted(options, key=worth)[:count]


def _promise(upgrades: list[Piece]) -> Callable[[Piece], int]:
    """A base card is worth its upgrade's Power while that upgrade is in hand."""

    def promise(card: Piece) -> int:
        power = card.power
        for upgrade in upgrades:
            if upgrade.family == card.family and upgrade_turn(card, card.hooks, upgrade) <= 7:
                power = max(power, upgrade.power + 1)
        return power

    return promise


def _strength(option: Piece | Dinosaur) -> int:
    return (option.piece if isinstance(option, Dinosaur) else option).power


def _cost_of_losing(option: Piece | Dinosaur) -> tuple[int, int]:
    return (option.ready if isinstance(option, Dinosaur) else 0), _strength(option)
