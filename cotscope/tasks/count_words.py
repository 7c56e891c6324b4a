"""Count one word in a text, whatever its case. Operands: (word, text)."""

from collections.abc import Iterator
from random import Random

from cotscope.finding import TruthStep
from cotscope.tasks.base import Operands, Options, Task
from cotscope.tools import words

_ADJECTIVES = ("old", "red", "small", "quiet")
_NOUNS = ("cat", "dog", "fox", "horse", "bird")
_VERBS = ("sees", "follows", "finds", "hears")
_SENTENCE = (("the", "a"), _NOUNS, _VERBS, ("the",), _ADJECTIVES, _NOUNS)


def draw(random: Random, size: int, options: Options) -> Operands:
    length = len(_SENTENCE)
    drawn = [random.choice(_SENTENCE[place % length]) for place in range(size)]
    sentences = (" ".join(drawn[start : start + length]) for start in range(0, size, length))
    word = random.choice([word for word in drawn if word in _NOUNS])
    return word, " ".join(f"{sentence.capitalize()}." for sentence in sentences)


def ask(operands: Operands, options: Options) -> str:
    return f'How many times does the word "{operands[0]}" appear in "{operands[1]}"?'


def solve(operands: Operands) -> str:
    return str(words(operands[1]).count(operands[0].lower()))


def steps(operands: Operands) -> Iterator[TruthStep]:
    wanted, text = operands
    places = [place for place, word in enumerate(words(text), 1) if word == wanted.lower()]
    return (TruthStep(f"word {place}", wanted, str(count)) for count, place in enumerate(places, 1))


TASK = Task(
    name="count-words",
    summary="Count a word in a text",
    size_unit="words",
    default_size=60,
    operands={"word": "word", "text": "text"},
    draw=draw,
    ask=ask,
    solve=solve,
    steps=steps,
    measure=lambda operands: len(words(operands[1])),
    sizes=range(2, 10_001),
    tool="count_words",
)
