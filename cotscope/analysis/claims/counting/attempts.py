"""Each go at a count, and the one that the answer is drawn from."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate

from rapidfuzz.distance import Prefix

from cotscope.align import is_near
from cotscope.analysis.claims.bases.binary import binary_forms
from cotscope.analysis.claims.claim import Claim, Term, reader
from cotscope.analysis.claims.counting.entries import AMOUNT, amount, read_entries
from cotscope.analysis.claims.counting.subject import Subject, subject_of
from cotscope.analysis.claims.counting.tallies import Line, Tally, gather
from cotscope.analysis.claims.sequences.digit_copies import digit_copies
from cotscope.analysis.claims.sequences.listings import listings
from cotscope.analysis.claims.sequences.versions import Change, Version
from cotscope.analysis.facts import Facts, fact
from cotscope.analysis.text.asides import is_aside
from cotscope.analysis.text.passage import reading_order
from cotscope.analysis.text.patterns import Words, pattern
from cotscope.trace import Span

_SPELLING = re.compile(r"""(?<![\w'’])[a-z](?:["'*]*+(?:-|,? |,)["'*]*+[a-z](?![\w’])){2,}+""", re.IGNORECASE)
_TOTAL = pattern(
    rf"""(?: =|are|is|appears|occurs|has|contains|get|find | total|count|occurrences (?: :|of )? )
    (?P<amount> {AMOUNT} ) (?! [+*/]|remainder|words|digits|letters|zeros|groups|pairs )"""
)


@dataclass(frozen=True, slots=True, eq=False)
class Attempt:
    """A string that is written out to be counted, or a tally."""

    end: Span
    version: Version | None
    """The string as the model had it, if it wrote one."""
    due: int
    """The true count in that."""
    total: int
    """What the model has before it."""
    is_whole: bool = True
    tally: Tally | None = None

    @property
    def slips(self) -> list[Line]:
        return self.tally.slips if self.tally else []


@dataclass(frozen=True, slots=True)
class Counting:
    subject: Subject
    versions: list[Version]
    attempts: list[Attempt]
    final: Attempt | None
    """The one that the answer is drawn from."""
    drawn: Term | None
    """Where the answer is first given after that."""


@fact
def counting(facts: Facts) -> Counting | None:
    subject, answer = subject_of(facts.question), facts.grade.answer
    if subject is None:
        return None
    given = answer.value if answer and isinstance(answer.value, int) else None
    versions = binary_forms(facts) or digit_copies(facts) or list(_spellings(facts, subject, given))
    versions = sorted(
        [*versions, *_whole_listings(facts, subject)], key=lambda each: reading_order(each.span)
    )
    weighed = ((each, subject.weight([each.characters])) for each in versions)
    strings = [
        Attempt(each.span, each, due, due)
        for each, due in weighed
        if due == given or all(change.is_plain for change in each.changes)
    ]
    tallies = (
        tally for passage in facts.working for tally in gather(list(read_entries(passage, subject)), subject)
    )
    attempts = sorted([*strings, *(_tallied(each, strings, given) for each in tallies)], key=_order)
    versions = list(dict.fromkeys([*versions, *(each.version for each in attempts if each.version)]))
    if answer is None or given is None or facts.grade.outcome not in ("correct", "wrong"):
        return Counting(subject, versions, attempts, None, None)
    final = _final(subject, [each for each in attempts if _order(each) < reading_order(answer.span)], given)
    drawn = Term(_first_given(facts, subject, final.end, given) or answer.span, given) if final else None
    return Counting(subject, versions, attempts, final, drawn)


def _order(attempt: Attempt) -> tuple[int, int, int]:
    return reading_order(attempt.end)


def _spellings(facts: Facts, subject: Subject, answer: int | None) -> Iterator[Version]:
    """The whole text, letter by letter. It may be changed on purpose, unless a wrong answer is its count."""
    true = "".join(subject.words)
    for passage in facts.working if facts.question.family == "letters" else ():
        for match in _SPELLING.finditer(passage.text, *passage.extent):
            letters, span = (
                re.sub("[^a-z]", "", match[0].lower()),
                Span(passage.message, passage.field, *match.span()),
            )
            is_counted = subject.weight([letters]) == answer != subject.truth and letters not in true
            if letters == true:
                yield Version(letters, span)
            elif is_counted and is_near(true, letters) and not is_aside(passage, span.start, subject.places):
                yield Version(letters, span, (Change("copied", span, letters, true),))


def _whole_listings(facts: Facts, subject: Subject) -> Iterator[Version]:
    true = "".join(subject.words)
    for listing in () if subject.by_word else listings(facts):
        if "".join(each.character for each in listing) in (true, true[::-1]):
            yield Version(true, listing[-1].span)


def _tallied(tally: Tally, strings: list[Attempt], answer: int | None) -> Attempt:
    subject, last = tally.subject, tally.entries[-1]
    end = last.counts[-1].span if last.counts else last.span
    if not subject.of_bits:
        return Attempt(end, None, subject.truth, tally.total, not unlisted(tally), tally)
    before = bisect_right(strings, reading_order(end), key=_order)
    version = strings[before - 1].version if before else None
    bits, groups = (
        version.characters if version else subject.words[0],
        [each.items[0] for each in tally.entries],
    )
    listed = "".join(groups)
    is_whole = bits.lstrip("0") in (listed.lstrip("0"), "".join(reversed(groups)).lstrip("0"))
    is_answer = tally.total == answer != subject.truth and listed.count("1") != bits.count("1")
    if is_answer and not is_whole and is_near(bits, listed):
        # The groups are a copy of the string, at fault from the one where they first depart from it.
        padded = "0" * (len(listed) - len(listed.lstrip("0"))) + bits.lstrip("0")
        departs = bisect_right(list(accumulate(map(len, groups[:-1]))), Prefix.similarity(padded, listed))
        change = Change("copied", tally.entries[departs].span, listed, padded)
        version = Version(listed, change.span, (*(version.changes if version else ()), change))
        bits, is_whole = listed, True
    return Attempt(end, version, bits.count("1"), tally.total, is_whole, tally)


def unlisted(tally: Tally) -> Counter[str]:
    """The words that the tally names less often than the text does, of those that count in lower case."""
    hits = Counter(word.lower() for word in tally.subject.spelt if tally.subject.weight((word,)))
    return hits - Counter(word for entry in tally.entries for word in entry.items)


def _final(subject: Subject, attempts: list[Attempt], answer: int) -> Attempt | None:
    """The last go that comes to the answer, or else the last whole one, or else the fullest."""

    def rank(each: Attempt) -> tuple[bool, bool, bool, int]:
        size = len(each.tally.entries) if each.tally else 0
        fits = each.total == answer and (each.is_whole or size > 1 + subject.of_bits)
        explains = fits and bool(each.slips) != (answer == subject.truth)
        return fits, each.is_whole, explains, size if fits or not each.is_whole else 0

    return max(reversed(attempts), key=rank, default=None)


def _first_given(facts: Facts, subject: Subject, after: Span, answer: int) -> Span | None:
    """Where that many are first said to be there, after a span."""
    passage = facts.passage_at(after)
    for words in map(Words, facts.working[facts.working.index(passage) :] if passage else ()):
        for match in _TOTAL.finditer(words.text, words.offset(after.end) if words.passage is passage else 0):
            token = words.first(match, "amount")
            mark, quoted = [*words.before(match.start(), 2), ""][:2]
            is_of_another = mark == '"' and quoted not in (subject.target, subject.words[0])
            if amount(token) == answer and not is_of_another and not is_aside(words.passage, token.start):
                return words.passage.span(token)
    return None


@reader
def read(facts: Facts) -> Iterator[Claim]:
    found = counting(facts)
    if found is None:
        return
    for line in (line for each in found.attempts if each.tally for line in each.tally.lines):
        yield Claim(line.count.span, Term(line.count.span, str(line.count.value)), holds=not line.excess)
    if found.final and found.drawn:
        # A right answer draws no finding here, so a false sum that gives it is left to the equations.
        holds, is_wrong = found.drawn.value == found.final.total or None, facts.grade.outcome == "wrong"
        yield Claim(found.drawn.span, found.drawn, holds=holds, vetoes=is_wrong)
