"""The library's front door."""

from collections.abc import Callable, Iterable
from functools import cache
from typing import TYPE_CHECKING

from dkcards._cards.cache import load_database
from dkcards._cards.index import CardIndex, named
from dkcards._cards.model import Card, Printing
from dkcards._cards.reference import resolve
from dkcards._errors import InputError, UnknownCardError
from dkcards._files import StrPath
from dkcards._paths import SHIPPED, Home, find_home
from dkcards._store.reading import card_revision
from dkcards._text import command, quoted

if TYPE_CHECKING:
    from dkcards._cards.merging import Finding, Merged
    from dkcards._collection.collection import Collection
    from dkcards._decks.deck import Deck
    from dkcards._decks.editing import DeckFile
    from dkcards._entries.entering import Entered
    from dkcards._entries.gaps import Gaps
    from dkcards._query.filters import Flags
    from dkcards._query.parse import Query
    from dkcards._query.search import SearchResult
    from dkcards._wiki.report import SyncResult


class Catalog(CardIndex):
    """Every known card, as of its opening or its own last change."""

    def __init__(self, image: bytes, home: Home) -> None:
        super().__init__(image)
        self._home = home

    @classmethod
    def open(cls, home: StrPath | None = None) -> "Catalog":
        """Open the catalog, building its database if need be. `home` overrides DKCARDS_HOME."""
        places = find_home(home)
        revision = card_revision(places.user_database)
        return cls(
            load_database(places.card_database, revision, lambda: _merge(places).facts), places
        )

    def _reload(self) -> list["Finding"]:
        """Take in what was just written to the user's database."""
        home = self._home
        revision, merged = card_revision(home.user_database), _merge(home)
        self._use(load_database(home.card_database, revision, lambda: merged.facts))
        return merged.findings

    def __repr__(self) -> str:
        return f"<Catalog of {len(self.names):,} names>"

    def __contains__(self, name: object) -> bool:
        return isinstance(name, str) and bool(named(self, name))

    def card(self, name_or_code: str) -> Card:
        """The card of a code, or a name's usual version. `Chomp [DKDS]` picks another."""
        found = resolve(self, name_or_code)
        if found.card is not None:
            return found.card
        near = [] if found.is_bare_code else self.suggest(found.name, 3)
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

        @cache
        def ownership() -> Callable[[Card, Printing | None], bool]:
            from dkcards._collection.collection import ownership

            return ownership(self.collection)

        flags: Flags = {"modelled": _is_modelled, "owned": lambda *asked: ownership()(*asked)}
        return Query(self, flags, text)

    @property
    def collection(self) -> "Collection":
        """The cards that you own."""
        from dkcards._collection.collection import Collection

        return Collection(self)

    def read_deck(self, source: StrPath, *, allow_empty: bool = False) -> "Deck":
        """Read a file in any format, `-` for standard input, or an example deck by its name."""
        from dkcards._decks.reader import read_deck

        return read_deck(self, source, allow_empty=allow_empty)

    def edit_deck(self, path: StrPath) -> "DeckFile":
        """Open a plain-text decklist for changes that keep its comments and order."""
        from dkcards._decks.editing import DeckFile

        return DeckFile(self, path)

    def parse_deck(self, decklist: str | bytes) -> "Deck":
        """Read a decklist that is already in memory."""
        from dkcards._decks.reader import parse_deck

        return parse_deck(self, decklist)

    def add(self, name: str, **facts: object) -> "Entered":
        """Enter a card of your own, or fill in a known one: `add("Minmi", level=1, power=1200)`.

        The facts are `kind`, `card_class`, `family`, `team`, `element`, `icon`, `level`, `life`,
        `power`, `abilities`, `allows`, `version`, `code`, `rarity`, `note` and `fan`.
        """
        from dkcards._entries.entering import enter

        return enter(self, name, facts, editing=False)

    def edit(self, name_or_code: str, **facts: object) -> "Entered":
        """Like `add`, for a card that exists. "?" takes back a value of your own."""
        from dkcards._entries.entering import enter

        return enter(self, name_or_code, facts, editing=True)

    def remove(self, name_or_code: str) -> Card:
        """Undo your own entry for a card, and return the card as it was."""
        from dkcards._entries.entering import remove

        return remove(self, name_or_code)

    def gaps(self, deck: "Deck | None" = None, *, sets: Iterable[str] = ()) -> "Gaps":
        """What is unknown of a deck's cards, of some sets, or of everything."""
        from dkcards._entries.gaps import deck_gaps, set_gaps

        if deck is not None and sets:
            raise InputError("Ask for the gaps of a deck or of sets, not of both.")
        if deck is not None:
            return deck_gaps(deck)
        return set_gaps(self, [sets] if isinstance(sets, str) else sets)

    def import_cards(self, source: StrPath) -> "Entered":
        """Enter every card of a CSV file, a workbook or a JSON export. One bad row stops it all."""
        from dkcards._entries.importing import import_cards

        return import_cards(self, source)

    def export(self, path: StrPath, format: str | None = None) -> None:
        """Write the catalog in a format that is named, or that the file's name implies."""
        from dkcards._entries.exporting import export

        export(self, path, format)

    def check(self) -> tuple["Finding", ...]:
        """Where the sources contradict each other, and where a card breaks the guide's laws."""
        return tuple(_merge(self._home).findings)

    def sync(
        self,
        api: str | None = None,
        *,
        pages: StrPath | None = None,
        dry_run: bool = False,
        full: bool = False,
        progress: Callable[[int, int], object] | None = None,
    ) -> "SyncResult":
        """Read the wiki's cards: through its API, or from a folder of saved `pages`.

        Only changed pages are fetched, unless `full`.
        """
        from dkcards._wiki.sync import sync

        return sync(self, api, pages, dry_run=dry_run, full=full, progress=progress)

    def reset(self) -> int:
        """Drop everything that was synced, keep your own entries, and return the page count."""
        from dkcards._store.cards import drop_pages

        dropped = drop_pages(self._home.user_database)
        self._reload()
        return dropped


def _merge(home: Home) -> "Merged":
    from dkcards._cards.merging import merge
    from dkcards._cards.shipped import read_facts
    from dkcards._store.cards import load_layers

    return merge(read_facts(SHIPPED), load_layers(home.user_database))


def _is_modelled(card: Card, _: Printing | None) -> bool:
    from dkcards.engine.registry import is_modelled

    return card.abilities is not None and all(map(is_modelled, card.abilities))
