"""What a card says. Its whole text is in the image's metadata."""

import json
from dataclasses import replace
from xml.etree import ElementTree

import pytest
from matplotlib.patches import Rectangle
from matplotlib.text import Text

from cotscope.finding import Finding
from cotscope.render.lines import plain_text
from cotscope.render.workings import working_lines
from cotscope.report.evidence import Evidence
from cotscope.report.exhibit import exhibit_of
from cotscope.report.footer import Footer
from cotscope.report.quotation import quotation
from cotscope.result import Result
from cotscope.store import Filter
from cotscope.trace import Message, Span, ToolCall, Trace
from tests.support.traces import FIRST, reply_trace, tool_trace


def card(cli, *flags):
    done = cli("report", "-o", "card.svg", "--force", "--json", *flags)
    assert done.returncode == 0, done.stderr
    image = ElementTree.parse("card.svg")
    assert image.find(".//{*}Work/{*}title").text == json.loads(done.stdout)["alt"]
    return " ".join(image.find(".//{*}description").text.split()), float(image.getroot().get("height")[:-2])


def words_with(store, result, **diagnosed):
    """Of the card, had the analyser said this."""
    store.add(result)
    result = replace(result, diagnosis=replace(result.diagnosis, **diagnosed))
    return " ".join(exhibit_of(Evidence(store, Filter()), result).card.sheet(Footer([], [])).words)


def asked(question, reply, expected):
    return Result.of(Trace("t1", (Message("user", question), Message("assistant", reply)), expected))


def test_a_card_has_the_question_the_working_the_right_value_and_both_answers(cli, store):
    reply = (
        "Split it.\n4821 + 3000 = 7821\n7821 + 900 = 8721\n8721 + 70 = 8781\n8781 + 6 = 8787\nAnswer: 8787"
    )
    store.add(Result.of(reply_trace(reply, "4821", "3976")))
    text, _ = card(cli)
    for part in (
        "The question What is 4821 + 3976?",
        "7821 + 900 = 8721 8721 + 70 = 8781",
        "should be 8791 model wrote 8781",
        "The model's final answer 8787 The right answer 8797",
    ):
        assert part in text


def test_the_kind_asked_for_is_the_one_drawn(cli, store):
    reply = "First, 48210 + 30000 = 78310.\nThen 78310 + 9765 = 88075.\nSo the sum is 88075.\nAnswer: 88015"
    store.add(result := Result.of(reply_trace(reply, "48210", "39765")))
    assert [each.kind for each in result.diagnosis.findings] == ["arithmetic", "miscopy"]
    assert "Arithmetic slip: " in card(cli)[0]
    text, _ = card(cli, "--kind", "miscopy")
    assert "Miscopy: " in text and "not the fault that made the answer wrong" in text


def test_the_author_sets_the_headline_the_name_and_how_much_provenance_is_drawn(cli, store):
    store.add(Result.of(tool_trace()))
    text, brief = card(cli, "--title", "It lost the 4", "--rename", "test=Tiny 1")
    assert text.startswith("Tiny 1 · adding two numbers · with a tool ✗ wrong answer It lost the 4")
    assert "Model openai/test" in text
    assert card(cli, "--title", "It lost the 4", "--provenance")[1] > brief + 60


def test_a_bare_answer_leads_with_its_hypothesis(cli, store):
    store.add(Result.of(reply_trace(f"Answer: 1{'0' * 60}")))
    text, _ = card(cli)
    assert "wrong answer The wrong answer is exactly what results if" in text
    assert f"as asked {FIRST} if read as {'8' * 60}" in text
    assert "A possible cause, not a proven one." in text


def test_a_miscopy_between_tools_shows_both_ends(cli, store):
    messages = (
        Message("user", "Where is my order?"),
        Message("assistant", tool_calls=(ToolCall("a", "find_orders", "{}"),)),
        Message("tool", '{"order_id": "W7739119620"}', tool_call_id="a"),
        Message("assistant", tool_calls=(ToolCall("b", "track", '{"order_id": "W7739119622"}'),)),
        Message("tool", "Error: order not found", tool_call_id="b"),
        Message("assistant", "I could not find it."),
    )
    store.add(Result.of(Trace("t1", messages)))
    text, _ = card(cli)
    assert 'The tool find_orders returned {"order_id": "W7739119620"}' in text
    assert 'sent this to the tool track {"order_id": "W7739119622"}' in text


@pytest.mark.parametrize(
    ("question", "reply", "expected", "drawn"),
    [
        (
            'How many times does the letter "r" appear in "strawberry"?',
            "Answer: 2",
            "3",
            ["s t r a w b e r r y", "    1         2 3", "", '"r" appears 3 times'],
        ),
        (
            'How many times does the letter "r" appear in "red cart berry"?',
            "red: 1\ncart: 0\nberry: 2\nTotal: 1 + 0 + 2 = 3\nAnswer: 3",
            "4",
            [
                "r e d   c a r t   b e r r y",
                "1           2         3 4",
                "            ^ missed",
                "",
                '"r" appears 4 times',
            ],
        ),
        (
            'How many times does the letter "s" appear in '
            '"sss is his best class for as long as he is so assessed"?',
            "Answer: 12",
            "16",
            [
                "sss is his best class for as long as he is so assessed",
                "1 3  4   5   6     7       9       10    11    13 15",
                " 2                  8                      12   14 16",
                "",
                '"s" appears 16 times',
            ],
        ),
        (
            "What is 147 + 285?",
            "Units: 7 + 5 = 12, write 2, carry 1\nTens: 4 + 8 = 12, write 2, carry 1\n"
            "Hundreds: 1 + 2 + 1 = 4\nAnswer: 422",
            "432",
            [
                "correct carries  1 1",
                "model's carries  1 0",
                "",
                "                 1 4 7",
                "              +  2 8 5",
                "                 ─────",
                "    correct sum  4 3 2",
                " model's digits  4 2 2",
                "                   ^ tens: 4 + 8 + 1 carried = 13, so 3",
            ],
        ),
    ],
)
def test_a_count_and_a_sum_in_columns_are_drawn(question, reply, expected, drawn):
    result = asked(question, reply, expected)
    assert plain_text(working_lines(result, result.diagnosis.root, 76)).split("\n") == drawn


def test_a_bare_sum_is_drawn_in_columns_that_are_counted_from_the_right():
    result = Result.of(reply_trace("119253580", "59357709", "59995871"))
    assert plain_text(working_lines(result, None, 76)).split("\n")[-4:] == [
        "    correct sum  1 1 9 3 5 3 5 8 0",
        " model's answer  1 1 9 2 5 3 5 8 0",
        "                       ^",
        "                       column 6 from the right: 3 + 9 + 1 carried = 13, so 3",
    ]


def test_a_tools_result_in_the_users_turn_is_not_taken_for_the_question(cli, store):
    messages = (
        Message("user", "Ann has 12 hens and buys 30. How many has she?"),
        Message("assistant", "<execute>\nprint(12 * 30)\n</execute>"),
        Message("user", "Observation:\n360"),
        Message("assistant", "Answer: 360"),
    )
    store.add(Result.of(Trace("t1", messages, "42")))
    assert "The question Ann has 12 hens" in card(cli)[0]


def test_a_headline_describes_the_failure_and_never_the_tool(cli, store):
    store.add(Result.of(replace(asked("Which planet is the largest?", "Answer: 7", "5").trace, model="m")))
    assert card(cli)[0].startswith("m ✗ wrong answer The model answered 7; the right answer is 5 ")


@pytest.mark.parametrize(
    ("question", "reply", "expected", "parts"),
    [
        (
            'How many times does the letter "r" appear in "red cart berry far"?',
            "red: 1\ncart: 0\nberry: 2\nfar: 0\nTotal: 1 + 0 + 2 + 0 = 3\nAnswer: 3",
            "5",
            ['the model missed 2 of the 5 times that "r" appears'],
        ),
        (
            'How many times does the letter "r" appear in "red cart berry far"?',
            "berry: 2\nfar: 0\ncart: 0\nred: 1\nTotal: 2 + 0 + 0 + 1 = 3\nAnswer: 3",
            "5",
            ['the model missed 2 of the 5 times that "r" appears'],
        ),
        (
            r"What is $\frac{12 + 30}{2}$?",
            "\\[\n\\frac{12 + 30}{2} = \\frac{44}{2} = 22\n\\]\nAnswer: 22",
            "21",
            ["What is (12 + 30)/2?", "LaTeX shown as plain text) (12 + 30)/2 = 44/2 = 22"],
        ),
        (
            "Follow the rules. " * 60
            + "\n\nTask: "
            + "Ann has a hen. " * 9
            + "What is 12 + 30?\n\n"
            + "Be brief. " * 60,
            "12 + 30 = 43\nAnswer: 43",
            "42",
            ["The question […] Task: Ann has", "What is 12 + 30? […]"],
        ),
        (
            "Follow the rules. " * 60 + "\n\nAnswer: 771890\n\n---\n\nTask: What is 12 + 30?",
            "12 + 30 = 43\nAnswer: 43",
            "42",
            ["The question […] Task: What is 12 + 30?"],
        ),
        (
            "What is (3 * 2) + (-2 * -4 - 8 + 2)?",
            "-2 * -4 - 8 + 2 = 8 - 8 = 0\n3 * 2 = 6\n6 + 0 = 6\nAnswer: 6",
            "8",
            ["the step -2 × (-4) - 8 + 2 = 8 - 8 right value 2 step gives 0"],
        ),
        (
            "How many legs have 40 hens and 20 cows?",
            "<think>The answer is 160.\n\nWait, let me try again.\n\nThe answer is 240.</think>Answer: 240",
            "160",
            ["reached the right answer, 160, then changed it to 240", "The model's thinking, earlier"],
        ),
    ],
    ids=[
        "several misses",
        "misses out of order",
        "LaTeX",
        "a long prompt",
        "worked examples",
        "a value never written",
        "an answer given up",
    ],
)
def test_a_card_explains_itself(cli, store, question, reply, expected, parts):
    store.add(asked(question, reply, expected))
    text, _ = card(cli)
    assert [part for part in parts if part not in text] == [], text


def test_the_ruler_numbers_a_lone_wrong_digit_and_not_its_neighbour(cli, store):
    first = "5" * 18 + "3" + "5" * 21
    store.add(Result.of(tool_trace("5" * 40, first, "1" * 40)))
    text, _ = card(cli)
    assert "digit 19 of" in text and "1 10 19 30 40 question" in text


@pytest.mark.parametrize(("copied", "gaps"), [("123456790", 1), ("1234567790", 0)])
def test_a_lost_digit_is_an_empty_cell(store, copied, gaps):
    store.add(result := Result.of(tool_trace(copied, "1234567890", "9" * 14)))
    figure = exhibit_of(Evidence(store, Filter()), result).card.sheet(Footer([], [])).figure()
    assert [each.get_text() for each in figure.findobj(Text)].count(" ") == gaps
    assert not any(each.get_linewidth() for each in figure.artists if isinstance(each, Rectangle))
    assert not any({"_", "░"} & set(each.get_text()) for each in figure.findobj(Text))


def test_one_answer_reached_twice_is_not_told_as_a_story(store):
    thinking = "12 * 4 = 58. Wait, 12 * 4 = 48. The answer is 168."
    result = asked("How many eggs?", f"<think>{thinking}</think>Answer: 168", "168")
    text = words_with(store, result, story="It reached 168 (right, twice).")
    assert "It reached" not in text
    assert "correct answer, despite this" in text


def test_a_program_that_was_wrong_too_gives_a_card_no_second_right_answer(cli, store):
    reply = "```python\nprint(1 - 5)\n```\n```output\n-4\n```\nShe finished in $\\boxed{4}$th place."
    store.add(asked("Finley fell back and moved ahead. What place did she finish in?", reply, "6"))
    text, _ = card(cli, "--kind", "sign")
    assert "[output] -4 She finished in 4th place." in text and "its work gives -4 its answer 4" in text
    assert "should be" not in text and "✓" not in text


def test_an_invented_value_leads_its_headline(cli, store):
    call = ToolCall("a", "pay", '{"payment_method_id": "gift_card_7310482"}')
    messages = (
        Message("user", "Please pay for my order."),
        Message("assistant", tool_calls=(call,)),
        Message("tool", "Error: Payment method not found", tool_call_id="a"),
    )
    store.add(Result.of(Trace("t1", messages)))
    assert "the model used gift_card_7310482, which nothing in the conversation gave it" in card(cli)[0]


def test_a_diagrams_source_is_left_out_and_an_answer_in_words_is_not_ruled(store):
    words = "there is no simple solution to this problem"
    result = asked("Find the sixth distance. [asy] draw(A--B); [/asy]", "Answer: 5", "66")
    text = words_with(store, result, answer=words, answer_edits=())
    assert "distance. [diagram] The" in text and f"final answer {words} The right answer 66" in text


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ("**Step 1:** so **12 * 4 = 58**.", "Step 1: so 12 * 4 = 58."),
        ("2**3 is 8 and 3**2 is 9. 12 * 4 = 58", "2**3 is 8 and 3**2 is 9. 12 * 4 = 58"),
        ("x ** 2 and y ** 2. 12 * 4 = 58", "x ** 2 and y ** 2. 12 * 4 = 58"),
        ("x **2 and y**-1. 12 * 4 = 58", "x **2 and y**-1. 12 * 4 = 58"),
    ],
)
def test_a_quotation_loses_the_stars_of_bold_text_and_keeps_those_of_powers(store, written, shown):
    assert shown in words_with(store, asked("How many?", f"{written}\nAnswer: 58", "48"))


def test_a_quotation_goes_back_to_the_first_number_of_its_sum():
    listed = "Prices:\n" + "".join(f"- Item: ${each}.25\n" for each in range(101, 108)) + "Total: $729.85"
    result = asked("How much?", listed, "729.75")
    start = listed.index("729.85")
    span = Span(1, "content", start, start + 6)
    fault = Finding("arithmetic", "reasoning", span, "wrong", read_as="101.25 + 107.25 = 729.85")
    assert plain_text(quotation(result, span, fault)[1]).startswith("- Item: $101.25")


def test_a_count_that_is_too_high_is_not_headed_by_its_misses(cli, store):
    question = 'How many times does the letter "r" appear in "red berry cart dog far more"?'
    reply = "red: 1\nberry: 2\ncart: 0\ndog: 3\nfar: 0\nmore: 1\nTotal: 1 + 2 + 0 + 3 + 0 + 1 = 7\nAnswer: 7"
    store.add(asked(question, reply, "6"))
    text, _ = card(cli)
    assert "counted wrongly" in text and "the model missed" not in text


def test_two_slips_are_not_merged_into_one_that_never_happened(store):
    trace = tool_trace("8" * 30, "8" * 18 + "9" + "8" * 11, "1" + "0" * 29)
    given = "9" + "8" * 28
    trace = replace(trace, messages=(*trace.messages[:-1], Message("assistant", f"Answer: {given}")))
    text = words_with(store, Result.of(trace))
    assert "9 became 8" in text and "tool result  9" in text and "the 9 lost" not in text


def test_a_fraction_is_put_right_over_the_models_own_denominator(cli, store):
    store.add(asked("What is the chance?", "8/21 = 24/693\n2/3 = 42/693\nAnswer: 66/693", "22/21"))
    text, _ = card(cli, "--kind", "arithmetic")
    assert "should be 264/693 model wrote 24/693" in text and "later fault" not in text


@pytest.mark.parametrize(
    ("reasoning", "reply", "label"),
    [
        ("12 * 4 = 58", "Answer: 58", "The provider's summary of the model's thinking"),
        ("Let me see.", "12 * 4 = 58\nAnswer: 58", "The model wrote"),
    ],
)
def test_a_summary_of_thinking_is_labelled_where_it_is_quoted(store, reasoning, reply, label):
    turn = Message("assistant", reply, reasoning=reasoning, reasoning_kind="summary")
    result = Result.of(Trace("t1", (Message("user", "How many?"), turn), "48"))
    span = Span(1, "reasoning" if "58" in reasoning else "content", 9, 11)
    assert quotation(result, span)[0].startswith(label)
    assert "The thinking shown" not in words_with(store, result)


@pytest.mark.parametrize("printed", ["1.3333333333333321", "375"])
def test_unlike_values_are_not_compared_digit_by_digit(cli, store, printed):
    reply = f"```python\nprint(x)\n```\n```output\n{printed}\n```\nThe rope is $\\boxed{{18}}$ centimeters."
    store.add(asked("How long is the rope?", reply, "20"))
    text, _ = card(cli, "--kind", "miscopy")
    assert "The program's output, and" in text and "Neither value is the right answer." in text
    assert not [part for part in ("Miscopy:", "^", "mended") if part in text]


def test_a_long_count_has_its_numbers_above_and_its_slips_below(store):
    question = 'How many times does the letter "r" appear in "red cart dog berry"?'
    result = asked(question, "red: 1\ncart: 0\ndog: 0\nberry: 2\nTotal: 1 + 0 + 0 + 2 = 5\nAnswer: 5", "4")
    lines = plain_text(working_lines(result, result.diagnosis.findings[0], 18)).split("\n")
    assert lines[:6] == ["1     2", "red cart dog", "      ^ missed", "", "   4", "  3"]
    assert "The marks alone do not add up" in words_with(store, result)
