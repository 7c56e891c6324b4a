"""Question → call → result → answer. Every trace here is constructed."""

import pytest

from cotscope.trace import Message, Settings, ToolCall
from tests.support.replies import called, diagnosed

A, B = 888888888888888888848888888888, 111111111111111111111111111112
SUM = f"What is {A} + {B}?"
CHANGED = int(str(A).replace("4", "8"))
OFFERED = Settings(tools=("calculator",))


def path(diagnosis):
    return [link.intact for link in diagnosis.tool_path]


def kinds(diagnosis):
    return [(finding.kind, finding.stage) for finding in diagnosis.findings]


def test_a_miscopied_operand_is_named_with_its_source_and_consequence():
    diagnosis = diagnosed(SUM, *called(f"{CHANGED} + {B}", str(CHANGED + B)), f"Answer: {CHANGED + B}")
    (finding,) = diagnosis.findings
    assert finding.sentence == "digit 20 of the first operand changed on its way into the calculator"
    assert finding.consequence == (
        "The calculator worked on what it was given. With this digit restored, the answer would be right."
    )
    assert (finding.source.message, finding.source.start) == (0, 8)
    assert [span.message for span in finding.corrupted] == [2, 3]
    assert path(diagnosis) == [False, True, True]


@pytest.mark.parametrize(
    ("sent", "returned", "answer", "found", "links"),
    [
        (f"{B}+{A}", A + B, A + B, [], [True, True, True]),
        (f"{A:,} + {B:,}", A + B, A + B, [], [True, True, True]),
        (f"{A} + {B}", A + B, (A + B) // 10, [("miscopy", "answer")], [True, True, False]),
        (f"{A} + {B}", A + B, 42, [("miscopy", "answer")], [True, True, False]),
        (f"{A} + {B}", A + B, A, [("miscopy", "answer")], [True, True, False]),
        (f"{A} + {B}", A + B + 1, A + B + 1, [("tool-fault", "tool result")], [True, False, True]),
        (f"{A} + {B}", "9.9999999999999999996e29", "9.9999999999999999996e29", [], [True, True, True]),
        (f"{A} + {B}", "1e+30", "1e+30", [("tool-fault", "tool result")], [True, False, True]),
        (f"{A} - {B}", A - B, A - B, [("sign", "tool call")], [False, True, True]),
        (f"{A} * {B}", A * B, A * B, [("rewrite", "tool call")], [False, True, True]),
        (f"{A}", A, A, [("omission", "tool call")], [False, True, True]),
        ("8888 + 1112", 10000, 10000, [("miscopy", "tool call")] * 2, [False, True, True]),
        (f"{CHANGED} + {B}", CHANGED + B, A + B, [("miscopy", "tool call")], [False, True, None]),
    ],
)
def test_each_hop_is_checked(sent, returned, answer, found, links):
    diagnosis = diagnosed(SUM, *called(sent, str(returned)), f"Answer: {answer}")
    assert (kinds(diagnosis), path(diagnosis)) == (found, links)


def test_a_tool_that_is_wrong_takes_the_blame():
    assert diagnosed("What is 6 * 7?", *called("6 * 7", "41"), "Answer: 41").root.blame == "tool"


@pytest.mark.parametrize(
    ("name", "arguments", "result"),
    [
        ("add", f'{{"a": {CHANGED}, "b": {B}}}', f"{CHANGED + B}"),
        ("math", f'{{"operation": "add", "numbers": ["{CHANGED}", "{B}"]}}', f'{{"result": {CHANGED + B}}}'),
        ("python", f'{{"code": "print({CHANGED} + {B})"}}', f"{CHANGED + B}\n"),
        ("python", f'{{"code": "a = {CHANGED}\\nb = {B}\\nprint(a + b)"}}', f"{CHANGED + B}"),
        ("wolfram", f'{{"query": "{CHANGED} \\u002b {B}"}}', f"The result is {CHANGED + B}."),
    ],
)
def test_a_foreign_tool_is_followed(name, arguments, result):
    root = diagnosed(SUM, *called(arguments, result, name), f"Answer: {CHANGED + B}").root
    assert (root.kind, root.written, root.correct) == ("miscopy", str(CHANGED), str(A))


def test_work_split_over_calls_is_no_miscopy():
    (a_high, a_low), (b_high, b_low) = divmod(A, 10**15), divmod(B, 10**15)
    low, high = (
        called(f"{a_low} + {b_low}", str(a_low + b_low)),
        called(f"{a_high} + {b_high}", str(a_high + b_high)),
    )
    assert not diagnosed(SUM, *low, *high, f"Answer: {A + B}").findings


def test_a_retried_call_is_corrected():
    first, second = called(f"{CHANGED} + {B}", str(CHANGED + B)), called(f"{A} + {B}", str(A + B))
    (finding,) = diagnosed(SUM, *first, *second, f"Answer: {A + B}").findings
    assert (finding.corrected, finding.root) == (True, False)


def test_parallel_calls_are_matched_by_id():
    calls = (
        ToolCall("x", "calculator", '{"expression": "6*7"}'),
        ToolCall("y", "calculator", '{"expression": "8*9"}'),
    )
    replies = Message("tool", "72", tool_call_id="y"), Message("tool", "42", tool_call_id="x")
    diagnosis = diagnosed(
        "What is 6*7 + 8*9?", Message("assistant", tool_calls=calls), *replies, "Answer: 114"
    )
    assert (diagnosis.findings, path(diagnosis)) == ((), [True] * 5)


@pytest.mark.parametrize(("answer", "outcome"), [(10**30, "unverifiable"), (A + B, "correct")])
def test_a_number_that_a_server_may_have_rounded_is_never_a_miscopy(answer, outcome):
    call = called(
        '{"a": 8.888888888888889e+29, "b": 111111111111111110000000000000}', "1e30", "add", reserialised=True
    )
    diagnosis = diagnosed(SUM, *call, f"Answer: {answer}")
    assert (diagnosis.outcome, diagnosis.findings, len(diagnosis.doubts)) == (outcome, (), 2)


@pytest.mark.parametrize(
    ("question", "name", "arguments", "result", "written"),
    [
        (
            "How many ones are in the sequence 1101101110?",
            "count_characters",
            {"text": "110110110", "character": "1"},
            6,
            "110110110",
        ),
        (
            'How many times does the letter "r" appear in "strawberry"?',
            "count_characters",
            {"text": "strawbery", "character": "r"},
            2,
            "strawbery",
        ),
        (
            'How many times does the letter "r" appear in "strawberry"?',
            "count_characters",
            {"text": "Strawberry", "character": "b"},
            1,
            "b",
        ),
        (
            'How many times does the word "cat" appear in "cat dog cat cat"?',
            "count_words",
            {"text": "cat dog cat", "word": "cat"},
            2,
            "cat dog cat",
        ),
    ],
)
def test_what_is_sent_to_a_counting_tool_is_checked(question, name, arguments, result, written):
    diagnosis = diagnosed(question, *called(arguments, str(result), name), f"Answer: {result}")
    assert kinds(diagnosis) == [("miscopy", "tool call")]
    assert (diagnosis.root.written, diagnosis.root.mends_answer) == (written, True)


@pytest.mark.parametrize(
    "reply",
    [
        "The calculator returned 789.\nAnswer: 789",
        'calculator("19*41")\n<tool_response>789</tool_response>\nAnswer: 789',
    ],
)
def test_an_invented_result_is_found(reply):
    root = diagnosed("What is 19 * 41?", reply, settings=OFFERED).root
    assert (root.kind, root.written) == ("invented-result", "789")


def test_a_tool_left_unused_or_called_as_text_is_a_note():
    assert diagnosed("What is 2 + 2?", "4", settings=OFFERED).notes == (
        "A tool was offered and left unused.",
    )
    as_text = diagnosed("What is 2 + 2?", '{"name": "calculator", "arguments": {"expression": "2+2"}}')
    assert as_text.notes == ("A tool call was written as text, so no tool ran.",)


def test_a_call_cut_short_shows_earlier_miscopies_and_a_runaway_but_not_the_cut():
    def cut(expression):
        call = ToolCall("c", "calculator", f'{{"expression": "{expression}')
        return diagnosed(SUM, Message("assistant", tool_calls=(call,), finish_reason="length"))

    assert not cut(f"{A} + {str(B)[:27]}").findings
    assert [finding.written for finding in cut(f"{CHANGED} + {str(B)[:27]}").findings] == [str(CHANGED)]
    assert [(finding.kind, finding.correct) for finding in cut("8" * 300).findings] == [("runaway", str(A))]


def test_a_faithful_copy_of_a_corrupt_result_is_no_second_fault():
    sent = "77777777727777777"
    diagnosis = diagnosed("Repeat these digits exactly: 7777777727777777", *called(sent, sent), sent)
    assert (kinds(diagnosis), diagnosis.root.mends_answer) == ([("miscopy", "tool call")], True)


@pytest.mark.parametrize("separator", [" ", ","])
@pytest.mark.parametrize(("sent", "stage"), [(A, "answer"), (CHANGED, "tool call")])
def test_an_answer_set_in_blocks_is_followed_like_any_other(separator, sent, stage):
    answer = separator.join(str(CHANGED + B)[at : at + 5] for at in range(0, 31, 5)).strip(separator)
    diagnosis = diagnosed(SUM, *called(f"{sent} + {B}", str(sent + B)), f"Answer: {answer}")
    assert kinds(diagnosis) == [("miscopy", stage)]
    assert diagnosis.root is diagnosis.findings[0]
