import json
from fractions import Fraction
from random import Random

import pytest

from cotscope.calculator import CalculatorError, calculate, evaluate
from cotscope.exact import from_digits, to_text
from cotscope.tools import TOOLS, answer_call
from cotscope.trace import ToolCall
from tests.support.traces import FIRST, SECOND


@pytest.mark.parametrize(
    ("expression", "result"),
    [
        (f"{FIRST} + {SECOND}", "999999999999999999959999999999999999999999999999990000000000"),
        ("0.1 + 0.2", "0.3"),
        ("0.12345678901234567890123456789012 * 1", "0.12345678901234567890123456789012"),
        ("1/3 + 1/6", "0.5"),
        ("1/3", "1/3"),
        ("-1/8", "-0.125"),
        ("2 + 3 * 4", "14"),
        ("10 - 3 - 2", "5"),
        ("-2**2", "-4"),
        ("2**3**2", "512"),
        ("2^-2 * 3", "0.75"),
        ("-7 // 2", "-4"),
        ("17 % 5", "2"),
        ("1,234,567 − 7 × (2 ÷ .5)", "1234539"),
        ("007 + 1.", "8"),
        ("(-1) ** (10**100 + 1)", "-1"),
        pytest.param("9" * 6000 + " + 1", "1" + "0" * 6000, id="past the interpreter's digit limit"),
        pytest.param(" + ".join(["1"] * 20_000), "20000", id="many terms"),
    ],
)
def test_results_are_exact(expression, result):
    assert calculate(expression) == result


@pytest.mark.parametrize(
    ("expression", "complaint"),
    [
        ("9**9**9", "too large"),
        ("(1/3) ** -(10**9)", "too large"),
        pytest.param("9" * 20_001, "too large", id="long literal"),
        pytest.param("10**19000" + " + 1" * 1000, "too large", id="many large steps"),
        pytest.param("1+" * 60_000, "longer than", id="long expression"),
        pytest.param("(" * 500 + "1" + ")" * 500, "nested", id="brackets"),
        pytest.param("-" * 500 + "1", "nested", id="signs"),
        ("1/0", "division by zero"),
        ("0 ** -1", "division by zero"),
        ("2 ** 0.5", "whole-number"),
        ("", "ends where"),
        ("(1 + 2", "never closed"),
        ("1 2", "unexpected '2'"),
        ("1,5 + 1", "unexpected ','"),
        ("0,125", "unexpected ','"),
        ("1_0", "unexpected '_'"),
        ("8.89e59", "unexpected 'e'"),
        ("٣ + 1", "unexpected '٣'"),
        ("abs(1)", "unexpected 'a'"),
    ],
)
def test_refusals_name_the_cause(expression, complaint):
    with pytest.raises(CalculatorError, match=complaint):
        calculate(expression)


def test_written_results_read_back_as_the_same_value():
    random = Random(1)
    for _ in range(300):
        denominator = random.choice([1, 2 ** random.randrange(90) * 5 ** random.randrange(90), 21])
        value = Fraction(random.randint(-(10**70), 10**70), denominator)
        text = to_text(value)
        assert Fraction(text) == evaluate(text) == value
        assert "/" in text or from_digits(text) == value


@pytest.mark.parametrize(
    ("name", "arguments", "reply"),
    [
        ("calculator", f'{{"expression": {FIRST}}}', FIRST),
        ("calculator", '{"expression": "1 +', "Error: the arguments are not valid JSON"),
        ("calculator", "[]", 'Error: the arguments must be a JSON object with the string "expression"'),
        ("abacus", "{}", f"Error: there is no tool 'abacus'; available: {', '.join(TOOLS)}"),
        ("count_characters", {"text": "StRawberry", "character": "r"}, "3"),
        (
            "count_characters",
            {"text": "a", "character": ""},
            'Error: "character" must be exactly one character',
        ),
        ("count_words", {"text": "The cat, the theme; THE end", "word": "the"}, "3"),
        ("digit_at", {"sequence": "1,234", "position": 2}, "2"),
        ("digit_at", {"sequence": "1,234", "position": "-1"}, "4"),
        (
            "digit_at",
            {"sequence": "12", "position": "0"},
            'Error: "position" must be from 1 to 2, or negative to count from the end',
        ),
    ],
)
def test_every_call_gets_a_reply(name, arguments, reply):
    text = arguments if isinstance(arguments, str) else json.dumps(arguments)
    message = answer_call(ToolCall("c1", name, text), list(TOOLS))
    assert (message.content, message.tool_call_id) == (reply, "c1")
    assert message.is_error == reply.startswith("Error")
