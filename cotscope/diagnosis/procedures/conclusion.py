"""A count's total against what the model had before it: which faults make it wrong, and how far."""

from collections import Counter
from dataclasses import dataclass, field

from cotscope.diagnosis.procedures.coverage import unlisted, word_fault
from cotscope.diagnosis.procedures.gathering import Tally
from cotscope.diagnosis.procedures.subjects import Subject
from cotscope.diagnosis.procedures.verdicts import accept, accuse, listed
from cotscope.diagnosis.procedures.witness import Witness
from cotscope.diagnosis.seam import Fault
from cotscope.read.procedures.counts import Total
from cotscope.read.procedures.digit_strings import read_marks
from cotscope.read.procedures.figures import read_summed
from cotscope.read.procedures.words import Text
from cotscope.read.tokens import Passage
from cotscope.trace import Span

AT_ONCE = 160
"""How many characters after a quotation a total may come, and still be read as a count of it."""
_MOST_NAMED = 3


@dataclass(slots=True)
class Evidence:
    """What the model has before it when it gives a total."""

    total: int
    faults: list[Fault]
    whole: bool = True
    """It covers everything, so the total should be its own."""
    tally: Tally | None = None
    lapses: int | None = None
    totalled: bool = False
    walked: bool = False
    end: int = -AT_ONCE


@dataclass(slots=True)
class Copy:
    """The string being counted, as the model last wrote it."""

    characters: str
    due: int
    faults: tuple[Fault, ...] = ()


@dataclass(slots=True)
class Conclusions:
    subject: Subject
    witness: Witness
    truth: int
    copy: Copy
    excesses: dict[Fault, int] = field(default_factory=dict)
    """What each fault adds to the count, where its two values do not say."""

    def settle(self, passage: Passage, total: Total, evidence: Evidence) -> None:
        """The first statement of the final answer."""
        if total.value == self.truth:
            self.settle_right(evidence)
            return
        span, faults = passage.span(total.token), evidence.faults
        parts = self.parts(total.value, evidence)
        follows = bool(parts) or total.value == evidence.total
        faults += parts or self.shortfall(passage, total, evidence)
        faults[:] = [fault for fault in faults if not self.set_aside(fault, total.value)]
        if faults and all(fault.span != span for fault in faults):
            accept(self.witness.report, span, str(total.value), str(self.truth))
        for fault, times in Counter(faults).items():
            fault.reaches_answer = not fault.corrected
            fault.mends_answer = self.mends(fault, times, total.value, evidence, follows)
            fault.corrupted.append(span)

    def settle_right(self, evidence: Evidence) -> None:
        """A right total takes back a wrong count of the whole, unless it comes from faults that cancel."""
        cancelling = set(evidence.faults if evidence.total == self.truth else ())
        for fault in self.witness.report.faults:
            if fault.kind == "miscount" and fault.correct == str(self.truth) and fault not in cancelling:
                fault.corrected = True

    def set_aside(self, fault: Fault, value: int) -> bool:
        """A wrong copy that holds as many as the original has no part in a wrong count."""
        if self.copy.due != self.truth or fault not in self.copy.faults or fault.written == str(value):
            return False
        fault.reaches_answer, fault.corrected = False, bool(fault.corrected)
        return True

    def mends(self, fault: Fault, times: int, value: int, evidence: Evidence, follows: bool) -> bool | None:
        """`follows`: the total is what the work before it comes to, so that work can be replayed."""
        if (excess := self.excess(fault)) is not None:
            is_total = fault is evidence.faults[-1] and fault.written == str(value)
            replays = follows or is_total
            return value - excess * times == self.truth if replays else None
        if len(evidence.faults) > 1:
            return None
        tally = evidence.tally
        lacks_words = tally and tally.of_words and value == evidence.total and unlisted(self.subject, tally)
        return None if lacks_words else True

    def excess(self, fault: Fault) -> int | None:
        if fault.kind == "miscount":
            return int(fault.written or 0) - int(fault.correct or 0)
        return self.excesses.get(fault)

    def parts(self, value: int, evidence: Evidence) -> list[Fault]:
        """Faults that explain the total, although no one tally or string that holds them was the whole."""
        copy, faults = self.copy, evidence.faults
        is_sound = not (copy.characters and (faults or copy.due != self.truth))
        if is_sound and (parts := self.misconverted_parts(value)):
            return parts
        is_explained = any(value == copy.due or fault not in copy.faults for fault in faults)
        if not (evidence.whole and is_explained) and (items := self.miscounted_items(value)):
            faults.clear()
            return [*copy.faults, *items]
        return []

    def standing_miscounts(self) -> list[Fault]:
        return [each for each in self.witness.report.faults if each.kind == "miscount" and not each.corrected]

    def miscounted_items(self, value: int) -> list[Fault]:
        faults = self.standing_miscounts()
        return faults if sum(self.excess(fault) or 0 for fault in faults) == value - self.copy.due else []

    def misconverted_parts(self, value: int) -> list[Fault]:
        """The wrong conversions of bytes or other parts, if the ones gained or lost explain the total."""
        faults = [
            each for each in self.witness.report.faults if each.kind == "conversion" and not each.corrected
        ]
        gained = sum((fault.written or "").count("1") - (fault.correct or "").count("1") for fault in faults)
        return faults if gained == value - self.truth else []

    def shortfall(self, passage: Passage, total: Total, evidence: Evidence) -> list[Fault]:
        """What, besides the evidence's own faults, makes the total wrong."""
        if self.is_accounted_for(total.value, evidence):
            return []
        tally, text, span = evidence.tally, self.subject.text, passage.span(total.token)
        if text and tally and tally.of_words and total.value == evidence.total:
            found = self.listing_fault(text, tally, span)
        elif self.ignores_capitals(total.value, tally):
            found = None
        elif summed := self.summed_miscounts(passage, total, evidence):
            known = set(evidence.faults)
            return [fault for fault in summed if fault not in known]
        else:
            found = self.total_fault(passage, total, evidence)
        is_new = found and all(found.span != fault.span for fault in evidence.faults)
        return [accuse(self.witness.report, found)] if found and is_new else []

    def is_accounted_for(self, value: int, evidence: Evidence) -> bool:
        # An answer that is the question's own number was never offered as a count.
        return (
            value == self.copy.due
            or any(fault.written == str(value) for fault in self.copy.faults)
            or (value == evidence.total and evidence.whole and bool(evidence.faults))
            or (str(value),) == self.witness.work.question.operands
        )

    def summed_miscounts(self, passage: Passage, total: Total, evidence: Evidence) -> list[Fault]:
        """A true sum of counts that were never put right inherits them, however they were gathered."""
        if self.witness.rambles or (evidence.tally and evidence.whole):
            return []
        return self.standing_miscounts() if read_summed(passage.tokens, total.token) else []

    def listing_fault(self, text: Text, tally: Tally, span: Span) -> Fault | None:
        """Words left out of a tally, or put into it."""
        weight = self.subject.weight
        if fault := word_fault(self.subject, text, tally):
            self.excesses[fault] = -weight((fault.correct or "",)) if fault.kind == "omission" else 1
            return fault
        missing = list(unlisted(self.subject, tally).elements())
        if not missing:
            return None
        named = {word for entry in tally.entries for word in entry.items}
        names = [f'{"another " * (word in named)}"{word}"' for word in dict.fromkeys(missing)]
        if len(names) > _MOST_NAMED + 1:
            names[_MOST_NAMED:] = [f"{len(names) - _MOST_NAMED} other words"]
        correct = tally.total + weight(missing)
        fault = Fault(
            "omission", span, f"the total leaves out {listed(names)}", str(tally.total), str(correct)
        )
        self.excesses[fault] = -weight(missing)
        return fault

    def ignores_capitals(self, value: int, tally: Tally | None) -> bool:
        """The total is right for lower case alone, and no count given for an item says otherwise."""
        text = self.subject.text
        if text is None or value != self.subject.weight(text.spelt):
            return False
        return tally is None or not all(
            any(count.role != "present" for count in entry.counts) for entry in tally.entries
        )

    def total_fault(self, passage: Passage, total: Total, evidence: Evidence) -> Fault:
        if not evidence.walked and (marks := read_marks(passage, total.token.start, total.value)):
            sentence = f"{total.value} are listed here, but {self.holding()}"
            return Fault("miscount", marks, sentence, str(total.value), str(self.copy.due))
        return self.miscount(passage, total, evidence)

    def miscount(self, passage: Passage, total: Total, evidence: Evidence) -> Fault:
        """Where the total is a true sum, its terms are at fault and the adding is not."""
        value, span, tally = total.value, passage.span(total.token), evidence.tally
        is_tallied = tally and len(tally.entries) > 1 and evidence.whole and evidence.total != value
        due = evidence.total if is_tallied else self.copy.due
        if terms := read_summed(passage.tokens, total.token):
            span = passage.span(terms[0].token, total.token)
            holding = f"the items listed come to {due}" if is_tallied else self.holding()
            sentence = f"these terms come to {value}, but {holding}"
        else:
            sentence = (
                f"{f'the items counted add up to {due}' if is_tallied else self.holding()}, not {value}"
            )
        return Fault("miscount", span, sentence, str(value), str(due), unless_explained=True)

    def holding(self) -> str:
        name = self.subject.name(self.copy.characters, whole=True)
        return f"{name} holds {self.subject.describe(self.copy.due)}"
