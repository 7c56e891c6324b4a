"""Copies of a string of digits from the question, however they are spaced."""

from collections.abc import Iterator
from functools import partial

from rapidfuzz.distance import Levenshtein

from cotscope.align import align, is_near
from cotscope.analysis.claims.claim import Claim, reader
from cotscope.analysis.claims.sequences.versions import Change, Version, written_out
from cotscope.analysis.facts import Facts, fact
from cotscope.analysis.text.asides import is_aside
from cotscope.analysis.text.digit_strings import DigitString, read_digit_strings
from cotscope.analysis.text.passage import Passage
from cotscope.exact import MAX_DIGITS

_SHORTEST_COPY = 6
_FAMILIES = ("copy", "recall", "count-ones")
_MOST_SLIPS = 20
_distance = partial(Levenshtein.distance, score_cutoff=_MOST_SLIPS)


@fact
def digit_strings(facts: Facts) -> list[tuple[Passage, DigitString]]:
    return [(passage, string) for passage in facts.working for string in read_digit_strings(passage)]


@fact
def digit_copies(facts: Facts) -> list[Version]:
    """A piece of the sequence is no copy of it, unless it is given as the answer to `copy`."""
    question, answer, versions = facts.question, facts.grade.answer, list[Version]()
    if question.family not in _FAMILIES:
        return versions
    sequence, source = question.operands[0], next(iter(question.spans), None)
    known: dict[str, tuple[Change, ...]] = {sequence: (), sequence[::-1]: ()}
    for passage, string in digit_strings(facts):
        digits, span = string.digits, string.span
        is_answer = question.family == "copy" and answer is not None and answer.text == digits
        if digits not in known:
            if not (_is_attempt(sequence, digits) if is_answer else _is_near_copy(sequence, string, passage)):
                continue
            is_piece = (
                digits in sequence or digits in sequence[::-1] or digits.strip("0") == sequence.strip("0")
            )
            is_plain = is_answer or not is_piece
            last = versions[-1] if versions and _keeps_slips(versions[-1], sequence, digits) else None
            original, place = (last.characters, last.span) if last else (sequence, source)
            known[digits] = (
                *(last.changes if last else ()),
                Change("copied", span, digits, original, place, is_plain),
            )
        if digits == sequence or known[digits] or len(digits) >= _SHORTEST_COPY:
            versions.append(Version(digits, span, known[digits]))
    return versions


def _keeps_slips(last: Version, sequence: str, digits: str) -> bool:
    by_way_of = _distance(sequence, last.characters) + _distance(last.characters, digits)
    return bool(last.changes) and _distance(sequence, digits) == by_way_of <= _MOST_SLIPS


def _is_attempt(sequence: str, digits: str) -> bool:
    return bool(align(sequence, digits)) or (len(digits) <= MAX_DIGITS and is_near(sequence, digits))


def _is_near_copy(sequence: str, string: DigitString, passage: Passage) -> bool:
    digits = string.digits
    if not max(_SHORTEST_COPY, 2 * len(sequence) // 3) <= len(digits) <= MAX_DIGITS:
        return False
    is_piece = digits in sequence and 5 * len(digits) < 4 * len(sequence)
    is_uniform = len(string.groups) > 1 and len(set(digits)) == 1 < len(set(sequence))
    only_hits = is_uniform and sequence.count(digits[0]) < 0.9 * len(sequence)
    is_ruler = string.groups[:4] == ("1", "2", "3", "4")
    if is_piece or only_hits or is_ruler or string.trails_off or passage.is_cut_at(string.span.end):
        return False
    return is_near(sequence, digits) and not is_aside(passage, string.span.start)


@reader
def read(facts: Facts) -> Iterator[Claim]:
    if facts.question.family in _FAMILIES:
        yield from (
            Claim(each.span) for _, each in digit_strings(facts) if len(each.digits) >= _SHORTEST_COPY
        )
        yield from map(written_out, digit_copies(facts))
