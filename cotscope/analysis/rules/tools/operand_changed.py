from collections.abc import Iterator

from rapidfuzz.distance import OSA

from cotscope.align import is_near
from cotscope.analysis.claims.tools.mentions import Mention
from cotscope.analysis.claims.tools.resemblance import is_another_form
from cotscope.analysis.claims.tools.restatements import Restatement, restatements
from cotscope.analysis.facts import Facts
from cotscope.analysis.rules.rule import Candidate, rule
from cotscope.analysis.rules.tools.changes import copied
from cotscope.analysis.rules.tools.examples import calculated

_PLACES = ("first", "second", "third", "fourth", "fifth", "sixth")
_MOST_CHANGED = 20


@rule(
    "call-operand-changed",
    kind="miscopy",
    faulty=calculated("What is 48213 + 977?", "48231 + 977", "49208"),
    innocent=calculated("What is 48213 + 977?", "48000 + 977", "48977", "49190"),
    specificity=7,
)
def check(facts: Facts) -> Iterator[Candidate]:
    """A call restates the question's arithmetic with an operand changed."""
    asked = [text for text, _ in facts.question.numbers]
    for restated in restatements(facts):
        pairs = _pairs(restated)
        mended = [pairs.get(operand, operand).text for operand in restated.formula.operands]
        is_question = restated.formula.worked(mended) == facts.question.value
        for copy, original in pairs.items():
            is_alike = is_near(original.text, copy.text)
            # With no answer to show that the call was the whole problem, it may be a part or an estimate.
            is_copy = is_alike and not is_another_form(original, copy)
            is_meant = (is_question or is_alike) if restated.whole else (is_question and is_copy)
            if not is_meant or restated.call.is_cut_at(copy.span):
                continue
            place = asked.index(original.text)
            name = f"the {_PLACES[place]} operand" if place < len(_PLACES) else f"operand {place + 1}"
            yield copied(copy, original, name if len(asked) > 1 else "the number", restated.call)


def _pairs(restated: Restatement) -> dict[Mention, Mention]:
    """Each strange operand with the missing one that it stands for: in order, unless another is nearer."""
    missing, pairs = list(restated.missing), {}
    for copy in restated.extra[: len(missing)] if len(missing) <= _MOST_CHANGED else ():
        alike = [each for each in missing if is_near(each.text, copy.text)] or missing[:1]
        pairs[copy] = min(alike, key=lambda each: OSA.distance(each.text, copy.text))
        missing.remove(pairs[copy])
    return pairs
