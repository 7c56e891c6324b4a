"""Accuracy by size: a panel for each model or task, and a line for each mode."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import combinations
from math import inf, log

from cotscope.report.charts import frames, subjects
from cotscope.report.charts.chart import INTERVALS, Chart, mode_colours
from cotscope.report.charts.subjects import FEWEST_FOR_A_RATE, MOST_PANELS, Arm, is_clear_fall
from cotscope.report.lettering import measure
from cotscope.report.names import Names, doing, mode_rank, sentences, size_title, sized, task_title
from cotscope.report.sheet import LABEL, SMALL, Point, Sheet
from cotscope.report.style import GROUND, MARKERS, MUTED
from cotscope.statistics.intervals import Rate, percent
from cotscope.statistics.summary import Cell, grouped, pooled

_MOST_POINTS = 12
_BANDS, _PROBLEMS_IN_A_BAND = range(4, 11), 20
"""More sizes than there can be points are pooled into bands."""
_LOG_SCALE_FROM = 8
_DASHES = ("-", (0, (3, 1.5)), (0, (1, 1.2)), (0, (5, 1.5, 1, 1.5)))
_APART = 3.2
"""Points between lines that would otherwise hide each other."""
_VISIBLE_FALL = 0.25
_COINCIDING = 0.03
_MOST_READ = 12
_THIN = "Too few answers to draw"

_Curve = dict[int, Rate]


@dataclass(frozen=True)
class _Panel:
    title: str
    task: str | None
    curves: dict[Arm, _Curve]
    sizes: Sequence[int]
    """Of the whole task, so that its panels share a scale."""

    @property
    def is_banded(self) -> bool:
        return len(self.sizes) > _MOST_POINTS

    @property
    def logarithmic(self) -> bool:
        sizes = self.sizes
        uneven = sizes[-1] - sizes[-2] > 3 * (sizes[1] - sizes[0])
        return sizes[-1] >= _LOG_SCALE_FROM * sizes[0] and uneven and not self.is_banded

    def across(self, size: int) -> float:
        low, value, high = (log(n) if self.logarithmic else n for n in (self.sizes[0], size, self.sizes[-1]))
        return 0.04 + 0.92 * (value - low) / (high - low)

    @cached_property
    def falling(self) -> list[Arm]:
        """The steepest first."""
        arms = [arm for arm, curve in self.curves.items() if falls(curve)]
        return sorted(arms, key=lambda arm: _last(self.curves[arm]).share - _first(self.curves[arm]).share)

    @property
    def sinking(self) -> list[Arm]:
        """Those that look as if they fall, whether or not that is beyond chance. The steepest first."""
        drops = {arm: _first(curve).share - _last(curve).share for arm, curve in self.curves.items()}
        arms = (arm for arm in drops if drops[arm] >= _VISIBLE_FALL and arm not in self.uneven)
        return sorted(arms, key=lambda arm: -drops[arm])

    @property
    def uneven(self) -> list[Arm]:
        return [arm for arm, curve in self.curves.items() if _is_uneven(curve)]

    @property
    def coincides(self) -> bool:
        return any(
            abs(one[size].share - other[size].share) < _COINCIDING
            for one, other in combinations(self.curves.values(), 2)
            for size in one.keys() & other.keys()
        )

    @property
    def verdict(self) -> str:
        if len(self.curves) == 1 and self.falling:
            return f"falls {_from_to(*self.curves.values())}"
        if self.falling:
            return f"falls in {len(self.falling)} of {len(self.curves)} modes"
        if self.uneven:
            return "uneven" + f": {_range(self.curves[self.uneven[0]])}" * (len(self.curves) == 1)
        if self.sinking:
            return "a fall that could be chance"
        total = together([rate for curve in self.curves.values() for rate in curve.values()])
        if total.share == 1:
            return f"{total.count:,} of {total.total:,} right"
        return f"{percent(total.share)} right, no clear fall"


def falls(curve: _Curve) -> bool:
    """It ends lower and never clearly recovers, and the intervals of its ends or its halves do not meet."""
    rates, half = list(curve.values()), len(curve) // 2
    ends, halves = (rates[0], rates[-1]), map(together, (rates[:half], rates[-half:]))
    is_lower = ends[0].share > ends[1].share and not _is_uneven(curve)
    return is_lower and (is_clear_fall(*ends) or is_clear_fall(*halves))


def _is_uneven(curve: _Curve) -> bool:
    """It clearly rises somewhere, and drops somewhere too."""
    pairs = list(combinations(curve.values(), 2))
    rises = any(is_clear_fall(later, earlier) for earlier, later in pairs)
    return rises and any(earlier.share > later.share for earlier, later in pairs)


def _range(curve: _Curve) -> str:
    shares = [rate.share for rate in curve.values()]
    return f"{percent(min(shares))} to {percent(max(shares))}"


def together(rates: Sequence[Rate]) -> Rate:
    problems = sum(rate.problems for rate in rates)
    share = sum(rate.share * rate.problems for rate in rates) / problems
    return Rate(sum(rate.count for rate in rates), sum(rate.total for rate in rates), problems, share)


def _first(curve: _Curve) -> Rate:
    return curve[min(curve)]


def _last(curve: _Curve) -> Rate:
    return curve[max(curve)]


def _from_to(curve: _Curve) -> str:
    return f"from {percent(_first(curve).share)} to {percent(_last(curve).share)}"


def curves_chart(lined: Sequence[Cell], cells: Sequence[Cell], names: Names) -> Chart:
    """`lined` are those of the cells that have several sizes."""
    models = subjects.by_model(lined, MOST_PANELS)
    rates, names = {model: pooled(own).accuracy for model, own in models.items()}, names.among(models)
    drawn = [model for model in models if rates[model].total >= FEWEST_FOR_A_RATE] or list(models)
    thin = [subjects.score(names.model(model), rates[model]) for model in models if model not in drawn]
    shown, listed = ([cell for model in each for cell in models[model]] for each in (drawn, models))
    tasks = grouped(shown, lambda cell: cell.task)
    panels = [
        panel for same in tasks.values() for panel in _panels(same, names, len(tasks) > 1, len(models) > 1)
    ]
    panels.sort(key=lambda panel: not panel.falling)
    points = [rate.problems for panel in panels for curve in panel.curves.values() for rate in curve.values()]
    lone = {cell.model for cell in cells if cell.measures.accuracy.total} - {cell.model for cell in lined}
    several = len(subjects.arms_of(shown)) > 1
    note = sentences(
        f"Shading is {INTERVALS}." * (not several),
        f"Each dot stands for {subjects.spanning(points, 'problem')}"
        + " of similar size" * any(panel.is_banded for panel in panels)
        + f", a hollow one for under {FEWEST_FOR_A_RATE}" * (min(points) < FEWEST_FOR_A_RATE <= max(points))
        + ".",
        "Lines that coincide are drawn side by side." * any(panel.coincides for panel in panels),
        subjects.unscored(cells),
        subjects.caveats(listed, lined, lone=len(lone)),
    )
    rows = [
        subjects.identity(cell) | {"size": cell.size} | subjects.estimate(cell.measures.accuracy)
        for cell in listed
    ]
    subtitle = subjects.described("share of answers that were right", shown)
    title = _title(panels, shown, subjects.who(shown, names))
    reading = sentences(_reading(panels), f"{_THIN}: {', '.join(thin)}." * bool(thin))
    return Chart("accuracy", title, subtitle, note, partial(_draw, panels, thin), reading, rows, listed)


def _title(panels: Sequence[_Panel], cells: Sequence[Cell], who: str) -> str:
    total, falling = pooled(cells).accuracy, [panel for panel in panels if panel.falling]
    if uniform := subjects.all_or_nothing(cells, who):
        return f"{uniform}, whatever the size"
    if len(panels) > 1:
        some = subjects.some_of(len(falling), len(panels))
        if not falling and any(panel.uneven for panel in panels):
            return f"For {who}, accuracy shows no clear, steady fall as problems get longer"
        if not falling:
            return f"For {who}, any fall in accuracy as problems get longer could be chance"
        if len({panel.task for panel in panels}) == 1:
            return f"For {some} {who}, accuracy clearly falls as problems get longer"
        where = f": {doing(falling[0].task) or 'other questions'}" if len(falling) == 1 else ""
        return f"{who} clearly gets worse as problems get longer on {some} {len(panels)} tasks{where}"
    (panel,) = panels
    ends = {arm: curve[panel.sizes[-1]] for arm, curve in panel.curves.items() if panel.sizes[-1] in curve}
    if ends:
        worst, best = (extreme(ends, key=lambda arm: ends[arm].share) for extreme in (min, max))
        if is_clear_fall(ends[best], ends[worst]):
            return (
                f"At {sized(panel.task, panel.sizes[-1])}, {who} got {percent(ends[best].share)} right "
                f"{best.manner}, and {percent(ends[worst].share)} {worst.manner}"
            )
    if not falling and panel.uneven:
        arm = panel.uneven[0]
        how = f" ({arm.label})" * (len(panel.curves) > 1 and bool(arm.label))
        return f"{who}'s accuracy is uneven ({_range(panel.curves[arm])}), with no steady fall{how}"
    if not (falling or panel.sinking):
        return f"{who} got {percent(total.share)} right, with no clear fall as problems get longer"
    arm = (panel.falling or panel.sinking)[0]
    how = f" ({arm.label})" * (len(panel.curves) > 1 and bool(arm.label))
    how += ", but that could be chance" * (not falling)
    return f"{who}'s accuracy falls {_from_to(panel.curves[arm])} as problems get longer{how}"


def _panels(cells: Sequence[Cell], names: Names, by_task: bool, named: bool) -> Iterator[_Panel]:
    sizes, models = sorted({cell.size or 0 for cell in cells}), grouped(cells, lambda cell: cell.model)
    lines = len({(cell.model, Arm.of(cell)) for cell in cells})
    afforded = pooled(cells).accuracy.total // lines // _PROBLEMS_IN_A_BAND
    count = len(sizes) if len(sizes) <= _MOST_POINTS else min(max(afforded, _BANDS[0]), _BANDS[-1])
    bands = grouped(range(len(sizes)), lambda at: at * count // len(sizes)).values()
    point = {sizes[at]: sizes[band[len(band) // 2]] for band in bands for at in band}
    for model, own in models.items():
        curves = {
            arm: {
                size: pooled(near).accuracy
                for size, near in sorted(grouped(same, lambda cell: point[cell.size or 0]).items())
            }
            for arm, same in grouped(own, Arm.of).items()
        }
        title = task_title(own[0].task) if by_task else names.model(model) * named
        yield _Panel(title, own[0].task, curves, sizes)


def _draw(panels: Sequence[_Panel], thin: Sequence[str], sheet: Sheet) -> None:
    every = dict.fromkeys(arm for panel in panels for arm in panel.curves)
    arms = sorted(every, key=lambda arm: mode_rank(arm.mode))
    widest = max(measure(arm.label, LABEL, "semibold") for arm in arms)
    # Small panels have no room to name each line, so they share a key.
    labelled = len(panels) == 1 < len(arms) and widest < sheet.room / 3
    in_titles = len(arms) > 1 and all(len(panel.curves) == 1 for panel in panels)
    if len(arms) > 1 and not (labelled or in_titles):
        _key(sheet, arms)
    sheet.skip(8 * (len(panels) == 1))
    columns = frames.columns_for(sheet, len(panels), 120)
    height = 190 if len(panels) == 1 else 105 if len(panels) <= 4 else 75 if len(panels) <= 9 else 58
    height = max(height, int(frames.LINE_HEIGHT) * len(arms) * labelled)
    units = [size_title(panel.task) + ", log scale" * panel.logarithmic for panel in panels]
    mixed = len(set(units)) > 1
    gutters = frames.PERCENT_GUTTER, (widest + 8) * labelled
    verdicts = [panel.verdict for panel in panels] * (len(panels) > 1)
    titles = [
        " · ".join(filter(None, (panel.title, next(iter(panel.curves)).label * in_titles)))
        for panel in panels
    ]
    below = frames.AXIS_HEIGHT + 12 * mixed
    points = (rate.problems for panel in panels for curve in panel.curves.values() for rate in curve.values())
    solid_from = FEWEST_FOR_A_RATE * (max(points) >= FEWEST_FOR_A_RATE)
    made = frames.frames(sheet, titles, columns, height, gutters, below, details=verdicts)
    for panel, frame, unit in zip(panels, made, units, strict=True):
        frames.percent_grid(sheet, frame)
        low, high = panel.sizes[0], panel.sizes[-1]
        ticks = frames.round_numbers(low, high, int(frame.width / 24)) if panel.is_banded else panel.sizes
        frames.x_ticks(sheet, frame, {panel.across(size): f"{size:,}" for size in ticks})
        places = _draw_curves(sheet, frame, panel, arms, solid_from)
        if labelled:
            _label(sheet, frame, places, arms)
        elif len(panels) == 1 == len(arms):
            _label_ends(sheet, panel.curves[arms[0]], places[arms[0]], arms[0])
        if mixed:
            short = unit if measure(unit, SMALL) <= frame.width + 6 else unit.partition(" ")[0]
            sheet.text(frame.x(0.5), frame.bottom + 22, short, SMALL, align="center")
    if not mixed:
        frames.axis_title(sheet, units[0])
    frames.without_panels(sheet, {_THIN: thin})


def _stroke(
    sheet: Sheet, points: Sequence[Point], dots: Mapping[Point, bool], arm: Arm, arms: Sequence[Arm]
) -> str:
    """Gives its colour. A dot may be hollow. Each line has its own marker, for print and colour blindness."""
    colour = mode_colours(each.mode for each in arms)[arm.mode]
    variant = [each for each in arms if each.mode == arm.mode].index(arm)
    sheet.line(points, colour, 1.6, ls=_DASHES[variant % len(_DASHES)])
    for dot, hollow in dots.items():
        sheet.dot(dot, colour, 4, MARKERS[arms.index(arm) % len(MARKERS)], hollow=hollow)
    return colour


def _key(sheet: Sheet, arms: Sequence[Arm]) -> None:
    x = sheet.margin
    for arm in arms:
        for number, line in enumerate(
            frames.folded(arm.label or "mode unknown", sheet.room - 22, LABEL, "semibold")
        ):
            if number or x + 22 + measure(line, LABEL, "semibold") > sheet.right:
                x = sheet.margin
                sheet.skip(frames.LINE_HEIGHT)
            y = sheet.depth + 6
            colour = _stroke(sheet, [(x, y), (x + 18, y)], {(x + 9, y): False}, arm, arms)
            x += 38 + sheet.text(x + 22, y, line, LABEL, colour, "semibold")
    sheet.skip(20)


def _draw_curves(
    sheet: Sheet, frame: frames.Frame, panel: _Panel, arms: Sequence[Arm], solid_from: int
) -> dict[Arm, list[Point]]:
    places: dict[Arm, list[Point]] = {arm: [] for arm in panel.curves}
    for size in sorted({size for curve in panel.curves.values() for size in curve}):
        here = {arm: frame.y(curve[size].share) for arm, curve in panel.curves.items() if size in curve}
        for arm, y in zip(here, frames.spread_out([*here.values()], -inf, inf, _APART), strict=True):
            places[arm].append((frame.x(panel.across(size)), y))
    for arm, curve in panel.curves.items():
        if len(arms) == 1:
            lows, highs = (
                [
                    (x, frame.y(rate.interval[end]))
                    for (x, _), rate in zip(places[arm], curve.values(), strict=True)
                ]
                for end in (0, 1)
            )
            sheet.area([*lows, *highs[::-1]], mode_colours([arm.mode])[arm.mode], 0.1)
        hollow = (rate.problems < solid_from for rate in curve.values())
        _stroke(sheet, places[arm], dict(zip(places[arm], hollow, strict=True)), arm, arms)
    return places


def _label(sheet: Sheet, frame: frames.Frame, places: dict[Arm, list[Point]], arms: Sequence[Arm]) -> None:
    """Each line's name beside its end. A long thread to the margin would be read as more of the line."""
    colours = mode_colours(arm.mode for arm in arms)
    last = max(points[-1][0] for points in places.values())
    wanted = [points[-1][1] - 7 * (points[-1][0] < last) for points in places.values()]
    heights = frames.spread_out(wanted, frame.top - 7, frame.bottom)
    for (arm, points), y in zip(places.items(), heights, strict=True):
        end, level = points[-1]
        if end == last:
            sheet.line([(end + 4, level), (end + 12, y)], MUTED, 0.5)
            sheet.text(end + 15, y, arm.label, LABEL, colours[arm.mode], "semibold")
        else:
            sheet.text(end + 6, y, arm.label, LABEL, colours[arm.mode], "semibold")


def _label_ends(sheet: Sheet, curve: _Curve, points: Sequence[Point], arm: Arm) -> None:
    for (x, y), rate in {points[0]: _first(curve), points[-1]: _last(curve)}.items():
        colour = mode_colours([arm.mode])[arm.mode]
        # A rising line, or the top gridline, would strike it through.
        rises = (x, y) == points[0] and len(points) > 1 and points[1][1] < y and rate.share > 0.1
        width = measure(percent(rate.share), LABEL, "semibold") + 4
        if 0.9 < rate.share < 1 and not rises:
            sheet.box((x - width / 2, y - 14), width, 9, GROUND)
        sheet.text(
            x, y + 10 if rises else y - 9, percent(rate.share), LABEL, colour, "semibold", align="center"
        )


def _reading(panels: Sequence[_Panel]) -> str:
    said = [
        f"{sentences(panel.title, arm.label) or 'Right'}: "
        + ", ".join(
            f"{curve[size].count}/{curve[size].total} at {size}" for size in sorted({min(curve), max(curve)})
        )
        for panel in panels
        for arm, curve in panel.curves.items()
    ]
    more = [f"and {len(said) - _MOST_READ:,} more"] * (len(said) > _MOST_READ)
    return "; ".join(said[:_MOST_READ] + more) + "."
