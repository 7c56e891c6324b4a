"""`cotscope import` and `cotscope export`."""

import sys
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from cotscope.cli import common
from cotscope.cli.check import Described, FilesArgument, finish_reading
from cotscope.cli.common import DEFAULT_DB, DbOption, ForceOption, JsonOption, database, note
from cotscope.cli.filters import Filters, nothing_found
from cotscope.errors import CotscopeError

if TYPE_CHECKING:
    from collections import Counter
    from collections.abc import Iterable, Iterator

    from cotscope.importers.entries import Entry
    from cotscope.importers.merge import Fate


@common.taking(Described)
def import_command(
    described: Described, files: FilesArgument, db: DbOption = DEFAULT_DB, as_json: JsonOption = False
) -> None:
    """Bring traces into the database, as a run. Importing twice adds nothing."""
    from collections import Counter
    from typing import get_args

    from cotscope.importers.labels import Agreement
    from cotscope.importers.merge import Fate, Merge
    from cotscope.store.run_names import import_run

    reading = described.read(files)
    entries = iter(reading)
    fates: Counter[Fate] = Counter()
    agreement, run, probes = Agreement(), None, 0
    # With nothing to store, no database is made.
    if (first := list(islice(entries, 1))) or reading.probes:
        with database(db, create=True, rediagnose=False) as store:
            merge = Merge(store, import_run(files), fates)
            merge.add(_tracked(chain(first, entries)), agreement.add)
            run, probes = merge.run.id if merge.run else None, merge.add_probes(reading.probes)
    if as_json:
        counts = {fate: fates[fate] for fate in get_args(Fate)} | {"unread": reading.unread}
        common.print_json(counts | {"probes": probes, "disagreements": agreement.differing, "run": run})
    else:
        print(*_imported(fates, db, run, probes), *agreement.sentences(), sep="\n")
    finish_reading(reading, files)


def _tracked(entries: "Iterable[Entry]") -> "Iterator[Entry]":
    """With a running count, where standard error is a terminal."""
    if not sys.stderr.isatty():
        yield from entries
        return
    from rich.console import Console
    from rich.progress import Progress, SpinnerColumn

    columns = (SpinnerColumn(), "Importing: {task.completed:,.0f} traces")
    with Progress(*columns, console=Console(stderr=True), transient=True) as progress:
        yield from progress.track(entries)


def _imported(fates: "Counter[Fate]", db: Path, run: str | None, probes: int) -> list[str]:
    from cotscope.wording import counted

    named = f", as run {run}" if run else ""
    remarks = {
        "Already there": fates["present"],
        "Given a suffix, since a different trace has the id": fates["renamed"],
        "In place of an errored attempt": fates["replaced"],
        "Results of probes and training": probes,
    }
    return [
        f"Imported {counted(fates.total() - fates['present'], 'trace')} into {db}{named}.",
        *(f"{remark}: {count:,}." for remark, count in remarks.items() if count),
    ]


@common.taking(Filters)
def export_command(
    filters: Filters,
    ids: common.IdsArgument = None,
    output: Annotated[
        Path | None,
        typer.Option(
            "--output", "-o", metavar="FILE", help="Gzipped if it ends in .gz. Default: standard output."
        ),
    ] = None,
    force: ForceOption = False,
    db: DbOption = DEFAULT_DB,
    as_json: Annotated[
        bool, typer.Option("--json", help="Changes nothing: an export is JSON Lines.")
    ] = False,
) -> None:
    """Write stored traces as trace JSONL, which `import` reads back whole."""
    import gzip
    from contextlib import nullcontext

    from cotscope.importers.export import export_lines
    from cotscope.report.output import refuse_existing, replacing
    from cotscope.store.probe_rows import stored_probes
    from cotscope.wording import counted

    with database(db, rediagnose=bool(filters.outcome or filters.kind)) as store:
        where = filters.resolve(store, ids)
        total = store.count(where)
        whole = total == store.count()
        probes = sum(whole or probe["model"] in where.models for probe in stored_probes(store))
        runs = [run.id for run in store.runs()] if whole else where.runs
        lines = export_lines(
            store, store.traces(where), every_probe=whole, probed_models=where.models, whole_runs=runs
        )
        if output is None or output == Path("-"):
            sys.stdout.writelines(lines)
            if not (total or probes):
                note(nothing_found(store, where))
            return
        if not (total or probes):
            raise CotscopeError(f"{nothing_found(store, where)} Nothing was written.")
        refuse_existing([output], force=force)
        with (
            replacing(output) as file,
            gzip.GzipFile("", "wb", fileobj=file) if output.suffix == ".gz" else nullcontext(file) as stream,
        ):
            stream.writelines(line.encode() for line in lines)
        note(f"Wrote {counted(total, 'trace')} to {output}.")
