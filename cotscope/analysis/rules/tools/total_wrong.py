from collections.abc import Iterator

from cotscope.analysis.claims.tools import cues
from cotscope.analysis.claims.tools.passings import Passing
from cotscope.analysis.claims.tools.records import after, before
from cotscope.analysis.claims.tools.resemblance import is_at_hand, neighbours
from cotscope.analysis.claims.tools.totals import Terms, totals
from cotscope.analysis.facts import Facts
from cotscope.analysis.rules.rule import Candidate, rule
from cotscope.analysis.rules.tools.changes import first_of_each, onward
from cotscope.analysis.rules.tools.examples import one_call
from cotscope.analysis.text.numbers import is_one_slip, is_rounding, magnitude, padded, places_of
from cotscope.exact import Exact, to_text

_ORDER = '{"items": [{"price": 466.75}, {"price": 288.82}]}'
_LIST = "- Camera: $466.75\n- Desk: $288.82\n\n"
_MOST_COMBINED = 8
_TELLING = 4


@rule(
    "total-of-results",
    kind="arithmetic",
    faulty=one_call("What do I owe?", "order", {}, _ORDER, f"{_LIST}The total is $754.57."),
    innocent=one_call("What do I owe?", "order", {}, _ORDER, f"{_LIST}The total with shipping is $759.57."),
    specificity=6,
)
def check(facts: Facts) -> Iterator[Candidate]:
    """A reply's total narrowly misses the sum of the amounts that it lists or a tool just returned."""
    return first_of_each(_candidates(facts))


def _candidates(facts: Facts) -> Iterator[Candidate]:
    for passing, readings in totals(facts).items():
        mention = passing.mention
        value, places = mention.value or 0, places_of(mention.text)
        if any(is_rounding(value, places, terms.value) for terms in readings):
            continue
        missed = next((terms for terms in readings if _is_missed(facts, passing, terms)), None)
        is_estimate = places < 2 and cues.APPROXIMATE.search(before(facts, mention.span, 20))
        if missed is None or is_estimate:
            continue
        correct = padded(to_text(missed.value), mention.text)
        # A total is read without its sign, so a refund is the old prices less the new.
        is_negative = sum(missed.amounts) < 0
        shown = " ".join(
            f"{'-' if (each < 0) != is_negative else '+'} {padded(to_text(magnitude(each)), mention.text)}"
            for each in missed.amounts
        )
        sentence = f"the amounts come to {correct}, not {mention.text}"
        read_as = f"{shown.removeprefix('+ ')} = {mention.text}"
        found = Candidate(mention.span, sentence, mention.text, correct, missed.source, read_as)
        yield onward(facts, passing, found)


def _is_missed(facts: Facts, passing: Passing, terms: Terms) -> bool:
    """Whether it is too near this sum to be any other, and nothing else at hand gives it."""
    value, text = passing.mention.value or 0, passing.mention.text
    gap = magnitude(value - terms.value)
    is_slip = is_one_slip(terms.value, text) and ("." in text or 10 * gap < value)
    is_near = is_slip or (gap < 1 and 100 * gap < value)
    if not is_near or len(passing.mention.key.replace(".", "").strip("0")) < _TELLING:
        return False
    span = passing.mention.span
    if cues.EXTRAS.search(before(facts, span, span.start - passing.place.start) + after(facts, span, 100)):
        return False
    # A fee may have been added, or one item exchanged for another.
    others = (gap, *(each + sign * gap for each in terms.amounts for sign in (-1, 1)))
    if any(is_at_hand(facts, passing, each) for each in others):
        return False
    sums: set[Exact] = {0}
    amounts = [each for each in neighbours(facts, passing) if each.denominator != 1 or "." not in text]
    for amount in amounts[:_MOST_COMBINED]:
        sums |= {each + amount for each in sums}
    return value not in sums
