"""Each value followed through a conversation, and each hop from the question to the answer."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from cotscope.analysis.arbiter.verdict import Verdict
from cotscope.analysis.claims.tools import cues
from cotscope.analysis.claims.tools.calls import Call, calls
from cotscope.analysis.claims.tools.mentions import Mention
from cotscope.analysis.claims.tools.passings import Passing, passings
from cotscope.analysis.claims.tools.records import before
from cotscope.analysis.claims.tools.references import as_copy, may_refer
from cotscope.analysis.claims.tools.requests import requests
from cotscope.analysis.claims.tools.resemblance import may_move, quotes
from cotscope.analysis.facts import Facts
from cotscope.analysis.flow.build import flow
from cotscope.analysis.text.numbers import significant
from cotscope.analysis.text.passage import reading_order
from cotscope.finding import Diagnosis, Doubt, Finding, Link, Transfer

_SHORTEST_FOLLOWED = 4


def add_tool_path(facts: Facts, verdict: Verdict, diagnosis: Diagnosis) -> Diagnosis:
    if not calls(facts):
        return diagnosis
    rounded = tuple(_maybe_rounded(facts))
    is_unverifiable = rounded and diagnosis.outcome in ("wrong", "unknown")
    return replace(
        diagnosis,
        outcome="unverifiable" if is_unverifiable else diagnosis.outcome,
        doubts=(*diagnosis.doubts, *rounded),
        tool_path=tuple(_links(facts, diagnosis.findings)),
        transfers=tuple(
            sorted(_transfers(facts, diagnosis.findings), key=lambda each: reading_order(each.span))
        ),
    )


def _maybe_rounded(facts: Facts) -> Iterator[Doubt]:
    for call in (call for call in calls(facts) if call.may_be_rounded):
        given = [each.mention.span for each in passings(facts).by_place.get(call.span, ()) if each.is_given]
        for argument in call.arguments:
            if argument.could_be_float and not any(map(argument.span.overlaps, given)):
                sentence = "the server rewrote this bare number, and may have rounded what the model sent"
                yield Doubt(argument.span, sentence)


def _transfers(facts: Facts, findings: Sequence[Finding]) -> Iterator[Transfer]:
    broken = {each.span: each for each in findings if each.kind in ("miscopy", "invented-value")}
    tools = {each.span: call.name for call in calls(facts) for each in requests(facts)[call].texts}
    for passing in (each for each in passings(facts).all if not each.thinking):
        span = passing.mention.span
        if passing.call:
            tools[span] = passing.call.name
        is_broken = span in broken or (passing.argument is not None and passing.argument.span in broken)
        if (
            passing.source
            and not is_broken
            and _is_exact(facts, passing)
            and _could_have_failed(facts, passing, passing.source)
        ):
            yield Transfer(span, passing.source.span, len(passing.source.text), True, tools.get(span))
    results = {request.returned.span for request in requests(facts).values() if request.returned}
    for span, finding in broken.items():
        source, passage = finding.source, facts.passage_at(span)
        is_given = (
            source is None or source in results or facts.trace.messages[source.message].role != "assistant"
        )
        if is_given and not (passage and passage.thinking):
            yield Transfer(
                span, source, len(finding.correct or finding.written or ""), False, tools.get(span)
            )


def _is_exact(facts: Facts, passing: Passing) -> bool:
    """Values are matched without their case and sign, which may or may not matter."""
    copy, source = passing.mention, passing.source
    if source is None or copy.form == "identifier":
        return source is not None and copy.text == source.text
    is_negative = re.search(r"""[:="'(\[] ?-\Z|\A-\Z""", before(facts, source.span, 3))
    return passing.call is not None or not is_negative or "-" in before(facts, copy.span, 2)


def _could_have_failed(facts: Facts, passing: Passing, source: Mention) -> bool:
    """Whether a change in it would have been found. Only then does it say anything that it is intact."""
    if passing.call and passing.argument is None and facts.question.expression is not None:
        return True
    if source.form == "date":
        is_movable = may_move(facts, passing, cues.DAYS) or may_move(facts, passing, cues.MONTHS)
        return not is_movable and quotes(facts, passing, source)
    is_identified = may_refer(passing) and as_copy(facts, passing, source) == "firm"
    return is_identified or (source.form == "number" and quotes(facts, passing, source))


def _is_long(mention: Mention) -> bool:
    """Shorter values turn up everywhere, so to find one again shows nothing."""
    return len(significant(mention.key) if mention.form == "number" else mention.key) >= _SHORTEST_FOLLOWED


def _links(facts: Facts, findings: Sequence[Finding]) -> Iterator[Link]:
    by_message: dict[int, list[Finding]] = {}
    for finding in findings:
        by_message.setdefault(finding.span.message, []).append(finding)
    for call in calls(facts):
        is_faulty = any(each.span.overlaps(call.span) for each in by_message.get(call.span.message, ()))
        yield Link("tool call", False if is_faulty else _is_traced(facts, call) or None, call.name)
        if call.result:
            held = by_message.get(call.result.message, ())
            is_faulty = call.invented or any(each.span.overlaps(call.result) for each in held)
            yield Link("tool result", False if is_faulty else requests(facts)[call].holds or None, call.name)
    yield Link("answer", _answer_held(facts, findings))


def _is_traced(facts: Facts, call: Call) -> bool:
    """Whether everything in it was found where it was given."""
    found = passings(facts)
    sent = found.by_place.get(call.span, ())
    has_values = bool(sent or (call.arguments and not call.code)) and not call.cut
    return (
        has_values
        and all(_is_exact(facts, each) or (each.is_given and not call.refused) for each in sent)
        and found.unsourced_words.isdisjoint(call.arguments)
    )


def _answer_held(facts: Facts, findings: Sequence[Finding]) -> bool | None:
    """Whether what was said after the last result is what the tools gave."""
    ends = [(*reading_order(call.result)[:2], call.result.end) for call in calls(facts) if call.result]
    if not ends:
        return None
    last, answer = max(ends), facts.grade.answer
    if any(reading_order(each.span) >= last and not each.corrected for each in findings):
        return False
    if answer and answer.value is not None and (value := flow(facts).answer):
        while value.role == "copy" and len(value.inputs) == 1:
            if value.flipped:
                return None
            value = value.inputs[0]
        is_worked = any(each.role == "tool" for each in value.ancestry()) and not value.opaque
        return value.role == "tool" or is_worked or None
    said = (each for each in passings(facts).all if reading_order(each.mention.span) >= last)
    followed = [each for each in said if not (each.call or each.thinking) and _is_long(each.mention)]
    return (bool(followed) and all(each.reworded or _is_exact(facts, each) for each in followed)) or None
