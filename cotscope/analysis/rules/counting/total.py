"""A total that is not the count of what the model had before it."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from cotscope.analysis.claims.counting.attempts import counting
from cotscope.analysis.facts import Facts
from cotscope.analysis.rules.counting.proposal import BERRY, totalled
from cotscope.analysis.rules.rule import Candidate, Example, rule
from cotscope.analysis.text.digit_strings import read_digit_strings
from cotscope.analysis.text.passage import Passage
from cotscope.trace import Span

_MARKS_WITHIN = 400
_SUM = re.compile(r"\b([0-9]{1,3}(?: ?\+ ?[0-9]{1,3})++) ?= ?\Z")


@rule(
    "count-total",
    kind="miscount",
    faulty=Example(BERRY, "S-T-R-A-W-B-E-R-R-Y\nThe letter r appears 2 times.\nAnswer: 2"),
    innocent=Example(BERRY, "S-T-R-A-W-B-E-R-R-Y. People might say there are 2 r's.\nAnswer: 3"),
    specificity=5,
)
def check(facts: Facts) -> Iterator[Candidate]:
    """The answer is not the count in the string that was just written out, or of the items just listed."""
    found = counting(facts)
    if not (found and found.final and found.drawn):
        return
    subject, final, (span, value) = found.subject, found.final, found.drawn
    # To count lower case alone is a reading of the question, and to repeat its number is no count.
    lower_case = None if final.tally and final.tally.counts_capitals else subject.weight(subject.spelt)
    fair = (final.total, final.due, subject.truth, lower_case)
    if value in fair or (str(value),) == facts.question.operands or (final.slips and not final.is_whole):
        return
    characters = final.version.characters if final.version and subject.of_bits else " ".join(subject.words)
    name = subject.name(characters, "the string" if subject.of_bits else "the text")
    due, holds = final.due, f"{name} holds {subject.describe(final.due)}"
    if final.tally and final.tally.lines and final.is_whole:
        due, holds = final.total, f"the items counted add up to {final.total}"
    sentence, passage = f"{holds}, not {value}", facts.passage_at(span)
    if passage and (terms := _summed(passage, span, value)):
        span, sentence = terms, f"these terms come to {value}, but {holds}"
    elif passage and (marks := _marks(passage, span, value)):
        span, sentence = marks, f"{value} are listed here, but {holds}"
    fault = Candidate(span, sentence, str(value), str(due), final.end, f"the count in {name} is {value}")
    is_first = not (final.slips or (final.version and final.version.changes))
    yield replace(totalled(facts, fault, None), mended=due, is_conclusion=is_first)


def _summed(passage: Passage, total: Span, value: object) -> Span | None:
    """The sum that the total is truly the result of. Its terms are then at fault, and the adding is not."""
    match = _SUM.search(passage.text, max(passage.start, total.start - _MARKS_WITHIN), total.start)
    return (
        replace(total, start=match.start()) if match and sum(map(int, match[1].split("+"))) == value else None
    )


def _marks(passage: Passage, total: Span, value: object) -> Span | None:
    """A list of so many ones, or of so many positions in order, shortly before the total."""
    for string in read_digit_strings(passage, max(passage.start, total.start - _MARKS_WITHIN), total.start):
        if len(string.groups) == value and len(string.groups) > 2 and max(map(len, string.groups)) < 5:
            rises = {int(second) - int(first) for first, second in pairwise(string.groups)}
            if set(string.groups) == {"1"} or min(rises) > 0 or max(rises) < 0:
                return string.span
    return None
