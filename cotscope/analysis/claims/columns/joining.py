"""The number that a pass of column work is joined into."""

from dataclasses import dataclass

from cotscope.align import is_near
from cotscope.analysis.claims.columns.layouts import Layout
from cotscope.analysis.claims.columns.steps import opens_sum
from cotscope.analysis.text import lexicon
from cotscope.analysis.text.asides import is_aside
from cotscope.analysis.text.patterns import Match, Words, pattern
from cotscope.analysis.text.scanning import at, cues, lead_in
from cotscope.analysis.text.tokens import Kind
from cotscope.exact import MAX_DIGITS, Exact, from_digits, to_text
from cotscope.trace import Span

_OFFERED = pattern(r"(?P<listed> [0-9] (?: (?: , )? [0-9] ){2,}+ ) | [0-9][0-9.]+")
_JOINING = cues("together combine combined combining assemble assembling concatenate concatenating reading")
_CONCLUDING = _JOINING | cues("result answer sum total product get gives so therefore thus have final")
_LEAD_IN = 24
_LONG = 8
"""From this many digits, a number is taken for the result only if it is like it."""


@dataclass(frozen=True, slots=True)
class Joined:
    span: Span
    text: str
    value: int
    """In units of the layout's last column."""
    is_announced: bool
    """Its sentence speaks of putting the columns together."""


@dataclass(frozen=True)
class Joining:
    words: Words
    layout: Layout
    likely: tuple[str, str]
    """The true result, and what the columns make as the model worked them."""
    answer: Exact | None
    """The reply's, where these operands are the whole question."""

    def find(self, start: int, end: int) -> Joined | None:
        """The first number between two offsets that is offered as the whole result."""
        offers: list[Joined] = []
        for match in _OFFERED.finditer(self.words.text, start, end):
            if offer := self._offer(match):
                offers.append(offer)
                if to_text(offer.value) in self.likely:
                    return next(each for each in offers if self._is_meant(each, is_superseded=True))
        return next((each for each in offers if self._is_meant(each, is_superseded=False)), None)

    def _in_units(self, text: str) -> int | None:
        if not self.layout.is_product:
            value = from_digits(text) * 10**self.layout.scale
            return int(value) if value.denominator == 1 else None
        # A partial product is often written with its shift.
        digits = text.replace(".", "").lstrip("0") or "0"
        shifted = next((each for each in self.likely if digits.rstrip("0") == each.rstrip("0")), None)
        return int(from_digits(shifted or digits[: max(len(digits.rstrip("0")), *map(len, self.likely))]))

    def _offer(self, match: Match) -> Joined | None:
        words, text, size = self.words, match[0].replace(" ", "").replace(",", ""), len(self.likely[0])
        is_number = len(text) <= MAX_DIGITS and text.count(".") < 2
        value = self._in_units(text) if is_number else None
        if value is None or abs(len(digits := to_text(value)) - size) > 1 + size // 6:
            return None
        tokens, index = words.tokens, words.index(match.start())
        before, after = at(tokens, index - 1), at(tokens, words.index(match.end()))
        lead = {token.text.replace(".", "") for token in lead_in(tokens, index, _LEAD_IN)}
        joined = Joined(words.span(match), text, value, not lead.isdisjoint(_JOINING))
        is_term = Kind.OPERATOR in (before.kind, after.kind) or opens_sum(words, match.start())
        is_answer = from_digits(text) == self.answer
        concludes = tokens[index].boxed or before.kind in (Kind.NEWLINE, Kind.TAG) or bool(lead & _CONCLUDING)
        if match["listed"]:
            # A list of digits may run either way, and may leave out the last carry.
            is_backwards = any(text[::-1] in each or is_near(each[::-1], text) for each in self.likely)
            is_whole = self.layout.width == 1 and len(text) >= min(map(len, self.likely))
            is_operand = text.endswith(self.layout.rows)
            return joined if is_whole and concludes and not (is_backwards or is_operand) else None
        if digits in self.likely:
            return None if is_term and (joined.is_announced or self.answer is not None) else joined
        is_part = any(digits in each or digits == each[::-1].lstrip("0") for each in self.likely)
        is_unlike = size >= _LONG and not any(is_near(each, digits) for each in self.likely)
        may_count_things = after.kind is Kind.WORD and size < 4
        if (
            is_term
            or value in self.layout.values
            or ((is_part or is_unlike or may_count_things) and not is_answer)
        ):
            return None
        if before.text == "=" and not lead.isdisjoint("+-*/"):
            concludes = is_answer or joined.is_announced or lead.issuperset(self.layout.rows)
        return joined if concludes else None

    def _is_meant(self, joined: Joined, is_superseded: bool) -> bool:
        """A number that the columns do not make may be an estimate, or the start of other work."""
        passage, digits, end = self.words.passage, to_text(joined.value), joined.span.end
        if digits in self.likely or from_digits(joined.text) == self.answer:
            return True
        is_alike = any(is_near(each, digits) or sorted(each) == sorted(digits) for each in self.likely)
        stands = not is_superseded or lexicon.RETRACTION.search(passage.text, end, end + 16) is not None
        return (joined.is_announced or (is_alike and stands)) and not is_aside(passage, joined.span.start)
