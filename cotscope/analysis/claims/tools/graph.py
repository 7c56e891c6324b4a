"""Calls and results as claims, so that the value graph runs through the tools."""

from collections.abc import Iterator

from cotscope.analysis.claims.claim import Claim, Term, reader
from cotscope.analysis.claims.tools.calls import calls, rerun
from cotscope.analysis.claims.tools.passings import passings
from cotscope.analysis.claims.tools.requests import requests
from cotscope.analysis.facts import Facts


@reader
def read(facts: Facts) -> Iterator[Claim]:
    session: Claim | None = None
    for call in calls(facts):
        request = requests(facts)[call]
        if call.result and call.result.message == call.span.message:
            yield Claim(call.result)
        if request.returned is None or (call.invented and rerun(facts, call)):
            yield Claim(call.span)
            continue
        formula = request.formula if request.holds else None
        sent = (
            formula.operands if formula else [p.mention for p in passings(facts).by_place.get(call.span, ())]
        )
        operands: list[Term | Claim] = [
            Term(each.span, each.text if each.value is None else each.value) for each in sent
        ]
        # A program may use what an earlier one left in its variables.
        if call.code and session and not formula:
            operands.append(session)
        claim = Claim(
            call.span,
            Term(request.returned.span, request.returned.value),
            tuple(operands),
            formula.compute if formula else None,
            holds=request.holds,
            role="result" if call.invented else "tool",
        )
        session = claim if call.code else session
        yield claim
