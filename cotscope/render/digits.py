"""Two values, one above the other, with their differences marked."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, groupby, takewhile

from cotscope.exact import MAX_DIGITS, from_digits, to_text
from cotscope.finding import DigitEdit
from cotscope.literal import literal
from cotscope.render.lines import BLANK, Line, Piece, indent, paragraph
from cotscope.render.palette import Tone
from cotscope.wording import counted

GAP = "_"
"""Stands where one value has a digit and the other has none."""
OTHER_GAP = "░"
"""For an identifier that holds the first."""

_RULED_FROM = 20
_NARROWEST = 10
_PINPOINTED = 3
_NUMBER = re.compile(r"-?[0-9]+(\.[0-9]+)?")
_SAID_DIFFERENCE = re.compile(r"[0-9.]{1,5}|[0.]*[1-9][0-9]?0*")
_LONGEST_DIFFERENCE = 13


@dataclass(frozen=True, slots=True)
class Mark:
    """One edit, as a half-open range of the aligned columns."""

    start: int
    end: int
    caption: str


@dataclass(frozen=True, slots=True)
class DigitDiff:
    correct_label: str
    written_label: str
    correct: str
    """With gaps, and as long as `written`."""
    written: str
    marks: tuple[Mark, ...]
    summary: str = ""
    """Said once, in place of a caption for each mark."""
    hypothetical: bool = False
    """Drawn so that it cannot be taken for a finding."""
    numbers_its_digit: bool = False
    """The ruler gives the place of a lone wrong digit, which a tick beside it would seem to contradict."""

    @property
    def gap(self) -> str:
        is_text = OTHER_GAP in self.correct + self.written or self.correct.count(GAP) == self.written.count(
            GAP
        )
        return OTHER_GAP if is_text else GAP

    def lines(self, width: int) -> list[Line]:
        """Both values in full, wrapped together. The ruler counts the correct value's digits."""
        margin = max(len(self.correct_label), len(self.written_label)) + 2
        room = max(width - margin, _NARROWEST)
        step = room if len(self.written) <= room else room - room % 10
        counts = str.isdigit if _NUMBER.fullmatch(self.correct.replace(GAP, "").strip()) else self.gap.__ne__
        positions = list(accumulate(map(counts, self._ruled_value()), initial=0))
        tones = self._tones()
        lines: list[Line] = []
        for start in range(0, len(self.written), step):
            columns = slice(start, start + step)
            written = _row(self.written_label, margin, self.written[columns], tones[columns])
            if (
                start
                and not self.correct[columns].strip(f"{GAP} ")
                and not self._starting(start, start + step)
            ):
                # The tail of a runaway has nothing above it, and needs no second caption.
                lines.append((Piece(" " * margin), *written[1:]))
                continue
            if start:
                lines.append(BLANK)
            if ruler := self._ruler(positions, start, start + step):
                lines.append((Piece(" " * margin + ruler, "muted"),))
            sources: list[Tone] = ["plain" if tone == "plain" else "source" for tone in tones[columns]]
            lines += [_row(self.correct_label, margin, self.correct[columns], sources), written]
            lines += indent(self._captions(positions, start, start + step, room), margin)
        lines += indent(paragraph(self.summary, room, "fault"), margin)
        return [tuple(map(_as_hypothesis, line)) for line in lines] if self.hypothetical else lines

    def _tones(self) -> list[Tone]:
        tones: list[Tone] = ["plain"] * len(self.written)
        for mark in self.marks:
            for column in range(mark.start, mark.end):
                pinpointed = mark.caption and self.correct[column] != self.written[column]
                tones[column] = "digit" if pinpointed else "fault"
        return tones

    def _ruled_value(self) -> str:
        return self.written if self.correct.startswith(" ") else self.correct

    def _ruler(self, positions: Sequence[int], start: int, end: int) -> str:
        """Each tenth position, ending above its digit. A list of numbers has no use for one."""
        if len(self.written) < _RULED_FROM or " " in self.correct.strip():
            return ""
        is_lone = self.numbers_its_digit and [mark.end - mark.start for mark in self.marks] == [1]
        ruler, lone = "", self.marks[0].start if is_lone else None
        for column in range(start, min(end, len(self.written))):
            position, label = positions[column + 1], str(positions[column + 1])
            is_clear = lone is None or abs(column - lone) > len(label) + 1
            is_tick = column == lone or (is_clear and (position == 1 or position % 10 == 0))
            due = position > positions[column] and is_tick
            if due and column - start + 1 - len(label) >= len(ruler):
                ruler += label.rjust(column - start + 1 - len(ruler))
        return ruler

    def _starting(self, start: int, end: int) -> list[Mark]:
        return [mark for mark in self.marks if start <= mark.start < end and mark.caption]

    def _captions(self, positions: Sequence[int], start: int, end: int, room: int) -> list[Line]:
        carets = [" "] * (end - start)
        for mark in self.marks:
            for column in range(max(mark.start, start), min(mark.end, end)):
                carets[column - start] = "^"
        row = "".join(carets).rstrip()
        marks = self._starting(start, end)
        if not row:
            return []
        if inline := _captioned(row, [(mark.end - start, mark.caption) for mark in marks], room):
            return [(Piece(inline, "fault"),)]
        if len(marks) == 1 and len(marks[0].caption) <= room:
            margin = min(marks[0].start - start, room - len(marks[0].caption))
            return [(Piece(row, "fault"),), (Piece(" " * margin + marks[0].caption, "fault"),)]
        unit = "character" if any(map(str.isalpha, self.correct)) else "digit"
        captions = [
            mark.caption if " " in self.correct else f"at {unit} {positions[mark.start] + 1}, {mark.caption}"
            for mark in marks
        ]
        return [(Piece(row, "fault"),), *paragraph("; ".join(captions), room, "fault")]


def digit_diff(
    correct: str, written: str, edits: Sequence[DigitEdit], correct_label: str, written_label: str
) -> DigitDiff:
    """A copy under its source, aligned by its edits."""
    if not edits:
        return result_diff(correct, written, edits, correct_label, written_label)
    above = below = ""
    gap = OTHER_GAP if GAP in correct + written else GAP
    marks = []
    at = to = 0
    for edit in edits:
        above, below = _levelled(
            above + literal(correct[at : edit.correct_start]),
            below + literal(written[to : edit.written_start]),
            gap,
        )
        start, at, to = len(above), edit.correct_end, edit.written_end
        above, below = _levelled(
            above + literal(correct[edit.correct_start : at]),
            below + literal(written[edit.written_start : to]),
            gap,
        )
        marks.append(Mark(start, len(above), literal(edit.description)))
    above, below = _levelled(above + literal(correct[at:]), below + literal(written[to:]), gap)
    return DigitDiff(correct_label, written_label, above, below, tuple(marks))


def result_diff(
    correct: str, written: str, edits: Sequence[DigitEdit], correct_label: str, written_label: str
) -> DigitDiff:
    """Units under units, but for a runaway and a long result that only lost or gained digits."""
    numbers = bool(_NUMBER.fullmatch(correct) and _NUMBER.fullmatch(written))
    slipped = len(edits) == 1 and edits[0].kind in ("lost", "extra", "run-length")
    slipped &= len(correct) > 4 or (len(written) > 1 and correct.startswith(written))
    if edits and (slipped or not numbers or any(edit.kind == "runaway" for edit in edits)):
        return digit_diff(correct, written, edits, correct_label, written_label)
    above, below = _by_place(literal(correct), literal(written))
    diff = DigitDiff(correct_label, written_label, above, below, ())
    if not numbers or abs(_whole(written) - _whole(correct)) > _whole(correct) // 2 + 1:
        return diff
    # Where one value has more decimals, the other is silent there and no different.
    places = min(len(above.rstrip()), len(below.rstrip()))
    marks = tuple(Mark(at, at + 1, "") for at in range(places) if above[at] != below[at])
    summary = _how_far(correct, written, marks, above[:places]) if marks else ""
    is_unlike = _whole(correct) != _whole(written) or correct.startswith("-") != written.startswith("-")
    if is_unlike and 2 * len(marks) > places > 1:
        # A digit that agrees here does so by chance.
        return replace(diff, marks=(Mark(0, max(len(above), len(below)), ""),), summary=summary)
    if marks and marks[-1].end - marks[0].start == len(marks) <= _PINPOINTED:
        return replace(diff, marks=(Mark(marks[0].start, marks[-1].end, summary),))
    return replace(diff, marks=marks, summary=summary)


def plain_diff(correct: str, written: str, correct_label: str, written_label: str) -> DigitDiff:
    """For values whose digits cannot be paired: nothing is lined up or marked."""
    return DigitDiff(correct_label, written_label, *_levelled(literal(correct), literal(written), " "), ())


def binary_diff(
    correct: str, written: str, edits: Sequence[DigitEdit], correct_label: str, written_label: str
) -> DigitDiff:
    """Bits are never subtracted as if decimal, and of unequal lengths only the unlike stretch is marked."""
    if (correct + written).strip("01"):
        return result_diff(correct, written, edits, correct_label, written_label)
    if len(correct) == len(written):
        marks = tuple(Mark(at, at + 1, "") for at in range(len(correct)) if correct[at] != written[at])
        summary = (
            f"{len(marks):,} of {counted(len(correct), 'digit')} {'is' if len(marks) == 1 else 'are'} wrong"
        )
        return DigitDiff(correct_label, written_label, correct, written, marks, summary)
    start = _shared_start(correct, written)
    kept = _shared_start(correct[start:][::-1], written[start:][::-1])
    above, below = _levelled(correct[: len(correct) - kept], written[: len(written) - kept], GAP)
    summary = f"{counted(len(written), 'digit')}, not {len(correct):,}"
    summary = f"goes wrong from digit {start + 1:,}; " * bool(start) + summary
    end = correct[len(correct) - kept :]
    return DigitDiff(
        correct_label, written_label, above + end, below + end, (Mark(start, len(above), ""),), summary
    )


def _shared_start(first: str, second: str) -> int:
    return sum(takewhile(bool, map(str.__eq__, first, second)))


def _how_far(correct: str, written: str, marks: Sequence[Mark], above: str) -> str:
    if correct.lstrip("-") == written.lstrip("-"):
        return "the sign is wrong"
    if max(len(correct), len(written)) <= MAX_DIGITS:
        difference = from_digits(written) - from_digits(correct)
        size = to_text(difference).lstrip("-")
        if len(size) <= _LONGEST_DIFFERENCE and _SAID_DIFFERENCE.fullmatch(size):
            # Between negative numbers, the higher has the smaller digits.
            way = "off" if correct[0] == written[0] == "-" else "too high" if difference > 0 else "too low"
            return f"{way} by {size if '.' in size else f'{int(size):,}'}"
    due, given = _whole(correct.lstrip("-")), _whole(written.lstrip("-"))
    if due != given:
        return f"{counted(given, 'digit')}{' before the point' * ('.' in correct + written)}, not {due:,}"
    if correct.startswith("-") != written.startswith("-"):
        return "the sign and the digits are wrong"
    digits = sum(map(str.isdigit, above))
    if len(marks) >= digits:
        return "no digit is right" if digits > 1 else "the first digit is wrong"
    return f"{len(marks):,} of {counted(digits, 'digit')} {'is' if len(marks) == 1 else 'are'} wrong"


def _whole(number: str) -> int:
    """The characters before the point."""
    return len(number.partition(".")[0])


def _as_hypothesis(part: Piece) -> Piece:
    return part._replace(tone="hypothesis") if part.tone in ("fault", "digit") else part


def _levelled(above: str, below: str, gap: str) -> tuple[str, str]:
    return above.ljust(len(below), gap), below.ljust(len(above), gap)


def _by_place(correct: str, written: str) -> tuple[str, str]:
    """Units under units for numbers of like size; anything else starts at the left."""
    shift = _whole(written) - _whole(correct)
    if _NUMBER.fullmatch(correct) and _NUMBER.fullmatch(written) and abs(shift) < _NARROWEST:
        correct, written = " " * shift + correct, " " * -shift + written
    return correct.ljust(len(written)), written.ljust(len(correct))


def _row(label: str, margin: int, digits: str, tones: Sequence[Tone]) -> Line:
    runs = groupby(zip(digits, tones, strict=True), key=lambda pair: pair[1])
    pieces = (Piece("".join(digit for digit, _ in run), tone) for tone, run in runs)
    return (Piece(f"{label}  ".rjust(margin), "muted"), *pieces)


def _captioned(carets: str, captions: Sequence[tuple[int, str]], room: int) -> str | None:
    """The carets with each caption after its own, if there is space for all of them."""
    for after, caption in captions:
        text = f" {caption} "
        if after + len(text) - 1 > room or carets[after : after + len(text) + 1].strip():
            return None
        carets = carets[:after].ljust(after) + text + carets[after + len(text) :]
    return carets.rstrip()
