"""`cotscope train`."""

import shlex
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, cast

import typer

from cotscope.cli import common
from cotscope.cli.probing import DeviceOption, need_torch
from cotscope.errors import UsageError, refuse_unknown

if TYPE_CHECKING:
    from cotscope.training.folder import Training
    from cotscope.training.loop import Evaluation


def _number(help: str, least: int, most: int) -> Any:
    return typer.Option(metavar="N", help=help, min=least, max=most)


def train_command(
    method: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="sft, icot or running-sum. Repeatable. Default: all three."),
    ] = None,
    size: Annotated[
        str | None, typer.Option(metavar="DIGITS", help="Of the operands, such as 4 or 3x2. Default: 3x2.")
    ] = None,
    steps: Annotated[int | None, _number("Steps for each method. Default: 10,000.", 1, 10**9)] = None,
    width: Annotated[int | None, _number("The model's width. Default: 64.", 8, 4096)] = None,
    seed: Annotated[int | None, _number("Seeds the weights and the problems. Default: 0.", 0, 2**32)] = None,
    preset: Annotated[
        Literal["laptop", "paper"] | None,
        typer.Option(metavar="NAME", help="laptop, or paper: 4x4 digits at width 768, for a GPU."),
    ] = None,
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FOLDER", help="Where the models go.")
    ] = Path("trained"),
    figure: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also draw the curves, as a .png or .svg.")
    ] = None,
    resume: Annotated[bool, typer.Option("--resume", help="Go on with the training in FOLDER.")] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only say how long it would take.")] = False,
    device: DeviceOption = None,
    force: common.ForceOption = False,
    as_json: common.JsonOption = False,
    db: common.DbOption = common.DEFAULT_DB,
) -> None:
    """Train tiny models to multiply, and watch which digits each method learns."""
    from cotscope.experiments.sweep import axis
    from cotscope.training.folder import Training, refuse_used, stored_training
    from cotscope.training.recipe import METHODS, PRESETS, Method, Size

    methods = cast(tuple[Method, ...], axis("--method", method))
    refuse_unknown("method", methods, METHODS)
    if width and width % 4:
        raise UsageError("--width must be a multiple of 4, the number of heads.")
    given: dict[str, Any] = {"size": size and Size.parse(size), "steps": steps, "width": width, "seed": seed}
    earlier = stored_training(output) if resume else Training(PRESETS["laptop"], METHODS)
    recipe = replace(
        PRESETS[preset] if preset else earlier.recipe,
        **{name: value for name, value in given.items() if value not in (None, "")},
    )
    training = Training(recipe, tuple(dict.fromkeys(methods)) or earlier.methods)
    if not resume:
        refuse_used(output)
    elif training != earlier:
        raise UsageError(f"The training in {output} has other settings. Give --resume and -o alone.")
    need_torch("Training")
    if figure:
        from cotscope.report.style import check_figure_path

        check_figure_path(figure, force=force)
    _carry_out(training, output, device, db, figure, resume=resume, dry_run=dry_run, as_json=as_json)


def _carry_out(
    training: "Training",
    output: Path,
    device_name: str | None,
    db: Path,
    figure: Path | None,
    *,
    resume: bool,
    dry_run: bool,
    as_json: bool,
) -> None:
    from cotscope.render.probe import measurement_lines
    from cotscope.render.terminal import make_console, page_width, print_lines
    from cotscope.render.training import duration, live_training
    from cotscope.store.probe_results import save_result
    from cotscope.training.curves import learning_curves
    from cotscope.training.device import choose_device
    from cotscope.training.folder import begin, held
    from cotscope.training.loop import seconds_left, train, use_threads_for

    recipe, device = training.recipe, choose_device(device_name)
    use_threads_for(recipe)
    common.note(
        f"{', '.join(training.methods)}: {recipe.steps:,} steps each on {recipe.size} digits, at width "
        f"{recipe.width}. On this {device.type}: about {duration(seconds_left(training, output, device))}."
    )
    if dry_run:
        return
    evaluations: list[Evaluation] = []
    with common.database(db, create=True, rediagnose=False) as store, held(output):
        if not resume:
            begin(output, training)
        try:
            with live_training(training.methods, recipe.steps) as display:
                for method in training.methods:
                    folder = training.model_folder(output, method)
                    for evaluation in train(recipe, method, folder, device, display.stepper(method)):
                        evaluations.append(evaluation)
                        display.show(evaluation)
                        if as_json:
                            common.print_json(evaluation)
        except KeyboardInterrupt:
            common.note(f"Interrupted. `cotscope train --resume -o {shlex.quote(str(output))}` goes on.")
            raise
        curves, name = learning_curves(recipe, evaluations), f"local/{output}"
        save_result(store, name, curves, once=True)
    if not as_json:
        console = make_console()
        print_lines(console, measurement_lines(curves, name, page_width(console)))
    if figure:
        from cotscope.report.probe_chart import save_measurements

        save_measurements({name: curves}, figure, force=True)
    models = (f"local/{training.model_folder(output, method)}" for method in training.methods)
    common.note(f"Models for `trace` and `probe`: {', '.join(models)}")
