"""`cotscope stats`."""

import sys
from dataclasses import replace
from typing import TYPE_CHECKING, Annotated

import typer

from cotscope.cli import common, filters
from cotscope.errors import UsageError

if TYPE_CHECKING:
    from cotscope.store import Filter, Store


def stats_command(
    task: filters.TaskFilter = None,
    model: filters.ModelFilter = None,
    mode: filters.ModeFilter = None,
    size: filters.SizeFilter = None,
    run: filters.RunFilter = None,
    demo: Annotated[
        bool,
        typer.Option("--demo", help="The demo traces instead of your own.", rich_help_panel="Filters"),
    ] = False,
    as_json: common.JsonOption = False,
    as_csv: Annotated[bool, typer.Option("--csv", help="Print the same rows as CSV.")] = False,
    paired: Annotated[
        bool,
        typer.Option("--paired", help="Only the paired differences, at each size as well as pooled."),
    ] = False,
    db: common.DbOption = common.DEFAULT_DB,
) -> None:
    """Summarise accuracy by size, compare modes and models, and show where errors enter."""
    from cotscope.render.words import DEMO_CAVEAT
    from cotscope.statistics.paired import compare
    from cotscope.statistics.rows import cell_row, comparison_row, write_csv
    from cotscope.statistics.summary import own_traces, summarise

    if as_json and as_csv:
        raise UsageError("Give --json or --csv, not both.")
    with common.database(db) as store:
        where = own_traces(
            filters.Filters(task=task, model=model, mode=mode, size=size, run=run, demo=demo).resolve(store)
        )
        summary = summarise(store, where)
        if not summary.cells:
            common.note(_why_nothing(store, where))
            return

    if demo:
        common.note(DEMO_CAVEAT)
    comparisons = (
        compare(summary) + [pair for pair in compare(summary, by_size=True) if pair.size] if paired else []
    )
    if paired and not comparisons:
        common.note("Nothing is paired: no problem was scored under two modes, models or separators.")
        return
    rows = map(comparison_row, comparisons) if paired else map(cell_row, summary.cells)
    if as_csv:
        write_csv(rows, sys.stdout)
    elif as_json:
        for row in rows:
            common.print_json(row)
    else:
        from cotscope.render.stats import comparison_sections, stats_lines
        from cotscope.render.terminal import make_console, page_width, print_lines

        console = make_console()
        width = page_width(console)
        print_lines(
            console, comparison_sections(comparisons, width) if paired else stats_lines(summary, width)
        )


def _why_nothing(store: "Store", where: "Filter") -> str:
    if store.ids(replace(where, children=True), limit=1):
        return "Only interventions match, and statistics leave them out. `cotscope list` shows them."
    if store.ids(replace(where, demo=True), limit=1):
        return "Only demo traces match, and they stay out of your statistics. Add --demo to see theirs."
    return filters.nothing_found(store, where)
