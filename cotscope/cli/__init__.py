"""The command line. Commands import their machinery when they run, which keeps --help quick."""

import sys
from importlib import import_module
from typing import Annotated

import typer

from cotscope.cli.common import note
from cotscope.errors import CotscopeError, UsageError
from cotscope.version import VERSION

app = typer.Typer(
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)

_COMMANDS = {
    "Run": ["trace:trace", "sweep:sweep", "tasks:tasks", "demo:demo", "doctor:doctor"],
    "Read": ["list:list", "show:show", "browse:browse", "stats:stats", "report:report"],
    "Traces from elsewhere": ["check:check", "transfer:import", "transfer:export"],
    "Ask why": ["interventions:repair", "interventions:perturb", "interventions:shrink"],
}
for _panel, _entries in _COMMANDS.items():
    for _entry in _entries:
        _module, _name = _entry.split(":")
        try:
            _function = getattr(import_module(f"cotscope.cli.{_module}"), f"{_name}_command")
        except Exception as _error:
            if _name in sys.argv[1:2]:
                raise
            continue
        app.command(_name, rich_help_panel=_panel)(_function)
try:
    app.add_typer(import_module("cotscope.cli.probe").probe_app, name="probe", rich_help_panel="Ask why")
except Exception:
    if "probe" in sys.argv[1:2]:
        raise


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"cotscope {VERSION}")
        raise typer.Exit


@app.callback()
def cotscope(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """Find the digit where a language model's reasoning or tool use went wrong."""


def main() -> None:
    try:
        app(prog_name="cotscope")
    except CotscopeError as error:
        note(f"Error: {error}")
        sys.exit(2 if isinstance(error, UsageError) else 1)
    except OSError as error:
        note(f"Error: {error.filename or 'Output failed'}: {error.strerror or error}.")
        sys.exit(1)
