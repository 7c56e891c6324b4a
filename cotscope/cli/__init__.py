"""The command line. Commands import their machinery when they run, which keeps --help quick."""

import atexit
import gc
import io
import sys
from collections.abc import Callable
from typing import Annotated

import typer

from cotscope.cli.browse import browse_command
from cotscope.cli.check import check_command
from cotscope.cli.common import note
from cotscope.cli.demo import demo_command
from cotscope.cli.doctor import doctor_command
from cotscope.cli.interventions import perturb_command, repair_command, shrink_command
from cotscope.cli.list import list_command
from cotscope.cli.probe import probe_app
from cotscope.cli.report import report_command
from cotscope.cli.show import show_command
from cotscope.cli.stats import stats_command
from cotscope.cli.sweep import sweep_command
from cotscope.cli.tasks import tasks_command
from cotscope.cli.trace import trace_command
from cotscope.cli.transfer import export_command, import_command
from cotscope.errors import CotscopeError, UsageError
from cotscope.version import VERSION

_PANELS: dict[str, tuple[Callable[..., None], ...]] = {
    "Run": (trace_command, sweep_command, tasks_command, demo_command, doctor_command),
    "Read": (list_command, show_command, browse_command, stats_command, report_command),
    "Traces from elsewhere": (check_command, import_command, export_command),
    "Ask why": (repair_command, perturb_command, shrink_command),
}

app = typer.Typer(
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for _panel, _commands in _PANELS.items():
    for _command in _commands:
        app.command(_command.__name__.removesuffix("_command"), rich_help_panel=_panel)(_command)
app.add_typer(probe_app, name="probe", rich_help_panel="Ask why")


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"cotscope {VERSION}")
        raise typer.Exit


@app.callback()
def cotscope(
    version: Annotated[
        bool,
        typer.Option(
            "--version", metavar="", callback=_print_version, is_eager=True, help="Print the version."
        ),
    ] = False,
) -> None:
    """Find the digit where a language model's reasoning or tool use went wrong."""


def main() -> None:
    # Most of what a command allocates is imports, which stay alive. Scanning them for garbage, as they
    # load and again at exit, took a tenth or more of its time.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # Redirected output on Windows has a legacy code page.
    try:
        app(prog_name="cotscope")
    except CotscopeError as error:
        note(f"Error: {error}")
        sys.exit(2 if isinstance(error, UsageError) else 1)
    except OSError as error:
        note(f"Error: {error.filename or 'Output failed'}: {error.strerror or error}.")
        sys.exit(1)
