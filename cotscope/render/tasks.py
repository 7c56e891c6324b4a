"""The tasks, as lines for the terminal."""

from collections.abc import Sequence

from cotscope.render.lines import Line, Piece, hanging, paragraph, spaced
from cotscope.render.tables import wrapping_table
from cotscope.tasks.describe import Description

_LABEL = 13


def task_list(entries: Sequence[Description], width: int) -> list[Line]:
    rows = [[Piece(name, "muted") for name in ("task", "", "default size", "options")]]
    for entry in entries:
        preset = entry.name != entry.family
        options = ", ".join(option for option, values in entry.options.items() if len(values) > 1)
        size = f"{entry.default_size} {entry.size_unit}"
        last = f"preset of {entry.family}" if preset else options
        rows.append([Piece(entry.name, "strong"), Piece(entry.summary), Piece(size), Piece(last)])
    hint = "`cotscope tasks NAME` shows a task's options and an example."
    return spaced(wrapping_table(rows, width), paragraph(hint, width, "muted"))


def task_details(entry: Description, width: int) -> list[Line]:
    sizes = f"{entry.default_size} {entry.size_unit}"
    if entry.min_size != entry.max_size:
        sizes = f"{entry.min_size} to {entry.max_size:,} {entry.size_unit} (default {entry.default_size})"
    facts = {
        "--size": sizes,
        **{f"--{option}": _choices(*values) for option, values in entry.options.items()},
        "--problems": f"a file with the columns: {', '.join(entry.columns)}",
        "tool": entry.tool,
        "example": entry.example,
        "answer": entry.example_answer or "",
    }
    lines = [
        line
        for label, text in facts.items()
        for line in hanging(Piece(label.ljust(_LABEL), "muted"), (Piece(text),), width)
    ]
    return spaced(paragraph(f"{entry.name}: {entry.summary}", width, "strong"), lines)


def _choices(default: str, *others: str) -> str:
    return ", ".join((f"{default} (default)", *others)) if others else default
