"""`cotscope doctor`."""

from typing import TYPE_CHECKING, Annotated

import typer

from cotscope.cli.common import JsonOption, print_json
from cotscope.errors import UsageError

if TYPE_CHECKING:
    from cotscope.providers.health import Check


def doctor_command(
    models: Annotated[
        list[str] | None,
        typer.Option("--model", metavar="MODEL", help="Send this model one short request. Repeatable."),
    ] = None,
    base_url: Annotated[
        str | None, typer.Option("--base-url", metavar="URL", help="The server that runs --model.")
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Say which providers are usable, and how to enable the others."""
    import asyncio
    from dataclasses import asdict

    from cotscope.experiments.sweep import axis
    from cotscope.providers.health import survey, try_model

    if base_url and not models:
        raise UsageError("--base-url needs a model to try, such as --model openai/ID.")
    tried = [asyncio.run(try_model(model, base_url)) for model in axis("--model", models)]
    checks = tried or asyncio.run(survey())
    if as_json:
        for check in checks:
            print_json(asdict(check))
    else:
        _draw(checks)
    if not all(check.ready for check in tried):
        raise typer.Exit(1)


def _draw(checks: "list[Check]") -> None:
    from cotscope.render.lines import indent, paragraph, piece, spaced
    from cotscope.render.terminal import make_console, page_width, print_lines

    console = make_console()
    entries = (
        [
            (
                piece(f"{check.name}: ", "strong"),
                piece("ready", "right") if check.ready else piece("not ready", "doubt"),
            ),
            *indent(paragraph(check.detail, page_width(console) - 2)),
        ]
        for check in checks
    )
    print_lines(console, spaced(*entries))
