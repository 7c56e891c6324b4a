"""A parser for arithmetic that stands in prose. It reads as far as it can, and never fails loudly."""

from fractions import Fraction

from cotscope.analysis.text import lexicon
from cotscope.analysis.text.passage import Passage
from cotscope.analysis.text.tokens import Kind, Token
from cotscope.analysis.text.tree import Node, branch

MAX_DEPTH = 60

_LONGEST_UNIT = 5
_LONGEST_REMARK = 14
_LONGEST_FILLER = 4
_NUMBER, _WORD, _OPERATOR, _OPEN = Kind.NUMBER, Kind.WORD, Kind.OPERATOR, Kind.OPEN
_END = Token(Kind.NEWLINE, "\n", -1, -1, -1)
_STOPPING = (Kind.PUNCTUATION, Kind.NEWLINE, Kind.RELATION, Kind.CLOSE, Kind.NOTE, Kind.TAG)
_TELLING = lexicon.SCALES | {"mod"}
_PHRASE_STARTS = frozenset(first for first, _ in lexicon.OPERATOR_PHRASES)


class TooDeepError(Exception):
    """Brackets, signs or powers are nested more than MAX_DEPTH deep."""


class Parser:
    """After a successful parse, `at` is the index of the first token that was not used."""

    def __init__(self, passage: Passage) -> None:
        self.text = passage.text
        # The padding lets any rule look a few tokens either way without a bounds check.
        self.tokens = [*passage.tokens, *[_END] * 4]
        self.at = 0
        self.units: list[str] = []
        self.worded = False
        """An operator was a word, so precedence may not be meant."""

    def parse(self, at: int) -> Node | None:
        token, after = self.tokens[at], self.tokens[at + 1]
        if token.kind is _NUMBER and after.kind in _STOPPING:
            self.at = at + 1
            return number(token)
        self.at = at
        return self.sum(0)

    def continuation(self, at: int) -> Node | None:
        """An operator with nothing before it, as in `plus 5` or `× 3`."""
        self.at = at
        token = self.tokens[at]
        return self.sum(0, Node("previous", token, token)) if self.operator()[0] else None

    def sum(self, depth: int, given: Node | None = None) -> Node | None:
        first = self.tokens[self.at]
        if (node := self.product(depth, given)) is None:
            return None
        parts, signs = [node], ["+"]
        while self.tokens[self.at].kind not in _STOPPING:
            back = self.at
            sign, self.at = self.operator()
            if sign not in ("+", "-") or (part := self.product(depth)) is None:
                self.at = back
                break
            parts.append(part)
            signs.append(sign)
        return branch("sum", parts, signs, first, self.tokens[self.at - 1]) if len(parts) > 1 else node

    def product(self, depth: int, given: Node | None = None) -> Node | None:
        first = self.tokens[self.at]
        if (node := given or self.signed(depth)) is None:
            return None
        parts, signs = [node], ["*"]
        while (token := self.tokens[self.at]).kind not in _STOPPING and token.text not in ("+", "-"):
            back = self.at
            sign, self.at = self.operator()
            if not sign and self.multiplies_silently(parts[-1], back):
                sign, self.at = "*", back + (self.tokens[back].text == "of")
            if sign in ("", "+", "-") or (part := self.signed(depth)) is None:
                self.at = back
                break
            parts.append(self.tight_fraction(part, back) if sign == "/" else part)
            signs.append(sign)
        return branch("product", parts, signs, first, self.tokens[self.at - 1]) if len(parts) > 1 else node

    def operator(self) -> tuple[str, int]:
        """The operator that comes next, if any, and where its operand starts."""
        tokens, at = self.tokens, self.at
        token, sign = tokens[at], ""
        if token.kind is _OPERATOR or (token.kind is Kind.BULLET and token.text in "+-"):
            sign = {"%": "mod", "^": ""}.get(token.text, token.text)
            if sign == "/" == tokens[at + 1].text:
                sign, at = "//", at + 1
            if tokens[at + 1].kind is Kind.NEWLINE and sign == "+":
                at += 1
        elif token.kind is _WORD:
            sign = lexicon.OPERATOR_WORDS.get(token.text, "")
            if token.text in _PHRASE_STARTS:
                at += 1
                sign = lexicon.OPERATOR_PHRASES.get((token.text, tokens[at].text), "")
            if token.text in ("x", "less") and tokens[at + 1].kind is not _NUMBER:
                sign = ""
            self.worded |= bool(sign) and token.text != "x"
        if not sign:
            return "", at
        return sign, self.past_fillers(at + 1) if sign == "+" or token.kind is _WORD else at + 1

    def past_fillers(self, at: int) -> int:
        """Skip `the carry of` in `plus the carry of 1`."""
        to = at
        while self.tokens[to].text in lexicon.BEFORE_OPERAND and to < at + _LONGEST_FILLER:
            to += 1
        return to if self.tokens[to].kind is _NUMBER else at

    def multiplies_silently(self, left: Node, at: int) -> bool:
        """`2(3 + 4)`, `2y`, and `20% of 50`."""
        token, before = self.tokens[at], self.tokens[at - 1]
        if token.text == "of":
            is_share = left.form == "percent" or self.tokens[at - 2].text == "/"
            return is_share and self.tokens[at + 1].kind is _NUMBER
        if token.start != before.end:
            return False
        return token.kind is _OPEN or (token.kind is _WORD and len(token.text) == 1)

    def tight_fraction(self, divisor: Node, operator_at: int) -> Node:
        """In `6 ÷ 2/3` the spacing makes the fraction one number."""
        before, operator = self.tokens[operator_at - 1], self.tokens[operator_at]
        if before.end == operator.start or not self.is_fraction(self.at - 1):
            return divisor
        self.at += 2
        below = self.tokens[self.at - 1]
        return branch("product", [divisor, number(below)], "*/", divisor.first, below)

    def is_fraction(self, at: int) -> bool:
        above, bar, below = self.tokens[at : at + 3]
        whole_numbers = above.text.isdigit() and below.text.isdigit()
        return bar.text == "/" and whole_numbers and below.start - above.end == 1

    def is_plain_frac(self, at: int) -> bool:
        first = self.tokens[at]
        if first.kind is not _OPEN or not self.text.startswith("\\", first.start):
            return False
        return (
            "".join("n" if token.text.isdigit() else token.text for token in self.tokens[at : at + 9])
            == "((n)/(n))"
        )

    def signed(self, depth: int) -> Node | None:
        if depth > MAX_DEPTH:
            raise TooDeepError
        sign, after = self.tokens[self.at], self.tokens[self.at + 1]
        if sign.kind is _NUMBER and (after.kind in _STOPPING or after.text in ("+", "-", "*")):
            self.at += 1
            return number(sign)
        if not (sign.text in ("negative", "positive") or (sign.kind is _OPERATOR and sign.text in "+-")):
            return self.power(depth)
        self.at += 1
        inner = self.signed(depth + 1)
        if inner is None or sign.text in ("+", "positive"):
            return inner
        last = self.tokens[self.at - 1]
        if inner.form == "number" and inner.text[0] != "-" and last.kind is not Kind.CLOSE:
            value = None if inner.value is None else -inner.value
            return Node("number", sign, inner.last, value, text=f"-{inner.text}")
        return branch("sum", [inner], "-", sign, last)

    def power(self, depth: int) -> Node | None:
        first = self.tokens[self.at]
        if (base := self.operand(depth)) is None:
            return None
        back, token = self.at, self.tokens[self.at]
        exponent = None
        if token.text == "^":
            self.at += 1
            exponent = self.signed(depth + 1)
        elif token.text in lexicon.POWER_WORDS:
            self.at += 1
            value = lexicon.POWER_WORDS[token.text]
            exponent = Node("number", token, token, value, text=str(value))
        if exponent is None:
            self.at = back
            return base
        return branch("power", [base, exponent], "*^", first, self.tokens[self.at - 1])

    def operand(self, depth: int) -> Node | None:
        token = self.tokens[self.at]
        if token.kind is _NUMBER:
            return self.quantity()
        if token.kind is _OPEN:
            self.at += 1
            inner = self.sum(depth + 1)
            if inner is None or self.tokens[self.at].kind is not Kind.CLOSE:
                return None
            self.at += 1
            if token.end - token.start > 1:  # `\frac` belongs to its fraction.
                inner.first, inner.last = token, self.tokens[self.at - 1]
            return inner
        if token.kind is not _WORD:
            return None
        if token.value is not None:
            self.at += 1
            node = Node("number", token, token, token.value, text=str(token.value))
            if self.tokens[self.at].text != "percent":
                return node
            self.at += 1
            return branch("percent", [node], "%", token, self.tokens[self.at - 1])
        return self.name() if len(token.text) == 1 else None

    def name(self) -> Node | None:
        first = last = self.tokens[self.at]
        after = self.tokens[self.at + 1]
        if after.kind is Kind.SUBSCRIPT or (after.kind is _NUMBER and after.start == first.end):
            last = after
            self.at += 1
        elif after.kind in (_WORD, _NUMBER) and first.text in "ai" and after.text not in lexicon.NOT_UNITS:
            return None
        self.at += 1
        return Node("name", first, last, text=self.text[first.start] + (last.text if last is after else ""))

    def quantity(self) -> Node:
        """A number with whatever belongs to it: dots, a fraction, a per cent sign, a unit or a remark."""
        tokens, token = self.tokens, self.tokens[self.at]
        node = number(token)
        self.at += 1
        after = tokens[self.at]
        if after.kind is Kind.ELLIPSIS and after.start == token.end and "." in token.text:
            self.at += 1
        elif after.kind is _NUMBER and token.text.isdigit() and self.is_fraction(self.at):
            above, _, below = tokens[self.at : self.at + 3]
            if above.value and below.value and above.value < below.value:
                self.at += 3
                part = Node("number", above, below, Fraction(above.value, below.value), text=above.text)
                return branch("sum", [node, part], "++", token, below)
        elif token.text.isdigit() and self.is_plain_frac(self.at):
            # A whole number before a proper \frac is a mixed number.
            back, frac = self.at, self.operand(0)
            if frac and frac.value and 0 < frac.value < 1:
                return branch("sum", [node, frac], "++", token, tokens[self.at - 1])
            self.at = back
        elif after.text == "percent" or (after.text == "%" and tokens[self.at + 1].kind is not _NUMBER):
            self.at += 1
            node = branch("percent", [node], "%", token, after)
        if tokens[self.at].kind in (_WORD, _OPEN) or tokens[self.at].text == "/":
            self.skip_unit()
            self.skip_remark()
        return node

    def skip_unit(self) -> None:
        """Words after a number, where the arithmetic goes on beyond them."""
        tokens, to = self.tokens, self.at
        while to < self.at + _LONGEST_UNIT:
            token = tokens[to]
            is_per = token.text == "/" and tokens[to + 1].kind is _WORD and len(tokens[to + 1].text) > 1
            if not (is_per or self.is_unit(to)):
                break
            to += 1
        if to > self.at and tokens[to - 1].text != "a" and self.goes_on(to + (tokens[to].kind is Kind.CLOSE)):
            self.units += (token.text for token in tokens[self.at : to])
            self.at = to

    def is_unit(self, at: int) -> bool:
        """`ab` in `3ab` and `AD` in `34 AD` are algebra."""
        token = self.tokens[at]
        if token.kind is not _WORD or token.text in lexicon.NOT_UNITS or token.value is not None:
            return False
        if token.text in lexicon.MEASURES or token.text in lexicon.SHORT_WORDS:
            return True
        is_apart = token.start != self.tokens[at - 1].end
        is_plain = token.text.isascii() and not self.text[token.start : token.end].isupper()
        return len(token.text) > 2 and is_apart and is_plain

    def skip_remark(self) -> None:
        """A bracket such as `(the carry)`, where the arithmetic goes on beyond it."""
        tokens, at = self.tokens, self.at
        if tokens[at].kind is not _OPEN:
            return
        if tokens[at].start == tokens[at - 1].end and tokens[at + 1].text not in lexicon.CARRY:
            return
        for to in range(at + 1, at + _LONGEST_REMARK):
            if tokens[to].kind in (_OPEN, Kind.NEWLINE):
                return
            if tokens[to].kind is Kind.CLOSE:
                is_prose = any(token.kind is _WORD and len(token.text) > 2 for token in tokens[at:to])
                # `7 (reduced to 6)` stands for another number.
                is_renewed = tokens[to - 1].kind is _NUMBER and tokens[to - 2].text in (
                    "to",
                    "now",
                    "becomes",
                )
                if is_prose and not is_renewed and self.goes_on(to + 1):
                    self.units += (token.text for token in tokens[at:to] if token.text in _TELLING)
                    self.at = to + 1
                return

    def goes_on(self, at: int) -> bool:
        token, after = self.tokens[at : at + 2]
        if token.text == "^":
            return False  # The power is the unit's.
        if token.kind is _OPERATOR or token.text in lexicon.OPERATOR_WORDS:
            return self.tokens[self.past_fillers(at + 1)].kind is _NUMBER or after.kind is _OPEN
        return token.text in ("=", "≈")


def number(token: Token) -> Node:
    return Node("number", token, token, token.value, text=token.text)
