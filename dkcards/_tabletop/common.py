"""What both programs' files need."""

from xml.etree.ElementTree import Element, SubElement, indent, tostring

from dkcards._cards.model import Card, value_of
from dkcards._cards.rows import cell
from dkcards._decks.deck import DeckEntry
from dkcards._decks.text import entry_text
from dkcards._text import listed, tidy, xml_safe

NO_SET = "UNKNOWN"
"""Both programs need a set for every card."""


def table_name(entry: DeckEntry) -> str:
    """Cards are keyed by name there, so a version is part of it: `Chomp [DKDS]`."""
    return str(entry.card) if entry.card else entry_text(entry)


def shown(card: Card, field: str) -> str:
    return "?" if field in card.unknown else cell(value_of(card, field))


def rules_text(card: Card) -> list[str]:
    lines = ["Abilities unknown."] if card.abilities is None else []
    for ability in card.abilities or ():
        when = f"{ability.when.capitalize()}: " if ability.when else ""
        lines.append(f"[{ability}] {when}{ability.effect or ''}")
    lines += [f"Allows {listed(card.allows)}."] if card.allows else []
    lines += [f"Inferred: {listed(card.inferred)}."] if card.inferred else []
    lines += [f"From {card.sources[0]} ({card.licence})."] if card.licence else []
    return [*map(tidy, lines), *["Fan-made."] * card.fan]


def child(parent: Element, tag: str, text: object = None, /, **attributes: str) -> Element:
    element = SubElement(parent, tag, {key: xml_safe(value) for key, value in attributes.items()})
    element.text = None if text is None else xml_safe(str(text))
    return element


def children(parent: Element, tag: str, **texts: object) -> Element:
    """An element with one child for each value that is given."""
    element = child(parent, tag)
    for name, text in texts.items():
        if text not in (None, ""):
            child(element, name, text)
    return element


def xml_bytes(root: Element, *, declared: bool) -> bytes:
    indent(root)
    text = tostring(root, encoding="unicode", short_empty_elements=declared)
    return ('<?xml version="1.0" encoding="UTF-8"?>\n' * declared + text + "\n").encode()
