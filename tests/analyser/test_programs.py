"""Programs, what they print, and output that the model wrote itself. All are constructed."""

import pytest

from cotscope.trace import Settings
from tests.support.agent_turns import sends, user
from tests.support.replies import diagnosed

RUN = "```python\nprint(19 * 41)\n```\n```output\n789\n```\nAnswer: 789"
REACT = "Action: calculator\nAction Input: 19 * 41\nObservation: 779\nThought: done."


@pytest.mark.parametrize(
    ("turns", "settings", "invented"),
    [
        ([RUN.replace("19 * 41", "f()")], None, []),
        ([RUN.replace("19 * 41", "f()")], Settings(tools=("python",)), ["789"]),
        ([REACT], None, []),
        ([REACT, user("Observation: 779"), "Answer: 779"], None, ["779"]),
        (["<execute>print(f())</execute>\n\nObservation:\nOut[1]: [2, 5]\n\nDone."], None, ["[2, 5]"]),
        ([*sends("789", "python", code="print(f())"), RUN], None, []),
    ],
)
def test_an_output_is_invented_only_where_real_ones_come_apart(turns, settings, invented):
    findings = diagnosed("Work out f.", *turns, settings=settings).findings
    assert [each.written for each in findings if each.kind == "invented-result"] == invented


@pytest.mark.parametrize(
    ("printed", "reply", "expected", "kinds"),
    [
        ("-120", "She has $\\boxed{120}$ dollars.", "120", ["sign"]),
        ("-120", "That is a loss of $\\boxed{120}$.", "120", []),
        ("5", "So it is $\\boxed{-5}$.", "-5", []),
        ("-1", "He bought $\\boxed{6}$ bars.", "5", ["miscopy"]),
        ("2.6666666666666665", "Each had $\\boxed{3}$.", "2", []),
        ("0.25", "That is $\\boxed{25\\%}$.", "20", []),
        ("139363", "Its hundreds digit is $\\boxed{1}$.", "3", []),
    ],
)
def test_the_answer_is_held_to_what_was_printed(printed, reply, expected, kinds):
    text = f"```python\nprint(solve())\n```\n```output\n{printed}\n```\n{reply}"
    assert [each.kind for each in diagnosed("Solve the story.", text, expected=expected).findings] == kinds


@pytest.mark.parametrize(
    ("code", "printed", "kind", "text"),
    [
        ("xs = [412, 977, 135]\nprint(sum(xs))", 1524, "omission", "412, 977, 135"),
        ("print('é', 412 + 977 + 135 + 868 + 868)", 3260, "repetition", "412 + 977 + 135 + 868 + 868"),
        ("a, b = 412, 977\nprint(f'{a + b + 135 - 868}')", 656, "sign", None),
        ("from decimal import Decimal\nDecimal('421') + 977 + 135 + 868", 2401, "miscopy", "421"),
    ],
)
def test_a_program_is_held_to_the_question(code, printed, kind, text):
    turns = sends(str(printed), "python", code=code)
    root = diagnosed("What is 412 + 977 + 135 + 868?", *turns, f"Answer: {printed}").root
    arguments = turns[0].tool_calls[0].arguments
    assert (root.kind, root.mends_answer) == (kind, True)
    assert text in (None, arguments[root.span.start : root.span.end])


@pytest.mark.parametrize(
    "code", ["(" * 5000, "a = 1\n" + "a = a + a\n" * 200 + "a", "9 ** 9 ** 9", "\0", "1" * 9000]
)
def test_a_hostile_program_is_read_without_harm(code):
    assert diagnosed("What is 2 + 2?", *sends("4", "python", code=code), "Answer: 4").outcome == "correct"


@pytest.mark.parametrize(("name", "kinds"), [("savings", ["sign"]), ("extra_cost", [])])
def test_a_word_carries_the_sign_only_if_the_program_printed_its_opposite(name, kinds):
    turns = *sends("-250", "python", code=f"{name} = f()\n{name}"), "He would save $\\boxed{250}$."
    assert [each.kind for each in diagnosed("Solve the story.", *turns, expected="250").findings] == kinds


def test_outputs_invented_in_one_turn_are_one_fault_that_a_real_run_corrects():
    played = "<execute>print(f())</execute>\nObservation:\n48\n\n"
    played += "<execute>print(g())</execute>\nObservation:\n588\n\n"
    (finding,) = diagnosed("Solve the story.", played + "Answer: 588", expected="600").findings
    assert (finding.written, finding.root, finding.corrected) == ("48", True, False)
    rerun = (
        user("Observation: wrong"),
        "<execute>print(g())</execute>",
        user("Observation: 600"),
        "Answer: 600",
    )
    (finding,) = diagnosed("Solve the story.", played + "Answer: 588", *rerun, expected="600").findings
    assert (finding.root, finding.corrected) == (False, True)


@pytest.mark.parametrize(
    ("later", "root", "corrected"),
    [
        (["Answer: 48"], True, False),
        (["Answer: 588"], False, False),
        (["", user("Observation: 600\n3 steps left"), "Answer: 600"], False, True),
        (["", user("Observation: 600\n3 steps left"), "Answer: 3"], False, False),
    ],
)
def test_an_invented_output_is_blamed_or_forgiven_only_by_the_answers_value(later, root, corrected):
    played = "<execute>print(f())</execute>\nObservation:\n48\n\n" + later[0]
    (finding,) = diagnosed("Solve the story.", played, *later[1:], expected="7").findings
    assert (finding.root, finding.corrected) == (root, corrected)


def test_a_reply_that_breaks_off_misreports_nothing():
    turns = *sends("54", "python", code="print(f())"), "The cube root of 156"
    assert not diagnosed("Solve the story.", *turns, expected="54").findings


@pytest.mark.parametrize("output", ["?", "(waiting for the result)", "(You can provide the output)", "..."])
def test_a_placeholder_is_no_invented_output(output):
    assert not diagnosed(
        "Solve the story.", f"<execute>print(f())</execute>\nObservation:\n{output}"
    ).findings
