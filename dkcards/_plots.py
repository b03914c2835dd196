"""Results as pictures, through the optional matplotlib."""

import io
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import PurePath
from textwrap import fill
from typing import TYPE_CHECKING, Any

from dkcards._errors import DkcardsError, InputError
from dkcards._files import StrPath, write_atomically
from dkcards._sampling import Estimate, share
from dkcards._text import counted, listed, xml_safe

if TYPE_CHECKING:
    from dkcards._decks.stats import DeckStats
    from dkcards._odds.odds import OddsResult
    from dkcards._simulation.goldfish_result import GoldfishResult

_BLUE, _ORANGE, _GREEN, _GREY = "#2b6cb0", "#dd6b20", "#2f855a", "#a0aec0"
_COLOURS = {
    "Fire": "#c53030",
    "Water": _BLUE,
    "Lightning": "#d69e2e",
    "Earth": "#805ad5",
    "Grass": _GREEN,
    "Wind": "#38b2ac",
    "Secret": "#d53f8c",
    "unknown": _GREY,
}
_STYLE: Any = {
    "text.parse_math": False,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlelocation": "left",
    "axes.titlesize": 11,
    "axes.grid": True,
    "axes.grid.axis": "y",
    "axes.axisbelow": True,
    "grid.color": "#e2e8f0",
    "legend.frameon": False,
}


def picture_format(path: StrPath) -> str:
    """Raises if no picture could be written, so that a caller can find out before a long run."""
    suffix = PurePath(path).suffix.casefold()
    if suffix not in (".png", ".svg"):
        raise InputError(f"A plot is a .png or .svg file, and {path} is neither.")
    if find_spec("matplotlib") is None:
        raise DkcardsError("Plots need matplotlib. Install it with `pip install matplotlib`.")
    return suffix[1:]


@contextmanager
def _panels(path: StrPath, title: str, rows: int, columns: int) -> Iterator[list[Any]]:
    kind = picture_format(path)
    import matplotlib
    from matplotlib.figure import Figure

    # A glyph that the font lacks is drawn as a box, which needs no warning.
    with (
        matplotlib.rc_context(_STYLE),
        warnings.catch_warnings(action="ignore", category=UserWarning),
    ):
        figure = Figure(figsize=(4 + 3 * columns, 2.4 + 2.1 * rows), layout="constrained")
        figure.suptitle(
            fill(xml_safe(title), 35 + 30 * columns), x=0.01, ha="left", fontweight="bold"
        )
        yield list(figure.subplots(rows, columns, squeeze=False).flat)
        picture = io.BytesIO()
        figure.savefig(picture, format=kind, dpi=110)
    write_atomically(path, picture.getvalue())


def _line(
    axes: Any, turns: Sequence[int], figures: Sequence[Estimate], colour: str, label: str = ""
) -> None:
    values, lows, highs = zip(*figures, strict=True)
    axes.plot(turns, values, marker="o", markersize=4, color=colour, label=label)
    axes.fill_between(turns, lows, highs, color=colour, alpha=0.2, linewidth=0)
    axes.set_xticks(turns[:: 1 + len(turns) // 16])
    axes.set_xlabel("Turn")


def _in_percent(axes: Any) -> None:
    axes.set_ylim(0, 1.03)
    axes.yaxis.set_major_formatter("{x:.0%}")


def plot_odds(result: "OddsResult", path: StrPath) -> None:
    title = f"{result.deck}: the chance of {listed(need.text for need in result.needs)}"
    with _panels(path, title, 1, 1) as (axes,):
        for first, colour in ((True, _BLUE), (False, _ORANGE)):
            rows = [row for row in result.turns if row.first == first]
            chances = [row.chance for row in rows]
            figures = [Estimate(p, *(interval or (p, p))) for p, _, interval in chances]
            _line(
                axes,
                [row.turn for row in rows],
                figures,
                colour,
                f"Going {'first' if first else 'second'}",
            )
        method = f"{result.samples:,} deals, 95% intervals" if result.samples else "exact"
        axes.set_title(f"Mulligan: {result.mulligan}; {method}")
        _in_percent(axes)
        axes.legend(loc="lower right")


def plot_goldfish(result: "GoldfishResult", path: StrPath) -> None:
    order = "first" if result.first else "second"
    title = (
        f"{result.deck} alone: {counted(result.games, 'game')} going {order}, with 95% intervals"
    )
    rows = result.common_turns
    turns = [row.turn for row in rows]
    with _panels(path, title, 2, 2) as (board, wins, power, moves):
        _line(board, turns, [row.dinosaur for row in rows], _BLUE, "A Dinosaur")
        _line(board, turns, [row.full_board for row in rows], _GREEN, "A full board")
        _line(board, turns, [row.upgrade for row in rows], _ORANGE, "An upgrade")
        board.set_title("In play after each turn, in games that got so far")
        board.legend(loc="best")
        endings = {str(turn): games for turn, games in result.win_turns.items()}
        endings |= {"no win": result.no_win} if result.no_win else {}
        shares = [share(games, result.games) for games in endings.values()]
        errors = [[s.value - s.low for s in shares], [s.high - s.value for s in shares]]
        wins.bar(list(endings), [s.value for s in shares], yerr=errors, color=_GREEN)
        wins.set(title="Winning turn", xlabel="Turn")
        for axes in (board, wins):
            _in_percent(axes)
        _line(power, turns, [row.power for row in rows], _COLOURS["Fire"])
        _line(moves, turns, [row.usable_moves for row in rows], _COLOURS["Earth"])
        power.set(title="Power in play", ylim=(0, None))
        moves.set(title="Usable Moves in hand", ylim=(0, None))


def plot_stats(stats: "DeckStats", path: StrPath) -> None:
    with _panels(path, f"{stats.deck}: {counted(stats.size, 'card')}", 2, 2) as panels:
        for axes, (name, mix) in zip(panels, stats.mixes.items(), strict=True):
            labels = [value.replace(" ", "\n") for value in mix]
            colours = [_COLOURS.get(value, _BLUE) for value in mix]
            axes.bar_label(axes.bar(labels, list(mix.values()), color=colours or _BLUE))
            axes.set(title="Cards by type" if name == "Type" else f"Dinosaurs by {name}", yticks=[])
            axes.spines["left"].set_visible(False)
            axes.margins(y=0.12)
