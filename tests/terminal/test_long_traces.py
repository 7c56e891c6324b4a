"""The story of a long trace, the strip over many calls, and hypotheses."""

import pytest

from cotscope.align import align
from cotscope.finding import Attempt, Diagnosis, Explanation, Link
from cotscope.render.excerpt import excerpt_of
from cotscope.render.layout import result_lines
from cotscope.render.lines import plain_text
from cotscope.render.outline import Landmark
from cotscope.render.page import page_of
from cotscope.render.strip import call_strip
from cotscope.result import Result
from cotscope.store import Annotation
from cotscope.trace import Span
from tests.support.traces import reply_trace

SIGNS = {"✓": True, "✗": False, "?": None}


@pytest.mark.parametrize(
    ("hops", "drawn"),
    [
        ("✓✓", "question ──✓── tool call ──?── tool result ──✓── answer  (?: not checked)"),
        ("✓✗✓", "user ─✓─ t0 ─✗─ t1 ─✓─ answer"),
        (
            "✓✓?✓✓✗✓✓✓?",
            "user ─✓─ t0 ─── [3 more: 2✓ 1?] ─✓─ t4 ─✗─ t5 ─── [3 more: 3✓] ─?─ answer  (?: not checked)",
        ),
        ("??????", "user ─?─ t0 ─── [4 more: 4?] ─?─ answer  (?: not checked)"),
    ],
)
def test_the_strip_ticks_only_what_was_checked(hops, drawn):
    links = [
        link
        for at, sign in enumerate(hops[:-1])
        for link in (Link("tool call", SIGNS[sign], f"t{at}"), Link("tool result", None, f"t{at}"))
    ]
    assert plain_text([call_strip([*links, Link("answer", SIGNS[hops[-1]])])]).replace("\xa0", " ") == drawn


def test_a_page_opens_with_its_story_and_finds_an_attempt_inside_a_paragraph():
    reply = f"First I get 42. {'More words. ' * 100}Wait, again: I get 43."
    spans = Span(1, "content", 0, 15), Span(1, "content", reply.index("Wait"), len(reply))
    attempts = Attempt(spans[0], "attempt", "42", right=True), Attempt(spans[1], "check", "43", right=False)
    diagnosis = Diagnosis("wrong", "43", expected="42", attempts=attempts, story="It gave 42 up.")
    page = page_of(Result(reply_trace(reply), diagnosis), Annotation(), [], 80)
    head = plain_text(page.lines).partition("── user")[0]
    assert "It gave 42 up.\n  ✓  1. attempt → 42  First I get 42.\n  ✗  2. check   → 43  Wait, again" in head
    assert "Wait," in plain_text([page.lines[page.line_of(spans[1])]])


def test_a_hypothesis_is_drawn_like_a_finding_and_never_looks_like_one():
    sentence = "exactly what results if the 4 is read as an 8"
    guess = Explanation(
        "misread", sentence, "8888", "8848", align("8848", "8888"), "1/4321", "a carry is invented"
    )
    diagnosis = Diagnosis("wrong", "9999", expected="9959", explanations=(guess,))
    lines = result_lines(excerpt_of(Result(reply_trace("Answer: 9999", "8848", "1111"), diagnosis)), 80)
    start = next(at for at, line in enumerate(lines) if line and line[0].text == "hypothesis: ")
    assert plain_text(lines[start:]).split("\n") == [
        f"hypothesis: {sentence}",
        "",
        "    as asked  8848",
        "  if read as  8888",
        "                ^ 4 became 8",
        "",
        "  A random error would match this 1 time in 4,300. It also results if a carry is",
        "  invented.",
    ]
    assert not {"fault", "digit"} & {part.tone for line in lines[start:] for part in line}


def test_the_outline_cuts_json_that_has_no_spaces_between_its_members():
    landmark = Landmark(Span(0, "content", 0, 1), (), '{"user":"mia_3668","total":1234567890}')
    assert plain_text([landmark.line(34)]) == '  {"user":"mia_3668", …'
