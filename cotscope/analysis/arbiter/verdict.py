"""The rules' candidates, to findings and doubts. Local rules are heard first, and residual rules second."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from cotscope.analysis.arbiter.admission import heard, without_overlap
from cotscope.analysis.arbiter.blame import findings
from cotscope.analysis.arbiter.hearing import Hearing, hear
from cotscope.analysis.arbiter.residuals import residuals
from cotscope.analysis.arbiter.spread import Spread
from cotscope.analysis.arbiter.steps import steps
from cotscope.analysis.claims.asked import asked
from cotscope.analysis.facts import Facts
from cotscope.analysis.rules.rule import Candidate, Rule
from cotscope.analysis.text.passage import reading_order
from cotscope.finding import Doubt, Finding, Step
from cotscope.trace import Span

_UNSETTLED = {
    "inferred": "perhaps {}; nothing later bears that out",
    "material": "{}; it was not traced to a wrong answer",
}
_UNDOING = "this does not follow from the step before, but is right once the earlier slip is mended"


@dataclass(frozen=True, slots=True)
class Verdict:
    findings: tuple[Finding, ...] = ()
    steps: tuple[Step, ...] = ()
    doubts: tuple[Doubt, ...] = ()
    corrections: Mapping[Span, Span] = field(default_factory=dict)
    """For the span of each corrected finding, where it was put right."""
    spread: Spread | None = None


def judge(facts: Facts, rules: Sequence[Rule]) -> Verdict:
    specificity = {rule.id: rule.specificity for rule in rules}
    local = (heard(facts, rule, each) for rule in rules if not rule.residual for each in rule.check(facts))
    candidates = without_overlap(filter(None, local), specificity)
    # Without a fault or a total to work back from, the value graph is never built.
    if not (candidates or facts.grade.outcome == "wrong" or asked(facts)):
        return Verdict(steps=steps(facts, None, ()))
    hearing = hear(facts, _accusing(candidates))
    if traced := list(_traced(facts, hearing, rules)):
        candidates = without_overlap([*candidates, *traced], specificity)
        hearing = hear(facts, _accusing(candidates))
    return Verdict(
        findings(facts, hearing),
        steps(facts, hearing.spread, candidates),
        tuple(_doubts(hearing.spread, candidates)),
        {fault.span: correction.span for fault, correction in hearing.corrections.items()},
        hearing.spread,
    )


def _accusing(candidates: Sequence[Candidate]) -> list[Candidate]:
    return [candidate for candidate in candidates if candidate.strength != "doubt"]


def _traced(facts: Facts, hearing: Hearing, rules: Sequence[Rule]) -> Iterator[Candidate]:
    """One cause for each wrong total: the most specific rule's, and of those the earliest."""
    taken = hearing.spread.faults
    for residual in residuals(facts, hearing):
        proposed = [
            (each.strength == "doubt", -rule.specificity, reading_order(each.span), rule.id, each)
            for rule in rules
            if rule.residual
            for candidate in rule.check(facts, residual)
            if (each := heard(facts, rule, candidate))
            and not any(each.span.overlaps(fault.span) for fault in taken)
        ]
        if proposed:
            cause = min(proposed, key=lambda each: each[:4])[4]
            totals = (value.span for value in (residual.first, residual.total) if value.span != cause.span)
            later = [span for span in totals if reading_order(span) > reading_order(cause.span)]
            yield replace(cause, carried_to=(*cause.carried_to, *later))


def _doubts(spread: Spread, candidates: Sequence[Candidate]) -> Iterator[Doubt]:
    for each in candidates:
        if each in spread.undoing:
            yield Doubt(each.span, _UNDOING)
        elif each not in spread.origins:
            yield Doubt(each.span, _UNSETTLED.get(each.strength, "{}").format(each.sentence))
