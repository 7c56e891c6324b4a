"""`cotscope tasks`."""

from typing import Annotated

import typer

from cotscope.cli.common import JsonOption, print_json


def tasks_command(
    name: Annotated[
        str | None,
        typer.Argument(metavar="NAME", help="Show this task or preset in full, with an example."),
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """List the tasks, with their sizes, options and presets."""
    from cotscope.tasks import PRESETS, TASKS
    from cotscope.tasks.describe import describe

    entries = [describe(each) for each in ([name] if name else [*TASKS, *PRESETS])]
    if as_json:
        for entry in entries:
            print_json(entry._asdict())
        return

    from cotscope.render.tasks import task_details, task_list
    from cotscope.render.terminal import make_console, page_width, print_lines

    console = make_console()
    width = page_width(console)
    print_lines(console, task_details(entries[0], width) if name else task_list(entries, width))
