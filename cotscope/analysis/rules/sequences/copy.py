"""A string that changes when it is written out again."""

from collections.abc import Iterator
from dataclasses import replace

from cotscope.analysis.claims.counting.attempts import counting
from cotscope.analysis.claims.sequences.digit_copies import digit_copies
from cotscope.analysis.claims.sequences.versions import Change, changes_in
from cotscope.analysis.facts import Facts
from cotscope.analysis.rules.counting.proposal import changed
from cotscope.analysis.rules.rule import Candidate, Example, rule
from cotscope.analysis.rules.wording import describe_copy


@rule(
    "sequence-copy",
    kind="miscopy",
    faulty=Example("Repeat these digits exactly: 007777777712345", "Answer: 00777777712345"),
    innocent=Example("Repeat these digits exactly: 007777777712345", "The 15 digits are 00777 77777 12345."),
    specificity=7,
)
def check(facts: Facts) -> Iterator[Candidate]:
    """A sequence that is to be repeated, searched or counted changes as it is copied."""
    counted = counting(facts)
    for change in changes_in(counted.versions if counted else digit_copies(facts), "copied"):
        written, original, source = change.written, change.original, change.source
        sentence = (
            describe_copy("the sequence", original, written)
            if original.isdigit()
            else "the text was misspelt"
        )
        fault = Candidate(change.span, sentence, written, original, source, f"a copy of {original}")
        # It may only echo a tool call in which the digits had already changed.
        fault = replace(fault, is_conclusion=source in facts.question.spans)
        yield _answered(facts, change, changed(facts, change, fault))


def _answered(facts: Facts, change: Change, fault: Candidate) -> Candidate:
    """The answer to `copy` is a whole copy, and the answer to `recall` is one digit of the last."""
    question, answer, versions = facts.question, facts.grade.answer, digit_copies(facts)
    if question.family not in ("copy", "recall") or answer is None:
        return fault
    if facts.grade.outcome == "correct":
        is_redone = change.is_plain and change not in versions[-1].changes
        return replace(fault, taken_back=versions[-1].span) if is_redone else fault
    last = versions[-1]
    position = int(question.operands[1]) if question.family == "recall" else None
    held = last.characters if position is None else last.characters[position - 1 : position]
    if position == len(question.operands[0]):
        held = last.characters[-1]
    if change not in last.changes or held != answer.text or answer.span.overlaps(change.span):
        return fault
    return replace(
        fault, carried_to=(answer.span,), mended=question.value if len(last.changes) == 1 else None
    )
