"""Columns of text. Rich's Table takes a millisecond a row, which is more than the search does."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest

from rich.console import Console
from rich.text import Text

from dkcards.cli.output import console, styled

_NARROWEST = 12


def print_table(columns: Sequence[str], rows: Iterable[Iterable[object]], gap: int = 2) -> None:
    """A column whose title starts with > is set to the right. The widest others fold to fit."""
    screen = console()
    lines = table_lines(screen, screen.width, columns, rows, gap)
    screen.print(Text("\n").join(lines), soft_wrap=True)


def table_lines(
    screen: Console,
    room: int,
    columns: Sequence[str],
    rows: Iterable[Iterable[object]],
    gap: int = 2,
) -> Iterator[Text]:
    header = [[styled(title.removeprefix(">"), "bold") for title in columns]]
    cells = [*header[: any(columns)], *([styled(cell) for cell in row] for row in rows)]
    widths = [max(cell.cell_len for cell in column) for column in zip(*cells, strict=True)]
    for _ in range(sum(widths) + gap * (len(widths) - 1) - room):
        widths[widths.index(max(widths))] -= max(widths) > _NARROWEST
    for row in cells:
        folded = (
            [cell] if cell.cell_len <= width else cell.wrap(screen, width)
            for cell, width in zip(row, widths, strict=True)
        )
        for parts in zip_longest(*folded, fillvalue=Text()):
            line = Text()
            for title, width, part in zip(columns, widths, parts, strict=True):
                before = " " * (width - part.cell_len) if title.startswith(">") else ""
                after = " " * (width - part.cell_len - len(before) + gap)
                line.append(before).append_text(part).append(after)
            line.rstrip()
            yield line
