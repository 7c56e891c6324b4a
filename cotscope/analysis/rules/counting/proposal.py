"""Where a fault in counting leads."""

from dataclasses import replace

from cotscope.analysis.claims.counting.attempts import counting
from cotscope.analysis.claims.sequences.versions import Change
from cotscope.analysis.facts import Facts
from cotscope.analysis.rules.rule import Candidate
from cotscope.analysis.text.passage import reading_order

TEXT = 'How many times does the letter "t" appear in "a little cat sat on that mat"?'
BERRY = 'How many times does the letter "r" appear in "strawberry"?'
BITS = "How many 1 bits are there in the binary representation of the number 2893?"
HALVINGS = "".join(f"{2893 >> k} / 2 = {2893 >> k + 1} remainder {2893 >> k & 1}\n" for k in range(12))
TALLY = "- little: 2\n- cat: 1\n- sat: 1\n- that: 2\n- mat: 1\nAnswer: 7"


def totalled(facts: Facts, fault: Candidate, excess: int | None) -> Candidate:
    """A fault that puts so much too many into the total that the answer is drawn from."""
    found, answer = counting(facts), facts.grade.answer
    if not (found and found.final and found.drawn and answer):
        return fault
    follows = found.drawn.value == found.final.total
    if facts.grade.outcome == "correct" and not follows:
        return fault
    later = tuple(span for span in dict.fromkeys((found.drawn.span, answer.span)) if span != fault.span)
    mended = found.final.total - excess if follows and excess is not None else None
    return replace(fault, carried_to=later, mended=mended)


def changed(facts: Facts, change: Change, fault: Candidate) -> Candidate:
    """A fault in the string that is counted. One that leaves as many to count goes no further."""
    found, fault = counting(facts), replace(fault, strength="firm" if change.is_plain else "inferred")
    if found is None:
        return fault
    final = found.final
    if final and final.version and change in final.version.changes:
        excess = final.due - found.subject.truth
        return (
            totalled(facts, fault, excess if len(final.version.changes) == 1 else None) if excess else fault
        )
    sound = (each.span for each in found.versions if not each.changes)
    again = next((span for span in sound if reading_order(span) > reading_order(change.span)), None)
    return replace(fault, taken_back=again) if change.is_plain else fault
