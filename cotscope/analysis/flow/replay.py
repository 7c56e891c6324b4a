"""The model's own steps, run again with some values mended. Nothing in the graph changes."""

from collections.abc import Iterable, Mapping
from fractions import Fraction

from cotscope.analysis.flow.graph import Value
from cotscope.analysis.text.numbers import magnitude, places_of
from cotscope.analysis.text.tree import Node, evaluate
from cotscope.exact import Exact, simplest

Mended = Mapping[Value, Exact | None]
"""What each changed value comes to; None where that cannot be known."""


def replay(values: Iterable[Value], mends: Mended) -> Mended:
    """`values` are in reading order."""
    changed = dict(mends)
    for value in values:
        if value not in mends and any(source in changed for source in value.inputs):
            changed[value] = reworked(value, changed)
    return changed


def worth(value: Value, changed: Mended) -> Exact | None:
    return changed.get(value, value.number)


def reworked(value: Value, changed: Mended) -> Exact | None:
    """What its step gives, when done rightly on the mended inputs."""
    if value.opaque or not value.inputs:
        return None
    if value.compute:
        operands = [number for source in value.inputs if (number := worth(source, changed)) is not None]
        return value.compute(operands) if len(operands) == len(value.inputs) else None
    if value.node is None:
        number = worth(value.inputs[0], changed)
        if value.role == "copy":
            number = _rounded_alike(number, value.size, value.digits, value.inputs[0])
        return -number if number and value.flipped else number
    sources = iter(value.inputs)
    return evaluate(value.node, lambda leaf: as_used(leaf, next(sources), changed))


def as_used(leaf: Node, source: Value, changed: Mended) -> Exact | None:
    """The source's mended value, with the sign that the leaf was given."""
    if source not in changed:
        return leaf.value
    number = _rounded_alike(changed[source], magnitude(leaf.value or 0), leaf.digits, source)
    return -number if number and leaf.value and (leaf.value < 0) != (source.number < 0) else number


def _rounded_alike(number: Exact | None, size: Exact, digits: str, source: Value) -> Exact | None:
    """A mended value, rounded as the model rounded the source. A slip may vanish in that."""
    places = places_of(digits)
    if number is None or not digits or size == source.size or size != round(Fraction(source.size), places):
        return number
    return simplest(round(Fraction(number), places))
