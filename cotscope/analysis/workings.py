"""The true columns of a sum, and the true items of a count, each beside what the model made of it."""

from dataclasses import dataclass
from itertools import accumulate
from typing import Literal

from cotscope.analysis.claims.columns.passes import Pass, passes
from cotscope.analysis.claims.counting.attempts import Attempt, counting, unlisted
from cotscope.analysis.claims.counting.subject import Subject
from cotscope.analysis.facts import Facts
from cotscope.finding import Diagnosis
from cotscope.trace import Span, Trace

Slip = Literal["missed", "invented"]


@dataclass(frozen=True, slots=True)
class Column:
    carry_in: int
    """The true carry or borrow."""
    digit: int
    written_carry_in: int | None = None
    """None, like the rest, where the model did not work this column."""
    written_digit: int | None = None
    span: Span | None = None


@dataclass(frozen=True, slots=True)
class ColumnWork:
    sign: str
    """`+` or `-`."""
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
        if each.layout.operator != "*"
        and each.layout.width == 1
        and not (each.layout.scale or each.layout.falls_short)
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
            columns.append(Column(carry, digit, used, worked.digit, worked.span))
        else:
            columns.append(Column(carry, digit))
    return ColumnWork(layout.operator, layout.rows, tuple(columns))


def _holds(each: Pass, span: Span) -> bool:
    end = each.joined.offer.span.end if each.joined else each.worked[-1].span.end
    return each.passage.holds(span) and each.worked[0].span.start <= span.start < end


def counting_of(trace: Trace, diagnosis: Diagnosis) -> Counting | None:
    """An item is marked only where a finding names it, and leaves no doubt which one it is."""
    found = counting(Facts(trace))
    if found is None:
        return None
    subject = found.subject
    words = subject.text.spelt if subject.text else [subject.original]
    slips = _word_slips(subject, found.final, diagnosis) if found.final and subject.text else {}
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


def _word_slips(subject: Subject, final: Attempt, diagnosis: Diagnosis) -> dict[int, Slip]:
    """By place in the text: the words that were given none of their count, or one where they hold none."""
    tally, text, slips = final.tally, subject.text, dict[int, Slip]()
    if tally is None or text is None or not tally.of_words:
        return slips
    accused = {finding.span for finding in diagnosis.findings}
    for line in final.slips:
        weight, place = subject.weight(line.entry.items), tally.places.get(line.entry)
        if place is None and len(only := text.places.get(line.entry.items[0], ())) == 1:
            place = only[0]
        is_known = place is not None and len(line.entry.items) == 1
        if (
            is_known
            and tally.passage.span(line.count.token) in accused
            and (not weight or line.excess == -weight)
        ):
            slips[place or 0] = "missed" if weight else "invented"
    if any(finding.kind == "omission" for finding in diagnosis.findings):
        for word, times in unlisted(subject, tally, final.version).items():
            passed = [place for place in text.places[word] if place not in tally.places.values()]
            # Which of a repeated word's places was passed over shows only in a list that is in order.
            is_sure = len(tally.places) == len(tally.entries) or times == len(text.places[word])
            slips |= dict.fromkeys(passed if is_sure and len(passed) == times else (), "missed")
    return slips
