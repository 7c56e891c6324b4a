"""The counts in one tally: the one given for each item, and the running count."""

from collections import Counter, defaultdict

from cotscope.diagnosis.procedures.gathering import Tally
from cotscope.diagnosis.procedures.subjects import Subject
from cotscope.diagnosis.procedures.verdicts import accept, accuse
from cotscope.diagnosis.seam import Fault, Report
from cotscope.read.procedures.counts import Count, amount
from cotscope.read.procedures.entries import Entry

_LONGEST_NAME = 40
_LONGEST_CONVERTED = 16


class TallyChecker:
    def __init__(self, subject: Subject, report: Report) -> None:
        self.subject = subject
        self.report = report
        self.miscounted: dict[tuple[str, ...], dict[int, Fault]] = defaultdict(dict)
        """By item and count. A wrong count that is merely repeated is no new fault."""

    def check(self, tally: Tally, handed_on: int) -> None:
        """The running count may start from nothing, or from what earlier tallies hand on."""
        own_roles = {"own", "present"} if self.bare_counts_run(tally) else {"own", "present", "bare"}
        numbered, split = _bare_counts_are_places(tally), self.split_items(tally)
        starts, subtotal = {0, handed_on}, 0
        for entry in tally.entries:
            counts = [count for count in entry.counts if not (numbered and count.role == "bare")]
            own = [count for count in counts if count.role in own_roles]
            gained = self.check_own(tally, entry, own, entry.items in split)
            tally.total += gained
            subtotal += gained
            if running := [count for count in counts if count.role not in own_roles]:
                start = self.check_running(tally, entry, running, starts, subtotal)
                starts, subtotal = {start}, 0

    def bare_counts_run(self, tally: Tally) -> bool:
        """Whether `(1) (2) (3)` is a running count, by which reading more of the numbers fit."""
        as_own = as_running = previous = gained = 0
        for entry in tally.entries:
            weight = self.subject.weight(entry.items)
            gained += weight
            if bare := [count.value for count in entry.counts if count.role == "bare"]:
                as_own += bare[0] == weight
                as_running += bare[-1] - previous in (gained, min(gained, 1))
                previous, gained = bare[-1], 0
        return as_running > as_own

    def split_items(self, tally: Tally) -> set[tuple[str, ...]]:
        """Words that are listed more often than they occur: once for each letter found."""
        text = self.subject.text
        if text is None or not tally.of_words:
            return set()
        listed = Counter(entry.items for entry in tally.entries if len(entry.items) == 1)
        return {items for items, times in listed.items() if times > len(text.places.get(items[0], ())) > 0}

    def check_own(self, tally: Tally, entry: Entry, counts: list[Count], split: bool) -> int:
        """The count that the model takes from an item."""
        weight, readings = self.subject.weight(entry.items), self.subject.readings(entry.items)
        if split and weight:
            weight, readings = 1, readings | {1}
        counts = [count for count in counts if not _is_beside_the_point(count, entry)]
        if not counts:
            return weight
        first, known = counts[0], self.miscounted[entry.items]
        fitting = next((count for count in counts if _fits(count, entry, readings)), None)
        # A count may be built up within an entry, so only too high a first one is wrong in itself.
        if fitting and (fitting is first or first.value < weight or first.role == "bare"):
            accept(self.report, tally.passage.span(fitting.token), str(fitting.value))
            if fitting.role == "present":
                return weight
            for fault in known.values():
                fault.corrected = True
            return fitting.value if fitting.value in readings else weight
        if first.value in known:
            accept(self.report, tally.passage.span(first.token), str(first.value), str(weight))
        else:
            known[first.value] = accuse(self.report, self.miscount(tally, entry, first))
        known[first.value].corrected = fitting is not None
        if fitting is None:
            tally.faults.append(known[first.value])
        return (fitting or first).value

    def miscount(self, tally: Tally, entry: Entry, count: Count) -> Fault:
        item, weight, span = " ".join(entry.items), self.subject.weight(entry.items), tally.passage.span
        name = "this stretch" if len(item) > _LONGEST_NAME else f'"{item}"' if self.subject.text else item
        said = "" if amount(count.token) is None else f", not {count.value}"
        sentence = f"{name} holds {self.subject.describe(weight)}{said}"
        return Fault(
            "miscount",
            span(count.token),
            sentence,
            str(count.value),
            str(weight),
            span(entry.first, entry.last),
        )

    def check_running(
        self, tally: Tally, entry: Entry, counts: list[Count], starts: set[int], subtotal: int
    ) -> int:
        """What the running count turns out to have started from."""
        span, place = tally.passage.span, tally.places.get(entry)
        true = None if place is None else self.subject.before[place + len(entry.items)]
        for count in reversed(counts):
            start = count.value - tally.total
            if start in starts or count.value == true or count.value == subtotal > 1:
                accept(self.report, span(count.token), str(count.value))
                return start if start in starts or count.value == true else min(starts)
        count, due = counts[-1], tally.total + min(starts)
        if entry is tally.entries[-1] and count.role == "running":
            # The last running count may be the total of more than this tally.
            return min(starts)
        sentence = f"the running count should stand at {due} here, not {count.value}"
        fault = Fault(
            "miscount", span(count.token), sentence, str(count.value), str(due), span(entry.first, entry.last)
        )
        tally.faults.append(accuse(self.report, fault))
        tally.total += count.value - due
        return min(starts)


def _fits(count: Count, entry: Entry, readings: set[int]) -> bool:
    if count.role == "present":
        return max(readings) > 0
    item = entry.items[0]
    is_bits = not item.strip("01") and len(item) <= _LONGEST_CONVERTED
    return count.value in readings or (count.role == "bare" and is_bits and int(item, 2) == count.value)


def _is_beside_the_point(count: Count, entry: Entry) -> bool:
    """A bare number too large to be the item's count, or beside one character, may be its position."""
    size = sum(map(len, entry.items))
    return count.role == "bare" and (count.value > size + 2 or (size == 1 and entry.unit == "characters"))


def _bare_counts_are_places(tally: Tally) -> bool:
    """`s (1), t (2), r (3)` numbers the items, and counts nothing."""
    firsts = [entry.counts[0] for entry in tally.entries if entry.counts]
    bare = [count.value for count in firsts if count.role == "bare"]
    return len(bare) == len(tally.entries) > 3 and bare == list(range(bare[0], bare[0] + len(bare)))
