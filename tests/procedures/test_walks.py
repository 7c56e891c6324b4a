"""Passes through words, groups and columns that no cue word announces. Every reply is constructed."""

# ruff: noqa: E501

import pytest

from tests.procedures.unread import assert_nothing_sound_accused
from tests.support.marked import assert_diagnosed

KITTEN = 'How many times does the letter "t" appear in the text: "the little kitten sat at the bottom of that tall street gate"?'
DRIVER = 'How many times does the letter "r" appear in the text: "our driver hurried across the northern border to return three mirrors"?'
BITS = "How many 1 bits are there in the binary representation of the number 47954266?"
BINARY = "10110110111011100101011010"
ADD = "What is 58736 + 27489?"
SUBTRACT = "What is 73524 - 28167?"


def thought(thinking, answer):
    return f"<think>\n{thinking}\n</think>\nAnswer: {answer}"


def down_each_word(text, target):
    lines, count = [], 0
    for word in text.split():
        lines.append(f'\n"{word}":')
        for letter in word:
            count += letter == target
            lines.append(f"{letter}: yes, count={count}" if letter == target else f"{letter}: no")
    return "\n".join(lines)


def far_apart(counts):
    pairs = (each.split() for each in counts.split(", "))
    return "".join(
        f'Next is "{word}". Spelt out: {", ".join(word)}.\n\nNumber of hits: {count}.\n\n'
        for word, count in pairs
    )


SOUND = {
    "one word kept for the end": (
        DRIVER,
        thought(
            'Leave the hardest word aside. our 1, driver 2, hurried 2, across 1, border 2, return 2, three 1, mirrors 3. That is 14. Now "northern", let me check it: two. So 16.',
            16,
        ),
    ),
    "one word dealt with first": (
        DRIVER,
        thought(
            '"northern" has 2. The rest: our 1, driver 2, hurried 2, across 1, border 2, return 2, three 1, mirrors 3, which is 14. Let me check the sum again. With the first two, 16.',
            16,
        ),
    ),
    "a common word counted apart": (
        KITTEN,
        thought(
            "Apart from the articles: little 2, kitten 2, sat 1, at 1, bottom 2, that 2, tall 1, street 2, gate 1. That makes 14. Wait, then the two articles. So 16.",
            16,
        ),
    ),
    "the lengths of the words": (
        DRIVER,
        thought(
            "Lengths: our 3, driver 6, hurried 7, across 6, the 3, northern 8, border 6, to 2, return 6, three 5, mirrors 7. Hmm, 59 letters. Without the letter there are 43, so 16.",
            16,
        ),
    ),
    "where the letter first stands": (
        DRIVER,
        thought(
            "First place of it: our 3, driver 2, hurried 3, across 3, northern 3, border 3, return 1, three 3, mirrors 3. Hmm, that is no use. I count 15, no wait, 16.",
            16,
        ),
    ),
    "the words that hold the letter, numbered": (
        KITTEN,
        thought(
            "Which words have one at all? the (1), little (2), kitten (3), sat (4), at (5), the (6), bottom (7), that (8), tall (9), street (10), gate (11). Let me check for seconds: 5 of them have. So 16.",
            16,
        ),
    ),
    "another letter as a check": (
        DRIVER,
        thought(
            "So 16. As a check on my method, the e: our 0, driver 1, hurried 1, across 0, the 1, northern 1, border 1, to 0, return 1, three 2, mirrors 0. That is 8. Fine, so 16.",
            16,
        ),
    ),
    "a subtotal before the last word": (
        DRIVER,
        thought("Adding: 1 + 2 + 2 + 1 + 2 + 2 + 2 + 1 = 13. Wait, and the last word has 3. So 16.", 16),
    ),
    "a subtotal before the last group": (
        BITS,
        thought(
            f"It is {BINARY}. From the right the nibbles have 2 + 2 + 2 + 3 + 3 + 3 = 15. Let me check the top two bits as well: one more, 16.",
            16,
        ),
    ),
    "the top bit apart": (
        BITS,
        thought(
            f"It is {BINARY}. Below the top bit the ones are at 23, 22, 20, 19, 17, 16, 15, 13, 12, 11, 8, 6, 4, 3, 1. That is 15. Wait, and the top one. So 16.",
            16,
        ),
    ),
    "the zeros of each group": (
        BITS,
        thought(
            "It is 0010 1101 1011 1011 1001 0101 1010. Zeros: 0010 has 3, 1101 has 1, 1011 has 1, 1011 has 1, 1001 has 2, 0101 has 2, 1010 has 2. That is 12. Let me check: 28 - 12 = 16.",
            16,
        ),
    ),
    "the worth of each group": (
        BITS,
        thought(
            "It is 0010 1101 1011 1011 1001 0101 1010. In hex: 0010 is 2, 1101 is 13, 1011 is 11, 1011 is 11, 1001 is 9, 0101 is 5, 1010 is 10. Let me check the ones again: 16.",
            16,
        ),
    ),
    "a count of the upper part": (
        BITS,
        thought(
            f"It is {BINARY}. Counting the ones before the final 1010, I get 14. Let me check the final ones, 2. So 16.",
            16,
        ),
    ),
    "an expected count": (
        BITS,
        thought(
            f"It is {BINARY}. The number of ones should be about 13 for a random string. Let me count again: 16.",
            16,
        ),
    ),
    "a running count down each word": (
        KITTEN,
        thought(down_each_word("the little kitten sat at the bottom of that tall street gate", "t"), 16),
    ),
    "a total with the carry and no verb": (
        ADD,
        thought(
            "6 + 9 = 15. Write 5, carry 1.\n3 + 8 = 11, and with the carry 12. Write 2, carry 1.\n7 + 4 = 11, 12 with the carry. Write 2, carry 1.\n8 + 7 = 15, plus the carry, 16. Write 6, carry 1.\n5 + 2 = 7, carry was 1, total 8.\nSo 86225.",
            86225,
        ),
    ),
    "a digit that has lent": (
        SUBTRACT,
        thought(
            "4 minus 7, borrow, 14 minus 7 is 7. Next, 2 (which is now 1) minus 6, borrow, 11 minus 6 is 5. Next, 5 (which is now 4) minus 1 is 3. Next, 13 minus 8 is 5. Last, 7 (reduced to 6) minus 2 is 4. So 45357.",
            45357,
        ),
    ),
    "a running count along the bits": (
        BITS,
        thought(
            f"It is {BINARY}.\n1(1) 0 1(2) 1(3) 0 1(4) 1(5) 0 1(6) 1(7) 1(8) 0 1(9) 1(10) 1(11) 0 0 1(12) 0 1(13) 0 1(14) 1(15) 0 1(16) 0\nSo 16.",
            16,
        ),
    ),
    "a word of the text that would elsewhere own up": (
        'How many times does the letter "r" appear in the text: "a wrong turn or an error"?',
        thought('"wrong" without it is w-o-n-g. "turn" 1, "or" 1, "error" 3, and "wrong" 1. So 6.', 6),
    ),
}
FAULTY = {
    "a string that is converted back": (
        BITS,
        "conversion",
        thought(
            f"The binary form is ⟦1011011011101110101011010⟧.\nTo verify, I double and add from the left, and that comes to 23977306. That is far too small, so I dropped a zero. It is {BINARY}.",
            16,
        ),
    ),
    "a wrong total with the carry": (
        ADD,
        "carry",
        thought(
            "6 + 9 = 15. Write 5, carry 1.\n3 + 8 = 11, and with the carry ⟦13⟧. Write 3, carry 1.\n7 + 4 = 11, and with the carry 12. Write 2, carry 1.\n8 + 7 = 15, and with the carry 16. Write 6, carry 1.\n5 + 2 = 7, and with the carry 8.\nSo 86235.",
            86235,
        ),
    ),
}

# The role of the marked number would be a guess.
UNREAD = {
    "a wrong bit before its half": (
        BITS.replace("47954266", "2893"),
        "arithmetic",
        thought(
            "2893 gives the bit 1, and halves to 1446.\n1446 gives the bit 0, and halves to 723.\n723 gives the bit 1, and halves to 361.\n361 gives the bit 1, and halves to 180.\n180 gives the bit ⟦1⟧, and halves to 90.\n90 gives the bit 0, and halves to 45.\n45 gives the bit 1, and halves to 22.\n22 gives the bit 0, and halves to 11.\n11 gives the bit 1, and halves to 5.\n5 gives the bit 1, and halves to 2.\n2 gives the bit 0, and halves to 1.\n1 gives the bit 1, and halves to 0.\nSo it is 101101011101.",
            8,
        ),
    ),
    "a count far from its word": (
        DRIVER,
        "miscount",
        thought(
            far_apart(
                "our 1, driver 2, hurried 2, across 1, the 0, northern ⟦1⟧, border 2, to 0, return 2, three 1, mirrors 3"
            )
            + "Adding them gives 15.",
            15,
        ),
    ),
    "counts before their words": (
        DRIVER,
        "miscount",
        thought(
            "One in our, two in driver, ⟦one⟧ in hurried, one in across, two in northern, two in border, two in return, one in three, three in mirrors. So 15.",
            15,
        ),
    ),
    "words in syllables": (
        DRIVER,
        "miscount",
        thought(
            "our: 1\ndri-ver: 2\nhur-ried: 2\na-cross: 1\nnor-thern: 2\nbor-der: ⟦3⟧\nre-turn: 2\nthree: 1\nmir-rors: 3\nThat makes 17.",
            17,
        ),
    ),
    "one running count for several words": (
        KITTEN,
        "miscount",
        thought(
            "The first gives 1. Little, 3. Kitten makes 5. Then sat, at and the have one each, which brings it to ⟦7⟧. Bottom 9. That, 11. Tall 12, street 14, gate 15.",
            15,
        ),
    ),
    "a walk from the end": (
        DRIVER,
        "miscount",
        thought(
            "Backwards: mirrors 3, three 4, return 6, border ⟦7⟧, northern 9, across 10, hurried 12, driver 14, our 15.",
            15,
        ),
    ),
    "a word passed over, then noticed": (
        DRIVER,
        "omission",
        thought(
            'our → 1\ndriver → 2\nhurried → 2\n⟦the⟧ → 0\nnorthern → 2\nborder → 2\nto → 0\nreturn → 2\nthree → 1\nmirrors → 3\nThat is 15. Let me check the list against the text. I left out "across", so 16.',
            16,
        ),
    ),
    "a count changed on its way into the sum": (
        DRIVER,
        "miscount",
        thought(
            "our 1, driver 2, hurried 2, across 1, northern 2, border 2, return 2, three 1, mirrors 3.\n\nAdding: 1 + 2 + 2 + 1 + 2 + 2 + 2 + 1 + ⟦2⟧ = 15.",
            15,
        ),
    ),
    "a hexadecimal digit miscounted": (
        BITS,
        "miscount",
        thought(
            "In hex it is 0x2DBB95A. 2 has one, D has three, B has three, B has three, 9 has ⟦three⟧, 5 has two, A has two. So 17.",
            17,
        ),
    ),
    "a run of ones miscounted": (
        BITS,
        "miscount",
        thought(
            f"It is {BINARY}.\nAlong it: a single (1), a pair (3), a pair (5), three (8), a pair (⟦10⟧), a single (11), a single (12), a pair (14), and the last (15).\nSo 15.",
            15,
        ),
    ),
    "a power left out of the list": (
        BITS,
        "omission",
        thought(
            "So the set bits are ⟦25, 23, 22, 20, 19, 17, 16, 15, 12, 11, 8, 6, 4, 3, and 1⟧. That is fifteen.",
            15,
        ),
    ),
    "a sound list miscounted": (
        BITS,
        "miscount",
        thought(
            "The set bits are 25, 23, 22, 20, 19, 17, 16, 15, 13, 12, 11, 8, 6, 4, 3, and 1.\nCounting these, we have ⟦15⟧ bits set to 1.",
            15,
        ),
    ),
    "a first count that a second corrects": (
        BITS,
        "miscount",
        thought(
            f"It is {BINARY}.\nCounting the 1s, I get ⟦15⟧. Let me verify in halves: 9 and 7, so 16.", 16
        ),
    ),
}


@pytest.mark.parametrize(("question", "reply"), SOUND.values(), ids=SOUND)
def test_a_pass_for_another_purpose_draws_no_finding(question, reply):
    assert_diagnosed(question, reply, None)


@pytest.mark.parametrize(("question", "kind", "reply"), FAULTY.values(), ids=FAULTY)
def test_the_slip_that_makes_the_total_is_found(question, kind, reply):
    assert_diagnosed(question, reply, kind)


@pytest.mark.parametrize(("question", "_kind", "reply"), UNREAD.values(), ids=UNREAD)
def test_a_slip_that_is_not_read_leaves_the_work_before_it_unaccused(question, _kind, reply):
    assert_nothing_sound_accused(question, reply)
