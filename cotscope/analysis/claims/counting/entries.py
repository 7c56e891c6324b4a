"""Where a reply names a word, a phrase or a group of bits, and the counts that it gives for it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import zip_longest
from typing import Literal

from cotscope.analysis.claims.counting.subject import WORDLIKE, Subject
from cotscope.analysis.text.passage import Passage
from cotscope.analysis.text.patterns import ANY, OPERATOR, Match, Words, pattern
from cotscope.analysis.text.scanning import cues
from cotscope.analysis.text.tokens import Kind, Token
from cotscope.trace import Span

AMOUNT = "[0-9]{1,4}|zero|one|two|three|four|five|six|seven|eight|nine|ten|once|twice"

_WORD = r"[^\W_][\w']*"
_LINKS = r"-|—|:|→|=|\(|\||has|contains?|have|does|contributes|adds|gives|us|it|there|is|only"
_HEAD = r"\n (?: •|\| )*+ (?: (?: word|sentence )? [0-9]+ [:|] )? (?: [\"'] \w [\"'] in )?"
_ITEMS = pattern(
    rf"""(?: (?P<head> {_HEAD} ) (?: in|the|word )* )? [\"'] (?P<quoted> {_WORD} (?: {_WORD}|[,.-] )*+ ) [\"']
    | {_HEAD} (?P<listed> {_WORD} (?: (?! has|contains|does ) [a-z']+ )*+ ) (?: \. )? (?= {_LINKS}|\n )
    | [,.;:] (?P<inline> {_WORD} ) (?= [(:] [0-9]+ )"""
)
_BITS = pattern(
    rf"(?P<listed> [01]{{3,}} | [01] (?: \+ [01] ){{2,7}}+ ) (?: ' )? (?= {_LINKS}|\) ) (?: \) )?"
)
_COUNT = pattern(
    rf"""(?: {_LINKS} | \. (?= {AMOUNT}|no|none [\"']|[a-z](?:'s)? ) )*+
    (?: [a-z] (?: [-,] [a-z] )++ (?: [.,]|{_LINKS} )*+ )?
    (?: (?P<denial> no|none|not|doesn't|✗|❌ ) (?: contain|have|an?|any )*+ | (?P<present> yes|an?|✓|✅ )
      | (?P<ordinal> [0-9]+(?:st|nd|rd|th) ) | (?P<amount> {AMOUNT} ) (?: ,|\| (?P<further> [0-9]+ )
      (?= [,|)\n] ) )* )?
    (?: [\"']|letter )*+ (?= (?P<noun> {ANY} ) )?"""
)
_TIMES = pattern(rf"{ANY} (?: [\"'] )? (?: \( )? (?P<amount> {AMOUNT} ) (?= \)|\.|\n|times? )")
_RUNNING = pattern(
    rf"total|count|far|up (?: is|now|so|far|to|of|:|= )*+ (?P<amount> [0-9]+ ) (?! {OPERATOR} )"
    r""" | (?P<before> [0-9]+ ) (?: ["']|[a-z](?:'?s)?|ones?|times?|in|\( ){0,5}
    (?: so far | total (?! [0-9]+|is|so|now|[:=] ) )"""
)
_TAKEN_BACK = pattern(rf"{ANY} (?: [\"']|is )* not|isn't|absent|missing")
_HAVING = cues("has have contains yes ✓ ✅")
_UNITS = cues("time times occurrence occurrences instance instances")
_AFTER_BARE = cues("\n ) , . ( | ; →")
_HEADINGS = cues("total count answer sum so step text sentence letter letters result note now then next")
_QUALIFYING = cues("each another both more plus + start beginning middle end after first last yet ?")
_LONGEST_ENTRY = 60
"""In tokens."""

Role = Literal["own", "present", "running", "bare"]
"""`own` counts the item alone, `present` is at least one, and `running` counts all so far.

A `bare` number is own or running throughout its list.
"""


@dataclass(frozen=True, slots=True, eq=False)
class Count:
    value: int
    span: Span
    role: Role
    is_verdict: bool = False
    """It is a yes or a no, and no number."""
    is_named: bool = False
    """It names the thing that is counted, as in `2 t's`."""


@dataclass(frozen=True, slots=True, eq=False)
class Entry:
    items: tuple[str, ...]
    """Words in lower case, or one group of bits."""
    span: Span
    line: int
    counts: list[Count]
    is_qualified: bool
    """More is said that may change its first count, as in `one t, and another at the end`."""


def amount(token: Token) -> int:
    return {"once": 1, "twice": 2}.get(token.text) or int(token.value or 0)


def read_entries(passage: Passage, subject: Subject) -> Iterator[Entry]:
    """Only a count that follows its item at once is read as the item's own."""
    words = Words(passage, [Token(Kind.NEWLINE, "\n", passage.start, passage.start, 0), *_glued(passage)])
    named: list[tuple[Match, list[Token]]] = []
    for match in (_BITS if subject.of_bits else _ITEMS).finditer(words.text):
        tokens = _item(words, match, subject)
        # A word that is named again on its own line is only remarked on.
        if tokens and not (named and not subject.of_bits and _is_same(named[-1][1], tokens)):
            named.append((match, tokens))
    for (match, tokens), following in zip_longest(named, named[1:]):
        items = tuple(token.text for token in tokens)
        items = ("".join(items),) if subject.of_bits else items
        end = words.after(match.end(), _LONGEST_ENTRY)
        end = min(end, following[0].start()) if following else end
        counts, rest = _counts(words, match.end(), end, subject)
        weight, is_known = subject.weight(items), subject.of_bits or subject.find(items) is not None
        is_listed = is_known and match[0].startswith(" \n")
        # A word that is not in the text is a heading, such as `Subtotal`, unless its count is its own.
        if is_listed or (counts and (is_known or counts[0].value == weight)):
            is_qualified = any(each.text in _QUALIFYING or each.value == weight for each in rest)
            yield Entry(items, passage.span(tokens[0], tokens[-1]), tokens[0].line, counts, is_qualified)


def _is_same(first: list[Token], second: list[Token]) -> bool:
    return [(each.text, each.line) for each in first] == [(each.text, each.line) for each in second]


def _item(words: Words, match: Match, subject: Subject) -> list[Token]:
    """Its words, unless it is the target, a heading or the whole string."""
    group = next(name for name in ("listed", "quoted", "inline") if match[name])
    tokens = [token for token in words.matched(match, group) if token.kind in WORDLIKE]
    items = [token.text for token in tokens]
    if subject.of_bits:
        is_part = 3 * len("".join(items)) < 2 * len(subject.words[0])
        return tokens if is_part and words.before(match.start(), 1)[0] not in "+*/" else []
    if not items or (items == [subject.target] and group == "quoted") or len(items) == len(subject.words):
        return []
    is_bulleted, is_heading = (
        match[0].startswith((" \n •", " \n |")),
        group != "quoted" and items[0] in _HEADINGS,
    )
    if subject.find(items) is not None:
        return tokens if (is_bulleted and items != ["total"]) or not is_heading else []
    return tokens if is_bulleted and not is_heading and len(items) == 1 < len(items[0]) else []


def _counts(words: Words, start: int, end: int, subject: Subject) -> tuple[list[Count], list[Token]]:
    """Those between an item and the end of its line, and the other tokens there."""
    counts, said_to = _first_counts(words, start, subject)
    line_end = words.text.find(" \n", said_to, end)
    end = end if line_end < 0 else line_end
    rest = [
        each for each in words.tokens[words.index(said_to) : words.index(end)] if each.text != subject.target
    ]
    if running := _RUNNING.search(words.text, start, end):
        token = words.first(running, "amount" if running["amount"] else "before")
        total = Count(amount(token), words.passage.span(token), "running")
        counts = [*(count for count in counts if count.span != total.span), total]
        rest = [each for each in rest if each is not token]
    return counts, rest


def _first_counts(words: Words, start: int, subject: Subject) -> tuple[list[Count], int]:
    """As in `- 2 t's`, `has no "t"`, `contains "t" twice` or `(4, 5)`; and the offset after them."""
    match = _COUNT.match(words.text, start)
    assert match, "every part of it is optional"
    target, noun, end = subject.target, (match["noun"] or " \n")[1:], match.end()
    is_named = noun in (target, f"{target}s", f"{target}'s") or (target == "1" and noun in ("one", "ones"))
    stands_alone = noun in _AFTER_BARE and words.before(end, 1)[0] not in "\"'"

    def count(found: Match, group: str, role: Role) -> Count:
        return Count(
            amount(words.first(found, group)), words.span(found, group), role, group == "denial", is_named
        )

    if match["amount"] and (is_named or noun in _UNITS or match["amount"] in (" once", " twice")):
        return [count(match, "amount", "own")], words.after(end, is_named)
    if match["amount"]:
        return [
            count(match, group, "bare") for group in ("amount", "further") if match[group] and stands_alone
        ], end
    if match["ordinal"]:
        return [count(match, "ordinal", "running")] if is_named else [], end
    if match["denial"]:
        return [count(match, "denial", "own")] if is_named or stands_alone else [], end
    if is_named and (times := _TIMES.match(words.text, end)):
        is_bare = words.text.startswith(" )", times.end()) and times["amount"][1].isdigit()
        return [count(times, "amount", "bare" if is_bare else "own")], times.end()
    verbs = [token for token in words.matched(match) if token.text in _HAVING]
    is_present = (is_named and not _TAKEN_BACK.match(words.text, end)) or (match["present"] and stands_alone)
    if verbs and is_present and not (subject.of_bits or subject.by_word):
        return [Count(1, words.passage.span(verbs[0]), "present", True, is_named)], end
    return [], start


def _glued(passage: Passage) -> list[Token]:
    """Mend the words that emphasis has split, such as `clou**d**less`."""
    mended: list[Token] = []
    for token in passage.tokens if "**" in passage.lowered else ():
        last = mended[-1] if mended else token
        if last.kind in WORDLIKE and token.kind in WORDLIKE and passage.text[last.end : token.start] == "**":
            mended[-1] = replace(last, kind=Kind.WORD, text=last.text + token.text, end=token.end, value=None)
        else:
            mended.append(token)
    return mended or passage.tokens
