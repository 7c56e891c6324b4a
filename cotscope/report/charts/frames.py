"""Small multiples: frames of one size, with their titles and axes."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import ceil, inf
from statistics import fmean

from matplotlib.ticker import MaxNLocator

from cotscope.report.lettering import clipped, measure, wrapped
from cotscope.report.sheet import LABEL, SMALL, Point, Sheet
from cotscope.report.style import INK, MUTED, RULE

PERCENT_GUTTER = 26.0
LINE_HEIGHT = 12.0
AXIS_HEIGHT = 17.0

_GAP = 14
_MOST_LINES = 3


@dataclass(frozen=True, slots=True)
class Frame:
    left: float
    top: float
    width: float
    height: float

    @property
    def right(self) -> float:
        return self.left + self.width

    @property
    def bottom(self) -> float:
        return self.top + self.height

    def x(self, share: float) -> float:
        return self.left + share * self.width

    def y(self, share: float) -> float:
        return self.bottom - share * self.height

    def at(self, across: float, up: float) -> Point:
        return self.x(across), self.y(up)


def columns_for(sheet: Sheet, count: int, narrowest: float) -> int:
    """As few as keep the rows to four, and no more than fit."""
    wanted = 1 if count == 1 else 2 if count in (2, 4) else max(3, ceil(count / 4))
    return max(1, min(wanted, int((sheet.room + _GAP) / (narrowest + _GAP))))


def folded(name: str, room: float, points: float, weight: str = "normal") -> list[str]:
    """A name in full, broken at its spaces and after its hyphens. Only one of many lines loses its middle."""
    lines = [""]
    for part in re.findall(r".+?(?:[-_/: ]|$)", clipped(name, room * _MOST_LINES, points, weight)):
        if measure((lines[-1] + part).rstrip(), points, weight) <= room:
            lines[-1] += part
        else:
            lines += [*wrapped(part, room, points, weight)] or [""]
            lines[-1] += " " * part.endswith(" ")
    return [line.strip() for line in lines if line.strip()]


def frames(
    sheet: Sheet,
    titles: Sequence[str],
    columns: int,
    height: float,
    gutters: tuple[float, float] = (PERCENT_GUTTER, 0),
    below: float = AXIS_HEIGHT,
    *,
    inset: float = 0,
    details: Sequence[str] = (),
) -> list[Frame]:
    """Draw the titles, each over its detail, and leave the sheet beneath the last row.

    Gutters are left and right of each frame, and `inset` is kept free left of the first column.
    """
    width = (sheet.room - inset - _GAP * (columns - 1)) / columns
    made = []
    for start in range(0, len(titles), columns):
        heads = [folded(title, width, LABEL, "semibold") for title in titles[start : start + columns]]
        sheet.skip(8 * bool(start) + LINE_HEIGHT * max(map(len, heads)))
        told = [detail.split("\n") for detail in details[start : start + columns]]
        above = (7 if gutters[0] == PERCENT_GUTTER else 3) + 11 * max(map(len, told), default=0)
        for column, lines in enumerate(heads):
            left = sheet.margin + inset + column * (width + _GAP)
            for up, line in enumerate(reversed(lines)):
                sheet.text(left, sheet.depth - (up + 0.5) * LINE_HEIGHT, line, weight="semibold")
            for down, line in enumerate(told[column] if told else ()):
                sheet.text(left, sheet.depth + 5 + 11 * down, line, SMALL, MUTED)
            made.append(Frame(left + gutters[0], sheet.depth + above, width - sum(gutters), height))
        sheet.skip(above + height + below)
    return made


def percent_grid(sheet: Sheet, frame: Frame, top: float = 1) -> None:
    steps = 4 if frame.height > 120 and top in (1, 0.2) else 2 if frame.height > 30 else 1
    for step in range(steps + 1):
        y = frame.y(step / steps)
        sheet.line([(frame.left, y), (frame.right, y)], RULE if step else MUTED, 0.5)
        sheet.text(frame.left - 4, y, f"{top * step / steps:.0%}", SMALL, MUTED, align="right")


def x_ticks(sheet: Sheet, frame: Frame, ticks: Mapping[float, str], drop: float = 0) -> None:
    """Each label under its share of the width. One that would touch another is left out, the last never."""
    spans = []
    for share, label in sorted(ticks.items()):
        half = measure(label, SMALL) / 2
        middle = min(max(frame.x(share), sheet.margin + half), frame.right + 4 - half, sheet.right - half)
        spans.append((middle - half, middle + half, share, label))
    reached = -inf
    for start, end, share, label in spans:
        if start > reached + 4 and (end + 4 < spans[-1][0] or share == spans[-1][2]):
            reached = end
            sheet.line([(frame.x(share), frame.bottom), (frame.x(share), frame.bottom + 3)], MUTED, 0.5)
            sheet.text(start, frame.bottom + 10.5 + drop, label, SMALL, MUTED)


def round_numbers(low: float, high: float, most: int) -> list[int]:
    ticks = MaxNLocator(max(1, most), integer=True, steps=[1, 2, 5, 10]).tick_values(low, max(high, low + 1))
    return [int(tick) for tick in ticks if low <= tick <= high]


def axis_title(sheet: Sheet, text: str) -> None:
    for line in wrapped(text, sheet.room, LABEL):
        sheet.text(sheet.width / 2, sheet.depth + 7, line, colour=INK, align="center")
        sheet.skip(LINE_HEIGHT)
    sheet.skip(3)


def without_panels(sheet: Sheet, groups: Mapping[str, Sequence[str]]) -> None:
    """Those whose panels would be empty, under the reason why."""
    for reason, members in groups.items():
        if members:
            sheet.skip(6)
            sheet.prose(reason, LABEL, "semibold")
            sheet.prose(", ".join(members), LABEL)


def spread_out(heights: Sequence[float], top: float, bottom: float, gap: float = LINE_HEIGHT) -> list[float]:
    """Places as near these heights as they can be while `gap` apart. A crowd is centred on its heights."""
    crowds: list[list[int]] = []

    def start(crowd: list[int]) -> float:
        span = gap * (len(crowd) - 1)
        return min(max(fmean(heights[each] for each in crowd) - span / 2, top), bottom - span)

    for index in sorted(range(len(heights)), key=heights.__getitem__):
        crowds.append([index])
        while len(crowds) > 1 and start(crowds[-2]) + gap * len(crowds[-2]) > start(crowds[-1]):
            crowds[-2:] = [crowds[-2] + crowds[-1]]
    placed = {index: start(crowd) + gap * at for crowd in crowds for at, index in enumerate(crowd)}
    return [placed[index] for index in range(len(heights))]
