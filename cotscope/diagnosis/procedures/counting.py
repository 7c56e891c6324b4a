"""Counting letters, words, ones and bits: from the copies and tallies to the total."""

from dataclasses import dataclass

from cotscope.diagnosis.procedures.bases import check_binary
from cotscope.diagnosis.procedures.copies import check_copies
from cotscope.diagnosis.procedures.coverage import covers, listing_fault, unlisted, word_fault
from cotscope.diagnosis.procedures.events import Event, read_events
from cotscope.diagnosis.procedures.gathering import Tally
from cotscope.diagnosis.procedures.slips import NEAR_MISS
from cotscope.diagnosis.procedures.subjects import Subject, subject_of
from cotscope.diagnosis.procedures.tallies import TallyChecker
from cotscope.diagnosis.procedures.texts import check_text_copies
from cotscope.diagnosis.procedures.verdicts import accept, accuse
from cotscope.diagnosis.procedures.versions import Version
from cotscope.diagnosis.procedures.walks import Walk
from cotscope.diagnosis.procedures.witness import Witness
from cotscope.diagnosis.seam import Fault, Report, Work
from cotscope.exact import from_digits
from cotscope.read.procedures.counts import Count, Total
from cotscope.read.procedures.digit_strings import read_marks
from cotscope.read.tokens import Passage, Token
from cotscope.trace import Span

_MOST_SUBTOTALS = 30
_AT_ONCE = 160
"""How many characters after a quotation a total may come, and still be read as a count of it."""


@dataclass(slots=True)
class _Evidence:
    """What the model has before it when it gives a total."""

    total: int
    faults: list[Fault]
    whole: bool = True
    """It covers everything, so the total should be its own."""
    tally: Tally | None = None
    lapses: int | None = None
    totalled: bool = False
    walked: bool = False
    end: int = -_AT_ONCE


def check_counting(work: Work, report: Report) -> None:
    subject = subject_of(work.question)
    if subject is None:
        return
    if subject.text:
        original, versions = (
            " ".join(subject.text.words),
            check_text_copies(work, subject, subject.text, report),
        )
    elif work.question.family == "count-bits":
        original, versions = "", check_binary(work, report)
    else:
        original, versions = work.question.operands[0], check_copies(work, report)
    _Counting(work, report, subject, original).run(versions)


class _Counting:
    def __init__(self, work: Work, report: Report, subject: Subject, original: str) -> None:
        self.work = work
        self.report = report
        self.subject = subject
        self.witness = Witness(work, report)
        self.checker = TallyChecker(subject, self.witness)
        self.answer = work.answer.value if work.answer and not work.passages[-1].cut else None
        self.truth = int(work.question.truth or subject.weight(original.split()))
        self.original = original
        """The string being counted, as the model last wrote it."""
        self.carried: tuple[Fault, ...] = ()
        """The faults in that copy."""
        self.evidence: _Evidence | None = None
        self.mislisted: dict[str, Fault] = {}
        """A listing that goes wrong in the same way again is no new fault."""
        self.tallied = False
        self.settled = False
        self.on_track = -1
        """Where the passage last gives the true total. A number before it is the answer only by chance."""

    @property
    def due(self) -> int:
        return self.subject.weight(self.original.split()) if self.original else self.truth

    def run(self, versions: list[Version]) -> None:
        original = self.original or f"{int(from_digits(self.work.question.operands[0])):b}"
        for passage in self.work.passages:
            events = read_events(self.subject, self.witness, passage, versions, original)
            true = [each.token for each in events if isinstance(each, Total) and each.value == self.truth]
            self.on_track = self.witness.last_asserted(passage, true)
            for index, event in enumerate(events, 1):
                if isinstance(event, Version):
                    self.take_version(event)
                elif isinstance(event, Walk):
                    self.take_walk(event)
                elif isinstance(event, Tally):
                    self.checker.totals = self.excess_drawn(event, events[index : index + _MOST_SUBTOTALS])
                    self.take_tally(event)
                else:
                    self.take_total(passage, event)

    def excess_drawn(self, tally: Tally, following: list[Event]) -> set[int]:
        """How far out the first figure is that closes a tally and is about the size of the whole count."""
        last = [
            entry
            for entry, place in tally.places.items()
            if self.subject.counts_through(place, entry.items)[0] == self.truth
        ]
        figures: list[Count | Total] = [
            count
            for entry in last or [entry for entry in tally.entries if entry.counts][-1:]
            for count in entry.counts
            if count.value > self.subject.weight(entry.items) + 1
        ]
        figures += [each for each in following if isinstance(each, Total)]
        near = (each for each in figures if abs(each.value - self.due) <= NEAR_MISS)
        first = next(near, None)
        if first is None or first.value == self.due or self.witness.is_aside(tally.passage.span(first.token)):
            return set()
        return {first.value - self.due}

    def take_version(self, version: Version) -> None:
        self.original, self.carried = version.characters, version.faults
        if version.faults or not version.quoted or self.evidence is None or self.evidence.lapses:
            lapses = version.span.end + _AT_ONCE if version.quoted and not version.faults else None
            self.evidence = _Evidence(self.due, list(version.faults), lapses=lapses, end=version.span.end)

    def take_walk(self, walk: Walk) -> None:
        """To arrive at the same wrong total again is no new fault."""
        excess, self.tallied = walk.total - self.due, True
        if self.evidence and self.evidence.faults and self.evidence.total in (walk.total, self.answer):
            self.evidence.whole = True
            return
        faults = (self.checker.standing.get(excess) or self.miscounted_items(walk.total)) if excess else []
        if excess and not faults:
            faults = [accuse(self.report, fault) for fault in walk.faults]
            for fault, item in walk.miscounts.items():
                self.checker.miscounted[(item,)][int(fault.written or 0)] = fault
            for fault in faults if self.witness.ends_right else ():
                fault.corrected = True
        if excess:
            self.checker.standing[excess] = faults
        self.evidence = _Evidence(walk.total, [*self.carried, *faults], walked=True, end=walk.end)

    def take_tally(self, tally: Tally) -> None:
        counts = tally.entries[-1].counts
        if tally.of_words and " " not in self.original:
            # With one word there is nothing to go through: its count is the total.
            totals = [count for entry in tally.entries for count in entry.counts if count.role == "own"]
        else:
            self.check_tally(tally)
            totals = [count for count in counts[-1:] if count.role == "running" or len(tally.entries) == 1]
        for count in totals:
            self.take_total(tally.passage, Total(count.value, count.token, plain=False, running=False))

    def check_tally(self, tally: Tally) -> None:
        letters = self.original.replace(" ", "")
        whole = not unlisted(self.subject, tally) if tally.of_words else covers(tally, letters)
        self.checker.due = self.due
        self.checker.excess = 0 if self.witness.ends_right else int(self.answer or 0) - self.due
        self.checker.check(tally, from_nothing=whole or not self.tallied)
        self.tallied = True
        if not tally.of_words and len(tally.entries) > 1 and not self.subject.by_word:
            only_hits = set(tally.characters) == {self.subject.target} != set(letters)
            fault = listing_fault(tally, letters, must_be_whole=tally.total == self.answer != self.due)
            is_new = fault and not only_hits and not any(fault.span == each.span for each in self.carried)
            if fault and is_new and self.is_mislisted(fault, tally):
                if fault.sentence not in self.mislisted:
                    self.mislisted[fault.sentence] = accuse(self.report, fault)
                tally.faults.append(self.mislisted[fault.sentence])
        if self.is_second_look(tally, whole):
            return
        if whole or len(tally.entries) > 1 or self.evidence is None or tally.total == self.answer:
            self.evidence = _Evidence(
                tally.total, [*self.carried, *tally.faults], whole, tally, end=tally.end
            )

    def is_second_look(self, tally: Tally, whole: bool) -> bool:
        """Going over the items again does not replace the count that a wrong answer comes from."""
        evidence = self.evidence
        if not (
            evidence and (evidence.tally or evidence.walked) and evidence.total == self.answer != self.truth
        ):
            return False
        return bool(evidence.faults) or not (whole or tally.total == self.answer)

    def is_mislisted(self, fault: Fault, tally: Tally) -> bool:
        """A listing that the answer does not follow may be partial, padded or of something else."""
        witness = self.witness
        flows = tally.total - self.due in self.checker.totals
        plain = not (witness.ends_right or witness.rambles)
        return witness.upholds(fault, plain, flows, decisive=tally.total == self.answer != self.truth)

    def take_total(self, passage: Passage, total: Total) -> None:
        evidence, span = self.evidence, passage.span(total.token)
        if evidence is None or (evidence.lapses is not None and span.start > evidence.lapses):
            return
        near = abs(total.value - evidence.total) <= min(NEAR_MISS, total.value - 1)
        if total.value == self.answer and (
            self.settled
            or (total.value != self.truth and (span.start < self.on_track or self.witness.is_aside(span)))
        ):
            self.report.claimed.append(span)
        elif total.value == self.answer:
            self.settled = evidence.totalled = True
            self.settle(passage, total, evidence)
        elif total.plain and near and evidence.whole and not evidence.totalled:
            evidence.totalled = True
            fault = self.miscount(span, total.value, evidence)
            plain = self.is_first(total, evidence) or not (self.witness.ends_right or self.witness.rambles)
            if total.value not in (evidence.total, self.truth) and self.witness.upholds(
                fault, plain, flows=True
            ):
                accuse(self.report, fault).corrected = self.answer == self.truth
        elif total.named and near and evidence.whole and not evidence.totalled and self.witness.ends_right:
            fault = self.miscount(span, total.value, evidence)
            if total.value != evidence.total and self.witness.upholds(fault, self.is_first(total, evidence)):
                accuse(self.report, fault).corrected = evidence.totalled = True

    def is_first(self, total: Total, evidence: _Evidence) -> bool:
        """It is drawn at once from a sound string or list, before the count is known."""
        at_once = 0 <= total.token.start - evidence.end < _AT_ONCE and evidence.total == self.truth
        return at_once and not (self.settled or self.ignores_capitals(total.value, None))

    def settle(self, passage: Passage, total: Total, evidence: _Evidence) -> None:
        """The first statement of the final answer, against what the model had counted by then."""
        span, faults = passage.span(total.token), evidence.faults
        if total.value == self.truth:
            for fault in self.report.faults:
                if fault.kind == "miscount" and fault.correct == str(self.truth):
                    fault.corrected = True
            return
        parts = [] if self.original else self.misconverted_parts(total.value)
        if not (parts or (evidence.whole and faults)) and (items := self.miscounted_items(total.value)):
            faults.clear()
            parts = [*self.carried, *items]
        faults += parts
        found = None if parts else self.shortfall(passage, total.token, total.value, evidence)
        if found and all(found.span != fault.span for fault in faults):
            faults.append(accuse(self.report, found))
        if faults and all(fault.span != span for fault in faults):
            accept(self.report, span, str(total.value), str(self.truth))
        tally = evidence.tally
        left_out = (
            len(unlisted(self.subject, tally))
            if tally and tally.of_words and total.value == evidence.total
            else 0
        )
        for fault in faults:
            fault.reaches_answer = not fault.corrected
            fault.mends_answer = len(faults) == 1 and left_out <= (fault.kind == "omission")
            fault.corrupted.append(span)

    def miscounted_items(self, value: int) -> list[Fault]:
        """The wrong counts so far, if they explain the total although no one tally was read as the whole."""
        faults = [fault for fault in self.report.faults if fault.kind == "miscount" and not fault.corrected]
        gained = sum(int(fault.written or 0) - int(fault.correct or 0) for fault in faults)
        return faults if gained == value - self.due else []

    def misconverted_parts(self, value: int) -> list[Fault]:
        """The wrong conversions of bytes or other parts, if the ones gained or lost explain the total."""
        faults = [fault for fault in self.report.faults if fault.kind == "conversion"]
        gained = sum((fault.written or "").count("1") - (fault.correct or "").count("1") for fault in faults)
        return faults if gained == value - self.truth else []

    def shortfall(self, passage: Passage, token: Token, value: int, evidence: _Evidence) -> Fault | None:
        """What, besides the faults already found, makes the total wrong."""
        span, tally, text = passage.span(token), evidence.tally, self.subject.text
        if (
            value == self.due
            or any(fault.written == str(value) for fault in self.carried)
            or (value == evidence.total and evidence.whole and evidence.faults)
        ):
            return None
        if text and tally and tally.of_words and value == evidence.total:
            missing = next(iter(unlisted(self.subject, tally)), None)
            left_out = Fault("omission", span, f'the total leaves out "{missing}"', str(value), str(self.due))
            return word_fault(self.subject, text, tally) or (left_out if missing else None)
        if self.ignores_capitals(value, tally):
            return None
        if not evidence.walked and (marks := read_marks(passage, token.start, value)):
            sentence = f"{value} are listed here, but {self.holding()}"
            return Fault("miscount", marks, sentence, str(value), str(self.due))
        return self.miscount(span, value, evidence)

    def ignores_capitals(self, value: int, tally: Tally | None) -> bool:
        """The total is right for lower case alone, and no count given for an item says otherwise."""
        text = self.subject.text
        if text is None or value != self.subject.weight(text.spelt):
            return False
        return tally is None or not all(
            any(count.role != "present" for count in entry.counts) for entry in tally.entries
        )

    def miscount(self, span: Span, value: int, evidence: _Evidence) -> Fault:
        if evidence.tally and len(evidence.tally.entries) > 1 and evidence.whole and evidence.total != value:
            sentence = f"the items counted add up to {evidence.total}, not {value}"
            return Fault("miscount", span, sentence, str(value), str(evidence.total), unless_explained=True)
        return Fault(
            "miscount",
            span,
            f"{self.holding()}, not {value}",
            str(value),
            str(self.due),
            unless_explained=True,
        )

    def holding(self) -> str:
        return f"{self.subject.name(self.original, whole=True)} holds {self.subject.describe(self.due)}"
