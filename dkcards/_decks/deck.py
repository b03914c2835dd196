"""A deck: its cards, its Character, and where each was written."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import PurePath
from typing import TYPE_CHECKING

from dkcards._cards.model import Card, Printing
from dkcards._files import StrPath, write_atomically
from dkcards._text import command, name_key

if TYPE_CHECKING:
    from dkcards._catalog import Catalog
    from dkcards._decks.diff import DeckDiff
    from dkcards._decks.stats import DeckStats
    from dkcards._decks.validation import Validation


@dataclass(frozen=True, slots=True)
class DeckEntry:
    """One line of a decklist. `card` is None for a card that the catalog lacks."""

    count: int
    name: str
    card: Card | None = None
    printing: Printing | None = None
    line: int = 0

    @property
    def code(self) -> str | None:
        return self.printing.code if self.printing else None

    @property
    def identity(self) -> tuple[str, str]:
        """What two lines share when they mean the same version of a card."""
        return name_key(self.name), self.card.version if self.card else ""


@dataclass(frozen=True, eq=False)
class Deck:
    """Two decks are equal when they hold the same versions of the same cards."""

    catalog: "Catalog" = field(repr=False)
    entries: tuple[DeckEntry, ...] = field(repr=False)
    characters: tuple[DeckEntry, ...] = field(default=(), repr=False)
    """One in a legal deck."""
    title: str | None = None
    source: str = ""
    """The path or example name that it was read from."""
    notes: tuple[str, ...] = field(default=(), repr=False)
    """What the reader did with lines that are neither cards, comments nor headings."""

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Deck) and self._contents() == other._contents()

    def __hash__(self) -> int:
        return hash(frozenset(self._contents().items()))

    def __len__(self) -> int:
        return self.size

    def _contents(self) -> Counter[tuple[bool, tuple[str, str]]]:
        contents: Counter[tuple[bool, tuple[str, str]]] = Counter()
        for aside, entries in ((False, self.entries), (True, self.characters)):
            for entry in entries:
                contents[aside, entry.identity] += entry.count
        return contents

    @property
    def name(self) -> str:
        """What results call it: its file's name, or else its title."""
        if self.source in ("", "-"):
            return self.title or "deck"
        return PurePath(self.source).stem

    @property
    def size(self) -> int:
        """The number of cards, without the Character."""
        return sum(entry.count for entry in self.entries)

    @property
    def character(self) -> DeckEntry | None:
        return self.characters[0] if self.characters else None

    @property
    def counts(self) -> dict[str, int]:
        """Copies of each name over all versions, without the Character."""
        return {group[0].name: sum(e.count for e in group) for group in by_name(self.entries)}

    def validate(self) -> "Validation":
        """Judge it by the deck-building rules, finding every problem at once."""
        from dkcards._decks.validation import validate

        return validate(self)

    def stats(self, *, turn: int = 3, first: bool = True) -> "DeckStats":
        """Its Level curve and mix, and the chance by `turn` of each Super Move with a user."""
        from dkcards._decks.stats import deck_stats

        return deck_stats(self, turn, first)

    def diff(self, other: "Deck") -> "DeckDiff":
        """The changes that turn this deck into the other."""
        from dkcards._decks.diff import deck_diff

        return deck_diff(self, other)

    def to_text(self) -> str:
        """A decklist that reads back as the same deck."""
        from dkcards._decks.text import write_text

        return write_text(self)

    def to_bytes(self, format: str) -> bytes:
        """A file in the format "text", "csv", "xlsx", "cockatrice" or "lackey"."""
        from dkcards._decks.formats import deck_bytes

        return deck_bytes(self, format)

    def save(self, path: StrPath, format: str | None = None) -> None:
        """Write it in the format that is named, or that the file's name implies, or as text."""
        from dkcards._decks.formats import deck_bytes

        write_atomically(path, deck_bytes(self, format, path))


def how_to_supply(deck: Deck) -> str:
    source = "DECK" if deck.source in ("", "-") else deck.source
    return (
        f"Enter what is missing with `{command('catalog', 'add', '--from', source)}`, "
        "or fetch it with `dkcards catalog sync`."
    )


def by_name(entries: Iterable[DeckEntry]) -> list[list[DeckEntry]]:
    groups: dict[str, list[DeckEntry]] = {}
    for entry in entries:
        groups.setdefault(name_key(entry.name), []).append(entry)
    return list(groups.values())
