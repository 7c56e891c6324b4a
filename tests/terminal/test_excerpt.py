"""Drawings of constructed diagnoses, so that no change to the analyser's wording moves them."""

from dataclasses import replace
from math import log

import pytest

from cotscope.align import align
from cotscope.finding import Diagnosis, Doubt, Finding, Link, Step
from cotscope.render.confidence import confidence
from cotscope.render.excerpt import excerpt_of
from cotscope.render.layout import result_lines
from cotscope.render.lines import plain_text
from cotscope.render.markdown import quotation
from cotscope.render.page import page_of
from cotscope.render.transcript import quote, transcript
from cotscope.result import Result
from cotscope.store import Annotation, Dispute
from cotscope.trace import Intervention, Message, Settings, Span, Token
from tests.support.traces import FIRST, FIRST_MISCOPIED, addition, reply_trace, tool_trace

MISCOPY = Finding(
    "miscopy",
    "tool call",
    Span(1, "tool_calls.0", 16, 76),
    "digit 20 changed",
    FIRST_MISCOPIED,
    FIRST,
    Span(0, "content", 8, 68),
    align(FIRST, FIRST_MISCOPIED),
    root=True,
    consequence="With this digit restored, the answer would be right.",
)
PATH = (Link("tool call", False), Link("tool result", True), Link("answer", True))
REPLY = "1 + 1 = 2\r\n2 + 2 = 4\r\n\x1b[/INST] 三 1,200 + 34 = 1,284 so\r\nmaybe 7\r\nAnswer: 1284"


def span_of(text, within=REPLY):
    return Span(1, "content", within.index(text), within.index(text) + len(text))


def slip():
    answer = span_of("1284")
    fault = Finding(
        "arithmetic", "reasoning", span_of("1,284"), "1200 + 34 is 1234", "1284", "1234",
        edits=align("1234", "1284"), root=True, corrupted=(answer,),
    )  # fmt: skip
    diagnosis = Diagnosis(
        "wrong", "1284", answer, "1234", fault.edits, (fault,),
        steps=(Step(span_of("1 + 1 = 2"), "right"), Step(span_of("2 + 2 = 4"), "right")),
        doubts=(Doubt(span_of("7"), "7 comes from nowhere"),),
    )  # fmt: skip
    return Result(reply_trace(REPLY, "1200", "34"), diagnosis)


def brief(result):
    return plain_text(result_lines(excerpt_of(result), 80))


def test_a_miscopy_reads_like_a_compiler_error():
    assert brief(Result(tool_trace(), Diagnosis("wrong", findings=(MISCOPY,), tool_path=PATH))) == (
        f"""\
add · tool mode · wrong                                                 trace t1
openai/test

miscopy: digit 20 changed

             1       10        20        30        40        50        60
   question  {FIRST}
  tool call  {FIRST_MISCOPIED}
                                ^ 4 became 8

  question ──✗── tool call ──✓── tool result ──✓── answer
  With this digit restored, the answer would be right."""
    )


@pytest.mark.parametrize(
    ("steps", "said"),
    [(0, "no steps that could be checked"), (1, "1 step checked"), (12, "12 steps checked")],
)
def test_a_wrong_answer_with_no_root_gets_a_diff_and_no_cause(steps, said):
    checked = (Step(Span(1, "content", 0, 1), "right"),) * steps
    diagnosis = Diagnosis("wrong", "1284", None, "1234", align("1234", "1284"), steps=checked)
    shown = brief(Result(reply_trace("1284"), diagnosis))
    assert "Wrong, not located" in shown
    assert said in shown
    assert "  expected  1234\n    answer  1284\n              ^ too high by 50" in shown


def test_a_cut_reply_is_not_drawn_as_lost_digits():
    excerpt = excerpt_of(Result(reply_trace("12"), Diagnosis("truncated", "12", expected="1234")))
    assert excerpt.answer is None
    assert "neither right nor wrong" in excerpt.verdict


@pytest.mark.parametrize(
    ("trace", "said"),
    [
        (tool_trace(settings=Settings(require_tool=True)), "tool call was forced"),
        (tool_trace(demo=True), "Demo data"),
        (tool_trace(notes=("No seed was sent.",)), "No seed was sent."),
        (
            tool_trace(intervention=Intervention("p1", "repair", "mended", "prefill")),
            "on trace p1 (repair, prefill). mended",
        ),
        (addition([Message("assistant", reasoning_kind="raw")], settings=Settings()), "thought all the same"),
        (addition([Message("assistant", reasoning_kind="summary")]), "provider's summary"),
    ],
)
def test_caveats_go_wherever_a_result_is_quoted(trace, said):
    result = Result(trace, Diagnosis("unknown"))
    assert said in brief(result)
    assert said in quotation(excerpt_of(result), None).replace("\\", "")
    assert said in plain_text(page_of(result, Annotation(), [], 80).lines)


@pytest.mark.parametrize("blame", ["tool", "harness"])
def test_the_model_is_not_blamed_for_others(blame):
    diagnosis = Diagnosis("wrong", findings=(replace(MISCOPY, blame=blame),))
    assert "not the model's" in brief(Result(tool_trace(), diagnosis))


def test_marks_stay_on_their_text():
    result = slip()
    marked = [
        (part.text, part.tone)
        for block in transcript(result)
        for line in block.lines
        for part in line.pieces
        if part.tone not in ("plain", "right")
    ]
    assert marked == [("1,2", "fault"), ("8", "digit"), ("4", "fault"), ("7", "doubt"), ("1284", "inherited")]


def test_a_folded_page_keeps_all_that_is_wrong_or_doubted():
    result = slip()
    annotation = Annotation(True, "for the post", (Dispute(result.diagnosis.root.span, "a typo"),))
    shown = plain_text(page_of(result, annotation, [], 60, fold=True).lines)
    assert "★ starred\nyour note: for the post" in shown
    assert (
        """
✓ ⋯ 2 lines folded, 2 checked and right
✗ \\x1b[/INST] 三 1,200 + 34 = 1,284 so
                              ···^·
┃ arithmetic: 1200 + 34 is 1234 (root cause)
┃
┃   correct  1234
┃   written  1284
┃              ^ too high by 50
┃   you dispute this: a typo

? maybe 7
        ?
┃ doubt: 7 comes from nowhere
~ Answer: 1284
          ~~~~
"""
        in shown
    )


def test_a_finding_in_a_long_paragraph_stands_under_its_own_row():
    reply = "word " * 60 + "1 + 1 = 3 " + "more " * 60
    fault = Finding("arithmetic", "reasoning", span_of("3", reply), "it is 2")
    page = page_of(
        Result(reply_trace(reply), Diagnosis("unanswered", findings=(fault,))), Annotation(), [], 60
    )
    assert page.panels[0].start == page.line_of(fault.span) + 2
    assert plain_text(page.lines[page.panels[0].stop :]).startswith("  more more")


def test_a_long_line_is_quoted_without_cutting_a_number():
    reply = "123456789 " * 40 + "= 5 " + "123456789 " * 40
    words = plain_text([quote(reply_trace(reply), span_of("5 1", reply), "fault")]).split()
    assert set(words) == {"…", "123456789", "=", "5"}


def tokens(*texts, wrong=None):
    alternatives = ((wrong, log(0.6)), ("3", log(0.25)), ("234", log(0.1)))
    return tuple(Token(text, log(0.6), alternatives) if text == wrong else Token(text, 0) for text in texts)


@pytest.mark.parametrize(
    ("sampled", "said"),
    [
        (tokens("is ", "1", ",", "2", "8", "4", wrong="8"), "gave '8' 60.0% and the right '3' 25.0%."),
        (tokens("<think>", "is 1,", "284", wrong="284"), "gave '284' 60.0% and the right '234' 10.0%."),
        (tokens("is ", "1,284"), "gave '1,284' over 99.9%."),
        (tokens("something", "else"), None),
        ((), None),
    ],
)
def test_confidence_is_that_of_the_first_wrong_token(sampled, said):
    trace = addition([Message("assistant", "is 1,284", tokens=sampled)])
    sentence = confidence(trace, Span(1, "content", 3, 8), "1284", "1234")
    assert sentence.endswith(said) if said else sentence == ""
