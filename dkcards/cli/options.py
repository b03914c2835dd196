"""The arguments and options that commands share."""

from collections.abc import Callable
from typing import Annotated

from typer import Argument, Option

from dkcards._catalog import Catalog
from dkcards._decks.deck import Deck
from dkcards.cli.output import note

DECK_HELP = "A decklist file, - for standard input, or an example deck such as lightning-max."


def card_names(incomplete: str) -> list[str]:
    return Catalog.open().complete(incomplete)


def _check_plot(path: str | None) -> str | None:
    if path is not None:
        from dkcards._plots import picture_format

        picture_format(path)
    return path


DeckArgument = Annotated[str, Argument(metavar="DECK", help=DECK_HELP)]
CardArgument = Annotated[
    list[str],
    Argument(metavar="NAME_OR_CODE", help="Such as Chomp or DKTB-013.", autocompletion=card_names),
]
AsJson = Annotated[bool, Option("--json", help="Print JSON.")]
Output = Annotated[
    str | None,
    Option("--output", "-o", metavar="FILE", help="Write this file instead of printing."),
]
Plot = Annotated[
    str | None, Option(metavar="FILE", help="Also draw a .png or .svg.", callback=_check_plot)
]
Seed = Annotated[int | None, Option(help="Repeat an earlier run. Each run reports its seed.")]
Jobs = Annotated[int | None, Option(help="How many cores to use. All, by default.")]
First = Annotated[bool, Option("--first/--second", help="Who takes the first turn.")]
Log = Annotated[bool, Option("--log", help="Narrate one game.")]
Keep = Annotated[
    list[str] | None,
    Option(metavar="QUERY", help="Keep only opening hands that hold this. Repeatable."),
]


def open_deck(source: str, catalog: Catalog | None = None) -> Deck:
    """Read a deck, and pass on what the reader did with lines that are no cards."""
    deck = (Catalog.open() if catalog is None else catalog).read_deck(source)
    for text in deck.notes:
        note(f"{deck.name}, {text}")
    return deck


def save_plot(plot: Callable[[str], None], path: str | None) -> None:
    if path is not None:
        plot(path)
        note(f"Wrote {path}.")
