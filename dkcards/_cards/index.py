"""Look-ups in the card database, through plain sqlite3 for a quick start."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import Any

from dkcards._cards.cache import connect
from dkcards._cards.model import Ability, Card, CardSet, Printing
from dkcards._errors import InputError
from dkcards._text import did_you_mean, name_key, nearest, quoted

_CARDS = """SELECT id, name, version, kind, card_class, family, team, element, icon,
    CASE WHEN level_is_dash THEN '-' ELSE level END, life, power,
    abilities_known, allows, inferred, sources, note, fan, licence
    FROM cards WHERE {} ORDER BY name_key, version"""
_ABILITIES = """SELECT card_id, own.name, parameter, timing, coalesce(shared.effect, own.effect)
    FROM card_abilities AS own LEFT JOIN abilities AS shared USING (name)
    WHERE card_id IN (SELECT id FROM cards WHERE {}) ORDER BY card_id, position"""
_PRINTINGS = """SELECT card_id, set_code, number, rarity, inferred FROM printings
    WHERE card_id IN (SELECT id FROM cards WHERE {}) ORDER BY card_id, position"""
_CODES = """SELECT set_code, number, name, version FROM printings JOIN cards ON id = card_id
    WHERE number IS NOT NULL"""
_SETS = """SELECT code, name, size, (SELECT count(number) FROM printings WHERE set_code = code),
    aliases, note, fan FROM sets ORDER BY position"""

DASHES = "-‐‑‒–—−"
DASH = re.escape(DASHES)
"""For use inside a regular expression's square brackets."""
CODE = rf"([A-Za-z][A-Za-z0-9]{{1,7}})\s?[{DASH}_]\s?(\d{{1,6}})(?:\s?/\s?\d{{1,6}})?"
_CODE = re.compile(CODE)
_LOOSE_CODE = re.compile(r"([A-Za-z][A-Za-z0-9]{1,7}?)(?:[ #:]+(\d{1,6})|(\d{3}))(?:/\d{1,6})?")


class CardIndex:
    """The cards, sets and abilities of one card database."""

    def __init__(self, image: bytes) -> None:
        self._use(image)

    def _use(self, image: bytes) -> None:
        self._close()
        self._image = image
        self._database = connect(image)
        self._by_key: dict[str, tuple[Card, ...]] = {}
        for name, member in vars(CardIndex).items():
            if isinstance(member, cached_property):
                vars(self).pop(name, None)

    def _close(self) -> None:
        if hasattr(self, "_database"):
            self._database.close()

    __del__ = _close

    def __getstate__(self) -> dict[str, Any]:
        return {key: value for key, value in vars(self).items() if key != "_database"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _database=connect(state["_image"]))

    def __iter__(self) -> Iterator[Card]:
        return iter(self.cards)

    def __len__(self) -> int:
        return len(self.cards)

    @cached_property
    def cards(self) -> tuple[Card, ...]:
        """Every version of every name, in name order."""
        return self._load("1")

    @cached_property
    def sets(self) -> tuple[CardSet, ...]:
        """Every set, with how many of its numbered printings are known."""
        return tuple(
            CardSet(code, name, size, known, tuple(aliases.split()), note, bool(fan))
            for code, name, size, known, aliases, note, fan in self._database.execute(_SETS)
        )

    @cached_property
    def rarities(self) -> tuple[str, ...]:
        """The rarities, in rising order."""
        rows = self._database.execute("SELECT name FROM rarities ORDER BY position")
        return tuple(name for (name,) in rows)

    @cached_property
    def abilities(self) -> tuple[Ability, ...]:
        """The abilities whose effects the shipped tables describe."""
        rows = self._database.execute("SELECT name, NULL, timing, effect FROM abilities")
        return tuple(Ability(*row) for row in rows)

    @cached_property
    def names(self) -> tuple[str, ...]:
        """Every card name, once."""
        return tuple(self._names_by_key.values())

    def suggest(self, name: str, limit: int = 1) -> list[str]:
        """The card names that `name` may be a slip for."""
        return nearest(name, self._names_by_key, limit)

    def complete(self, start: str) -> list[str]:
        """The card names that begin with this text."""
        return [name for name in self.names if name.casefold().startswith(start.casefold())]

    def _load(self, where: str, *values: object) -> tuple[Card, ...]:
        run = self._database.execute
        abilities, printings = defaultdict(list), defaultdict(list)
        for card_id, *ability in run(_ABILITIES.format(where), values):
            abilities[card_id].append(Ability(*ability))
        for card_id, code, number, rarity, inferred in run(_PRINTINGS.format(where), values):
            printings[card_id].append(Printing(code, number, rarity, bool(inferred)))
        cards = []
        for row in run(_CARDS.format(where), values):
            has_abilities, allows, inferred, sources, note, fan, licence = row[12:]
            facts: tuple[Any, ...] = (
                *row[1:12],
                tuple(abilities[row[0]]) if has_abilities else None,
                None if allows is None else _split(allows),
                tuple(printings[row[0]]),
                _split(inferred),
                tuple(sources.split()),
                note,
                bool(fan),
                licence,
            )
            cards.append(Card(*facts))
        return tuple(cards)

    @cached_property
    def _names_by_key(self) -> dict[str, str]:
        return dict(self._database.execute("SELECT name_key, name FROM cards ORDER BY name_key"))

    @cached_property
    def _cards_by_code(self) -> dict[tuple[str, int | None], tuple[str, str]]:
        return {row[:2]: row[2:] for row in self._database.execute(_CODES)}

    @cached_property
    def _sets_by_key(self) -> dict[str, CardSet]:
        return {name_key(word): s for s in self.sets for word in (s.name, *s.aliases, s.code)}


def _split(text: str) -> tuple[str, ...]:
    return tuple(text.split(";")) if text else ()


def named(index: CardIndex, name: str) -> tuple[Card, ...]:
    """The versions of a name, the usual one first."""
    key = name_key(name)
    if key not in index._by_key:
        index._by_key[key] = index._load("name_key = ?", key)
    return index._by_key[key]


def printed_as(index: CardIndex, printing: Printing) -> Card | None:
    name, version = index._cards_by_code.get((printing.set, printing.number), ("", None))
    return next((card for card in named(index, name) if card.version == version), None)


def of_kind(index: CardIndex, kind: str) -> tuple[Card, ...]:
    return index._load("kind = ?", kind)


def find_set(index: CardIndex, text: str) -> CardSet | None:
    """A set by its code, another spelling of the code, or its name."""
    return index._sets_by_key.get(name_key(text))


def set_called(index: CardIndex, text: str) -> CardSet:
    if card_set := find_set(index, text):
        return card_set
    words = [word for card_set in index.sets for word in (card_set.code, card_set.name)]
    hint = did_you_mean(text, words) or " `dkcards sets` lists them."
    raise InputError(f"There is no set {quoted(text)}.{hint}")


def parse_code(index: CardIndex, text: str) -> Printing | None:
    """The printing that a code such as `dktb-13/100` stands for, if its set exists."""
    match = _CODE.fullmatch(text) or _LOOSE_CODE.fullmatch(text)
    card_set = find_set(index, match[1]) if match else None
    if match is None or card_set is None:
        return None
    return numbered(card_set, int(match[2] or match[3]))


def numbered(card_set: CardSet, number: int) -> Printing:
    printing = Printing(card_set.code, number)
    if number < 1:
        raise InputError(f"{quoted(str(printing.code))} does not exist: numbers start at 1")
    if card_set.size is not None and number > card_set.size:
        raise InputError(
            f"{printing.code} does not exist: {card_set.name} has {card_set.size} cards"
        )
    return printing


def version_in(versions: tuple[Card, ...], label: str) -> Card | None:
    """The version with that label, or else the one printed in the set with that code."""
    key = name_key(label)
    by_label = (card for card in versions if name_key(card.version) == key)
    by_set = (card for card in versions if any(p.set == label for p in card.printings))
    return next(by_label, None) or next(by_set, None)
