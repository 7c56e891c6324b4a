"""A table whose cells are small drawings on one scale."""

from collections.abc import Collection, Sequence
from itertools import groupby
from math import ceil
from typing import NamedTuple

from cotscope.report.charts.frames import LINE_HEIGHT, Frame, folded
from cotscope.report.lettering import measure
from cotscope.report.sheet import LABEL, SMALL, Sheet
from cotscope.report.style import INK, RULE
from cotscope.statistics.intervals import percent

_GAP = 10
_SHARE_WIDTH = 29


class Heading(NamedTuple):
    text: str
    colour: str = INK
    detail: str = ""
    """A row's second label, such as its mode. Rows with the same text are grouped."""


def cells_of(
    sheet: Sheet,
    rows: Sequence[Heading],
    columns: Sequence[Heading],
    filled: Collection[tuple[int, int]],
    *,
    narrowest: float = 70,
    gap: float = 16,
    below: float = 0,
    height: float = 0,
    align: str = "left",
) -> dict[tuple[int, int], Frame]:
    """Draw the headings, and give the cells by row and column.

    Columns that do not fit go in a further band, which leaves out the rows that have nothing in it.
    """
    details = min(max(measure(row.detail, SMALL) for row in rows), sheet.room * 0.25)
    spare = sheet.room - len(columns) * (narrowest + gap) + gap - _GAP - (details + _GAP) * bool(details) - 1
    room = min(max(spare, sheet.room * 0.26), sheet.room * (0.32 if details else 0.42))
    labels = min(max(measure(row.text, LABEL) for row in rows), room)
    start = sheet.margin + sum(each + _GAP for each in (labels, details) if each)
    fitting = max(1, int((sheet.right - start + gap) / (narrowest + gap)))
    across = ceil(len(columns) / ceil(len(columns) / fitting))
    width = (sheet.right - start + gap) / across - gap
    height = height or (24 if len(rows) <= 6 else 19 if len(rows) <= 12 else 15 if len(rows) <= 24 else 12)
    cells = {}
    for first in range(0, len(columns), across):
        band = range(len(columns))[first : first + across]
        lefts = [start + index * (width + gap) for index in range(len(band))]
        sheet.skip(10 if first else 0)
        _head(sheet, columns[first : first + across], lefts, width, align)
        kept = [
            at
            for at in range(len(rows))
            if across == len(columns) or any((at, each) in filled for each in band)
        ]
        for text, group in groupby(kept, lambda at: rows[at].text):
            sheet.line([(sheet.margin, sheet.depth), (sheet.right, sheet.depth)], RULE, 0.4)
            label, same, top = folded(text, labels + 0.1, LABEL), list(group), sheet.depth
            for at in same:
                detail = folded(rows[at].detail, details + 0.1, SMALL)
                depth = max(height, LINE_HEIGHT * len(label) / len(same), LINE_HEIGHT * len(detail))
                _lines(sheet, detail, start - _GAP, sheet.depth + depth / 2, SMALL, rows[at].colour, "right")
                for column, left in zip(band, lefts, strict=True):
                    cells[at, column] = Frame(left, sheet.depth, width, depth)
                sheet.skip(depth)
            _lines(sheet, label, sheet.margin, (top + sheet.depth) / 2, LABEL, INK, "left")
        sheet.skip(below)
    return cells


def share_bar(sheet: Sheet, cell: Frame, share: float, colour: str, label: str = "") -> Frame:
    """A percentage, or else the label, and then its bar. Gives the bar's track."""
    middle, thick = cell.y(0.5), min(cell.height * 0.66, 15)
    track = Frame(cell.left + _SHARE_WIDTH, middle - thick / 2, cell.width - _SHARE_WIDTH, thick)
    label = label or percent(share)
    sheet.text(track.left - 4, middle, label, LABEL if cell.height > 12 else SMALL, align="right")
    sheet.box((track.left, track.top), track.width, thick, RULE, 0.35)
    sheet.box((track.left, track.top), track.width * share, thick, colour, 0.75)
    return track


def _lines(
    sheet: Sheet, lines: Sequence[str], x: float, middle: float, points: float, colour: str, align: str
) -> None:
    for at, line in enumerate(lines):
        sheet.text(
            x, middle + (at - (len(lines) - 1) / 2) * (points + 1.5), line, points, colour, align=align
        )


def _head(sheet: Sheet, columns: Sequence[Heading], lefts: Sequence[float], width: float, align: str) -> None:
    points = LABEL if width > 60 else SMALL
    texts = [folded(column.text, width, points, "semibold") for column in columns]
    sheet.skip(max(map(len, texts)) * (points + 1.5))
    for column, lines, left in zip(columns, texts, lefts, strict=True):
        x = left + width / 2 * (align == "center")
        for up, line in enumerate(reversed(lines)):
            y = sheet.depth - (up + 0.5) * (points + 1.5)
            sheet.text(x, y, line, points, column.colour, "semibold", align=align)
    sheet.skip(4)
