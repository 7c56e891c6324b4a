"""A wrong count for one item, or a running count that rises by the wrong amount."""

from collections.abc import Iterator
from dataclasses import replace

from cotscope.analysis.claims.counting.attempts import counting
from cotscope.analysis.claims.counting.tallies import Line, Tally
from cotscope.analysis.facts import Facts
from cotscope.analysis.rules.counting.proposal import TALLY, TEXT, totalled
from cotscope.analysis.rules.rule import Candidate, Example, Strength, rule
from cotscope.analysis.text.passage import reading_order
from cotscope.trace import Span


@rule(
    "count-item",
    kind="miscount",
    faulty=Example(TEXT, TALLY.replace("little: 2", "little: 1").replace("7", "6")),
    innocent=Example(TEXT, "little (2), cat (3), sat (4), that (6), mat (7)\nAnswer: 7"),
    specificity=7,
)
def check(facts: Facts) -> Iterator[Candidate]:
    """A word, a phrase or a group of bits is given a count that it does not hold."""
    found = counting(facts)
    if found is None:
        return
    # The same item miscounted in the same way again is no new fault.
    same: dict[object, list[tuple[Tally, Line]]] = {}
    recounts: dict[object, list[Span]] = {}
    for tally in (each.tally for each in found.attempts if each.tally):
        for line in tally.lines:
            if line.excess:
                same.setdefault((line.entry.items, line.excess), []).append((tally, line))
            elif line.count.role != "present":
                recounts.setdefault(line.entry.items, []).append(line.count.span)
    final, answer, is_right = found.final, facts.grade.answer, facts.grade.outcome == "correct"
    for slips in same.values():
        tally, line = slips[0]
        fault, times = _miscount(tally, line), sum(each is (final and final.tally) for each, _ in slips)
        follows = (
            final
            and answer
            and answer.value == final.total
            and (final.is_whole or len(tally.lines) > 3 or not is_right)
        )
        if times and (follows or (_is_stated(line) and not is_right)):
            again = f", at {times} places in the count" if times > 1 else ""
            yield totalled(facts, replace(fault, sentence=fault.sentence + again), times * line.excess)
        elif fault.strength == "firm":
            right = [*recounts.get(line.entry.items, ()), *([answer.span] if answer and is_right else ())]
            later = (span for span in right if reading_order(span) > reading_order(fault.span))
            yield replace(fault, taken_back=next(later, None))
        else:
            # A small count recurs by chance, so only a total shows that it was used.
            yield replace(fault, strength="material")


def _is_stated(line: Line) -> bool:
    """The count is written for this item, and is not worked out from a list or a running count."""
    return line.count.span != line.entry.span and not line.is_running


def _miscount(tally: Tally, line: Line) -> Candidate:
    subject, count, entry = tally.subject, line.count, line.entry
    name, weight = subject.name(" ".join(entry.items)), subject.weight(entry.items)
    if line.is_running:
        sentence = f"the running count should stand at {line.due} here, not {count.value}"
        sentence = sentence if weight else f"{name} adds nothing, so {sentence}"
    else:
        said = (
            f"but is {'' if count.value else 'not '}counted"
            if count.is_verdict
            else f"but is counted as {count.value}"
        )
        sentence = f"{name} holds {subject.describe(weight)}, {said}"
    sound = len(tally.lines) - len(tally.slips)
    is_plain = count.is_named and count.role != "bare"
    is_firm = _is_stated(line) and (is_plain or sound >= max(2 + len(entry.items[1:2]), len(tally.slips)))
    read_as = f"{name}: {count.value}{' so far' if line.is_running else ''}"
    strength: Strength = "firm" if is_firm else "inferred"
    return Candidate(count.span, sentence, str(count.value), str(line.due), entry.span, read_as, strength)
