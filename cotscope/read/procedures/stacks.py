"""Numbers set one under another, over a rule and a result."""

from dataclasses import dataclass, field

from cotscope.exact import MAX_DIGITS, Exact, from_digits
from cotscope.read.procedures.cues import cues
from cotscope.read.procedures.small_sums import CARRY_WORDS
from cotscope.read.tokens import Kind, Passage, Token
from cotscope.trace import Span

_REMARKS = cues("( ← → < — this")


@dataclass(frozen=True, slots=True)
class Row:
    text: str
    """Without its sign or spacing."""
    span: Span
    sign: str = ""
    remark: tuple[Token, ...] = ()

    @property
    def value(self) -> Exact:
        return from_digits(self.text)

    @property
    def signed(self) -> Exact:
        return -self.value if self.sign == "-" else self.value


@dataclass(slots=True)
class Stack:
    tiers: list[list[Row]] = field(default_factory=lambda: [[]])
    """The rows between rules. Long multiplication has three: factors, partial products and the product."""


def read_stacks(passage: Passage) -> list[Stack]:
    stacks = [Stack()]
    for line in passage.lines:
        tiers = stacks[-1].tiers
        ruled = [token.kind for token in line[:2]].count(Kind.RULE)
        if ruled:
            if tiers[-1]:
                tiers.append([])
            line = line[2:] if line[0].kind is not Kind.RULE else line[1:]
        if not line or (
            any(token.text in CARRY_WORDS for token in line) and len(tiers) == 1 and not tiers[0]
        ):
            continue
        if row := _row(passage, line):
            tiers[-1].append(row)
        elif tiers[0]:
            stacks.append(Stack())
    for stack in stacks:
        stack.tiers = [tier for tier in stack.tiers if tier]
    return [stack for stack in stacks if len(stack.tiers) > 1 and len(stack.tiers[0]) > 1]


def _row(passage: Passage, line: list[Token]) -> Row | None:
    sign = {"x": "*", "=": ""}.get(line[0].text, line[0].text)
    start = 1 if sign in ("+", "-", "*", "") else 0
    end = start
    while end < len(line) and line[end].kind is Kind.NUMBER:
        end += 1
    numbers, remark = line[start:end], line[end:]
    # Crosses may hold the places by which a partial product is shifted.
    blanks = len(remark.pop(0).text) if remark and not remark[0].text.strip("x_") else 0
    if not numbers or (remark and remark[0].text not in _REMARKS):
        return None
    text = "".join(token.text for token in numbers) + "0" * blanks
    if len(text) > MAX_DIGITS or not text.replace(".", "", 1).isdigit():
        return None
    return Row(text, passage.span(numbers[0], numbers[-1]), sign if start else "", tuple(remark))
