"""`cotscope report`."""

from pathlib import Path
from typing import Annotated

import typer

from cotscope.cli import common
from cotscope.cli.filters import Filters, nothing_found
from cotscope.errors import CotscopeError


@common.taking(Filters)
def report_command(
    filters: Filters,
    output: Annotated[
        Path,
        typer.Option("--output", "-o", metavar="FILE", help="A .md or .html page, or a .png or .svg image."),
    ],
    ids: common.IdsArgument = None,
    chart: Annotated[
        str | None,
        typer.Option(
            metavar="NAME", help="Draw accuracy, positions or causes, and not a card of one failure."
        ),
    ] = None,
    title: Annotated[str | None, typer.Option(metavar="TEXT", help="The title of a page or a chart.")] = None,
    limit: Annotated[
        int | None,
        typer.Option(
            min=0, metavar="N", help="The most traces on a page. Default: 20, or all that you picked."
        ),
    ] = None,
    jsonl: Annotated[
        bool, typer.Option("--jsonl", help="Write the traces beside it, for `cotscope check`.")
    ] = False,
    force: common.ForceOption = False,
    db: common.DbOption = common.DEFAULT_DB,
    as_json: common.JsonOption = False,
) -> None:
    """Write evidence fit to publish: a page, a card of one failure, or a chart."""
    from cotscope.report.write import check_request, write_report

    check_request(output, chart, title, limit)
    with common.database(db) as store:
        where = filters.resolve(store, ids)
        if not store.ids(where, limit=1):
            raise CotscopeError(nothing_found(store, where))
        paths = write_report(
            store, where, output, force=force, jsonl=jsonl, chart=chart, limit=limit, title=title
        )
    for path in paths:
        if as_json:
            common.print_json({"path": str(path)})
        else:
            common.note(f"Wrote {path}")
