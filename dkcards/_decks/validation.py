"""The deck-building rules."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

from dkcards._decks.advice import advise
from dkcards._decks.deck import Deck, by_name, how_to_supply
from dkcards._decks.loyalty import check_loyalty, loyalty_assumptions
from dkcards._decks.problems import Problem, problem
from dkcards._frames import Json
from dkcards._text import command, counted, listed, quoted

DECK_SIZE = 40
COPY_LIMIT = 3


@dataclass(frozen=True)
class Validation:
    """A deck's verdict, with everything that led to it."""

    deck: Deck
    problems: tuple[Problem, ...]
    warnings: tuple[Problem, ...]
    """Advice, which never changes the verdict."""
    assumptions: tuple[str, ...]
    """The inferred values that the verdict rests on."""

    @property
    def verdict(self) -> Literal["legal", "illegal", "unverified"]:
        if any(found.proven for found in self.problems):
            return "illegal"
        return "unverified" if self.problems else "legal"

    def to_json(self) -> Json:
        deck = self.deck
        return {
            "deck": deck.source,
            "title": deck.title,
            "verdict": self.verdict,
            "size": deck.size,
            "character": deck.character.name if deck.character else None,
            "cards": deck.counts,
            "problems": [found.to_json() for found in self.problems],
            "warnings": [found.to_json() for found in self.warnings],
            "assumptions": list(self.assumptions),
            "notes": list(deck.notes),
        }


def validate(deck: Deck) -> Validation:
    checks = (_size, _character, _copies, check_loyalty, _unknown_cards)
    problems = sorted((p for check in checks for p in check(deck)), key=lambda p: p.lines[:1])
    return Validation(deck, tuple(problems), tuple(advise(deck)), loyalty_assumptions(deck))


def _size(deck: Deck) -> Iterator[Problem]:
    if deck.size < DECK_SIZE:
        message = f"{counted(deck.size, 'card')} without the Character; a deck needs {DECK_SIZE}."
        yield problem("deck-size", (), message, f"Add {DECK_SIZE - deck.size}.", proven=True)


def _copies(deck: Deck) -> Iterator[Problem]:
    for group in by_name(deck.entries):
        copies = sum(entry.count for entry in group)
        if copies > COPY_LIMIT:
            versions = len({(entry.card, entry.printing) for entry in group}) > 1
            counting = ", counting all versions" if versions else ""
            message = f"{copies} copies of {group[0].name}{counting}; the limit is {COPY_LIMIT}."
            fix = f"Remove {copies - COPY_LIMIT}."
            yield problem("copy-limit", group, message, fix, proven=True)


def _character(deck: Deck) -> Iterator[Problem]:
    total = sum(entry.count for entry in deck.characters)
    if total > 1:
        names = listed(dict.fromkeys(entry.name for entry in deck.characters))
        message = f"{total} Characters ({names}); a deck has exactly 1."
        yield problem("character", deck.characters, message, "Keep one.", proven=True)
    if total:
        return
    # An unknown single card can only be the Character if 40 others remain.
    singles = [
        group[0]
        for group in by_name(deck.entries)
        if len(group) == group[0].count == 1 and not (group[0].card and group[0].card.kind)
    ]
    suspects = [quoted(entry.name) for entry in singles if deck.size != DECK_SIZE]
    suspects += [f"the title {quoted(deck.title)}"] if deck.title else []
    fix = 'Add a line "Character: NAME".'
    if suspects:
        message = f"No Character is in sight, unless it is {listed(suspects, 'or')}."
        fix += f" {how_to_supply(deck)}"
        yield problem("character", singles if deck.size != DECK_SIZE else (), message, fix)
    else:
        yield problem("character", (), "No Character; a deck has exactly 1.", fix, proven=True)


def _unknown_cards(deck: Deck) -> Iterator[Problem]:
    for group in by_name((*deck.characters, *deck.entries)):
        entry = group[0]
        if entry.card is not None:
            if entry.card.kind is None:
                fix = f"Supply it with `{command('catalog', 'edit', entry.name)}`."
                yield problem("unknown-card", group, f"The type of {entry.name} is unknown.", fix)
            continue
        is_code = entry.name == entry.code
        near = () if is_code else tuple(deck.catalog.suggest(entry.name))
        message = f"{entry.name if is_code else quoted(entry.name)} is not in the catalog."
        message += f" Did you mean {near[0]}?" if near else ""
        found = problem("unknown-card", group, message, how_to_supply(deck))
        yield replace(found, suggestions=near)
