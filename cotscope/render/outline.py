"""The landmarks of a long trace: its attempts, or else its turns."""

from collections.abc import Sequence
from typing import NamedTuple

from cotscope.finding import Attempt
from cotscope.render.lines import Line, Piece, hanging, paragraph, piece, shorten, width_of
from cotscope.render.palette import SIGNS, Tone
from cotscope.render.transcript import Block, gravest
from cotscope.result import Result
from cotscope.trace import Span

_TONES: dict[bool | None, Tone] = {True: "right", False: "fault", None: "plain"}
_OPENING = 200
_SHORTEST_QUOTED = 12
_MOST_LISTED = 12


class Landmark(NamedTuple):
    span: Span
    label: Line
    opening: str
    """Its first words."""

    def line(self, width: int) -> Line:
        """The words are cut between words or members of JSON, so that no number is shown in part."""
        room = width - width_of(self.label) - 2
        words = shorten(self.opening, room) if room >= _SHORTEST_QUOTED else ""
        if words.endswith("…"):
            words = _whole_words(words)
        return (*self.label, Piece(f"  {words}", "muted"))


def landmarks(result: Result, blocks: Sequence[Block]) -> list[Landmark]:
    turns = [_turn(result, block) for block in blocks if block.lines]
    order = {(turn.span.message, turn.span.field): place for place, turn in enumerate(turns)}
    every = [*turns, *(each._replace(label=(Piece("  "), *each.label)) for each in _attempts(result))]
    return sorted(every, key=lambda each: order.get((each.span.message, each.span.field), 0))


def story_lines(result: Result, width: int) -> list[Line]:
    """For the head of a trace. Of many attempts, those that changed the answer are listed."""
    attempts, marks = result.diagnosis.attempts, _attempts(result)
    if len(marks) > _MOST_LISTED:
        reached = [at for at, each in enumerate(attempts) if each.answer is not None]
        changes = [
            at
            for n, at in enumerate(reached)
            if not n or attempts[at].answer != attempts[reached[n - 1]].answer
        ]
        marks = [marks[at] for at in changes[:_MOST_LISTED]]
    lines = paragraph(result.diagnosis.story, width)
    for mark in marks if lines else ():
        lines += hanging(Piece("  "), mark.line(width - 2), width)
    return lines


def _attempts(result: Result) -> list[Landmark]:
    attempts = result.diagnosis.attempts
    return [_attempt(result, number, each) for number, each in enumerate(attempts, 1)] if attempts[1:] else []


def _attempt(result: Result, number: int, attempt: Attempt) -> Landmark:
    tone = _TONES[attempt.right]
    reached = Piece("no answer", "muted") if attempt.answer is None else piece(attempt.answer, tone)
    label = (Piece(f"{SIGNS.get(tone, ' ')} ", tone), Piece(f"{number:>2}. {attempt.role:<7} → "), reached)
    return Landmark(attempt.span, label, _opening(result, attempt.span))


def _turn(result: Result, block: Block) -> Landmark:
    first, last = block.lines[0].span, block.lines[-1].span
    span = Span(first.message, first.field, first.start, last.end)
    tone = gravest(tuple(Piece("", line.verdict) for line in block.lines if line.verdict))
    sign = Piece(f"{SIGNS[tone]} ", tone) if tone and tone != "right" else Piece("  ")
    return Landmark(span, (sign, Piece(block.title, "strong")), _opening(result, span))


def _opening(result: Result, span: Span) -> str:
    text = result.trace.text(span)
    words = " ".join(text[:_OPENING].split())
    return _whole_words(words) if len(text) > _OPENING else words


def _whole_words(cut: str) -> str:
    end = max(cut.rfind(" "), cut.rfind(',"') + 1)
    return f"{cut[:end]} …".lstrip()
