"""Totals that a reply states, and the amounts from earlier results that each may be the total of."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain, pairwise, product
from math import prod

from cotscope.analysis.claims.tools import cues
from cotscope.analysis.claims.tools.calls import calls
from cotscope.analysis.claims.tools.passings import Passing, passings
from cotscope.analysis.claims.tools.records import (
    FIELD,
    after,
    before,
    clause_before,
    is_amount,
    is_label,
    record_of,
)
from cotscope.analysis.facts import Facts, fact
from cotscope.analysis.text.lexer import literal_value
from cotscope.analysis.text.numbers import magnitude
from cotscope.exact import Exact
from cotscope.trace import Span

_ITEM = re.compile(r"[ \t]*(?:[-*•|]|\d+[.)])[ \t]")
_AMOUNT = r"[$€£]?(\d[\d,]*+(?:\.\d++)?+)"
_SPELT_OUT = re.compile(rf"[*\s]{{0,4}}\(({_AMOUNT}(?:(?: ?\+ ?| - ){_AMOUNT})+)\)")
_TERM = re.compile(rf"(-?) ?{_AMOUNT}")
_MOST_TERMS = 30
_MOST_CHOICES = 4
_RECENT_RESULTS = 3


@dataclass(frozen=True, slots=True)
class Terms:
    amounts: tuple[Exact, ...]
    """With their signs."""
    source: Span

    @property
    def value(self) -> Exact:
        return magnitude(sum(self.amounts))


@fact
def totals(facts: Facts) -> dict[Passing, list[Terms]]:
    """Only those that nobody gave."""
    found = {}
    for place, said in passings(facts).by_place.items():
        start = 0
        for passing in said if not (said[0].call or said[0].thinking) else ():
            if _is_total(facts, passing):
                earlier = said[max(0, passing.order - 4 * _MOST_TERMS) : passing.order]
                listed = _listed(facts, [each for each in earlier if each.order >= start and each.source])
                readings = chain(listed, _last_two(facts, passing, earlier), _returned(facts, place))
                if not passing.is_given:
                    found[passing] = _spelt_out(facts, passing) or list(readings)
                start = passing.order + 1
    return found


def _is_total(facts: Facts, passing: Passing) -> bool:
    clause = clause_before(facts, passing.mention.span)
    is_worked = cues.GOES_ON.match(after(facts, passing.mention.span)) or re.search(r"[=+] ?\W{0,3}$", clause)
    return is_amount(facts, passing.mention) and bool(cues.TOTAL.search(clause)) and not is_worked


def _spelt_out(facts: Facts, passing: Passing) -> list[Terms]:
    """`$19.00 ($9.50 + $8.50)`."""
    span = passing.mention.span
    if not (match := _SPELT_OUT.match(after(facts, span, 400))):
        return []
    terms = _TERM.findall(match[1])
    amounts = [
        (-1 if sign == "-" else 1) * (literal_value(text.replace(",", "")) or 0) for sign, text in terms
    ]
    source = Span(span.message, span.field, span.end + match.start(1), span.end + match.end(1))
    return [Terms(tuple(amounts), source)]


def _listed(facts: Facts, said: list[Passing]) -> Iterator[Terms]:
    """The last list before the total: an amount from each item, or what each second adds to the first."""
    lines: dict[int, list[Passing]] = defaultdict(list)
    for passing in said:
        lead = before(facts, passing.mention.span, 400).rpartition("\n")[2]
        if _ITEM.match(lead):
            lines[passing.mention.span.start - len(lead)].append(passing)
    rows = [[p.mention.value or 0 for p in line if is_amount(facts, p.mention)] for line in lines.values()]
    if not any(rows):
        rows = [[amount for p in line if (amount := _of_record(facts, p))][:1] for line in lines.values()]
    if not 1 < len(rows := [row for row in rows if row]) <= _MOST_TERMS:
        return
    source = replace(lines[min(lines)][0].mention.span, end=lines[max(lines)][-1].mention.span.end)
    if all(len(row) == 2 for row in rows):
        yield Terms(tuple(amount for old, new in rows for amount in (new, -old)), source)
    if prod(map(len, rows)) <= _MOST_CHOICES:
        yield from (Terms(choice, source) for choice in product(*rows))


def _last_two(facts: Facts, total: Passing, said: list[Passing]) -> Iterator[Terms]:
    sign = -1 if "difference" in clause_before(facts, total.mention.span).lower() else 1
    for old, new in list(pairwise(each.mention for each in said if is_amount(facts, each.mention)))[-1:]:
        yield Terms((new.value or 0, sign * (old.value or 0)), replace(old.span, end=new.span.end))


def _of_record(facts: Facts, passing: Passing) -> Exact | None:
    """The one amount in the record of an item that the reply names only by its identifier."""
    if passing.source is None or not is_label(facts, passing.source):
        return None
    amounts = _named_amounts(record_of(facts, passing.source.span))
    return amounts[0][1] if len(amounts) == 1 else None


def _named_amounts(text: str) -> list[tuple[str, Exact]]:
    fields = FIELD.findall(text.replace("\\", ""))
    return [(name, literal_value(n) or 0) for name, n in fields if re.fullmatch(r"\d{1,12}\.\d\d?", n)]


def _returned(facts: Facts, place: Span) -> Iterator[Terms]:
    """The amounts that share a name in one of the latest results."""
    at = bisect_left(calls(facts), place.message, key=lambda call: call.span.message)
    for call in calls(facts)[max(0, at - _RECENT_RESULTS) : at]:
        named: dict[str, list[Exact]] = defaultdict(list)
        for name, amount in _named_amounts(call.output) if not call.invented else ():
            named[name].append(amount)
        for amounts in named.values():
            if call.result and 1 < len(amounts) <= _MOST_TERMS:
                yield Terms(tuple(amounts), call.result)
