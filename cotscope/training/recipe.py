"""What is trained, on which problems, and for how long."""

import re
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, get_args

from cotscope.errors import UsageError

Method = Literal["sft", "icot", "running-sum"]
METHODS: tuple[Method, ...] = get_args(Method)

Split = Literal["test", "validation", "training"]
SPLITS: dict[Split, range] = {"test": range(5), "validation": range(5, 10), "training": range(10, 100)}
"""The buckets of each."""

_LONGEST_OPERAND = 8
_PRIME = 2**31 - 1


class Size(NamedTuple):
    """Digits in each operand."""

    first: int
    second: int

    @classmethod
    def parse(cls, text: str) -> "Size":
        if match := re.fullmatch(r"([0-9])(?:\s*[x×*]\s*([0-9]))?", text.strip().lower()):
            size = cls(int(match[1]), int(match[2] or match[1]))
            if min(size) >= 1 and size.product >= 4 and max(size) <= _LONGEST_OPERAND:
                return size
        raise UsageError(
            f"--size takes the operands' digits, such as 4 or 3x2, not '{text}'. Each has at most "
            f"{_LONGEST_OPERAND}, and together at least 4, so that there are problems to hold out."
        )

    @property
    def product(self) -> int:
        return self.first + self.second

    def __str__(self) -> str:
        return f"{self.first}x{self.second}"


def bucket(first: Any, second: Any) -> Any:
    """0 to 99, the same for a × b and b × a and under every seed. Takes integers, or tensors of them."""
    mixed = (first + second) * 1_000_003 % _PRIME + first * second % _PRIME
    for _ in range(2):
        mixed = (mixed % _PRIME) ** 2 % _PRIME + 12_345
    return mixed % 100


def split_of(first: int, second: int) -> Split:
    return next(split for split, buckets in SPLITS.items() if bucket(first, second) in buckets)


def removal_steps(steps: int) -> range:
    """Those over which `icot` loses its working."""
    return range(steps * 12 // 100, steps * 60 // 100)


@dataclass(frozen=True, slots=True)
class Recipe:
    size: Size
    steps: int = 10_000
    seed: int = 0
    width: int = 64
    batch: int = 64
    rate: float = 0.004
    """AdamW's."""
    muon_rate: float | None = 0.01
    """For the blocks' matrices. Without it AdamW trains everything."""
    activation: str = "relu"

    @property
    def narrow(self) -> bool:
        """A second thread gains nothing on such a model, and stalls it on a busy machine."""
        return self.width <= 128


PRESETS = {
    "laptop": Recipe(Size(3, 2)),
    "paper": Recipe(
        Size(4, 4), steps=1_100_000, width=768, batch=32, rate=5e-5, muon_rate=None, activation="gelu_new"
    ),
}
