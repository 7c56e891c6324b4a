"""A fault draws one finding, in words that are true of it. Every reply is constructed."""

# ruff: noqa: E501

import pytest

from cotscope.analysis.pipeline import diagnose_trace
from tests.support.marked import reply_to

PUPPET = 'How many times does the letter "p" appear in the text: "a pale puppet kept apples up on top"?'
BITS = "How many 1 bits are there in the binary representation of the number 2893?"
TWICE = "4 × 3 = 12, write 2, carry 1\n4 × 4 = 16 + 1 = 17, write 7, carry 1\n4 × 2 = 8 + 1 = 9, write 9\n4 × 7 = 28, write 8, carry 2\nSo the number is 28672.\n"

CUT_OFF = {
    "partial products are no columns": (
        "What is 52817 * 3464?",
        "From the rightmost digit.\n52817 × 4 = 211268\n52817 × 6 = 316802\n52817 × 4 = 211268\n52817 × 3 = 158451\nAgain, 52817 × 6 = 316802.",
        ["52817 × 6 is 316902, not 316802"],
    ),
    "two passes joined into the same wrong number": (
        "What is 7243 * 4?",
        f"{TWICE}Once more.\n{TWICE}",
        ["the columns' digits make 28972, not 28672"],
    ),
    "a running count that takes up a miscount": (
        PUPPET,
        "pale - 1\npuppet - 3\nkept - 1\napples - 1\nup - 1\ntop - 1\n\nHmm, once more:\n\npale (1)\npuppet (4)\nkept (5)\napples (6)\nup (7)\n",
        ['"apples" holds "p" twice, but is counted as 1'],
    ),
    "columns that fit older operands, the smaller on top": (
        "What is 7204830 + 4126719 - 12128665 - 587060?",
        "Plus side: 7,204,830+4,126,719=11,331,549. Minus side: 12,128,665+587,060=12,715,725.\n\n12,715,725\n11,331,549\n\n5-9 no, 15-9=6. Tens 1-4 no, 11-4=7. Hundreds 6-5=1. Thousands 5-1=4. Then 1-3 no, 11-3=8. Then 6-3=3. Then 12-11=1. Reading back: 1,384,176.",
        [],
    ),
    "a column that is only asked about": (
        "What is 9741638 - 2315274?",
        "Units: 8 - 4 = 4\nTens: 13 - 7 = 6\nHundreds: 5 - 2 = 3. But we had borrowed, so it's 3 - 1 (from the borrow) = 2?\n",
        [],
    ),
    "a digit sum after a last column that is only named": (
        "What is 4736 + 589 + 212 + 101?",
        "Ones: 6 + 9 + 2 + 1 = 18\nTens: 3 + 8 + 1 + 0 + 1 = 13\nHundreds: 7 + 5 + 2 + 1 + 1 = 16\nThousands: 5\n\nNow mod 9. 4 + 7 + 3 + 6 = 20.",
        [],
    ),
    "a digit sum under a label that was left over": (
        "What is 94736 + 20589 + 30212 + 40101?",
        "Ones: 6 + 9 + 2 + 1 = 18\nTens: 3 + 8 + 1 + 0 + 1 = 13\nHundreds: 7 + 5 + 2 + 1 + 1 = 16\nThe thousands can wait. Mod 9 first: 9 + 4 + 7 + 3 + 6 = 29.",
        [],
    ),
    "labels that lag behind the columns": (
        "What is 9741638 - 2315274 + 12?",
        "9741638 - 2315274\nUnits: 8 - 4 = 4\nTens: 13 - 7 = 6\nTens: 5 - 2 = 3\nThousands: 5 - 5 = 0\n",
        [],
    ),
    "the rest of a list of bits": (
        BITS,
        "In binary it is 101101001101. Hmm, it opens with a 1, then a 0, then 1, 1, 0, 1, 0, 0, 1, 0, 1. Wait, that looks wrong.",
        [],
    ),
    "a word's own count before a running list": (
        PUPPET,
        'Wait, "puppet" has three p\'s.\nAnd "pale" has one p.\n"puppet" has three p\'s.\nkept (4), apples (6), up (7), top (8). So 8.',
        [],
    ),
    "a denial that is about a part of the word": (
        PUPPET,
        '"pale": P-A-L-E, one. "puppet": P-U-P-P-E-T. No "p" in the last two letters, but three before.',
        [],
    ),
}


@pytest.mark.parametrize(("question", "work", "sentences"), CUT_OFF.values(), ids=CUT_OFF)
def test_the_findings_of_thinking_that_is_cut_off(question, work, sentences):
    diagnosis = diagnose_trace(reply_to(question, f"<think>\n{work}\nNow let me", "length"))
    assert [finding.sentence for finding in diagnosis.findings] == sentences


def test_no_walk_is_picked_out_of_several_lists():
    """An item or two from each list would make a running count that the model never kept."""
    question = 'How many times does the letter "p" appear in the text: "we packed up happy campers past up pulpy and ripe plums for up here"?'
    hits = ("packed", "up", "campers", "past", "pulpy", "ripe", "plums", "up")
    first, second, third = (
        "\n".join(f"{word}: {count}" for word, count in zip(hits, counts.split(), strict=True))
        for counts in ("1 2 3 4 5,6 7 8 9", "1 2 3 4 5,6 7 8 9", "P P P P P,P P P P")
    )
    opening = 'up - 1\n\nWait, "pulpy" has two p\'s. So "pulpy" has two p\'s. The count:'
    reply = f"<think>\n{opening}\n\n{first}\n\nAgain:\n\n{second}\n\nSo 9. Again:\n\n{third}\n\nSo 9. Now"
    findings = diagnose_trace(reply_to(question, reply, "length")).findings
    assert not [each.sentence for each in findings if "running count" in each.sentence]
