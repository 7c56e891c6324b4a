"""The labelled blocks that a card is stacked from."""

from collections.abc import Sequence

from cotscope.render.lines import Line, plain_text, width_of, wrap
from cotscope.render.palette import LIGHT
from cotscope.report.sheet import SMALL, Sheet
from cotscope.report.style import INK, MUTED

FEWEST_COLUMNS, MOST_COLUMNS, QUOTE_COLUMNS = 60, 76, 84
"""A narrow drawing is set larger. The widest holds sixty digits and their label."""


def draw_label(sheet: Sheet, text: str) -> None:
    sheet.skip(8)
    sheet.prose(text, SMALL + 0.5, "semibold", MUTED)
    sheet.skip(1)


def draw_quote(sheet: Sheet, label: str, rows: Sequence[Line]) -> None:
    if rows:
        draw_label(sheet, label)
        sheet.quotation([line for row in rows for line in wrap(row, QUOTE_COLUMNS)], QUOTE_COLUMNS)


def draw_panel(sheet: Sheet, label: str, lines: Sequence[Line], *, dashed: bool = False) -> None:
    if plain_text(lines):
        draw_label(sheet, label)
        sheet.skip(1)
        sheet.panel(lines, max(FEWEST_COLUMNS, *map(width_of, lines)), dashed=dashed)


def draw_side_by_side(sheet: Sheet, answer: str, expected: str, right: bool) -> None:
    left = sheet.margin
    colour = LIGHT["right" if right else "fault"]
    for label, value, ink in (
        ("The model's final answer", answer, colour),
        ("The right answer", expected, INK),
    ):
        above = sheet.text(left, sheet.depth + 6, label, SMALL + 0.5, MUTED, "semibold")
        left += max(above, sheet.text(left, sheet.depth + 22, value, 15, ink, "bold", mono=True)) + 28
        sheet.words.append(f"{label} {value}")
    sheet.skip(32)
