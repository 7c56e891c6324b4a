"""Open the database safely beside other processes, and word SQLite's failures."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from cotscope.errors import CotscopeError
from cotscope.store.schema import APPLICATION_ID, MIGRATIONS

_PATIENCE_SECONDS = 30
_ANOTHER = "Choose another file with --db."
_NOT_OURS = f"is not a cotscope database. {_ANOTHER}"
_UNWRITABLE = f"cannot be written. Check that its folder exists and is writable. {_ANOTHER}"
_CAUSES = {
    sqlite3.SQLITE_NOTADB: _NOT_OURS,
    sqlite3.SQLITE_CANTOPEN: _UNWRITABLE,
    sqlite3.SQLITE_READONLY: _UNWRITABLE,
    sqlite3.SQLITE_FULL: "cannot grow: the disk is full. Free some space; what was stored is safe.",
    sqlite3.SQLITE_IOERR: "could not be read or written. Check the free space; what was stored is safe.",
    sqlite3.SQLITE_BUSY: "is locked by another program. Close that program and try again.",
    sqlite3.SQLITE_CORRUPT: f"is damaged; the sqlite3 shell's .recover may save its traces. {_ANOTHER}",
}


class StoreError(CotscopeError):
    """The database could not be opened, read or written."""


@contextmanager
def explained(path: Path) -> Iterator[None]:
    try:
        yield
    except sqlite3.Error as error:
        cause = _CAUSES.get(getattr(error, "sqlite_errorcode", 0) & 0xFF, f"reported an error: {error}.")
        raise StoreError(f"{path} {cause}") from error


@contextmanager
def writing(db: sqlite3.Connection) -> Iterator[None]:
    """A transaction that waits for other writers. A deferred one fails at once if another got in first."""
    db.execute("BEGIN IMMEDIATE")
    with db:
        yield


def connect(path: Path, *, create: bool) -> sqlite3.Connection:
    """Without `create`, a missing file reads as an empty database and is not made."""
    if path.is_dir():
        raise StoreError(f"{path} is a folder, not a database. {_ANOTHER}")
    target = path if create or path.exists() else ":memory:"
    db = sqlite3.connect(target, timeout=_PATIENCE_SECONDS)
    try:
        pending = _pending_migrations(db, path)
        _enable_wal(db)
        # With WAL, NORMAL survives a killed process; a power cut may cost the last few traces.
        db.execute("PRAGMA synchronous = NORMAL")
        db.execute("PRAGMA foreign_keys = ON")
        if pending:
            from cotscope.store.migrate import migrate

            # sqlite-utils lists what is pending before it locks, so two first starts would race without this.
            with writing(db):
                migrate(db)
    except BaseException:
        db.close()
        raise
    return db


def _pending_migrations(db: sqlite3.Connection, path: Path) -> set[str]:
    """Refuses a file that is another program's, or a newer cotscope's."""
    owner, tables = db.execute(
        "SELECT application_id, (SELECT count(*) FROM sqlite_master) FROM pragma_application_id"
    ).fetchone()
    if owner != APPLICATION_ID and (owner or tables):
        raise StoreError(f"{path} {_NOT_OURS}")
    known = {migration.__name__ for migration in MIGRATIONS}
    record = "SELECT name FROM _sqlite_migrations WHERE migration_set = 'cotscope'"
    applied = {name for (name,) in db.execute(record)} if tables else set()
    if applied - known:
        raise StoreError(f"{path} was written by a newer cotscope. Upgrade cotscope to open it.")
    return known - applied


def _enable_wal(db: sqlite3.Connection) -> None:
    # SQLite does not wait for the lock that this one change needs.
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while True:
        try:
            db.execute("PRAGMA journal_mode = WAL").fetchall()
            return
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(0.02)
