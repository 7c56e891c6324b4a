import re
from collections.abc import Iterator
from dataclasses import replace

from cotscope.align import is_near
from cotscope.analysis.claims.tools import cues
from cotscope.analysis.claims.tools.calls import Call, calls
from cotscope.analysis.claims.tools.passings import passings
from cotscope.analysis.claims.tools.records import may_be_cut
from cotscope.analysis.claims.tools.requests import Returned, requests
from cotscope.analysis.facts import Facts
from cotscope.analysis.grading import Answer
from cotscope.analysis.rules.rule import Candidate, rule
from cotscope.analysis.rules.tools.changes import describe_change
from cotscope.analysis.rules.tools.examples import calculated
from cotscope.analysis.text.numbers import is_rounding, is_shifted, magnitude, places_of, quoted
from cotscope.analysis.text.passage import reading_order

_LONG = 8
_LONGEST_REPORT = 300
_MARKED = re.compile(r"boxed|[Aa]nswer|\A[\W\d]+\Z")


@rule(
    "tool-result-misreported",
    kind="miscopy",
    faulty=calculated("What is 400 * 200?", "400 * 200", "80000", "8000"),
    innocent=calculated("What is 400 * 200 + 5?", "400 * 200", "80000", "80005"),
    specificity=6,
)
def check(facts: Facts) -> Iterator[Candidate]:
    """The answer is not the result that the last call returned, and no working stands between them."""
    answer = facts.grade.answer
    for call in calls(facts)[-1:]:
        returned = requests(facts)[call].returned
        if not (returned and answer) or call.invented or call.span.message < facts.question.message:
            continue
        value, places = answer.value, places_of(answer.text)
        if value is None or is_rounding(value, places, returned.value):
            continue
        report = _report(facts, returned, answer)
        if report is None or (may_be_cut(facts, answer.span) and not _MARKED.search(report)):
            continue
        correct = returned.text.removesuffix(".0")
        gave = f"the {call.noun} {'printed' if call.code else 'returned'} {quoted(correct)}"
        sentence, kind = f"{gave}, but the model answered {quoted(answer.text)}", "miscopy"
        if is_rounding(-value, places, returned.value):
            sentence, kind = (
                f"{gave}, and the answer {'drops its' if value > 0 else 'adds a'} minus sign",
                "sign",
            )
            is_fault = _lost_sign(facts, call, report, returned)
        elif len(correct) >= _LONG and is_near(correct, answer.text):
            sentence = describe_change("the result", correct, answer.text, None)
            is_fault = _is_final(facts, call) or _is_replaced(facts, call, returned, answer, report)
        else:
            is_fault = _is_replaced(facts, call, returned, answer, report)
        if is_fault:
            read_as = f"a report of the {call.noun}'s result"
            found = Candidate(answer.span, sentence, answer.text, correct, returned.span, read_as, kind=kind)
            yield replace(found, is_copy=True, due=returned.value)


def _report(facts: Facts, returned: Returned, answer: Answer) -> str | None:
    """What was said after the result, if it holds no number but the answer and the question's own."""
    said = {
        place: each
        for place, each in passings(facts).by_place.items()
        if reading_order(place) > reading_order(returned.span)
    }
    for passing in (passing for each in said.values() for passing in each):
        mention, source = passing.mention, passing.source
        is_answer = mention.span.overlaps(answer.span) or mention.value == magnitude(answer.value or 0)
        if not is_answer and not (source and source.span.message == facts.question.message):
            return None
    return " ".join(map(facts.trace.text, said))


def _is_final(facts: Facts, call: Call) -> bool:
    """Whether the call worked all of the question, so that no step was left to take."""
    formula, asked = requests(facts)[call].formula, facts.question.numbers
    return facts.grade.outcome == "wrong" and formula is not None and len(formula.operands) == len(asked)


def _lost_sign(facts: Facts, call: Call, report: str, returned: Returned) -> bool:
    outcome = facts.grade.outcome
    if _carries_sign(report, call) or cues.FURTHER_WORK.search(report) or outcome == "unknown":
        return False
    if outcome == "wrong":
        return returned.value < 0 or facts.grade.key.is_met(returned.value)
    # A right answer may have taken the size of a difference on purpose.
    asked = re.split(r"[.,] ", facts.trace.messages[facts.question.message].content.rstrip("?. \n"))[-1]
    return returned.value < 0 and not _carries_sign(asked, call) and not facts.question.expression


def _carries_sign(text: str, call: Call) -> bool:
    """`A loss of 120` reports a profit of -120. It does not report a loss of -120."""
    printed = call.code.text.strip().rpartition("\n")[2].lower() if call.code else ""
    return bool(cues.SIZE.search(text)) or any(
        word[:3].lower() not in printed for word in cues.DIRECTION.findall(text)
    )


def _is_replaced(facts: Facts, call: Call, returned: Returned, answer: Answer, report: str) -> bool:
    value = answer.value or 0
    # One of the question's numbers may be mentioned in passing, where the answer is not marked.
    is_in_passing = passings(facts).supply.find(answer.text.lstrip("-")) and not _MARKED.search(report)
    if facts.grade.outcome != "wrong" or is_in_passing:
        return False
    if facts.grade.key.is_met(returned.value):
        return True
    is_percent = "%" in report and is_rounding(value, places_of(answer.text), 100 * returned.value)
    is_worked_on = len(report) > _LONGEST_REPORT or cues.FURTHER_WORK.search(report)
    is_only_program = call.code is not None and len(calls(facts)) == 1
    return is_only_program and not (is_worked_on or is_percent or is_shifted(value, returned.value))
