"""What is said of a fault beyond its place: its sentence, and where it leads. Every reply is constructed."""

# ruff: noqa: E501

import re

import pytest

from cotscope.analysis.pipeline import diagnose_trace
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

LETTERS = 'How many times does the letter "t" appear in the text: "our cat sat on our little mat that night"?'
PHRASES = (
    'How many times does the letter "t" appear in the text: "Great Scott met us and Great Scott sat and ate"?'
)
BITS = "How many 1 bits are there in the binary representation of the number 46573?"
"""1011010111101101, which holds 11."""
HALVINGS = "46573 / 2 = 23286 r 1\n23286 / 2 = 11643 r 0\n11643 / 2 = 5821 r 1\n5821 / 2 = 2910 r 1\n2910 / 2 = 1455 r 0\n"

COUNTS = {
    "a sentence that changes its mind says nothing": (
        'How many times does the letter "k" appear in the text: "my old kite flew"?',
        '1. my - contains "k" (⟦root mends:once⟧)\n2. old - contains "k" is not there\n3. kite - contains "k" (once)\n4. flew - does not contain "k"\nAnswer: 2',
    ),
    "a miscount taken for both occurrences of its phrase": (
        PHRASES,
        '1. "Great Scott" has ⟦root mends:1⟧ t\n2. "met" has 1 t\n3. "Great Scott" has 1 t\n4. "sat" has 1 t\n5. "ate" has 1 t\n\n2 (from "Great Scott") + 1 (from "met") + 1 (from "sat") + 1 (from "ate") = 5\nAnswer: 5',
    ),
    "how often the word appears is no count of its letters": (
        PHRASES,
        '- "Great": 1\n- "Scott": 2\n- "met": 1\n- "and" ⟦root mends:has⟧ a "t" (appears three times)\n- "Great": 1\n- "Scott": 2\n- "sat": 1\n- "ate": 1\nAnswer: 10',
    ),
    "the first word again, in a list that goes on": (
        LETTERS,
        '- "that" (2)\n- "cat" (1)\n- "on" (⟦root fails:1⟧)\n- "sat" (1)\n- "that" (2)\n- "little" (2)\n- "mat" (1)\n- "night" (1)\n2 + 1 + 1 + 1 + 2 + 2 + 1 + 1 = 11\nAnswer: 11',
    ),
    "one of three miscounts is the whole error": (
        LETTERS,
        "- cat: ⟦root fails:0⟧\n- sat: 1\n- on: ⟦mends:1⟧\n- little: ⟦mends:3⟧\n- mat: 1\n- that: 2\n- night: 1\nAnswer: 9",
    ),
    "a true sum of counts gathered in another order": (
        LETTERS,
        '"our" ⟦root:has⟧ a t.\n"cat" has a t.\n"sat" has a t.\n"on" ⟦:has⟧ a t.\n"little" has 2 t.\n\nSumming:\n- "cat" gives 1\n- "little" gives 2\n\n2 + 1 + 1 + 1 + 2 + 1 + 2 + 1 = 11\nAnswer: 11',
    ),
    "miscounts that cancel are not put right": (
        'How many times does the letter "p" appear in the text: "an old apple tree"?',
        "1. an - 0\n2. old - ⟦:1⟧\n3. apple - ⟦:1⟧\n4. tree - 0\n1 + 1 = 2\nAnswer: 2",
    ),
    "a wrong string with the right number of ones": (
        BITS,
        "46573 in binary is ⟦untraced:1011010111011101⟧.\nThere are ⟦root mends:12⟧ ones.\nAnswer: 12",
    ),
    "a wrong string that is never rewritten": (
        BITS,
        "46573 in binary is ⟦:1011010111011101⟧.\nThe groups give 3 + 2 + 3 + 3 = 11.\nAnswer: 11",
    ),
    "a wrong string, and a total that is not its count": (
        BITS,
        "46573 in binary is ⟦root:1011010111101111⟧.\nThe first group, 1011, has 4 ones.\nOnce more, the string is 1011010111101111.\nSo ⟦fails:4 + 9 = 13⟧ ones.\nAnswer: 13",
    ),
    "a wrong half, written again in the whole": (
        BITS,
        "Hmm, 46573 = 181 × 256 + 237. 181 in binary is 10110101, and 237 in binary is ⟦root mends:11101001⟧.\nIn binary the number is 10110101 11101001.\nSo 5 + 5 = 10 ones.\nAnswer: 10",
    ),
    "groups listed from the right": (
        "How many 1 bits are there in the binary representation of the number 300075?",
        "300075 in binary is 1001001010000101011. In fours, starting from the right: 1011, 0010, 0100, 1001, and 100 is left. I miscounted before.\nAnswer: 8",
    ),
    "a chain gone over again": (
        BITS,
        f"{HALVINGS}⟦root:1435⟧ / 2 = 717 r 1\n717 / 2 = 358 r 1\n358 / 2 = 179 r 0\n179 / 2 = 89 r 1\n89 / 2 = 44 r 1\n44 / 2 = 22 r 0\n22 / 2 = 11 r 0\n11 / 2 = 5 r 1\n5 / 2 = 2 r 1\n2 / 2 = 1 r 0\n1 / 2 = 0 r 1\nAgain: 46573, 23286, 11643, 5821, 2910, 1435, 717, 358, 179, 89, 44, 22, 11, 5, 2, 1.\nSo there are 10 ones.\nAnswer: 10",
    ),
    "a phrase that holds a miscounted word, and a remark on another": (
        LETTERS,
        'Hmm.\n"cat": 1. Total 1.\n"sat": 1. Total 2.\n"little": ⟦root mends:1⟧. Total 3.\n"mat": 1. Total 4.\n"that": 2. Total 6.\n"night": 1. Total 7.\n\nIn parts, "our little mat": 2.\n\nAny doubles? "cat sat": one. "mat that": two. "that night": two.\nSo there are 7 in total.\nAnswer: 7',
    ),
    "a word `not` in a list owns up to nothing": (
        'How many times does the letter "t" appear in the text: "that cat did not sit at the gate"?',
        'Hmm. Any doubles? "that cat": two. "did not": one. "the gate": two.\nCounting on: that 2, cat 3, not 4, sit 5, at 6, the 7, gate 8.\nAnswer: 8',
    ),
    "an admission about another word": (
        LETTERS,
        'Hmm. The first words: "cat sat": one. "little mat": three.\n'
        + "Let me read the whole of it slowly once more.\n" * 4
        + 'I misread "night" at first, it has 1 and not 2.\nAnswer: 8',
    ),
    "a remark after a word's count": (
        'How many times does the letter "k" appear in the text: "my old kite flew"?',
        '- my: 0 "k"\n- old: 0 "k" (though "old" does have a "k" in some spellings)\n- kite: 1 "k"\n- flew: 0 "k"\nAnswer: 1',
    ),
}

SENTENCES = {
    "a digit that is called the carry": (
        "What is 931 + 178?",
        "Ones: 1 + 8 = 9.\nTens: 3 + 7 = 10, carry 1.\nHundreds: 9 (from the carry) + 6 + 1 = 16.\nThe result is 1609.",
        "the hundreds column holds 9 and 1, but 9 + 6 + 1 was worked",
    ),
    "one of two equal digits": (
        "What is 261 + 163?",
        "Ones: 1 + 3 = 4.\nTens: 6 + 2 = 8.\nHundreds: 2 + 1 = 3.\nThe result is 384.",
        "the tens column holds 6 and 6, but one 6 was read as 2",
    ),
    "every word that is left out": (
        PHRASES,
        "- Great: 1\n- Scott: 2\n- met: 1\nTotal: 4\nAnswer: 4",
        'the total leaves out another "great", another "scott", "sat" and "ate"',
    ),
    "a true sum of wrong terms": (
        BITS,
        "46573 in binary is 1011010111101101.\nIts runs give 1 + 2 + 4 + 2 = 9.\nAnswer: 9",
        "these terms come to 9, but 1011010111101101 holds 11 ones",
    ),
    "whole totals added": (
        "What is 257 + 316?",
        "Ones: 7 + 6 = 13, carry 1.\nTens: 5 + 1 + 1 = 7.\nHundreds: 2 + 3 = 5.\nTogether, 500 + 70 + 13 = 583.",
        "the carries were added twice: in their columns, and again at the end",
    ),
    "the carry, or the digit that equals it": (
        "What is 417 + 238?",
        "Ones: 7 + 8 = 15, write 5 and carry 1.\nTens, including the carry: 1 + 3 + 0 = 4.\nHundreds: 4 + 2 = 6.\nThe result is 645.",
        "one 1 was left out of the tens column: 1 + 3 + 0 was added, not 1 + 3 + 1",
    ),
}

MARKED = COLUMNS | COUNTS
_MARK = re.compile(r"⟦([a-z ]*):(.*?)⟧")


def _marked(reply, findings):
    """The reply with each finding marked, and tagged with what is claimed for it."""
    for each in reversed(findings):
        tags = {
            "root": each.root,
            "corrected": each.corrected,
            "untraced": "is unknown" in each.consequence,
            "mends": each.mends_answer is True,
            "fails": each.mends_answer is False and not each.corrected,
        }
        start, end = each.span.start, each.span.end
        reply = f"{reply[:start]}⟦{' '.join(filter(tags.get, tags))}:{reply[start:end]}⟧{reply[end:]}"
    return reply


@pytest.mark.parametrize(("question", "marked"), MARKED.values(), ids=MARKED)
def test_every_finding_and_what_is_claimed_for_it(question, marked):
    reply = _MARK.sub(r"\2", marked)
    assert _marked(reply, diagnose_trace(reply_to(question, reply)).findings) == marked


@pytest.mark.parametrize(("question", "reply", "sentence"), SENTENCES.values(), ids=SENTENCES)
def test_the_sentence_says_no_more_than_is_known(question, reply, sentence):
    assert [each.sentence for each in diagnose_trace(reply_to(question, reply)).findings] == [sentence]
