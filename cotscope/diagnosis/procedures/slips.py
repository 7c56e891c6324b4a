"""What goes wrong in a walk through the items, told by which of its numbers fit."""

from dataclasses import dataclass
from itertools import product

from cotscope.read.procedures.figures import Figure
from cotscope.read.procedures.walks import Row, Stop

NEAR_MISS = 3
"""A count that is further out than this may be the count of something else."""
_FEWEST_FITTING = 3
_MOST_SUSPECTS = 4


@dataclass(frozen=True, slots=True)
class Slip:
    stop: Stop
    excess: int
    figure: Figure | None = None
    running: bool = False
    passed_over: int | None = None
    """The place of an item that was left out before this stop."""


def _passed_over(row: Row, stops: list[Stop], index: int) -> list[Slip]:
    stop, start = stops[index], stops[index - 1].place + 1 if index else 0
    places = (place for place in range(start, stop.place) if row.weights[place])
    return [Slip(stop, -row.weights[place], passed_over=place) for place in places]


def _denied(row: Row, stop: Stop) -> list[Slip]:
    """An item that is said to hold none shows in the running count only at the next one."""
    weight = row.weights[stop.place]
    is_denied = weight and stop.figures and not any(figure.value for figure in stop.figures)
    return [Slip(stop, -weight, stop.figures[0])] if is_denied else []


def _giving(stop: Stop, value: int) -> Figure | None:
    return next((figure for figure in reversed(stop.figures) if figure.value == value), None)


def running_slips(row: Row, stops: list[Stop]) -> tuple[int, list[Slip]] | None:
    """How many running counts follow from the one before, and each that does not but is gone on from."""
    numbered = [stop for stop in stops if any(figure.value for figure in stop.figures)]
    hits = [stop for stop in numbered if row.weights[stop.place]]
    slips: list[Slip] = []
    offset = fitting = unread = 0
    passed: list[Slip] = []
    for index, stop in enumerate(stops):
        due, weight = row.before[stop.place + 1] + offset, row.weights[stop.place]
        passed += _passed_over(row, stops, index) + _denied(row, stop)
        if _giving(stop, due) and (due != weight or not passed):
            fitting, passed = fitting + (due > weight + 1 and weight > 0), []
        elif stop in numbered:
            ahead = [each for each in hits if each.place > stop.place][:2]
            reach = max(NEAR_MISS, -sum(slip.excess for slip in passed))
            gone_on_from = (
                figure
                for figure in reversed(stop.figures)
                if 0 < abs(figure.value - due) <= reach and figure.value >= weight - 1 and figure.value
                if all(
                    _giving(each, row.before[each.place + 1] + offset + figure.value - due) for each in ahead
                )
            )
            if figure := next(gone_on_from, None):
                slip = Slip(stop, figure.value - due, figure, running=True)
                slip = slip if passed else _earliest(row, stops[: index + 1], slip, offset)
                slips += _account_for(row, slip, passed or _passed_over(row, stops, stops.index(slip.stop)))
                offset, passed, fitting = offset + figure.value - due, [], fitting + bool(ahead)
            else:
                unread += bool(weight)
    is_running = fitting >= max(_FEWEST_FITTING, 3 * unread, 2 * len(slips))
    return (fitting, slips) if is_running else None


def _earliest(row: Row, stops: list[Stop], slip: Slip, offset: int) -> Slip:
    """The stop before may seem sound by another of its figures, and hold the slip in the same place."""
    assert slip.figure
    from_end = slip.stop.figures.index(slip.figure) - len(slip.stop.figures)
    for stop in reversed(stops[:-1]):
        figure = stop.figures[from_end] if len(stop.figures) >= -from_end else None
        if figure is None or not 0 < figure.value == row.before[stop.place + 1] + offset + slip.excess:
            break
        if (true := _giving(stop, figure.value - slip.excess)) and true.index > figure.index:
            break
        slip = Slip(stop, slip.excess, figure, running=True)
    return slip


def _account_for(row: Row, slip: Slip, passed: list[Slip]) -> list[Slip]:
    """A running count goes wrong by an item left out, by a wrong count for this one, or in the adding."""
    if sum(each.excess for each in passed) == slip.excess:
        return passed
    weight = row.weights[slip.stop.place]
    own = _giving(slip.stop, weight + slip.excess)
    if own and own is slip.figure and not row.before[slip.stop.place]:
        # Nothing has been counted yet, so the running count is the item's own.
        return [Slip(slip.stop, slip.excess, own)]
    if own and slip.figure and own.index < slip.figure.index and not _giving(slip.stop, weight):
        return [Slip(slip.stop, slip.excess, own)]
    return [slip]


def own_suspects(row: Row, stops: list[Stop]) -> tuple[int, list[list[Slip]]] | None:
    """How many items are given their own count, and what each of the others may have been given."""
    suspects: list[list[Slip]] = []
    fitting = pooled = 0
    for index, stop in enumerate(stops):
        weight = row.weights[stop.place]
        suspects += [[slip] for slip in _passed_over(row, stops, index)]
        # One count may speak for a list of items.
        pooled += weight
        if not stop.figures:
            continue
        if _giving(stop, weight) or _giving(stop, pooled):
            fitting += bool(weight)
        else:
            near = {each.value - weight: each for each in stop.figures if abs(each.value - weight) <= 2}
            suspects.append([Slip(stop, excess, figure) for excess, figure in near.items()])
        pooled = 0
    return (fitting, suspects) if fitting >= max(_FEWEST_FITTING, 2 * len(suspects)) else None


def explaining(suspects: list[list[Slip]], excess: int) -> list[Slip]:
    """All the suspects if together they make the excess, or else the only one that does."""
    suspects = [each for each in suspects if each]
    if len(suspects) <= _MOST_SUSPECTS:
        together = [list(each) for each in product(*suspects) if sum(slip.excess for slip in each) == excess]
        if len(together) == 1:
            return together[0]
    alone = [slip for each in suspects for slip in each if slip.excess == excess]
    return alone if len(alone) == 1 else []
