"""A chart: its words, its drawing and the data behind it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from cotscope.literal import literal
from cotscope.report.footer import Footer
from cotscope.report.lettering import wrapped
from cotscope.report.names import sentences
from cotscope.report.sheet import BODY, SMALL, TITLE, Sheet
from cotscope.report.style import BLUE, INK, MUTED, figure_bytes, house_style
from cotscope.result import Result
from cotscope.statistics.summary import Cell

INTERVALS = "the range in which the true share probably lies (95% confidence)"

NO_MODE = "#3d5a80"
_MODES = {"direct": "#b8860b", "cot": BLUE, "tool": "#009e73", "think": "#c2569a", "code": INK}
_SPARE = ("#7a5195", "#3aa6c9", "#8c564b", "#6b8e23", "#a50f15", "#8c8c8c")
"""Vermilion is kept for errors."""


@dataclass(frozen=True, slots=True)
class Chart:
    name: str
    title: str
    subtitle: str
    """What is measured, and on whom."""
    note: str
    draw: Callable[[Sheet], None]
    reading: str
    """Its main values in a sentence, for a reader who cannot see it."""
    rows: Sequence[Mapping[str, Any]]
    cells: Sequence[Cell] = ()
    """What it counts; empty for a chart of one trace."""
    exhibit: Result | None = None

    @property
    def alt(self) -> str:
        return sentences(f"Chart: {self.title.rstrip('.')}.", self.subtitle, self.reading)

    def is_about(self, task: str | None, model: str | None, mode: str | None) -> bool:
        return any((cell.task, cell.model, cell.mode) == (task, model, mode) for cell in self.cells)

    def sheet(self, footer: Footer) -> Sheet:
        """Standing alone, with its title and provenance."""
        sheet = Sheet()
        _balanced(sheet, self.title, TITLE, "semibold", INK)
        sheet.skip(4)
        _balanced(sheet, self.subtitle, BODY - 0.5, "normal", MUTED)
        sheet.skip(10)
        self.draw(sheet)
        sheet.words.append(self.reading)
        if self.note:
            sheet.skip(6)
            sheet.prose(self.note, SMALL, colour=MUTED)
        footer.draw(sheet)
        return sheet

    def image(self, footer: Footer, suffix: str) -> bytes:
        with house_style():
            return self.sheet(footer).image(suffix, self.alt)

    def bare_svg(self, width: float) -> bytes:
        """The drawing alone on no background, for a page that sets the words itself."""
        with house_style():
            sheet = Sheet(width, margin=1, depth=2)
            self.draw(sheet)
            sheet.skip(2)
            return figure_bytes(sheet.figure("none"), ".svg")


def _balanced(sheet: Sheet, text: str, points: float, weight: str, colour: str) -> None:
    """As narrow as takes no more lines and breaks no more words, so that no word is left alone."""
    lines = wrapped(text, sheet.room, points, weight)
    words = " ".join(lines)
    for room in range(int(sheet.room), int(sheet.room * 0.6), -12):
        narrower = wrapped(text, room, points, weight)
        lines = narrower if len(narrower) == len(lines) and " ".join(narrower) == words else lines
    for line in lines:
        sheet.text(sheet.margin, sheet.depth + points * 0.65, line, points, colour, weight)
        sheet.skip(points * 1.25)
    sheet.words.append(literal(text))


def mode_colours(modes: Iterable[str | None]) -> dict[str | None, str]:
    """A built-in mode has the same colour in every chart. The user's own take the spare ones in turn."""
    own = sorted({mode for mode in modes if mode and mode not in _MODES})
    spare = {mode: _SPARE[index % len(_SPARE)] for index, mode in enumerate(own)}
    return dict([(None, NO_MODE), *_MODES.items(), *spare.items()])
