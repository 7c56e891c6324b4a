"""The house style of every figure. Importing this module imports matplotlib."""

import io
import re
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib.figure import Figure

from cotscope.errors import UsageError
from cotscope.render.palette import LIGHT
from cotscope.report.lettering import SANS, wrapped
from cotscope.report.output import refuse_existing, replacing

COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000", "#8c8c8c")
"""Okabe and Ito's, which readers with any common colour blindness can tell apart."""
BLUE, VERMILION, *_, GREY = COLOURS
MARKERS = ("o", "s", "^", "D", "v", "P", "X")
INK, MUTED, RULE = LIGHT["plain"], LIGHT["muted"], "#d8dee4"
GROUND, PANEL = "#ffffff", "#f6f8fa"

WIDTH = 7.2
"""Inches. At 200 dots an inch, that is twice a blog's column of 720 pixels."""
SUFFIXES = (".png", ".svg")

_MARGIN = 0.2
_TITLE_POINTS, _CAPTION_POINTS, _LEADING = 15, 9, 1.4

_STYLE: dict[Any, Any] = {
    "font.family": SANS,
    "font.monospace": "DejaVu Sans Mono",
    "font.size": 10.5,
    # A model's `$` is a dollar sign.
    "text.parse_math": False,
    # Hinting rounds each glyph's width, which would pull long rows of digits out of line.
    "text.hinting": "no_hinting",
    **dict.fromkeys(("text.color", "axes.labelcolor", "xtick.labelcolor", "ytick.labelcolor"), INK),
    **dict.fromkeys(("axes.edgecolor", "xtick.color", "ytick.color"), MUTED),
    "axes.prop_cycle": f"cycler(color={list(COLOURS)})",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlelocation": "left",
    "axes.titlesize": 10.5,
    "axes.axisbelow": True,
    "grid.color": RULE,
    "grid.linewidth": 0.6,
    "legend.frameon": False,
    "legend.fontsize": 10,
    "lines.markersize": 4.5,
    "image.cmap": "cividis",
    "savefig.dpi": 200,
    # Outlines look the same whatever fonts a reader has, and a fixed salt makes the bytes repeatable.
    "svg.fonttype": "path",
    "svg.hashsalt": "cotscope",
}


@contextmanager
def house_style() -> Iterator[None]:
    """Draw and save inside this. It sets aside the user's own matplotlibrc."""
    with matplotlib.rc_context(), warnings.catch_warnings():
        matplotlib.rcdefaults()
        matplotlib.rcParams.update(_STYLE)
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        yield


def new_figure(title: str, caption: Iterable[str] = (), height: float = 3.2) -> Figure:
    """A column-wide figure with `height` inches for its axes, between a title and a caption's paragraphs."""
    room = (WIDTH - 2 * _MARGIN) * 72
    heading = wrapped(title, room, _TITLE_POINTS, "bold")
    notes = [line for paragraph in caption for line in wrapped(paragraph, room, _CAPTION_POINTS)]
    above = _MARGIN + len(heading) * _TITLE_POINTS * _LEADING / 72 + 0.05
    below = _MARGIN + len(notes) * _CAPTION_POINTS * _LEADING / 72 + 0.05
    total, left = above + height + below, _MARGIN / WIDTH
    figure = Figure((WIDTH, total))
    figure.set_layout_engine("constrained", rect=(left, below / total, 1 - 2 * left, height / total))
    top, bottom = 1 - _MARGIN / total, _MARGIN / total
    figure.text(left, top, "\n".join(heading), va="top", size=_TITLE_POINTS, weight="bold")
    figure.text(
        left, bottom, "\n".join(notes), va="bottom", size=_CAPTION_POINTS, color=MUTED, linespacing=1.35
    )
    return figure


def figure_bytes(figure: Figure, suffix: str, description: str = "", alt: str = "") -> bytes:
    """`description` is the figure as literal text. It and the alt text go in the file's metadata."""
    kind, buffer = suffix.lower().removeprefix("."), io.BytesIO()
    metadata: dict[str, str | None] = {"Date": None} if kind == "svg" else {}
    metadata |= {name: text for name, text in (("Description", description), ("Title", alt)) if text}
    figure.savefig(buffer, format=kind, metadata=metadata)
    # XML forbids these two, and matplotlib repeats each text in a comment.
    return re.sub(b"\xef\xbf[\xbe\xbf]", b"?", buffer.getvalue()) if kind == "svg" else buffer.getvalue()


def check_figure_path(path: Path, *, force: bool) -> None:
    """Call this before any slow work, so that a bad name costs nothing."""
    if path.suffix.lower() not in SUFFIXES:
        raise UsageError(f"A figure's name must end in .png or .svg, and {path} does not.")
    refuse_existing([path], force=force)


def save_figure(figure: Figure, path: Path, *, force: bool) -> None:
    check_figure_path(path, force=force)
    with replacing(path) as stream:
        stream.write(figure_bytes(figure, path.suffix))
