"""An exact calculator for integers, decimals and fractions. It refuses oversized work before doing it."""

import re
from collections.abc import Callable
from fractions import Fraction

from cotscope.exact import MAX_DIGITS, Exact, from_digits, simplest, to_text

Operation = tuple[Exact, str, Exact, Exact]
"""Left operand, operator, right operand, result."""

MAX_CHARACTERS = 100_000
MAX_DEPTH = 100

_MAX_BITS = MAX_DIGITS * 10 // 3
# Each step costs about the square of its size, so many steps near the size limit are refused as well.
_MAX_WORK = 50 * _MAX_BITS**2
_TOKEN = re.compile(
    r"[1-9][0-9]{0,2}(?:,[0-9]{3})+(?![0-9])(?:\.[0-9]+)?|[0-9]+\.?[0-9]*|\.[0-9]+|\*\*|//|\S"
)
_SPELLINGS = {"×": "*", "·": "*", "÷": "/", "−": "-", "^": "**"}
_BINDING = {"+": 1, "-": 1, "*": 2, "/": 2, "//": 2, "%": 2, "**": 4}
_SIGN_BINDING = 3
_TOO_LARGE = f"the work is too large: numbers are limited to about {MAX_DIGITS:,} digits"


class CalculatorError(ValueError):
    """Worded for the model, which sees it as the tool's reply."""


def calculate(expression: str) -> str:
    return to_text(evaluate(expression))


def operations(expression: str) -> list[Operation]:
    """Each binary operation of the expression, in the order that they are carried out."""
    done: list[Operation] = []
    evaluate(expression, done.append)
    return done


def evaluate(expression: str, observe: Callable[[Operation], None] | None = None) -> Exact:
    if len(expression) > MAX_CHARACTERS:
        raise CalculatorError(f"the expression is longer than {MAX_CHARACTERS:,} characters")
    evaluation = _Evaluation(expression, observe)
    try:
        value = evaluation.expression(0, 0)
    except ZeroDivisionError:
        raise CalculatorError("division by zero") from None
    if evaluation.pending:
        raise _unexpected(evaluation.pending[-1])
    return value


class _Evaluation:
    def __init__(self, expression: str, observe: Callable[[Operation], None] | None) -> None:
        self.observe = observe
        self.pending = [_SPELLINGS.get(token, token) for token in reversed(_TOKEN.findall(expression))]
        self.work = 0

    def expression(self, binding: int, depth: int) -> Exact:
        if depth > MAX_DEPTH:
            raise CalculatorError(f"the expression is nested more than {MAX_DEPTH} deep")
        value = self.operand(depth)
        while self.pending and _BINDING.get(self.pending[-1], 0) > binding:
            operator = self.pending.pop()
            right_binding = _SIGN_BINDING if operator == "**" else _BINDING[operator]
            left, right = value, self.expression(right_binding, depth + 1)
            value = simplest(_apply(operator, left, right))
            self.charge(value)
            if self.observe:
                self.observe((left, operator, right, value))
        return value

    def operand(self, depth: int) -> Exact:
        if not self.pending:
            raise CalculatorError("the expression ends where a number is needed")
        token = self.pending.pop()
        if token in ("+", "-"):
            value = self.expression(_SIGN_BINDING, depth + 1)
            return -value if token == "-" else value
        if token == "(":
            value = self.expression(0, depth + 1)
            if not self.pending:
                raise CalculatorError("a bracket is never closed")
            if (closing := self.pending.pop()) != ")":
                raise _unexpected(closing)
            return value
        literal = token.replace(",", "")
        if not (literal.isascii() and literal.replace(".", "").isdigit()):
            raise _unexpected(token)
        if len(literal) > MAX_DIGITS:
            raise CalculatorError(_TOO_LARGE)
        return from_digits(literal)

    def charge(self, value: Exact) -> None:
        self.work += _bits(value) ** 2
        if _bits(value) > _MAX_BITS or self.work > _MAX_WORK:
            raise CalculatorError(_TOO_LARGE)


def _apply(operator: str, left: Exact, right: Exact) -> Exact:
    match operator:
        case "+":
            return left + right
        case "-":
            return left - right
        case "*":
            return left * right
        case "/":
            return Fraction(left) / right
        case "//":
            return left // right
        case "%":
            return left % right
    return _power(left, right)


def _power(base: Exact, exponent: Exact) -> Exact:
    if exponent.denominator != 1:
        raise CalculatorError("only whole-number exponents have an exact result")
    if (_bits(base) - 1) * abs(exponent.numerator) > _MAX_BITS:
        raise CalculatorError(_TOO_LARGE)
    return Fraction(base) ** exponent.numerator


def _bits(value: Exact) -> int:
    return max(value.numerator.bit_length(), value.denominator.bit_length())


def _unexpected(token: str) -> CalculatorError:
    return CalculatorError(f"unexpected {token[:20]!r}: use numbers, + - * / // % ** and brackets")
