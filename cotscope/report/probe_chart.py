"""Measurements as a figure that carries its own conditions and limits, with a column for each model."""

from collections.abc import Mapping
from itertools import cycle
from pathlib import Path
from textwrap import fill

from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patheffects import withStroke
from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator, NullFormatter

from cotscope.errors import CotscopeError
from cotscope.literal import literal
from cotscope.panels import Bars, Grid, Lines, Measurement, Panel, Scatter, Strip
from cotscope.render.lines import plain_text
from cotscope.render.probe import strip_lines
from cotscope.report.style import COLOURS, GREY, GROUND, MARKERS, WIDTH, house_style, new_figure, save_figure

_STRIP_COLUMNS = 92
_STRIP_POINTS = 8.5
_TITLE_COLUMNS = 78
_MOST_MARKERS = 20
_TALLEST = 40
_WIDEST = 4
_SCATTER_WIDTH, _SCATTER_HEIGHT = 0.65 * WIDTH * 72, 95
"""The least points that the marks of a row span. The layout is not yet known when they are placed."""
_DASHES = ("--", ":", "-.")


def save_measurements(measurements: Mapping[str, Measurement], path: Path, *, force: bool) -> None:
    with house_style():
        save_figure(measurement_figure(measurements), path, force=force)


def measurement_figure(measurements: Mapping[str, Measurement]) -> Figure:
    """Of one probe, by model. Call it inside `house_style`."""
    first = next(iter(measurements.values()))
    names = _short_names(list(measurements))
    if first.probe == "train":
        rows = [
            [(name, panel) for panel in each.panels]
            for name, each in zip(names, measurements.values(), strict=True)
        ]
    else:
        columns = (
            [(name, panel) for panel in each.panels]
            for name, each in zip(names, measurements.values(), strict=True)
        )
        rows = [list(row) for row in zip(*columns, strict=False)]
    # A strip needs the whole width, and so does a panel that would be one of too many.
    rows = [
        row[start : start + across]
        for row in rows
        for across in [1 if isinstance(row[0][1], Strip) else len(row) if len(row) <= _WIDEST else 3]
        for start in range(0, len(row), across)
    ]
    heights = [max(_height(panel) for _, panel in row) + 0.3 * (len(row) > 1) for row in rows]
    if sum(heights) > _TALLEST:
        raise CotscopeError("That is too much to draw in one figure. Measure less, or use --json.")
    figure = new_figure(f"{first.probe} · {', '.join(names)}", _caption(measurements, names), sum(heights))
    grid = figure.add_gridspec(len(rows), height_ratios=heights)
    for index, row in enumerate(rows):
        cells = grid[index].subgridspec(1, len(row))
        _draw_row(
            figure,
            [figure.add_subplot(cells[at]) for at in range(len(row))],
            row,
            len(names) > 1,
        )
    return figure


def _short_names(models: list[str]) -> list[str]:
    names = [Path(model).name for model in models]
    return names if len(set(names)) == len(names) else [model.removeprefix("local/") for model in models]


def _caption(measurements: Mapping[str, Measurement], names: list[str]) -> list[str]:
    every = measurements.values()
    summaries = [
        f"{name}: {' '.join(each.summary)}" if len(names) > 1 else sentence
        for name, each in zip(names, every, strict=True)
        for sentence in (each.summary[:1] if len(names) > 1 else each.summary)
    ]
    first = next(iter(every))
    command = "train" if first.probe == "train" else f"probe {first.probe}"
    conditions = dict.fromkeys(each.conditions for each in every if each.conditions)
    remarks = dict.fromkeys(remark for each in every for remark in each.remarks)
    return [*summaries, *remarks, "; ".join((f"cotscope {command}", *measurements, *conditions))]


def _draw_row(figure: Figure, all_axes: list[Axes], row: list[tuple[str, Panel]], named: bool) -> None:
    """Panels side by side share their scale, their labels and their key."""
    peak = max((max(map(max, panel.values)) for _, panel in row if isinstance(panel, Grid)), default=0)
    for axes, (name, panel) in zip(all_axes, row, strict=True):
        title = fill(literal(panel.title), _TITLE_COLUMNS // len(row))
        axes.set_title(f"{literal(name)}\n{title}" if named else title, size=9.5 if len(row) == 1 else 8.5)
        if isinstance(panel, Lines):
            if axes is not all_axes[0]:
                axes.sharey(all_axes[0])
            _draw_lines(axes, panel)
        elif isinstance(panel, Bars):
            _draw_bars(axes, panel)
        elif isinstance(panel, Grid):
            _draw_grid(axes, panel, peak)
        elif isinstance(panel, Scatter):
            _draw_scatter(axes, panel, len(row))
        else:
            _draw_strip(axes, panel)
        if axes is not all_axes[0] and (isinstance(panel, Lines) or _labels(panel) == _labels(row[0][1])):
            axes.set_ylabel("")
            axes.tick_params(labelleft=False)
    last = all_axes[-1]
    if last.images:
        figure.colorbar(last.images[0], ax=last, aspect=14)
    elif last.lines:
        last.legend(loc="upper left", bbox_to_anchor=(1, 1))


def _labels(panel: Panel) -> tuple[str, ...]:
    if isinstance(panel, Bars):
        return tuple(label for label, _ in panel.bars)
    return panel.rows if isinstance(panel, Grid) else ()


def _height(panel: Panel) -> float:
    """Inches."""
    if isinstance(panel, Bars):
        return 0.55 + 0.22 * len(panel.bars)
    if isinstance(panel, Grid):
        return 0.9 + 0.17 * len(panel.rows)
    if isinstance(panel, Strip):
        return 0.45 + 0.16 * len(strip_lines(panel, _STRIP_COLUMNS))
    return 2.3


def _draw_grid(axes: Axes, panel: Grid, peak: float) -> None:
    axes.imshow(panel.values, aspect="auto", cmap="Blues", vmin=0, vmax=peak if peak > 0 else 1)
    axes.set_xticks(range(len(panel.columns)), [*map(literal, panel.columns)], size=7)
    axes.set_yticks(range(len(panel.rows)), [*map(literal, panel.rows)], size=7)
    axes.set(xlabel=literal(panel.x_label), ylabel=literal(panel.y_label))


def _draw_scatter(axes: Axes, panel: Scatter, across: int) -> None:
    """A mark whose text would touch another's is a dot."""
    size = 11 if len(panel.marks) <= _MOST_MARKERS else 6
    xs, ys = [mark.x for mark in panel.marks], [mark.y for mark in panel.marks]
    longest = max((len(mark.text) for mark in panel.marks), default=0)
    wide = (max(xs, default=0) - min(xs, default=0)) * 0.6 * size * longest * across / _SCATTER_WIDTH
    tall = (max(ys, default=0) - min(ys, default=0)) * size / _SCATTER_HEIGHT
    named: list[tuple[float, float]] = []
    for mark in panel.marks:
        colour = colormaps["tab10"](mark.group)
        if any(abs(mark.x - x) <= wide and abs(mark.y - y) <= tall for x, y in named):
            axes.scatter(mark.x, mark.y, s=size, color=colour, alpha=0.45, linewidths=0)
            continue
        named.append((mark.x, mark.y))
        axes.text(
            mark.x,
            mark.y,
            literal(mark.text),
            color=colour,
            size=size,
            ha="center",
            va="center",
            in_layout=False,
            path_effects=[withStroke(linewidth=1.5, foreground=GROUND)],
        )
    axes.update_datalim([(mark.x, mark.y) for mark in panel.marks])
    axes.margins(0.08)
    axes.set(xticks=[], yticks=[], xlabel="first component", ylabel="second component")


def _draw_lines(axes: Axes, panel: Lines) -> None:
    measured = [each for each in panel.series if not each.reference]
    for each, colour, marker in zip(measured, cycle(COLOURS), cycle(MARKERS)):
        shape = marker if len(each.points) <= _MOST_MARKERS else None
        axes.plot(*zip(*each.points, strict=True), label=literal(each.name), color=colour, marker=shape)
    for each, dashes in zip((each for each in panel.series if each.reference), _DASHES, strict=False):
        axes.plot(*zip(*each.points, strict=True), label=literal(each.name), color=GREY, linestyle=dashes)
    if panel.log_x:
        axes.set_xscale("log", base=2)
    else:
        axes.xaxis.set_major_locator(MaxNLocator("auto", integer=True))
    if panel.log_y:
        axes.set_yscale("log", nonpositive="mask")
        low, high = axes.get_ylim()
        if high < 100 * low:
            axes.yaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:g}"))
        axis.set_minor_formatter(NullFormatter())
    axes.set(xlabel=literal(panel.x_label), ylabel=literal(panel.y_label))
    axes.grid(axis="y")
    if panel.y_limits:
        axes.set_ylim(panel.y_limits[0], panel.y_limits[1] * 1.03)


def _draw_bars(axes: Axes, panel: Bars) -> None:
    labels, shares = zip(*panel.bars, strict=True)
    bars = axes.barh(range(len(labels)), shares, tick_label=[literal(label) for label in labels])
    axes.bar_label(bars, fmt="%.3g", padding=3)
    axes.set_xlim(0, 1)
    axes.invert_yaxis()


def _draw_strip(axes: Axes, panel: Strip) -> None:
    text = plain_text(strip_lines(panel, _STRIP_COLUMNS))
    axes.text(0, 1, text, va="top", family="monospace", size=_STRIP_POINTS, in_layout=False)
    axes.set_axis_off()
