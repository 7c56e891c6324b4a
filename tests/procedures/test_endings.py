"""A slip in thinking is found however the thinking ends. Every reply is constructed."""

# ruff: noqa: E501

import pytest

from cotscope.analysis.pipeline import diagnose_trace
from tests.support.marked import reply_to

# The question, the kind, the work, the wrong result that follows from it, and the right one.
SLIPS = {
    "a misread digit among unlabelled columns": (
        "What is 5741638 + 2315274?",
        "miscopy",
        "From the rightmost digit:\n8 + 4 = 12, carry 1\n3 + 7 + 1 = 11, carry 1\n6 + 2 + 1 = 9\n⟦4⟧ + 5 = 9\n4 + 1 = 5\n7 + 3 = 10, carry 1\n5 + 2 + 1 = 8\n",
        "8059912",
        "8056912",
    ),
    "a misread digit in a product": (
        "What is 7243 * 4?",
        "miscopy",
        "4 × 3 = 12, write 2, carry 1\n4 × ⟦6⟧ = 24 + 1 = 25, write 5, carry 2\n4 × 2 = 8 + 2 = 10, write 0, carry 1\n4 × 7 = 28 + 1 = 29\n",
        "29052",
        "28972",
    ),
    "a word spelt out and denied its letter": (
        'How many times does the letter "p" appear in the text: "a pale puppet kept apples up on top"?',
        "miscount",
        'First "pale": P-A-L-E. It opens with a p, that\'s one. Next is "puppet" - P-U-P-P-E-T. ⟦No⟧ "p" here. Then "kept" - K-E-P-T, so that\'s two. Then "apples", A-P-P-L-E-S, so that\'s four. Then "up", so that\'s five. Then "top", so that\'s six.\n',
        "6",
        "9",
    ),
}
ENDINGS = {
    "truncated": "Now let me",
    "wrong": "So the result is {wrong}.\n</think>\nAnswer: {wrong}",
    "correct": "So the result is {wrong}. Let me try another way, which gives {right}. I'll go with that.\n</think>\nAnswer: {right}",
}


@pytest.mark.parametrize("outcome", ENDINGS)
@pytest.mark.parametrize(("question", "kind", "work", "wrong", "right"), SLIPS.values(), ids=SLIPS)
def test_the_first_slip_is_found(question, kind, work, wrong, right, outcome):
    marked = "<think>\n" + work + ENDINGS[outcome].format(wrong=wrong, right=right)
    reply = marked.replace("⟦", "").replace("⟧", "")
    diagnosis = diagnose_trace(reply_to(question, reply, "length" if outcome == "truncated" else "stop"))
    first = diagnosis.findings[0]
    assert (diagnosis.outcome, first.kind) == (outcome, kind)
    assert (first.span.start, first.span.end) == (marked.index("⟦"), marked.index("⟧") - 1)
    assert first.corrected == (outcome == "correct")
    assert first.root or outcome != "wrong"


@pytest.mark.parametrize("name", list(SLIPS)[:2])
def test_columns_that_are_given_up_for_another_method_are_corrected(name):
    question, kind, work, _, right = SLIPS[name]
    reply = f"<think>\n{work}Another way is quicker, and the result is {right}.\n</think>\nAnswer: {right}"
    findings = diagnose_trace(reply_to(question, reply.replace("⟦", "").replace("⟧", ""))).findings
    assert [(each.kind, each.corrected) for each in findings] == [(kind, True)]
