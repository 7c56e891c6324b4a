"""Count a letter in a word or text, whatever its case. Operands: (letter, text)."""

from collections import Counter
from collections.abc import Iterator
from random import Random
from string import ascii_lowercase

from cotscope.finding import TruthStep
from cotscope.tasks.base import Operands, Options, Preset, Task
from cotscope.tasks.words import BY_LENGTH, LONGEST, SHORTEST


def draw(random: Random, size: int, options: Options) -> Operands:
    if options["pattern"] == "random":
        text = "".join(random.choices(ascii_lowercase, k=size))
    else:
        text = " ".join(_words(random, size))
    counts = Counter(text.replace(" ", ""))
    # A letter that recurs is the interesting one to ask for.
    (letter,) = random.choices(list(counts), [count**3 for count in counts.values()])
    return letter, text


def _words(random: Random, letters: int) -> Iterator[str]:
    while letters:
        length = letters if letters <= LONGEST else random.randint(SHORTEST, min(LONGEST, letters - SHORTEST))
        yield random.choice(BY_LENGTH[length])
        letters -= length


def ask(operands: Operands, options: Options) -> str:
    return f'How many times does the letter "{operands[0]}" appear in "{operands[1]}"?'


def solve(operands: Operands) -> str:
    return str(operands[1].lower().count(operands[0].lower()))


def steps(operands: Operands) -> Iterator[TruthStep]:
    """Each occurrence, at its position among the text's characters other than spaces."""
    letter, text = operands
    characters = "".join(text.lower().split())
    places = [place for place, character in enumerate(characters, 1) if character == letter.lower()]
    return (TruthStep(f"letter {place}", letter, str(count)) for count, place in enumerate(places, 1))


TASK = Task(
    name="letters",
    summary="Count a letter in a text",
    size_unit="letters",
    default_size=30,
    operands={"letter": "letter", "text": "text"},
    draw=draw,
    ask=ask,
    solve=solve,
    steps=steps,
    measure=lambda operands: sum(map(str.isalpha, operands[1])),
    sizes=range(SHORTEST, 10_001),
    tool="count_characters",
    choices={"pattern": ("words", "random")},
    presets=(
        Preset("strawberry", "Count a letter in one word", 10, {"pattern": "words"}, ("r", "strawberry")),
    ),
)
