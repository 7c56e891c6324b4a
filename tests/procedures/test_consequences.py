"""What is said of a fault beyond its place: its sentence, and where it leads. Every reply is constructed."""

# ruff: noqa: E501

import re

import pytest

from cotscope.diagnosis import diagnose_trace
from tests.support.marked import reply_to

COLUMNS = {
    "a carry added in a sentence of its own stays in its column": (
        "What is 2108 + 6437?",
        "Ones: 8 + 7 = 15, carry 1.\nTens: 0 + ⟦root mends:4⟧ = 4. Add the carried 1: 4 + 1 = 5.\nHundreds: 1 + 4 = 5.\nThousands: 2 + 6 = 8.\nThe result is 8555.",
    ),
    "a result after `nothing` is no written digit": (
        "What is 341 + 625?",
        "Ones: 1 + 5 = 6.\nTens: 4 + 2 = 6.\nHundreds: 3 + ⟦root mends:nothing⟧ = 3.\nSo the result is 366.",
    ),
    "the last total is put down in two halves": (
        "What is 7342 + 5125?",
        "Ones: 2 + 5 = 7.\nTens: 4 + ⟦root mends:3⟧ = 7.\nHundreds: 3 + 1 = 4.\nThousands: 7 + 5 = 12, write 1 and carry 2.\nThe result is 12477.",
    ),
    "the first of two equal terms is the misread one": (
        "What is 351 + 462?",
        "Ones: 1 + 2 = 3.\nTens: ⟦root mends:6⟧ + 6 = 12, carry 1.\nHundreds: 3 + 4 + 1 = 8.\nThe result is 823.",
    ),
    "the second of two equal terms is the misread one": (
        "What is 351 + 462?",
        "Ones: 1 + 2 = 3.\nTens: 5 + ⟦root mends:5⟧ = 10, carry 1.\nHundreds: 3 + 4 + 1 = 8.\nThe result is 803.",
    ),
    "a wrong digit that the joining does not keep": (
        "What is 3421 + 2315?",
        "Ones: 1 + 5 = 6.\nTens: 2 + ⟦untraced:7⟧ = 9.\nHundreds: 4 + 3 = 7.\nThousands: 3 + 2 = 5.\nPutting them together gives ⟦root fails:5756⟧.",
    ),
    "a wrong digit that is lost, but whose carry is kept": (
        "What is 3421 + 2315?",
        "Ones: 1 + 5 = 6.\nTens: 2 + ⟦root:9⟧ = 11, carry 1.\nHundreds: 4 + 3 + 1 = 8.\nThousands: 3 + 2 = 5.\nPutting them together gives ⟦fails:5856⟧.",
    ),
    "a wrong digit that the joining moves": (
        "What is 3421 + 2315?",
        "Ones: 1 + 5 = 6.\nTens: 2 + ⟦root:7⟧ = 9.\nHundreds: 4 + 3 = 7.\nThousands: 3 + 2 = 5.\nPutting them together gives ⟦fails:5976⟧.",
    ),
}

SENTENCES = {
    "whole totals added": (
        "What is 257 + 316?",
        "Ones: 7 + 6 = 13, carry 1.\nTens: 5 + 1 + 1 = 7.\nHundreds: 2 + 3 = 5.\nTogether, 500 + 70 + 13 = 583.",
        "the columns' whole totals were added, so a carry was counted twice",
    ),
    "the carry, or the digit that equals it": (
        "What is 417 + 238?",
        "Ones: 7 + 8 = 15, write 5 and carry 1.\nTens, including the carry: 1 + 3 + 0 = 4.\nHundreds: 4 + 2 = 6.\nThe result is 645.",
        "the tens column holds 1 and 3 and takes a carry of 1, but 1 + 3 + 0 was worked",
    ),
}

_MARK = re.compile(r"⟦([a-z ]*):(.*?)⟧")


def _marked(reply, findings):
    """The reply with each finding marked, and tagged with what is claimed for it."""
    for each in reversed(findings):
        tags = {
            "root": each.root,
            "corrected": each.corrected,
            "untraced": "not traced" in each.consequence,
            "mends": each.mends_answer is True,
            "fails": each.mends_answer is False and not each.corrected,
        }
        start, end = each.span.start, each.span.end
        reply = f"{reply[:start]}⟦{' '.join(filter(tags.get, tags))}:{reply[start:end]}⟧{reply[end:]}"
    return reply


@pytest.mark.parametrize(("question", "marked"), COLUMNS.values(), ids=COLUMNS)
def test_every_finding_and_what_is_claimed_for_it(question, marked):
    reply = _MARK.sub(r"\2", marked)
    assert _marked(reply, diagnose_trace(reply_to(question, reply)).findings) == marked


@pytest.mark.parametrize(("question", "reply", "sentence"), SENTENCES.values(), ids=SENTENCES)
def test_the_sentence_says_no_more_than_is_known(question, reply, sentence):
    assert [each.sentence for each in diagnose_trace(reply_to(question, reply)).findings] == [sentence]
