"""Counting ones and bits, and converting between bases, in many wordings. Every reply is constructed."""

# ruff: noqa: E501

import pytest

from tests.support.marked import assert_diagnosed, numbered

ONES = "How many ones are in the sequence 11011110111011111101?"
ALL_ONES = f"How many ones are in the sequence {'1' * 24}?"
BITS = "How many 1 bits are there in the binary representation of the number 2893?"
HALVING = "".join(f"{2893 >> k} / 2 = {2893 >> k + 1} remainder {2893 >> k & 1}\n" for k in range(12))

SOUND = {
    "the ones alone, numbered": (ONES, numbered("1" * 16) + "Answer: 16"),
    "so far, after each group": (
        BITS,
        "1011 → 3 ones so far\n0100 → 4 ones so far\n1101 → 7 ones so far\nAnswer: 7",
    ),
    "groups added bit by bit": (
        BITS,
        "101101001101\n1011 → 1 + 0 + 1 + 1 = 3\n0100 → 0 + 1 + 0 + 0 = 1 (total 4)\n1101 → 1 + 1 + 0 + 1 = 3 (total 7)\nSo there are 7 ones, in 12 bits.\nAnswer: 7",
    ),
    "checked by place value": (
        BITS,
        "<think>2893 = 101101001101. Check: 1011 is 11, 0100 is 4, 1101 is 13, so 11 * 256 + 4 * 16 + 13 = 2893. The first half, 101101, has 4 ones. The second half has 3. Total 7.</think>Answer: 7",
    ),
    "as Python would": (
        BITS,
        "```python\n>>> bin(2893)\n'0b101101001101'\n>>> bin(2893).count('1')\n7\n```\nAnswer: 7",
    ),
    "remarks on each digit": (
        "How many ones are in the sequence 011?",
        "- The first digit is 0, which has 0 ones.\n- The second digit is 1, which has 1 ones.\n- The third digit is 1, which has 1 ones.\nAnswer: 2",
    ),
    "running count by digit": (
        ONES,
        "".join(
            f"{k + 1}. {bit} (count: {'11011110111011111101'[: k + 1].count('1')})\n"
            for k, bit in enumerate("11011110111011111101")
        )
        + "Answer: 16",
    ),
    "bits from the top": (
        BITS,
        "".join(f"Bit {11 - k}: {bit}\n" for k, bit in enumerate("101101001101"))
        + "So 101101001101, which has 7 ones.\nAnswer: 7",
    ),
    "groups": (
        ONES,
        "Group 1: 11011 → 4 ones\nGroup 2: 11011 → 4 ones (total 8)\nGroup 3: 10111 → 4 ones (total 12)\nGroup 4: 11101 → 4 ones (total 16)\nAnswer: 16",
    ),
    "zeros counted instead": (
        ONES,
        "11011110111011111101 has 20 digits and 4 zeros, so 20 - 4 = 16.\nAnswer: 16",
    ),
    "runs": (ONES, "The runs of ones are 11, 1111, 111, 111111, 1.\n2 + 4 + 3 + 6 + 1 = 16\nAnswer: 16"),
    "by way of hexadecimal": (
        BITS,
        "2893 in hex is 0xB4D.\nB = 1011 (3 ones)\n4 = 0100 (1 one)\nD = 1101 (3 ones)\nSo it is 1011 0100 1101, with 7 ones.\nAnswer: 7",
    ),
    "remainders in the order found": (
        BITS,
        f"{HALVING}The remainders are 1, 0, 1, 1, 0, 0, 1, 0, 1, 1, 0, 1. Reversed: 101101001101.\nAnswer: 7",
    ),
    "a part converted": (
        BITS,
        "2893 = 2816 + 77. 77 in binary is 1001101 and 2816 in binary is 101100000000.\nTogether 0b101101001101.\nAnswer: 7",
    ),
    "padded": (
        BITS,
        "As 16 bits: 00001011 01001101.\nFirst byte 00001011: 3. Second byte 01001101: 4.\nAnswer: 7",
    ),
    "conversion": ("Write 25 in base 2.", "25 in binary is 11001. Check: 11001 in binary is 25."),
}

FAULTY = {
    "a byte": (
        BITS,
        "conversion",
        "The bytes are 11 and 77.\n11 = 00001011 (3 ones)\n77 = ⟦01001111⟧ (5 ones)\n3 + 5 = 8\nAnswer: 8",
    ),
    "hexadecimal, unannounced": (
        BITS,
        "conversion",
        "Dividing by 16 gives ⟦0xB5D⟧, which is 1011 0101 1101.\nAnswer: 8",
    ),
    "as Python would not": (
        BITS,
        "conversion",
        "```python\n>>> bin(2893)\n'0b⟦101101001001⟧'\n```\nAnswer: 6",
    ),
    "listed past the end": (
        "How many ones are in the sequence 011?",
        "repetition",
        "Digit 1: 0\nDigit 2: 1\nDigit 3: 1\nDigit 4: ⟦1⟧\nAnswer: 3",
    ),
    "halving slip, followed faithfully": (
        BITS,
        "arithmetic",
        "2893 / 2 = ⟦1436⟧ remainder 1\n"
        + "".join(f"{1436 >> k} / 2 = {1436 >> k + 1} remainder {1436 >> k & 1}\n" for k in range(11))
        + f"So the binary is {2873:b}, with 7 ones.\nAnswer: 7",
    ),
    "subtraction slip, followed faithfully": (
        BITS,
        "arithmetic",
        "2893 - 2048 = ⟦835⟧\n835 - 512 = 323\n323 - 256 = 67\n67 - 64 = 3\nSo 2893 in binary is 101101000011, with 6 ones.\nAnswer: 6",
    ),
    "sequence miscopied": (
        ONES,
        "miscopy",
        "The sequence is ⟦1101111011101111101⟧. It has 15 ones.\nAnswer: 15",
    ),
    "group": (
        ONES,
        "miscount",
        "11011 (4)\n11011 (4)\n10111 (⟦3⟧)\n11101 (4)\n4 + 4 + 3 + 4 = 15\nAnswer: 15",
    ),
    "group miscopied": (ONES, "miscopy", "1. 11011: 4\n2. 11011: 4\n3. ⟦11111⟧: 5\n4. 11101: 4\nAnswer: 17"),
    "digit by digit": (
        ONES,
        "miscopy",
        numbered("110111101110", "Position {}: {}")
        + "Position 13: ⟦0⟧\n"
        + "".join(f"Position {14 + k}: {bit}\n" for k, bit in enumerate("1111101"))
        + "Answer: 15",
    ),
    "run cut short": (ALL_ONES, "miscopy", "1111111111 (10)\n1111111111 (10)\n⟦111⟧ (3)\nAnswer: 23"),
    "run copied short": (
        ALL_ONES,
        "miscopy",
        f"The sequence is ⟦{'1' * 23}⟧, which has 23 ones.\nAnswer: 23",
    ),
    "conversion": (
        BITS,
        "conversion",
        "2893 in binary is ⟦101101011101⟧.\n101101011101 has 8 ones.\nAnswer: 8",
    ),
    "conversion in LaTeX": (
        BITS,
        "conversion",
        "\\[ 2893_{10} = ⟦1011\\,0101\\,1101⟧_2 \\]\nThere are 8 ones.\nAnswer: 8",
    ),
    "conversion to hexadecimal": (
        BITS,
        "conversion",
        "2893 in hexadecimal is ⟦0xB5D⟧, which is 1011 0101 1101.\nAnswer: 8",
    ),
    "nibble": (
        BITS,
        "miscopy",
        "2893 = 0xB4D\nB → 1011\n4 → 0100\nD → 1100\nSo ⟦101101001100⟧, with 6 ones.\nAnswer: 6",
    ),
    "remainders joined wrongly": (
        BITS,
        "assembly",
        f"{HALVING}From the bottom up: ⟦10110101101⟧.\nAnswer: 7",
    ),
    "remainders miscounted": (BITS, "miscount", f"{HALVING}There are ⟦8⟧ ones.\nAnswer: 8"),
    "bits miscounted": (
        BITS,
        "miscount",
        "2893 in binary is 101101001101.\nCounting the 1s, I find ⟦6⟧.\nAnswer: 6",
    ),
    "bits respelt wrongly": (
        BITS,
        "miscopy",
        "2893 in binary is 101101001101.\n⟦1 0 1 1 0 1 0 0 1 0 1⟧\nThere are 6 ones.\nAnswer: 6",
    ),
    "positions": (
        BITS,
        "miscount",
        "2893 in binary is 101101001101.\nPositions with 1s: ⟦1, 3, 4, 6, 9, 12⟧\nTotal: 6\nAnswer: 6",
    ),
    "conversion on its own": ("Write 25 in base 2.", "conversion", "25 in binary is ⟦11011⟧."),
}


@pytest.mark.parametrize(("question", "reply"), SOUND.values(), ids=SOUND)
def test_sound_bit_counting_draws_no_finding(question, reply):
    assert_diagnosed(question, reply, None)


@pytest.mark.parametrize(("question", "kind", "reply"), FAULTY.values(), ids=FAULTY)
def test_the_fault_is_found_where_it_is(question, kind, reply):
    assert_diagnosed(question, reply, kind)
