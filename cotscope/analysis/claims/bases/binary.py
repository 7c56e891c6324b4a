"""Each form that the question's number takes in binary, where the question asks about its bits."""

import re
from collections.abc import Iterator

from cotscope.align import is_near
from cotscope.analysis.claims.bases.numerals import Numeral, is_of_a_size, numerals
from cotscope.analysis.claims.claim import Claim, reader
from cotscope.analysis.claims.sequences.versions import Change, How, Version, written_out
from cotscope.analysis.facts import Facts, fact
from cotscope.analysis.text.asides import is_aside
from cotscope.analysis.text.passage import reading_order
from cotscope.analysis.text.scanning import cues
from cotscope.exact import from_digits, to_text
from cotscope.trace import Span

_REMAINDER = re.compile(r"\b(?:remainder|rem|r)(?: of| is| ?[=:])?[ *}\\]*+([01])\b", re.IGNORECASE)
_DERIVING = cues("complement mask invert inverted flip flipped flipping negated shifted rotated xor example")
"""After these, a string is made from the number, or only set beside it."""
_RECALLED, _NAMED_WITHIN = 4_000, 40
"""How many characters before and after a string its number may be named."""


@fact
def binary_forms(facts: Facts) -> list[Version]:
    if facts.question.family != "count-bits":
        return []
    forms, found = (
        _Forms(facts),
        [each for each in numerals(facts) if each.span.message >= facts.question.message],
    )
    for numeral in found:
        if numeral.decimal is None or numeral.decimal.value == forms.number:
            forms.read(numeral, is_last=numeral is found[-1])
    return sorted([*forms.halvings, *forms.versions], key=lambda version: reading_order(version.span))


@reader
def read(facts: Facts) -> Iterator[Claim]:
    return map(written_out, binary_forms(facts))


class _Forms:
    def __init__(self, facts: Facts) -> None:
        self.source = next(iter(facts.question.spans), None)
        self.number = int(from_digits(facts.question.operands[0]))
        self.truth = f"{self.number:b}"
        self.halvings = list(self._sound_halvings(facts))
        self.versions: list[Version] = []
        self.known: dict[str, tuple[Change, ...]] = {self.truth: ()}
        """Each string so far, without leading zeros."""

    def _sound_halvings(self, facts: Facts) -> Iterator[Version]:
        """Where the remainders of a chain of halvings have given every bit."""
        for passage in facts.working:
            remainders = list(_REMAINDER.finditer(passage.text, *passage.extent))
            first = "".join(match[1] for match in remainders).find(self.truth[::-1])
            if first >= 0:
                last = remainders[first + len(self.truth) - 1]
                yield Version(self.truth, Span(passage.message, passage.field, *last.span(1)))

    def read(self, numeral: Numeral, is_last: bool) -> None:
        bits = f"{numeral.value:b}"
        backwards = numeral.digits[::-1].lstrip("0")
        bits = backwards if bits not in self.known and backwards in self.known else bits
        if bits not in self.known and (changes := self._changes(numeral, is_last)):
            self.known[bits] = changes
        if bits in self.known:
            self.versions.append(Version(bits, numeral.span, self.known[bits]))

    def _changes(self, numeral: Numeral, is_last: bool) -> tuple[Change, ...]:
        """How a new string came from the number; nothing if it is not meant as the whole of it."""
        span, digits, due = numeral.span, numeral.digits, numeral.spell(self.number)
        latest = self.versions[-1] if self.versions else None
        is_worked = any(reading_order(each.span) < reading_order(span) for each in self.halvings)
        is_plain = numeral.decimal is not None or (latest is None and (numeral.named or is_worked))
        is_copy = latest is not None and numeral.base == 2 and is_near(latest.characters, digits.lstrip("0"))
        is_alike = is_copy or is_near(due, digits.lstrip("0"))
        is_whole = self._is_whole(numeral, is_last) if numeral.base == 2 else len(digits) == len(due)
        if not (is_whole and (is_plain or is_alike or latest is None)) or _is_of_another(numeral):
            return ()
        if latest and is_copy:
            return *latest.changes, Change("copied", span, digits, latest.characters, latest.span, is_plain)
        how: How = "joined" if is_worked and numeral.base == 2 else "converted"
        return (Change(how, span, digits, due, self.source, is_plain, numeral.base),)

    def _is_whole(self, numeral: Numeral, is_last: bool) -> bool:
        """Whether a string is meant as the whole number, not as a part, a stage or a tally of ones."""
        digits, latest = numeral.digits.lstrip("0"), self.versions[-1].characters if self.versions else ""
        if numeral.decimal or (numeral.named and not latest and len(digits) > 2 * len(self.truth)):
            return 2 * len(self.truth) <= 3 * len(digits)
        if not is_of_a_size(digits, self.truth) or ("0" not in digits and len(numeral.groups) > 1):
            return False
        # Groups may be listed from the right, with the short one left over.
        regrouped = "".join(reversed(numeral.groups)).lstrip("0")
        if regrouped != digits and any(each.endswith(regrouped) for each in (self.truth, latest)):
            return False
        is_stage = not is_last and self.truth.startswith(digits.rstrip("0"))
        is_part = any(digits in each[::way] for each in (self.truth, latest) for way in (1, -1))
        return len(digits) > 5 and not is_stage and not (is_part and (latest or not numeral.named))


def _is_of_another(numeral: Numeral) -> bool:
    """It is supposed, or is made from the number, or is the string of a number that was named by then."""
    passage, span = numeral.passage, numeral.span
    if is_aside(passage, span.start):
        return True
    named = passage.text[max(passage.start, span.start - _RECALLED) : span.end + _NAMED_WITHIN].replace(
        ",", ""
    )
    return numeral.decimal is None and bool(numeral.lead & _DERIVING or to_text(numeral.value) in named)
