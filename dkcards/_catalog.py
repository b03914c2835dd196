"""The library's front door."""

from typing import TYPE_CHECKING

from dkcards._cards.cache import load_database
from dkcards._cards.index import CardIndex, named
from dkcards._cards.model import Card, Printing
from dkcards._cards.reference import resolve
from dkcards._errors import UnknownCardError
from dkcards._files import StrPath
from dkcards._paths import SHIPPED, Home, find_home
from dkcards._text import command, quoted

if TYPE_CHECKING:
    from dkcards._cards.shipped import Facts
    from dkcards._decks.deck import Deck
    from dkcards._query.parse import Query
    from dkcards._query.search import SearchResult


class Catalog(CardIndex):
    """Every known card, as of the moment it was opened."""

    def __init__(self, image: bytes, home: Home) -> None:
        super().__init__(image)
        self._home = home

    @classmethod
    def open(cls, home: StrPath | None = None) -> "Catalog":
        """Open the catalog, building its database if need be. `home` overrides DKCARDS_HOME."""
        places = find_home(home)
        return cls(load_database(places.card_database, "", _shipped), places)

    def __repr__(self) -> str:
        return f"<Catalog of {len(self.names):,} names>"

    def __contains__(self, name: object) -> bool:
        return isinstance(name, str) and bool(named(self, name))

    def card(self, name_or_code: str) -> Card:
        """The card of a code, or a name's usual version. `Chomp [DKDS]` picks another."""
        found = resolve(self, name_or_code)
        if found.card is not None:
            return found.card
        is_code = found.printing is not None and found.name == found.printing.code
        near = [] if is_code else self.suggest(found.name, 3)
        advice = f"Enter it with `{command('catalog', 'add')}`, or try `dkcards catalog sync`."
        hint = f"Did you mean {' or '.join(near)}?" if near else advice
        raise UnknownCardError(f"{quoted(found.name)} is not in the catalog. {hint}")

    def versions(self, name_or_code: str) -> tuple[Card, ...]:
        """Every version of a name, starting with the one that `card` gives."""
        meant = self.card(name_or_code)
        return (meant, *(card for card in named(self, meant.name) if card != meant))

    def search(
        self,
        query: str = "",
        *,
        sort: str = "name",
        limit: int | None = None,
        printings: bool = False,
    ) -> "SearchResult":
        """The cards that match. With `printings`, a result for each matching printing.

        `sort` is a list of fields with commas between; `-power` sorts downwards.
        """
        from dkcards._query.search import search

        return search(self, self._query(query), sort, limit, printings)

    def _query(self, text: str) -> "Query":
        from dkcards._query.parse import Query

        return Query(self, {"modelled": _is_modelled}, text)

    def read_deck(self, source: StrPath) -> "Deck":
        """Read a file in any format, `-` for standard input, or an example deck by its name."""
        from dkcards._decks.reader import read_deck

        return read_deck(self, source)

    def parse_deck(self, decklist: str | bytes) -> "Deck":
        """Read a decklist that is already in memory."""
        from dkcards._decks.reader import parse_deck

        return parse_deck(self, decklist)


def _shipped() -> "Facts":
    from dkcards._cards.shipped import read_facts

    return read_facts(SHIPPED)


def _is_modelled(card: Card, _: Printing | None) -> bool:
    from dkcards.engine.registry import is_modelled

    return card.abilities is not None and all(map(is_modelled, card.abilities))
