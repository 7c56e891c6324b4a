"""The digit sequences of Barbero et al., each after the same question."""

from random import Random

QUESTION = "How many ones are in this sequence? "

PATTERNS = ("ones", "random", "commas")


def sequence(pattern: str, length: int, seed: int) -> str:
    """`length` digits. A longer sequence of the same pattern and seed begins with the shorter one."""
    if pattern == "random":
        generator = Random(seed)
        return "".join(generator.choice("0123456789") for _ in range(length))
    ones = "1" * length
    return ones if pattern == "ones" else ",".join(ones[at : at + 3] for at in range(0, length, 3))
