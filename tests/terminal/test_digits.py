from dataclasses import replace
from itertools import pairwise
from random import Random

import pytest

from cotscope.align import align
from cotscope.render.digits import GAP, binary_diff, digit_diff, result_diff
from cotscope.render.lines import plain_text

MARGIN = len("right  ")


def drawn(correct, written, width=80):
    return plain_text(digit_diff(correct, written, align(correct, written), "right", "wrote").lines(width))


@pytest.mark.parametrize(
    ("correct", "written", "rows"),
    [
        ("1234", "1284", ["1234", "1284", "  ^ 3 became 8"]),
        ("12345", "1245", ["12345", "12_45", "  ^ the 3 lost"]),
        ("1245", "12945", ["12_45", "12945", "  ^ the 9 added"]),
        ("12345", "13245", ["12345", "13245", " ^^ 23 became 32"]),
        ("188882", "18882", ["188882", "1888_2", " ^^^^ a run of 4 eights became 3"]),
        ("794387", "794922", ["794387", "794922", "   ^^^ 387 became 922"]),
        ("794387", "715927", ["794387", "715927", " ^^^^", "too low by 78,460"]),
        ("1300", "97.5", ["1300", "  97.5", "^^^^^^", "2 digits before the point, not 4"]),
        ("13", "975000", ["    13", "975000"]),
        (
            "123456789",
            "124456799",
            ["123456789", "124456799", "  ^    ^", "at digit 3, 3 became 4; at digit 8, 8 became 9"],
        ),
    ],
)
def test_each_edit_is_marked_without_colour(correct, written, rows):
    assert [row[MARGIN:] for row in drawn(correct, written).split("\n")] == rows


@pytest.mark.parametrize(
    ("correct", "written", "rows"),
    [
        ("3", "2", ["3", "2", "^ too low by 1"]),
        ("1381076", "1380076", ["1381076", "1380076", "   ^ too low by 1,000"]),
        ("178377", "17837", ["178377", "17837_", "    ^^ a run of 2 sevens became 1"]),
        ("3885", "38", ["3885", "38__", "  ^^ the 85 lost"]),
        ("12.5", "12.75", ["12.5", "12.75", "   ^ too high by 0.25"]),
        ("99120", "101987", [" 99120", "101987", "^^^^^^", "too high by 2,867"]),
    ],
)
def test_two_results_line_up_by_place_value(correct, written, rows):
    lines = result_diff(correct, written, align(correct, written), "right", "wrote").lines(80)
    assert [row[MARGIN:] for row in plain_text(lines).split("\n")] == rows


@pytest.mark.parametrize(
    ("correct", "written", "rows"),
    [
        ("101101", "101001", ["101101", "101001", "   ^", "1 of 6 digits is wrong"]),
        (
            "1010011",
            "10111011",
            ["1010_011", "10111011", "   ^^", "goes wrong from digit 4; 8 digits, not 7"],
        ),
        ("1011", "101", ["1011", "101_", "   ^", "goes wrong from digit 4; 3 digits, not 4"]),
    ],
)
def test_a_wrong_conversion_is_marked_where_it_differs(correct, written, rows):
    lines = binary_diff(correct, written, align(correct, written), "right", "wrote").lines(80)
    assert [row[MARGIN:] for row in plain_text(lines).split("\n")] == rows


def test_a_long_pair_wraps_together_under_a_ruler():
    correct = "1234567890" * 3 + "12"
    assert drawn(correct, correct[:24] + "0" + correct[25:], 30).split("\n") == [
        "       1       10        20",
        "right  12345678901234567890",
        "wrote  12345678901234567890",
        "",
        "               30",
        "right  123456789012",
        "wrote  123406789012",
        "           ^ 5 became 0",
    ]


def slipped(random, digits):
    for _ in range(random.randrange(1, 4)):
        at = random.randrange(len(digits))
        digits = digits[:at] + random.choice(["", "5", "55", digits[at] * 150]) + digits[at + 1 :]
    return digits


def test_no_digit_is_lost_or_misplaced_at_any_width():
    random = Random(1)
    for _ in range(300):
        correct = "".join(random.choices("88888881247", k=random.choice([8, 60, 200])))
        written, width = slipped(random, correct), random.randrange(36, 130)
        assert max(map(len, drawn(correct, written, width).split("\n"))) <= width
        # A wrapped caption could be taken for digits.
        edits = [replace(edit, description="x") for edit in align(correct, written)]
        rows = plain_text(digit_diff(correct, written, edits, "right", "wrote").lines(width)).split("\n")
        above = [row[MARGIN:] for row in rows if row.startswith("right")]
        unruled = [row for row, after in pairwise([*rows, ""]) if not after.startswith("right")]
        below = [row[MARGIN:] for row in unruled if row.startswith("wrote") or row.strip().isdigit()]
        assert "".join(above).replace(GAP, "").replace(" ", "") == correct
        assert "".join(below).replace(GAP, "").replace(" ", "") == written


def test_every_differing_column_has_a_caret_beneath_it():
    random = Random(2)
    checked = 0
    for _ in range(200):
        correct = "".join(random.choices("88888881247", k=200))
        written = slipped(random, correct)
        rows = drawn(correct, written).split("\n")
        for at, row in enumerate(rows if align(correct, written) else ()):
            if row.startswith("right"):
                for column in range(MARGIN, len(row)):
                    if row[column] != rows[at + 1][column]:
                        assert rows[at + 2][column] == "^"
                        checked += 1
    assert checked > 200
