"""Any file of traces. Its format is told from its content, never from its name."""

import io
import json
import shutil
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from cotscope.importers.documents import NOT_UTF8, read_documents
from cotscope.importers.entries import Entry, Item, Unread, attempt
from cotscope.importers.jsonl import read_trace
from cotscope.importers.pasted import Asked, read_reply

STANDARD_INPUT = Path("-")

_ZIP = b"PK\x03\x04"
_GZIP = b"\x1f\x8b"
_SQLITE = b"SQLite format 3\0"


def read_file(path: Path, asked: Asked | None = None) -> Iterator[Item]:
    """Each trace in the file, and each part that could not be read. With `asked`, the file is one reply."""
    try:
        with open(
            sys.stdin.fileno() if path == STANDARD_INPUT else path, "rb", closefd=path != STANDARD_INPUT
        ) as stream:
            head = stream.peek(len(_SQLITE))
            if head.startswith(_GZIP):
                yield Unread("", "It is compressed. Unpack it with gunzip, or pipe it from `gzip -dc` to -.")
                return
            if head.startswith((_ZIP, _SQLITE)):
                yield from _read_binary(path, stream, head)
                return
            text = io.TextIOWrapper(
                stream, json.detect_encoding(head), "surrogateescape", "" if asked else None
            )
            yield from attempt("", read_reply, text, asked) if asked else _told_apart(_read_json(text))
    except IsADirectoryError:
        yield Unread("", f"It is a folder. Name the files in it, such as {path / '*.eval'}.")
    except OSError as error:
        yield Unread("", f"{error.strerror or error}.")
    except UnicodeError:
        yield Unread("", NOT_UTF8)


def _read_binary(path: Path, stream: io.BufferedReader, head: bytes) -> Iterator[Item]:
    from cotscope.importers.inspect_ai import read_archive
    from cotscope.importers.llm_log import read_database

    with _on_disk(path, stream) as file:
        yield from read_archive(file) if head.startswith(_ZIP) else read_database(file)


@contextmanager
def _on_disk(path: Path, stream: io.BufferedReader) -> Iterator[Path]:
    """An archive or a database cannot be read from a pipe."""
    if path != STANDARD_INPUT and path.is_file():
        yield path
        return
    with tempfile.TemporaryDirectory() as folder:
        with (copy := Path(folder, "input")).open("wb") as target:
            shutil.copyfileobj(stream, target)
        yield copy


def _told_apart(items: Iterator[Item]) -> Iterator[Item]:
    """Identical traces in one file are separate samples, and statistics need each of them."""
    seen: Counter[str] = Counter()
    for item in items:
        if isinstance(item, Entry) and not item.named:
            seen[item.trace.id] += 1
            if (count := seen[item.trace.id]) > 1:
                item = replace(item, trace=replace(item.trace, id=f"{item.trace.id}-{count}"))
        yield item


def _read_json(text: io.TextIOWrapper) -> Iterator[Item]:
    for document in read_documents(text):
        if isinstance(document, Unread):
            yield document
        else:
            yield from _read_value(*document)


def _read_value(place: str, value: Any) -> Iterator[Item]:
    if isinstance(value, dict) and "eval" in value and "messages" not in value:
        from cotscope.importers.inspect_ai import read_log

        yield from read_log(value)
    elif isinstance(value, list) and value and isinstance(value[0], dict) and "role" in value[0]:
        yield from attempt(place, read_trace, {"messages": value})
    else:
        yield from attempt(place, read_trace, value)
