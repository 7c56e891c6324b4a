"""Plots in text. A series is told by its marker as well as its colour."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import cycle, groupby, pairwise
from math import isfinite, log10

from cotscope.render.lines import Line, Piece, indent, piece, wrap
from cotscope.render.palette import Tone

Point = tuple[float, float]

MARKERS = "●■▲◆○□△◇"

_TONES: tuple[Tone, ...] = ("source", "fault", "right", "doubt", "inherited")
_OVERLAP = Piece("*", "strong")
_EMPTY = Piece(" ")
_HEIGHTS = "▁▂▃▄▅▆▇█"
_WIDEST_PLOT = 72


def _number(value: float) -> str:
    return f"{value:,.0f}" if 100 <= abs(value) < 1e7 else f"{value:.3g}"


@dataclass(frozen=True, slots=True)
class Axis:
    label: str = ""
    log: bool = False
    """A logarithmic axis leaves out the points at or below zero."""
    limits: tuple[float, float] | None = None
    format: Callable[[float], str] = _number

    def holds(self, value: float) -> bool:
        return isfinite(value) and (value > 0 or not self.log)


@dataclass(frozen=True, slots=True)
class _Scale:
    low: float
    high: float
    log: bool
    cells: int

    @classmethod
    def over(cls, values: Sequence[float], axis: Axis, cells: int) -> "_Scale":
        low, high = axis.limits or (min(values), max(values))
        return cls(log10(low), log10(high), True, cells) if axis.log else cls(low, high, False, cells)

    def cell(self, value: float) -> int:
        if self.high == self.low:
            return self.cells // 2
        share = ((log10(value) if self.log else value) - self.low) / (self.high - self.low)
        return round(min(1, max(0, share)) * (self.cells - 1))

    def value(self, cell: int) -> float:
        value = self.low + (self.high - self.low) * cell / (self.cells - 1)
        return 10**value if self.log else value


def line_plot(
    series: Mapping[str, Sequence[Point]],
    width: int,
    x: Axis,
    y: Axis,
    *,
    height: int = 11,
    join: bool = True,
) -> list[Line]:
    """Named series on shared axes, with a key. Without `join` it is a scatter plot."""
    series = {
        name: kept
        for name, points in series.items()
        if (kept := sorted(point for point in points if x.holds(point[0]) and y.holds(point[1])))
    }
    if not series:
        return []
    xs, ys = zip(*(point for points in series.values() for point in points), strict=True)
    up = _Scale.over(ys, y, height)
    labels = {
        row: y.format(up.value(row))
        for row in {up.cell(up.value(row)) for row in (0, height // 2, height - 1)}
    }
    margin = max(map(len, labels.values())) + 1
    across = _Scale.over(xs, x, max(10, min(width, _WIDEST_PLOT) - margin - 2))
    markers = [Piece(marker, tone) for _, marker, tone in zip(series, cycle(MARKERS), cycle(_TONES))]
    paths = [[(across.cell(a), up.cell(b)) for a, b in points] for points in series.values()]
    grid = _draw(paths, markers, join)

    lines: list[Line] = wrap((piece(y.label, "muted"),), width) if y.label else []
    for row in reversed(range(height)):
        edge = f"{labels[row]} ┤" if row in labels else "│"
        marks = (grid.get((column, row), _EMPTY) for column in range(across.cells))
        runs = (Piece(mark.text * len(list(run)), mark.tone) for mark, run in groupby(marks))
        lines.append((Piece(edge.rjust(margin + 1), "muted"), *runs))
    key = [part for name, marker in zip(series, markers, strict=True) for part in (marker, _key_name(name))]
    if _OVERLAP in grid.values():
        key += (_OVERLAP, _key_name("several"))
    below = [*_x_axis(xs, x, across), *wrap(tuple(key), width - margin)]
    return lines + indent(below, margin)


def _key_name(name: str) -> Piece:
    return piece(f" {name}".replace(" ", "\N{NO-BREAK SPACE}") + "   ")


def _draw(
    paths: list[list[tuple[int, int]]], markers: list[Piece], join: bool
) -> dict[tuple[int, int], Piece]:
    points: dict[tuple[int, int], Piece] = {}
    joins = {}
    for path, marker in zip(paths, markers, strict=True):
        for spot in path:
            points[spot] = marker if points.get(spot, marker) == marker else _OVERLAP
        for (left, start), (right, end) in pairwise(path if join else ()):
            for column in range(left + 1, right):
                row = round(start + (end - start) * (column - left) / (right - left))
                joins[column, row] = Piece("·", marker.tone)
    return joins | points


def _x_axis(values: Sequence[float], axis: Axis, scale: _Scale) -> list[Line]:
    """Ticks stand at the data's own values: the two ends, then as many others as fit."""
    rule, labels = ["─"] * scale.cells, " " * scale.cells
    ordered = sorted(set(values))
    for value in (ordered[0], ordered[-1], *ordered[1:-1]):
        text, column = axis.format(value), scale.cell(value)
        start = max(0, min(column - len(text) // 2, scale.cells - len(text)))
        if labels[max(0, start - 2) : start + len(text) + 2].isspace():
            labels = labels[:start] + text + labels[start + len(text) :]
            rule[column] = "┬"
    title = f"{axis.label} (log scale)" if axis.log else axis.label
    rows = ("└" + "".join(rule), " " + labels, title.rjust(scale.cells + 1))
    return [(piece(row, "muted"),) for row in rows if row.strip()]


def bar(share: float, width: int) -> str:
    """Anything above nothing shows."""
    filled = max(round(share * width), share > 0)
    return "█" * filled + "░" * (width - filled)


def whisker(low: float, share: float, high: float, width: int) -> str:
    """An estimate in its interval, on a scale from 0 to 1."""
    start, middle, end = (round(value * (width - 1)) for value in (low, share, high))
    return "·" * start + "─" * (middle - start) + "●" + "─" * (end - middle) + "·" * (width - 1 - end)


def sparkline(values: Sequence[float], width: int) -> str:
    """Heights relative to the largest, and `·` for zero. Neighbours are averaged to fit."""
    cells = min(width, len(values))
    edges = [len(values) * cell // cells for cell in range(cells + 1)]
    means = [sum(values[start:end]) / (end - start) for start, end in pairwise(edges)]
    peak = max(means)
    return "".join(_HEIGHTS[round(mean / peak * (len(_HEIGHTS) - 1))] if mean else "·" for mean in means)
