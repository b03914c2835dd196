"""Cards, decks, odds and simulation for the Dinosaur King Trading Card Game.

Start with `Catalog.open()`. The names in `__all__`, `dkcards.engine` and `dkcards.race` are
public; everything else may change.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from dkcards._version import VERSION

if TYPE_CHECKING:
    from dkcards._cards.merging import Finding
    from dkcards._cards.model import Ability, Card, CardSet, Printing
    from dkcards._catalog import Catalog
    from dkcards._collection.collection import Collection
    from dkcards._collection.holding import Holding
    from dkcards._decks.deck import Deck, DeckEntry
    from dkcards._decks.diff import DeckDiff
    from dkcards._decks.drafting import draft_deck
    from dkcards._decks.editing import DeckFile
    from dkcards._decks.problems import Problem
    from dkcards._decks.reader import example_decks
    from dkcards._decks.stats import DeckStats
    from dkcards._decks.validation import Validation
    from dkcards._entries.entering import Entered
    from dkcards._entries.gaps import Gap, Gaps
    from dkcards._errors import (
        BadLinesError,
        DkcardsError,
        IllegalActionError,
        InputError,
        LimitError,
        MissingDataError,
        QueryError,
        StorageError,
        SyncError,
        UnknownCardError,
    )
    from dkcards._needs import Need
    from dkcards._odds.chance import Chance
    from dkcards._odds.mulligan import (
        MulliganAdvice,
        PolicyComparison,
        advise_mulligan,
        compare_mulligans,
    )
    from dkcards._odds.odds import OddsResult, OddsTurn, odds
    from dkcards._query.search import SearchResult
    from dkcards._sampling import Estimate
    from dkcards._simulation.goldfish import goldfish
    from dkcards._simulation.goldfish_result import GoldfishResult, GoldfishTurn
    from dkcards._simulation.hand import Hand, deal_hand
    from dkcards._simulation.match import match, round_robin
    from dkcards._simulation.match_result import MatchResult, RoundRobin
    from dkcards._simulation.tune import TuneResult, tune
    from dkcards._wiki.report import SyncResult

__version__ = VERSION
__all__ = [
    "Ability",
    "BadLinesError",
    "Card",
    "CardSet",
    "Catalog",
    "Chance",
    "Collection",
    "Deck",
    "DeckDiff",
    "DeckEntry",
    "DeckFile",
    "DeckStats",
    "DkcardsError",
    "Entered",
    "Estimate",
    "Finding",
    "Gap",
    "Gaps",
    "GoldfishResult",
    "GoldfishTurn",
    "Hand",
    "Holding",
    "IllegalActionError",
    "InputError",
    "LimitError",
    "MatchResult",
    "MissingDataError",
    "MulliganAdvice",
    "Need",
    "OddsResult",
    "OddsTurn",
    "PolicyComparison",
    "Printing",
    "Problem",
    "QueryError",
    "RoundRobin",
    "SearchResult",
    "StorageError",
    "SyncError",
    "SyncResult",
    "TuneResult",
    "UnknownCardError",
    "Validation",
    "advise_mulligan",
    "compare_mulligans",
    "deal_hand",
    "draft_deck",
    "example_decks",
    "goldfish",
    "match",
    "odds",
    "round_robin",
    "tune",
]

# Each name loads on first use, so that a command pays only for what it needs.
_HOMES = {
    "_cards.merging": "Finding",
    "_cards.model": "Ability Card CardSet Printing",
    "_catalog": "Catalog",
    "_collection.collection": "Collection",
    "_collection.holding": "Holding",
    "_decks.deck": "Deck DeckEntry",
    "_decks.diff": "DeckDiff",
    "_decks.drafting": "draft_deck",
    "_decks.editing": "DeckFile",
    "_decks.problems": "Problem",
    "_decks.reader": "example_decks",
    "_decks.stats": "DeckStats",
    "_decks.validation": "Validation",
    "_entries.entering": "Entered",
    "_entries.gaps": "Gap Gaps",
    "_errors": (
        "BadLinesError DkcardsError IllegalActionError InputError LimitError "
        "MissingDataError QueryError StorageError SyncError UnknownCardError"
    ),
    "_needs": "Need",
    "_odds.chance": "Chance",
    "_odds.mulligan": "MulliganAdvice PolicyComparison advise_mulligan compare_mulligans",
    "_odds.odds": "OddsResult OddsTurn odds",
    "_query.search": "SearchResult",
    "_sampling": "Estimate",
    "_simulation.goldfish": "goldfish",
    "_simulation.goldfish_result": "GoldfishResult GoldfishTurn",
    "_simulation.hand": "Hand deal_hand",
    "_simulation.match": "match round_robin",
    "_simulation.match_result": "MatchResult RoundRobin",
    "_simulation.tune": "TuneResult tune",
    "_wiki.report": "SyncResult",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        for module, names in _HOMES.items():
            if name in names.split():
                return getattr(import_module(f"dkcards.{module}"), name)
        raise AttributeError(f"module 'dkcards' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__
