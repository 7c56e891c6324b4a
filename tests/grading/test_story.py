"""The attempts of a long trace, and the answer that each reached."""

import pytest

from cotscope.analysis.pipeline import diagnose_trace
from cotscope.trace import Message
from tests.support.replies import asked

QUESTION = "What is 3817 * 97?"
RIGHT = "3817 * 100 = 381700, and 381700 - 11451 = 370249. So the answer is 370,249.\n"
RIGHT_AGAIN = "Let me verify: 343530 + 26719 = 370249.\n"
BROKEN = "Wait, let me check: 3817 * 90 = 343630, and 343630 + 26719 = 370349.\n"


def told(thinking, reply, finish=None):
    trace = asked(QUESTION, Message("assistant", reply, reasoning=thinking, finish_reason=finish))
    return trace, diagnose_trace(trace)


def test_a_right_answer_given_up_in_a_check():
    trace, diagnosis = told(RIGHT + RIGHT_AGAIN + BROKEN, "Answer: 370349")
    assert [(each.role, each.answer, each.right) for each in diagnosis.attempts] == [
        ("attempt", "370249", True),
        ("check", "370249", True),
        ("check", "370349", False),
    ]
    assert [trace.text(each.span)[:9] for each in diagnosis.attempts] == [
        "3817 * 10",
        "Let me ve",
        "Wait, let",
    ]
    assert diagnosis.story == (
        "It reached 370249 (right) twice, then 370349 (wrong). The right answer was given up in a check."
    )
    assert [check.result for check in diagnosis.self_checks][-1] == "broke"


def test_an_answer_reached_after_a_check_is_over_is_not_the_check_s():
    another = "Let me check: 3817 * 3 = 11451.\n\nAlternatively, 343630 + 26719 = 370349.\n"
    assert told(RIGHT + another, "Answer: 370349")[1].story.endswith("given up in a later attempt.")


def test_a_reply_that_departs_from_its_thinking_is_an_attempt():
    _, diagnosis = told(RIGHT, "Answer: 370294")
    assert [each.answer for each in diagnosis.attempts] == ["370249", "370294"]


def test_an_answer_reached_before_a_cut_is_told():
    _, diagnosis = told(RIGHT + "Wait, let me check: 3817 * 90 = 34", "", "length")
    assert [each.answer for each in diagnosis.attempts] == ["370249", None]
    assert diagnosis.story == "It reached 370249 (right); a limit then cut it."


@pytest.mark.parametrize(
    "aside",
    [
        "",
        "Wait, maybe the answer is 370349.",
        "Wait, the answer is 370349?",
        "If I had dropped a carry, the answer is 370349.",
        "Alternatively, the answer is 3817 * 97.",
        "Let me check 7 * 3817. So the answer is 26719. Then 26719 / 7 = 3817.",
    ],
)
def test_what_is_only_wondered_or_is_one_step_s_answer_is_no_attempt(aside):
    _, diagnosis = told(RIGHT + aside, "Answer: 370249")
    assert (diagnosis.attempts, diagnosis.story) == ((), "")
