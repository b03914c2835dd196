"""What validation finds."""

from collections.abc import Iterable
from dataclasses import dataclass

from dkcards._decks.deck import DeckEntry
from dkcards._frames import Json


@dataclass(frozen=True)
class Problem:
    """A breach of a rule, a doubt about one, or a piece of advice."""

    rule: str
    message: str
    fix: str
    lines: tuple[int, ...] = ()
    cards: tuple[str, ...] = ()
    proven: bool = False
    """Whether the deck is illegal for it, whatever the unknown cards turn out to be."""
    suggestions: tuple[str, ...] = ()

    def __str__(self) -> str:
        return f"{self.message} {self.fix}".strip()

    def to_json(self) -> Json:
        return {key: list(v) if isinstance(v, tuple) else v for key, v in vars(self).items()}


def problem(
    rule: str, entries: Iterable[DeckEntry], message: str, fix: str, *, proven: bool = False
) -> Problem:
    entries = list(entries)
    lines = tuple(sorted({entry.line for entry in entries if entry.line}))
    return Problem(rule, message, fix, lines, tuple(dict.fromkeys(e.name for e in entries)), proven)
