"""Judging an answer by its key, and an attempt by how it ended."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from cotscope.analysis.grading import formulas, symbolic
from cotscope.trace import Message
from tests.support.graded import graded
from tests.support.replies import called

WITHOUT_ALGEBRA = [
    ("4815", "$4,815.00", "correct"),
    ("4,815", "4815", "correct"),
    ("0.5", "1/2", "correct"),
    ("1e-05", "0.00001", "correct"),
    ("321456789", "321459999", "wrong"),
    ("0.1234567", "0.1234568", "wrong"),
    ("12.5", "13", "wrong"),
    ("12.345", "12.35", "wrong"),
    ("21/2", "2 1/2", "wrong"),
    ("806892856667725.2", "806892856667725.1", "wrong"),
    ("1.2345678901234568e+24", "1234567890123456789012346", "correct"),
    ("0.30000000000000004", "0.3", "correct"),
    ("0.36363636363636365", "4/11", "correct"),
    ("0.33", "1/3", "unknown"),
    ("1/3", "0.333", "correct"),
    ("25%", "0.25", "correct"),
    ("0.25", "25%", "correct"),
    ("25", "25 percent", "correct"),
    ("25", "0.25", "wrong"),
    ("5 cm", "5 centimetres", "correct"),
    ("5 cm", "50 mm", "unknown"),
    (r"90^\circ", "90 degrees", "correct"),
    ("2.5", "2,5", "correct"),
    ("1024", "2^{10}", "correct"),
    ("64", r"\pm 64", "wrong"),
    ("3", "(3, 4)", "wrong"),
    ("3", "3 or 4", "unanswered"),
    ("3", r"\text{no solution}", "wrong"),
    ("three", "3", "correct"),
    ("She sells 9 eggs at $2.\n#### 18", "18", "correct"),
    (r"So it is $9 \cdot 2 = \boxed{18}$.", "19", "wrong"),
    ("She sells 9 eggs at $2 each, and so she makes $18 a day.", "18", "unknown"),
    ("(1, 2)", "(2, 1)", "wrong"),
    ("(1, 2)", "(x, y) = (1, 2.0)", "correct"),
    ("(0.1234567, 1)", "(0.1234568, 1)", "wrong"),
    ("[1, 2)", "[1, 2]", "wrong"),
    (r"\left(3, \infty\right)", "(3, ∞)", "correct"),
    (r"(3, \infty)", "x > 3", "correct"),
    (r"[3, \infty)", "x > 3", "wrong"),
    (r"x \le 3", r"(-\infty, 3]", "correct"),
    ("(-1, 3]", r"-1 < x \le 3", "correct"),
    ("n > 2", r"n \ge 3", "unknown"),
    ("1/6", r"0.1\overline{6}", "correct"),
    ("1/3", r"0.\overline{33}", "correct"),
    ("1/3", r"0.\overline{34}", "wrong"),
    ("3/4", "3:4", "correct"),
    ("3:4", "4:3", "wrong"),
    ("3:30", "1:10", "unknown"),
    ("52_8", "52", "correct"),
    ("52_8", "52_7", "unknown"),
    ("49/99", r"\frac{49}{100}", "wrong"),
    ("49/100", "49/99", "wrong"),
    ("1/300", "0.00", "wrong"),
    ("3.14", "3.14159", "unknown"),
    ("9.8", r"9.8 \, \text{m/s}^2", "correct"),
    ("0.5", "50 cents", "unknown"),
    ("5 cm^2", "5 cm³", "unknown"),
    ("5 cm^2", "5 square metres", "unknown"),
    ("5 cm^2", "5 square cm", "correct"),
    ("0xFF", "255", "unknown"),
    ("2", "120 minutes", "unknown"),
    ("2", "130 minutes", "wrong"),
    ("30000", "3万", "correct"),
    ("3", "3万", "wrong"),
    ("1, 1, 2", "1, 2, 2", "unknown"),
    ("555-1234", "556-1235", "wrong"),
    ("2021-03-04", "March 4, 2021", "unknown"),
    ("USA", "United States", "unknown"),
    ("no solution", r"\emptyset", "correct"),
    ("AC", "A, C", "correct"),
    ("6", r"6 \text{ T}", "correct"),
    ("6", r"6 \text{ kg} \cdot \text{m/s}", "correct"),
    ("6", r"6\ \mu\text{m}", "correct"),
    ("6", r"6^{\text{th}}", "correct"),
    ("2500", "2.5K", "unknown"),
    ("infinity", r"\infty", "correct"),
    ("xy", "x + y", "wrong"),
    ("café", "cafe", "correct"),
    ("nan", "5", "unknown"),
    (r"\{1, 2\}", "2, 1", "correct"),
    ("-2, 2", r"x = \pm 2", "correct"),
    ("1, 2", r"x = 2 \text{ or } x = 1", "correct"),
    ("x = 1, y = 2", "x = 2, y = 1", "wrong"),
    ("1, 2, 3", "1, 2", "wrong"),
    ("100,200", "100, 200", "unknown"),
    ("x = 5", "5", "correct"),
    (r"\begin{pmatrix} 1 & 2 \\ 3 & 4 \end{pmatrix}", r"\begin{bmatrix}1&2\\3&5\end{bmatrix}", "wrong"),
    (r"3\sqrt2", r"3\sqrt{2}\text{ cm}", "correct"),
    ("2:15 P.M.", "2:15 pm", "correct"),
    ("B", r"\text{(B)}", "correct"),
    ("B", "C", "wrong"),
    ("B", "(B) or (C)", "unanswered"),
    ("B", "23", "correct"),
    ("B", "99", "unknown"),
    ("23", "B", "correct"),
    ("Paris", "paris.", "correct"),
    ("Paris", "The capital is Paris", "correct"),
    ("Paris", "Rome", "wrong"),
    ("Paris", "Paris, France", "unknown"),
    ("Paris", "It is not Paris", "unknown"),
    ("yes", "Yes, since 2 divides it", "correct"),
    ("yes", "False", "wrong"),
    ("2024-03-05", "2024-05-03", "wrong"),
    ("AC", "C, A", "correct"),
    ("AC", "A", "wrong"),
    ("7", r"\textbf{(C)}\ 7", "correct"),
    ("7", "7th", "correct"),
    ("70000", "70k", "unknown"),
    ("2.5", "2.5 million", "unknown"),
    ("#W123-AB", "#W123-AB", "correct"),
    ("x", "__import__('os').getpid()", "unknown"),
]
WITH_ALGEBRA = [
    ("5", r"5\sqrt{3}", "wrong"),
    ("2", "2ab", "wrong"),
    (r"90^\circ", r"\frac{\pi}{2}", "correct"),
    ("36", r"36\pi", "wrong"),
    ("2", "2 + 3i", "wrong"),
    ("7", r"\sqrt{49}", "correct"),
    (r"3\sqrt{5}", "√45", "correct"),
    (r"\sqrt{2}", "2", "wrong"),
    (r"\sqrt{2}", "1.414", "unknown"),
    (r"0.1234567\pi", r"0.1234568\pi", "wrong"),
    ("x^2 - 1", "(x - 1)(x + 1)", "correct"),
    ("n + 1", "n - 1", "wrong"),
    ("n + 1", "k + 1", "unknown"),
    ("y = 2x + 1", "2y - 4x = 2", "correct"),
    (r"\frac{1 + i}{2}", r"\frac{1}{1 - i}", "correct"),
    (r"1 + \sqrt{2}, 1 - \sqrt{2}", r"1 \pm \sqrt2", "correct"),
]


def outcome_of(key, answer):
    return graded("Which is it? (A) 21 (B) 23 (C) 25", f"\\boxed{{{answer}}}", expected=key).outcome


@pytest.mark.parametrize(("key", "answer", "outcome"), WITHOUT_ALGEBRA)
def test_numbers_structures_and_words_never_reach_the_library(key, answer, outcome, monkeypatch):
    monkeypatch.delattr(formulas, "same_symbolically")
    assert outcome_of(key, answer) == outcome


@pytest.mark.parametrize(("key", "answer", "outcome"), WITH_ALGEBRA)
def test_formulas_are_compared_by_their_meaning(key, answer, outcome):
    assert outcome_of(key, answer) == outcome


def test_a_comparison_that_would_never_end_is_unknown_off_the_main_thread_too(monkeypatch):
    monkeypatch.setattr(symbolic, "SECONDS", 1)
    with ThreadPoolExecutor(1) as pool:
        outcomes = pool.map(outcome_of, ["x", "2x"], ["(10^{10^{10}})! x", "x + x"])
    assert list(outcomes) == ["unknown", "correct"]


@pytest.mark.parametrize(
    ("question", "key", "answer", "outcome"),
    [
        ("How much?", None, "12", "unknown"),
        ("What is 10 / 3?", None, "3.33", "correct"),
        ("What is 10 / 3?", None, "3.34", "wrong"),
        ("What is 10 / 3?", None, "3", "wrong"),
        ("What is 0.1 + 0.2?", None, "0.30000000000000004", "wrong"),
        ("What is 30139668.26 × 26771789.58?", None, "806892856667725.1", "wrong"),
        ("What is 47 * 3? Round to the nearest ten.", None, "140", "correct"),
        ("What is 47 * 3? Round to the nearest ten.", None, "100", "wrong"),
        ("What is 47 * 3? Do not round.", None, "140", "wrong"),
        ("What is 1.25 * 1.25? Round to 3 decimal places.", None, "1.6", "wrong"),
        ("What is 1.25 * 1.25? Round to 2 significant digits.", None, "1.6", "correct"),
        ("What is 1.25 * 1.25?", "1.56", "1.5625", "correct"),
        ("What is 2 + 2?", "5", "4", "correct"),
        ("What is 2 + 2?", "5", "6", "wrong"),
        ("How many?", "7", "7 (12 - 5)", "correct"),
        ("How many?", "7", "less than 7", "unanswered"),
        ("How long?", "3", "3 hours 30 minutes", "unknown"),
        ("How long?", "2", "2 hours and 40 minutes", "unknown"),
        ("How long?", "2", "2 and a half hours", "unknown"),
        ("How many?", "5", "5 squared", "unknown"),
        ("How many?", "36", "3 dozen", "unknown"),
        ("How many?", "86", "Jane has 86 glasses and 42 plates.", "unknown"),
        ("How many?", "5", "between 5 and 7", "unknown"),
        ("How many?", "3", "3 out of 4", "unknown"),
        ("How many?", "5", "5 to 7", "unknown"),
        ("How many?", "5", "5 remainder 2", "unknown"),
        ("How many?", "5", "There are 5 third graders.", "correct"),
        ("How likely?", "1/2", "1 in 2", "unknown"),
        ("Solve it.", "5, -5", "We get x = 5 or x = -5.", "correct"),
        ("Find the roots. The order does not matter.", "2, 3", "3, 2", "correct"),
        ("List them from least to greatest.", "2, 3", "3, 2", "wrong"),
        ("多少？", "3", "3千克", "correct"),
        ("多少？", "3000", "3千", "correct"),
        ("多少？", "10000", "1万5千", "unknown"),
        ("Sort 3, 1, 2.", "1, 2, 3", "3, 1, 2", "wrong"),
        ("Sort 3, 1, 2.", "1, 2, 3", "1,2,3", "correct"),
        ("Where?", "4", "The point is (3, 4).", "wrong"),
        ("Which?", "x^2+1", "The function is $f(x) = x^2 + 1$.", "correct"),
        ("How many?", "7", "Ann has 5 and Bob has 7.", "unknown"),
    ],
)
def test_the_question_s_own_truth_is_exact(question, key, answer, outcome):
    assert graded(question, f"Answer: {answer}", expected=key).outcome == outcome


@pytest.mark.parametrize(
    ("key", "reply", "outcome"),
    [
        ("A", "The correct answer is A because Paris is in France.", "correct"),
        ("B", "The answer is (B), since (A) is in France.", "correct"),
        ("B", "B. Rome\n\nParis (A) is in France.", "correct"),
        ("B", "A. Paris is in France.\nB. Rome is in Italy.\nSo I pick (B).", "correct"),
        ("B", "(A) is wrong.\n(B) is correct.\n(C) is wrong.", "correct"),
        ("B", "Option A is in France.\nThe capital of Italy is option B.", "correct"),
        ("B", "A) is tempting.\nThe best choice is B.", "correct"),
        ("B", "I, for one, choose (B).", "correct"),
        ("B", "A. France\nB. Italy\nC. Norway\n\n**B. Rome**", "correct"),
        ("C", "A. France\nB. Italy\nC. Norway", "unanswered"),
        ("B", "Answer: [B]", "correct"),
        ("B", '{"choice": "B"}', "correct"),
        ("B", "The answer is Rome.", "correct"),
        ("B", "The answer is Paris.", "wrong"),
        ("A", "The answer is not (A).", "unanswered"),
        ("A", "Answer: A city in Italy", "unanswered"),
        ("A", "The answer is A or B.", "unanswered"),
        ("Rome", "Answer: B", "correct"),
        ("Rome", "Rome.\nAnything else?", "correct"),
        ("Rome", "Sure.\nRome.", "correct"),
    ],
)
def test_an_option_is_picked_by_its_letter_or_its_text(key, reply, outcome):
    assert graded("Which?\nA. Paris\nB. Rome\nC. Oslo", reply, expected=key).outcome == outcome


def test_only_a_key_that_was_a_float_is_compared_to_fifteen_digits():
    fields = {"expected": "806892856667725.2", "metadata": {"expected_is_float": True}}
    assert graded("How much?", "806892856667725.1508", **fields).outcome == "correct"
    assert graded("How much?", "806892856667735.2", **fields).outcome == "wrong"


def test_a_wrong_answer_key_is_noted():
    assert graded("What is 2 + 2?", "4", expected="5").notes == (
        "The expected answer disagrees with the question: the exact value is 4.",
    )


def test_a_conversation_that_asks_for_no_answer_is_unknown():
    assert graded("Pay account 99.", *called({"to": "99"}, "ok", name="pay"), "Done.").outcome == "unknown"


@pytest.mark.parametrize(
    ("finish", "outcome"),
    [
        ("length", "truncated"),
        ("cut", "truncated"),
        ("turn_limit", "truncated"),
        ("refusal", "refused"),
        ("error", "error"),
    ],
)
def test_an_unfinished_reply_has_no_answer(finish, outcome):
    grade = graded("What is 2 + 2?", Message("assistant", "Answer: 5", finish_reason=finish))
    assert (grade.outcome, grade.answer, grade.looped) == (outcome, None, False)


RUNS = f"What is {'8' * 60} + {'1' * 59}2?"
COLUMN = "8 + 1 + 1 = 10, write 0 and carry 1.\n"


@pytest.mark.parametrize(
    ("question", "reply", "looped"),
    [
        (RUNS, "Answer: " + "9" * 200, True),
        (RUNS, "Answer: 1" + ",000" * 70 + ",", True),
        (RUNS, "Answer: " + "9" * 58, False),
        (RUNS, COLUMN * 55, False),
        (RUNS, COLUMN * 130, True),
        (
            "What is 47 * 3?",
            "So 47 * 3 = 131. " + "Wait, let me check that product once again, slowly. " * 9 + "Wait, l",
            True,
        ),
        ("What is 47 * 3?", "".join(f"Try {n}: no. " for n in range(300)), False),
        ("What is " + " + ".join("1" * 200) + "?", " + ".join("1" * 190), False),
        ("What is 1 / 7?", "0." + "142857" * 12, False),
        ("Write 10 to the 500th out in full.", "1" + "0" * 300, False),
    ],
)
def test_a_cut_is_a_loop_only_past_what_the_problem_calls_for(question, reply, looped):
    for field in ("content", "reasoning"):
        grade = graded(question, Message("assistant", **{field: reply}, finish_reason="length"))
        assert (grade.outcome, grade.looped) == ("truncated", looped)


@pytest.mark.parametrize(
    ("question", "reply"),
    [("How many ones has 2^200 in binary?", "1" + "0" * 150), ("Say no 200 times, then 1.", "no " * 150)],
)
def test_repetition_that_the_question_asks_for_is_no_loop(question, reply):
    for times, looped in ((1, False), (2, True)):
        text = reply + reply[-150:] * 2 * (times - 1)
        assert (
            graded(question, Message("assistant", text, finish_reason="length"), expected="1").looped
            == looped
        )


@pytest.mark.parametrize(
    ("result", "outcome"), [('{"solution": 17.2}', "unknown"), ("16.0", "wrong"), ("Try later", "wrong")]
)
def test_no_truth_is_computed_where_a_tool_has_its_own_arithmetic(result, outcome):
    assert (
        graded("What is 6 + 10?", *called({"a": 6, "b": 10}, result, name="add"), "17.2").outcome == outcome
    )


@pytest.mark.parametrize(
    ("calls", "looped"),
    [
        ([("1+2", "3")] * 4, True),
        ([("1+2", "3"), ("3-2", "1")] * 3, True),
        ([(f"{n}+1", str(n + 1)) for n in range(8)], False),
        ([("now()", str(n)) for n in range(8)], False),
    ],
)
def test_the_same_calls_with_the_same_results_are_a_loop(calls, looped):
    messages = [message for call in calls for message in called(*call)][:-1]
    messages[-1] = replace(messages[-1], finish_reason="turn_limit")
    assert graded("What is 1 + 2?", *messages).looped == looped


@pytest.mark.parametrize(
    ("question", "reply", "showed"),
    [
        ("What is 47 * 23?", "Answer: 1081", False),
        ("What is 47 * 23?", "47 * 23 = 1,081\nAnswer: 1,081", False),
        ("What is 47 * 23?", "<think>47 * 20 = 940, 47 * 3 = 141</think>1081", False),
        ("What is 47 * 23?", "47 * 20 = 940, 47 * 3 = 141\nAnswer: 1081", True),
        ("How many r's are in strawberry?", "s-t-r-a-w-b-e-r-r-y\nAnswer: 3", True),
    ],
)
def test_a_direct_reply_with_working_is_marked(question, reply, showed):
    assert graded(question, reply, mode="direct").showed_working == showed
    assert not graded(question, reply, mode="cot").showed_working


@pytest.mark.parametrize(
    ("key", "answer", "outcome"),
    [
        ("$5", "5 cents", "unknown"),
        ("$5", "€5", "unknown"),
        ("$5", "$5.00", "correct"),
        ("$5", "5", "correct"),
        ("€5", "$5$", "correct"),
        ("$5$", "5 cents", "correct"),
        ("5", "5 cents", "correct"),
    ],
)
def test_amounts_in_different_money_are_not_compared(key, answer, outcome):
    assert graded("What does it cost?", f"Answer: {answer}", expected=key).outcome == outcome
