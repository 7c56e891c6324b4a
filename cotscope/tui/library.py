"""The database as the browser needs it: watched for new traces, and read off the main thread."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import TypeVar

from cotscope.store import Filter, Row, Store, open_store

T = TypeVar("T")

_INSTRUCTIONS_BETWEEN_CHECKS = 500_000


class Library:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._revision = 0
        self._connection = ExitStack()
        self._open()

    def close(self) -> None:
        self._connection.close()

    def changed(self) -> bool:
        """Whether another program has made the file or written to it since the last call."""
        if not self._existed and self.path.exists():
            self.close()
            self._open()
            return True
        seen = self._revision
        self._revision = self.store.revision()
        return seen != self._revision

    def rows(self, ids: Sequence[str]) -> list[Row]:
        return self.store.rows(Filter(ids=tuple(ids)))

    def read_apart(self, read: Callable[[Store], T], abandoned: Callable[[], bool]) -> T:
        """Read on a connection of this thread's own. Once `abandoned`, the query ends in a StoreError."""
        with open_store(self.path) as store:
            store.db.set_progress_handler(abandoned, _INSTRUCTIONS_BETWEEN_CHECKS)
            return read(store)

    def _open(self) -> None:
        self._existed = self.path.exists()
        self.store = self._connection.enter_context(open_store(self.path))
        self._revision = self.store.revision()
