"""What happens in a passage of counting, in the order in which it takes effect."""

from bisect import bisect_right
from collections.abc import Iterator

from cotscope.diagnosis.claimed import reading_order
from cotscope.diagnosis.procedures.gathering import Tally, gather
from cotscope.diagnosis.procedures.lists import listed_walks
from cotscope.diagnosis.procedures.subjects import Subject
from cotscope.diagnosis.procedures.versions import Version
from cotscope.diagnosis.procedures.walks import Walk, Walker
from cotscope.diagnosis.procedures.witness import Witness
from cotscope.read.procedures.counts import Total
from cotscope.read.procedures.entries import read_entries
from cotscope.read.procedures.words import glued
from cotscope.read.tokens import Passage

_MOST_VERSIONS = 3

Event = Version | Tally | Total | Walk


def read_events(
    subject: Subject, witness: Witness, passage: Passage, versions: list[Version], original: str
) -> list[Event]:
    """A walk whose slips account for its total takes the place of whatever else was read in its stretch."""
    if not passage.tokens:
        return []
    whole = passage.span(passage.tokens[0], passage.tokens[-1])
    own = [version for version in versions if version.span.overlaps(whole)]
    # A short reply that ends right has no wrong total for a slip to account for.
    suspect = witness.rambles or not witness.ends_right
    walks = _apart(_walks(subject, witness, passage, versions, original)) if suspect else []
    starts = [walk.start for walk in walks]
    events: list[tuple[int, Event]] = [(version.span.start, version) for version in own]
    events += [(walk.end, walk) for walk in walks]

    def is_walked(offset: int) -> bool:
        index = bisect_right(starts, offset)
        return index > 0 and offset < walks[index - 1].end and not walks[index - 1].gathers

    read = read_entries(glued(passage.tokens, passage.text), subject.target, subject.text)
    read = [
        each for each in read if not is_walked((each.token if isinstance(each, Total) else each.first).start)
    ]
    for each in gather(passage, read, subject.text, set() if subject.text else {one.span.end for one in own}):
        if isinstance(each, Total):
            events.append((each.token.start, each))
        else:
            events.append((each.end, each))
    return [event for _, event in sorted(events, key=lambda pair: pair[0])]


def _walks(
    subject: Subject, witness: Witness, passage: Passage, versions: list[Version], original: str
) -> Iterator[Walk]:
    """Each through the original as the model had it by then. One that a miscopy explains is left to that."""
    changes = sorted(
        (version for version in versions if version.faults or not subject.text),
        key=lambda version: reading_order(version.span),
    )
    places = [reading_order(version.span) for version in changes]
    part = reading_order(passage.span(passage.tokens[0]))[:2]
    copies = () if subject.text else (version.characters for version in changes)
    for string in list(dict.fromkeys((original, *copies)))[:_MOST_VERSIONS]:
        walker = Walker(subject, witness, passage, string)
        for walk in (*walker.walks(), *listed_walks(walker)):
            index = bisect_right(places, (*part, walk.end))
            # One that comes to the true count has gone back to the original, whatever was copied last.
            goes_back = string != original and walk.faults and walk.total == subject.weight(original.split())
            if not goes_back and (changes[index - 1].characters if index else original) == string:
                yield walk


def _apart(walks: Iterator[Walk]) -> list[Walk]:
    kept: list[Walk] = []
    for walk in sorted(walks, key=lambda walk: (walk.start, not walk.faults)):
        if not kept or kept[-1].end <= walk.start:
            kept.append(walk)
    return kept
