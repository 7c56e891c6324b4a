"""Counting letters, words, ones and bits: from the copies and tallies to the total."""

from cotscope.diagnosis.procedures.bases import check_binary
from cotscope.diagnosis.procedures.conclusion import AT_ONCE, Conclusions, Copy, Evidence
from cotscope.diagnosis.procedures.copies import check_copies
from cotscope.diagnosis.procedures.coverage import covers, listing_fault, orders, unlisted
from cotscope.diagnosis.procedures.events import Event, read_events
from cotscope.diagnosis.procedures.gathering import Tally
from cotscope.diagnosis.procedures.slips import NEAR_MISS
from cotscope.diagnosis.procedures.subjects import Subject, subject_of
from cotscope.diagnosis.procedures.tallies import TallyChecker
from cotscope.diagnosis.procedures.texts import check_text_copies
from cotscope.diagnosis.procedures.verdicts import accuse
from cotscope.diagnosis.procedures.versions import Version
from cotscope.diagnosis.procedures.walks import Walk
from cotscope.diagnosis.procedures.witness import Witness
from cotscope.diagnosis.seam import Fault, Report, Work
from cotscope.exact import from_digits
from cotscope.read.procedures.counts import Count, Total
from cotscope.read.tokens import Passage

_MOST_SUBTOTALS = 30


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
        self.copy = Copy(original, self.truth)
        self.copies: dict[str, Version] = {}
        """Every form that the string has had, without leading zeros."""
        self.conclusions = Conclusions(subject, self.witness, self.truth, self.copy)
        self.evidence: Evidence | None = None
        self.mislisted: dict[str, Fault] = {}
        """A listing that goes wrong in the same way again is no new fault."""
        self.tallied = False
        self.settled = False
        self.on_track = -1
        """Where the passage last gives the true total. A number before it is the answer only by chance."""

    def run(self, versions: list[Version]) -> None:
        original = self.copy.characters or f"{int(from_digits(self.work.question.operands[0])):b}"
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
        self.close()

    def close(self) -> None:
        """Work that the answer rests on was not redone, even where the answer is right."""
        evidence, copy = self.evidence, self.copy
        standing = list(evidence.faults if evidence and evidence.total == self.answer else ())
        if copy.due == self.answer or not self.witness.rambles:
            standing += copy.faults
        for fault in standing:
            fault.corrected = bool(fault.corrected)
        if evidence and evidence.total != self.answer and self.witness.rambles:
            # The wrong total was given up for the true one, though the item was never counted again.
            for fault in evidence.tally.faults if evidence.tally else ():
                fault.corrected = fault.corrected or self.witness.puts_right(fault.span, self.truth)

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
        near = (each for each in figures if abs(each.value - self.copy.due) <= NEAR_MISS)
        first = next(near, None)
        if (
            first is None
            or first.value == self.copy.due
            or self.witness.is_aside(tally.passage.span(first.token))
        ):
            return set()
        return {first.value - self.copy.due}

    def take_version(self, version: Version) -> None:
        self.copy.characters, self.copy.faults = version.characters, version.faults
        self.copy.due = self.subject.weight(version.characters.split()) if version.characters else self.truth
        self.copies[version.characters.lstrip("0")] = version
        if version.faults or not version.quoted or self.evidence is None or self.evidence.lapses:
            lapses = version.span.end + AT_ONCE if version.quoted and not version.faults else None
            self.evidence = Evidence(self.copy.due, list(version.faults), lapses=lapses, end=version.span.end)

    def take_walk(self, walk: Walk) -> None:
        """To arrive at the same wrong total again is no new fault."""
        excess, self.tallied = walk.total - self.copy.due, True
        if self.evidence and self.evidence.faults and self.evidence.total in (walk.total, self.answer):
            self.evidence.whole = True
            return
        faults = (
            (self.checker.standing.get(excess) or self.conclusions.miscounted_items(walk.total))
            if excess
            else []
        )
        if excess and not faults:
            faults = [accuse(self.report, fault) for fault in walk.faults]
            self.conclusions.excesses |= walk.excesses
            for fault, item in walk.miscounts.items():
                self.checker.miscounted[(item,)][int(fault.written or 0)] = fault
            for fault in faults if self.witness.ends_right else ():
                fault.corrected = True
        if excess:
            self.checker.standing[excess] = faults
        self.evidence = Evidence(walk.total, [*self.copy.faults, *faults], walked=True, end=walk.end)

    def take_tally(self, tally: Tally) -> None:
        counts = tally.entries[-1].counts
        if tally.of_words and " " not in self.copy.characters:
            # With one word there is nothing to go through: its count is the total.
            totals = [count for entry in tally.entries for count in entry.counts if count.role == "own"]
        else:
            self.check_tally(tally)
            totals = [count for count in counts[-1:] if count.role == "running" or len(tally.entries) == 1]
        for count in totals:
            self.take_total(tally.passage, Total(count.value, count.token, plain=False, running=False))

    def check_tally(self, tally: Tally) -> None:
        letters = self.copy.characters.replace(" ", "")
        whole = not unlisted(self.subject, tally) if tally.of_words else covers(tally, letters)
        self.checker.due = self.copy.due
        self.checker.excess = 0 if self.witness.ends_right else int(self.answer or 0) - self.copy.due
        if self.is_explained():
            self.checker.totals.discard(self.checker.excess)
            self.checker.excess = 0
        self.checker.check(tally, from_nothing=whole or not self.tallied)
        self.tallied = True
        if not tally.of_words and len(tally.entries) > 1 and not self.subject.by_word:
            self.check_listing(tally, letters)
        if self.is_second_look(tally, whole):
            return
        if whole or len(tally.entries) > 1 or self.evidence is None or tally.total == self.answer:
            self.evidence = Evidence(
                tally.total, [*self.copy.faults, *tally.faults], whole, tally, end=tally.end
            )

    def is_explained(self) -> bool:
        """In thinking, an error that is already accounted for is no evidence against a later remark."""
        evidence, witness = self.evidence, self.witness
        return bool(evidence and evidence.faults and evidence.total == self.answer and witness.rambles)

    def check_listing(self, tally: Tally, letters: str) -> None:
        """A listing may go back to a form that the string had earlier, which is no new fault."""
        fault = listing_fault(tally, letters, must_be_whole=tally.total == self.answer != self.copy.due)
        only_hits = set(tally.characters) == {self.subject.target} != set(letters)
        if fault is None or only_hits or any(fault.span == each.span for each in self.copy.faults):
            return
        if earlier := next(filter(None, (self.copies.get(each.lstrip("0")) for each in orders(tally))), None):
            tally.faults += earlier.faults
        elif self.is_mislisted(fault, tally):
            if fault.sentence not in self.mislisted:
                self.mislisted[fault.sentence] = accuse(self.report, fault)
            tally.faults.append(self.mislisted[fault.sentence])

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
        flows = tally.total - self.copy.due in self.checker.totals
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
            self.conclusions.settle(passage, total, evidence)
        elif total.plain and near and evidence.whole and not evidence.totalled:
            evidence.totalled = True
            fault = self.conclusions.miscount(passage, total, evidence)
            plain = self.is_first(total, evidence) or not (self.witness.ends_right or self.witness.rambles)
            if total.value not in (evidence.total, self.truth) and self.witness.upholds(
                fault, plain, flows=True
            ):
                accuse(self.report, fault).corrected = self.answer == self.truth
        elif total.named and near and evidence.whole and not evidence.totalled and self.witness.ends_right:
            fault = self.conclusions.miscount(passage, total, evidence)
            if total.value != evidence.total and self.witness.upholds(fault, self.is_first(total, evidence)):
                accuse(self.report, fault).corrected = evidence.totalled = True

    def is_first(self, total: Total, evidence: Evidence) -> bool:
        """It is drawn at once from a sound string or list, before the count is known."""
        at_once = 0 <= total.token.start - evidence.end < AT_ONCE and evidence.total == self.truth
        return at_once and not (self.settled or self.conclusions.ignores_capitals(total.value, None))
