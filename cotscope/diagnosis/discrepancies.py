"""Numbers that are known to be wrong, and by how much. A slip that accounts for one is borne out."""

from dataclasses import dataclass
from fractions import Fraction

from cotscope.diagnosis.ending import Ending
from cotscope.diagnosis.ledger import Ledger, Value
from cotscope.diagnosis.numbers import (
    is_rounding,
    is_shifted,
    magnitude,
    number_in,
    places_of,
    scaled_like,
    significant,
    unit,
)
from cotscope.diagnosis.seam import Fault
from cotscope.exact import Exact

_MOST_CARRIERS = 20
_MOST_FACTORS = 12


@dataclass(frozen=True, slots=True)
class Discrepancy:
    first: Value
    """Where the wrong number was first written."""
    last: Value
    due: Exact
    """What `last` should be."""
    fault: Fault | None = None
    """The false equation that shows it wrong. Without one, it is an answer."""

    @property
    def error(self) -> Exact:
        return magnitude(self.last.written - self.due)

    def is_exactly(self, slip: Exact) -> bool:
        is_rounded = self.due.denominator != 1 and slip > 100 * unit(places_of(self.last.digits))
        return slip == self.error or (is_rounded and self._is_about(slip))

    def is_scaled(self, slip: Exact, factors: list[Exact]) -> bool:
        """Whether the slip comes to this error at another place value, or through a product or quotient."""
        return any(
            is_shifted(self.error, scaled) or self._is_about_shifted(scaled)
            for scaled in (slip, *(each for by in factors for each in (slip * by, Fraction(slip) / by)))
        )

    def _is_about(self, slip: Exact) -> bool:
        return is_rounding(slip, places_of(self.last.digits), self.error)

    def _is_about_shifted(self, slip: Exact) -> bool:
        if self.due.denominator == 1 or self.error < 100 * unit(places_of(self.last.digits)):
            return False
        return self._is_about(scaled_like(slip, self.error))


def factors_of(ledger: Ledger) -> list[Exact]:
    """What a slip may be multiplied or divided by on its way to the answer."""
    asked = ledger.question.expression
    products = [node for node in asked.branches() if node.form == "product"] if asked else []
    return [magnitude(part.value) for node in products for part in node.parts if part.value][:_MOST_FACTORS]


def accounts_for_answer(ledger: Ledger, ending: Ending, fault: Fault) -> bool:
    """Whether the answer is out by this fault, as it stands or through a factor of the question."""
    if ending.is_explained_by(fault):
        return True
    written, correct = number_in(fault.written), number_in(fault.correct)
    answer, due = ending.value, ending.target.exact
    if ending.outcome != "wrong" or answer is None or due is None or written is None or correct is None:
        return False
    is_standing = not fault.corrected and fault.reaches_answer is not False and written != correct
    slip = magnitude(written - correct)
    return is_standing and Discrepancy(answer, answer, due).is_scaled(slip, factors_of(ledger))


def restated(ledger: Ledger) -> list[Discrepancy]:
    """False equations whose result had been written before, so that the slip was made there or earlier."""
    found = []
    for value in ledger.results:
        fault = value.fault
        due = number_in(fault.correct) if fault and fault.written == value.text else None
        if due is not None and len(value.digits) > 2 and (first := first_written(ledger, value)) is not value:
            found.append(Discrepancy(first, value, due, fault))
    return found


def given_up(ledger: Ledger, ending: Ending) -> list[Discrepancy]:
    """Totals that were reached, and left, before the right answer was found. The nearest to it come first."""
    due = ending.target.exact
    if ending.outcome != "correct" or ending.value is None or due is None:
        return []
    right = first_written(ledger, ending.value)
    found = [
        Discrepancy(value, value, due if (due < 0) == (value.written < 0) else -due)
        for value in ledger.results
        if value.index < right.index
        and not (value.used or value.tainted)
        and len(significant(value.digits)) > 3
        and any(step.node and step.node.form == "sum" for step in value.inputs)
        and not is_rounding(magnitude(value.written), places_of(value.digits), magnitude(due))
    ]
    return sorted(found, key=lambda discrepancy: discrepancy.error)


def first_written(ledger: Ledger, value: Value) -> Value:
    same = ledger.by_size.get(magnitude(value.written), ())[:_MOST_CARRIERS]
    return next((other for other in same if other.digits and other.index < value.index), value)
