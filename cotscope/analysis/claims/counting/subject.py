"""What is being counted, and in what."""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import accumulate

from cotscope.analysis.question import Question
from cotscope.analysis.text.lexer import lex
from cotscope.analysis.text.tokens import Kind
from cotscope.exact import from_digits

WORDLIKE = (Kind.WORD, Kind.NUMBER, Kind.ORDINAL)
_LONGEST_NAME = 40


class Subject:
    def __init__(self, target: str, spelt: list[str], family: str) -> None:
        """`spelt` are the words of the text with their capitals, or one string of bits."""
        self.target, self.spelt = target, spelt
        self.by_word, self.of_bits = family == "count-words", family in ("count-ones", "count-bits")
        self.words = [word.lower().replace("’", "'") for word in spelt]
        self.places: dict[str, list[int]] = {}
        for place, word in enumerate(self.words):
            self.places.setdefault(word, []).append(place)
        self.before = [0, *accumulate(self.weight((word,)) for word in self.words)]
        """The true count before each word, and after the last."""
        self.truth = self.before[-1]

    def weight(self, items: Sequence[str]) -> int:
        """How often the target occurs in these words or characters."""
        return items.count(self.target) if self.by_word else sum(item.count(self.target) for item in items)

    def find(self, words: Sequence[str], start: int = 0) -> int | None:
        """The first place, from a start, at which the text has these words in a row."""
        places = self.places.get(words[0], [])
        ahead = (places[index] for index in range(bisect_left(places, start), len(places)))
        return next((at for at in ahead if self.words[at : at + len(words)] == list(words)), None)

    def readings(self, words: Sequence[str], place: int | None) -> set[int]:
        """The counts that words may fairly be given: with capitals, without, or for all their occurrences."""
        weight, place = self.weight(words), self.find(words) if place is None else place
        if place is None:
            return {weight}
        times = len(self.places[words[0]]) if len(words) == 1 else 1
        return {weight, self.weight(self.spelt[place : place + len(words)]), weight * times}

    def name(self, item: str, otherwise: str = "this stretch") -> str:
        if not 0 < len(item) <= _LONGEST_NAME:
            return otherwise
        return item if self.of_bits else f'"{item}"'

    def describe(self, count: int) -> str:
        if self.of_bits:
            return f"{count or 'no'} {'one' if count == 1 else 'ones'}"
        times = {1: "once", 2: "twice"}.get(count, f"{count} times")
        return f'"{self.target}" {times}' if count else f'no "{self.target}"'


def subject_of(question: Question) -> Subject | None:
    family, operands = question.family, question.operands
    if family in ("letters", "count-words"):
        spelt = [operands[1][token.start : token.end] for token in lex(operands[1]) if token.kind in WORDLIKE]
        return Subject(operands[0].lower(), spelt, family)
    if family == "count-bits":
        return Subject("1", [f"{int(from_digits(operands[0])):b}"], family)
    return Subject("1", [operands[0]], family) if family == "count-ones" else None
