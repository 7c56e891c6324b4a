"""A measurement as lines for the terminal."""

from collections.abc import Iterator

from cotscope.probes.measurement import Bars, Lines, Measurement, Panel, Strip
from cotscope.render.lines import Line, Piece, indent, paragraph, piece, spaced, table, underline, width_of
from cotscope.render.plots import Axis, bar, line_plot

_BAR_WIDTH = 30


def measurement_lines(measurement: Measurement, model: str, width: int) -> list[Line]:
    heading = [
        *paragraph(f"{measurement.probe} · {model}", width, "strong"),
        *paragraph(measurement.conditions, width, "muted"),
    ]
    return spaced(
        heading,
        *([*paragraph(panel.title, width, "strong"), *_panel(panel, width)] for panel in measurement.panels),
        paragraph("\n".join(measurement.summary), width),
        paragraph("\n".join(measurement.remarks), width, "muted"),
    )


def strip_lines(strip: Strip, width: int) -> list[Line]:
    """Tokens between bars, wrapped only between tokens."""
    edge = Piece("│", "muted")
    rows: list[Line] = [(edge,)]
    for cell in strip.cells:
        token = (piece(cell.text, "digit" if cell.marked else "plain"), edge)
        if width_of(rows[-1]) + width_of(token) > width:
            rows.append((edge,))
        rows[-1] += token
    return [line for row in rows for line in (row, underline(row)) if line]


def _panel(panel: Panel, width: int) -> list[Line]:
    if isinstance(panel, Lines):
        x, y = (
            Axis(panel.x_label, panel.log_x),
            Axis(panel.y_label + " (log scale)" * panel.log_y, panel.log_y),
        )
        return line_plot({each.name: each.points for each in panel.series}, width, x, y)
    if isinstance(panel, Strip):
        return indent(strip_lines(panel, width - 2))
    return indent(table(list(_bars(panel)), width - 2, flexible=(0,)))


def _bars(panel: Bars) -> Iterator[tuple[Piece, ...]]:
    for label, share in panel.bars:
        yield piece(label), Piece(bar(share, _BAR_WIDTH), "source"), Piece(f"{share:.3g}")
