"""Counting letters, words, ones and bits: from the copies and tallies to the total."""

from dataclasses import dataclass

from cotscope.diagnosis.align import is_near
from cotscope.diagnosis.procedures.bases import Version, check_binary
from cotscope.diagnosis.procedures.copies import check_copies
from cotscope.diagnosis.procedures.coverage import listing_fault, locate, unlisted, word_fault
from cotscope.diagnosis.procedures.tallies import Subject, Tally, TallyChecker
from cotscope.diagnosis.procedures.verdicts import accept, accuse
from cotscope.diagnosis.seam import Fault, Report, Work
from cotscope.read.procedures.counts import Count, Total
from cotscope.read.procedures.entries import Entry, Text, glued, read_entries
from cotscope.read.procedures.spelling import Spelling, read_spellings
from cotscope.read.tokens import Passage, Token

_NEAR_MISS = 3
"""A total that is further out than this, and is not the answer, may be the total of something else."""


@dataclass(slots=True)
class _Evidence:
    """What the model has before it when it gives a total."""

    total: int
    faults: list[Fault]
    whole: bool = True
    """It covers everything, so the total should be its own."""
    tally: Tally | None = None
    totalled: bool = False


def check_counting(work: Work, report: Report) -> None:
    family, operands = work.question.family, work.question.operands
    if family in ("letters", "count-words"):
        subject = Subject(operands[0].lower(), Text(operands[1]), by_word=family == "count-words")
        _Counting(work, report, subject, []).run()
    elif family == "count-bits":
        _Counting(work, report, Subject("1"), check_binary(work, report)).run()
    elif family == "count-ones":
        _Counting(work, report, Subject("1"), check_copies(work, report)).run()


class _Counting:
    def __init__(self, work: Work, report: Report, subject: Subject, versions: list[Version]) -> None:
        self.work = work
        self.report = report
        self.subject = subject
        self.versions = versions
        self.checker = TallyChecker(subject, report)
        self.answer = work.answer.value if work.answer else None
        self.truth = int(work.question.truth or -1)
        self.original = "".join(subject.text.words) if subject.text else ""
        if work.question.family == "count-ones":
            self.original = work.question.operands[0]
        self.word = ""
        """The last word named, which a spelling would be of."""
        self.evidence: _Evidence | None = None
        self.carried: list[Fault] = []
        self.handed_on = 0
        self.settled = False
        """The answer has been traced to its evidence."""
        self.first_fault = 0

    def run(self) -> None:
        for passage in self.work.passages:
            for event in self.events(passage):
                if isinstance(event, Version):
                    self.original, self.carried = event.characters, list(event.faults)
                    self.evidence = _Evidence(event.characters.count("1"), self.carried)
                elif isinstance(event, Spelling):
                    self.spelling(passage, event)
                elif isinstance(event, Tally):
                    self.tally(event)
                else:
                    self.total(passage, event.token, event.value, event.plain)

    def events(self, passage: Passage) -> list[Version | Spelling | Tally | Total]:
        """In the order in which they are finished."""
        subject = self.subject
        tokens = glued(passage.tokens, passage.text)
        if not tokens:
            return []
        whole = passage.span(tokens[0], tokens[-1])
        versions = [version for version in self.versions if version.span.overlaps(whole)]
        events: list[tuple[int, Version | Spelling | Tally | Total]] = [
            (each.span.start, each) for each in versions
        ]
        if subject.text and not subject.by_word:
            events += [(each.first.start, each) for each in read_spellings(tokens)]
        read = read_entries(tokens, subject.target, subject.text)
        for each in _gather(passage, read, subject, {version.span.end for version in versions}):
            events.append((each.entries[-1].last.end if isinstance(each, Tally) else each.token.start, each))
        return [event for _, event in sorted(events, key=lambda pair: pair[0])]

    def spelling(self, passage: Passage, spelling: Spelling) -> None:
        text, letters = self.subject.text, spelling.letters
        span = passage.span(spelling.first, spelling.last)
        named = passage.text[max(0, span.start - 60) : span.start].lower()
        if (
            letters in self.original
            or letters[::-1] in self.original
            or len(set(letters)) == 1
            or text is None
        ):
            if letters == self.original:
                accept(self.report, span, letters)
                self.evidence = self.evidence or _Evidence(letters.count(self.subject.target), [])
            return
        if letters[:-1] in self.original or letters[1:] in self.original:
            # A stray `a` or `I` beside the spelling reads as one more letter.
            if (
                "a" in (letters[0], letters[-1])
                or "i" in (letters[0], letters[-1])
                or self.subject.target == letters[0] != self.original[0]
            ):
                return
        nearby = [
            word
            for word in named.replace('"', " ").replace("*", " ").replace(":", " ").split()
            if word in text.places
        ]
        meant = next((each for each in (self.original, *reversed(nearby)) if is_near(each, letters)), None)
        if meant is not None:
            name = f'"{meant}"' if meant in text.places else "the text"
            fault = accuse(self.report, Fault("miscopy", span, f"{name} was misspelt", letters, meant))
            self.carried = [*self.carried, fault]
            if meant == self.original:
                self.evidence = _Evidence(letters.count(self.subject.target), [fault])

    def tally(self, tally: Tally) -> None:
        text, last = self.subject.text, tally.entries[-1]
        if text and len(text.words) == 1 and last.unit == "words":
            # With one word there is nothing to go through: its count is the total.
            for entry in tally.entries:
                for count in (count for count in entry.counts if count.role == "own" and count.value):
                    self.total(tally.passage, count.token, count.value, plain=False)
            return
        self.checker.check(tally, self.handed_on)
        self.handed_on = tally.total + self.handed_on * (not self.is_whole(tally))
        if last.unit == "characters":
            self.listing(tally)
        whole = self.is_whole(tally)
        if whole or len(tally.entries) > 1 or self.evidence is None or tally.total == self.answer:
            tallied = [*self.carried, *tally.faults]
            self.evidence = _Evidence(tally.total, tallied, whole, tally)
        for count in last.counts[-1:]:
            if count.value == self.answer and (count.role == "running" or len(tally.entries) == 1):
                self.total(tally.passage, count.token, count.value, plain=False)

    def is_whole(self, tally: Tally) -> bool:
        text = self.subject.text
        if text and tally.entries[0].unit == "words":
            return not unlisted(self.subject, text, tally)
        listed = "".join(entry.items[0] for entry in tally.entries)
        return bool(self.original) and (
            listed.lstrip("0") == self.original.lstrip("0")
            or is_near(self.original, listed)
            or listed[::-1] == self.original
        )

    def listing(self, tally: Tally) -> None:
        listed = "".join(entry.items[0] for entry in tally.entries)
        only_hits = set(listed) == {self.subject.target} != set(self.original)
        if len(tally.entries) > 1 and self.original and not only_hits and not self.subject.by_word:
            misleads = tally.total == self.answer != self.original.count(self.subject.target)
            if fault := listing_fault(tally, [self.original], must_be_whole=misleads):
                tally.faults.append(accuse(self.report, fault))

    def total(self, passage: Passage, token: Token, value: int, plain: bool) -> None:
        evidence = self.evidence
        if evidence is None:
            return
        first, span = not evidence.totalled, passage.span(token)
        if value == self.answer and self.settled:
            self.report.claimed.append(span)
        elif value == self.answer:
            self.settled = evidence.totalled = True
            self.settle(passage, token, evidence, value)
        elif plain and first and evidence.whole and abs(value - evidence.total) <= min(_NEAR_MISS, value - 1):
            evidence.totalled = True
            if value not in (evidence.total, self.truth):
                accuse(self.report, self.miscount(passage, token, value, evidence.total)).corrected = (
                    self.answer == self.truth
                )

    def settle(self, passage: Passage, token: Token, evidence: _Evidence, value: int) -> None:
        """The first statement of the final answer, against what the model had counted by then."""
        span, faults = passage.span(token), list(evidence.faults)
        if value == self.truth:
            for fault in faults:
                fault.reaches_answer = False
            if value == evidence.total:
                self.report.steps += [] if any(step.span == span for step in self.report.steps[-1:]) else []
            return
        found = self.shortfall(passage, token, evidence, value)
        if found and not any(found.span == fault.span for fault in faults):
            faults.append(accuse(self.report, found))
        if faults and all(fault.span != span for fault in faults):
            accept(self.report, span, str(value), str(self.truth))
        for fault in faults:
            fault.reaches_answer = not fault.corrected
            fault.mends_answer = True if len(faults) == 1 else None
            if fault.span != span:
                fault.corrupted.append(span)

    def shortfall(self, passage: Passage, token: Token, evidence: _Evidence, value: int) -> Fault | None:
        """What besides the faults already found makes the total wrong."""
        text, tally, subject = self.subject.text, evidence.tally, self.subject
        due = self.original.count(subject.target) if text is None and self.original else self.truth
        if text and value == sum(subject.weight((word,)) for word in text.spelt):
            return None
        if value != evidence.total:
            return (
                self.miscount(passage, token, value, evidence.total if evidence.whole else due)
                if evidence.whole or value != due
                else None
            )
        if tally is None:
            return None
        if text and tally.entries[0].unit == "words":
            missing = unlisted(subject, text, tally)
            if (fault := word_fault(subject, text, tally)) or not missing:
                return fault
            sentence = f'the total leaves out "{next(iter(missing))}"'
            return Fault("omission", passage.span(token), sentence, str(value), str(self.truth))
        if tally.faults or value == due or not self.original:
            return None
        entry = tally.entries[0]
        place = (entry.first, entry.last) if len(tally.entries) == 1 and not entry.counts else (token, token)
        sentence = f"{value} were tallied, where there {'is' if due == 1 else 'are'} {due}"
        return Fault("miscount", passage.span(*place), sentence, str(value), str(due))

    def miscount(self, passage: Passage, token: Token, value: int, due: int) -> Fault:
        return Fault(
            "miscount",
            passage.span(token),
            f"what was written out comes to {due}, not {value}",
            str(value),
            str(due),
        )


def _gather(
    passage: Passage, read: list[Entry | Total], subject: Subject, whole_ends: set[int]
) -> list[Tally | Total]:
    """Part the entries into tallies. One ends where the items start again, or change their kind."""
    gathered: list[Tally | Total] = []
    tally: Tally | None = None
    between: list[Total] = []
    cursor = 0
    for index, each in enumerate(read):
        if isinstance(each, Total):
            if tally and each.running and not between:
                tally.entries[-1].counts.append(Count(each.value, each.token, "running"))
            else:
                between.append(each)
            continue
        text = subject.text
        if (
            text
            and not each.counts
            and (
                not text.holds(each.items) and each.unit == "words" or len(each.items) == len(text.words) > 1
            )
        ):
            continue
        if (
            text
            and each.unit == "characters"
            and tally
            and tally.entries[-1].unit == "words"
            and text.holds(each.items)
        ):
            following = next(iter(read[index + 1 : index + 2]), None)
            if not (
                isinstance(following, Entry)
                and following.unit == "characters"
                and not text.holds(following.items)
            ):
                each.unit = "words"
        place = locate(text, each.items, cursor) if text and each.unit == "words" else None
        if tally is None or _starts_again(tally, each, place, bool(between), whole_ends):
            gathered += between
            tally = Tally(passage)
            gathered.append(tally)
            place = locate(text, each.items, 0) if text and each.unit == "words" else None
            cursor = 0
        between = []
        tally.entries.append(each)
        tally.places.append(place)
        cursor = cursor if place is None else place + len(each.items)
    return gathered + between


def _starts_again(
    tally: Tally, entry: Entry, place: int | None, totalled: bool, whole_ends: set[int]
) -> bool:
    last = tally.entries[-1]
    if entry.unit != last.unit or entry.last.end in whole_ends or last.last.end in whole_ends:
        return True
    apart = entry.first.line - last.last.line
    if entry.unit == "words":
        return entry.summary != last.summary or (place is None and (totalled or apart > 1))
    between = tally.passage.text[last.last.end : entry.first.start]
    return (
        apart > 2
        or (len(entry.items[0]) == 1) != (len(last.items[0]) == 1)
        and apart != 1
        or ":\n" in between
    )
