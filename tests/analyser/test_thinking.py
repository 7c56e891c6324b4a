"""Long, self-correcting thinking: blame and self-checks. Every trace here is constructed."""

import pytest

from cotscope.trace import Message
from tests.support.replies import diagnosed

PRODUCT = "What is 3817 * 9597?"
RAMBLE = """Okay, so I need to multiply 3817 by 9597. Hmm, let me think. 9597 is close to 10,000, so the
answer should be a bit under 38,170,000, maybe 36 million or so.

9597 is 9600 minus 3. So 3817*9597 is 3817*(9600 - 3) = 3817*9600 - 3817*3.

First, 3817*9600. Well, 3817*96 first. 3817*100 is 381,700, minus 3817*4, which is 15,268.
So 381,700 - 15,268.
381,700 minus 20,000 is 361,700, then add back 4,732, giving 366,432. Then times 100: 36,643,200.

Then 3817*3. 3000*3 = 9,000; 800*3=2400; 17*3=51. Adding those up: {triple}.

Now subtract: 36,643,200 - {triple}. Let me do 36,643,200 - 11,000 = 36,632,200.
Then subtract {rest} more: {first}.
"""
CHECK = """
Wait, let me double-check with another method. 3817*9000 = 34,353,000. 3817*500 = {five}.
3817*90 = 343,530, and 3817*7 = 26,719.
Adding: 34,353,000 + {five} = {a}. Plus 343,530 is {b}. Plus 26,719 is {c}.

Last digit: 7*7 = 49, ends in 9. Digit sums: 3+8+1+7 = 19, so 1 mod 9, and the other is 3 mod 9.
So the answer is {answer}.
"""


def thinking(triple, five, answer):
    a = 34_353_000 + five
    numbers = {"triple": triple, "rest": triple - 11_000, "first": 36_643_200 - triple, "five": five}
    numbers |= {"a": a, "b": a + 343_530, "c": a + 370_249, "answer": answer}
    thought = (RAMBLE + CHECK).format(**{name: f"{value:,}" for name, value in numbers.items()})
    reply = f"$$3817 \\times 9597 = {answer:,}$$\n\n**Answer:** \\boxed{{{answer}}}"
    return thought, reply


@pytest.mark.parametrize("tagged", [False, True])
@pytest.mark.parametrize(
    ("triple", "five", "answer", "found", "check"),
    [
        (11_451, 1_908_500, 36_631_749, [], "confirmed"),
        (11_351, 1_908_500, 36_631_749, [("11351", False, True)], "caught"),
        (11_351, 1_908_500, 36_631_849, [("11351", True, False)], "missed"),
        (11_451, 1_918_500, 36_641_749, [("1918500", True, False)], "broke"),
    ],
)
def test_blame_follows_the_values_that_are_used(tagged, triple, five, answer, found, check):
    thought, reply = thinking(triple, five, answer)
    turn = f"<think>{thought}</think>{reply}" if tagged else Message("assistant", reply, reasoning=thought)
    diagnosis = diagnosed(PRODUCT, turn)
    assert [(finding.written, finding.root, finding.corrected) for finding in diagnosis.findings] == found
    assert [self_check.result for self_check in diagnosis.self_checks] == [check]


def test_the_root_is_the_earliest_fault_that_reaches_the_answer():
    reply = "12 * 12 = 154. No: 12 * 12 = 144.\n7 * 8 = 54\n144 + 54 = 198\n198 - 9 = 188\nAnswer: 188"
    diagnosis = diagnosed("What is 12 * 12 + 7 * 8 - 9?", reply)
    assert [(finding.written, finding.root, finding.mends_answer) for finding in diagnosis.findings] == [
        ("154", False, False),
        ("54", True, None),
        ("188", False, False),
    ]
    assert [step.verdict for step in diagnosis.steps] == ["fault", "right", "fault", "inherited", "fault"]


def test_a_repeated_fault_is_reported_once():
    turn = Message("assistant", "47 × 3 = 131\nAnswer: 131", reasoning="47 * 3 = 131. Yes, 3 * 47 = 131.")
    assert [finding.span.field for finding in diagnosed("What is 47 * 3?", turn).findings] == ["reasoning"]


def test_a_right_answer_through_a_wrong_step_is_noted():
    diagnosis = diagnosed("What is 12 * 12 / 12?", "12 * 12 = 154, and so\nAnswer: 12")
    assert (diagnosis.outcome, diagnosis.root) == ("correct", None)
    assert diagnosis.notes == ("The right answer was reached through a wrong step.",)
