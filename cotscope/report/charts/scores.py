"""Accuracy over all sizes: bars, or a shaded table where both models and tasks are several."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from cotscope.report.charts import subjects
from cotscope.report.charts.chart import INTERVALS, NO_MODE, Chart, mode_colours
from cotscope.report.charts.frames import Frame
from cotscope.report.charts.subjects import FEWEST_FOR_A_RATE, MOST_PANELS, MOST_ROWS, Arm, is_clear_fall
from cotscope.report.charts.table import Heading, cells_of, share_bar
from cotscope.report.lettering import measure
from cotscope.report.names import Names, capitalised, doing, sentences, task_title
from cotscope.report.sheet import LABEL, SMALL, Sheet
from cotscope.report.style import INK, MUTED
from cotscope.statistics.intervals import Rate, percent
from cotscope.statistics.summary import Cell, grouped, pooled
from cotscope.wording import counted

_MOST_TASKS = 7
_MOST_READ = 12

_Line = tuple[Heading, Sequence[Cell]]
"""A row or a column, and its cells."""


def scores_chart(cells: Sequence[Cell], names: Names) -> Chart:
    scored = [cell for cell in cells if cell.measures.accuracy.total]
    is_table = len({cell.task for cell in scored}) > 1 < len({cell.model for cell in scored})
    shown = (
        _for_a_table(scored)
        if is_table
        else [cell for own in subjects.by_model(scored, MOST_ROWS).values() for cell in own]
    )
    names = names.among(cell.model for cell in shown)
    rows, columns = _table_lines(shown, names) if is_table else _bar_lines(shown, names)
    column_of = {id(cell): at for at, (_, same) in enumerate(columns) for cell in same}
    placed = {
        (row, column): same
        for row, (_, own) in enumerate(rows)
        for column, same in grouped(own, lambda cell: column_of[id(cell)]).items()
    }
    rates = {place: pooled(same).accuracy for place, same in placed.items()}
    colours = mode_colours(cell.mode for cell in shown)

    starred = is_table and len({rate.total < FEWEST_FOR_A_RATE for rate in rates.values()}) > 1

    hardest = _hardest([(rates[place], same[0]) for place, same in placed.items()]) if is_table else None

    def draw(sheet: Sheet) -> None:
        heads = [head for head, _ in rows], [head for head, _ in columns]
        if is_table:
            cells = cells_of(sheet, *heads, placed, narrowest=47, gap=1.5, align="center")
        else:
            cells = cells_of(sheet, *heads, placed)
        counts = max(measure(counted(rate.total, "answer"), SMALL) for rate in rates.values())
        for place, cell in cells.items():
            if place not in placed:
                sheet.text(cell.x(0.5), cell.y(0.5), "–", SMALL, MUTED, align="center")
            elif is_table:
                _square(
                    sheet, cell, rates[place], starred, (placed[place][0].task, rates[place].share) == hardest
                )
            else:
                _bar(sheet, cell, rates[place], colours[placed[place][0].mode], counts * (len(columns) == 1))

    problems = subjects.spanning([rate.problems for rate in rates.values()], "problem")
    passed_over = len({cell.task for cell in scored} - {cell.task for cell in shown})
    note = sentences(
        f"Black lines are {INTERVALS}." * (not is_table),
        f"Each score stands for {problems}." * (len(columns) > 1),
        f"* Fewer than {FEWEST_FOR_A_RATE} answers." * starred,
        "A dash means not tried." * (len(placed) < len(rows) * len(columns)),
        "Short and long problems are combined." * any(len(same) > 1 for same in placed.values()),
        subjects.unscored(cells),
        subjects.caveats(shown, scored),
        f"The table omits {counted(passed_over, 'task')} that fewer models tried." * bool(passed_over),
    )
    said = [
        f"{sentences(rows[row][0].text, rows[row][0].detail, columns[column][0].text)}: {percent(rate.share)}"
        for (row, column), rate in rates.items()
    ]
    more = [f"and {len(said) - _MOST_READ:,} more"] * (len(said) > _MOST_READ)
    data = [
        subjects.identity(cell) | {"size": cell.size} | subjects.estimate(cell.measures.accuracy)
        for cell in shown
    ]
    return Chart(
        "accuracy",
        _title(list(placed.values()), shown, names, is_table),
        subjects.described("share of answers that were right", shown, size=True),
        note,
        draw,
        "; ".join(said[:_MOST_READ] + more) + ".",
        data,
        shown,
    )


def _for_a_table(cells: Sequence[Cell]) -> list[Cell]:
    """The tasks and models that fill it best."""
    tasks = grouped(cells, lambda cell: cell.task).values()
    widest = sorted(tasks, key=lambda same: -len({cell.model for cell in same}))[:_MOST_TASKS]
    models = grouped((cell for same in widest for cell in same), lambda cell: cell.model).values()
    ranked = sorted(models, key=lambda own: (-len({cell.task for cell in own}), -pooled(own).traces))
    kept = subjects.by_model((cell for own in ranked[:MOST_PANELS] for cell in own), MOST_PANELS)
    shown = [cell for own in kept.values() for cell in own]
    # A column of one score compares nothing.
    tried = Counter(task for task, _ in {(cell.task, cell.model) for cell in shown})
    shared = [cell for cell in shown if tried[cell.task] > 1]
    return shared if len({cell.task for cell in shared}) > 1 else shown


def _table_lines(cells: Sequence[Cell], names: Names) -> tuple[list[_Line], list[_Line]]:
    """The easiest task first."""
    several, colours = len(subjects.arms_of(cells)) > 1, mode_colours(cell.mode for cell in cells)
    rows: list[_Line] = [
        (Heading(names.model(model), colours[arm.mode], arm.label * several), same)
        for (model, arm), same in grouped(cells, lambda cell: (cell.model, Arm.of(cell))).items()
    ]
    return rows, _task_lines(cells)


def _task_lines(cells: Sequence[Cell]) -> list[_Line]:
    tasks = sorted(
        grouped(cells, lambda cell: cell.task).values(), key=lambda same: -pooled(same).accuracy.share
    )
    return [(Heading(task_title(same[0].task)), same) for same in tasks]


def _bar_lines(cells: Sequence[Cell], names: Names) -> tuple[list[_Line], list[_Line]]:
    arms, colours = subjects.arms_of(cells), mode_colours(cell.mode for cell in cells)
    models, by_arm = grouped(cells, lambda cell: cell.model), grouped(cells, Arm.of)
    modes: list[_Line] = [
        (Heading(capitalised(arm.label) * (len(arms) > 1), colours[arm.mode]), by_arm[arm]) for arm in arms
    ]
    if len({cell.task for cell in cells}) > 1:
        return _task_lines(cells), modes
    if len(models) > 1 or len(arms) == 1:
        return [(Heading(names.model(model)), own) for model, own in models.items()], modes
    return modes, [(Heading(""), cells)]


def _title(groups: Sequence[Sequence[Cell]], cells: Sequence[Cell], names: Names, is_table: bool) -> str:
    who, total = subjects.who(cells, names), pooled(cells).accuracy
    if uniform := subjects.all_or_nothing(cells, who):
        return uniform
    rated = [(pooled(same).accuracy, same[0]) for same in groups]
    if is_table and (hardest := _hardest(rated)):
        tried = subjects.who([cell for cell in cells if cell.task == hardest[0]], names)
        nobody = (
            f"None of the {tried} tested scored" if tried.endswith(" models") else f"{tried} never scored"
        )
        return f"{nobody} over {percent(hardest[1])} on {doing(hardest[0])}"
    (least, worst), (most, best) = min(rated, key=_by_share), max(rated, key=_by_share)
    if not (is_clear_fall(most, least) or (is_table and least.share < most.share)):
        compared = ", with no clear gap between them" if len(rated) > 1 and who[0].isdigit() else ""
        return f"{who} got {percent(total.share)} of answers right{compared}"
    if len({cell.model for cell in cells}) > 1:
        top, bottom = (_holders(rated, rate, names) for rate in (most, least))
        return f"Scores run from {top} down to {bottom}"

    def where(cell: Cell) -> str:
        task = f"on {doing(cell.task) or 'other questions'}" * (best.task != worst.task)
        return sentences(task, Arm.of(cell).manner * (Arm.of(best) != Arm.of(worst)))

    return f"{who} got {percent(most.share)} right {where(best)}, but {percent(least.share)} {where(worst)}"


def _hardest(rated: Sequence[tuple[Rate, Cell]]) -> tuple[str | None, float] | None:
    """The task whose best score is the lowest, with that score, if it is worth a headline."""
    tops = {
        task: max(rate.share for rate, _ in same)
        for task, same in grouped(rated, lambda each: each[1].task).items()
        if sum(rate.total >= FEWEST_FOR_A_RATE for rate, _ in same) > 1
    }
    task, top = min(tops.items(), key=lambda each: each[1], default=(None, 1))
    return (task, top) if top < 0.9 and doing(task) else None


def _holders(rated: Sequence[tuple[Rate, Cell]], rate: Rate, names: Names) -> str:
    """A score, and who reached it."""
    cells = [cell for each, cell in rated if each.share == rate.share]
    return f"{percent(rate.share)} ({subjects.who(cells, names)})"


def _by_share(rated: tuple[Rate, Cell]) -> tuple[float, float]:
    """Of equal shares, the one that is better known lies further out."""
    return rated[0].share, sum(rated[0].interval)


def _square(sheet: Sheet, cell: Frame, rate: Rate, starred: bool, in_title: bool) -> None:
    is_thin = starred and rate.total < FEWEST_FOR_A_RATE
    if not is_thin:
        sheet.box(
            (cell.left, cell.top + 0.75), cell.width, cell.height - 1.5, NO_MODE, 0.04 + 0.46 * rate.share
        )
    text = percent(rate.share) + "*" * is_thin
    points, weight = LABEL if cell.height > 12 else SMALL, "bold" if in_title else "normal"
    sheet.text(*cell.at(0.5, 0.5), text, points, INK, weight, align="center")
    if in_title:
        sheet.line([cell.at(*corner) for corner in ((0, 0), (1, 0), (1, 1), (0, 1), (0, 0))], INK, 1.2)


def _bar(sheet: Sheet, cell: Frame, rate: Rate, colour: str, counts: float) -> None:
    counts *= cell.width > 3 * counts
    track = share_bar(sheet, replace(cell, width=cell.width - counts - 8 * bool(counts)), rate.share, colour)
    sheet.line([(track.x(bound), cell.y(0.5)) for bound in rate.interval], INK, 0.8)
    if counts:
        sheet.text(cell.right, cell.y(0.5), counted(rate.total, "answer"), SMALL, MUTED, align="right")
