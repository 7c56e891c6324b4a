"""Hypotheses for bare answers. The slips are planted by working the problem wrongly, digit by digit."""

from fractions import Fraction
from random import Random

import pytest

from cotscope.analysis.explanations import explain
from cotscope.tasks.add import SUM60
from cotscope.tasks.digits import long_runs, random_digits
from tests.support.graded import graded_trace
from tests.support.replies import asked

TRIALS = 120


def explained(question, answer):
    return explain(*graded_trace(asked(question, f"Answer: {answer}")))


def test_the_round_answer_to_the_sixty_digit_sum_is_a_misreading():
    best = explained(f"What is {SUM60[0]} + {SUM60[1]}?", 10**60).explanations[0]
    assert (best.kind, best.written, best.correct) == ("misread", "8" * 60, SUM60[0])
    assert best.sentence == "exactly what results if the odd 4 and 7 are read as 8s in the first number"
    assert best.rival == "it is rounded to 2 significant digits"


@pytest.mark.parametrize(
    ("question", "answer", "kind", "words"),
    [
        ("4786 + 3597", 8373, "carry", "the carry into column 2 from the right is dropped"),
        ("4123 + 3511", 7734, "carry", "a carry into column 3 from the right is invented"),
        ("4786 + 3597", 7273, "carry", "no carry is added"),
        ("72413 - 38159", 44254, "carry", "the borrow from column 5 from the right is dropped"),
        ("38159 - 72413", -44254, "carry", "the borrow from column 5 from the right is dropped"),
        ("72413 - 38159", 46346, "carry", "smaller digit is taken from its larger"),
        ("47.86 + 35.97", "83.73", "carry", "the carry into column 2 from the right is dropped"),
        ("27764596 - 30205540", 2440944, "sign", "the minus sign is lost"),
        ("4821 * 37", 4858, "operation", "the numbers are added"),
        ("48213 + 7754", 48213, "echo", "the first number is only repeated"),
        ("48213 + 7754", 125753, "misread", "misaligned"),
        ("4821 * 37", 48210, "partial-product", "shifted one place too few"),
        ("5120 + 733 + 9046", 14166, "term", "term 2 is left out"),
        ("48213 * 7754", 373843000, "rounding", "first 6 digits"),
        (
            "48371926 * 90562714",
            4380693638183164,
            "shape",
            "first 6 and last 3 digits are right, the middle 7 wrong; off by 0.000017%",
        ),
        ("4786 + 3597", 8883, "shape", "only digit 2 of 4 is wrong, 8 for 3; off by 6%"),
        ("-120 + 45", -165, "operation", "the second number is subtracted"),
        ("4786 + 3597", "8383.5", "shape", "too high"),
        ("10 / 3", 7, "shape", "too high"),
        ("5 - 5", 7, "shape", "too high"),
        ("How many r's are in strawberry?", 2, "doubled-letter", 'each "rr" is counted once'),
        ("How many r's are in strawberry?", 4, "shape", "1 too many"),
        (f'How many letters are in "{"z" * 48}"?', 50, "round-number", "nearest ten"),
        ("What is the last digit of 111111110?", 1, "misread", "the odd 0 is read like the 1s"),
        ("Repeat these digits exactly: 0077777777712", "007777777712", "digits", "9 sevens becomes 8"),
    ],
)
def test_a_mechanism_or_else_a_shape(question, answer, kind, words):
    best = explained(question, answer).explanations[0]
    assert best.kind == kind and words in best.sentence, best
    assert (best.chance is None) if kind == "shape" else 0 < Fraction(best.chance) < Fraction(1, 4)


def test_the_stated_chance_is_the_share_of_like_answers_that_fit():
    truth = str(4786 + 3597)
    others = [
        truth[:at] + digit + truth[at + 1 :]
        for at in range(4)
        for digit in "0123456789"
        if digit != truth[at]
    ]
    results = [explained("4786 + 3597", other) for other in others]
    fitted = [each.explanations[0] for each in results if each.explanations[0].kind == "carry"]
    assert {Fraction(each.chance) for each in fitted} == {Fraction(len(fitted), len(others))}
    odds = [odds for each in results for odds in each.odds if odds.name == "carry"]
    assert sum(Fraction(each.chance) for each in odds) == pytest.approx(
        sum(each.held for each in odds), abs=0.1
    )


def by_columns(a, b, slip):
    """A sum with the carry into one column turned over."""
    written, carry = "", 0
    for column, (upper, lower) in enumerate(zip(reversed(a), reversed(b), strict=True)):
        carry, digit = divmod(int(upper) + int(lower) + (1 - carry if column == slip else carry), 10)
        written = str(digit) + written
    return int(f"{carry}{written}")


def carry(random, a, b):
    return f"{a} + {b}", by_columns(a, b, random.randrange(1, len(a)))


def smoothed(random, a, b):
    a = long_runs(random, 3 * len(a))
    return f"{a} + {b}", int(a[0] * len(a)) + int(b)


def swapped_in_operand(random, a, b):
    at = random.choice([at for at in range(1, len(a) - 1) if a[at] != a[at + 1]])
    return f"{a} * {b}", int(a[:at] + a[at + 1] + a[at] + a[at + 2 :]) * int(b)


def lost_in_operand(random, a, b):
    at = random.randrange(1, len(a) - 1)
    return f"{a} + {b}", int(a[:at] + a[at + 1 :]) + int(b)


def partial_left_out(random, a, b):
    at = random.choice([at for at in range(1, len(b)) if b[at] != "0"])
    return f"{a} * {b}", int(a) * int(b[:at] + "0" + b[at + 1 :])


def term_left_out(random, a, b):
    c = random_digits(random, len(a))
    return f"{a} + {b} + {c}", int(a) + int(c)


def miswritten(random, a, b):
    truth = str(int(a) * int(b))
    at = random.randrange(1, len(truth) - 1)
    return f"{a} * {b}", truth[:at] + truth[at] * random.choice((0, 2)) + truth[at + 1 :]


def sign_lost(random, a, b):
    return f"{a} - 1{b}", int(f"1{b}") - int(a)


def operands(random):
    size = random.randint(6, 16)
    return random_digits(random, size), random_digits(random, size)


@pytest.mark.parametrize(
    ("plant", "kind"),
    [
        (carry, "carry"),
        (smoothed, "misread"),
        (swapped_in_operand, "misread"),
        (lost_in_operand, "misread"),
        (partial_left_out, "partial-product"),
        (term_left_out, "term"),
        (miswritten, "digits"),
        (sign_lost, "sign"),
    ],
)
def test_a_planted_slip_gets_its_mechanism_first(plant, kind):
    random = Random(plant.__name__)
    kinds = [explained(*plant(random, *operands(random))).explanations[0].kind for _ in range(TRIALS)]
    assert kinds.count(kind) >= 0.97 * TRIALS


@pytest.mark.parametrize("sign", "+-*")
def test_unrelated_wrong_answers_get_no_mechanism(sign):
    """Three or more neighbouring digits of the truth are drawn afresh."""
    random, kinds = Random(sign), []
    for _ in range(2 * TRIALS):
        b, a = sorted(map(int, operands(random)))
        truth = str({"+": a + b, "-": a - b, "*": a * b}[sign])
        width = random.randint(3, len(truth))
        at = random.randint(0, len(truth) - width)
        answer = truth[:at] + random_digits(random, width) + truth[at + width :]
        kinds += [each.kind for each in explained(f"{a} {sign} {b}", answer).explanations[:1]]
    assert kinds.count("shape") >= 0.98 * len(kinds) > TRIALS
