"""Finding the answer in a reply."""

import pytest

from tests.support.graded import answer_of, graded

ANSWERS = [
    ("579", "579"),
    ("Answer: 579", "579"),
    ("**Answer:** **579**.", "579"),
    ("**Final Answer**\n\n\\[ \\boxed{579} \\]", "579"),
    ("### Answer\n579", "579"),
    ("<answer>\n579\n</answer>", "579"),
    ("Some working.\n#### 579", "579"),
    ("A: 579", "579"),
    ("Rounded, the answer would be 580. But it asks for the exact sum.\n\n579", "579"),
    ("Answer: 123 + 456 = 579", "579"),
    ("Answer: The sum of 123 and 456 is 579.", "579"),
    ("Answer: 579 (3 digits)", "579"),
    ("Answer: 579 = 500 + 79", "579"),
    ("Answer: 579\n\nThat took 3 steps.", "579"),
    ("Answer: 569\nWait, the correct answer is 579.", "579"),
    ("Answer: 579\nTo check the answer: 579 - 456 = 123", "579"),
    ("The sum is 579.\nCheck: 579 - 456 = 123.", "579"),
    ("The sum is **579**, found in 3 steps.", "579"),
    ("The sum is 579. I hope that helps!", "579"),
    ("The sum is 579.\n\nLet me know if you want 1 more example.", "579"),
    ("579 is the sum of 123 and 456.", "579"),
    ("579\n\nExplanation: 3 + 6 = 9, 2 + 5 = 7, 1 + 4 = 5", "579"),
    ("123 + 456 = 579\nSo she has 580 apples.", "580"),
    (r"\boxed{1{,}579}", "1579"),
    (r"\boxed{1\,579}", "1579"),
    (r"\boxed{\text{579}}", "579"),
    (r"\boxed{5\,\,7\,\,9}", "579"),
    ("Answer: 1 234 567", "1234567"),
    ("Answer: 1_234_567", "1234567"),
    ("Answer: 12,34,567", "1234567"),
    ("Answer: 999,999,9999,999", "9999999999999"),
    ("Answer: 12 3456 7890", "1234567890"),
    ("The sum is 1234567890 0987654321 12.", "1234567890098765432112"),
    (f"Answer: {'12345' * 5}\n67890\n\nDone in 3 steps.", "12345" * 5 + "67890"),
    (f"Answer: {'12345' * 5}\n{'12345' * 5}", "12345" * 5),
    (f"Answer: {'12345' * 5}\n25 digits in all", "12345" * 5),
    ("Answer: 1579 4 digits long", "1579"),
    ("Answer: 9999...0000", None),
    ("Answer: 0.333...", "0.333"),
    ("Answer: 579 or 580", None),
    ("Answer: 580 or 58 tens", "580"),
    ("Answer: −579", "-579"),
    ("Answer: -$5.50", "-5.50"),
    ("Answer:-579", "-579"),
    ("Answer: .5", "0.5"),
    ("Answer: 25%", "25"),
    (r"Answer: \frac{1}{3}", "1/3"),
    ("Answer: 2 1/2", "2.5"),
    ("Answer: 3.2e5", "320000"),
    (r"Answer: $3.2 \times 10^{5}$", "320000"),
    ("Answer: 2.5 million", "2500000"),
    ("Answer: three", "3"),
    ("Answer: one hundred and twelve", "112"),
    ("There are three.", "3"),
    ("Answer: 0079", "0079"),
    ("Answer: ５７９", "579"),
    ("7 + 2 = 9</think>579", "579"),
    ("<think>Answer: 579</think>", None),
    ("", None),
    ("I cannot add 123 and 456.", None),
    ("Answer: 123 + 456", None),
    ("3 + 6 = 9\nAnswer: <number>", None),
    ("3 + 6 = 9 and 2 + 5 =", None),
    ("3 + 6 = 9, so the last digit is 9. The", None),
    ("3 + 6 = 9. Next:\n\\[20 + 50 = 7", None),
    ('<tool_call>{"name": "calculator", "arguments": {"expression": "3+6"}}</tool_call>', None),
    ("calculator(expression='3 + 6')", None),
    ("Answer: 2¾", "2.75"),
    (r"\boxed{-\dfrac34}", "-0.75"),
    (r"\boxed{518,\!324,\!6}", "5183246"),
    ("Answer: 54 cm²", "54"),
    ("Answer: negative five", "-5"),
    ("*579*", "579"),
    ("**579**!", "579"),
    ("- 579", "-579"),
    ("<579>", "579"),
    ("```\n579\n```", "579"),
    ("Answer:\n```\n579\n```", "579"),
    ("The sum is - as expected - 579.", "579"),
    ("The sum is 579 - a three-digit number.", "579"),
    ('{"answer": "579", "confidence": 0.9}', "579"),
    ('```json\n{"steps": 3, "final_answer": 579}\n```', "579"),
    ("#### 579\nThat took 1 step.", "579"),
    ("#### 1. Add the units\n3 + 6 = 9\nThe sum is 579.", "579"),
    ("#### 579\n\nQuestion: What is 9 * 3?\nAnswer: 27", "579"),
    ("## Final answer\n\nThe columns give 9, 7 and 5.\n\nThe sum is 579.", "579"),
    ("Final answer:\n= 500 + 79\n= 579", "579"),
    ("Answer: 569\n\nWait, 123 + 456 = 579. The answer is **579**. 579", "579"),
    ("Answer: 569\nOops, that's wrong: 123 + 456 = 579.", "579"),
    ("Answer: 579\nWait, let me check: 579 - 456 = 123.", "579"),
    ("\\boxed{579}\nThe answer is consistent with 2 estimates.", "579"),
    ("\\boxed{579}\n**Answer:** After 3 steps we have 579 in all.", "579"),
    ("\\boxed{569}\nNo.\n\\boxed{579}", "579"),
    (r"\boxed{579} or \boxed{580}", None),
    ("The sum is 579 or 580.", None),
    ("The answer is 579, not 580.", "579"),
    ("The sum is 579, not 580.", "579"),
    ("$\\boxed{5}79$\nTherefore, 123+456=579.", "579"),
    ("```python\nprint(round(123 + 456, 3))\n```", None),
    ("The answer is 569. Wait, no. It should be 579.", "579"),
    ("Answer: 579\nIf the 6 were a 7, the answer is 580.", "579"),
    ("The total is 579. A common wrong answer is 569.", "579"),
    ("579\nConfidence: 95%", "579"),
    ("The answer is either 579 or 580, depending on rounding.", None),
    ("Sorry, I cannot do 2 things.", None),
    ('{"answer": null, "tries": 2}', None),
    ("Answer: 579\nWait, no need to round in 3 steps.", "579"),
    ("The answer is 579. If you said 569, that is wrong by 10.", "579"),
    ("The answer is 569.\nWait. If we carry, the answer is 579.", "579"),
    ("It could be 578, 579, or 580.", None),
    ("It is 579, maybe 580.", None),
    ("It cannot be 579.", None),
    (r"She has $\boxed{86}$ cups and $\boxed{42}$ plates.", "86 cups and 42"),
    ("总数：579", "579"),
    ("答案是负579。", "-579"),
    ("答案是579或580。", None),
    ("答案不是579。", None),
    ("الإجابة هي ٥٧٩", "579"),
    ("【答案】：579", "579"),
    ("所以它们的和是579。", "579"),
    (
        "<|channel|>analysis<|message|>Answer: 1<|end|>"
        "<|start|>assistant<|channel|>final<|message|>579<|return|>",
        "579",
    ),
    ("<|channel|>analysis<|message|>Answer: 579", None),
    ("analysisThe answer is 1.assistantfinal579", "579"),
    ("<seed:think>Answer: 1</seed:think>579", "579"),
    ("◁think▷Answer: 1◁/think▷579", "579"),
    ("[THINK]Answer: 1[/THINK]579", "579"),
    ("<|channel>thought\nAnswer: 1<channel|>579", "579"),
]


@pytest.mark.parametrize(("reply", "answer"), ANSWERS)
def test_the_answer_is_extracted(reply, answer):
    assert answer_of("What is 123 + 456?", reply) == answer


@pytest.mark.parametrize("reply", ["Answer: **1,579** apples", r"so $x = \boxed{\$1,579}$.", "It is 1,579."])
def test_the_span_is_the_number_as_written(reply):
    span = graded("How many?", reply).answer.span
    assert reply[span.start : span.end] == "1,579"


@pytest.mark.parametrize(
    ("question", "reply", "answer"),
    [
        ("Three bags weigh 4 kg each. And together?", "Each of the 3 is 4 kg, so they weigh 12 kg.", "12"),
        (
            "How much more do 3 loaves cost than 2 bagels?",
            "Answer: 3 loaves cost $4 more than 2 bagels.",
            "4",
        ),
        ("How many trucks for 80 stones?", "Three trucks will carry 80 stones in one trip.", "3"),
        ("Which is bigger, 9.11 or 9.9?", "9.11 is bigger than 9.9.", "9.11"),
        ("How long will 42 kg last 5 people?", "42 / 2 = 21\nA 42 kg bag lasts 21 weeks for 5 people.", "21"),
        ("How long is the side?", "Its square is 75.\nThe side is 5√3.", "5√3"),
        ("Repeat these digits exactly: 0012345", "Here are the 7 digits: 0 0 1 2 3 4 5", "0012345"),
        ("Count to 4.", "From 1 to 4: one, two, three, four.", "1 2 3 4"),
    ],
)
def test_the_question_s_own_numbers_are_told_from_the_answer(question, reply, answer):
    assert answer_of(question, reply) == answer


@pytest.mark.parametrize(
    ("reply", "answer"),
    [
        ('Answer: The letter "r" appears three times.', "3"),
        ("Answer: twice", "2"),
        ("The letter appears twice in the word.", "2"),
        ("It appears three times, which is one of the things that models miss.", "3"),
        ("I checked it twice: 3.", "3"),
        ("Answer: 3\nI checked it twice.", "3"),
        ("Answer: It appears twice, or only once.", None),
    ],
)
def test_a_frequency_may_be_given_in_words(reply, answer):
    assert answer_of('How many times does the letter "r" appear in "strawberry"?', reply) == answer


@pytest.mark.parametrize(
    "reply",
    [
        "Answer: 4093 has 11 one bits.",
        "**Answer:** 4093 = 111111111101₂, which contains **11** ones.",
        "Answer: 4093 is 111111111101 in binary, so it has 11.",
    ],
)
def test_the_question_s_number_may_open_the_answer(reply):
    question = "How many 1 bits are there in the binary representation of the number 4093?"
    assert answer_of(question, reply) == "11"
