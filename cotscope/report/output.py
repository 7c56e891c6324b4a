"""Write files whole or not at all, and never over an existing one unasked."""

import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from cotscope.errors import CotscopeError

_SQLITE = b"SQLite format 3\0"


def refuse_existing(paths: Iterable[Path], *, force: bool) -> None:
    """Call this for every file of a job before writing the first."""
    for path in paths:
        if path.is_dir():
            raise CotscopeError(f"{path} is a folder. Name a file to write.")
        if path.is_file() and not force:
            raise CotscopeError(f"{path} already exists. Choose another name, or overwrite it with --force.")
        if path.is_file() and _is_database(path):
            raise CotscopeError(
                f"{path} is a database, which cotscope never overwrites. Choose another name."
            )


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A stream that becomes `path` once the block has ended well. Missing folders are made."""
    if path.exists() and not path.is_file():
        # A device or a pipe, such as /dev/stdout, must not be replaced.
        with path.open("wb") as stream:
            yield stream
        return
    target = path.resolve()
    partial = target.with_name(f".cotscope-{os.getpid()}-{id(target):x}.partial")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with partial.open("xb") as stream:
            yield stream
        if target.exists():
            shutil.copymode(target, partial)
        partial.replace(target)
    except OSError as error:
        raise CotscopeError(f"{path} could not be written: {error.strerror or error}.") from error
    finally:
        if os.path.lexists(partial):
            partial.unlink()


def _is_database(path: Path) -> bool:
    with path.open("rb") as stream:
        return stream.read(len(_SQLITE)) == _SQLITE
