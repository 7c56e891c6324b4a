"""Seeded: a fault planted in sound column work is found on its line, and sound work draws no finding."""

import re
from random import Random

import pytest

from cotscope.analysis.pipeline import diagnose_trace
from tests.support.marked import reply_to
from tests.support.traces import FIRST, SECOND
from tests.support.worked_columns import (
    ADDITION_STYLES,
    MULTIPLICATION_STYLES,
    SUBTRACTION_STYLES,
    marked_lines,
    worked_addition,
    worked_multiplication,
    worked_subtraction,
)

KINDS = {
    None: set(),
    "misread": {"miscopy"},
    "carry in": {"carry"},
    "sum": {"arithmetic", "carry"},
    "digit": {"carry"},
    "carry out": {"carry"},
    "assembly": {"assembly"},
    "skip": {"omission"},
}
# These write a column's digit or its total, but not both.
ONE_NUMBER = ("bare", "digit and carry")


def number(random, digits):
    return random.randrange(10 ** (digits - 1), 10**digits)


def assert_found(question, marked, fault, exactly=True):
    reply, lines = marked_lines(marked)
    diagnosis = diagnose_trace(reply_to(question, reply))
    found = [(each.kind, reply.count("\n", 0, each.span.start)) for each in diagnosis.findings]
    assert len(found) == (fault is not None), (question, reply, found)
    for kind, line in found:
        assert line in lines, (question, reply, found)
        assert kind in KINDS[fault] or not exactly, (question, reply, found)
        assert diagnosis.findings[0].root == (diagnosis.outcome == "wrong")
    return diagnosis


def ask(numbers):
    return f"What is {' + '.join(map(str, numbers))}?"


@pytest.mark.parametrize("fault", [each for each in KINDS if each != "skip"])
@pytest.mark.parametrize("style", ADDITION_STYLES)
def test_addition(style, fault):
    if style in ONE_NUMBER and fault in ("digit", "sum"):
        fault = None
    random = Random(f"{style} {fault}")
    for digits, rows in ((4, 2), (12, 4), (60, 2)):
        numbers = [number(random, digits) for _ in range(rows)]
        reply = worked_addition(numbers, style, random, fault, at=random.randrange(1, digits - 1))
        diagnosis = assert_found(ask(numbers), reply, fault, exactly=rows == 2 and fault != "misread")
        assert len(diagnosis.steps) >= digits


@pytest.mark.parametrize("style", ADDITION_STYLES)
def test_a_skipped_column_is_one_finding_though_all_later_columns_are_out_of_place(style):
    random = Random(style)
    numbers = [int("13579" * 11 + "24686"), int("2468" * 15)]
    assert_found(
        ask(numbers), worked_addition(numbers, style, random, "skip", random.randrange(2, 50)), "skip"
    )


@pytest.mark.parametrize("fault", [None, "misread", "carry in", "assembly"])
@pytest.mark.parametrize("width", [3, 5, 10])
def test_addition_in_chunks(width, fault):
    random = Random(f"{width} {fault}")
    for style in ("numbered", "latex", "table"):
        numbers = [number(random, 60), number(random, 60)]
        assert_found(
            ask(numbers), worked_addition(numbers, style, random, fault, random.randrange(1, 5), width), fault
        )


@pytest.mark.parametrize("style", ADDITION_STYLES)
def test_long_runs_of_one_digit_keep_their_columns(style):
    numbers, random = [int(FIRST), int(SECOND)], Random(0)
    assert_found(ask(numbers), worked_addition(numbers, style, random), None)
    unseen = worked_addition(numbers, style, random, "misread", at=40)
    finding = assert_found(ask(numbers), unseen, "misread").findings[0]
    assert (finding.written, finding.correct, finding.mends_answer) == ("8", "4", True)


@pytest.mark.parametrize("style", SUBTRACTION_STYLES)
def test_sound_subtraction_draws_no_finding(style):
    random = Random(style)
    for digits in (5, 60):
        top, bottom = number(random, digits - 1) + 5 * 10 ** (digits - 1), number(random, digits - 1)
        assert_found(f"What is {top} - {bottom}?", worked_subtraction(top, bottom, style), None)


@pytest.mark.parametrize("fault", [None, "misread", "carry in", "sum", "assembly"])
@pytest.mark.parametrize("style", MULTIPLICATION_STYLES)
def test_multiplication_digit_by_digit(style, fault):
    random = Random(f"{style} {fault}")
    for digits in (4, 12):
        first, second = number(random, digits), int("".join(random.choices("23456789", k=3)))
        reply = worked_multiplication(first, second, style, random, fault, random.randrange(1, digits - 1))
        assert_found(f"What is {first} * {second}?", reply, fault, exactly=False)


REFORMATTINGS = {
    "bold": lambda text: re.sub(r"= (\d+)", r"= **\1**", text),
    "inline maths": lambda text: re.sub(r"(\d+ \+ \d+ \+ \d+ = \d+)", r"$\1$", text),
    "no spaces": lambda text: text.replace(" + ", "+").replace(" = ", "="),
    "separators": lambda text: re.sub(r"\d{7,}", lambda match: f"{int(match[0]):,}", text),
    "CRLF": lambda text: text.replace("\n", "\r\n"),
}


@pytest.mark.parametrize("reformat", REFORMATTINGS.values(), ids=REFORMATTINGS)
@pytest.mark.parametrize("fault", [None, "misread", "assembly"])
def test_reformatting_changes_no_verdict(fault, reformat):
    random = Random(str(fault))
    for style in ("prose", "numbered", "fields"):
        numbers = [number(random, 20), number(random, 20)]
        assert_found(
            ask(numbers), reformat(worked_addition(numbers, style, random, fault, 7)), fault, exactly=False
        )
