"""One process to a run or a training, or two would both pay for all of it."""

import sqlite3
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from hashlib import sha256
from pathlib import Path

from cotscope.errors import CotscopeError
from cotscope.store.connection import explained


class RunInUse(CotscopeError):
    """Another process is carrying the run out."""


def run_lock(database: Path, run: str) -> AbstractContextManager[None]:
    # An imported run's id may be any text.
    path = Path(f"{database.resolve()}-{sha256(ascii(run).encode()).hexdigest()[:8]}.lock")
    in_use = RunInUse(
        f"Run {run} is under way in another process. Let that finish, or stop it and resume with a "
        "higher --concurrency."
    )
    return file_lock(path, database, in_use)


@contextmanager
def file_lock(path: Path, guarded: Path, in_use: CotscopeError) -> Iterator[None]:
    """SQLite's own lock on an empty file, which the system frees however the process ends."""
    with explained(guarded), closing(sqlite3.connect(path, timeout=0)) as lock:
        try:
            lock.execute("PRAGMA journal_mode = OFF")
            lock.execute("BEGIN EXCLUSIVE")
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                raise
            raise in_use from None
        try:
            yield
        finally:
            with suppress(OSError):
                path.unlink()
