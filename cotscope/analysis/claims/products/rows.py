"""Numbers set one under another, over a rule and a result."""

import re
from dataclasses import dataclass

from cotscope.analysis.text.lexicon import CARRY
from cotscope.analysis.text.passage import Passage
from cotscope.analysis.text.scanning import at, cues, whole
from cotscope.analysis.text.tokens import Kind, Token
from cotscope.exact import MAX_DIGITS, Exact, from_digits
from cotscope.trace import Span

_RULES = ("---", "___", "===", "───", "━━━", "———", "\\hline", "\\cline", "\\underline")
_RULED = re.compile(
    r"[0-9][^a-z0-9]{0,40}?(?:---|___|===|───|━━━|———|\\[hc]line)|\\underline\{[^a-z}]{0,12}(?:\\times)?[^a-z}]{0,12}[0-9]"
)
_UNDERLINE = re.compile(r"\\underline\{[^{}\n]*+(?:\{[^{}]*+\}[^{}\n]*+)?\Z")
_REMARKS = cues("( ← → < — this")


@dataclass(frozen=True, slots=True)
class Row:
    text: str
    """Without its sign or spacing."""
    span: Span
    sign: str = ""
    noted: tuple[int, ...] = ()
    """The factors in its remark, as in `(1234 × 60)`."""

    @property
    def value(self) -> Exact:
        return from_digits(self.text)

    @property
    def digits(self) -> int:
        """Its value with the point taken out."""
        return int(from_digits(self.text.replace(".", "")))

    @property
    def signed(self) -> Exact:
        return -self.value if self.sign == "-" else self.value


Tiers = list[list[Row]]
"""The rows between rules. Long multiplication has three: factors, partial products and the product."""


def read_stacks(passage: Passage) -> list[Tiers]:
    if not (any(mark in passage.lowered for mark in _RULES) and _RULED.search(passage.lowered)):
        return []
    stacks: list[Tiers] = [[[]]]
    for line in passage.lines:
        tiers = stacks[-1]
        if Kind.RULE in [token.kind for token in line[:2]]:
            tiers += [[]] if tiers[-1] else []
            line = line[1:] if line[0].kind is Kind.RULE else line[2:]
        is_ruled_off = bool(line) and line[-1].kind is Kind.RULE
        line = line[:-1] if is_ruled_off else line
        if not line or (tiers == [[]] and any(token.text in CARRY for token in line)):
            continue
        if row := _row(passage, line):
            tiers[-1].append(row)
            if is_ruled_off or _UNDERLINE.search(passage.text, max(0, row.span.start - 40), row.span.start):
                tiers.append([])
        elif tiers[0]:
            stacks.append([[]])
    filled = ([tier for tier in tiers if tier] for tiers in stacks)
    return [tiers for tiers in filled if len(tiers) > 1 and len(tiers[0]) > 1]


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
    first, times, second, after = (at(remark, index) for index in range(1, 5))
    is_noted = times.text in ("*", "x", "times") and after.kind is not Kind.OPERATOR
    noted = (whole(first) or 0, whole(second) or 0) if is_noted and whole(first) and whole(second) else ()
    return Row(text, passage.span(numbers[0], numbers[-1]), sign if start else "", noted)
