"""Whether a tally went through the right things: nothing left out, taken twice or misspelt."""

from bisect import bisect_left
from collections import Counter
from dataclasses import replace
from itertools import accumulate
from os.path import commonprefix

from cotscope.diagnosis.align import is_near
from cotscope.diagnosis.procedures.tallies import Subject, Tally
from cotscope.diagnosis.seam import Fault
from cotscope.read.procedures.entries import Entry, Text


def locate(text: Text, words: tuple[str, ...], start: int) -> int | None:
    """The first place, from a start, at which the text has these words in a row."""
    places = text.places.get(words[0], [])
    ahead = (places[index] for index in range(bisect_left(places, start), len(places)))
    return next((place for place in ahead if tuple(text.words[place : place + len(words)]) == words), None)


def unlisted(subject: Subject, text: Text, tally: Tally) -> Counter[str]:
    """The words that hold the target, and that the tally names less often than the text does."""
    hits = Counter(word.lower() for word in text.spelt if subject.weight((word,)))
    return hits - Counter(word for entry in tally.entries for word in entry.items)


def word_fault(subject: Subject, text: Text, tally: Tally) -> Fault | None:
    """Why a tally of words, whose total the model went on to give, comes to the wrong number."""
    passage, missing = tally.passage, unlisted(subject, text, tally)
    left = Counter(text.words)
    cursor = 0
    ordered = None not in tally.places
    for entry, place in zip(tally.entries, tally.places, strict=True):
        span, name = passage.span(entry.first, entry.last), " ".join(entry.items)
        skipped = [word for word in text.words[cursor : place or 0] if word in missing] if ordered else []
        if skipped:
            sentence = f'"{skipped[0]}" was passed over before "{name[:40]}"'
            if not subject.by_word:
                sentence += f", and holds {subject.describe(subject.weight((skipped[0],)))}"
            return Fault("omission", span, sentence, name, skipped[0])
        cursor = cursor if place is None else place + len(entry.items)
        left.subtract(entry.items)
        if len(entry.items) == 1 and left[name] < 0 and subject.weight(entry.items) == 1:
            if name in text.places:
                return Fault(
                    "repetition", span, f'"{name}" was counted more often than the text has it', name
                )
            return Fault("miscopy", span, f'"{name}" was counted, and is not in the text', name)
    return None


def listing_fault(tally: Tally, originals: list[str], must_be_whole: bool) -> Fault | None:
    """Characters listed one by one, or in groups, that are not those of the string they come from."""
    listed = "".join(entry.items[0] for entry in tally.entries)
    if any(
        listed in each[::way] and (len(listed) == len(each) or not must_be_whole)
        for each in originals
        for way in (1, -1)
    ):
        return None
    if any(
        listed.lstrip("0") == each
        or "".join(entry.items[0] for entry in reversed(tally.entries)).lstrip("0") == each
        for each in originals
    ):
        return None
    ways = (each[::way] for each in originals for way in (1, -1))
    original = next(
        (each for each in ways if is_near(each, listed) and 3 * len(listed) >= 2 * len(each)), None
    )
    if original is None:
        return None
    agreed = len(commonprefix([original, listed]))
    ends = list(accumulate(len(entry.items[0]) for entry in tally.entries))
    entry = tally.entries[min(bisect_left(ends, agreed + 1), len(ends) - 1)]
    return _departure(tally, entry, agreed, original, listed)


def _departure(tally: Tally, entry: Entry, agreed: int, original: str, listed: str) -> Fault:
    span = tally.passage.span(entry.first, entry.last)
    fault = Fault(
        "miscopy", span, f"the listing departs from the original at character {agreed + 1}", listed, original
    )
    if agreed == len(listed):
        return replace(
            fault, kind="omission", sentence=f"the listing stops after {agreed} of {len(original)} characters"
        )
    if agreed == len(original):
        return replace(
            fault, kind="repetition", sentence=f"the listing runs on past the {agreed} characters there are"
        )
    return fault
