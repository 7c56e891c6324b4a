"""The axes of a sweep, as users write them."""

import re
from collections.abc import Iterable

from cotscope.errors import UsageError

MOST_SIZES = 10_000

_NUMBER = "([1-9][0-9]{0,8})"
_RANGE = re.compile(rf"{_NUMBER}(?:(?:\.\.|[-–:]){_NUMBER}(?::([x*]?){_NUMBER})?)?")


def axis(flag: str, given: str | Iterable[str] | None) -> tuple[str, ...]:
    """The distinct values of a flag that may be repeated, and may hold a list with commas."""
    texts = [given] if isinstance(given, str) else list(given or ())
    values = [value.strip() for text in texts for value in text.split(",") if value.strip()]
    if texts and not values:
        raise UsageError(f"{flag} needs a name, not '{texts[0]}'. --help lists some.")
    return tuple(dict.fromkeys(values))


def sizes(given: str | Iterable[str] | None) -> tuple[int, ...]:
    return tuple(dict.fromkeys(size for text in axis("--size", given) for size in _expand(text)))


def _expand(text: str) -> Iterable[int]:
    match = _RANGE.fullmatch(text.replace(" ", ""))
    if not match:
        raise UsageError(
            f"'{text}' is not a size. Write, for example, 10,20,40 or 1..8 or 10..60:10 or 4..128:x2."
        )
    low, high, step = int(match[1]), int(match[2] or match[1]), int(match[4] or 1)
    if low > high:
        raise UsageError(f"The range {text} runs backwards. Put the smaller size first.")
    if match[3]:
        if step == 1:
            raise UsageError(f"The range {text} never grows. Multiply by 2 or more.")
        return [size for power in range(high.bit_length()) if (size := low * step**power) <= high]
    if (high - low) // step >= MOST_SIZES:
        raise UsageError(
            f"The range {text} holds over {MOST_SIZES:,} sizes. Give it a step, as in 10..60:10."
        )
    return range(low, high + 1, step)
