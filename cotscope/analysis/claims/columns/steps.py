"""Small sums in prose and lists, each with what is said of it: its total, the digit written, the carry."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from cotscope.analysis.claims.columns.labels import NO_LABEL, PLACE, Label, labels_in, read_label
from cotscope.analysis.text.asides import is_aside
from cotscope.analysis.text.patterns import OPERATOR, WHOLE, Match, Words, pattern
from cotscope.analysis.text.scanning import whole
from cotscope.analysis.text.tokens import Token

CARRY = "carry|carried|carrying|carryover|carries"

_SIGN = r"\+|plus|\*|times"
_VERB = "=|→|is|equals?|gives?|giving|makes?|making|gets?|yields|becomes|totals"
_VALUE = rf"(?: us|it|to|a|total|of|equal|: )*+ (?P<value> {WHOLE} )"
_REMARK = r"\( (?! \+|plus ) (?: [0-9]+ )? [a-z][^\s]* (?: [^\s()=]+ ){0,16}+ \)"
_OPERAND = (
    rf"{WHOLE}|nothing (?: {_REMARK} | {CARRY}|{PLACE}s?|we|that|over|from|before|earlier|\) | - over )*+"
)
_LEAD = rf"(?: {CARRY}|the|a|our|previous|over|of|in|\(|: | - over ){{0,6}}+"
_MORE = rf"(?: ,|\( )? {_SIGN} {_LEAD} {_OPERAND}"
_SUM = pattern(
    rf"(?: are|add|adding|digits|:|\( {_OPERAND} and {_OPERAND} | {_OPERAND} {_MORE} ) (?: {_MORE} )*+"
)
_TERM = pattern(rf"(?: (?P<sign> {_SIGN} ) {_LEAD} )? (?= (?P<value> [^\s]+ ) ) {_OPERAND}")
_MUTTERED = pattern(rf", (?P<value> {WHOLE} ) (?= [.,\n] )")
_RESULT = pattern(rf"(?: ,|which|that|:|\n ){{0,3}} {_VERB} {_VALUE}")
_LATE_RESULT = pattern(rf"(?: gives|get|makes|yields | sum|total (?: is|=|: )? ) {_VALUE} (?! {OPERATOR} )")
_WITH_CARRY = pattern(
    rf"""(?: add|adding|plus|\+|with|including (?: the|that|in )* | and the ) {CARRY} (?: -|over )*+
    (?: (?: of )? [0-9] )?+ (?: ,|we|this|which|{_VERB} )*+ {_VALUE} (?! {OPERATOR} )"""
)
_WRITTEN = pattern(
    rf"""(?: write|writes|writing|put|keep | [.,(\n→]|result digit ) (?: down|the|a|digit|is|:|= )*
    (?P<value> {WHOLE} ) (?! {_SIGN}|is )"""
)
_CARRY_OUT = pattern(
    rf"""(?P<inward> (?: add|adding|plus|\+|including|from|previous|no|not|don't|without | with the )
    (?: [a-z]+ ){{0,2}}? )? carry|carrying|carryover (?: over|out|the|a|another|other|is|of|-|:|= )*+
    (?: (?P<value> {WHOLE} ) )?+ (?! {_VERB}|{OPERATOR}|from|in|was|\( )"""
)
_CARRY_WORD = pattern(CARRY)
_ELISION = pattern(r"\.\.\.|each|all|same|similarly|likewise|continu[a-z]+|repeats?|until|pattern")
_FURTHEST = 60
"""How many tokens before or after a sum may be about it."""
_MOST_LINES_AFTER = 4


@dataclass(frozen=True, slots=True, eq=False)
class Operand:
    token: Token
    value: int
    multiplies: bool = False
    """The sign before it is ×."""
    carried: bool = False
    """It is called a carry."""


@dataclass(frozen=True, slots=True, eq=False)
class Step:
    """A sum that may be a column's. Whether it is one is settled against the operands."""

    terms: list[Operand]
    label: Label = NO_LABEL
    result: Token | None = None
    with_carry: Token | None = None
    """The total after `adding the carry gives`."""
    written: Token | None = None
    carry_out: Token | None = None
    mentions_carry: bool = False
    """A carry into the column is spoken of, so the result may hold one that the terms do not show."""
    announces_carry: bool = False
    after_elision: bool = False
    """Words such as `and so on` come before it, so columns may have been passed over on purpose."""

    @property
    def is_product(self) -> bool:
        return any(term.multiplies for term in self.terms)

    @property
    def last(self) -> Token:
        return self.with_carry or self.result or self.terms[-1].token


def value_of(terms: Sequence[Operand]) -> int:
    total = product = 0
    for term in terms:
        total, product = (total, product * term.value) if term.multiplies else (total + product, term.value)
    return total + product


def spelt(terms: Sequence[Operand]) -> str:
    return " ".join(f"{'×' if term.multiplies else '+'} {term.value}" for term in terms)[2:]


def read_terms(words: Words, start: int, end: int) -> list[Operand]:
    terms = []
    for match in _TERM.finditer(words.text, start, end):
        token, is_carry = words.first(match, "value"), bool(_CARRY_WORD.search(match[0]))
        terms.append(Operand(token, whole(token) or 0, match["sign"] in (" *", " times"), is_carry))
    return terms


def opens_sum(words: Words, offset: int) -> bool:
    return _SUM.match(words.text, offset) is not None


def read_steps(words: Words) -> Iterator[Step]:
    text, done = words.text, 0
    sums = list(_SUM.finditer(text))[::-1]
    while sums:
        sum_ = sums.pop()
        terms, result = read_terms(words, *sum_.span()), _RESULT.match(text, sum_.end())
        if result is None and sum_.start() < done:
            # As in `17, plus 1, 18`, where the last result opens the sum.
            result = _MUTTERED.match(text, sum_.end())
        end = (result or sum_).end()
        # In `7 + 5 + 1 = 12 + 1 = 13`, what follows the sign is the same sum again, or a part of it.
        while result and sums and sums[-1].start() < end and _is_restarted(words, terms, sums[-1]):
            again = sums.pop()
            is_whole = value_of(read_terms(words, *again.span())) == value_of(terms)
            result = _RESULT.match(text, again.end()) if is_whole else None
            end = (result or again).end()
        step = Step(terms, result=words.first(result, "value") if result else None)
        step, said_to = _with_tail(words, step, end, sums[-1].start() if sums else len(text))
        if (step.result or step.written or end > sum_.end()) and not _is_part(words, sum_):
            lead = max(min(done, sum_.start()), words.offsets[max(0, words.index(sum_.start()) - _FURTHEST)])
            yield replace(
                step,
                label=read_label(words, list(labels_in(words, lead, sum_.end()))),
                mentions_carry=bool(step.with_carry or _CARRY_WORD.search(text, lead, sum_.end())),
                after_elision=bool(_ELISION.search(text, lead, sum_.start())),
            )
            done = said_to
        elif max(term.value for term in terms) > 9:
            # Operands are set out, so what came before was about other work.
            done = end


def _is_restarted(words: Words, terms: list[Operand], again: Match) -> bool:
    made, later = value_of(terms), read_terms(words, *again.span())
    parts = {term.value for term in terms} | {
        value_of(terms[:end]) for end in range(2, len(terms[:_FURTHEST]))
    }
    return later[0].value != made and (later[0].value in parts or value_of(later) == made)


def _is_part(words: Words, sum_: Match) -> bool:
    """It follows a sign. `carry + 4 + 6` is read from its first number all the same."""
    sign, subject = [*words.before(sum_.start(), 2), ""][:2]
    return sum_[0][1].isdigit() and sign in "+-*/^" and not _CARRY_WORD.match(f" {subject}")


def _with_tail(words: Words, step: Step, start: int, end: int) -> tuple[Step, int]:
    """The step with what is said after it, and the offset at which that ends."""
    text, index = words.text, words.index(start)
    near = words.tokens[index : index + _FURTHEST]
    stop = bisect_right(near, step.last.line + _MOST_LINES_AFTER, key=lambda token: token.line)
    end = min(end, words.offsets[index + stop])
    end = next((label.start() for label in labels_in(words, start, end)), end)
    made = value_of(step.terms)
    written = _asserted(words, _WRITTEN.search(text, start, end), made % 10)
    late = (_WITH_CARRY if step.result else _LATE_RESULT).search(
        text, start, written.start() if written else end
    )
    if late and len(late["value"]) <= max(len(term.token.text) for term in step.terms) + 3:
        total, start = words.first(late, "value"), late.end()
        step = replace(step, with_carry=total) if step.result else replace(step, result=total)
    carries = _CARRY_OUT.finditer(text, start, end)
    if carry := _asserted(words, next((each for each in carries if not each["inward"]), None), made // 10):
        amount = words.first(carry, "value") if carry["value"] else None
        step, start = replace(step, announces_carry=True, carry_out=amount), carry.end()
    if written and len(written["value"]) <= len(step.last.text) + 1 + step.announces_carry:
        step, start = replace(step, written=words.first(written, "value")), max(start, written.end())
    return step, start


def _asserted(words: Words, match: Match | None, due: int) -> Match | None:
    """`Is it carry 5?` and `I would write 7` put nothing down. What is due may stand either way."""
    if match is None or match["value"] == f" {due}":
        return match
    return None if is_aside(words.passage, words.matched(match)[-1].start) else match
