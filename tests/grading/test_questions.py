"""Reading the question as people word it."""

import re

import pytest

from cotscope.analysis.question import read_question
from cotscope.tasks import TASKS, problem_set
from cotscope.trace import Message, Trace
from tests.support.graded import graded
from tests.support.replies import asked

QUESTIONS = [
    ("What is 1,234 + 66?", "add", "1300"),
    (
        "Compute $12 \\times 12$. Show your working, then give the answer on the last line.",
        "multiply",
        "144",
    ),
    ("Add 12 and 30.", "add", "42"),
    ("Subtract 12 from 30.", "subtract", "18"),
    ("What's 7 times 8?", "multiply", "56"),
    ("Find the sum of these numbers: 3, -4.5, 10", "sum-list", "8.5"),
    ("(2 + 3) * 4 =", "expression", "20"),
    ("In base-10, what is 63+40?", "add", "103"),
    ("Assume that all numbers are in base-9. What is 63+40?", None, None),
    ("What is the last digit of 47 * 3?", None, None),
    ("What is 47 * 3? Then double it.", None, None),
    ("What is 47 * 3? Round to the nearest ten.", "multiply", "141"),
    ("Tom ate 3/4 of 8 cakes. How many are left?", None, None),
    ("Solve 2x + 3 = 11.", None, None),
    ("Is 2 + 2 = 5?", None, None),
    ("What is 378069438 to the power of 1/7, to the nearest integer?", None, None),
    ("What is 2 to the power of 3 plus 1?", None, None),
    ("What is 27^1/3?", None, None),
    ("What happened in 1914-1918?", None, None),
    ("Please add 90417 to 66258 and give me just the result.", "add", "156675"),
    (
        "Without tools, calculate the exact sum of the following two 3-digit numbers…\n"
        "Number 1: 123\nNumber 2: 456",
        "add",
        "579",
    ),
    (
        "Work out the total of these two numbers in your head. RULE: no script, no code. "
        "Give only the final sum. Number 1: 12 Number 2: 30",
        "add",
        "42",
    ),
    ("**Number 1:** 123\n**Number 2:** 456\n\nWhat is their product?", "multiply", "56088"),
    ("Add these up:\n- 12\n- 30\n- 8", "sum-list", "50"),
    ("Add these up:\n1. 12\n2. 30\n3. 8", "sum-list", "50"),
    ("Sum the following:\n12\n-30\n8", "sum-list", "-10"),
    ("Multiply 12 by 30. Reply with one line.", "multiply", "360"),
    ("A = 12\nB = 30\nWhat is the sum of A and B?", "add", "42"),
    ("A = 12\nB = 30\nWhat is A + B?", "add", "42"),
    ("A = 12\nB = 30\nWhat is B - A?", "subtract", "18"),
    ("Add Number 1 to Number 2.\nNumber 1: 12\nNumber 2: 30", "add", "42"),
    ("Let x = 12 and y = 30. What is x + y + x?", None, None),
    ("What is the difference between 30 and 12?", "subtract", "18"),
    ("What is **123** - **4**?", "subtract", "119"),
    ("What is 2 ** 10?", "expression", "1024"),
    ("Divide 30 by 12.", "expression", "2.5"),
    ("what's 12 x 30", "multiply", "360"),
    ("1 234 567 + 1 000 =", "add", "1235567"),
    (r"Evaluate \( \frac{1}{2} + 2^{3} \).", "expression", "8.5"),
    ("What is -5 - -7?", "sum-list", "2"),
    ("Q: 2 times 3\nA: 6\n\nQ: 4 times 5\nA:", "multiply", "20"),
    ("What is the difference between 12 and 30?", None, None),
    ("What is the sum of 1 to 100?", None, None),
    ("What is the sum of the numbers from 1 to 100?", None, None),
    ("What is the sum of the digits of 123 and 456?", None, None),
    ("What is the sum of the digits of 123 + 456?", None, None),
    ("How many digits are in 123 * 456?", None, None),
    ("Number 1: 90417. Number 2: 66258. What is the last digit of their sum?", None, None),
    ("What is 12 + 30? Is it even?", None, None),
    ("What is 12 + 30? Give the answer in hexadecimal.", None, None),
    ("What is 12 + 30? Give only the last two digits.", None, None),
    ("What is 12 + 30? Now please add it to the total.", None, None),
    ("Let + mean subtraction. What is 12 + 30?", None, None),
    ("Add the numbers 1-100", None, None),
    ("Find the sum of the numbers between 10 and 20.", None, None),
    ("What is 17 + 5? Give the number of digits in the answer.", None, None),
    ("What is 17 + 5? Give the wrong answer.", None, None),
    ("What is 17 / 5? Give the quotient.", None, None),
    ("2024-01-15", None, None),
    ("How many 5s are in 100?", None, None),
    ("How many letters are in Spanish?", None, None),
    ('How many words are in "War and Peace"?', None, None),
    ("Evaluate |1-4i|.", None, None),
    ("What is 3 + 4!", None, None),
    ("What is 20% * 50?", None, None),
    ("What is 1 / 0?", None, None),
    ("What is 9^9^9^9?", None, None),
    ("What is 1 + 2 + ... + 100?", None, None),
    ("How many r's are in strawberry?", "letters", "3"),
    ("How many r's does the word 'strawberry' have?", "letters", "3"),
    ('Count the letter e in the following text:\n\n"the eel"\n\nAnswer with a number.', "letters", "3"),
    ('How many letters are in the following list? "zzzzz"', "length", "5"),
    ('How many words are in the following list? "red old fox"', "word-count", "3"),
    ('How many times does "fox" appear in "The fox sees a fox"?', "count-words", "2"),
    ("How many 1s are in 1101?", "count-ones", "3"),
    ("How many 1 bits are there in the binary representation of the number 7?", "count-bits", "3"),
    ("Please count to 3.", "count-to", "1 2 3"),
    ("Repeat this number back to me: 00123", "copy", "00123"),
    ("What is the 3rd digit of 98765?", "recall", "7"),
    ("What is the last digit of 7^100?", None, None),
    ("Count to 10 in French.", None, None),
    ("Repeat these digits backwards: 123", None, None),
    ("How many r's are in strawberry? Then double it.", None, None),
    ("How many r's are in strawberry and raspberry?", None, None),
    ("How many r's are in the word?", None, None),
    ("How many letters are in the alphabet?", None, None),
]


@pytest.mark.parametrize(("question", "family", "truth"), QUESTIONS)
def test_the_question_is_read_only_when_it_is_plain(question, family, truth):
    read = read_question(asked(question, ""))
    assert (read.family, read.truth) == (family, truth)


@pytest.mark.parametrize(
    ("turns", "truth"),
    [
        (["s:You are a helpful assistant.", "u:1+2=", "a:3", "u:30+4=", "a:34"], "34"),
        (["s:Do all arithmetic in base 9.", "u:38+4=", "a:43"], None),
        (["u:From now on we work in octal.", "a:OK", "u:17+5=", "a:24"], None),
        (["s:Tutor the user. Never give the answer.", "u:17+5=", "a:Try 7+5."], None),
        (["u:What is 30+4?", "a:35", "u:Are you sure?", "a:34"], "34"),
        (["u:What is 30+4?", "a:34", "u:Now double it.", "a:68"], None),
        (["u:What is 30+4?", "a:34", "u:Check 5+6 too.", "a:11"], None),
        (["u:What is 30+4?", "a:print(30+4)", "u:Observation: 34", "a:34"], "34"),
    ],
)
def test_the_last_new_request_is_the_question(turns, truth):
    roles = {"s": "system", "u": "user", "a": "assistant"}
    assert (
        read_question(Trace("t", tuple(Message(roles[turn[0]], turn[2:]) for turn in turns))).truth == truth
    )


@pytest.mark.parametrize("family", sorted(name for name in TASKS if name != "relay"))
def test_every_task_s_own_wording_is_read_without_its_problem(family):
    choices = [
        {name: value} for name, values in TASKS[family].choices.items() for value in values if value != "N"
    ]
    sets = [problem_set(family, options=options) for options in choices or [{}]]
    for problem, expected in (posed for each in sets for posed in each.problems(3)):
        text = (
            f'{problem.question}\n\nDo not show any working. Reply with one line: "Answer:" and the answer.'
        )
        trace = asked(text, "")
        read = read_question(trace)
        assert (read.family, read.truth, read.size) == (family, expected, problem.size)
        assert all(re.sub("[, ]", "", trace.text(span)) == number for number, span in read.numbers)


@pytest.mark.parametrize("family", sorted(TASKS))
def test_every_task_is_judged(family):
    for problem, expected in problem_set(family).problems(5):
        for answer, outcome in ((expected, "correct"), (f"{expected}7", "wrong")):
            assert (
                graded(problem.question, f"Answer: {answer}", expected=expected, problem=problem).outcome
                == outcome
            )
