"""What each call asks for, and the number that came back."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from cotscope.analysis.claims.tools import cues
from cotscope.analysis.claims.tools.arguments import Argument
from cotscope.analysis.claims.tools.calls import Call, calls
from cotscope.analysis.claims.tools.formulas import Formula, read_formula
from cotscope.analysis.claims.tools.mentions import Mention, read_mentions
from cotscope.analysis.claims.tools.programs import read_program
from cotscope.analysis.facts import Facts, fact
from cotscope.analysis.text.numbers import magnitude, places_of, unit
from cotscope.calculator import CalculatorError, evaluate
from cotscope.exact import Exact, from_digits
from cotscope.tools import TOOLS
from cotscope.trace import Span

_LONGEST_WRAPPING = 60
_FLOAT_DIGITS = 12
_FRACTION = re.compile(r"-?\d+/\d+")


@dataclass(frozen=True, slots=True)
class Returned:
    """The one number of a result, with its sign."""

    span: Span
    text: str
    value: Exact


@dataclass(frozen=True, slots=True)
class Request:
    numbers: tuple[Mention, ...] = ()
    """The operands of arithmetic, or a program's literals."""
    texts: tuple[Argument, ...] = ()
    """Every other argument, or a program's strings."""
    formula: Formula | None = None
    returned: Returned | None = None
    due: Exact | None = None
    """What it should have returned. Known only for a calculator and for cotscope's own tools."""
    holds: bool | None = None
    """Whether the result is what the arguments give. False only where `due` is known."""


@fact
def requests(facts: Facts) -> dict[Call, Request]:
    return {call: _checked(call, _read(facts, call)) for call in calls(facts)}


def _read(facts: Facts, call: Call) -> Request:
    returned = _returned(facts, call)
    if call.code and (program := read_program(call.code)):
        return Request(program.numbers, program.strings, program.printed, returned)
    if len(call.arguments) == 1:
        is_calculator = bool(cues.CALCULATOR.fullmatch(call.name))
        if formula := read_formula(call.arguments[0], is_calculator):
            # Tools differ on these signs.
            is_known = is_calculator and not re.search("[%^]|//", formula.template)
            is_known &= not cues.PROSE.search(call.output)
            return Request(formula.operands, (), formula, returned, formula.value if is_known else None)
    if returned and (formula := _of_separate_operands(call.arguments, returned)):
        return Request(formula.operands, (), formula, returned)
    return Request((), call.arguments, None, returned, _own_tool_gives(facts, call))


def _of_separate_operands(arguments: Sequence[Argument], returned: Returned) -> Formula | None:
    """Such as `add(a, b)`. The result shows what the tool does, since its name cannot be relied on."""
    numeric = [argument for argument in arguments if re.fullmatch(r"\d+(?:\.\d+)?", argument.text)]
    if len(numeric) < max(2, len(arguments) - 1) or returned.value in (0, 1):
        return None
    operands = tuple(Mention(argument.span, argument.text, "number") for argument in numeric)
    formulas = (Formula(f" {sign} ".join(["{}"] * len(operands)), operands) for sign in "+*-/")
    return next((formula for formula in formulas if formula.value == returned.value), None)


def _own_tool_gives(facts: Facts, call: Call) -> Exact | None:
    settings = facts.trace.settings
    if call.name not in TOOLS or call.name == "calculator" or (settings and settings.own_tools):
        return None
    try:
        return from_digits(TOOLS[call.name].call(facts.trace.text(call.span)))
    except ValueError:
        return None


def _returned(facts: Facts, call: Call) -> Returned | None:
    if call.result is None or call.refused:
        return None
    text, result = facts.trace.messages[call.result.message].content, call.result
    if _FRACTION.fullmatch(fraction := call.output.strip()):
        start = result.start + call.output.index(fraction)
        try:
            return Returned(
                replace(result, start=start, end=start + len(fraction)), fraction, evaluate(fraction)
            )
        except CalculatorError:
            return None
    if (equals := call.output.rfind(" = ")) >= 0 and "\n" not in call.output.strip():
        result = replace(result, start=result.start + equals + 3)
    mentions = read_mentions(text, result)
    only, second = next(mentions, None), next(mentions, None)
    if only is None or second or (value := only.value) is None:
        return None
    span = only.span
    wrapping = text[result.start : span.start] + text[span.end : result.end]
    if len(wrapping) > _LONGEST_WRAPPING or re.search(r"[*/^+%]|\w\(|\b[Ij]\b", wrapping):
        return None
    if text[result.start : span.start].endswith("-"):
        return Returned(replace(span, start=span.start - 1), f"-{only.text}", -value)
    return Returned(span, only.text, value)


def _checked(call: Call, request: Request) -> Request:
    formula, returned = request.formula, request.returned
    due = formula.value if formula and request.due is None else request.due
    if returned is None or due is None or call.may_be_rounded:
        return request
    # It may round to the places that it shows, and may work in floating point.
    error, operands = magnitude(returned.value - due), formula.operands if formula else ()
    places = places_of(returned.text.removesuffix(".0")) if "e" not in returned.text else 0
    is_float = formula and ("/" in formula.template or any("." in each.text for each in operands))
    largest = max([magnitude(due), *(each.value or 0 for each in operands)]) if is_float else 0
    is_rounded = due.denominator != 1 and error < unit(places)
    agrees = not error or is_rounded or error * 10**_FLOAT_DIGITS < largest
    return replace(request, holds=True if agrees else None if request.due is None else False)
