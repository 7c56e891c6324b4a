"""What followed from a fault, in a sentence or two."""

from typing import Literal, NamedTuple

from cotscope.analysis.arbiter.corrections import Correction
from cotscope.finding import Finding, Outcome

CARRIED = "The error is carried into the final answer."

_ROUTES = {
    "itself": "The wrong value is given as the answer.",
    "its size": "It accounts for the error in the answer.",
    "sound steps": CARRIED,
    "a false step": "The model went wrong again in a later step.",
}
_UNGRADED_ROUTES = {
    "itself": "The wrong value is what was read as the answer.",
    "sound steps": "The error is carried into what was read as the answer.",
}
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


class Route(NamedTuple):
    """How a fault gets to the answer."""

    by: Literal["itself", "its size", "sound steps", "a false step"]
    is_graded: bool
    """Without a key, nothing bears out which value the reply meant as its answer."""
    before: bool
    after: bool
    """Whether other faults reach the answer. Some may be unseen, so none is counted."""
    replayed: str | None
    """What the answer would be with this fault alone mended."""


def reaching(finding: Finding, route: Route) -> str:
    if route.by == "itself" and finding.kind == "miscopy" and finding.mends_answer:
        return "The right result was in hand until this copy."
    if finding.kind.startswith("invented"):
        return "The answer rests on it."  # What was made up may happen to be right.
    told = (_ROUTES if route.is_graded else _ROUTES | _UNGRADED_ROUTES)[route.by]
    if route.by == "a false step":
        return told
    if route.before or route.after:
        return f"{told} The working has {'an earlier' if route.before else 'a later'} fault too."
    if finding.mends_answer is False and route.replayed:
        return f"{told} With this value mended, the same steps would give {route.replayed}."
    if not finding.mends_answer or route.by != "sound steps":
        return told
    sizes = [(e.correct_end - e.correct_start, e.written_end - e.written_start) for e in finding.edits]
    is_one_digit = finding.kind == "miscopy" and sizes in ([(1, 1)], [(1, 0)])
    return f"{told} With this {'digit restored' if is_one_digit else 'mended'}, the answer would be right."
