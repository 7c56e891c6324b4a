"""Who and what a chart is about: its cells, split into the panels that can be compared."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from cotscope.literal import literal
from cotscope.report.names import (
    Names,
    capitalised,
    doing,
    manner,
    mode_name,
    mode_rank,
    sentences,
    sized,
    task_title,
)
from cotscope.statistics.intervals import Rate
from cotscope.statistics.summary import Cell, grouped, pooled
from cotscope.tasks import PRESETS
from cotscope.wording import counted

MOST_PANELS = 12
MOST_ROWS = 36
FEWEST_FOR_A_RATE = 10

_PLACES = 6


class Arm(NamedTuple):
    """A mode, under one choice of options."""

    mode: str | None
    variant: str

    @classmethod
    def of(cls, cell: Cell) -> "Arm":
        options = cell.variant.replace("thinking=on", "") if cell.mode == "think" else cell.variant
        return cls(cell.mode, options.strip())

    @property
    def label(self) -> str:
        return ", ".join(filter(None, (mode_name(self.mode), literal(self.variant))))

    @property
    def manner(self) -> str:
        return sentences(manner(self.mode), f"({literal(self.variant)})" * bool(self.variant))


def by_model(cells: Iterable[Cell], most: int) -> dict[str | None, list[Cell]]:
    """The most accurate first. Of too many, those with the most attempts, and none with a mere handful."""
    models = grouped(cells, lambda cell: cell.model)
    kept = sorted(models, key=lambda model: -pooled(models[model]).traces)[:most]
    if len(models) > most:
        kept = [model for model in kept if pooled(models[model]).traces >= FEWEST_FOR_A_RATE] or kept
    kept.sort(key=lambda model: -pooled(models[model]).accuracy.share)
    return {model: models[model] for model in kept}


def swept(cells: Sequence[Cell]) -> list[Cell]:
    """Those of the models that were tried at several sizes."""
    models = grouped((cell for cell in cells if cell.size), lambda cell: cell.model).values()
    return [cell for own in models if len({cell.size for cell in own}) > 1 for cell in own]


def arms_of(cells: Iterable[Cell]) -> list[Arm]:
    return sorted(dict.fromkeys(map(Arm.of, cells)), key=lambda arm: mode_rank(arm.mode))


def comparable(cells: Iterable[Cell]) -> Iterator[list[Cell]]:
    """A task at a time, and a mode at a time where a panel for each model and mode would be too many."""
    for task in grouped(cells, lambda cell: cell.task).values():
        arms = grouped(task, Arm.of)
        few = len(arms) * len({cell.model for cell in task}) <= MOST_PANELS
        yield from [task] if few else arms.values()


def panels_of(cells: Sequence[Cell], names: Names) -> dict[str, list[Cell]]:
    """The cells of each model and mode, under the least title that tells them apart."""
    arms, models = arms_of(cells), by_model(cells, MOST_PANELS)
    names = names.among(models)
    return titled(
        (
            " · ".join(filter(None, (names.model(model) * (len(models) > 1), arm.label * (len(arms) > 1)))),
            same,
        )
        for model, own in models.items()
        for arm, same in grouped(own, Arm.of).items()
    )


def titled(groups: Iterable[tuple[str, list[Cell]]]) -> dict[str, list[Cell]]:
    """Two models may have been given one name, and must stay apart."""
    panels: dict[str, list[Cell]] = {}
    for title, cells in groups:
        panels[title + " " * sum(each.rstrip() == title for each in panels)] = cells
    return panels


def who(cells: Sequence[Cell], names: Names) -> str:
    """The model's name, or how many there are."""
    models = {cell.model for cell in cells}
    return counted(len(models), "model") if len(models) > 1 else names.model(*models) or "the model"


def size_of(cells: Sequence[Cell]) -> str:
    """Such as `3 by 2 digits`, where they all have that size."""
    sizes = {sized(cell.task, cell.size, cell.options) if cell.size else "" for cell in cells}
    return sizes.pop() if len(sizes) == 1 else ""


def score(name: str, rate: Rate) -> str:
    return f"{name} ({rate.count:,} of {rate.total:,} right)"


def described(measure: str, cells: Sequence[Cell], *, size: bool = False) -> str:
    """A subtitle: the task, the mode if there is only one, and then what is measured."""
    arms, tasks, task = arms_of(cells), {cell.task for cell in cells}, cells[0].task
    what = f"Across {len(tasks)} tasks" if len(tasks) > 1 else task_title(task) * bool(doing(task))
    if size and len(tasks) == 1 and size_of(cells) and task not in PRESETS:
        what += f" ({size_of(cells)})" * bool(what)
    setting = ", ".join(filter(None, (what, arms[0].manner * (len(arms) == 1))))
    said = f"{setting}: {measure}." if setting else f"{measure}."
    return said if what else capitalised(said)


def caveats(shown: Sequence[Cell], cells: Sequence[Cell], *, paired: bool = True, lone: int = 0) -> str:
    """What a reader must know before comparing the cells that are shown, of all these.

    `lone` more models were tried at one size only.
    """
    models, drawn = ({cell.model for cell in each} for each in (cells, shown))
    unequal = paired and any(
        len({frozenset(pooled(own).problems) for own in grouped(task, lambda cell: cell.model).values()}) > 1
        for task in grouped(shown, lambda cell: cell.task).values()
    )
    omitted = {"with less data": len(models - drawn), "tried at one size only": lone}
    left_out = " and ".join(f"{counted(count, 'model')} {why}" for why, count in omitted.items() if count)
    return sentences(
        "Not all models were given the same problems." * unequal, f"Not shown: {left_out}." * bool(left_out)
    )


def all_or_nothing(cells: Sequence[Cell], subject: str) -> str:
    """A title where every answer went the same way, and otherwise nothing."""
    total = pooled(cells).accuracy
    return f"{subject} got {'every' if total.count else 'no'} answer right" * (
        total.count in (0, total.total)
    )


def some_of(count: int, total: int) -> str:
    """To go before the total: `all`, `3 of` or `none of`."""
    return "all" if count == total else f"{count or 'none'} of"


def spanning(counts: Sequence[int], noun: str) -> str:
    """Such as `3 to 10 problems`."""
    return f"{min(counts):,} to " * (min(counts) < max(counts)) + counted(max(counts), noun)


def is_clear_fall(before: Rate, after: Rate) -> bool:
    return before.interval[0] > after.interval[1]


def unscored(cells: Sequence[Cell]) -> str:
    total = pooled(cells)
    left = total.traces - total.accuracy.total
    return f"Left out: {counted(left, 'attempt')} that could not be scored." if left else ""


def identity(cell: Cell) -> dict[str, Any]:
    """The first columns of a row of data."""
    return {"task": cell.task, "model": cell.model, "mode": cell.mode, "options": cell.variant}


def estimate(rate: Rate) -> dict[str, Any]:
    low, high = rate.interval
    shares = {"share": rate.share, "low": low, "high": high}
    counts = {"count": rate.count, "of": rate.total, "problems": rate.problems}
    return counts | {name: round(share, _PLACES) for name, share in shares.items()}
