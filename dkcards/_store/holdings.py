"""Changing the stored collection."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import bindparam
from sqlmodel import col, delete, insert, select

from dkcards._collection.holding import Holding, from_row, to_row
from dkcards._store.tables import HoldingRow
from dkcards._store.writing import transaction


@contextmanager
def changing_holdings(path: Path) -> Iterator[dict[str, Holding]]:
    """The holdings by key. What becomes of the dictionary is stored, in the same transaction."""
    with transaction(path) as session:
        execute = session.connection().execute
        before = {row["key"]: from_row(dict(row)) for row in execute(select(HoldingRow)).mappings()}
        after = before.copy()
        yield after
        if stale := [{"old": key} for key in before if before[key] is not after.get(key)]:
            execute(delete(HoldingRow).where(col(HoldingRow.key) == bindparam("old")), stale)
        if fresh := [to_row(new) for key, new in after.items() if new is not before.get(key)]:
            execute(insert(HoldingRow), fresh)
