"""What every probe returns: rows for scripts, panels to draw, and the limits of its evidence."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

Row = Mapping[str, Any]
Point = tuple[float, float]

Track = Callable[[Sequence[Any]], Iterable[Any]]
"""Wraps a probe's slow loop, to show progress."""


@dataclass(frozen=True, slots=True)
class Series:
    name: str
    points: tuple[Point, ...]
    reference: bool = False
    """A floor, a control or chance, rather than the thing measured."""


@dataclass(frozen=True, slots=True)
class Lines:
    title: str
    x_label: str
    y_label: str
    series: tuple[Series, ...]
    log_x: bool = False
    log_y: bool = False
    y_limits: Point | None = None


@dataclass(frozen=True, slots=True)
class Bars:
    """Shares of one, each under its label."""

    title: str
    bars: tuple[tuple[str, float], ...]


@dataclass(frozen=True, slots=True)
class Cell:
    text: str
    marked: bool = False


@dataclass(frozen=True, slots=True)
class Strip:
    """Text, token by token."""

    title: str
    cells: tuple[Cell, ...]


@dataclass(frozen=True, slots=True)
class Grid:
    """A heat map. Values under zero are drawn as zero."""

    title: str
    x_label: str
    y_label: str
    columns: tuple[str, ...]
    rows: tuple[str, ...]
    values: tuple[tuple[float, ...], ...]

    def __post_init__(self) -> None:
        if not (self.rows and self.columns) or [*map(len, self.values)] != [len(self.columns)] * len(
            self.rows
        ):
            raise ValueError(f"the grid '{self.title}' needs a value for each of its rows and columns")


@dataclass(frozen=True, slots=True)
class Mark:
    x: float
    y: float
    text: str
    group: int
    """Marks of one group share a colour."""


@dataclass(frozen=True, slots=True)
class Scatter:
    """Digits at their places on two principal components."""

    title: str
    marks: tuple[Mark, ...]


Panel = Lines | Bars | Strip | Grid | Scatter


@dataclass(frozen=True, slots=True)
class Measurement:
    probe: str
    parameters: Mapping[str, Any]
    rows: tuple[Row, ...]
    panels: tuple[Panel, ...]
    summary: tuple[str, ...]
    shows: str
    does_not_show: str
    notes: tuple[str, ...] = ()

    @property
    def conditions(self) -> str:
        shown = {name: value for name, value in self.parameters.items() if name != "text"}
        return "; ".join(f"{name.replace('_', ' ')} {value}" for name, value in shown.items())

    @property
    def remarks(self) -> tuple[str, ...]:
        notes = (f"Note: {note}" for note in self.notes)
        limits = (f"Shows: {self.shows}", f"Does not show: {self.does_not_show}") if self.shows else ()
        return *limits, *notes


def series(name: str, rows: Iterable[Row], x: str, y: str, *, reference: bool = False) -> Series:
    """Two columns of some rows, as a line."""
    return Series(name, tuple((row[x], row[y]) for row in rows if row[y] is not None), reference)


def matching(rows: Iterable[Row], **values: Any) -> list[Row]:
    return [row for row in rows if all(row[name] == value for name, value in values.items())]


def doublings(first: int, last: int) -> list[int]:
    """`first`, twice that and so on, ending with `last` itself."""
    return [*(first << step for step in range(last.bit_length()) if first << step < last), last]
