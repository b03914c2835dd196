"""Writing a deck in each format that dkcards reads."""

from collections.abc import Callable

from dkcards._decks.deck import Deck
from dkcards._decks.sheet import write_sheet
from dkcards._files import StrPath, choose_format
from dkcards._tabletop import cockatrice, lackey

_WRITERS: dict[str, Callable[[Deck], bytes]] = {
    "text": lambda deck: deck.to_text().encode(),
    "csv": lambda deck: write_sheet(deck, ".csv"),
    "xlsx": lambda deck: write_sheet(deck, ".xlsx"),
    "cockatrice": cockatrice.write_deck,
    "lackey": lackey.write_deck,
}
SUFFIXES = {".csv": "csv", ".xlsx": "xlsx", ".cod": "cockatrice", ".dek": "lackey"}


def deck_bytes(deck: Deck, wanted: str | None, path: StrPath = "") -> bytes:
    """In the format that is named, or that the file's name implies, or else as text."""
    return _WRITERS[choose_format(path, wanted, _WRITERS, SUFFIXES, "text")](deck)
