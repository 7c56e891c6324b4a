"""A page's tables. Every string is literal."""

from collections.abc import Sequence
from typing import NamedTuple

from cotscope.literal import literal
from cotscope.render.stats_errors import size_text
from cotscope.report.charts.subjects import Arm, arms_of, by_model
from cotscope.report.comparisons import condition_of, difference_text, side_name
from cotscope.report.names import Names, capitalised, task_title
from cotscope.statistics.intervals import percent
from cotscope.statistics.measures import Measures
from cotscope.statistics.paired import Comparison
from cotscope.statistics.summary import Cell, grouped, pooled
from cotscope.wording import counted

_SMALLEST_P = 0.0001


class Table(NamedTuple):
    title: str
    header: list[str]
    rows: list[list[str]]


def results_table(cells: Sequence[Cell], names: Names) -> Table:
    """A row for each task and model, and a column for each mode."""
    arms, tasks = arms_of(cells), grouped(cells, lambda cell: cell.task)
    rows = [
        {"Task": task_title(task) * (len(tasks) > 1), "Model": names.model(model)}
        | {
            capitalised(arm.label) or "Right": _right(pooled(c for c in own if Arm.of(c) == arm))
            for arm in arms
        }
        for task, same in tasks.items()
        for model, own in by_model(same, len(same)).items()
        if pooled(own).accuracy.total
    ]
    several = len({cell.model for cell in cells}) > 1
    return _table("", [row | {"Model": row["Model"] * several} for row in rows])


def count_tables(cells: Sequence[Cell], names: Names) -> list[Table]:
    """Every size and outcome."""
    groups = grouped(cells, lambda cell: (cell.task, cell.model, cell.variant))
    return [
        _table(" · ".join(filter(None, (task, names.model(model), variant))), [*map(_counts, same)])
        for (task, model, variant), same in groups.items()
    ]


def comparison_tables(pairs: Sequence[Comparison], names: Names) -> list[Table]:
    return [
        _table(f"By {factor}", [_comparison(pair, same, names) for pair in same])
        for factor, same in grouped(pairs, lambda pair: pair.factor).items()
    ]


def _table(title: str, rows: Sequence[dict[str, str]]) -> Table:
    """A column that is empty throughout is left out."""
    header = [name for name in rows[0] if any(row[name] for row in rows)]
    return Table(literal(title), header, [[literal(row[name]) for name in header] for row in rows])


def _right(measures: Measures) -> str:
    rate = measures.accuracy
    unscored = f"; {measures.unscored:,} unscored" * bool(measures.unscored)
    return f"{percent(rate.share)} ({rate.count:,} of {rate.total:,}{unscored})" if rate.total else ""


def _counts(cell: Cell) -> dict[str, str]:
    rate = cell.measures.accuracy
    repeats = f" on {counted(rate.problems, 'problem')}" if rate.problems != rate.total else ""
    others = (item for item in cell.measures.outcomes.most_common() if item[0] not in ("correct", "wrong"))
    return {
        "Mode": cell.mode or "",
        "Size": size_text(cell),
        "Right": f"{rate.count:,} of {rate.total:,}{repeats}",
        "Accuracy (95% interval)": f"{percent(rate.share)} ({rate.interval_text})" if rate.total else "",
        "Other outcomes": ", ".join(f"{count:,} {outcome}" for outcome, count in others),
    }


def _comparison(pair: Comparison, among: Sequence[Comparison], names: Names) -> dict[str, str]:
    low, high = map(difference_text, pair.interval)
    return {
        "On": capitalised(condition_of(pair, among, names)),
        "Change": " → ".join(side_name(pair.factor, side, names) for side in (pair.first, pair.second)),
        "Problems": f"{pair.problems:,}",
        "Accuracy": f"{percent(pair.first_accuracy)} → {percent(pair.second_accuracy)}",
        "Points (95% interval)": f"{difference_text(pair.difference)} ({low} to {high})",
        "Exact p": f"<{_SMALLEST_P}" if pair.p_value < _SMALLEST_P else f"{pair.p_value:.2g}",
    }
