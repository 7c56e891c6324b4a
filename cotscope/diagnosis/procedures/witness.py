"""Whether the rest of a reply bears out a fault that rests on a guess at a number's role."""

from dataclasses import dataclass, field, replace
from functools import cached_property

from cotscope.diagnosis.claimed import reading_order
from cotscope.diagnosis.seam import Fault, Report, Work
from cotscope.exact import Exact, to_text
from cotscope.finding import Doubt
from cotscope.read.procedures.asides import (
    DELIBERATING,
    HESITATIONS,
    TELLING_WORDS,
    read_admissions,
    read_asides,
)
from cotscope.read.procedures.words import Text
from cotscope.read.tokens import Kind, Passage, Token
from cotscope.trace import Span

_AROUND = 40
"""How many tokens on either side of an admission may name the value that it is about."""
_AT_ONCE = 100
"""How many characters after a slip a `wait` may come, and still be about it."""
_TELLING = 4

_Place = tuple[int, int, int]


@dataclass(slots=True)
class _Admissions:
    last: _Place = (-1, 0, 0)
    naming: dict[str, _Place] = field(default_factory=dict)
    """The last admission near which each number stands."""


class Witness:
    """Nothing is read until a checker has a suspect."""

    def __init__(self, work: Work, report: Report) -> None:
        self.work = work
        self.report = report
        answer = work.answer.value if work.answer else None
        self.ends_right = answer is not None and to_text(answer) == work.question.truth

    def upholds(self, fault: Fault, plain: bool = False, flows: bool = False, decisive: bool = False) -> bool:
        """Whether to accuse.

        `plain`: it can be read in no other way. `flows`: a later value holds it. `decisive`: it accounts for
        a wrong answer.
        """
        if self.is_aside(fault.span):
            # A small number matches the answer by chance, where a long one was taken up after all.
            return decisive and (fault.written or "").isdigit() and len(fault.written or "") >= _TELLING
        if decisive or plain or self.is_retracted(fault, flows):
            return True
        if flows:
            caveat = "but the answer does not depend on it, and it may be meant otherwise"
            self.report.doubts.append(Doubt(fault.span, f"{fault.sentence}, {caveat}"))
        return False

    @cached_property
    def rambles(self) -> bool:
        """A reply that thinks aloud holds many numbers that are no step, and remarks on its own slips."""
        return any(each.thinking or not DELIBERATING.isdisjoint(each.words) for each in self.work.passages)

    def is_aside(self, span: Span) -> bool:
        return reading_order(span) in self._asides

    def last_asserted(self, passage: Passage, tokens: list[Token]) -> int:
        """The offset of the last of these that is no aside, or -1."""
        return max((token.start for token in tokens if not self.is_aside(passage.span(token))), default=-1)

    def is_retracted(self, fault: Fault, flows: bool = False) -> bool:
        place, admissions = reading_order(fault.span), self._admissions
        if flows and self.admits_after(fault.span):
            return True
        if all(admissions.naming.get(text or "", place) > place for text in self._names(fault)):
            return True
        return self.hesitates_after(fault.span) and (
            flows or admissions.naming.get(fault.correct or "", place) > place
        )

    def _names(self, fault: Fault) -> list[str | None]:
        """What an admission must name. Small counts are everywhere, so it must name their words too."""
        names, source = [fault.written, fault.correct], fault.source
        if fault.kind == "miscount" and source and self.work.question.family in ("letters", "count-words"):
            for passage in self.work.passages:
                if (passage.message, passage.field) == (source.message, source.field):
                    words = Text(passage.text[source.start : source.end]).words
                    names += [word for word in words if len(word) > 1]
        return names

    def admits_after(self, span: Span) -> bool:
        return self._admissions.last > reading_order(span)

    def puts_right(self, span: Span, value: Exact) -> bool:
        """The true value is written after a wrong one, on the way to the right answer."""
        return self.ends_right and self._last_written.get(value, (-1, 0, 0)) > reading_order(span)

    def hesitates_after(self, span: Span) -> bool:
        message, part, _ = reading_order(span)
        return any((message, part, at) in self._hesitations for at in range(span.end, span.end + _AT_ONCE))

    def _own_words(self, passage: Passage) -> list[Token]:
        """The tokens, where a word of the text being searched, such as `imagine` or `error`, is no cue."""
        question = self.work.question
        if question.family not in ("letters", "count-words"):
            return passage.tokens
        quoted = set(Text(question.operands[1]).words) & TELLING_WORDS
        return [replace(token, text="word") if token.text in quoted else token for token in passage.tokens]

    @cached_property
    def _asides(self) -> set[_Place]:
        return {_place(each, at) for each in self.work.passages for at in read_asides(self._own_words(each))}

    @cached_property
    def _last_written(self) -> dict[Exact | None, _Place]:
        return {
            token.value: _place(passage, token.start)
            for passage in self.work.passages
            for token in passage.tokens
            if token.kind is Kind.NUMBER
        }

    @cached_property
    def _hesitations(self) -> set[_Place]:
        return {
            _place(passage, token.start)
            for passage in self.work.passages
            for token in passage.tokens
            if token.text in HESITATIONS
        }

    @cached_property
    def _admissions(self) -> _Admissions:
        found = _Admissions()
        for passage in self.work.passages:
            for index in read_admissions(self._own_words(passage)):
                found.last = _place(passage, passage.tokens[index].start)
                for token in passage.tokens[max(0, index - _AROUND) : index + _AROUND]:
                    found.naming[to_text(token.value) if token.value is not None else token.text] = found.last
        return found


def _place(passage: Passage, offset: int) -> _Place:
    return reading_order(Span(passage.message, passage.field, offset, offset))
