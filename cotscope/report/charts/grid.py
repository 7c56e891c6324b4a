"""Heat maps: errors by length and digit, and the accuracy of products by the lengths of their operands."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from math import ceil
from typing import NamedTuple

from cotscope.report.charts import frames, positions, subjects
from cotscope.report.charts.chart import Chart
from cotscope.report.charts.curves import falls, together
from cotscope.report.charts.digit_panels import DigitPanels, can_be_drawn, profile_of, sized_cells
from cotscope.report.evidence import Evidence
from cotscope.report.lettering import measure
from cotscope.report.names import Names, sentences, size_title
from cotscope.report.sheet import LABEL, SMALL, Sheet
from cotscope.report.style import BLUE, GROUND, INK, MUTED, RULE, VERMILION
from cotscope.statistics.intervals import Rate, percent
from cotscope.statistics.lengths import Lengths, accuracy_by_lengths
from cotscope.statistics.summary import Cell, grouped, pooled
from cotscope.tasks.multiply import LENGTHS

_Shares = Mapping[tuple[int, int], float]
"""By row and column."""

_MOST_DRAWN = 20_000
"""Squares. More are too small to see."""


class _Scale(NamedTuple):
    """One hue, which deepens from nothing to `top`."""

    colour: str
    top: float
    meaning: str

    def fill(self, sheet: Sheet, square: frames.Frame, share: float) -> None:
        """An outline tells a share of nothing from a square that was not tried."""
        gap = 1.5 if min(square.width, square.height) > 6 else 0
        left, top, right, bottom = square.left, square.top, square.right - gap, square.bottom - gap
        if share:
            sheet.box((left, top), right - left, bottom - top, self.colour, 0.08 + 0.92 * share / self.top)
        elif gap:
            sheet.line([(left, top), (right, top), (right, bottom), (left, bottom), (left, top)], RULE, 0.5)
        else:
            sheet.box((left, top), right - left, bottom - top, self.colour, 0.04)


def grid_charts(evidence: Evidence) -> Iterator[Chart]:
    """Products of unequal lengths first, and then whatever counts the most wrong answers."""
    cells, names = evidence.summary.cells, evidence.names
    products = accuracy_by_lengths(evidence.store, evidence.counted)
    for same in subjects.comparable(_without_lengths(cell) for cell in cells if _rates(products, [cell])):
        lengths = _rates(products, same)
        if 1 < len(lengths) <= 3 * sum(first != second for first, second in lengths):
            yield _products(same, products, names)
    groups = filter(can_be_drawn, subjects.comparable(sized_cells(cells)))
    for same in sorted(groups, key=lambda same: -pooled(same).outcomes["wrong"]):
        if can_be_drawn(lined := subjects.swept(same)) and (chart := _errors(lined, same, names)):
            yield chart


def _without_lengths(cell: Cell) -> Cell:
    """They are the map's two axes, so they part no panels."""
    return replace(cell, variant=re.sub(rf"\b{LENGTHS}=\S+ ?", "", cell.variant).strip())


def _rates(products: Lengths, cells: Sequence[Cell]) -> dict[tuple[int, int], Rate]:
    return products.rates(tally.setup for cell in cells for tally in cell.measures.tallies)


def _products(cells: Sequence[Cell], products: Lengths, names: Names) -> Chart:
    panels = subjects.panels_of(cells, names)
    rates = {title: _rates(products, same) for title, same in panels.items()}
    shown = [cell for same in panels.values() for cell in same]
    names = names.among(cell.model for cell in shown)
    firsts, seconds = (sorted({pair[side] for each in rates.values() for pair in each}) for side in (0, 1))
    shares = {title: {pair: rate.share for pair, rate in each.items()} for title, each in rates.items()}

    def draw(sheet: Sheet) -> None:
        def ticks(frame: frames.Frame) -> None:
            frames.x_ticks(sheet, frame, {(at + 0.5) / len(seconds): str(n) for at, n in enumerate(seconds)})

        _maps(sheet, shares, firsts, seconds, _Scale(BLUE, 1, "right"), "Digits in the first number", ticks)
        frames.axis_title(sheet, "Digits in the second number")

    counts = [rate.total for each in rates.values() for rate in each.values()]
    rows = [
        subjects.identity(panels[title][0])
        | {"first_digits": a, "second_digits": b}
        | subjects.estimate(rate)
        for title, found in rates.items()
        for (a, b), rate in sorted(found.items())
    ]
    return Chart(
        "grid",
        _products_title(
            [each for found in rates.values() for each in found.items()], subjects.who(shown, names)
        ),
        subjects.described("share of answers that were right", shown),
        sentences(
            f"Each square stands for {subjects.spanning(counts, 'answer')}.",
            "Where there is none, those lengths were not tried."
            * (len(counts) < len(rates) * len(firsts) * len(seconds)),
            subjects.unscored(shown),
            subjects.caveats(shown, cells),
        ),
        draw,
        _reading(shares, lambda found: ", ".join(dict.fromkeys(_corner(found, end) for end in (min, max)))),
        rows,
        shown,
    )


def _products_title(rates: Sequence[tuple[tuple[int, int], Rate]], who: str) -> str:
    by_digits = grouped(rates, lambda each: sum(each[0]))
    curve = {digits: together([rate for _, rate in same]) for digits, same in sorted(by_digits.items())}
    first, last = (curve[extreme(curve)].share for extreme in (min, max))
    if first <= last:
        return f"{who} got {percent(together([*curve.values()]).share)} of products right"
    said = f"{who} got {percent(first)} of the shortest products right, and {percent(last)} of the longest"
    return said + ", a gap that could be chance" * (not falls(curve))


def _corner(shares: _Shares, extreme: Callable[..., tuple[int, int]]) -> str:
    first, second = extreme(shares, key=sum)
    return f"{percent(shares[first, second])} right at {first} by {second} digits"


def _errors(cells: Sequence[Cell], every_cell: Sequence[Cell], names: Names) -> Chart | None:
    panels = DigitPanels.of(cells, names)
    profiles = {
        title: {cell.size or 0: found for cell in same if (found := cell.measures.errors_from_left)}
        for title, same in panels.every.items()
    }
    firm = {
        title: {cell.size or 0: found for cell in same if (found := profile_of(cell))}
        for title, same in panels.drawn.items()
    }
    shares = {
        title: {(size, at): share for size, each in own.items() for at, share in enumerate(each.shares, 1)}
        for title, own in firm.items()
    }
    if not 0 < sum(map(len, shares.values())) <= _MOST_DRAWN:
        return None
    shown, tried = (
        panels.cells,
        {title: {cell.size or 0 for cell in same} for title, same in panels.drawn.items()},
    )
    sizes = sorted(set().union(*tried.values()))
    blanks = {
        (title, size): "too few to draw" if size in tried[title] else "not tried"
        for title in tried
        for size in sizes
        if size not in firm[title]
    }
    longest = max(digit for found in shares.values() for _, digit in found)
    top = next(
        top for top in (0.1, 0.2, 0.5, 1) if top >= max(max(each.values()) for each in shares.values())
    )

    def draw(sheet: Sheet) -> None:
        scale, ticks = _Scale(VERMILION, top, "wrong"), partial(positions.digit_ticks, sheet, longest=longest)
        digits = range(1, longest + 1)
        _maps(sheet, shares, sizes, digits, scale, size_title(cells[0].task), ticks, panels.details, blanks)
        panels.finish(sheet)

    def worst(found: _Shares) -> str:
        size, digit = at = max(found, key=found.__getitem__)
        return f"worst at size {size}, digit {digit} ({percent(found[at])})"

    drawn = [profile for own in firm.values() for profile in own.values()]
    lone = {cell.model for cell in every_cell} - {cell.model for cell in cells}
    rows = [
        subjects.identity(panels.every[title][0])
        | {"size": size, "digit": digit, "share": round(share, 6), "answers": answers}
        for title, found in profiles.items()
        for size, profile in found.items()
        for digit, (share, answers) in enumerate(zip(profile.shares, profile.reach, strict=True), 1)
    ]
    return Chart(
        "grid",
        positions.title_of(panels, names.among(cell.model for cell in shown)),
        subjects.described("share of answers in which each digit is wrong", shown)
        + " Each row is one size of problem.",
        sentences(
            f"Each row stands for {subjects.spanning([profile.answers for profile in drawn], 'answer')}.",
            panels.method,
            subjects.caveats(shown, cells, lone=len(lone)),
        ),
        draw,
        sentences(_reading(shares, worst), panels.undrawn_reading),
        rows,
        shown,
    )


def _reading(shares: Mapping[str, _Shares], read: Callable[[_Shares], str]) -> str:
    return "; ".join(f"{title or 'Overall'}: {read(found)}" for title, found in shares.items()) + "."


def _key(sheet: Sheet, scale: _Scale) -> None:
    steps, step, middle = 5, 16, sheet.depth + 6
    left = sheet.margin + sheet.text(sheet.margin, middle, f"Never {scale.meaning}", SMALL) + 5
    for index in range(steps + 1):
        scale.fill(
            sheet, frames.Frame(left + index * step, middle - 4.5, step, 11), scale.top * index / steps
        )
    end = f"Always {scale.meaning}" if scale.top == 1 else f"{scale.top:.0%} {scale.meaning}"
    sheet.text(left + (steps + 1) * step + 3, middle, end, SMALL)
    sheet.skip(23)


def _maps(
    sheet: Sheet,
    panels: Mapping[str, _Shares],
    rows: Sequence[int],
    columns: Sequence[int],
    scale: _Scale,
    row_title: str,
    ticks: Callable[[frames.Frame], None],
    details: Sequence[str] = (),
    blanks: Mapping[tuple[str, int], str] | None = None,
) -> None:
    _key(sheet, scale)
    across = frames.columns_for(sheet, len(panels), 105)
    across = 1 if len(columns) > 20 and len(panels) <= 3 else across
    bands = ceil(len(panels) / across)
    height = min(len(rows) * 30, 240 / bands, 240 if across == 1 else 150)
    height = max(height, 24, measure(row_title, LABEL) / bands + 6)
    gutter = measure(f"{max(rows):,}", SMALL) + 6
    made = frames.frames(sheet, list(panels), across, height, (gutter, 0), inset=22, details=details)
    sheet.upright((sheet.margin + 5, (made[0].top + made[-1].bottom) / 2), row_title)
    for frame, (title, shares) in zip(made, panels.items(), strict=True):
        width, depth = frame.width / len(columns), frame.height / len(rows)
        for down, row in enumerate(rows):
            y = frame.top + down * depth
            if down % ceil(10.5 / depth) == 0:
                sheet.text(frame.left - 4, y + depth / 2, f"{row:,}", SMALL, MUTED, align="right")
                if blanks and (why := blanks.get((title, row))):
                    sheet.text(frame.left + 2, y + depth / 2, why, SMALL, MUTED)
            for along, column in enumerate(columns):
                if (share := shares.get((row, column))) is None:
                    continue
                square = frames.Frame(frame.left + along * width, y, width, depth)
                scale.fill(sheet, square, share)
                if width >= 27 and depth >= 12:
                    ink = GROUND if share / scale.top > 0.85 else INK if share else MUTED
                    sheet.text(
                        *square.at(0.48, 0.52),
                        percent(share),
                        LABEL if width >= 34 else SMALL,
                        ink,
                        align="center",
                    )
        ticks(frame)
