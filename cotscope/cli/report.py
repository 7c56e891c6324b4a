"""`cotscope report`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from cotscope.cli import common
from cotscope.cli.filters import Filters, nothing_found
from cotscope.errors import CotscopeError
from cotscope.wording import counted

if TYPE_CHECKING:
    from cotscope.report.write import Report

TitleOption = Annotated[str | None, typer.Option(metavar="TEXT", help="Your own title or headline.")]
RenameOption = Annotated[
    list[str] | None, typer.Option(metavar="MODEL=NAME", help="Call a model by another name. Repeatable.")
]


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
            metavar="NAME",
            help="In place of a card: accuracy, paired, causes, slips, grid, positions, answers or bisect.",
        ),
    ] = None,
    title: TitleOption = None,
    subtitle: Annotated[str | None, typer.Option(metavar="TEXT", help="A chart's subtitle.")] = None,
    rename: RenameOption = None,
    limit: Annotated[
        int | None,
        typer.Option(
            min=0, metavar="N", help="The most traces on a page. Default: 20, or all that you picked."
        ),
    ] = None,
    provenance: Annotated[
        bool, typer.Option("--provenance", help="Print all of how it was run on the image itself.")
    ] = False,
    csv: Annotated[bool, typer.Option("--csv", help="Write each chart's data beside it.")] = False,
    jsonl: Annotated[
        bool, typer.Option("--jsonl", help="Write the traces beside it, for `cotscope check`.")
    ] = False,
    force: common.ForceOption = False,
    db: common.DbOption = common.DEFAULT_DB,
    as_json: common.JsonOption = False,
) -> None:
    """Write evidence fit to publish: a page, a card of one failure, or a chart."""
    from cotscope.report.probes import probes_of
    from cotscope.report.write import Request, write_report

    request = Request(output, chart, title, limit, rename or (), provenance, jsonl, csv, force, subtitle)
    with common.database(db) as store:
        where = filters.resolve(store, ids)
        if not (store.ids(where, limit=1) or (request.is_page and probes_of(store, where, ()))):
            raise CotscopeError(nothing_found(store, where))
        print_written(write_report(store, where, request), as_json)


def print_written(report: "Report", as_json: bool) -> None:
    for path in report.paths:
        alt = report.alts.get(path)
        if as_json:
            common.print_json({"path": str(path)} | ({"alt": alt} if alt else {}))
        else:
            common.note(
                f"Wrote {path}" + (f"\nAlt text: {alt}" if path == report.request.path and alt else "")
            )
    if report.passed_over:
        more = counted(report.passed_over, "more such chart")
        common.note(f"These traces would give {more}. Choose one with --task, --mode or --model.")
