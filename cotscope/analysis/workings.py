"""The true columns of a sum, and the true items of a count, each beside what the model made of it."""

from dataclasses import dataclass
from itertools import accumulate
from typing import Literal

from cotscope.analysis.claims.columns.passes import Pass, passes
from cotscope.analysis.claims.counting.attempts import counting, unlisted
from cotscope.analysis.claims.counting.tallies import Tally
from cotscope.analysis.facts import Facts
from cotscope.finding import Diagnosis
from cotscope.trace import Span, Trace

Slip = Literal["missed", "invented"]


@dataclass(frozen=True, slots=True)
class Column:
    carry_in: int
    """The true carry."""
    digit: int
    written_carry_in: int | None = None
    """None, like the rest, where the model did not work this column."""
    written_digit: int | None = None
    span: Span | None = None


@dataclass(frozen=True, slots=True)
class ColumnWork:
    sign: str
    operands: tuple[str, ...]
    columns: tuple[Column, ...]
    """Units first. A last carry has a column of its own."""


@dataclass(frozen=True, slots=True)
class Item:
    text: str
    counts: bool
    slip: Slip | None = None


@dataclass(frozen=True, slots=True)
class Counting:
    target: str
    items: tuple[Item, ...]
    """The question's letters, words or bits. Among letters, a space is an item too."""
    separator: str


def columns_of(trace: Trace, diagnosis: Diagnosis) -> ColumnWork | None:
    """The pass over whole numbers that holds the root, or else the first finding, or else the last pass."""
    drawable = [
        each
        for each in passes(Facts(trace))
        if not (each.layout.is_product or each.layout.scale) and each.layout.width == 1
    ]
    findings = sorted(diagnosis.findings, key=lambda finding: not finding.root)
    holding = (each for finding in findings for each in drawable if _holds(each, finding.span))
    shown = next(holding, drawable[-1] if drawable else None)
    if shown is None:
        return None
    layout, columns = shown.layout, []
    for position in range(layout.length + (layout.truth >= 10**layout.length)):
        carry, digit = layout.carry_into(position), layout.truth // 10**position % 10
        if worked := shown.standing.get(position):
            is_unsaid = worked.carry_used is None or (not worked.carry_used and not worked.drops_carry)
            used = worked.carry_in if is_unsaid else worked.carry_used
            columns.append(Column(carry, digit, used, worked.digit, shown.span(worked)))
        else:
            columns.append(Column(carry, digit))
    return ColumnWork("+", layout.rows, tuple(columns))


def _holds(each: Pass, span: Span) -> bool:
    end = each.joined.span.end if each.joined else each.columns[-1].step.last.end
    return each.passage.holds(span) and each.columns[0].start <= span.start < end


def counting_of(trace: Trace, diagnosis: Diagnosis) -> Counting | None:
    """An item is marked only where a finding names it, and leaves no doubt which one it is."""
    found = counting(Facts(trace))
    if found is None:
        return None
    subject = found.subject
    words, tally = subject.spelt, found.final.tally if found.final else None
    slips = _word_slips(tally, diagnosis) if tally and not subject.of_bits else {}
    if subject.by_word:
        items = (Item(word, word.lower() == subject.target, slips.get(at)) for at, word in enumerate(words))
        return Counting(subject.target, tuple(items), " ")
    starts = accumulate((len(word) + 1 for word in words), initial=0)
    marked = {
        start + offset: slips[at]
        for at, (word, start) in enumerate(zip(words, starts, strict=False))
        for offset, letter in enumerate(word.lower())
        if at in slips and (slips[at] == "invented" or letter == subject.target)
    }
    letters = enumerate(" ".join(words))
    items = (Item(each, each.lower() == subject.target, marked.get(at)) for at, each in letters)
    return Counting(subject.target, tuple(items), "")


def _word_slips(tally: Tally, diagnosis: Diagnosis) -> dict[int, Slip]:
    """By place in the text: the words that were given none of their count, or one where they hold none."""
    subject, slips, accused = tally.subject, dict[int, Slip](), {each.span for each in diagnosis.findings}
    for line in tally.slips:
        weight, place = subject.weight(line.entry.items), tally.places[line.entry]
        if place is None and len(only := subject.places.get(line.entry.items[0], [])) == 1:
            place = only[0]
        is_whole_word = len(line.entry.items) == 1 and (not weight or line.excess == -weight)
        if place is not None and is_whole_word and line.count.span in accused:
            slips[place] = "missed" if weight else "invented"
    if any(finding.kind == "omission" for finding in diagnosis.findings):
        for word, times in unlisted(tally).items():
            passed = [place for place in subject.places.get(word, ()) if place not in tally.places.values()]
            # Which of a repeated word's places was passed over shows only in a list that is in order.
            is_sure = None not in tally.places.values() or times == len(subject.places.get(word, ()))
            slips |= dict.fromkeys(passed if is_sure and len(passed) == times else (), "missed")
    return slips
