"""From a number that is known to be wrong, back to the slip that made it so."""

from cotscope.diagnosis.claimed import Claimed, reading_order
from cotscope.diagnosis.discrepancies import Discrepancy, factors_of, first_written, given_up, restated
from cotscope.diagnosis.dropped import check_dropped_result, check_shifted_term
from cotscope.diagnosis.ending import Ending
from cotscope.diagnosis.ledger import Ledger, Value
from cotscope.diagnosis.long_division import check_long_divisions
from cotscope.diagnosis.numbers import magnitude, number_in
from cotscope.diagnosis.seam import Fault, Work
from cotscope.diagnosis.strays import Strays
from cotscope.read.footing import is_concluded

_MOST_TRACED = 4
_MOST_CAUSES = 40


def find_origins(ledger: Ledger, claimed: Claimed, ending: Ending, work: Work) -> bool:
    """Whether a slip in a step that could not be read accounts for a wrong answer."""
    known = set(ledger.report.faults)
    check_long_divisions(ledger, work.passages)
    strays = Strays(ledger, claimed, work)
    for discrepancy in restated(ledger)[:_MOST_TRACED]:
        if not discrepancy.first.tainted and (fault := _origin(ledger, strays, discrepancy)):
            _inherit(ledger, discrepancy, fault)
    if strays.doubts:
        for discrepancy in given_up(ledger, ending)[:_MOST_TRACED]:
            fault = _origin(ledger, strays, discrepancy)
            if fault is None and _is_given_as_answer(work, discrepancy.last):
                fault = check_dropped_result(ledger, discrepancy.last, ending.target)
            if fault and fault not in known:
                fault.corrected = True
        strays.find_replaced()
    answer, due = ending.value, ending.target.exact
    if ending.outcome != "wrong" or answer is None or due is None:
        return False
    fault = _origin(ledger, strays, Discrepancy(first_written(ledger, answer), answer, due))
    if fault is None or fault in known:
        return False
    fault.reaches_answer = fault.mends_answer = True
    # A guess that accounts for the same error only saw the slip's consequence.
    for guess in known:
        if guess.inferred and ending.is_explained_by(guess):
            ledger.withdraw(guess)
    return True


def _origin(ledger: Ledger, strays: Strays, discrepancy: Discrepancy) -> Fault | None:
    cause = _known_cause(ledger, discrepancy)
    if cause and not cause.inferred:
        return cause
    before = reading_order(cause.span) if cause else None
    if discrepancy.last.ideal == discrepancy.due and not (cause or discrepancy.fault):
        return None
    return strays.explain(discrepancy, before) or cause or check_shifted_term(ledger, discrepancy)


def _is_given_as_answer(work: Work, value: Value) -> bool:
    stated = (clause for clauses in work.clauses for clause in clauses if clause.node.value == value.written)
    return any(not clause.node.parts and is_concluded(clause) for clause in stated)


def _known_cause(ledger: Ledger, discrepancy: Discrepancy) -> Fault | None:
    factors, limit = factors_of(ledger), reading_order(discrepancy.first.span)
    for fault in ledger.report.faults[:_MOST_CAUSES]:
        written, correct = number_in(fault.written), number_in(fault.correct)
        is_standing = not fault.corrected and fault is not discrepancy.fault
        if written is not None and correct is not None and is_standing and reading_order(fault.span) <= limit:
            slip = magnitude(written - correct)
            if slip and discrepancy.is_scaled(slip, factors):
                return fault
    return None


def _inherit(ledger: Ledger, discrepancy: Discrepancy, fault: Fault) -> None:
    """The false equation only repeats what the slip produced."""
    first = discrepancy.first
    if not first.tainted:
        first.holds, first.pinned = (fault,), magnitude(discrepancy.due) * (-1 if first.written < 0 else 1)
        ledger.replay(first)
    if discrepancy.last not in ledger.restatements:
        ledger.restatements.append(discrepancy.last)
