"""A training's progress on standard error: a live table on a terminal, and a line now and then in a log."""

import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from rich.console import Console
from rich.live import Live
from rich.text import Text

from cotscope.render.plots import bar
from cotscope.statistics.intervals import percent
from cotscope.training.folder import Evaluation, Progress
from cotscope.training.recipe import Method, Recipe, removal_steps
from cotscope.wording import counted

_BAR = 8
_EVALUATIONS_A_LINE = 5
_UNITS = (("day", 86_400), ("hour", 3_600), ("minute", 60))


class Display:
    def __init__(self, recipe: Recipe, live: bool) -> None:
        self._recipe, self._live = recipe, live
        self._progress: Mapping[Method, Progress] = {}

    def show(self, progress: Mapping[Method, Progress]) -> None:
        for method, before in self._progress.items():
            for index, row in enumerate(progress[method].evaluations, 1):
                if not self._live and index > len(before.evaluations) and index % _EVALUATIONS_A_LINE == 0:
                    print(f"{method}, step {row['step']:,}: {_accuracies(row)}", file=sys.stderr)
        self._progress = dict(progress)

    def __rich__(self) -> Text:
        steps, progress = self._recipe.steps, self._progress
        lines = [Text(f"{'held out':<21}{'step':>9}  whole │ by digit, units first", "dim")]
        for method, (step, evaluations) in progress.items():
            latest = _accuracies(evaluations[-1]) if evaluations else ""
            lines.append(Text(f"{method:<12}{bar(step / steps, _BAR)} {step:>9,}  {latest}"))
        if "icot" in progress and progress["icot"].step < (gone := removal_steps(steps).stop):
            lines.append(
                Text(f"icot is tested without its working, which it has until step {gone:,}.", "dim")
            )
        return Text("\n").join(lines)


def _accuracies(evaluation: Evaluation) -> str:
    digits = " ".join(f"{percent(share):>4}" for share in evaluation["digit_accuracy"])
    return f"{percent(evaluation['accuracy']):>5} │ {digits}"


@contextmanager
def live_training(recipe: Recipe) -> Iterator[Display]:
    display = Display(recipe, sys.stderr.isatty())
    if not sys.stderr.isatty():
        yield display
        return
    with Live(
        display, console=Console(stderr=True), refresh_per_second=1, redirect_stdout=sys.stdout.isatty()
    ):
        yield display


def duration(seconds: float) -> str:
    unit, length = next((each for each in _UNITS if seconds >= 2 * each[1]), ("second", 1))
    return counted(max(1, round(seconds / length)), unit)
