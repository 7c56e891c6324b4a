"""Which faults stand as new, which reach the answer, and which were put right."""

from collections.abc import Sequence
from dataclasses import dataclass

from cotscope.analysis.arbiter.admission import repeats
from cotscope.analysis.arbiter.corrections import Correction, find_corrections, is_retracted
from cotscope.analysis.arbiter.spread import Spread
from cotscope.analysis.claims.asked import asked
from cotscope.analysis.facts import Facts
from cotscope.analysis.flow.build import flow
from cotscope.analysis.flow.graph import Value
from cotscope.analysis.flow.replay import worth
from cotscope.analysis.flow.residual import Error
from cotscope.analysis.rules.rule import Candidate
from cotscope.analysis.text.numbers import magnitude, number_in, places_of, shown_like, significant

_MOST_CAUSES = 40


@dataclass(frozen=True, slots=True)
class Hearing:
    spread: Spread
    heirs: dict[Candidate, list[Value]]
    reaching: list[Candidate]
    """In reading order."""
    accounting: Candidate | None
    """The one that reaches the answer by no thread that could be read, but by the size of its error."""
    corrections: dict[Candidate, Correction]


def hear(facts: Facts, faults: Sequence[Candidate]) -> Hearing:
    """A first pass shows which guesses nothing bears out, and which conclusions only inherit."""
    causes = repeats(facts, faults)
    first = _pass(facts, faults, causes)
    weak = {fault for fault in first.spread.faults if not _is_borne_out(facts, first, fault)}
    weak |= {fault for fault, cause in causes.items() if cause in weak and fault.strength != "firm"}
    concluded = _concluded(facts, first, weak)
    if not weak and not concluded:
        return first
    kept = [fault for fault in faults if fault not in weak]
    return _pass(facts, kept, repeats(facts, kept) | concluded)


def _pass(facts: Facts, faults: Sequence[Candidate], causes: dict[Candidate, Candidate]) -> Hearing:
    spread, answer = Spread(flow(facts), faults, causes), facts.grade.answer
    mask = spread.masks.get(spread.flow.answer, 0) if spread.flow.answer else 0
    for fault in faults if answer else ():
        if (
            answer
            and fault not in spread.undoing
            and any(map(answer.span.overlaps, (fault.span, *fault.carried_to)))
        ):
            mask |= spread.mask_of(fault)
    new = spread.faults
    reached = set(spread.among(mask))
    corrections = (
        find_corrections(facts, spread, [fault for fault in new if fault not in reached]) if new else {}
    )
    standing = [fault for fault in new if fault not in reached and fault not in corrections]
    accounting = _accounting(facts, spread, standing)
    reaching = [fault for fault in new if fault in reached or fault is accounting]
    return Hearing(spread, spread.heirs(), reaching, accounting, corrections)


def _accounting(facts: Facts, spread: Spread, standing: Sequence[Candidate]) -> Candidate | None:
    grade, value = facts.grade, spread.flow.answer
    number = worth(value, spread.mended) if value and grade.outcome == "wrong" else None
    if value is None or number is None or grade.key.exact is None or grade.key.is_met(number):
        return None
    error = Error(number, grade.key.exact, places_of(value.digits))
    return next((fault for fault in standing[:_MOST_CAUSES] if accounts_for(facts, fault, error)), None)


def accounts_for(facts: Facts, fault: Candidate, error: Error) -> bool:
    """Whether a number is out by just what this fault is: at some place value, or as a factor."""
    written, correct = number_in(fault.written), number_in(fault.correct)
    if (
        written is None
        or correct is None
        or written == correct
        or fault.span.message < facts.question.message
    ):
        return False
    slip, problem = magnitude(written - correct), asked(facts)
    if error.written * correct == error.due * written != 0:
        return True
    if problem or facts.question.family:
        return error.is_scaled(slip, problem)
    # In a problem of many steps, a small error is matched by chance.
    return error.is_exactly(slip) and (
        len(significant(shown_like(slip))) > 1 or not facts.passages[0].thinking
    )


def _is_borne_out(facts: Facts, hearing: Hearing, fault: Candidate) -> bool:
    if fault.strength == "firm":
        return True
    if fault.strength == "material":
        return fault in hearing.reaching and facts.grade.outcome == "wrong"
    correction = hearing.corrections.get(fault)
    is_used = bool(fault.carried_to) or any(heir.role != "copy" for heir in hearing.heirs[fault])
    is_taken_back = correction and (fault.taken_back or is_retracted(facts, fault, correction.span))
    return fault in hearing.reaching or is_used or bool(is_taken_back)


def _concluded(facts: Facts, hearing: Hearing, weak: set[Candidate]) -> dict[Candidate, Candidate]:
    """Each false conclusion that follows from an earlier fault, by a thread that could not be read."""
    standing: list[Candidate] = []
    causes = {}
    for fault in hearing.spread.faults:
        written, correct = number_in(fault.written), number_in(fault.correct)
        value = hearing.spread.value_of(fault)
        is_whole = value is not None and value.is_false and hearing.spread.flow.is_whole(value)
        # A step on corrupt inputs already holds their error, so its own is a second one.
        is_restated = is_whole and value and hearing.spread.masks.keys().isdisjoint(value.inputs)
        cause = None
        if (is_restated or fault.is_conclusion) and written is not None and correct is not None:
            error = Error(written, correct, places_of(fault.written or ""))
            cause = next((each for each in standing if accounts_for(facts, each, error)), None)
        if fault.is_conclusion and standing and cause is None:
            cause = standing[0]
        if cause:
            causes[fault] = cause
        elif fault not in hearing.corrections and fault not in weak and len(standing) < _MOST_CAUSES:
            standing += [fault] if fault.span.message >= facts.question.message else []
    return causes
