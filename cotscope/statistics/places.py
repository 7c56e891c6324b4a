"""Which digits of an answer are wrong, and how long a problem's runs of equal digits are."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache
from itertools import accumulate, compress, count
from operator import ne
from string import digits as DIGITS

_SHORTEST_LONG_RUN = 4
_RAREST_DIGIT = 4
"""Counted from the left, a digit that under one in so many answers reach is left out."""


@dataclass(frozen=True, slots=True)
class Profile:
    """The share of answers that are wrong at each digit, first digit first.

    Answers are lined up at one end, so the places at the other may rest on fewer answers.
    """

    shares: tuple[float, ...]
    answers: int
    """Right and wrong, less the unplaced."""
    unplaced: int
    """Wrong answers too unlike the right one to say which digits are wrong."""
    reach: tuple[int, ...]
    """How many of the answers have each digit."""


@dataclass(slots=True)
class Places:
    """Errors by place, where place 0 is the last digit."""

    lengths: Counter[int] = field(default_factory=Counter)
    errors: defaultdict[int, list[int]] = field(default_factory=lambda: defaultdict(list))
    """By the length of the right answer."""
    runs: Counter[tuple[int, int, int]] = field(default_factory=Counter)
    """Slips inside a run have no single place: the answer's length, and the half-open range of the run."""
    unplaced: int = 0
    wrong: int = 0
    """The wrong answers among `lengths`."""

    def add_right(self, expected: str) -> None:
        if expected.isdigit():
            self.lengths[len(expected)] += 1

    def add_wrong(self, expected: str, answer: str, edits_json: str | None, by_place_value: bool) -> None:
        if not expected.isdigit():
            return
        if len(answer) == len(expected) and answer.isdigit() and (by_place_value or not edits_json):
            self.errors[len(expected)] += compress(count(), map(ne, expected[::-1], answer[::-1]))
        elif edits_json:
            self._add_edits(len(expected), edits_json)
        else:
            self.unplaced += 1
            return
        self.wrong += 1
        self.lengths[len(expected)] += 1

    def _add_edits(self, length: int, edits_json: str) -> None:
        places: set[int] = set()
        for edit in json.loads(edits_json):
            # An extra digit is charged to the digit after it, or at the very end to the last.
            start = min(edit["correct_start"], length - 1)
            low, high = length - max(edit["correct_end"], start + 1), length - start
            if edit["kind"] in ("run-length", "runaway"):
                self.runs[length, max(low, 0), high] += 1
            else:
                places.update(range(max(low, 0), high))
        self.errors[length] += places


def profile(parts: Sequence[Places], *, from_left: bool = False) -> Profile | None:
    """Lined up at the units, or else at the first digit. None when no answer had several digits."""
    lengths = sum((part.lengths for part in parts), Counter[int]())
    longest = max(lengths, default=0)
    if longest < 2:
        return None

    def distance(length: int, place: int) -> int:
        """From the end at which the answers are lined up."""
        return length - 1 - place if from_left else place

    errors = [0.0] * longest
    for part in parts:
        for length, places in part.errors.items():
            for place, wrong in Counter(places).items():
                errors[distance(length, place)] += wrong
        for (length, low, high), slips in part.runs.items():
            for place in range(low, high):
                errors[distance(length, place)] += slips / (high - low)
    reach = tuple(accumulate(lengths[length] for length in range(longest, 0, -1)))
    shares = tuple(min(1.0, wrong / seen) for wrong, seen in zip(reversed(errors), reach, strict=True))
    if from_left:
        common = sum(seen * _RAREST_DIGIT >= lengths.total() for seen in reach)
        shares, reach = shares[::-1][:common], reach[::-1][:common]
    return Profile(shares, lengths.total(), sum(part.unplaced for part in parts), reach)


@lru_cache(maxsize=1024)
def run_band(text: str) -> range:
    """The band that holds the longest run of equal digits: 1 to 3, 4 to 7, 8 to 15 and so on."""
    length = _SHORTEST_LONG_RUN
    while _any_run(length).search(text):
        length *= 2
    return range(1 if length == _SHORTEST_LONG_RUN else length // 2, length)


@cache
def _any_run(length: int) -> re.Pattern[str]:
    return re.compile("|".join(digit * length for digit in DIGITS))
