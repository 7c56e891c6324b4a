"""`cotscope trace`."""

from dataclasses import dataclass
from typing import Annotated

from cotscope.cli.common import option, taking
from cotscope.cli.run_options import MODEL, PROBLEMS, RunOptions, task_option


@dataclass(frozen=True, kw_only=True)
class TraceOptions(RunOptions):
    task: Annotated[str | None, task_option("Such as sum60; `cotscope tasks` lists them.")] = None
    n: Annotated[
        int | None,
        option(PROBLEMS, "-n", "N", "How many problems. Default: 1, or a whole file.", min=1, max=10**6),
    ] = None
    size: Annotated[
        str | None, option(PROBLEMS, "--size", "N", "Digits, terms or items, as the task counts.")
    ] = None
    pattern: Annotated[str | None, option(PROBLEMS, "--pattern", "NAME", "The look of the operands.")] = None
    separator: Annotated[str | None, option(PROBLEMS, "--separator", "NAME", "none, comma or space.")] = None
    position: Annotated[
        str | None, option(PROBLEMS, "--position", "WHICH", "For recall: last, first, random or a number.")
    ] = None
    hint: Annotated[str | None, option(PROBLEMS, "--hint", "WORD", "For recall: no or yes.")] = None
    question: Annotated[
        str | None, option(PROBLEMS, "--question", "TEXT", "Your own wording, in place of a task.")
    ] = None
    expected: Annotated[str | None, option(PROBLEMS, "--expected", "VALUE", "The answer to --question.")] = (
        None
    )
    effort: Annotated[
        str | None, option(MODEL, "--effort", "LEVEL", "For --mode think, such as low or high.")
    ] = None


@taking(TraceOptions)
def trace_command(options: TraceOptions) -> None:
    """Run a task in each mode, store the traces and show where they went wrong."""
    from cotscope.cli.running import run_command

    run_command("trace", options)
