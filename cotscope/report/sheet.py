"""A column-wide image, set from the top down. Lengths are in points, measured from the top left."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from matplotlib.artist import Artist
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import FancyBboxPatch, Polygon, Rectangle
from matplotlib.text import Text
from matplotlib.transforms import Affine2D

from cotscope.errors import CotscopeError
from cotscope.literal import cells, literal
from cotscope.render.digits import OTHER_GAP
from cotscope.render.lines import Line, Piece, plain_text
from cotscope.render.palette import LIGHT
from cotscope.report.lettering import ADVANCE, MONO, SANS, measure, wrapped
from cotscope.report.style import GROUND, INK, MUTED, PANEL, RULE, WIDTH, figure_bytes

Point = tuple[float, float]

TITLE, BODY, LABEL, SMALL = 18, 11.5, 10, 9
"""Type sizes. The smallest is 12 pixels high in a column of 700."""
PADDING = 9

_TALLEST = 60 * 72
_TINTS = {"fault": "#fde9dc", "source": "#dcecf7", "hypothesis": "#ebe4f7", "digit": LIGHT["digit"]}


class TooTallError(CotscopeError):
    def __init__(self) -> None:
        super().__init__("This is too long for one image. A .html or .md report shows it in full.")


@dataclass(slots=True)
class Sheet:
    width: float = WIDTH * 72
    margin: float = 18
    depth: float = 14
    words: list[str] = field(default_factory=list)
    """All that the image says, for its metadata."""
    _marks: list[Artist] = field(default_factory=list)

    @property
    def room(self) -> float:
        return self.width - 2 * self.margin

    @property
    def right(self) -> float:
        return self.width - self.margin

    def skip(self, points: float) -> None:
        self.depth += points
        if self.depth > _TALLEST:
            raise TooTallError

    def prose(self, text: str, points: float, weight: str = "normal", colour: str = INK) -> None:
        for line in wrapped(text, self.room, points, weight):
            self.text(self.margin, self.depth + points * 0.65, line, points, colour, weight)
            self.skip(points * (1.2 if points > BODY else 1.3))
        self.words.append(literal(text))

    def rule(self) -> None:
        self.line([(self.margin, self.depth + 7), (self.right, self.depth + 7)], RULE)
        self.skip(13)

    def lines(self, lines: Sequence[Line], points: float, inset: float = 0, tinted: bool = False) -> None:
        """Fixed-width text."""
        for line in lines:
            left = self.margin + inset
            # A row of carets or a caption is one piece, and takes no tint.
            marks = sum(bool(part.text.strip()) for part in line) == 1 and not any(part.span for part in line)
            for part in line:
                self._piece(part, left, points, tinted and not marks)
                left += cells(part.text) * points * ADVANCE
            self.skip(points * (1.42 if line else 0.7))
        self.words.append(plain_text(lines))

    def panel(self, lines: Sequence[Line], columns: int, *, dashed: bool = False) -> None:
        """Lines of at most `columns` characters on a tinted ground, as large as they can be."""
        top, first = self.depth, len(self._marks)
        self.skip(PADDING - 2)
        self.lines(lines, (self.room - 2 * PADDING) / columns / ADVANCE, PADDING, tinted=True)
        self.skip(PADDING - 3)
        edge: dict[str, Any] = {"ec": LIGHT["hypothesis"], "ls": (0, (5, 4))} if dashed else {"ec": RULE}
        size = self.room, self.depth - top
        shape = "round,pad=0,rounding_size=5"
        self._marks.insert(first, FancyBboxPatch((self.margin, top), *size, shape, fc=PANEL, lw=0.7, **edge))

    def fixed(self, lines: Sequence[Line], columns: int) -> None:
        """Lines of at most `columns` characters, as large as they can be."""
        self.lines(lines, self.room / columns / ADVANCE)

    def quotation(self, lines: Sequence[Line], columns: int) -> None:
        """Someone's own words, beside a rule."""
        top = self.depth
        self.lines(lines, (self.room - PADDING) / columns / ADVANCE, PADDING, tinted=True)
        self.box((self.margin, top), 2, self.depth - top - 1, RULE)

    def text(
        self,
        x: float,
        middle: float,
        text: str,
        points: float = LABEL,
        colour: str = INK,
        weight: str = "normal",
        *,
        align: str = "left",
        mono: bool = False,
    ) -> float:
        """One literal line, centred on the height `middle`. Returns its width."""
        font: dict[str, Any] = {"size": points, "weight": weight, "family": MONO if mono else SANS}
        self._marks.append(Text(x, middle + points * 0.33, text, color=colour, ha=align, **font))
        return cells(text) * points * ADVANCE if mono else measure(text, points, weight)

    def upright(self, middle: Point, text: str) -> None:
        """The title of a vertical axis, read from below."""
        x, y = middle
        turned: dict[str, Any] = {"rotation": 90, "rotation_mode": "anchor", "ha": "center"}
        self._marks.append(Text(x + LABEL * 0.33, y, text, color=INK, size=LABEL, family=SANS, **turned))

    def line(self, points: Sequence[Point], colour: str, width: float = 0.6, **style: Any) -> None:
        xs, ys = zip(*points, strict=True)
        self._marks.append(Line2D(xs, ys, color=colour, lw=width, solid_capstyle="butt", **style))

    def dot(self, at: Point, colour: str, size: float = 5, shape: str = "o", *, hollow: bool = False) -> None:
        self.line([at], colour, 0, marker=shape, ms=size, mfc=GROUND if hollow else colour, mew=hollow * 1.2)

    def box(self, corner: Point, width: float, height: float, colour: str, alpha: float = 1) -> None:
        self._marks.append(Rectangle(corner, width, height, color=colour, alpha=alpha, lw=0))

    def area(self, outline: Sequence[Point], colour: str, alpha: float) -> None:
        self._marks.append(Polygon(outline, color=colour, alpha=alpha, lw=0))

    def figure(self, ground: str = GROUND) -> Figure:
        """Call this once, inside the house style."""
        figure = Figure((self.width / 72, self.depth / 72), facecolor=ground)
        place = Affine2D().scale(1 / self.width, -1 / self.depth).translate(0, 1) + figure.transFigure
        for order, mark in enumerate(self._marks):
            mark.set(transform=place, zorder=order)
            figure.add_artist(mark)
        return figure

    def image(self, suffix: str, alt: str = "") -> bytes:
        return figure_bytes(self.figure(), suffix, "\n".join(self.words), alt)

    def _piece(self, part: Piece, left: float, points: float, tinted: bool) -> None:
        if not part.text.strip():
            return
        if part.tone == "digit" and not part.text.strip(OTHER_GAP):
            part = part._replace(tone="fault")
        if part.tone == "digit" or (tinted and part.tone in _TINTS and part.text.strip("^·✗- ")):
            self.box((left, self.depth), cells(part.text) * points * ADVANCE, points * 1.3, _TINTS[part.tone])
        colour = GROUND if part.tone == "digit" else LIGHT.get(part.tone, MUTED)
        weight = "normal" if part.tone in ("plain", "muted") else "bold"
        # A shaded or outlined cell looks like a broken glyph, and a dot or a dash like part of a number.
        text = part.text if part.tone == "plain" else part.text.replace(OTHER_GAP, " ")
        self.text(left, self.depth + points * 0.67, text, points, colour, weight, mono=True)
