"""The difference that a mode, a model or a run makes on the same problems."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from math import ceil

from cotscope.report.charts import subjects
from cotscope.report.charts.chart import NO_MODE, Chart, mode_colours
from cotscope.report.charts.frames import Frame, x_ticks
from cotscope.report.charts.subjects import FEWEST_FOR_A_RATE, MOST_ROWS
from cotscope.report.charts.table import Heading, cells_of
from cotscope.report.comparisons import against_baseline, difference_text, side_name
from cotscope.report.evidence import Evidence
from cotscope.report.lettering import measure
from cotscope.report.names import Names, capitalised, manner, mode_name, mode_rank, sentences, task_title
from cotscope.report.sheet import LABEL, SMALL, Sheet
from cotscope.report.style import INK, MUTED
from cotscope.statistics.intervals import percent
from cotscope.statistics.paired import Comparison
from cotscope.statistics.rows import comparison_row
from cotscope.statistics.summary import grouped
from cotscope.wording import counted

_VALUE_WIDTH, _ROW_HEIGHT = 62, 25
_MOST_READ = 6


def paired_charts(evidence: Evidence) -> Iterator[Chart]:
    """One for each thing that differs, and for each task where one chart would be too tall."""
    for factor, pairs in grouped(evidence.comparisons, lambda pair: pair.factor).items():
        chosen = against_baseline(pairs)
        whole = len({_place(pair)[0] for pair in chosen}) <= MOST_ROWS // 2
        for same in [chosen] if whole else grouped(chosen, lambda pair: pair.task).values():
            yield _chart(evidence, factor, same)


def _place(pair: Comparison) -> tuple[tuple[object, ...], str | None]:
    """A row and a column. Models are many, so they go down the page, with the modes across it."""
    held = dict(pair.held)
    column = held.pop("mode") if pair.factor == "model" else pair.second
    return (pair.task, pair.first, *held.items(), pair.second if pair.factor == "model" else None), column


def _chart(evidence: Evidence, factor: str, pairs: Sequence[Comparison]) -> Chart:
    every_row = grouped(pairs, lambda pair: _place(pair)[0])
    kept = sorted(every_row.values(), key=lambda row: -sum(pair.problems for pair in row))[:MOST_ROWS]
    rows = [row for row in every_row.values() if any(row is each for each in kept)]
    pairs = [pair for row in rows for pair in row]
    tasks, models = {pair.task for pair in pairs}, {dict(pair.held).get("model") for pair in pairs}
    models |= {side for pair in pairs for side in (pair.first, pair.second)} if factor == "model" else set()
    cells = [cell for cell in evidence.summary.cells if cell.task in tasks and cell.model in models]
    names = evidence.names.among(cell.model for cell in cells)
    columns = sorted(dict.fromkeys(_place(pair)[1] for pair in pairs), key=mode_rank)
    colours = mode_colours(columns) if factor in ("mode", "model") else dict.fromkeys(columns, NO_MODE)
    baselines = list(dict.fromkeys(_side(factor, pair.first, names) for pair in pairs))
    baseline = baselines[0] if len(baselines) == 1 else f"the baseline {factor}"

    def title_of(column: str | None) -> str:
        if factor == "model":
            return capitalised(mode_name(column)) * (len(columns) > 1)
        name = side_name(factor, column, names)
        return capitalised(name) if factor == "mode" else name

    heads = _row_headings(names, rows, len(baselines) == 1)
    tops = [Heading(title_of(each), colours[each]) for each in columns]
    placed = {(at, columns.index(_place(pair)[1])): pair for at, row in enumerate(rows) for pair in row}
    reading = "; ".join(
        f"{sentences(heads[at].text, heads[at].detail, tops[column].text)}: "
        f"{difference_text(pair.difference)} points"
        for (at, column), pair in list(placed.items())[:_MOST_READ]
    )
    if len(rows) == 1 and factor != "model":
        # One row of small drawings is better read as a column of large ones.
        heads, tops, placed = tops, [Heading("")], {(at, 0): pair for (_, at), pair in placed.items()}
    inked = {place: (pair, colours[_place(pair)[1]]) for place, pair in placed.items()}
    who = subjects.who(cells, names)
    unequal = factor == "model" and any(
        len({(pair.problems, pair.first_accuracy) for pair in same}) > 1
        for same in grouped(pairs, lambda pair: (pair.task, pair.held)).values()
    )
    return Chart(
        "paired",
        _title(pairs, baseline, who, names),
        sentences(
            subjects.described(
                f"each score vs that of {baseline} on the same problems, and the gap in percentage points",
                cells,
            ),
            "Each row has only the problems that both tried, so rows do not rank the models." * unequal,
        ),
        sentences(
            "Lines are the range in which the true gap probably lies (95% confidence).",
            f"Not shown: {counted(len(every_row) - len(rows), 'row')} with less data."
            * (len(rows) < len(every_row)),
        ),
        partial(_draw, heads, tops, inked, baseline),
        f"{reading}.",
        [comparison_row(pair) for pair in pairs],
        cells,
    )


def _side(factor: str, value: str | None, names: Names) -> str:
    """As it reads after `than`."""
    if factor != "mode":
        return side_name(factor, value, names)
    return re.sub("^with ", "using ", manner(value)).removeprefix("in ") or "no mode"


def _clear_sign(pair: Comparison) -> int:
    """Zero where the gap could be chance."""
    return (pair.interval[0] > 0) - (pair.interval[1] < 0)


def _row_headings(names: Names, rows: Sequence[Sequence[Comparison]], one_baseline: bool) -> list[Heading]:
    """Only what differs from row to row."""

    def facets(pair: Comparison) -> dict[str, str]:
        held = {name: side_name(name, value, names) for name, value in pair.held}
        if pair.factor == "model":
            held |= {"mode": "", "model": side_name("model", pair.second, names)}
        against = "" if one_baseline else f"against {side_name(pair.factor, pair.first, names)}"
        return {"task": task_title(pair.task), "model": held.pop("model"), **held, "against": against}

    every = [facets(row[0]) for row in rows]
    varying = {
        name for each in every for name in each if any(other.get(name) != each[name] for other in every)
    }
    # A task's own options go without saying, unless they vary within it.
    tasks = grouped(every, lambda each: each["task"]).values()
    varying = {
        name
        for name in varying
        if name in ("task", "model", "against")
        or any(len({each.get(name) for each in same}) > 1 for same in tasks)
    }
    varying |= {"model"} if rows[0][0].factor == "model" else set()
    parts = [[text for name, text in each.items() if name in varying and text] or [""] for each in every]
    return [Heading(first, INK, ", ".join(rest)) for first, *rest in parts]


def _title(pairs: Sequence[Comparison], baseline: str, who: str, names: Names) -> str:
    factor = pairs[0].factor
    subject = f"For {who}, " * (factor != "model" and not who.endswith(" models"))
    if not any(map(_clear_sign, pairs)):
        if max(pair.problems for pair in pairs) < FEWEST_FOR_A_RATE:
            return capitalised(f"{subject}there are too few problems to tell what beats {baseline}")
        return capitalised(f"{subject}any difference from {baseline} could be chance")
    sides = grouped(pairs, lambda pair: pair.second)
    if factor == "model" and len(sides) > 1:
        if all(pair.first_accuracy == 1 for pair in pairs) and len(sides) == len(pairs):
            some = subjects.some_of(sum(_clear_sign(pair) < 0 for pair in pairs), len(sides))
            return f"{baseline} got all of these right; {some} {len(sides)} other models clearly did worse"
        better, worse = (sum(sign in map(_clear_sign, same) for same in sides.values()) for sign in (1, -1))
        said = f"{better} clearly beat {baseline}" + f" and {worse} clearly did worse" * bool(worse)
        said = said if better else f"{worse} clearly did worse than {baseline}"
        return f"Of {len(sides)} other models, {said}" + ", at least once" * (len(sides) < len(pairs))
    # The side, and the direction, that is clear most often; of those, the widest gap.
    clear = grouped(filter(_clear_sign, pairs), lambda pair: (pair.second, _clear_sign(pair)))
    (side, sign), found = max(clear.items(), key=lambda each: (len(each[1]), abs(each[1][0].difference)))
    name, word = _side(factor, side, names), "better" if sign > 0 else "worse"
    name = name if subject or factor == "model" else capitalised(name)
    if len(sides[side]) == 1:
        return f"{subject}{name} did {abs(found[0].difference) * 100:.0f} points {word} than {baseline}"
    opposed = len(clear.get((side, -sign), ()))
    said = f"did clearly {word} than {baseline} in {len(found)} of {len(sides[side])} comparisons"
    return f"{subject}{name} {said}" + f", and {'worse' if sign > 0 else 'better'} in {opposed}" * bool(
        opposed
    )


def _draw(
    heads: Sequence[Heading],
    tops: Sequence[Heading],
    placed: Mapping[tuple[int, int], tuple[Comparison, str]],
    baseline: str,
    sheet: Sheet,
) -> None:
    ends = [end for pair, _ in placed.values() for end in pair.interval]
    low, high = (ceil(max(0.05, *(sign * end for end in ends)) * 4) / 4 for sign in (-1, 1))
    x = sheet.margin
    for text, hollow in (("A clear gap", False), ("A gap that could be chance", True)):
        sheet.dot((x + 4, sheet.depth + 6), MUTED, 6.5, hollow=hollow)
        x += sheet.text(x + 12, sheet.depth + 6, text) + 28
    sheet.skip(18)
    cells = cells_of(sheet, heads, tops, placed, narrowest=95, below=30, height=_ROW_HEIGHT, align="center")
    for (at, column), cell in cells.items():
        scale = _Scale(cell, -low, high)
        sheet.line([(scale.x(0), scale.track.top), (scale.x(0), cell.bottom)], INK, 0.7)
        if (at, column) in placed:
            scale.draw(sheet, *placed[at, column])
        if at == max(row for row, other in cells if other == column):
            scale.foot(sheet, baseline)


@dataclass(frozen=True, slots=True)
class _Scale:
    """One cell: both scores, and the gap as a dot with its interval."""

    cell: Frame
    low: float
    high: float

    @property
    def is_narrow(self) -> bool:
        """The scores then go above the track."""
        return self.cell.width < 3.5 * _VALUE_WIDTH

    @property
    def track(self) -> Frame:
        if self.is_narrow:
            return Frame(self.cell.left + 4, self.cell.top + 13, self.cell.width - 8, self.cell.height - 13)
        return replace(
            self.cell, left=self.cell.left + _VALUE_WIDTH + 8, width=self.cell.width - _VALUE_WIDTH - 12
        )

    def across(self, difference: float) -> float:
        return (difference - self.low) / (self.high - self.low)

    def x(self, difference: float) -> float:
        return self.track.x(self.across(difference))

    def draw(self, sheet: Sheet, pair: Comparison, colour: str) -> None:
        middle, clear = self.track.y(0.5), bool(_clear_sign(pair))
        scores = f"{percent(pair.second_accuracy)} vs {percent(pair.first_accuracy)}"
        problems, weight = counted(pair.problems, "problem"), "semibold" if clear else "normal"
        if self.is_narrow:
            fits = measure(f"100% vs 100% of {problems}", SMALL, "semibold") <= self.cell.width
            said = f"{scores} of {problems if fits else f'{pair.problems:,}'}"
            sheet.text(self.cell.x(0.5), self.cell.top + 7, said, SMALL, INK, weight, align="center")
        else:
            sheet.text(self.cell.left, middle - 5, scores, LABEL, INK, weight)
            sheet.text(self.cell.left, middle + 6, problems, SMALL, MUTED)
        sheet.line([(self.x(end), middle) for end in pair.interval], colour, 1.6, alpha=0.5)
        sheet.dot((self.x(pair.difference), middle), colour, 6.5, hollow=not clear)

    def foot(self, sheet: Sheet, baseline: str) -> None:
        track, zero = self.track, self.x(0)
        sheet.line([track.at(0, 0), track.at(1, 0)], MUTED, 0.5)
        step = next((each for each in (0.25, 0.5) if track.width * each / (self.high - self.low) > 32), 1)
        ticks = [n * step for n in range(-4, 5) if self.low <= n * step <= self.high]
        ticks = ticks if len(ticks) > 1 else [self.low, 0, self.high]
        x_ticks(sheet, track, {self.across(each): difference_text(each) for each in ticks})
        for texts, room, x, align in (
            ((f"← worse than {baseline}", "← worse"), zero - self.cell.left, zero - 5, "right"),
            ((f"better than {baseline} →", "better →"), self.cell.right - zero, zero + 5, "left"),
        ):
            if text := next((text for text in texts if measure(text, SMALL) + 5 <= room), ""):
                sheet.text(x, track.bottom + 23, text, SMALL, align=align)
