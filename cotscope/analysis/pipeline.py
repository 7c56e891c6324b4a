"""One trace, from its text to its diagnosis."""

import gc
from collections.abc import Callable, Sequence

from cotscope.align import align_by_place
from cotscope.analysis.arbiter.verdict import Verdict, judge
from cotscope.analysis.explanations import Explained, explain
from cotscope.analysis.facts import Facts
from cotscope.analysis.notes import add_notes
from cotscope.analysis.rules.rule import Rule, all_rules
from cotscope.analysis.story import add_story
from cotscope.analysis.tool_path import add_tool_path
from cotscope.finding import Diagnosis
from cotscope.trace import Trace

FINISHERS: tuple[Callable[[Facts, Verdict, Diagnosis], Diagnosis], ...] = (
    add_notes,
    add_story,
    add_tool_path,
)
"""Each adds what can be said only once the findings are settled."""


def diagnose_trace(trace: Trace, rules: Sequence[Rule] | None = None) -> Diagnosis:
    # A long reply makes millions of small objects and no cycles; searching them for cycles doubles the cost.
    was_collecting = gc.isenabled()
    gc.disable()
    try:
        return _diagnose(Facts(trace), all_rules() if rules is None else rules)
    finally:
        if was_collecting:
            gc.enable()


def _diagnose(facts: Facts, rules: Sequence[Rule]) -> Diagnosis:
    verdict, grade = judge(facts, rules), facts.grade
    answer, expected = grade.answer, grade.key.text
    is_unlocated = grade.outcome == "wrong" and not any(finding.root for finding in verdict.findings)
    explained = explain(facts.question, grade) if is_unlocated else Explained()
    # Against a rounded key, right digits would look wrong or extra.
    is_comparable = grade.outcome != "correct" and grade.key.given in (None, grade.key.exact)
    diagnosis = Diagnosis(
        outcome=grade.outcome,
        answer=answer.text if answer else None,
        answer_span=answer.span if answer else None,
        expected=expected,
        answer_edits=align_by_place(expected or "", answer.text) if answer and is_comparable else (),
        findings=verdict.findings,
        steps=verdict.steps,
        doubts=verdict.doubts,
        explanations=explained.explanations,
        odds=explained.odds,
        notes=grade.notes,
        looped=grade.looped,
        showed_working=grade.showed_working,
    )
    for finish in FINISHERS:
        diagnosis = finish(facts, verdict, diagnosis)
    return diagnosis
