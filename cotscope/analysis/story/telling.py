"""The attempts, told in a sentence or two."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

from cotscope.analysis.arbiter.verdict import Verdict
from cotscope.analysis.facts import Facts
from cotscope.analysis.question import TEXT_FAMILIES
from cotscope.analysis.story.attempts import read_attempts
from cotscope.analysis.story.self_checks import read_self_checks
from cotscope.analysis.text.numbers import quoted
from cotscope.finding import Attempt, Diagnosis

_MOST_TOLD = 4
_LONGEST_FORMULA = 24
_TIMES = {1: "", 2: " twice"}


def add_story(facts: Facts, verdict: Verdict, diagnosis: Diagnosis) -> Diagnosis:
    if len(facts.episodes) < 2:
        return diagnosis
    has_answer = facts.grade.answer or facts.grade.key.text is not None
    attempts = read_attempts(facts) if has_answer and facts.question.family not in TEXT_FAMILIES else []
    is_told = len(attempts) > 1
    return replace(
        diagnosis,
        self_checks=tuple(read_self_checks(facts, verdict)),
        attempts=tuple(attempts) if is_told else (),
        story=_tell(attempts, diagnosis) if is_told else "",
    )


def _tell(attempts: Sequence[Attempt], diagnosis: Diagnosis) -> str:
    answered = [attempt for attempt in attempts if attempt.answer is not None]
    runs = [list(run) for _, run in groupby(answered, key=_identity)]
    told = [_named(run[0], len(run)) for run in runs]
    if len(told) > _MOST_TOLD:
        course = f"It changed its answer at least {len(runs) - 1} times, and ended on {_named(runs[-1][0])}"
    else:
        course = f"It reached {', then '.join(told)}"
    if diagnosis.outcome == "truncated":
        course += "; a limit then cut it"
    rights = [at for at, run in enumerate(runs) if run[0].right]
    if not rights or runs[-1][0].right is not False:
        return f"{course}."
    after = runs[rights[-1] + 1][0]
    where = "a check" if after.role == "check" else "a later attempt"
    return f"{course}. The right answer was given up in {where}."


def _identity(attempt: Attempt) -> object:
    answer = attempt.answer or ""
    return attempt.right or (answer.rstrip("0").rstrip(".") if "." in answer else answer)


def _named(attempt: Attempt, times: int = 1) -> str:
    answer = attempt.answer or ""
    is_long_formula = len(answer) > _LONGEST_FORMULA and not answer.lstrip("-").replace(".", "").isdigit()
    verdict = {True: " (right)", False: " (wrong)", None: ""}[attempt.right]
    return (
        ("a formula" if is_long_formula else quoted(answer)) + verdict + _TIMES.get(times, f" {times} times")
    )
