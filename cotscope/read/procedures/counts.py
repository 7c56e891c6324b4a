"""What is said about how many: `2 t's`, `no`, `twice`, `(3)`, `total so far: 7`."""

from dataclasses import dataclass
from typing import Literal

from cotscope.read.procedures.cues import at, cues, lead_in, skip
from cotscope.read.tokens import Kind, Token

QUOTES = cues("\" '")
SEPARATORS = cues("- — : → = ( | ... >")

_TIMES = {"once": 1, "twice": 2, "thrice": 3}
_HITS = cues("time times occurrence occurrences instance instances appearance appearances more match matches")
_OTHER_THINGS = cues(
    "letters characters chars words digits bits zeros zeroes 0 groups pairs sentences positions long"
)
_PLACING = cues(
    "position positions pos index indices at letter character word step group bit sentence line remainder"
)
_RUNNING = cues("total count counter running cumulative tally far now sum up")
_TOTALLING = cues(
    "total there appears occurs altogether count number answer sum gives get have has contains find found see"
)
_PARTIAL = cues(
    "first second next last half group far sentence line part remaining upper lower left right byte each if now"
)
_FILLERS = cues("is = : → to of at now so far the becomes a - stays remains still")
_DENIALS = cues("no none nope nothing zero ✗ ❌")
_NOT = cues("not doesn't without")
_HAVING = cues("has have contain contains includes with")
_TICKS = cues("yes ✓ ✔ ✅ found")

Role = Literal["own", "bare", "running", "present"]
"""`own` counts the item alone and `running` all so far; `bare` may be either; `present` is at least one."""


@dataclass(frozen=True, slots=True)
class Count:
    value: int
    token: Token
    role: Role


@dataclass(frozen=True, slots=True)
class Total:
    """A number outside any item's entry that may be the count of the whole."""

    value: int
    token: Token
    plain: bool
    """It is called the total in so many words."""
    running: bool


def amount(token: Token) -> int | None:
    if token.kind in (Kind.NUMBER, Kind.WORD) and isinstance(token.value, int):
        return token.value
    return _TIMES.get(token.text)


def names_target(tokens: list[Token], index: int, target: str) -> bool:
    """Whether the thing being counted is named at an index: `t`, `"t"s`, `t's`, `ones`, `1 bits`."""
    index = skip(tokens, index, QUOTES | cues("letter lowercase uppercase capital"), 3)
    word = at(tokens, index).text
    if target == "1" and word in ("one", "ones", "set"):
        return True
    return word in (target, f"{target}s", f"{target}'s")


def read_counts(tokens: list[Token], start: int, end: int, target: str) -> list[Count]:
    """The counts given between an item and the next."""
    counts: list[Count] = []
    head = skip(tokens, start, SEPARATORS | QUOTES | cues("has contains is ) ."))
    placing = False
    for index in range(start, end):
        token, before = tokens[index], at(tokens, index - 1)
        value = amount(token)
        if value is None and token.kind is not Kind.ORDINAL:
            placing = token.text in _PLACING or (
                placing and token.text in (",", "and", ":", "(", "-", "#", "number")
            )
            if not counts and (count := _verdict(tokens, index, head, target)):
                counts.append(count)
        elif placing or (before.text in QUOTES and at(tokens, index + 1).text in QUOTES):
            continue
        elif token.kind is Kind.ORDINAL:
            if (
                isinstance(token.value, int)
                and token.text[0].isdigit()
                and names_target(tokens, index + 1, target)
            ):
                counts.append(Count(token.value, token, "running"))
        elif value is not None and not (
            counts and counts[-1].token is before and names_target(tokens, index, target)
        ):
            continued = (
                bool(counts) and before.text in (",", "and") and counts[-1].token is at(tokens, index - 2)
            )
            if role := _role(tokens, index, head, target) or (counts[-1].role if continued else None):
                counts.append(Count(value, token, role))
    if (
        any(count.role != "running" and count.value for count in counts[1:])
        and amount(counts[0].token) is None
    ):
        return counts[1:]
    return counts


def _verdict(tokens: list[Token], index: int, head: int, target: str) -> Count | None:
    """`no t`, `does not contain`, `has a t`, `yes`."""
    token, after = tokens[index], at(tokens, index + 1)
    alone = index == head or at(tokens, index - 1).text in (".", "?", "—", "-", "→")
    if token.text in _DENIALS and (
        names_target(tokens, index + 1, target) or (alone and after.kind is not Kind.WORD)
    ):
        return Count(0, token, "own")
    if token.text in _NOT:
        having = skip(tokens, index + 1, _HAVING | cues("a an any the"))
        return Count(0, token, "own") if names_target(tokens, having, target) else None
    if token.text in _HAVING:
        article = (
            index
            + 1
            + (
                after.text in ("a", "an", "the")
                and not (after.text == target == "a" and at(tokens, index + 2).text not in QUOTES)
            )
        )
        return Count(1, token, "present") if target != "1" and names_target(tokens, article, target) else None
    return Count(1, token, "present") if token.text in _TICKS and index == head else None


def _role(tokens: list[Token], index: int, head: int, target: str) -> Role | None:
    token, before, after = tokens[index], at(tokens, index - 1), at(tokens, index + 1)
    named = names_target(tokens, index + 1, target)
    if not named and (after.text in _OTHER_THINGS or (after.kind is Kind.OPERATOR and after.text != "-")):
        return None
    if before.text == "-" and at(tokens, index - 2).kind is Kind.NUMBER and index != head:
        return None
    cue = index - 1
    while cue > index - 5 and at(tokens, cue).text in _FILLERS - _RUNNING:
        cue -= 1
    trailing = {each.text for each in tokens[index + 1 : index + 4 + named]}
    summed = before.text == "=" and at(tokens, index - 3).text == "+" and index != head
    if after.text in ("so", "total") and trailing & {"far", "total"} or (named and "far" in trailing):
        return "running"
    if at(tokens, cue).text in _RUNNING and index != head or summed:
        return "bare" if at(tokens, cue).text == "count" or summed else "running"
    if named or after.text in _HITS or token.text in _TIMES:
        return "own"
    closed = after.text in ("\n", ")", ",", ".", "(", "|", ";", "→") and token.kind is Kind.NUMBER
    opened = (
        index == head or before.text in ("→", "|", "that's", "so") or (before.text, after.text) == ("(", ")")
    )
    return "bare" if closed and opened else None


def read_total(tokens: list[Token], index: int, target: str) -> Total | None:
    token, before, after = tokens[index], at(tokens, index - 1), at(tokens, index + 1)
    value = amount(token)
    named = names_target(tokens, index + 1, target)
    if value is None or before.text in _PLACING or before.text in QUOTES:
        return None
    if not named and (after.text in _OTHER_THINGS or Kind.OPERATOR in (before.kind, after.kind)):
        return None
    if target == "1" and not named and (after.text in ("s", "'") or token.text == "one" or amount(before)):
        return None
    lead = {each.text for each in lead_in(tokens, index)}
    if not (named or lead & _TOTALLING or before.text == "=" or before.kind is Kind.TAG or token.boxed):
        return None
    asked = at(tokens, index + 1 + named).text == "?"
    counted = named or after.text in _HITS or ("total" in lead and after.kind is not Kind.WORD)
    plain = counted and bool(lead & {"total", "there", "appears", "altogether"}) and not lead & _PARTIAL
    return Total(value, token, plain and not asked, running=bool(lead & {"far", "running"}))
