"""cotscope probe: look inside an open model."""

from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from cotscope.cli.common import TraceArgument, taking
from cotscope.cli.help import Command, Group
from cotscope.cli.probing import Options, TorchOptions, carry_out, load, progress, refuse_other_kind, stored
from cotscope.errors import UsageError

if TYPE_CHECKING:
    from cotscope.panels import Measurement

probe_command = typer.Typer(cls=Group, no_args_is_help=True, help="Look inside an open model.")


def _number(flag: str, help: str, least: int, most: int) -> Any:
    return typer.Option(flag, metavar="N", help=help, min=least, max=most)


SeedOption = Annotated[int, _number("--seed", "Seeds whatever is drawn at random.", 0, 2**32)]
PrecisionOption = Annotated[
    Literal["float32", "bfloat16"],
    typer.Option(metavar="NAME", help="What the model computes in: float32 or bfloat16."),
]
MaxSizeOption = Annotated[int, _number("--max-size", "Digits in the longest sequence.", 8, 8192)]


@dataclass(frozen=True, kw_only=True)
class Collapse(TorchOptions):
    max_size: MaxSizeOption = 256
    seed: SeedOption = 0


@probe_command.command("collapse", cls=Command)
@taking(Collapse)
def collapse(options: Collapse) -> None:
    """Can the model tell a sequence from the same one with a digit more?"""

    def measure(folder: Path) -> "Measurement":
        from cotscope.probes.collapse import measure

        return measure(
            lambda precision: load(folder, precision, options), options.max_size, options.seed, progress
        )

    carry_out(options, measure)


@dataclass(frozen=True, kw_only=True)
class Squashing(TorchOptions):
    size: Annotated[int, _number("--size", "Digits in the sequence.", 8, 1024)] = 60
    directions: Annotated[
        int, _number("--directions", "Gradients to average. More is steadier.", 1, 10**5)
    ] = 12
    seed: SeedOption = 0


@probe_command.command("squashing", cls=Command)
@taking(Squashing)
def squashing(options: Squashing) -> None:
    """How sensitive is the last token to each digit before it?"""

    def measure(folder: Path) -> "Measurement":
        from cotscope.probes.squashing import measure

        return measure(
            load(folder, "float32", options), options.size, options.directions, options.seed, progress
        )

    carry_out(options, measure)


@dataclass(frozen=True, kw_only=True)
class Softmax(TorchOptions):
    max_size: MaxSizeOption = 512
    precision: PrecisionOption = "float32"


@probe_command.command("softmax", cls=Command)
@taking(Softmax)
def softmax(options: Softmax) -> None:
    """Does attention to the one odd digit thin out as a sequence grows?"""

    def measure(folder: Path) -> "Measurement":
        from cotscope.probes.softmax import measure

        return measure(load(folder, options.precision, options), options.max_size, progress)

    carry_out(options, measure)


@dataclass(frozen=True, kw_only=True)
class RunningSums(TorchOptions):
    size: Annotated[int, _number("--size", "Digits in each operand. A trained model has its own.", 2, 8)] = 4
    count: Annotated[
        int | None,
        _number("-n", "Problems; a quarter are held out. Default: 200, or 1,000 if trained.", 20, 2000),
    ] = None
    seed: SeedOption = 0
    precision: PrecisionOption = "float32"


@probe_command.command("running-sums", cls=Command)
@taking(RunningSums)
def running_sums(options: RunningSums) -> None:
    """Can a multiplication's running sums be read from the hidden states?"""

    def measure(folder: Path) -> "Measurement":
        from cotscope.probes.running_sums import measure

        subject = load(folder, options.precision, options)
        count = options.count or (1000 if subject.trained_size else 200)
        return measure(subject, options.size, count, options.seed, progress)

    carry_out(options, measure, admits="either")


@dataclass(frozen=True, kw_only=True)
class OfTrained(TorchOptions):
    count: Annotated[int, _number("-n", "Held-out problems.", 20, 5000)] = 1000
    seed: SeedOption = 0


def _add_probe_of_trained(name: str, question: str) -> None:
    @probe_command.command(name, cls=Command, help=question)
    @taking(OfTrained)
    def command(options: OfTrained) -> None:
        def measure(folder: Path) -> "Measurement":
            probe = import_module(f"cotscope.probes.{name.replace('-', '_')}")
            subject = load(folder, "float32", options)
            measurement: Measurement = probe.measure(subject, options.count, options.seed)
            return measurement

        carry_out(options, measure, admits="trained")


_add_probe_of_trained("attribution", "Which operand digits does each digit of a product depend on?")
_add_probe_of_trained("attention-tree", "Are digit pairs cached in one layer and fetched in the next?")
_add_probe_of_trained("fourier", "Are the digits laid out on a few Fourier frequencies?")
_add_probe_of_trained("minkowski", "Is a head's output the sum of a vector for each of two digits?")


@dataclass(frozen=True, kw_only=True)
class Tokens(Options):
    trace_id: Annotated[
        str | None,
        typer.Argument(metavar="ID", help="A trace: its operands and its faults."),
    ] = None
    task: Annotated[
        str | None, typer.Option(metavar="NAME", help="Or a task's first problem. Default: sum60.")
    ] = None
    text: Annotated[
        str | None, typer.Option("--text", metavar="TEXT", help="Or the numbers in this text.")
    ] = None


@probe_command.command("tokens", cls=Command)
@taking(Tokens)
def tokens(options: Tokens) -> None:
    """How are the operands split, and is a fault on a token boundary? Needs no torch."""
    from cotscope.probes.tokens import load_tokenizer, measure_text, measure_trace
    from cotscope.tasks import problem_set

    if sum(given is not None for given in (options.trace_id, options.task, options.text)) > 1:
        raise UsageError("Give only one of a trace's ID, --task and --text.")
    if options.trace_id is not None:
        result = stored(options.db, options.trace_id)
        carry_out(options, lambda folder: measure_trace(load_tokenizer(folder), result), result)
    elif options.text is not None:
        carry_out(options, lambda folder: measure_text(load_tokenizer(folder), options.text or ""))
    else:
        problem = next(problem_set(options.task or "sum60").problems(1)).problem
        carry_out(
            options, lambda folder: measure_text(load_tokenizer(folder), problem.question, problem.operands)
        )


@dataclass(frozen=True, kw_only=True)
class Replay(TorchOptions):
    trace_id: TraceArgument
    precision: PrecisionOption = "float32"


@probe_command.command("trace", cls=Command)
@taking(Replay)
def trace(options: Replay) -> None:
    """Replay a local trace: how likely was the wrong digit, and what was attended to?"""
    from cotscope.probes.moment import find_moment

    result = stored(options.db, options.trace_id)
    refuse_other_kind(result.trace.model or "", "chat")
    moment = find_moment(result)

    def measure(folder: Path) -> "Measurement":
        from cotscope.probes.replay import measure

        return measure(load(folder, options.precision, options), moment, result.trace)

    carry_out(options, measure, result)
