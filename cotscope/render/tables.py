"""A table whose last column wraps instead of being cut."""

from collections.abc import Sequence

from cotscope.render.lines import Line, Piece, indent, table, width_of, wrap

_LEAST_ROOM = 14


def wrapping_table(rows: Sequence[Sequence[Piece]], width: int) -> list[Line]:
    """Where the last column has too little room, it goes beneath its row."""
    whole = sum(max(width_of((cell,)) for cell in column) + 2 for column in zip(*rows, strict=True))
    lines: list[Line] = []
    for line, row in zip(table([row[:-1] for row in rows], whole), rows, strict=True):
        margin = width_of(line) + 2
        if width - margin < min(_LEAST_ROOM, width_of((row[-1],))):
            lines += [line, *indent(wrap((row[-1],), width - 4), 4)] if row[-1].text else [line]
        else:
            first, *rest = wrap((row[-1],), width - margin)
            lines += [(*line, Piece("  "), *first), *indent(rest, margin)]
    return lines
