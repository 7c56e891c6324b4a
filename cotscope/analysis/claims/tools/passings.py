"""Each value that the model put into a call or a reply, with where it came from."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace

from cotscope.analysis.claims.tools import cues
from cotscope.analysis.claims.tools.arguments import Argument
from cotscope.analysis.claims.tools.calls import Call, calls
from cotscope.analysis.claims.tools.mentions import Mention, read_mentions
from cotscope.analysis.claims.tools.records import may_be_cut
from cotscope.analysis.claims.tools.requests import requests
from cotscope.analysis.claims.tools.supply import Supply
from cotscope.analysis.facts import Facts, fact
from cotscope.analysis.grading import own_turns
from cotscope.analysis.text.passage import reading_order
from cotscope.trace import Span

_MOST_REPEATS = 50
_WHOLE_BY_ITSELF = 16


@dataclass(frozen=True, slots=True, eq=False)
class Passing:
    mention: Mention
    place: Span
    """The call, or the stretch of prose, that holds it."""
    order: int
    """Among the values of its place."""
    call: Call | None = None
    argument: Argument | None = None
    """None for an operand of arithmetic or a number in a program."""
    source: Mention | None = None
    """Where just this value was given."""
    reworded: bool = False
    """It was given, with other spacing or without its prefix."""
    alike: tuple[Mention, ...] = ()
    """Where it was not given: the values that it most resembles."""
    thinking: bool = False

    @property
    def is_given(self) -> bool:
        return self.source is not None or self.reworded

    @property
    def is_free(self) -> bool:
        """Its value is the caller's to choose, or is not known to be what the model wrote."""
        is_chosen = self.argument and self.mention.form != "date" and cues.CHOSEN.search(self.argument.name)
        is_altered = self.call and (self.call.may_be_rounded or self.call.is_cut_at(self.mention.span))
        return bool(is_chosen or is_altered)


@dataclass(frozen=True, slots=True)
class Passings:
    all: tuple[Passing, ...]
    by_key: dict[str, list[Passing]]
    by_place: dict[Span, list[Passing]]
    unsourced_words: frozenset[Argument]
    """The arguments whose words nobody gave."""
    supply: Supply

    def since(self, span: Span, key: str) -> list[Passing]:
        """The next few with this key, from the start of `span` on."""
        same = self.by_key.get(key, [])
        at = bisect_left(same, reading_order(span), key=lambda each: reading_order(each.mention.span))
        return same[at : at + _MOST_REPEATS]

    def was_sent(self, passing: Passing, source: Mention) -> bool:
        """Whether the source itself has gone to the same tool by now."""
        tool, turn = passing.call and passing.call.name, passing.place.message
        others = (each for each in self.by_key.get(source.key, ())[:_MOST_REPEATS] if each is not passing)
        return any(each.call and each.call.name == tool and each.place.message <= turn for each in others)

    def was_tried(self, passing: Passing, source: Mention) -> bool:
        """Whether the source itself was rejected in an earlier turn, so that a variant may be tried."""
        turn = passing.place.message
        return any(call.not_found and call.span.message < turn for call in self.calls_with(source))

    def calls_with(self, mention: Mention) -> Iterator[Call]:
        """The first few that hold this value."""
        return (each.call for each in self.by_key.get(mention.key, ())[:_MOST_REPEATS] if each.call)

    def stands_beside(self, passing: Passing, source: Mention, reach: int | None = None) -> bool:
        """Whether the same call or stretch of prose has the source too, so that this is another value."""
        at = passing.mention.span.start
        start = passing.place if reach is None else replace(passing.place, start=max(0, at - reach))
        return any(
            other.place == passing.place and (reach is None or other.mention.span.start < at + reach)
            for other in self.since(start, source.key)[:2]
            if other is not passing
        )


@fact
def passings(facts: Facts) -> Passings:
    supply, found, unsourced = Supply(facts), [], set()
    sent: dict[Call, list[Passing]] = {}
    for span, call, role in _events(facts):
        if role == "given":
            refused = sent.get(call, ()) if call and call.refused else ()
            echoed = frozenset(each.mention.key for each in refused if not each.is_given)
            supply.add(span, call is not None, echoed)
        elif call:
            values = sorted(_sent(facts, call), key=lambda each: each[0].span)
            sent[call] = [
                _follow(facts, supply, Passing(mention, span, order, call, argument))
                for order, (mention, argument) in enumerate(values)
            ]
            found += sent[call]
            followed = {argument for _, argument in values if argument and " " not in argument.text}
            if not (call.code or requests(facts)[call].formula):
                unsourced |= {a for a in call.arguments if a not in followed and not supply.says(a.text)}
        else:
            mentions = read_mentions(facts.trace.messages[span.message].text(span.field), span)
            found += [
                _follow(facts, supply, Passing(mention, span, order, thinking=role == "thinking"))
                for order, mention in enumerate(mentions)
            ]
    by_key, by_place = defaultdict(list), defaultdict(list)
    for passing in found:
        by_key[passing.mention.key].append(passing)
        by_place[passing.place].append(passing)
    return Passings(tuple(found), dict(by_key), dict(by_place), frozenset(unsourced), supply)


def _follow(facts: Facts, supply: Supply, passing: Passing) -> Passing:
    mention, call, argument = passing.mention, passing.call, passing.argument
    if source := supply.find(mention.key):
        return replace(passing, source=source)
    if mention.key in supply.inner:
        return replace(passing, reworded=True)
    if passing.thinking and mention.form == "number":
        return passing
    refused = call is not None and call.refused and argument is not None
    alike = supply.alike(mention, loosely=refused)
    is_cut_short = any(mention.key in near.key for near in alike)
    if is_cut_short and call is None and may_be_cut(facts, mention.span):
        return passing
    is_segment = any(mention.key in re.split(r"[\W_]", near.text.lower()) for near in alike if is_cut_short)
    may_be_spelt = not is_cut_short or (is_segment and len(mention.key) >= _WHOLE_BY_ITSELF)
    if (alike or argument) and (supply.joins(mention) or (may_be_spelt and supply.spells(mention))):
        return replace(passing, reworded=True)
    return replace(passing, alike=alike)


def _sent(facts: Facts, call: Call) -> Iterator[tuple[Mention, Argument | None]]:
    request = requests(facts)[call]
    yield from ((number, None) for number in request.numbers)
    for argument in request.texts:
        for mention in read_mentions(argument.text, Span(0, "", 0, len(argument.text))):
            yield mention._replace(span=argument.part(mention.span.start, mention.span.end)), argument


def _events(facts: Facts) -> list[tuple[Span, Call | None, str]]:
    """Everything given and everything written, in reading order. Nothing, where no tool is used."""
    made = calls(facts)
    if not made:
        return []
    events: list[tuple[Span, Call | None, str]] = [(call.span, call, "sent") for call in made]
    events += [(call.result, call, "given") for call in made if call.result and not call.invented]
    taken: dict[tuple[int, str], list[Span]] = defaultdict(list)
    for span in (span for call in made for span in (call.span, call.result) if span):
        taken[span.message, span.field].append(span)
    own = {index for index, _ in own_turns(facts.trace)}
    for index, message in enumerate(facts.trace.messages):
        if index not in own:
            whole = Span(index, "content", 0, len(message.content))
            events += [(span, None, "given") for span in _less(whole, taken[index, "content"])]
    for stretch in facts.stretches:
        role = "thinking" if stretch.thinking else "reply"
        if not stretch.summary:
            holes = taken[stretch.span.message, stretch.span.field]
            events += [(span, None, role) for span in _less(stretch.span, holes)]
    return sorted(events, key=lambda event: reading_order(event[0]))


def _less(whole: Span, holes: list[Span]) -> Iterator[Span]:
    at = whole.start
    for hole in (*sorted(holes), Span(whole.message, whole.field, whole.end, whole.end)):
        if at < min(hole.start, whole.end):
            yield Span(whole.message, whole.field, at, min(hole.start, whole.end))
        at = max(at, hole.end)
