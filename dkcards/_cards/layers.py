"""What lies on top of the shipped tables."""

from typing import NamedTuple

from dkcards._cards.model import Card

UNNAMED = "(Unnamed ability)"
"""Stands for an effect whose printed name the wiki does not give."""
OWN_SOURCE = "own-entry"


class Page(NamedTuple):
    """What one wiki page says."""

    title: str
    origin: str
    """The API's address, or nothing for a page saved from a browser."""
    url: str
    revision: int | None
    licence: str
    reader: int
    """The version of the reader, so that a better one reads the page again."""
    cards: tuple[Card, ...] = ()
    listed: tuple[Card, ...] = ()
    """Names that a checklist pairs with a code."""
    faults: tuple[str, ...] = ()

    @property
    def has_cards(self) -> bool:
        return bool(self.cards or self.listed)


class Layers(NamedTuple):
    pages: dict[str, Page]
    entries: list[Card]
