"""DataFrames, with pandas loaded only when one is asked for."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from pandas import DataFrame

Json = dict[str, Any]


def frame(
    rows: Iterable[Mapping[str, object]], columns: Sequence[str] | None = None
) -> "DataFrame":
    import pandas

    return pandas.DataFrame(list(rows), columns=None if columns is None else list(columns))
