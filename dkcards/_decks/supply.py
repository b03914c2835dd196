"""The cards that a draft or the tuner may use, and how many of each."""

from dkcards._cards.model import Card
from dkcards._catalog import Catalog
from dkcards._decks.validation import COPY_LIMIT


class Supply:
    def __init__(self, catalog: Catalog, pool: str | None, owned: bool) -> None:
        self._copies = catalog.collection.counts() if owned else None
        # Fan-made cards join only when they are asked for.
        self.within_reach = set(catalog.search("is:owned" if owned else "" if pool else "-is:fan"))
        self.cards = [card for card in catalog.search(pool or "") if card in self.within_reach]

    def limit(self, card: Card) -> int:
        """For the card's name, over all its versions."""
        return (
            COPY_LIMIT if self._copies is None else min(COPY_LIMIT, self._copies.get(card.name, 0))
        )
