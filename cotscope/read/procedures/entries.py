"""Going through a text or a sequence item by item: each word, letter or group, and the counts given for it."""

from dataclasses import dataclass, field, replace
from typing import Literal

from cotscope.read.procedures.counts import (
    QUOTES,
    SEPARATORS,
    Count,
    Total,
    amount,
    names_target,
    read_counts,
    read_total,
)
from cotscope.read.procedures.cues import at, cues, skip
from cotscope.read.procedures.words import WORDLIKE, Text
from cotscope.read.tokens import Kind, Token

_VERBS = cues("has contains does doesn't have contributes")
_INTRODUCING = cues("the word in next then is now finally last and also looking at for : , ...")
_LABELS = cues("word letter position pos character char index digit bit group sentence")
_HEADINGS = cues(
    "total count answer sum so step text sentence letter letters result note now then next wait there it"
)
_SOURCES = cues("from in")
_NOT_A_GROUP = cues(
    "total count far position positions step group digits bits of first next last to remainder"
)
_CLAUSE_STARTS = cues("\n . ; : , + ! ? |")
_LONGEST_ENTRY = 120

Unit = Literal["words", "characters"]


@dataclass(slots=True, eq=False)
class Entry:
    items: tuple[str, ...]
    """Words, or else one string of characters, in lower case."""
    unit: Unit
    first: Token
    last: Token
    counts: list[Count] = field(default_factory=list)
    summary: bool = False
    """The count comes before the item, as in `2 (from "that")`."""


def read_entries(tokens: list[Token], target: str, text: Text | None) -> list[Entry | Total]:
    """Entries and possible totals, in reading order. Without a text, the items are bits."""
    subjects = []
    index = 0
    while index < len(tokens):
        found = _words_at(tokens, index, target, text) if text else _bits_at(tokens, index)
        if found:
            subjects.append((index, *found))
        index = found[1] if found else index + 1
    read: list[Entry | Total] = []
    done = 0
    for number, (start, entry, after) in enumerate(subjects):
        read += _totals(tokens, done, start, target, entry)
        limit = subjects[number + 1][0] if number + 1 < len(subjects) else len(tokens)
        done = after if entry.summary else _read_entry(tokens, entry, after, limit, target)
        read.append(entry)
    return read + _totals(tokens, done, len(tokens), target, None)


def _totals(tokens: list[Token], start: int, end: int, target: str, following: Entry | None) -> list[Total]:
    taken = [count.token for count in following.counts] if following else []
    found = (read_total(tokens, index, target) for index in range(start, end) if tokens[index] not in taken)
    return [total for total in found if total]


def _read_entry(tokens: list[Token], entry: Entry, start: int, limit: int, target: str) -> int:
    """An entry runs to the end of its line, or of the next if that begins no item of a list."""
    limit = min(limit, start + _LONGEST_ENTRY)
    end = next((index for index in range(start, limit) if tokens[index].kind is Kind.NEWLINE), limit)
    entry.counts = read_counts(tokens, start, end, target)
    following = at(tokens, end + 1)
    if not entry.counts and entry.unit == "words" and following.kind not in (Kind.NEWLINE, Kind.TAG):
        further = next(
            (index for index in range(end + 1, limit) if tokens[index].kind is Kind.NEWLINE), limit
        )
        counts = [count for count in read_counts(tokens, start, further, target) if count.role == "own"]
        if (
            counts
            and end < limit
            and not any(token.text in ("total", "appears") for token in tokens[end:further])
        ):
            entry.counts, end = counts, further
    return end


def _heads_line(tokens: list[Token], index: int) -> bool:
    """Only a bullet, or a label such as `Word 3:`, comes before it."""
    index -= 1
    if at(tokens, index).text in (":", "-", "|", ".", "→") and at(tokens, index - 1).kind is Kind.NUMBER:
        index -= 2 + (at(tokens, index - 2).text in _LABELS)
    elif at(tokens, index).text == ":" and at(tokens, index - 2).kind is Kind.ORDINAL:
        index -= 3
    index -= at(tokens, index).text == "|"
    return at(tokens, index).kind in (Kind.NEWLINE, Kind.BULLET)


def _heads_clause(tokens: list[Token], index: int) -> bool:
    for before in reversed(tokens[max(0, index - 6) : index]):
        if before.text in ("\n", ".") or before.kind is Kind.BULLET:
            return True
        if before.text not in _INTRODUCING and before.kind is not Kind.ORDINAL:
            return _heads_line(tokens, index)
    return index < 6


def _words_at(tokens: list[Token], index: int, target: str, text: Text) -> tuple[Entry, int] | None:
    token = tokens[index]
    if token.text in QUOTES:
        return _quoted(tokens, index, target, text)
    if token.kind is not Kind.WORD and token.kind is not Kind.ORDINAL:
        return None
    before = at(tokens, index - 1)
    if before.kind is not Kind.BULLET and before.text not in _CLAUSE_STARTS and before.text not in ("-", "→"):
        return None
    heads, end = _heads_line(tokens, index), index + 1
    while (
        heads
        and at(tokens, end).kind in WORDLIKE
        and tokens[end].text in text.places
        and tokens[end].text not in _VERBS
    ):
        end += 1
    words, after = tuple(each.text for each in tokens[index:end]), at(tokens, end)
    if heads and len(words) == len(token.text) == 1 and (after.text in SEPARATORS or after.text == "\n"):
        spelling = after.text == "-" and after.start == token.end
        return None if spelling else (Entry(words, "characters", token, token), end)
    listed = before.kind is Kind.BULLET and len(words) == 1 and token.text not in _HEADINGS
    counted = after.text in ("(", ":") and at(tokens, end + 1).kind is Kind.NUMBER and len(token.text) > 1
    parted = (
        after.text in SEPARATORS
        or (after.text == "." and len(words) > 2)
        or (after.text in _VERBS and token.text not in _HEADINGS)
    )
    if not (text.holds(words) or listed) or (
        token.text in _HEADINGS and len(words) == 1 and before.kind is not Kind.BULLET
    ):
        return None
    if (heads and (parted or (after.text == "\n" and text.holds(words)))) or counted:
        return Entry(words, "words", token, tokens[end - 1]), end
    return None


def _quoted(tokens: list[Token], index: int, target: str, text: Text) -> tuple[Entry, int] | None:
    if (
        at(tokens, index + 1).start != tokens[index].end
        or at(tokens, index - 1).end == tokens[index].start
        and (at(tokens, index - 1).kind in WORDLIKE)
    ):
        return None
    close = index + 1
    while at(tokens, close).kind in WORDLIKE or at(tokens, close).text in (",", ".", "-"):
        close += 1
    inside = [token for token in tokens[index + 1 : close] if token.kind in WORDLIKE]
    if not inside or at(tokens, close).text != tokens[index].text:
        return None
    words, after = tuple(token.text for token in inside), at(tokens, close + 1)
    entry = Entry(words, "words", inside[0], inside[-1])
    if len(words) == len(words[0]) == 1 and _heads_line(tokens, index) and after.text in SEPARATORS | {"\n"}:
        return replace(entry, unit="characters"), close + 1
    if words == (target,) or not (text.holds(words) or (len(words) == 1 and _heads_line(tokens, index))):
        return None
    if at(tokens, skip(tokens, close + 1, cues("( ,"), 1)).text in ("appears", "occurs", "appeared"):
        return None
    if counts := _counts_before(tokens, index, target):
        entry.counts, entry.summary = counts, after.text not in SEPARATORS
        return entry, close + 1
    counted = after.text in _VERBS or (after.text in SEPARATORS and amount(at(tokens, close + 2)) is not None)
    return (entry, close + 1) if counted or _heads_clause(tokens, index) else None


def _counts_before(tokens: list[Token], index: int, target: str) -> list[Count]:
    """`2 (from "that")`, `one t in the word "act"`, or just `"t" in "act"`."""
    index -= 1
    while at(tokens, index).text in ("the", "word"):
        index -= 1
    if at(tokens, index).text not in _SOURCES:
        return []
    if at(tokens, index - 1).text == "(" and (value := amount(at(tokens, index - 2))) is not None:
        return [Count(value, tokens[index - 2], "own")] if at(tokens, index - 3).text != "=" else []
    named = next(
        (place for place in range(index - 4, index) if place > 0 and names_target(tokens, place, target)),
        None,
    )
    if named is None or any(
        token.text not in QUOTES | {"s", target, f"{target}'s"} for token in tokens[named:index]
    ):
        return []
    before = tokens[named - 1]
    if (value := amount(before)) is not None:
        return [Count(value, before, "own")]
    return (
        [Count(1, tokens[named], "present")] if before.kind is Kind.BULLET or before.text == "found" else []
    )


def _is_bits(token: Token) -> bool:
    return token.kind is Kind.NUMBER and not token.text.strip("01")


def _bits_at(tokens: list[Token], index: int) -> tuple[Entry, int] | None:
    first, before = tokens[index], at(tokens, index - 1)
    if not _is_bits(first) or (before.kind is Kind.OPERATOR and before.text != "-"):
        return None
    groups, end = [first.text], index + 1
    while _is_bits(token := at(tokens, ahead := end + (at(tokens, end).text in (",", "+")))):
        if (
            (len(token.text) == 1) != (len(first.text) == 1)
            or names_target(tokens, ahead + 1, "1")
            and ahead > end
        ):
            break
        groups.append(token.text)
        end = ahead + 1
    bits, after = "".join(groups), at(tokens, end)
    entry = Entry((bits,), "characters", first, tokens[end - 1])
    if len(bits) == 1:
        numbered = before.text in (":", "|") or (before.kind is Kind.BULLET and before.value is not None)
        ends = after.text in ("\n", "(", "→", "|", "-", "—", ",") and not (
            after.text == "|" and at(tokens, index - 2).text == "\n"
        )
        return (entry, end) if numbered and ends and _heads_line(tokens, index) else None
    if after.kind is Kind.OPERATOR and after.text != "-" or after.text in ("ones", "remainder"):
        return None
    if len(bits) == 2 or (
        len(groups) == 1 and len(bits) == 3 and before.text in _NOT_A_GROUP | {"=", "is", "(", "are"}
    ):
        return (entry, end) if before.text == ":" and after.text in ("→", "(", "=", "has") else None
    return entry, end
