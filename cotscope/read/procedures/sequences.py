"""A count written out in full: `1, 2, 3`, a numbered list, or `one, two, three`."""

import re
from dataclasses import dataclass, field

from cotscope.read.spellings import NUMBER_WORDS
from cotscope.read.tokens import Passage
from cotscope.trace import Span

_SMALL = "|".join(sorted((word.replace("-", "[ -]") for word in NUMBER_WORDS), key=len, reverse=True))
_ITEM = re.compile(
    rf"(?P<digits>(?<![0-9],)[1-9][0-9]?,[0-9]{{3}}(?![0-9]|,[0-9])|[0-9]++)"
    rf"|\b(?:(?P<hundreds>{_SMALL}|a) hundred(?:(?: and)? (?P<rest>{_SMALL}))?|(?P<small>{_SMALL}))\b",
    re.IGNORECASE,
)
_BETWEEN = re.compile(
    r"(?:[\s,;.:!|*`$&#)(\[\]{}•–—→>+-]|…|\\+(?:[a-z]++)?|\b(?:and|then|finally)\b)*+", re.IGNORECASE
)
_ELLIPSIS = re.compile(r"\.\.\.|…|\\[lc]?dots")
_ANSWER = re.compile(r"answer\W{0,12}(?:is\W{0,6})?\Z", re.IGNORECASE)
_MARKER = re.compile(r"[.):] ")
_LONGEST = 30


@dataclass(frozen=True, slots=True)
class Item:
    text: str
    span: Span
    after_ellipsis: bool


@dataclass(slots=True)
class Listing:
    items: list[Item] = field(default_factory=list)
    is_answer: bool = False
    """It follows `Answer:`."""


def read_listings(passage: Passage) -> list[Listing]:
    """Numbers with only punctuation between them. A heading does not part a list that carries on after it."""
    text, listings = passage.text, list[Listing]()
    if not passage.tokens:
        return listings
    for match in _ITEM.finditer(text, passage.tokens[0].start, passage.tokens[-1].end):
        last = listings[-1].items[-1] if listings else None
        gap = (
            text[last.span.end : match.start()] if last else text[max(0, match.start() - 40) : match.start()]
        )
        item = Item(
            _value(match), Span(passage.message, passage.field, *match.span()), bool(_ELLIPSIS.search(gap))
        )
        if last and _MARKER.fullmatch(gap) and _opens_line(text, last.span.start) and _is_marked(text, item):
            listings[-1].items[-1] = item
        elif last and _BETWEEN.fullmatch(gap):
            listings[-1].items.append(item)
        else:
            listings.append(Listing([item], bool(_ANSWER.search(gap[-40:]))))
    return _rejoined(listings)


def _value(match: re.Match[str]) -> str:
    if match["digits"]:
        return match["digits"].replace(",", "")
    hundreds, rest = (
        NUMBER_WORDS.get((word or "zero").lower().replace(" ", "-"), 1)
        for word in (match["hundreds"], match["rest"] or match["small"])
    )
    return str(hundreds * 100 + rest)


def _opens_line(text: str, start: int) -> bool:
    return not text[max(0, start - 4) : start].rpartition("\n")[2].strip()


def _is_marked(text: str, item: Item) -> bool:
    """In `3. three` the marker is no item. In `3. 4. 5.` it is."""
    return not text[item.span.end : item.span.end + 4].partition("\n")[0].strip(" .,*")


def _rejoined(listings: list[Listing]) -> list[Listing]:
    joined: list[Listing] = []
    main: Listing | None = None
    for listing in listings:
        if main and not listing.is_answer and (tail := _carrying_on(main, listing)):
            main.items += tail
            continue
        joined.append(listing)
        if len(listing.items) > 2:
            main = listing
    return joined


def _carrying_on(main: Listing, listing: Listing) -> list[Item]:
    """The items from the one that comes next, past a heading such as `11 to 20:`."""
    last = main.items[-1].text
    following = str(int(last) + 1) if len(last) < _LONGEST else ""
    starts = [index for index, item in enumerate(listing.items[:3]) if item.text == following]
    return listing.items[starts[-1] :] if starts and len(listing.items) - starts[-1] > 1 else []
