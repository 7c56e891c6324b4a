from collections.abc import Iterator

from cotscope.analysis.claims.tools.requests import requests
from cotscope.analysis.facts import Facts
from cotscope.analysis.rules.rule import Candidate, rule
from cotscope.analysis.rules.tools.examples import calculated, one_call
from cotscope.analysis.text.numbers import quoted, shown_like


@rule(
    "tool-result-wrong",
    kind="tool-fault",
    faulty=calculated("What is (640 - 15) * 12?", "(640 - 15) * 12", "460"),
    innocent=one_call("What is the fare on 15 May 2026?", "fare", {"on": "2026-05-15"}, "420", "It is $420."),
)
def check(facts: Facts) -> Iterator[Candidate]:
    """A calculator, or one of cotscope's own tools, returned what its arguments do not give."""
    for call, request in requests(facts).items():
        if request.holds is False and request.returned and request.due is not None and not call.invented:
            written = request.returned.text
            correct = shown_like(request.due, written)
            sentence = (
                f"the {call.noun} returned {quoted(written)} where its arguments give {quoted(correct)}"
            )
            read_as = f"{request.formula or call.name} = {written}"
            yield Candidate(
                request.returned.span,
                sentence,
                written,
                correct,
                call.span,
                read_as,
                blame="tool",
                due=request.due,
            )
