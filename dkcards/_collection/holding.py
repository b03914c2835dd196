"""So many copies of one printing, or of one name."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from dkcards._cards.index import CardIndex, named, printed_as
from dkcards._cards.model import Card, Printing
from dkcards._cards.reference import Reference
from dkcards._errors import InputError
from dkcards._frames import Json
from dkcards._text import name_key, quoted

MOST_COPIES = 1_000_000


@dataclass(frozen=True, slots=True)
class Holding:
    """`card` is None while the catalog lacks it; `name` too, if only a code was given."""

    name: str | None
    count: int
    printing: Printing | None = None
    version: str = ""
    note: str | None = None
    card: Card | None = None

    def __str__(self) -> str:
        version = f"[{self.version}]" if self.version else ""
        place = self.code or (f"({self.printing.set})" if self.printing else "")
        return " ".join(filter(None, (self.name, version, place)))

    @property
    def code(self) -> str | None:
        return self.printing.code if self.printing else None

    def to_json(self) -> Json:
        return {
            "name": self.name,
            "count": self.count,
            "code": self.code,
            "set": self.printing.set if self.printing else None,
            "version": self.version,
            "note": self.note,
            "unlisted": self.card is None,
        }


def key_of(holding: Holding) -> str:
    place = holding.printing.set if holding.printing else ""
    return holding.code or f"{name_key(holding.name or '')}/{name_key(holding.version)}/{place}"


def holding_of(found: Reference, count: int, note: str | None = None) -> Holding:
    if not name_key(found.name):
        raise InputError("the card's name is missing")
    version = found.card.version if found.card else ""
    note = "\n".join((note or "").strip().splitlines()) or None
    return Holding(
        None if found.is_bare_code else found.name, count, found.printing, version, note, found.card
    )


def check_listed(index: CardIndex, holding: Holding) -> None:
    """A code vouches for a card that the catalog lacks. A bare name might be a slip."""
    if holding.card is None and holding.code is None:
        near = index.suggest(holding.name or "")
        hint = f" Did you mean {near[0]}?" if near else ""
        raise InputError(
            f"{quoted(holding.name or '')} is not in the catalog.{hint} "
            "If it is right, give its code too, or use --unlisted"
        )


def to_row(holding: Holding) -> Json:
    printing = holding.printing
    place = {"set_code": printing and printing.set, "number": printing and printing.number}
    facts = {key: getattr(holding, key) for key in ("name", "version", "count", "note")}
    return {"key": key_of(holding), **facts, **place}


def from_row(row: Mapping[str, Any]) -> Holding:
    printing = Printing(row["set_code"], row["number"]) if row["set_code"] else None
    return Holding(row["name"], row["count"], printing, row["version"], row["note"])


def card_of(index: CardIndex, holding: Holding) -> Card | None:
    """What today's catalog takes it for."""
    if holding.printing and holding.code and (card := printed_as(index, holding.printing)):
        return card
    return next((c for c in named(index, holding.name or "") if c.version == holding.version), None)
