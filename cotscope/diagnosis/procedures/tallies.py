"""The counts in one tally: the one given for each item, and the running count."""

from collections import Counter, defaultdict
from dataclasses import replace
from itertools import zip_longest

from cotscope.diagnosis.procedures.coverage import last_true_count, true_counts
from cotscope.diagnosis.procedures.gathering import Tally
from cotscope.diagnosis.procedures.slips import NEAR_MISS
from cotscope.diagnosis.procedures.subjects import Subject
from cotscope.diagnosis.procedures.verdicts import accept, accuse
from cotscope.diagnosis.procedures.witness import Witness
from cotscope.diagnosis.seam import Fault
from cotscope.read.procedures.counts import Count, Role, amount
from cotscope.read.procedures.items import Entry

_LONGEST_CONVERTED = 16
_LIST_GAP = len('", and "')


class TallyChecker:
    def __init__(self, subject: Subject, witness: Witness) -> None:
        self.subject = subject
        self.witness = witness
        self.report = witness.report
        self.due = 0
        """The true count in what the model is going through."""
        self.excess = 0
        """By how much the answer is more than that."""
        self.totals: set[int] = set()
        """The same for the total that the model draws from this tally, if it draws one."""
        self.true: dict[Entry, tuple[int, ...]] = {}
        self.on_track = -1
        """The offset of the tally's last true running count. No slip before it lasted."""
        self.regular = False
        """The tally gives counts for item after item, and is not a remark on one or two."""
        self.sound = 0
        """How many running counts in a row have been right."""
        self.built_on: Count | None = None
        self.counted: set[tuple[str, ...]] = set()
        """The items that have been given their true count."""
        self.miscounted: dict[tuple[str, ...], dict[int, Fault]] = defaultdict(dict)
        """By item and count. A wrong count that is merely repeated is no new fault."""
        self.standing: dict[int, list[Fault]] = {}
        """The faults of earlier walks, by how far out they put the total."""

    def check(self, tally: Tally, from_nothing: bool) -> None:
        """A tally that takes up where another stopped may start its running count anywhere."""
        bare, split = self.bare_role(tally), self.split_items(tally)
        hits_only = self.lists_only_hits(tally)
        start, subtotal, self.sound = 0 if from_nothing else None, 0, 0
        self.regular = sum(bool(entry.counts or entry.group_counts) for entry in tally.entries) > 2
        self.true = true_counts(self.subject, tally)
        self.on_track, uncounted = last_true_count(self.subject, self.true), 0
        for entry, following in zip_longest(tally.entries, tally.entries[1:]):
            if entry.group_counts:
                for group, count in zip(entry.groups, entry.group_counts, strict=True):
                    tally.total += self.check_own(tally, replace(entry, items=(group,)), [count], False)
                continue
            before, self.built_on = tally.total + (start or 0), self.count_built_on(entry, following)
            roles = [self.role(count, entry, bare, before) for count in entry.counts]
            own, running = (
                [count for count, role in zip(entry.counts, roles, strict=True) if role in wanted]
                for wanted in (("own", "present"), ("running",))
            )
            if hits_only and not entry.counts:
                own = [Count(1, entry.first, "present")]
            # One count may speak for a list of words.
            weight = self.subject.weight(entry.items)
            own = [
                count
                for count in own
                if not (entry.counts and uncounted) or count.value != uncounted + weight
            ]
            in_list = not entry.counts and following and following.first.start - entry.last.end <= _LIST_GAP
            uncounted = uncounted + weight if in_list else 0
            gained = self.check_own(tally, entry, own, entry.items in split)
            tally.total += gained
            subtotal += gained
            if running:
                start = running[-1].value - tally.total if start is None else start
                start, subtotal = self.check_running(tally, entry, running, start, subtotal), 0

    def count_built_on(self, entry: Entry, following: Entry | None) -> Count | None:
        """A figure that the next one is counted on from is running, even if it fits its own item."""
        if not (entry.counts and following and following.counts):
            return None
        count, gain = entry.counts[-1], self.subject.weight(following.items)
        return count if gain and following.counts[-1].value == count.value + gain > gain + 1 else None

    def bare_role(self, tally: Tally) -> Role | None:
        """What `(1) (2) (3)` are, by which reading fits more. If neither fits half, they are positions."""
        as_own = as_running = numbered = given = previous = gained = 0
        for entry in tally.entries:
            weight = self.subject.weight(entry.items)
            gained += weight
            if bare := [count.value for count in entry.counts if count.role == "bare"]:
                given += 1
                numbered += bare[0] - 1 == tally.places.get(entry)
                as_own += bare[0] == weight
                as_running += bare[-1] - previous in (gained, min(gained, 1))
                previous, gained = bare[-1], 0
        if 2 * max(as_own, as_running) < given or numbered == given > max(as_own, 3):
            return None
        return "running" if as_running > as_own else "own"

    def role(self, count: Count, entry: Entry, bare: Role | None, before: int) -> Role | None:
        size, weight = sum(map(len, entry.items)), self.subject.weight(entry.items)
        if count.role == "either":
            runs = (count.value != weight or count is self.built_on) and (
                count.value > weight + 1 or before <= count.value <= before + weight
            )
            return "running" if runs and before else "own"
        if count.role != "bare":
            return count.role
        # A number too large to be the item's count, or beside one character, may be its position.
        is_position = count.value > size + 2 or (size == 1 and entry.unit == "characters")
        return None if bare == "own" and is_position else bare

    def lists_only_hits(self, tally: Tally) -> bool:
        """Whether naming a word says that it holds the target, since the words without it are passed over."""
        text, weights = self.subject.text, [self.subject.weight(entry.items) for entry in tally.entries]
        if text is None or not tally.of_words or any(len(entry.items) > 1 for entry in tally.entries):
            return False
        misses = weights.count(0)
        passed_over = tally.cursor - len(weights)
        denies = any(not count.value for entry in tally.entries for count in entry.counts)
        return len(weights) > 2 and 3 * misses <= len(weights) and passed_over > misses and not denies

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
        if lost := self.check_ending(tally, entry, counts):
            return weight - lost
        if not counts:
            if any(count.token.start <= self.on_track for count in entry.counts):
                self.counted.add(entry.items)
            return weight
        if len(counts) > 1 and sum(count.value for count in counts) == weight > 1:
            return weight
        first, known = counts[0], self.miscounted[entry.items]
        fitting = next((count for count in counts if _fits(count, entry, readings)), None)
        # A count may be built up within an entry, so only too high a first one is wrong in itself.
        if fitting and (fitting is first or first.value < weight or first.role == "bare"):
            accept(self.report, tally.passage.span(fitting.token), str(fitting.value))
            self.counted.add(entry.items)
            if fitting.role == "present":
                return weight
            for fault in known.values():
                fault.corrected = True
            return fitting.value if fitting.value in readings else weight
        if faults := self.repeated(entry, first):
            accept(self.report, tally.passage.span(first.token), str(first.value), str(weight))
        elif new := self.new_fault(tally, entry, first, weight):
            known[first.value] = accuse(self.report, new)
            faults = [new]
        else:
            return weight
        for fault in faults:
            fault.corrected = fitting is not None
        if fitting is None:
            tally.faults += faults
        return (fitting or first).value

    def check_ending(self, tally: Tally, entry: Entry, counts: list[Count]) -> int:
        """How many are lost when the end of a word is denied the letter, and no count says otherwise."""
        if entry.denied_ending is None:
            return 0
        (ending, denial), span = entry.denied_ending, tally.passage.span
        weight, lost = self.subject.weight(entry.items), self.subject.weight((ending.text,))
        known = self.miscounted[entry.items]
        if not lost or weight - lost in known or any(count.value > weight - lost for count in counts):
            return 0
        sentence = f'"{ending.text}", the end of "{entry.items[0]}", holds {self.subject.describe(lost)}'
        fault = Fault("miscount", span(denial), sentence, "0", str(lost), span(ending))
        plain = denial.start > self.on_track and not self.witness.ends_right
        if not self.witness.upholds(fault, plain):
            return 0
        known[weight - lost] = accuse(self.report, fault)
        tally.faults.append(fault)
        return lost

    def repeated(self, entry: Entry, count: Count) -> list[Fault]:
        """Earlier miscounts that give this count: for the item, for all its occurrences, or for its words."""
        known, times = self.miscounted[entry.items], self.subject.times(entry.items)
        if count.value in known:
            return [known[count.value]]
        if count.value % times == 0 and count.value // times in known:
            return [known[count.value // times]] * times
        within = [each for word in entry.items for each in self.miscounted.get((word,), {}).items()]
        gained = sum(value - int(fault.correct or 0) for value, fault in within)
        return (
            [fault for _, fault in within] if gained == count.value - self.subject.weight(entry.items) else []
        )

    def new_fault(self, tally: Tally, entry: Entry, count: Count, weight: int) -> Fault | None:
        excess, whole = count.value - weight, len(tally.entries) == 1 and weight == self.due
        flows = (whole and abs(excess) <= NEAR_MISS) or (count.direct and excess in self.totals)
        # A loose remark on an item that was counted rightly before is about something else.
        settled = (
            self.witness.rambles
            and not (count.direct or whole)
            and (entry.items in self.counted or not self.regular)
        )
        impossible = count.value > max(weight + 1, sum(map(len, entry.items)))
        impossible |= whole and 2 * abs(excess) > weight > 2 * NEAR_MISS and excess != self.excess
        if settled or impossible:
            return None
        fault = self.miscount(tally, entry, count)
        return fault if self.is_borne_out(fault, excess, self.is_plain(tally, entry, count), flows) else None

    def is_plain(self, tally: Tally, entry: Entry, count: Count) -> bool:
        """In a terse reply that goes wrong, every count is taken at its word."""
        if count.flat or (not self.witness.rambles and (self.excess or count.role == "present")):
            return True
        leaves_mark = bool(self.excess) or count.value - self.subject.weight(entry.items) in self.totals
        return count.direct and (not self.witness.rambles or (len(tally.entries) > 2 and leaves_mark))

    def is_borne_out(self, fault: Fault, excess: int, plain: bool, flows: bool) -> bool:
        """A count that is out by one may be one of several, which together account for the answer."""
        lasts = fault.span.start > self.on_track
        decisive = lasts and excess == self.excess != 0
        adds_up = self.regular and excess in self.totals
        plain = plain or (lasts and (adds_up or (abs(excess) == 1 and excess * self.excess > 0)))
        return self.witness.upholds(fault, plain, flows, decisive)

    def miscount(self, tally: Tally, entry: Entry, count: Count) -> Fault:
        item, weight, span = " ".join(entry.items), self.subject.weight(entry.items), tally.passage.span
        said = "" if count.role == "present" or amount(count.token) is None else f", not {count.value}"
        sentence = f"{self.subject.name(item)} holds {self.subject.describe(weight)}{said}"
        if item == self.subject.target:
            sentence = f'this "{item}" was not counted' if not count.value else sentence
        return Fault(
            "miscount",
            span(count.token),
            sentence,
            str(count.value),
            str(weight),
            span(entry.first, entry.last),
        )

    def adds_miscount(self, entry: Entry, excess: int) -> list[Fault]:
        """The earlier miscount of an item, if a running count rises by that wrong count."""
        fault = self.miscounted[entry.items].get(self.subject.weight(entry.items) + excess)
        return [fault] if fault else []

    def check_running(
        self, tally: Tally, entry: Entry, counts: list[Count], start: int, subtotal: int
    ) -> int:
        """What the running count turns out to have started from."""
        span, due = tally.passage.span, tally.total + start
        empty = not self.subject.weight(entry.items)
        true = () if empty and counts[-1].role == "bare" else self.true.get(entry, ())
        for count in reversed(counts):
            if count.value in (due, *true) or (count.value == subtotal > 1 and count is not self.built_on):
                accept(self.report, span(count.token), str(count.value))
                self.sound += 1
                return count.value - tally.total if count.value in true else start
        count = counts[-1]
        if earlier := self.standing.get(count.value - due) or self.adds_miscount(entry, count.value - due):
            tally.faults += earlier
            tally.total += count.value - due
        # The last running count may be the total of more than this tally.
        elif entry is not tally.entries[-1] or count.role == "bare":
            sentence = f"the running count should stand at {due} here, not {count.value}"
            if empty and count.value > due:
                sentence = f"{self.subject.name(' '.join(entry.items))} adds nothing, so {sentence}"
            fault = Fault(
                "miscount",
                span(count.token),
                sentence,
                str(count.value),
                str(due),
                span(entry.first, entry.last),
            )
            plain = not self.witness.rambles and (self.sound > 1 or bool(self.excess))
            if not self.is_borne_out(fault, count.value - due, plain, count.value - due in self.totals):
                # Unless the count was well under way, it may have started again.
                return start if self.sound > 1 else count.value - tally.total
            tally.faults.append(accuse(self.report, fault))
            tally.total += count.value - due
        return start


def _fits(count: Count, entry: Entry, readings: set[int]) -> bool:
    if count.role == "present":
        return max(readings) > 0
    item = entry.items[0]
    is_bits = not item.strip("01") and len(item) <= _LONGEST_CONVERTED
    return count.value in readings or (count.role == "bare" and is_bits and int(item, 2) == count.value)
