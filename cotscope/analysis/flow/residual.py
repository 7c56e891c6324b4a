"""The error that is left in a total once its local faults are mended."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

from cotscope.analysis.claims.asked import Asked
from cotscope.analysis.flow.graph import Value
from cotscope.analysis.flow.replay import Mended, worth
from cotscope.analysis.text.numbers import is_rounding, is_shifted, magnitude, scaled_like, unit
from cotscope.exact import Exact

_MOST_FACTORS = 12

Standing = Literal["answer", "restated", "given up"]
"""`restated` is the result of a false equation that had been reached before, by another route."""


@dataclass(frozen=True, slots=True)
class Error:
    """How far a written number is from the true one."""

    written: Exact
    due: Exact
    places: int = 0
    """The decimal places that it was written to."""

    @property
    def size(self) -> Exact:
        return magnitude(self.written - self.due)

    def is_exactly(self, slip: Exact) -> bool:
        is_rounded = self.due.denominator != 1 and slip > 100 * unit(self.places)
        return slip == self.size or (is_rounded and is_rounding(slip, self.places, self.size))

    def is_scaled(self, slip: Exact, asked: Asked | None) -> bool:
        """Whether the slip comes to this at another place value, or through a factor of the question."""
        products = [node for node in asked.node.branches() if node.form == "product"] if asked else []
        factors = [magnitude(part.value) for node in products for part in node.parts if part.value]
        scalings = (each for by in factors[:_MOST_FACTORS] for each in (slip * by, Fraction(slip) / by))
        return any(self._is_shifted(scaled) for scaled in (slip, *scalings))

    def _is_shifted(self, slip: Exact) -> bool:
        if is_shifted(self.size, slip):
            return True
        if self.due.denominator == 1 or self.size < 100 * unit(self.places):
            return False
        return is_rounding(scaled_like(slip, self.size), self.places, self.size)


@dataclass(frozen=True, slots=True)
class Residual:
    total: Value
    """A number that is known to be wrong."""
    first: Value
    """Where that number was first written."""
    standing: Standing
    error: Error
    """With the local faults mended."""
    is_met: Callable[[Exact | None], bool]
    """Whether a value is what the total should have been."""
    mended: Mended
    """The values that the local faults corrupt."""

    @property
    def due_alone(self) -> Exact | None:
        """What mending a fault that explains this error gives, if no other fault reaches the total."""
        return None if self.total in self.mended else self.error.due

    def worth(self, value: Value) -> Exact | None:
        return worth(value, self.mended)
