"""Finding a deck's bytes, and the reader for their format."""

import os
import re
from pathlib import Path
from typing import TYPE_CHECKING

from dkcards._decks.builder import DeckBuilder
from dkcards._decks.deck import Deck
from dkcards._decks.sheet import find_sheet, read_sheet
from dkcards._decks.text import read_text
from dkcards._errors import InputError
from dkcards._files import StrPath, check_size, decode, read_bytes
from dkcards._limits import DECK_BYTES
from dkcards._paths import SHIPPED
from dkcards._tables import is_workbook
from dkcards._text import listed

if TYPE_CHECKING:
    from dkcards._catalog import Catalog


_XML = re.compile(r"\s*<(?:\?xml|!|cockatrice_|deck\s+version|deck>\s*<)")


def example_decks() -> list[str]:
    """The names of the decks that ship with dkcards."""
    return sorted(path.stem for path in (SHIPPED / "decks").glob("*.txt"))


def read_deck(catalog: "Catalog", source: StrPath, *, allow_empty: bool) -> Deck:
    name = os.fspath(source)
    path: StrPath = name
    if name != "-" and not os.path.isfile(name):  # noqa: PTH113 - Path raises on overlong names
        examples = example_decks()
        if name.removesuffix(".txt") in examples:
            path = (SHIPPED / "decks" / name).with_suffix(".txt")
        elif not os.path.lexists(name) and not Path(name).suffix:
            raise InputError(f"{name}: no such file. The example decks are {listed(examples)}.")
    data = read_bytes(path, DECK_BYTES, "deck file")
    return parse_deck(catalog, data, name, allow_empty=allow_empty)


def _is_xml(data: bytes, name: str) -> bool:
    return not is_workbook(data) and bool(_XML.match(decode(data, name)))


def is_plain_text(data: bytes, name: str) -> bool:
    return not (_is_xml(data, name) or find_sheet(data, name))


def parse_deck(
    catalog: "Catalog", content: str | bytes, source: str = "", *, allow_empty: bool = False
) -> Deck:
    data = content.encode(errors="replace") if isinstance(content, str) else content
    builder = DeckBuilder(catalog, source)
    check_size(len(data), DECK_BYTES, builder.name, "deck file")
    if _is_xml(data, builder.name):
        from dkcards._tabletop.reading import read_xml

        read_xml(builder, decode(data, builder.name))
    elif table := find_sheet(data, builder.name):
        read_sheet(builder, table)
    else:
        read_text(builder, decode(data, builder.name))
    return builder.build(allow_empty=allow_empty)
