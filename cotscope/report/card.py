"""One failure as an image that stands alone: the question, the model's words, the fault and the answer."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby

from cotscope.analysis.workings import Counting
from cotscope.literal import literal
from cotscope.render.digits import OTHER_GAP, DigitDiff
from cotscope.render.excerpt import Excerpt, FindingExcerpt, is_unlike_copy
from cotscope.render.lines import Line, Piece, hanging, piece, plain_text, spaced, width_of, wrap
from cotscope.render.palette import LIGHT, Tone, outcome_label, outcome_tone
from cotscope.render.strip import ONE_CALL
from cotscope.render.workings import counting_behind, working_lines
from cotscope.report.card_blocks import (
    FEWEST_COLUMNS,
    MOST_COLUMNS,
    QUOTE_COLUMNS,
    draw_label,
    draw_panel,
    draw_quote,
    draw_side_by_side,
)
from cotscope.report.footer import Footer
from cotscope.report.headline import given_up, shown
from cotscope.report.lettering import clipped, measure
from cotscope.report.names import capitalised, sentences
from cotscope.report.question import question_of
from cotscope.report.quotation import quotation
from cotscope.report.sheet import BODY, LABEL, SMALL, TITLE, Sheet
from cotscope.report.style import MUTED, house_style
from cotscope.result import Result
from cotscope.store import Dispute
from cotscope.trace import Span
from cotscope.wording import counted

_LONG_TITLE = 110
_ONE_LINE_TITLES = (TITLE, 17, 16, 15)
"""A smaller size is better than a second line of one word."""
_LONGEST_QUESTION, _LONGEST_STEP, _LONGEST_QUOTED_FAULT = 520, 120, 600
_SHORT_ANSWER, _AT_A_GLANCE, _SMALL_NUMBER = 20, 12, 4
_OTHERS_TOLD = 3
_SUMMARY = "The thinking shown is"
_ANOTHER_FAULT = re.compile(r" The working has an? \w+ fault too\.")
_STATED_ELSEWHERE = (
    "The tool call was forced",
    "Demo data",
    "The right answer was reached",
    "The limit cut a",
)
_LABELS = {
    "correct": "should be",
    "written": "model wrote",
    "expected": "should be",
    "answer": "model gave",
    "earlier": "original",
}
_UNWRITTEN = ("right value", "step gives")
_AS_WORKED = ("its work gives", "its answer")
_NEITHER = "Neither value is the right answer."
_OPERATION = re.compile(r"[\d)] [-+×*/÷] [-(\d]")
_ADVICE = re.compile(r" --[a-z][^.]*\.")
"""What a flag would change is of no use to a reader."""
_CALCULATION = re.compile(r"[-+×*/÷^=().%\d ]+ [-+×*/÷] [-+×*/÷^=().%\d ]+(?=$|, )")
_WORDS = re.compile(r"(?:[^\W\d]{2,} ){3}")
"""An answer in words has no digits to line up."""
_NUMBERED_DIGIT = re.compile(r"\bdigits? \d+")


@dataclass(frozen=True)
class Card:
    result: Result
    excerpt: Excerpt
    finding: FindingExcerpt | None
    headline: str
    subject: str
    """The model, the task and the mode."""
    disputes: Sequence[Dispute] = ()

    @property
    def alt(self) -> str:
        diagnosis, fault = self.result.diagnosis, self.finding and self.finding.finding
        both = fault and fault.written is not None and fault.correct is not None
        return sentences(
            f"{self.subject}." if self.subject else "",
            f"{self.headline.rstrip('.')}.",
            f"Asked: {self.question}",
            f"It wrote {fault.written} for {fault.correct}." if fault and both else "",
            f"It answered {diagnosis.answer}; the right answer is {diagnosis.expected}."
            * bool(self.excerpt.answer),
        )

    @cached_property
    def question(self) -> str:
        return question_of(self.result, self._span, _LONGEST_QUESTION)

    def image(self, footer: Footer, suffix: str) -> bytes:
        with house_style():
            return self.sheet(footer).image(suffix, literal(self.alt))

    def sheet(self, footer: Footer) -> Sheet:
        sheet = Sheet()
        self._head(sheet)
        self._question(sheet)
        if self.finding:
            self._fault(sheet, self.finding)
        else:
            self._bare(sheet)
        self._answer(sheet)
        disputes = (f"The author disputes a finding here: {each.reason}" for each in self.disputes)
        caveats = (*self.excerpt.caveats, *self.excerpt.notes)
        # A quotation's own label says that it is a summary. The story of the thinking has no label.
        stated = _STATED_ELSEWHERE + (_SUMMARY,) * (not self._story)
        notes = _ADVICE.sub("", sentences(*(each for each in caveats if not each.startswith(stated))))
        if small := sentences(self._standing(), notes, *disputes):
            sheet.skip(5)
            sheet.prose(small, SMALL + 0.5, colour=MUTED)
        footer.draw(sheet)
        return sheet

    @property
    def _span(self) -> Span | None:
        return self.finding.finding.span if self.finding else self.result.diagnosis.answer_span

    @cached_property
    def _working(self) -> list[Line]:
        return working_lines(self.result, self.finding.finding if self.finding else None, MOST_COLUMNS)

    @property
    def _working_label(self) -> str:
        if not (counting := self._counting):
            return "Column by column"
        problem = self.result.trace.problem
        among = " in the number's true binary form" * bool(problem and problem.task == "count-bits")
        return f'The right count: every "{literal(counting.target)}"{among}, numbered'

    @property
    def _faults_the_answer(self) -> bool:
        """The fault's drawing is that of the answer, so it is not drawn twice."""
        diagnosis, fault = self.result.diagnosis, self.finding and self.finding.finding
        if not (fault and self.excerpt.answer) or self._working:
            return False
        return (fault.written, fault.correct) == (diagnosis.answer, diagnosis.expected)

    def _head(self, sheet: Sheet) -> None:
        outcome, middle = self.excerpt.outcome, sheet.depth + 6
        label = outcome_label(outcome) + " answer" * (outcome in ("wrong", "correct"))
        label += ", despite this" * bool(outcome == "correct" and self.finding)
        label = "" if outcome == "unknown" else "cut off" if outcome == "truncated" else label
        room = sheet.room - measure(label, LABEL, "semibold") - 12
        sheet.text(
            sheet.margin, middle, clipped(self.subject, room, LABEL, "semibold"), LABEL, MUTED, "semibold"
        )
        sheet.text(sheet.right, middle, label, LABEL, LIGHT[outcome_tone(outcome)], "semibold", align="right")
        sheet.words.append(f"{self.subject} {label}")
        sheet.skip(17)
        fitting = (
            size for size in _ONE_LINE_TITLES if measure(self.headline, size, "semibold") <= sheet.room
        )
        points = next(fitting, TITLE if len(self.headline) <= _LONG_TITLE else 14)
        sheet.prose(self.headline, points, "semibold")
        guess = self.excerpt.explanation
        if not self.finding and guess and guess.label == "hypothesis":
            told = "" if guess.sentence in self.headline else f": the answer is {guess.sentence}"
            sheet.skip(3)
            said = sentences(f"A possible cause, not a proven one{told}.", *guess.remarks)
            sheet.prose(said, BODY, colour=LIGHT["hypothesis"])

    def _question(self, sheet: Sheet) -> None:
        diagnosis, question = self.result.diagnosis, self.question
        if not question:
            return
        asks_once = diagnosis.expected is not None or not diagnosis.transfers
        draw_label(sheet, "The question" if asks_once else "The user's last message before this")
        # In the text face, `5 - -6` looks like `5 --6`.
        if re.search(r"[-+*] -[\d(]", question):
            sheet.fixed(wrap((Piece(question),), QUOTE_COLUMNS), QUOTE_COLUMNS)
        else:
            sheet.prose(question, LABEL + 0.5)

    def _fault(self, sheet: Sheet, excerpt: FindingExcerpt) -> None:
        trace, finding = self.result.trace, excerpt.finding
        source = finding.source
        # A source in the question is already in view, and one just above the fault will be.
        if (
            source
            and excerpt.copied
            and trace.text(source) not in self.question
            and not _near(source, finding.span)
        ):
            draw_quote(sheet, *quotation(self.result, source, finding))
        longest = 2 * QUOTE_COLUMNS if excerpt.copied else _LONGEST_QUOTED_FAULT
        if len(trace.text(finding.span)) <= longest or not excerpt.diff:
            draw_quote(sheet, *quotation(self.result, finding.span, finding))
        # Beside a step that was not checked, a tick would seem to vouch for the program.
        links = self.result.diagnosis.tool_path
        is_plain = 0 < len(links) <= ONE_CALL and all(link.intact is not None for link in links)
        strip = wrap(self.excerpt.path, MOST_COLUMNS) if is_plain else []
        label = "The fault" + ", which became the final answer" * self._faults_the_answer
        label += " (digits are counted from the left)" * bool(_NUMBERED_DIGIT.search(self.headline))
        is_told = is_unlike_copy(finding) and f"{finding.correct}" in self.headline
        drawing = spaced(self._working or ([] if is_told else self._values(excerpt)), strip)
        draw_panel(sheet, self._working_label if self._working else label, drawing)
        if self._tells_the_whole_count:
            return
        repeated = finding.consequence if self._faults_the_answer else ""
        remarks = [each for each in excerpt.remarks if each != repeated]
        if self._own_labels == _AS_WORKED and finding.mends_answer is False:
            # To speak of mending would vouch for the other value.
            remarks = [_NEITHER if each == finding.consequence else each for each in remarks]
        said = _ANOTHER_FAULT.sub("", sentences(*remarks)) if self._others else sentences(*remarks)
        if said := sentences(said, self._unmarked, self._story):
            sheet.skip(6)
            sheet.prose(said, BODY)
        self._other_faults(sheet)

    @cached_property
    def _counting(self) -> Counting | None:
        return counting_behind(self.result, self.finding.finding if self.finding else None)

    @property
    def _rightly_counted(self) -> int:
        return sum(item.counts and not item.slip for item in self._counting.items) if self._counting else 0

    @property
    def _marked_total(self) -> int | None:
        """What the slips marked in a count would make of it. None where it has no mark."""
        items = self._counting.items if self._counting else ()
        if not any(item.slip for item in items):
            return None
        invented = sum(slip == "invented" for slip, _ in groupby(item.slip for item in items))
        return self._rightly_counted + invented

    @property
    def _unmarked(self) -> str:
        total, diagnosis = self._marked_total, self.result.diagnosis
        is_short = total is not None and diagnosis.outcome == "wrong" and str(total) != diagnosis.answer
        return "The marks alone do not add up to the model's answer." * is_short

    @property
    def _story(self) -> str:
        """Only where the answer changed: the one answer is on the card already."""
        reached = {each.right or each.answer for each in self.result.diagnosis.attempts if each.answer}
        return self.excerpt.story * (len(reached) > 1 or self.result.diagnosis.answer is None)

    @property
    def _tells_the_whole_count(self) -> bool:
        """The misses that are marked make up all of the error, so no sentence need list them."""
        if not self._counting or self.result.trace.intervention:
            return False
        return self.excerpt.outcome == "wrong" and self.result.diagnosis.answer == str(self._rightly_counted)

    def _values(self, excerpt: FindingExcerpt) -> list[Line]:
        """The step as it was read, unless the headline has it, over the right value and the model's."""
        finding, diff = excerpt.finding, excerpt.diff
        read = _CALCULATION.match(finding.read_as)
        step = read[0] if read and len(read[0]) <= _LONGEST_STEP and not excerpt.copied else ""
        is_told = _OPERATION.search(self.headline) and not self._is_unwritten
        head = Piece("the step  ".rjust(self._margin + 2), "muted")
        lines = hanging(head, (piece(step),), MOST_COLUMNS) if step and not is_told else []
        if diff and (labels := self._own_labels):
            diff = replace(diff, correct_label=labels[0], written_label=labels[1])
        return [*lines, *(self._lines(diff) if diff else [])]

    @property
    def _own_labels(self) -> tuple[str, ...]:
        """Where "should be" would give the card two right answers, or "model wrote" be untrue."""
        diagnosis, fault = self.result.diagnosis, self.finding and self.finding.finding
        if fault and self.excerpt.answer and fault.stage == "answer" and fault.correct != diagnosis.expected:
            return _AS_WORKED
        return _UNWRITTEN * self._is_unwritten

    @property
    def _is_unwritten(self) -> bool:
        """The wrong value is what the model's words come to, and does not stand among them."""
        if not self.finding or self.finding.copied:
            return False
        fault = self.finding.finding
        return _digits(fault.written) != _digits(self.result.trace.text(fault.span)) != ""

    @property
    def _margin(self) -> int:
        """Every pair on a card has the same, so that digits line up from one to the next."""
        guess = self.excerpt.explanation
        diffs = (self.finding.diff if self.finding else None, guess.diff if guess else None)
        pairs = [each for each in (*diffs, self._second_copy, self.excerpt.answer) if each]
        labels = [label for each in pairs for label in (each.correct_label, each.written_label)]
        labels += self._own_labels
        return max((len(_LABELS.get(label, label)) for label in labels), default=len("the step"))

    def _lines(self, diff: DigitDiff) -> list[Line]:
        above, below = (_LABELS.get(label, label) for label in (diff.correct_label, diff.written_label))
        diff = replace(
            diff, correct_label=above.rjust(self._margin), written_label=below, numbers_its_digit=True
        )
        return [
            tuple(part._replace(text=part.text.replace(diff.gap, OTHER_GAP)) for part in line)
            if plain_text([line]).strip().startswith((above, below))
            else line
            for line in diff.lines(MOST_COLUMNS)
        ]

    @property
    def _others(self) -> list[FindingExcerpt]:
        """Uncorrected faults. "This output" means nothing unless quoted."""
        return [
            each
            for each in self.excerpt.findings
            if each is not self.finding and not each.finding.corrected and each.kind != "invented-result"
        ]

    def _other_faults(self, sheet: Sheet) -> None:
        """Without them, the answer would look like a misprint. A count's slips are in its drawing."""
        others = self._others if self._marked_total is None else []
        if not others:
            return
        some = f"{_OTHERS_TOLD} of its {len(others):,} other faults"
        draw_label(sheet, some if len(others) > _OTHERS_TOLD else "Its other fault" + "s" * (len(others) > 1))
        for each in others[:_OTHERS_TOLD]:
            sheet.prose(f"{capitalised(each.sentence)}.", LABEL + 0.5)
        if copy := self._second_copy:
            sheet.skip(3)
            lines = self._lines(copy)
            sheet.panel(lines, max(FEWEST_COLUMNS, *map(width_of, lines)))

    @property
    def _second_copy(self) -> DigitDiff | None:
        """The only other fault, where it miscopied a long value into the answer."""
        other = self._others[0] if self.finding and len(self._others) == 1 else None
        if not (other and other.kind == "miscopy" and other.finding.stage == "answer" and other.diff):
            return None
        return (
            other.diff
            if other.diff.marks and _AT_A_GLANCE < len(other.diff.written) <= MOST_COLUMNS
            else None
        )

    def _bare(self, sheet: Sheet) -> None:
        guess, right = self.excerpt.explanation, given_up(self.result.diagnosis)
        if right and right.answer_span:
            draw_quote(sheet, *quotation(self.result, right.answer_span, mark="source", when=", earlier"))
        if span := self._span or _last_words(self.result):
            mark: Tone = "fault" if self.excerpt.outcome == "wrong" else "plain"
            draw_quote(sheet, *quotation(self.result, span, mark=mark, when=", in the end" * bool(right)))
        draw_panel(sheet, self._working_label, self._working)
        if guess and guess.diff:
            draw_panel(sheet, "What would give exactly this answer", self._lines(guess.diff), dashed=True)

    def _answer(self, sheet: Sheet) -> None:
        diagnosis, diff, guess = self.result.diagnosis, self.excerpt.answer, self.excerpt.explanation
        answer, expected = shown(diagnosis.answer) or "none", shown(diagnosis.expected)
        # Where nothing else is drawn, the digits of the answer are the picture.
        is_picture = not (self.finding or self._working)
        comparable = _SMALL_NUMBER if is_picture else _AT_A_GLANCE
        has_marks = diff and diff.marks and not self._faults_the_answer
        is_short = max(len(answer), len(expected)) <= (comparable if has_marks else _SHORT_ANSWER)
        if expected and is_short:
            sheet.skip(7)
            draw_side_by_side(sheet, answer, expected, diagnosis.outcome == "correct")
        elif diff and _WORDS.search(answer):
            for label, value in (("The model's final answer", answer), ("The right answer", expected)):
                draw_label(sheet, label)
                sheet.prose(value, LABEL + 0.5)
        elif diff and not self._faults_the_answer:
            draw_panel(sheet, "The final answer", self._lines(diff))
        elif expected and not diff and len(expected) <= MOST_COLUMNS:
            draw_label(sheet, "The right answer")
            sheet.fixed([(Piece(expected),)], MOST_COLUMNS)
        elif self.finding and self.finding.finding.root and diagnosis.answer and is_short:
            draw_label(sheet, "The model's final answer (the right one is not known)")
            sheet.prose(answer, 15, "bold")
        if self.finding:
            return
        shape = (
            guess.sentence
            if guess and guess.label == "shape" and len(answer) == len(expected) and not is_short
            else ""
        )
        described = f"{capitalised(shape)}." * (shape not in self.headline)
        story = "" if given_up(diagnosis) and len(diagnosis.attempts) == 2 else self._story
        if said := sentences(described, story, self.excerpt.answer_confidence):
            sheet.skip(6)
            sheet.prose(said, BODY)

    def _standing(self) -> str:
        """How the fault, or the lack of one, bears on the outcome."""
        excerpt, steps = self.excerpt, len(self.result.diagnosis.steps)
        if excerpt.outcome != "wrong":
            return "" if self.finding else excerpt.verdict
        if self.finding is None:
            return f"The cause was not found in the {counted(steps, 'step')} that could be checked." * bool(
                steps
            )
        is_elsewhere = excerpt.root and not self.finding.finding.root
        return "This is not the fault that made the answer wrong." * bool(is_elsewhere)


def _digits(text: str | None) -> str:
    return re.sub(r"\D", "", text or "")


def _near(source: Span, fault: Span) -> bool:
    same_text = (source.message, source.field) == (fault.message, fault.field)
    return same_text and 0 <= fault.start - source.start < QUOTE_COLUMNS


def _last_words(result: Result) -> Span | None:
    for index, message in reversed(list(enumerate(result.trace.messages))):
        for field in ("content", "reasoning") if message.role == "assistant" else ():
            if end := len(message.text(field).rstrip()):
                return Span(index, field, end, end)
    return None
