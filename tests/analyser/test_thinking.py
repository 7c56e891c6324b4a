"""Long, self-correcting thinking: blame and self-checks. Every trace here is constructed."""

import pytest

from cotscope.trace import Message
from tests.support.replies import diagnosed

PRODUCT = "What is 4932 * 9597?"
RAMBLE = """Okay, so I need to multiply 4932 by 9597. Hmm, let me think. 9597 is close to 10,000, so the
answer should be a bit under 49,320,000, maybe 47 million or so.

9597 is 9600 minus 3. So 4932*9597 is 4932*(9600 - 3) = 4932*9600 - 4932*3.

First, 4932*9600. Well, 4932*96 first. 4932*100 is 493,200, minus 4932*4, which is 19,728.
So 493,200 - 19,728.
493,200 minus 20,000 is 473,200, then add back 272, giving 473,472. Then times 100: 47,347,200.

Then 4932*3. 4000*3 = 12,000; 900*3=2700; 32*3=96. Adding those up: {triple}.

Now subtract: 47,347,200 - {triple}. Let me do 47,347,200 - 14,000 = 47,333,200.
Then subtract {rest} more: {first}.
"""
CHECK = """
Wait, let me double-check with another method. 4932*9000 = 44,388,000. 4932*500 = {five}.
4932*90 = 443,880, and 4932*7 = 34,524.
Adding: 44,388,000 + {five} = {a}. Plus 443,880 is {b}. Plus 34,524 is {c}.

Last digit: 2*7 = 14, ends in 4. Digit sums: 4+9+3+2 = 18, so 0 mod 9; the product must be 0 mod 9 too.
So the answer is {answer}.
"""


def thinking(triple, five, answer):
    a = 44_388_000 + five
    numbers = {"triple": triple, "rest": triple - 14_000, "first": 47_347_200 - triple, "five": five}
    numbers |= {"a": a, "b": a + 443_880, "c": a + 478_404, "answer": answer}
    thought = (RAMBLE + CHECK).format(**{name: f"{value:,}" for name, value in numbers.items()})
    reply = f"$$4932 \\times 9597 = {answer:,}$$\n\n**Answer:** \\boxed{{{answer}}}"
    return thought, reply


@pytest.mark.parametrize("tagged", [False, True])
@pytest.mark.parametrize(
    ("triple", "five", "answer", "found", "check"),
    [
        (14_796, 2_466_000, 47_332_404, [], "confirmed"),
        (14_696, 2_466_000, 47_332_404, [("14696", False, True)], "caught"),
        (14_696, 2_466_000, 47_332_504, [("14696", True, False)], "missed"),
        (14_796, 2_476_000, 47_342_404, [("2476000", True, False)], "broke"),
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
        ("54", True, False),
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
