"""`cotscope train`."""

import shlex
from contextlib import ExitStack, closing
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, cast

import typer

from cotscope.cli import common
from cotscope.cli.probing import DeviceOption, need_torch
from cotscope.errors import CotscopeError, UsageError, refuse_unknown

if TYPE_CHECKING:
    from cotscope.training.folder import Training
    from cotscope.training.recipe import Recipe
    from cotscope.training.schedule import Schedule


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
        raise UsageError(f"The training in {output} has other settings. Leave them out with --resume.")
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
    from cotscope.render.training import duration
    from cotscope.run.lock import file_lock
    from cotscope.store.probe_results import save_result
    from cotscope.training.curves import learning_curves
    from cotscope.training.device import choose_device
    from cotscope.training.folder import LOCK, begin
    from cotscope.training.schedule import Schedule
    from cotscope.wording import counted

    recipe, device = training.recipe, choose_device(device_name)
    in_use = CotscopeError(f"Another process is training in {output}. Wait for it, or stop it.")
    with ExitStack() as held:
        if not dry_run:
            store = held.enter_context(common.database(db, create=True, rediagnose=False))
            output.mkdir(parents=True, exist_ok=True)
            held.enter_context(file_lock(output / LOCK, output, in_use))
        schedule = Schedule(training, output, device)
        where = f"{schedule.workers} cores" if schedule.workers > 1 else f"this {device.type}"
        common.note(
            f"{', '.join(training.methods)}: {counted(recipe.steps, 'step')} on {recipe.size} digits, "
            f"at width {recipe.width}.\n"
            f"On {where} that takes about {duration(schedule.seconds)}{' more' * resume}."
        )
        if dry_run:
            return
        if not resume:
            begin(output, training)
        try:
            _watch(schedule, recipe, as_json=as_json)
        except KeyboardInterrupt:
            files = {"-o": output, "--figure": figure, "--db": None if db == common.DEFAULT_DB else db}
            flags = (word for flag, path in files.items() if path for word in (flag, str(path)))
            common.note(f"Interrupted. `cotscope train --resume {shlex.join(flags)}` goes on.")
            raise
        curves, name = learning_curves(recipe, schedule.evaluations), f"local/{output}"
        save_result(store, name, curves, once=True)
    if not as_json:
        console = make_console()
        print_lines(console, measurement_lines(curves, name, page_width(console)))
    if figure:
        from cotscope.report.probe_chart import save_measurements

        save_measurements({name: curves}, figure, force=True)
    models = (f"local/{training.model_folder(output, method)}" for method in training.methods)
    common.note(f"Models for `trace` and `probe`: {', '.join(models)}")


def _watch(schedule: "Schedule", recipe: "Recipe", *, as_json: bool) -> None:
    from cotscope.render.training import live_training

    printed = 0
    with live_training(recipe) as display, closing(schedule.run()) as changes:
        for _ in changes:
            display.show(schedule.progress)
            if as_json:
                for evaluation in schedule.evaluations[printed:]:
                    common.print_json(evaluation)
                    printed += 1
