"""Drawing and grouping digits, for the tasks that share them."""

from random import Random
from string import digits as DIGITS

from cotscope.tasks.base import Operands, Options

_MARKS = {"none": "", "comma": ",", "space": " "}
SEPARATORS = tuple(_MARKS)


def grouped(number: str, options: Options) -> str:
    """The whole part in threes from the right, if the options ask for a separator."""
    mark = _MARKS[options.get("separator", "none")]
    if not mark:
        return number
    sign = "-" if number.startswith("-") else ""
    whole, point, fraction = number.removeprefix("-").partition(".")
    groups = [whole[max(0, end - 3) : end] for end in range(len(whole), 0, -3)]
    return sign + mark.join(reversed(groups)) + point + fraction


def random_digits(random: Random, size: int) -> str:
    return random.choice(DIGITS[1:]) + "".join(random.choices(DIGITS, k=size - 1))


def long_runs(random: Random, size: int) -> str:
    """One digit throughout, but for up to three odd ones after the first."""
    usual = random.choice(DIGITS[1:])
    digits = [usual] * size
    for place in random.sample(range(1, size), min(size // 4, random.randint(1, 3))):
        digits[place] = other_digit(random, usual)
    return "".join(digits)


def other_digit(random: Random, digit: str) -> str:
    return random.choice(DIGITS.replace(digit, ""))


def most_digits(operands: Operands) -> int:
    return max(sum(map(str.isdigit, operand)) for operand in operands)
