"""What followed from a fault, in a sentence or two."""

from cotscope.analysis.arbiter.corrections import Correction
from cotscope.finding import Finding, Outcome

CARRIED = "The error is carried into the final answer."

_CORRECTIONS = {
    "rewritten": "The right value is written later.",
    "undone": "A later step goes back to the true value.",
    "outlived": "The error does not last: a later result is right.",
    "bypassed": "The right answer is then worked out without it.",
}


def unreaching(outcome: Outcome, correction: Correction | None, has_answer: bool) -> str:
    if correction:
        return _CORRECTIONS[correction.how]
    if outcome == "correct":
        return "The answer is right all the same."
    if outcome == "truncated":
        return "The reply was cut off before an answer."
    return "Whether it affected the answer is unknown." if has_answer else ""


def reaching(finding: Finding, is_answer: bool, by_size: bool, before: bool, after: bool) -> str:
    """`before` and `after` say whether other faults reach it. Some may be unseen, so none is counted."""
    if is_answer and finding.kind == "miscopy" and finding.mends_answer:
        return "The right result was in hand until this copy."
    if finding.kind.startswith("invented"):
        return "The answer rests on it."  # What was made up may happen to be right.
    route = (
        "The wrong value is given as the answer."
        if is_answer
        else "It accounts for the error in the answer."
        if by_size
        else CARRIED
    )
    if before or after:
        return f"{route} {'An earlier' if before else 'A later'} fault affects the answer too."
    if finding.mends_answer is None or by_size or (is_answer and finding.mends_answer):
        return route
    if not finding.mends_answer:
        return f"{route} Mending it alone would not make the answer right."
    sizes = [(e.correct_end - e.correct_start, e.written_end - e.written_start) for e in finding.edits]
    what = (
        "this digit restored"
        if finding.kind == "miscopy" and sizes in ([(1, 1)], [(1, 0)])
        else "this mended"
    )
    return f"{route} With {what}, the answer would be right."
