"""How a model says which column it is working on."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from cotscope.analysis.text.patterns import WHOLE, Match, Words, pattern
from cotscope.analysis.text.scanning import cues, lead_in, whole

POWERS = {"one": 0, "unit": 0, "ten": 1, "hundred": 2, "thousand": 3, "million": 6, "billion": 9}
PLACE = f"(?:{'|'.join(POWERS)})(?:th)?"

_NOUN = "(?:column|col|position|pos|index|place|chunk|block|group|pair)s?"
_LABEL = pattern(
    rf"""(?P<rightmost> rightmost )
    | (?: (?P<times> ten|hundred ) (?: - )? | (?P<many> tens|hundreds ) of (?= thousands|millions ) )?
      (?P<place> {PLACE}'?s | {PLACE} (?= place|column ) )
    | (?P<ordinal> [0-9]+(?:st|nd|rd|th)|first|second|third|[a-z-]{{3,20}}th ) (?: {_NOUN}|digit )
    | (?: {_NOUN} | digit (?= {WHOLE} [:(] ) ) (?: \#|number )? (?P<number> {WHOLE} )
      (?: -|to|through (?P<through> {WHOLE} ) (?= [:(] ) )? (?! [+*]|and )"""
)
_HEADING = pattern(rf"(?: {_NOUN}|digits? )? :")
_SENDING = cues("write writing put carry carried carrying from")


@dataclass(frozen=True, slots=True)
class Label:
    place: int | None = None
    """The power of ten, from a name such as `tens`."""
    number: int | None = None
    """From `column 3` or `3rd digit`. Only the neighbours tell where it counts from, and which way."""
    columns: int = 1
    """More than one in `columns 3 to 9`."""
    rightmost: bool = False


NO_LABEL = Label()


def power_of(place: str) -> int:
    name = place.removesuffix("s").removesuffix("'")
    return -POWERS[name.removesuffix("th")] if name.endswith("th") else POWERS[name]


def labels_in(words: Words, start: int, end: int) -> Iterator[Match]:
    """Those that open a column. `Carry 1 to the tens place` and `3 tens` open none."""
    for match in _LABEL.finditer(words.text, start, end):
        index, before = words.index(match.start()), words.before(match.start(), 2)
        is_pointed_at = before[0] == "the" and not _HEADING.match(words.text, match.end())
        is_pointed_at = is_pointed_at and before[1] in ("to", "in", "into", "from")
        if is_pointed_at and not _SENDING.isdisjoint(token.text for token in lead_in(words.tokens, index)):
            continue
        if not (match["place"] and before[0].isdigit()):
            yield match


def read_label(words: Words, matches: list[Match]) -> Label:
    """From all its parts, as in `column 2 (tens)`. Where two disagree, the later stands."""
    label = NO_LABEL
    for match in matches:
        if match["place"]:
            power = power_of(match["place"].strip())
            times = power_of((match["times"] or match["many"] or "one").strip())
            label = Label(power + (times if power > 0 else -times), label.number, label.columns)
        elif match["rightmost"]:
            label = Label(rightmost=True)
        elif isinstance(number := words.first(match, "ordinal" if match["ordinal"] else "number").value, int):
            last = whole(words.first(match, "through")) if match["through"] else number
            label = replace(label, number=number, columns=abs((last or 0) - number) + 1, rightmost=False)
    return label
