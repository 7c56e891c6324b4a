import re
from collections.abc import Iterator

from cotscope.align import RUNAWAY, align
from cotscope.analysis.claims.tools.calls import calls
from cotscope.analysis.claims.tools.passings import passings
from cotscope.analysis.facts import Facts
from cotscope.analysis.rules.rule import Candidate, rule
from cotscope.analysis.rules.tools.examples import one_call

_ASKED = "What is 8888884888 + 1111111112?"


@rule(
    "call-runaway",
    kind="runaway",
    faulty=one_call(_ASKED, "calculator", '{"expression": "' + "8" * 60, "", "", cut=True),
    innocent=one_call(_ASKED, "calculator", '{"expression": "888888', "", "", cut=True),
    specificity=8,
)
def check(facts: Facts) -> Iterator[Candidate]:
    """A number in a call fell into a loop of digits, and ran on until a limit cut it."""
    for call in calls(facts):
        sent = passings(facts).by_place.get(call.span)
        if not (sent and call.is_cut_at((last := sent[-1]).mention.span) and last.mention.text.isdigit()):
            continue
        given = (each.content for each in facts.trace.messages if each.role != "assistant")
        longest = max((len(run) for text in given for run in re.findall(r"\d[\d, ]*", text)), default=0)
        written = last.mention.text
        if len(written) >= longest + RUNAWAY and (edits := align("0", written)):
            asked = facts.question.numbers if call is calls(facts)[0] else ()
            correct, source = asked[last.order] if last.order < len(asked) else (None, None)
            sentence = f"{edits[-1].description}, until a limit cut the reply"
            yield Candidate(last.mention.span, sentence, written, correct, source, "one number of the call")
