"""One pass through the things being counted: the count given for each item, and the running count."""

from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property

from cotscope.diagnosis.procedures.verdicts import accept, accuse
from cotscope.diagnosis.seam import Fault, Report
from cotscope.read.procedures.counts import Count, amount
from cotscope.read.procedures.entries import Entry, Text
from cotscope.read.tokens import Passage


@dataclass(frozen=True)
class Subject:
    """What is being counted, and in what."""

    target: str
    text: Text | None = None
    """None when the items are bits."""
    by_word: bool = False

    def weight(self, items: tuple[str, ...]) -> int:
        return items.count(self.target) if self.by_word else sum(item.count(self.target) for item in items)

    @cached_property
    def exact_case(self) -> dict[str, set[int]]:
        """Each word's count where capitals do not count, which is a reading of the question and no slip."""
        weights: dict[str, set[int]] = {}
        for word in self.text.spelt if self.text else ():
            weights.setdefault(word.lower(), set()).add(self.weight((word,)))
        return weights

    def readings(self, entry: Entry) -> set[int]:
        weight = self.weight(entry.items)
        if self.text is None or entry.unit != "words":
            return {weight}
        least = sum(min(self.exact_case.get(word, {self.weight((word,))})) for word in entry.items)
        repeated = len(self.text.places.get(entry.items[0], ())) if len(entry.items) == 1 else 1
        return {weight, least, weight * max(repeated, 1)}

    def describe(self, count: int) -> str:
        if self.text is None:
            return f"{count or 'no'} {'one' if count == 1 else 'ones'}"
        return f'no "{self.target}"' if not count else f'"{self.target}" {_times(count)}'


def _times(count: int) -> str:
    return {1: "once", 2: "twice"}.get(count, f"{count} times")


@dataclass(slots=True, eq=False)
class Tally:
    passage: Passage
    entries: list[Entry] = field(default_factory=list)
    places: list[int | None] = field(default_factory=list)
    """Where each entry of words stands in the text; None for one that is out of order or not there."""
    total: int = 0
    """What the counts given come to."""
    faults: list[Fault] = field(default_factory=list)


class TallyChecker:
    def __init__(self, subject: Subject, report: Report) -> None:
        self.subject = subject
        self.report = report
        self.miscounted: dict[tuple[tuple[str, ...], int], Fault] = {}
        """A wrong count that is merely repeated is no new fault."""

    def check(self, tally: Tally, start: int = 0) -> None:
        """`start` is the running count that earlier tallies may have handed on."""
        entries = tally.entries
        runs, places = self.bare_counts_run(entries), _bare_counts_are_places(entries)
        listed = Counter(entry.items for entry in entries)
        if text := self.subject.text:
            listed = Counter(
                {
                    items: times
                    for items, times in listed.items()
                    if times > len(text.places.get(items[0], ()))
                }
            )
        running = fresh = 0
        handed_on = {start}
        for entry in entries:
            counts = [count for count in entry.counts if not (places and count.role == "bare")]
            own = [
                count
                for count in counts
                if count.role in ("own", "present") or (count.role == "bare" and not runs)
            ]
            gained = self.check_own(tally, entry, own, listed[entry.items] > 1)
            tally.total += gained
            running, fresh = running + gained, fresh + gained
            if stated := [count for count in counts if count not in own]:
                single = {running - gained + 1} if listed[entry.items] > 1 and gained else set()
                due = {running, *single, *(running + each for each in handed_on)}
                stands = self.check_running(tally, entry, stated, running, due, fresh)
                if stands - running not in handed_on and not (stands == fresh != running):
                    tally.total += stands - running
                running, fresh, handed_on = running if stands == fresh else stands, 0, {0}

    def bare_counts_run(self, entries: list[Entry]) -> bool:
        """Whether `(1) (2) (3)` is a running count, by which reading more of the numbers fit."""
        as_own = as_running = previous = gained = 0
        for entry in entries:
            weight = self.subject.weight(entry.items)
            gained += weight
            if bare := [count.value for count in entry.counts if count.role == "bare"]:
                as_own += bare[0] == weight
                as_running += bare[-1] - previous == gained or (bare[-1] - previous == 1 and weight > 0)
                previous, gained = bare[-1], 0
        return as_running > as_own

    def check_own(self, tally: Tally, entry: Entry, counts: list[Count], repeated: bool) -> int:
        """The count that the model takes from an item."""
        weight, readings = self.subject.weight(entry.items), self.subject.readings(entry)
        if not counts:
            return weight
        if repeated and weight > 1 and entry.unit == "words":
            readings.add(1)
        span = tally.passage.span
        fitting = next((count for count in counts if _fits(count, entry, readings, weight)), None)
        first = counts[0]
        # A count may be built up within an entry, so only too high a first one is wrong in itself.
        if fitting and (fitting is first or first.value < weight or first.role == "bare"):
            accept(self.report, span(fitting.token), str(fitting.value))
            if earlier := next(
                (
                    self.miscounted[key]
                    for value in range(10)
                    if (key := (entry.items, value)) in self.miscounted
                ),
                None,
            ):
                earlier.corrected = fitting.role != "present" or None
            return fitting.value if fitting.value in readings and fitting.role != "present" else weight
        if first.role == "bare" and (
            first.value > sum(map(len, entry.items)) + 2 or len(entry.items[0]) == 1
        ):
            return weight
        key = (entry.items, first.value)
        if key in self.miscounted:
            accept(self.report, span(first.token), str(first.value), str(weight))
        else:
            self.miscounted[key] = accuse(self.report, self.miscount(tally.passage, entry, first, weight))
            self.miscounted[key].corrected = True if fitting else None
        tally.faults += [] if fitting else [self.miscounted[key]]
        return (fitting or first).value

    def miscount(self, passage: Passage, entry: Entry, count: Count, weight: int) -> Fault:
        item = " ".join(entry.items)
        name = "this stretch" if len(item) > 40 else item if self.subject.text is None else f'"{item}"'
        said = "" if amount(count.token) is None else f", not {count.value}"
        sentence = f"{name} holds {self.subject.describe(weight)}{said}"
        source = passage.span(entry.first, entry.last)
        return Fault("miscount", passage.span(count.token), sentence, str(count.value), str(weight), source)

    def check_running(
        self, tally: Tally, entry: Entry, counts: list[Count], running: int, due: set[int], fresh: int
    ) -> int:
        """The running count that the model goes on with. `fresh` is the subtotal since the last one."""
        span = tally.passage.span
        for count in reversed(counts):
            if (
                count.value in due
                or count.value == self.true_so_far(tally, entry)
                or (
                    count.value == fresh
                    and count.role == "running"
                    and not count.token.text[-1].isalpha()
                    and fresh > 1
                )
            ):
                accept(self.report, span(count.token), str(count.value))
                return count.value
        count = counts[-1]
        if entry is tally.entries[-1] and count.role == "running":
            # The last running count may be the total of more than this tally.
            return running
        sentence = f"the running count should stand at {running} here, not {count.value}"
        fault = Fault(
            "miscount",
            span(count.token),
            sentence,
            str(count.value),
            str(running),
            span(entry.first, entry.last),
        )
        tally.faults.append(accuse(self.report, fault))
        return count.value

    def true_so_far(self, tally: Tally, entry: Entry) -> int | None:
        text = self.subject.text
        place = tally.places[tally.entries.index(entry)] if text and entry.unit == "words" else None
        if text is None or place is None:
            return None
        return self.subject.weight(tuple(text.words[: place + len(entry.items)]))


def _fits(count: Count, entry: Entry, readings: set[int], weight: int) -> bool:
    if count.role == "present":
        return weight > 0
    item = entry.items[0]
    converted = (
        count.role == "bare" and not item.strip("01") and len(item) <= 16 and int(item, 2) == count.value
    )
    return count.value in readings or converted


def _bare_counts_are_places(entries: list[Entry]) -> bool:
    """`s (1), t (2), r (3)` numbers the items, and counts nothing."""
    bare = [count.value for entry in entries for count in entry.counts[:1] if count.role == "bare"]
    return len(bare) == len(entries) > 3 and bare == list(range(bare[0], bare[0] + len(bare)))
