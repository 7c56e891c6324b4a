"""Ways to get a count wrong, or to name the wrong digit of a sequence."""

import re
from collections import Counter
from collections.abc import Iterator

from cotscope.analysis.explanations.hypothesis import Hypothesis
from cotscope.analysis.question import Question

COUNTS = ("letters", "count-ones", "count-words", "count-bits", "length", "word-count")

_SMALLEST_ROUNDED = 16


def hypotheses(question: Question, truth: int) -> Iterator[Hypothesis]:
    if question.family == "recall":
        yield from _recalled(question.operands[0], int(question.operands[1]))
        return
    if question.family == "letters":
        yield from _letters(*(operand.lower() for operand in question.operands))
    elif question.family == "count-ones":
        sequence = question.operands[0]
        yield Hypothesis("operation", len(sequence), "every digit is counted, the zeros too")
    if truth >= _SMALLEST_ROUNDED:
        for nearest in {(truth + 4) // 10 * 10, (truth + 5) // 10 * 10}:
            yield Hypothesis("round-number", nearest, "the count is rounded to the nearest ten")


def _letters(letter: str, text: str) -> Iterator[Hypothesis]:
    runs = re.findall(f"{re.escape(letter)}+", text)
    yield Hypothesis("doubled-letter", len(runs), f'each "{letter * 2}" is counted once')
    for neighbour in (chr(ord(letter[0]) + step) for step in (-1, 1) if letter.isalpha()):
        if neighbour.isalpha() and neighbour in text:
            condition = f'"{neighbour}", its neighbour in the alphabet, is counted for "{letter}"'
            yield Hypothesis("neighbour", text.count(neighbour), condition)


def _recalled(sequence: str, position: int) -> Iterator[Hypothesis]:
    ((usual, count),) = Counter(sequence).most_common(1)
    if 3 * count >= 2 * len(sequence):
        smoothed = sequence[: position - 1] + usual + sequence[position:]
        condition = f"the odd {sequence[position - 1]} is read like the {usual}s around it"
        yield Hypothesis("misread", int(usual), condition, smoothed, sequence)
    for beside in (position - 1, position + 1):
        if 1 <= beside <= len(sequence) and sequence[beside - 1] != usual:
            yield Hypothesis("neighbour", int(sequence[beside - 1]), f"digit {beside} is named in its place")
