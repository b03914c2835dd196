"""A Dinosaur in play."""

from dkcards.engine.hooks import Hooks
from dkcards.engine.pieces import Piece, can_use

SPENT, BATTLE_ONLY, READY = 0, 1, 2


class Dinosaur:
    """A card in play, with any cards under it."""

    __slots__ = ("enemy", "hooks", "move", "piece", "ready", "under", "used")

    def __init__(self, piece: Piece, hooks: Hooks) -> None:
        self.piece = piece
        self.hooks = hooks
        """The abilities that it has at this moment."""
        self.ready = READY
        """False once it may attack no more this turn."""
        self.under: tuple[Piece, ...] = ()
        self.used: tuple[str, ...] = ()
        self.enemy: Dinosaur | None = None
        """During a battle, the other Dinosaur."""
        self.move: Piece | None = None
        """During a battle, the Move that it uses."""

    def __str__(self) -> str:
        return self.piece.name

    def __repr__(self) -> str:
        return f"<Dinosaur {self.piece.card}>"

    def can_use(self, move: Piece) -> bool:
        return can_use(self.piece, self.hooks, move)

    def usable(self, cards: list[Piece]) -> list[Piece]:
        """Those of the cards that it may play as a Move."""
        if self.hooks.masters:
            return [card for card in cards if self.can_use(card)]
        lacks = self.piece.lacks
        return [card for card in cards if not card.needs & lacks]

    def best_boost(self, cards: list[Piece]) -> int:
        """The most Power that one of the cards would add as its Move."""
        best, lacks, masters = 0, self.piece.lacks, self.hooks.masters
        for card in cards:
            if card.boost > best and (not card.needs & lacks or (masters and self.can_use(card))):
                best = card.boost
        return best
