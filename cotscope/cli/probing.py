"""What the probe commands share: choosing the model, and storing and drawing a measurement."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from cotscope.cli.common import (
    DEFAULT_DB,
    DbOption,
    ForceOption,
    JsonOption,
    database,
    note,
    print_json,
    track,
)
from cotscope.errors import CotscopeError, UsageError

if TYPE_CHECKING:
    from cotscope.panels import Measurement
    from cotscope.probes.subject import Subject
    from cotscope.result import Result


@dataclass(frozen=True, kw_only=True)
class Options:
    model: Annotated[
        list[str] | None,
        typer.Option(
            "--model",
            metavar="MODEL",
            help="local/HUB_ID_OR_FOLDER. Repeatable. "
            "Default: the trace's, COTSCOPE_MODEL or the embedded model.",
        ),
    ] = None
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="Also write a .png or .svg figure.")
    ] = None
    force: ForceOption = False
    db: DbOption = DEFAULT_DB
    json: JsonOption = False


DeviceOption = Annotated[
    str | None, typer.Option(metavar="NAME", help="Such as cpu or cuda:1. Default: a GPU if there is one.")
]


@dataclass(frozen=True, kw_only=True)
class TorchOptions(Options):
    device: DeviceOption = None


def need_torch(what: str) -> None:
    if not (find_spec("torch") and find_spec("transformers")):
        raise CotscopeError(
            f'{what} needs torch and transformers: run `pip install ".[probe]"` in the cotscope checkout.'
        )


def carry_out(
    options: Options,
    measure: Callable[[Path], "Measurement"],
    of: "Result | None" = None,
    *,
    admits: Literal["chat", "trained", "either"] = "chat",
) -> None:
    """What can be refused is refused before the slow work."""
    from cotscope.providers.hub import model_folder
    from cotscope.store.probe_results import save_result

    needs_torch = isinstance(options, TorchOptions)
    models = [_choose_model(given, of) for given in options.model or [""]]
    if needs_torch:
        need_torch("This probe")
    for model in models:
        refuse_other_kind(model, admits)
    if options.output:
        from cotscope.report.style import check_figure_path

        check_figure_path(options.output, force=options.force)
    folders = {model: model_folder(model.removeprefix("local/"), weights=needs_torch) for model in models}
    measurements, numbers = {}, []
    with database(options.db, create=True, rediagnose=False) as store:
        for model, folder in folders.items():
            measurement = measure(folder)
            if of and of.trace.model != model:
                caveat = (
                    f"The trace is from {of.trace.model or 'an unknown model'}, and this measures another."
                )
                measurement = replace(measurement, notes=(caveat, *measurement.notes))
            numbers.append(str(save_result(store, model, measurement, of.trace.id if of else None)))
            measurements[model] = measurement
    _print(measurements, options.json)
    if options.output:
        from cotscope.report.probe_chart import save_measurements

        save_measurements(measurements, options.output, force=options.force)
    wrote = f" Wrote {options.output}." * bool(options.output)
    note(f"Stored as probe {', '.join(numbers)} in {options.db}.{wrote}")


def refuse_other_kind(model: str, admits: str) -> None:
    from cotscope.training.folder import refuse_whole_training, trained_size

    refuse_whole_training(model)
    if admits == "trained" and not trained_size(model):
        raise UsageError(
            f"This probe needs a model that `cotscope train` made, and {model} is not one. "
            "Give --model local/FOLDER, such as local/trained/icot."
        )
    if admits == "chat" and trained_size(model):
        raise UsageError(
            f"{model} reads only products, and this probe needs a chat model. "
            "Try running-sums, attribution, attention-tree, fourier or minkowski."
        )


def _print(measurements: "Mapping[str, Measurement]", as_json: bool) -> None:
    from cotscope.render.lines import spaced
    from cotscope.render.probe import measurement_lines
    from cotscope.render.terminal import make_console, page_width, print_lines

    if as_json:
        for model, measurement in measurements.items():
            for row in measurement.rows:
                print_json({"probe": measurement.probe, "model": model, **row})
        note("\n".join(dict.fromkeys(remark for each in measurements.values() for remark in each.remarks)))
    else:
        console = make_console()
        pages = (measurement_lines(each, model, page_width(console)) for model, each in measurements.items())
        print_lines(console, spaced(*pages))


def _choose_model(given: str, of: "Result | None") -> str:
    from cotscope.providers import DEFAULT_MODEL

    model = given or (of.trace.model if of else os.environ.get("COTSCOPE_MODEL") or DEFAULT_MODEL)
    if not model or not model.startswith("local/") or model == "local/":
        raise UsageError(
            f"A probe needs a model's own files, and {model or 'this trace'} names none. "
            "Give --model local/HUB_ID_OR_FOLDER."
        )
    return model


def stored(db: Path, prefix: str) -> "Result":
    from cotscope.result import Result

    with database(db, rediagnose=False) as store:
        return Result.of(store.get(store.resolve(prefix)))


def load(folder: Path, precision: str, options: TorchOptions) -> "Subject":
    from cotscope.probes.subject import Subject

    return Subject.load(folder, precision, options.device)


def progress(steps: Sequence[Any]) -> Iterable[Any]:
    return track(steps, "Measuring")
