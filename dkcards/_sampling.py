"""Seeds, and estimates with their 95% intervals."""

import math
import os
from collections.abc import Callable, Mapping
from functools import partial
from random import Random
from typing import Any, NamedTuple, Self

from dkcards._errors import InputError
from dkcards._frames import Json

_Z = 1.959964


class Estimate(NamedTuple):
    """A sampled figure with its 95% interval."""

    value: float
    low: float
    high: float


class Totals:
    """Counts only, so that memory does not grow with the number of games."""

    def add(self, other: Self) -> None:
        for name, value in vars(other).items():
            setattr(self, name, getattr(self, name) + value)


def to_json(facts: Mapping[Any, object]) -> Json:
    """Named tuples become objects, and other tuples lists, at any depth."""

    def plain(value: object) -> object:
        if isinstance(value, tuple) and hasattr(value, "_asdict"):
            return to_json(value._asdict())
        if isinstance(value, dict):
            return to_json(value)
        return list(map(plain, value)) if isinstance(value, tuple | list) else value

    return {str(key): plain(value) for key, value in facts.items()}


def to_values(row: NamedTuple) -> Json:
    """A row for a DataFrame, without intervals."""
    return {k: v.value if isinstance(v, Estimate) else v for k, v in row._asdict().items()}


def share(hits: int, total: int) -> Estimate:
    """Wilson's interval, which stays honest near 0% and 100%."""
    if not total:
        return Estimate(0.0, 0.0, 1.0)
    value, spread = hits / total, _Z * _Z / total
    centre = (value + spread / 2) / (1 + spread)
    half = math.sqrt(spread * value * (1 - value) + spread * spread / 4) / (1 + spread)
    return Estimate(value, min(value, max(0.0, centre - half)), max(value, min(1.0, centre + half)))


def mean(counts: Mapping[int, int]) -> Estimate:
    """The mean of values given with how often each occurred."""
    total = sum(counts.values())
    if not total:
        return Estimate(0.0, 0.0, 0.0)
    first = sum(value * times for value, times in counts.items())
    second = sum(value * value * times for value, times in counts.items())
    variance = (second * total - first * first) / (total * max(1, total - 1))
    half = _Z * math.sqrt(variance / total)
    return Estimate(first / total, first / total - half, first / total + half)


def choose_seed(seed: int | None) -> int:
    if seed is None:
        return int.from_bytes(os.urandom(4)) % 1_000_000
    if seed < 0:
        raise InputError("The seed cannot be negative.")
    return seed


def game_seed(seed: int, game: int) -> int:
    """Each game has its own seed, so results do not depend on how games are shared out."""
    return seed << 40 | game


def random_key(random: Random) -> Callable[[object], float]:
    """Sorting by this key shuffles, at a third of the cost of random.shuffle."""
    return partial(next, iter(random.random, None))


def check_range(what: str, value: int, low: int, high: int) -> None:
    if not low <= value <= high:
        raise InputError(f"{what} must be from {low:,} to {high:,}, not {value:,}.")
