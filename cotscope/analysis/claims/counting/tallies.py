"""Each pass through the things being counted: what every count in it is a count of, and should be."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from cotscope.analysis.claims.counting.entries import Count, Entry, Role
from cotscope.analysis.claims.counting.subject import Subject

_NEAR_MISS = 3
"""A running count that is further out than this may be the count of something else."""


@dataclass(frozen=True, slots=True, eq=False)
class Line:
    """One count that was given for an item."""

    entry: Entry
    count: Count
    due: int
    """Given the counts before it."""
    is_running: bool = False

    @property
    def excess(self) -> int:
        return self.count.value - self.due


class Tally:
    def __init__(self, subject: Subject, places: dict[Entry, int | None], is_first: bool) -> None:
        """`places`: where each entry stands in the text, unless it is out of order or not there."""
        self.subject, self.places, self.entries = subject, places, list(places)
        self.lines: list[Line] = []
        self.total = 0
        """What the counts come to, if every one is taken at its word."""
        self.counts_capitals = False
        self._listed = Counter(entry.items for entry in places)
        # A tally that takes up where another stopped may start its running count anywhere.
        self._start = 0 if is_first else None
        only_hits, bare = self._lists_only_hits(), self._likeliest("bare")
        roles: dict[Role, Role | None] = {"bare": bare}
        if self._likeliest("own") == "running":
            roles["own"] = "running"
        for entry in self.entries:
            counts = {
                each.role if each.is_verdict else roles.get(each.role, each.role): each
                for each in entry.counts
            }
            if bare == "own" and entry.counts and entry.counts[0].role == "bare":
                counts["own"] = entry.counts[0]
            named = (
                Count(1, entry.span, "present", is_verdict=True) if only_hits and not entry.counts else None
            )
            self.total += self._own(entry, counts.get("own") or counts.get("present") or named)
            if running := counts.get("running"):
                self._running(entry, running)
        self.slips = [line for line in self.lines if line.excess]

    def _own(self, entry: Entry, count: Count | None) -> int:
        """The count that the model takes from an item."""
        subject, item = self.subject, entry.items[0]
        weight, readings = subject.weight(entry.items), subject.readings(entry.items, self.places[entry])
        if weight > 1 and self._listed[entry.items] > len(subject.places.get(item, ())) > 0:
            # The word is listed once for each letter found.
            weight, readings = 1, readings | {1}
        if count is None:
            return weight
        if count.value in readings or (count.role == "present" and weight):
            self.lines.append(Line(entry, count, count.value))
            self.counts_capitals |= count.value == weight > min(readings)
            return weight if count.role == "present" else count.value
        is_worth = subject.of_bits and count.role == "bare" and count.value == int(item, 2)
        times = len(subject.places.get(item, ()))
        # `dog: 2 times` may say how often the word itself occurs.
        is_frequency = (
            not count.is_named and count.role == "own" and count.value == times > (not subject.by_word)
        )
        if (
            entry.is_qualified
            or is_worth
            or is_frequency
            or count.value > max(weight + 1, sum(map(len, entry.items)))
        ):
            return weight
        self.lines.append(Line(entry, count, weight))
        return count.value

    def _running(self, entry: Entry, count: Count) -> None:
        due, place = count.value if self._start is None else self.total + self._start, self.places[entry]
        is_true = place is not None and count.value == self.subject.before[place + len(entry.items)]
        # The last one may be the total of more than this tally.
        is_closing = entry is self.entries[-1] and count.role != "bare"
        if count.value == due or (is_true and self.subject.weight(entry.items)):
            self.lines.append(Line(entry, count, count.value, is_running=True))
        elif abs(count.value - due) <= _NEAR_MISS and not is_closing:
            self.lines.append(Line(entry, count, due, is_running=True))
            self.total += count.value - due
        self._start = count.value - self.total

    def _likeliest(self, role: Role) -> Role | None:
        """What counts such as `(1) (2) (3)` are, by which reading fits more; None if neither fits half."""
        as_own = as_running = numbered = given = previous = gained = highest = 0
        for entry, place in self.places.items():
            weight = self.subject.weight(entry.items)
            gained += weight
            if values := [
                count.value for count in entry.counts if count.role == role and not count.is_verdict
            ]:
                given += 1
                numbered += values[0] - 1 == place
                as_own += values[0] == weight
                as_running += values[-1] - previous in (gained, min(gained, 1)) and (
                    gained > 0 or role == "bare"
                )
                previous, gained, highest = values[-1], 0, max(highest, values[-1])
        as_running *= previous == highest  # A running count does not end below its peak.
        if 2 * max(as_own, as_running) < given or numbered == given > max(as_own, 3):
            return None
        return "running" if as_running > max(as_own, role == "own") else "own"

    def _lists_only_hits(self) -> bool:
        """Whether naming a word says that it holds the target, since the words without it are passed over."""
        entries = self.entries
        if any(len(entry.items) > 1 or any(not count.value for count in entry.counts) for entry in entries):
            return False
        misses = sum(not self.subject.weight(entry.items) for entry in entries)
        passed_over = max(place or 0 for place in self.places.values()) + 1 - len(entries)
        return len(entries) > 2 and 3 * misses <= len(entries) and passed_over > misses


def gather(entries: list[Entry], subject: Subject) -> Iterator[Tally]:
    """A new pass begins at a word that lies behind, after a gap or from the top. Bits need a gap."""
    passes: list[dict[Entry, int | None]] = []
    cursor, opening = 0, list[tuple[str, ...]]()
    for index, entry in enumerate(entries):
        next_two = [each.items for each in entries[index : index + 2]]
        is_apart = entry.line - entries[index - 1].line > 1 + subject.of_bits
        is_from_the_top = next_two == opening and not subject.of_bits
        if not passes or (subject.find(entry.items, cursor) is None and (is_apart or is_from_the_top)):
            passes.append({})
            cursor, opening = 0, next_two
        place = passes[-1][entry] = subject.find(entry.items, cursor)
        cursor = cursor if place is None else place + len(entry.items)
    return (Tally(subject, places, is_first=not index) for index, places in enumerate(passes))
