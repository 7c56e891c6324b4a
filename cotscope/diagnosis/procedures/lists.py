"""Lists that stand for the items without naming them: their counts, or the places of the 1 bits."""

import re
from collections.abc import Iterator
from itertools import accumulate, groupby

from rapidfuzz.distance import Levenshtein

from cotscope.diagnosis.procedures.slips import NEAR_MISS
from cotscope.diagnosis.procedures.walks import Walk, Walker, groupings
from cotscope.diagnosis.seam import Fault
from cotscope.read.procedures.cues import cues
from cotscope.read.procedures.figures import Figure, read_lists

_CASE = cues("lowercase lower uppercase capital capitals case")
_FEWEST = 5
_LONGEST = 400


def listed_walks(walker: Walker) -> Iterator[Walk]:
    if len(walker.original) > _LONGEST:
        return
    lists = list(read_lists(walker.tokens, _FEWEST))
    counts, places = (_counts(walker), _places(walker)) if lists else ([], [])
    for listed in lists:
        if len(listed) <= _LONGEST and (
            walk := _judge_places(walker, listed, places) or _judge_counts(walker, listed, counts)
        ):
            yield walk
    if walker.subject.text is None:
        runs = [len(run) for run in re.findall("1+", walker.original)]
        for _, line in (
            groupby(walker.figures, lambda figure: figure.token.line) if len(runs) >= _FEWEST else ()
        ):
            if walk := _judge_runs(walker, list(line), runs):
                yield walk


def _counts(walker: Walker) -> list[list[int]]:
    """The counts of the items that have any, for each way of parting the original."""
    original, subject = walker.original, walker.subject
    partings = [original.split()] if subject.text else [*groupings(original), re.findall("1+", original)]
    counts = [[count for item in items if (count := subject.weight((item,)))] for items in partings]
    return counts + [each[::-1] for each in counts]


def _places(walker: Walker) -> list[list[int]]:
    """Where the ones stand, from either end and from 0 or 1, and what they are worth."""
    if walker.subject.text:
        return []
    ways = [[place for place, bit in enumerate(walker.original[::way]) if bit == "1"] for way in (-1, 1)]
    return [
        ways[0],
        [1 << place for place in ways[0]],
        *([place + 1 for place in way] for way in ways),
        ways[1],
    ]


def _concluded(walker: Walker, listed: list[Figure], total: int, fault: Fault, plain: bool) -> Walk | None:
    drawn = walker.drawn(listed[-1].index + 1)
    flows = drawn is not None and drawn.value == total
    walk, decisive = Walk(listed[0].token.start, listed[-1].token.end, total, [fault]), total == walker.answer
    stands = (flows or decisive) and walker.may_stand(walk)
    return walk if stands and walker.witness.upholds(fault, plain, flows, decisive) else None


def _judge_places(walker: Walker, listed: list[Figure], places: list[list[int]]) -> Walk | None:
    values = [figure.value for figure in listed]
    if sorted(set(values)) not in (values, values[::-1]):
        return None
    if sorted(values) in places:
        return Walk(listed[0].token.start, listed[-1].token.end, walker.due)
    odd = next((each for true in places if len(each := set(true) ^ set(values)) == 1), None)
    if odd is None:
        return None
    span, (value,) = walker.passage.span(listed[0].token, listed[-1].token), odd
    if value in values:
        fault = Fault("miscopy", span, f"{value} is listed among the 1 bits, and is not one", str(value))
    else:
        fault = Fault("omission", span, f"{value} is left out of this list of the 1 bits", None, str(value))
    # The highest or lowest may be dealt with apart.
    return _concluded(walker, listed, len(values), fault, plain=min(values) < value < max(values))


def _judge_counts(walker: Walker, listed: list[Figure], counts: list[list[int]]) -> Walk | None:
    """One count that is changed, left out or put in, where the counts are gathered to be added."""
    given = [figure for figure in listed if figure.value]
    values = [figure.value for figure in given]
    total = sum(values)
    if len(values) < _FEWEST or len(set(values)) == 1 or not 0 < abs(total - walker.due) <= NEAR_MISS + 1:
        return None
    text = walker.subject.text
    if text and total == walker.subject.weight(text.spelt) and not _CASE.isdisjoint(walker.passage.words):
        return None
    true = next((each for each in counts if Levenshtein.distance(each, values, score_cutoff=1) == 1), None)
    if true is None:
        return None
    passage, whole = walker.passage, walker.passage.span(listed[0].token, listed[-1].token)
    if len(true) == len(values):
        figure, due = next(pair for pair in zip(given, true, strict=True) if pair[0].value != pair[1])
        sentence = f"the count in this place is {due}, not {figure.value}"
        fault = Fault("miscount", passage.span(figure.token), sentence, str(figure.value), str(due))
    elif total < walker.due:
        sentence = f"a count of {walker.due - total} is left out of this list"
        fault = Fault("omission", whole, sentence, str(total), str(walker.due))
    else:
        sentence = f"this list has a count of {total - walker.due} too many"
        fault = Fault("repetition", whole, sentence, str(total), str(walker.due))
    walk = _concluded(walker, listed, total, fault, plain=False)
    if walk:
        walk.gathers = True
    return walk


def _judge_runs(walker: Walker, line: list[Figure], runs: list[int]) -> Walk | None:
    """A running count along the runs of ones, as in `a pair (2), then three more (5)`, that goes out once."""
    total, true = line[-1].value, list(accumulate(runs))
    excess = total - walker.due
    if not 0 < abs(excess) <= max(NEAR_MISS, *runs) or not len(runs) - 1 <= len(line) <= 3 * len(runs):
        return None
    found = []
    for first in range(1, len(runs)):
        # A run that is passed over gives no figure.
        later = [due + excess for due in true[first:] if due + excess > true[first - 1]]
        if later and (figures := _in_order(line, [*true[:first], *later])):
            found.append((figures[first], figures[0]))
    if not found:
        return None
    figure, opening = min(found, key=lambda pair: pair[0].index)
    due = figure.value - excess
    sentence = f"the running count should stand at {due} here, not {figure.value}"
    fault = Fault("miscount", walker.passage.span(figure.token), sentence, str(figure.value), str(due))
    if walker.witness.upholds(fault, plain=len(runs) > _FEWEST, flows=True, decisive=total == walker.answer):
        return Walk(opening.token.start, line[-1].token.end, total, [fault])
    return None


def _in_order(line: list[Figure], values: list[int]) -> list[Figure] | None:
    """The last figures with these values. The length of a run may stand between two of them."""
    rest = reversed(line)
    found = [next((figure for figure in rest if figure.value == value), None) for value in reversed(values)]
    return None if None in found else [figure for figure in reversed(found) if figure]
