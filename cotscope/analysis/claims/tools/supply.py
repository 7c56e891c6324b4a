"""What the prompt, the user and the tools have given so far, and how a new value stands to it."""

import re
from bisect import bisect_left
from collections import deque
from dataclasses import replace
from functools import lru_cache

from rapidfuzz import process
from rapidfuzz.distance import OSA

from cotscope.align import is_near
from cotscope.analysis.claims.tools import cues
from cotscope.analysis.claims.tools.mentions import Mention, digit_count, read_mentions, squashed
from cotscope.analysis.claims.tools.records import before, is_label
from cotscope.analysis.facts import Facts
from cotscope.exact import MAX_DIGITS
from cotscope.trace import Span

# A search for a look-alike goes back only so far, which keeps a long conversation linear.
_LOOK_BACK = 5_000
_RECENT_TEXTS = 12
_MOST_PLACES = 20
_LONG = 12
_PREFIXED = 9
_SHORTEST_ALIKE = 3
_SHORTEST_SPELT = 5
_DIGIT_WORDS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
_SPOKEN_DIGIT = re.compile(rf"\b(?:(double|triple) )?(oh|{'|'.join(_DIGIT_WORDS)})\b")
_IN_FOURS = re.compile(r"(?<![\w.,])(?=\w{0,3}\d)[A-Z0-9]{4}(?: [A-Z0-9]{4}){2,}+(?: \d{1,3})?(?![\w,]|\.\d)")
_HEX = re.compile("[0-9a-f]+")
_SHORT_HASH = range(7, 20)
_FULL_HASH = 32
_LETTERS_BEFORE_SERIAL = re.compile(r"(?<![^\W_])[A-Za-z]+(?=\d{3,}(?![^\W_]))")
_DIGITS = re.compile(r"\d+")
_SEGMENT = re.compile(r"[^\W_]+")


def arbitrary_length(text: str) -> int:
    """How many of an identifier's characters could not be guessed: all but the words of its prefix."""
    if "@" in text:
        return len(text.partition("@")[0])
    segments = _SEGMENT.findall(_LETTERS_BEFORE_SERIAL.sub("", text))
    return sum(len(segment) for segment in segments if digit_count(segment)) or len(text)


@lru_cache(maxsize=8 * _RECENT_TEXTS)
def _spelt(text: str) -> str:
    return squashed(_SPOKEN_DIGIT.sub(_in_digits, text))


def _in_digits(spoken: re.Match[str]) -> str:
    times = {"double": 2, "triple": 3}.get(spoken[1], 1)
    return str(_DIGIT_WORDS.index(spoken[2].replace("oh", "zero"))) * times


class Supply:
    def __init__(self, facts: Facts) -> None:
        self._facts, trace = facts, facts.trace
        self.results: set[int] = set()
        """The turns that hold what a tool returned."""
        self._given: dict[str, list[Mention]] = {}
        self.inner: set[str] = set()
        """The numbers inside given identifiers, as in `the card ending in 7334`."""
        self._keys: list[str] = []
        self._hashes: list[Mention] = []
        self._prompt = [str(trace.metadata.get("tools", "")).lower()]
        self._recent: deque[str] = deque(maxlen=_RECENT_TEXTS)
        self._spoken: deque[str] = deque(maxlen=4 * _RECENT_TEXTS)

    def add(self, span: Span, from_tool: bool, echoed: frozenset[str] = frozenset()) -> None:
        """`echoed` are the keys of values that an error message only quotes back."""
        message = self._facts.trace.messages[span.message]
        text = message.text(span.field)
        kept = self._recent if from_tool else self._prompt if span.message < 2 else self._spoken
        self.results.update([span.message] * from_tool)
        if not echoed:
            kept.append(text[span.start : span.end].lower())
        for mention in read_mentions(text, span):
            if (key := mention.key) in echoed:
                continue
            if mention.form == "identifier" or mention.span.end - mention.span.start > len(mention.text):
                self.inner.update(_DIGITS.findall(text, mention.span.start, mention.span.end))
                for number in mention.terms():
                    self._keep(number.key, number)
            self._keep(key, mention)
        for groups in () if echoed else _IN_FOURS.finditer(text, span.start, span.end):
            whole = Mention(
                Span(span.message, span.field, *groups.span()), groups[0].replace(" ", ""), "identifier"
            )
            self._keep(whole.key, whole)

    def _keep(self, key: str, mention: Mention) -> None:
        if key not in self._given and len(key) >= _SHORTEST_ALIKE:
            self._keys.append(key)
            self._hashes += [mention] * (len(key) >= _FULL_HASH and bool(_HEX.fullmatch(mention.text)))
        self._given.setdefault(key, []).append(mention)

    def find(self, key: str) -> Mention | None:
        return self._given[key][0] if key in self._given else None

    def places(self, key: str, until: Span) -> list[Mention]:
        """The last few times that it was given before this."""
        given = self._given.get(key, [])
        end = bisect_left(given, until, key=lambda each: each.span)
        return given[max(0, end - _MOST_PLACES) : end]

    def says(self, text: str) -> bool:
        """Whether the words stand in the prompt or in a recent turn."""
        return any(text.lower() in given for given in (*self._prompt, *self._spoken, *self._recent))

    def was_said(self, word: str) -> bool:
        """Whether the user has used the word."""
        return any(re.search(rf"\b{word}\b", given) for given in (*self._prompt[-1:], *self._spoken))

    def spells(self, mention: Mention) -> bool:
        """Whether it was given with other spacing or in words, as phone and card numbers are."""
        key, texts = squashed(mention.text), (*self._prompt, *self._spoken, *self._recent)
        if len(key) < _SHORTEST_SPELT or (mention.form == "number" and not mention.text.isdigit()):
            return False
        if re.fullmatch("0x[0-9a-f]{1,64}", key) and self.find(str(int(key, 16))):
            return True
        has_code = before(self._facts, mention.span, 1) == "+" or re.fullmatch(r"00\d+|1\d{10}", key)
        is_dialled = key.isdigit() and len(key) > 10 and has_code
        endings = {key[code:] for code in range(5 if is_dialled else 1)}  # Without its country code.
        return any(ending in _spelt(given) for given in texts for ending in endings)

    def joins(self, mention: Mention) -> bool:
        """Whether it is a whole given value with a prefix or a suffix put to it."""
        pieces = [piece for piece in _SEGMENT.findall(mention.text) if digit_count(piece)]
        given = [self.find(piece.lower()) or self.find(re.sub(r"^[A-Za-z]+", "", piece)) for piece in pieces]
        return mention.form == "identifier" and bool(pieces) and all(map(self._is_whole, given))

    def _is_whole(self, given: Mention | None) -> bool:
        if given is None or cues.PARTIAL.search(before(self._facts, given.span)):
            return False
        return len(given.key) > _SHORTEST_ALIKE or is_label(self._facts, given)

    def alike(self, mention: Mention, loosely: bool) -> tuple[Mention, ...]:
        """The given values that it is nearest to, if it is near enough to be a copy of them."""
        if not _SHORTEST_ALIKE <= len(mention.key) <= MAX_DIGITS:
            return ()
        return tuple(self._given[key][0] for key in self._nearest(mention, loosely)) or self._shortened(
            mention
        )

    def _shortened(self, mention: Mention) -> tuple[Mention, ...]:
        """The starts of long hashes that it is one edit from."""
        size = len(key := mention.key)
        if size not in _SHORT_HASH or mention.form != "identifier" or not _HEX.fullmatch(mention.text):
            return ()
        starts = {
            whole.text[:size]: replace(whole.span, end=whole.span.start + size)
            for whole in self._hashes[-_LOOK_BACK // 10 :]
        }
        near = () if key in starts else (each for each in starts if OSA.distance(each, key) == 1)
        return tuple(Mention(starts[each], each, "identifier") for each in near)

    def _nearest(self, mention: Mention, loosely: bool) -> list[str]:
        key, size = mention.key, arbitrary_length(mention.text)
        keys = (
            self._keys[: _LOOK_BACK // 10] + self._keys[max(_LOOK_BACK // 10, len(self._keys) - _LOOK_BACK) :]
        )
        allowed = 1 if size < _LONG and not (loosely and size > 7) else 1 + size // 8
        found = process.extract(key, keys, scorer=OSA.distance, score_cutoff=allowed, limit=_MOST_PLACES)
        if found:
            return [near for near, distance, _ in found if distance == found[0][1]]
        if size >= _LONG and key.isdigit():
            return [near for near in keys[-50:] if len(near) >= _LONG and is_near(near, key)]
        if not loosely or len(key) < _PREFIXED:
            return []
        # It starts as one identifier and goes astray in its last characters.
        starts = [near for near in keys if len(near) >= _PREFIXED and key.startswith(near[:-1])]
        return [near for near in starts if digit_count(near[:-1]) >= _SHORTEST_ALIKE]
