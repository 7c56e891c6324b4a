"""Findings, with blame worked backwards from the answer."""

from dataclasses import replace

from cotscope.align import align, align_by_place
from cotscope.analysis.arbiter import consequence
from cotscope.analysis.arbiter.hearing import Hearing
from cotscope.analysis.arbiter.spread import Spread
from cotscope.analysis.claims.equations.statements import equations
from cotscope.analysis.claims.tools.calls import stage_at
from cotscope.analysis.facts import Facts
from cotscope.analysis.flow.replay import worth
from cotscope.analysis.rules.rule import Candidate
from cotscope.analysis.text.numbers import may_be_rounding_error, number_in, quoted, shown_like
from cotscope.analysis.text.passage import reading_order
from cotscope.finding import Finding, Stage
from cotscope.trace import Span

_WORKED_OUT = ("arithmetic", "carry", "tool-fault")
_COUNTS = ("miscount",)


def findings(facts: Facts, hearing: Hearing) -> tuple[Finding, ...]:
    carried = _carried(hearing)
    places = {fault: at for at, fault in enumerate(hearing.reaching)}
    unbroken = _unbroken(facts, hearing.spread) if hearing.reaching else set()
    return tuple(
        _finding(facts, hearing, each, places.get(each), carried[each], each in unbroken)
        for each in hearing.spread.faults
    )


def _unbroken(facts: Facts, spread: Spread) -> set[Candidate]:
    """The faults that reach the answer by sound steps alone. A false step need not pass an error on."""
    waiting, seen = [spread.flow.answer], set()
    while waiting:
        if (value := waiting.pop()) and value not in seen:
            seen.add(value)
            waiting += [value.repeats] if value.is_false else value.inputs
    answer, mask = facts.grade.answer, 0
    for fault in spread.proposed:
        value, spans = spread.value_of(fault), (fault.span, *fault.carried_to)
        if value and value.repeats and fault in spread.inherited:
            continue  # It stands for the value that it repeats, which was followed.
        is_on_path = not seen.isdisjoint((value, *map(spread.flow.at, spans)))
        if is_on_path or (answer and any(map(answer.span.overlaps, spans))):
            mask |= spread.mask_of(fault)
    return set(spread.among(mask))


def _carried(hearing: Hearing) -> dict[Candidate, set[Span]]:
    spread = hearing.spread
    found = {
        fault: {heir.span for heir in heirs if heir.role != "expression"}
        for fault, heirs in hearing.heirs.items()
    }
    for fault in spread.proposed:
        found[next(spread.among(spread.mask_of(fault)))].update((fault.span, *fault.carried_to))
    return found


def _finding(
    facts: Facts, hearing: Hearing, fault: Candidate, place: int | None, carried: set[Span], is_unbroken: bool
) -> Finding:
    """`place` is its place among the faults that reach the answer."""
    outcome, answer = facts.grade.outcome, facts.grade.answer
    is_answer = answer is not None and answer.span.overlaps(fault.span)
    spans = sorted((span for span in carried if not span.overlaps(fault.span)), key=reading_order)
    if answer and place is not None and not is_answer:
        spans = [*(span for span in spans if not span.overlaps(answer.span)), answer.span]
    planted = facts.trace.intervention.planted if facts.trace.intervention else ()
    aligned = align_by_place if fault.kind in _WORKED_OUT else align
    finding = Finding(
        kind=fault.kind,
        stage="answer" if is_answer else _stage(facts, fault.span),
        span=fault.span,
        sentence=fault.sentence,
        written=fault.written,
        correct=fault.correct,
        source=fault.source,
        edits=() if fault.kind in _COUNTS else aligned(fault.correct or "", fault.written or ""),
        blame="harness" if any(span.overlaps(fault.span) for span in planted) else fault.blame,
        root=place == 0 and outcome != "correct" and not _hides_another(facts, hearing),
        corrected=fault in hearing.corrections,
        corrupted=tuple(spans),
        mends_answer=_mends(facts, hearing, fault, place is not None),
        rule=fault.rule,
        read_as=fault.read_as,
    )
    if fault.recovery and fault in hearing.corrections:
        told = fault.recovery
    elif place is None or outcome == "correct":
        told = consequence.unreaching(outcome, hearing.corrections.get(fault), answer is not None)
    else:
        told = consequence.reaching(finding, _route(facts, hearing, fault, place, is_unbroken))
    if fault.aftermath:
        told = f"{fault.aftermath} {told.removeprefix(consequence.CARRIED).strip()}".strip()
    return replace(finding, consequence=told)


def _route(
    facts: Facts, hearing: Hearing, fault: Candidate, place: int, is_unbroken: bool
) -> consequence.Route:
    answer, spread = facts.grade.answer, hearing.spread
    is_answer = answer is not None and (answer.span.overlaps(fault.span) or fault.written == answer.text)
    # In an open problem a number may be linked to its namesake, and a wrong replay shows no sign of that.
    number = spread.mended.get(spread.flow.answer) if spread.flow.answer and facts.question.family else None
    number = number_in(fault.correct) if is_answer else number
    route = consequence.Route(
        "sound steps" if is_unbroken else "a false step",
        is_graded=facts.grade.key.text is not None,
        before=place > 0,
        after=fault is not hearing.reaching[-1],
        replayed=None if number is None else quoted(shown_like(number)),
    )
    if is_answer:
        return route._replace(by="itself")
    return route._replace(by="its size") if fault is hearing.accounting else route


def _mends(facts: Facts, hearing: Hearing, fault: Candidate, reaches: bool) -> bool | None:
    grade, spread = facts.grade, hearing.spread
    if grade.outcome != "wrong" or grade.answer is None:
        return None
    if not reaches:
        return False if fault in hearing.corrections else None
    last = spread.flow.at(fault.carried_to[-1]) if fault.carried_to else None
    if fault.mended is not None and last and last.number == grade.answer.value:
        return grade.key.is_met(fault.mended)
    if fault.written == grade.answer.text and fault.correct is not None:
        correct = number_in(fault.correct)
        if grade.key.is_met(correct) or fault.correct == grade.key.text:
            return True
        if len(hearing.reaching) > 1:
            return False
    if len(hearing.reaching) > 1:
        return None  # What a later faulty step would have made of a mended input cannot be known.
    if fault is hearing.accounting:
        return True
    number = (
        worth(spread.flow.answer, spread.mended)
        if spread.flow.answer in spread.masks and spread.flow.answer
        else None
    )
    if number is None or grade.key.is_met(number):
        return number is not None or None
    return False if _falls_short(facts, hearing) else None


def _hides_another(facts: Facts, hearing: Hearing) -> bool:
    """Whether an unseen fault may come first. In an open problem only the key can rule that out."""
    first, spread = hearing.reaching[0], hearing.spread
    value = spread.value_of(first)
    if value and value.repeats and value.repeats.origin.role == "tool":
        return True  # It only quotes a tool's result, so the error entered in the calls.
    if facts.question.family is not None:
        return False
    if not any(each.span.overlaps(first.span) for each in equations(facts) if each.holds is False):
        return _falls_short(facts, hearing)
    mended = spread.mended.get(spread.flow.answer) if spread.flow.answer else None
    return not (facts.grade.key.is_met(mended) or _mends(facts, hearing, first, True))


def _falls_short(facts: Facts, hearing: Hearing) -> bool:
    """Whether the answer is still wrong with every fault mended, by a replay that can have missed no use."""
    answer, key, spread = hearing.spread.flow.answer, facts.grade.key, hearing.spread
    number = spread.mended.get(answer) if answer and facts.grade.outcome == "wrong" else None
    if answer is None or number is None or key.exact is None or hearing.accounting:
        return False
    first = min(value.index for value in spread.masks)
    is_whole = not any(
        value.role == "loose" and value.index > first and value not in spread.masks
        for value in answer.ancestry()
    )
    # A difference is often taken whichever way round makes it positive.
    return (
        is_whole
        and not key.is_met(number)
        and not key.is_met(-number)
        and not may_be_rounding_error(number, key.exact)
    )


def _stage(facts: Facts, span: Span) -> Stage:
    if stage := stage_at(facts, span):
        return stage
    return "reasoning" if facts.trace.messages[span.message].role == "assistant" else "tool result"
