"""What a failure is called: the fault, or else what the model answered."""

import re
from collections.abc import Collection

from cotscope.finding import Attempt, Diagnosis
from cotscope.literal import literal
from cotscope.render.excerpt import Excerpt, FindingExcerpt, is_unlike_copy
from cotscope.render.workings import counting_behind
from cotscope.report.latex import plain_maths
from cotscope.report.names import capitalised
from cotscope.result import Result

_LONGEST_QUOTED = 24
_PLACES = re.compile(r", at \d+ places in the count$")
"""A card quotes and marks the first of them alone."""
_KINDS = {
    "arithmetic": "Arithmetic slip",
    "sign": "Sign slip",
    "carry": "Carry slip",
    "repetition": "Double counting",
    "rewrite": "Problem misstated",
    "assembly": "Parts joined wrongly",
    "shift": "Misplaced row",
    "derailment": "Lost count",
    "runaway": "Stuck repeating",
    "conversion": "Conversion slip",
    "planted": "Planted fault",
}
"""For a reader who does not know the kinds. The rest explain themselves."""
_ENDINGS = {
    "correct": "The model answered correctly",
    "wrong": "The model's answer is wrong",
    "unanswered": "The model gave no answer",
    "truncated": "The reply was cut off before it gave an answer",
    "refused": "The model refused to answer",
    "error": "The request failed",
    "unverifiable": "The server may have altered the answer's digits",
    "unknown": "The model's reply",
}


def leading_finding(excerpt: Excerpt, kinds: Collection[str] = ()) -> FindingExcerpt | None:
    """One of the kinds asked for, if any were. Otherwise, only its root may stand for a wrong answer."""
    if asked := [each for each in excerpt.findings if each.finding.kind in kinds]:
        return min(asked, key=lambda each: (not each.finding.root, each.finding.corrected))
    return excerpt.root or (None if excerpt.outcome == "wrong" else next(iter(excerpt.findings), None))


def headline(result: Result, excerpt: Excerpt, finding: FindingExcerpt | None) -> str:
    diagnosis, guess = result.diagnosis, excerpt.explanation
    if finding:
        return _misses(result, finding) or _fault(finding)
    if diagnosis.looped:
        return "The model repeated itself until it was cut off"
    answer, expected = shown(diagnosis.answer), shown(diagnosis.expected)
    short = 0 < len(answer) <= _LONGEST_QUOTED and len(expected) <= _LONGEST_QUOTED
    if given_up(diagnosis):
        change = f", {expected}, then changed it to {answer}" if short else ", then changed it"
        return f"The model reached the right answer{change}"
    if short and excerpt.answer:
        return f"The model answered {answer}; the right answer is {expected}"
    if guess and guess.label == "hypothesis":
        return f"The wrong answer is {guess.sentence}"
    if short and diagnosis.outcome == "unknown":
        return f"The model answered {answer}"
    return f"A wrong answer: {guess.sentence}" if guess else _ENDINGS[diagnosis.outcome]


def shown(answer: str | None) -> str:
    return literal(plain_maths(answer or ""))


def given_up(diagnosis: Diagnosis) -> Attempt | None:
    """The last attempt that was right, in a trace that ends wrong."""
    right = [each for each in diagnosis.attempts if each.right]
    return right[-1] if right and diagnosis.outcome == "wrong" else None


def _fault(finding: FindingExcerpt) -> str:
    if finding.kind == "invented-value" and (value := finding.finding.written):
        return f"Invented value: the model used {literal(value)}, which nothing in the conversation gave it"
    if finding.sentence.startswith(f"the {finding.kind} ") or is_unlike_copy(finding.finding):
        return capitalised(finding.sentence)
    kind = _KINDS.get(finding.kind) or capitalised(finding.kind.replace("-", " "))
    return f"{kind}: {_PLACES.sub('', finding.sentence)}"


def _misses(result: Result, finding: FindingExcerpt) -> str:
    """The drawing of a count marks every miss, so a headline that named one of several would belie it."""
    counting = counting_behind(result, finding.finding)
    items = counting.items if counting and finding.kind != "planted" else ()
    missed, total = sum(item.slip == "missed" for item in items), sum(item.counts for item in items)
    # Beside items counted wrongly, the misses may not even point the way that the answer errs.
    if not counting or missed < 2 or any(item.slip and item.slip != "missed" for item in items):
        return ""
    told = f'the {total:,} times that "{literal(counting.target)}" appears'
    if result.diagnosis.answer == str(total - missed):
        return f"Miscount: the model missed {missed:,} of {told}"
    return f"Miscount: the model missed at least {missed:,} of {told}"
