"""A finished trace may have been paid for, so one that the database will not take is saved elsewhere."""

import shlex
import sys
import tempfile
from pathlib import Path

from cotscope.result import Result
from cotscope.store import Store
from cotscope.store.connection import StoreError
from cotscope.trace import Trace


def store_or_rescue(store: Store, result: Result) -> None:
    try:
        store.add(result)
    except StoreError as error:
        place, source = _rescue(result.trace)
        command = shlex.join(["cotscope", "import", source, "--db", str(store.path)])
        raise StoreError(
            f"{error}\nThe trace that it did not take is {place}. Store it with: {command}"
        ) from error


def _rescue(trace: Trace) -> tuple[str, str]:
    from cotscope.importers.export import export_line

    line = export_line(trace)
    try:
        path = Path(tempfile.gettempdir(), f"cotscope-{trace.id}.jsonl")
        with path.open("x", encoding="utf-8") as file:
            print(line, file=file)
    except OSError:
        print(line, file=sys.stderr)
        return "the line of JSON above", "FILE"
    return f"in {path}", str(path)
