"""Column work, stacks and long multiplication, in many wordings. Every reply is constructed."""

# ruff: noqa: E501

from dataclasses import replace

import pytest

from cotscope.analysis.pipeline import diagnose_trace
from tests.support.marked import assert_diagnosed, reply_to
from tests.support.traces import FIRST, SECOND

ADD = "What is 4786 + 3597?"
MULTIPLY = "What is 1234 * 567?"
SUM60 = f"What is {FIRST} + {SECOND}?"
TOTAL60 = int(FIRST) + int(SECOND)
UNSEEN60 = int(FIRST.replace("4", "8")) + int(SECOND)
NINES = "Column 1: 8 + 2 = 10, write 0 carry 1\nColumns 2-10: 8 + 1 + 1 = 10, write 0 carry 1\n"

SOUND = {
    "a column checked backwards": (
        "What is 98765 - 12432?",
        "98765 - 12432. From the right: 5 - 2 is 3. 6 - 3 is 3. Then 3, since 7 - 3 is 4. 8 - 2 is 6. 9 - 1 is 8. So 86333.",
    ),
    "digit products shifted and added": (
        "What is 46 * 37?",
        "Ones: 6 × 7 = 42. Tens: 4 × 7 = 28, so 280. 6 × 3 = 18, so 180. 4 × 3 = 12, so 1200.\nAnswer: 1702",
    ),
    "borrowing across zeros": (
        "What is 5002 - 1738?",
        "Units: borrow from the thousands, so the units become 12.\n12 - 8 = 4\nTens: 9 - 3 = 6\nHundreds: 9 - 7 = 2\nThousands: 4 - 1 = 3\nAnswer: 3264",
    ),
    "parts with remarks": (
        "What is 32 + 85?",
        "Ones place: 2 + 5 = 7.\nTens place: 3 + 8 = 11.\nCombine: 110 (from the tens) + 7 (from the ones) = 117.",
    ),
    "whole partial products": (
        "What is 79 * 23?",
        "By the ones digit:\n79 × 3 = 237\nBy the tens digit:\n79 × 20 = 1,580\n237 + 1,580 = 1,817",
    ),
    "named digits": (
        ADD,
        "Column 1: A=6, B=7, carry=0. Sum=13. Digit 3, carry 1.\nColumn 2: A=8, B=9, carry=1. Sum=18. Digit 8, carry 1.\nColumn 3: A=7, B=5, carry=1. Sum=13. Digit 3, carry 1.\nColumn 4: A=4, B=3, carry=1. Sum=8. Digit 8, carry 0.\nAnswer: 8383",
    ),
    "carry in, after the sum": (
        ADD,
        "Units: 6+7=13, write 3, carry 1.\nTens: 8+9=17, carry 1 makes 18, write 8, carry 1.\nHundreds: 7+5=12, and the carry makes 13, write 3, carry 1.\nThousands: 4+3=7, carry 1, so 8.\nAnswer: 8383",
    ),
    "as code": (
        ADD,
        "i=0: 6+7+0=13, digit = 13 % 10 = 3, carry = 13 // 10 = 1\ni=1: 8+9+1=18, digit = 18 % 10 = 8, carry = 18 // 10 = 1\ni=2: 7+5+1=13, digit = 3, carry = 1\ni=3: 4+3+1=8, digit = 8, carry = 0\nAnswer: 8383",
    ),
    "totals alone": (
        "What is 67 + 26?",
        "Adding the ones digits gives 13, so we write 3 and carry 1. Adding the tens digits gives 9.\nAnswer: 93",
    ),
    "carries added at the end": (
        ADD,
        "Ones: 6 + 7 = 13\nTens: 8 + 9 = 17\nHundreds: 7 + 5 = 12\nThousands: 4 + 3 = 7\nCombining: 13 + 170 + 1200 + 7000 = 8383",
    ),
    "left to right": (
        ADD,
        "Thousands: 4 + 3 = 7. Hundreds: 7 + 5 = 12. Tens: 8 + 9 = 17. Ones: 6 + 7 = 13. So 8383.",
    ),
    "place values": (
        ADD,
        "Ones: 6 + 7 = 13\nTens: 80 + 90 = 170\nHundreds: 700 + 500 = 1200\nThousands: 4000 + 3000 = 7000\nTotal: 8383",
    ),
    "carry folded into a digit": (
        ADD,
        "Ones: 6 + 7 = 13, carry 1.\nTens: 9 + 9 = 18, carry 1.\nHundreds: 8 + 5 = 13, carry 1.\nThousands: 5 + 3 = 8.\nAnswer: 8383",
    ),
    "carry unspoken": (
        "What is 39 + 43?",
        "The ones digits are 9 and 3. This gives us 12, so we carry the 1.\nThe tens digits are 3 and 4, and we add the carried 1. This gives us 8.\nAnswer: 82",
    ),
    "checked by nines": (
        ADD,
        "Units: 6+7=13, carry 1. Tens: 8+9+1=18, carry 1. Hundreds: 7+5+1=13, carry 1. Thousands: 4+3+1=8. So 8383.\n\nCheck with digit sums: 4+7+8+6=25, 2+5=7; 3+5+9+7=24, 2+4=6; 7+6=13, 1+3=4. And 8+3+8+3=22, 2+2=4. Good.\nAnswer: 8383",
    ),
    "checked by subtracting": (
        ADD,
        "<think>6 + 7 is 13, carry 1. 8 + 9 + 1 is 18, carry 1. 7 + 5 + 1 is 13, carry 1. 4 + 3 + 1 is 8. The digits from the right are 3, 8, 3, 8, so 8383.\n\nCheck: 8383 - 3597. Units: 13 - 7 = 6, borrow 1. Tens: 17 - 9 = 8. Hundreds: 12 - 5 = 7. Thousands: 7 - 3 = 4. That gives 4786.</think>Answer: 8383",
    ),
    "started again": (
        ADD,
        "Units: 6 + 7 = 13, write 3, carry 1.\nTens: 8 + 9 + 1 = 18.\nHmm, let me start again.\nUnits: 6 + 7 = 13.\nTens: 8 + 9 + 1 = 18.\nHundreds: 7 + 5 + 1 = 13.\nThousands: 4 + 3 + 1 = 8.\nAnswer: 8383",
    ),
    "carry remembered late": (
        ADD,
        "Units: 6 + 7 = 13, carry 1.\nTens: 8 + 9 = 17, but wait, there is the carry, so 8 + 9 + 1 = 18, carry 1.\nHundreds: 7 + 5 + 1 = 13, carry 1.\nThousands: 4 + 3 + 1 = 8.\nAnswer: 8383",
    ),
    "operands of unequal length": (
        "What is 90512 + 89?",
        "Ones: 2 + 9 = 11, write 1 carry 1.\nTens: 1 + 8 + 1 = 10, write 0 carry 1.\nHundreds: 5 + 1 = 6.\nBring down the 0 and the 9.\nAnswer: 90601",
    ),
    "decimals": (
        "What is 12.75 + 3.5?",
        "Hundredths: 5 + 0 = 5\nTenths: 7 + 5 = 12, write 2, carry 1\nOnes: 2 + 3 + 1 = 6\nTens: 1\nAnswer: 16.25",
    ),
    "subtotals down a column": (
        "What is 47 + 38 + 26?",
        "Ones: 7 + 8 = 15, 15 + 6 = 21. Write 1, carry 2.\nTens: 4 + 3 = 7, 7 + 2 = 9, 9 + 2 = 11.\nAnswer: 111",
    ),
    "borrow worked aside": (
        "What is 732 - 458?",
        "Ones: 2 - 8 needs a borrow. The 3 lends: 3 - 1 = 2. 12 - 8 = 4.\nTens: 2 - 5 needs a borrow: 7 - 1 = 6. 12 - 5 = 7.\nHundreds: 6 - 4 = 2.\nAnswer: 274",
    ),
    "another base": (
        "In base-9, what is 76 + 14?",
        "Ones: 6 + 4 = 10, write 1 carry 1.\nTens: 7 + 1 + 1 = 9, write 0 carry 1.\nAnswer: 101",
    ),
    "ranges of columns": (
        SUM60,
        f"{NINES}Column 11: 7 + 1 + 1 = 9\nColumns 12-40: 8 + 1 = 9\nColumn 41: 4 + 1 = 5\nColumns 42-60: 8 + 1 = 9\nAnswer: {TOTAL60}",
    ),
    "columns passed over in words": (
        SUM60,
        f"8 + 2 = 10, carry 1.\nThe next nine are each 8 + 1 + 1 = 10, carry 1.\nThen 7 + 1 + 1 = 9.\nThen the same 8 + 1 = 9 many times.\nThen 4 + 1 = 5.\nThen 8 + 1 = 9 to the end.\nAnswer: {TOTAL60}",
    ),
    "numbered from the left": (
        ADD,
        "Position 4: 6 + 7 = 13, carry 1\nPosition 3: 8 + 9 + 1 = 18, carry 1\nPosition 2: 7 + 5 + 1 = 13, carry 1\nPosition 1: 4 + 3 + 1 = 8\nAnswer: 8383",
    ),
    "two sums in turn": (
        "A shop sold 478 pens, then 356, then 287. How many in all?",
        "First 478 + 356.\nOnes: 8 + 6 = 14, carry 1\nTens: 7 + 5 + 1 = 13, carry 1\nHundreds: 4 + 3 + 1 = 8\nThat gives 834.\nNow 834 + 287.\nOnes: 4 + 7 = 11, carry 1\nTens: 3 + 8 + 1 = 12, carry 1\nHundreds: 8 + 2 + 1 = 11\nAnswer: 1121",
    ),
    "tens and ones": (
        "What is 26 + 49?",
        "26 = 2 tens and 6 ones\n49 = 4 tens and 9 ones\n2 tens + 4 tens = 6 tens\n6 ones + 9 ones = 15 ones\n6 tens and 15 ones = 75",
    ),
    "stack with a row of carries": (ADD, "```\n  111\n  4786\n+ 3597\n------\n  8383\n```\nAnswer: 8383"),
    "stack of partial sums": ("What is 26 + 49?", "  26\n+ 49\n----\n  15\n  60\n----\n  75\nAnswer: 75"),
    "rows shifted by layout": (
        MULTIPLY,
        "    1234\n  x  567\n  ------\n    8638\n   7404\n  6170\n  ------\n  699678\nAnswer: 699678",
    ),
    "decimal point placed afterwards": (
        "What is 1.25 * 3.4?",
        "  1.25\n× 3.4\n-----\n  500\n 3750\n-----\n4.250\nAnswer: 4.25",
    ),
    "rounding up and taking back": (
        "What is 1234 * 598?",
        "1234 × 600 = 740400\n1234 × 2 = 2468\n740400 - 2468 = 737932\nAnswer: 737932",
    ),
}

FAULTY = {
    "digits named without their place": (
        "What is 76 + 58?",
        "carry",
        "The rightmost digits are 6 and 8. Their sum is 14, so write 4 and carry 1.\nThe next digits are 7 and 5. Including the carry, their sum is 13, so write ⟦2⟧ and carry 1.\nThe result is 124.",
    ),
    "decimals, read one place out": (
        "Two pets cost 61.09 and 48.44. What do they cost together?",
        "miscopy",
        "61.09 + 48.44\nHundredths: 9 + 4 = 13, carry 1.\nTenths: 0 + ⟦8⟧ + 1 = 9.\nUnits: 1 + 8 = 9.\nTens: 6 + 4 = 10.\nThe total is 109.93.\nAnswer: 109.93",
    ),
    "muttered": (
        ADD,
        "arithmetic",
        "6+7 is 13, carry 1. 8+9 is 17, plus 1, ⟦19⟧, carry 1. 7+5 is 12, plus 1, 13, carry 1. 4+3 is 7, plus 1, 8. So 8393.",
    ),
    "last column only copied": (
        "What is 1041 + 6584?",
        "omission",
        "Ones: 1 + 4 = 5.\nTens: 4 + 8 = 12, carry 1.\nHundreds: 1 + 0 + 5 = 6.\nBring down the remaining digit: ⟦6⟧.\nSo 1041 + 6584 = 6625.",
    ),
    "carry added twice in the joining": (
        "What is 57 + 26?",
        "carry",
        "Ones: 7 + 6 = 13, carry 1.\nTens: 5 + 2 + 1 = 8.\nThe result is 80 + 13 = ⟦93⟧.",
    ),
    "misread": (
        ADD,
        "miscopy",
        "Ones: 6 + 7 = 13, carry 1\nTens: 8 + ⟦5⟧ + 1 = 14, carry 1\nHundreds: 7 + 5 + 1 = 13, carry 1\nThousands: 4 + 3 + 1 = 8\nAnswer: 8343",
    ),
    "misread in the first column": (
        ADD,
        "miscopy",
        "6 + ⟦9⟧ = 15, carry 1\n8 + 9 + 1 = 18, carry 1\n7 + 5 + 1 = 13, carry 1\n4 + 3 + 1 = 8\nAnswer: 8385",
    ),
    "misread, then put right": (
        ADD,
        "miscopy",
        "<think>Units: 6 + 7 = 13, carry 1. Tens: 8 + ⟦5⟧ + 1 = 14. Wait, no. The tens digit is 9. Tens: 8 + 9 + 1 = 18, carry 1. Hundreds: 7 + 5 + 1 = 13, carry 1. Thousands: 4 + 3 + 1 = 8.</think>Answer: 8383",
    ),
    "misread, and a second pass is right": (
        ADD,
        "miscopy",
        "<think>Units: 6 + 7 = 13, carry 1. Tens: 8 + ⟦5⟧ + 1 = 14, carry 1. Hundreds: 7 + 5 + 1 = 13, carry 1. Thousands: 4 + 3 + 1 = 8. So 8343.\n\nAgain. Units: 6 + 7 = 13. Tens: 8 + 9 + 1 = 18. Hundreds: 7 + 5 + 1 = 13. Thousands: 4 + 3 + 1 = 8. So 8383.</think>Answer: 8383",
    ),
    "wrong in thinking, repeated in the reply": (
        ADD,
        "miscopy",
        "<think>Units: 6 + 7 = 13, carry 1. Tens: 8 + ⟦5⟧ + 1 = 14, carry 1. Hundreds: 7 + 5 + 1 = 13, carry 1. Thousands: 4 + 3 + 1 = 8. So 8343.</think>4786 + 3597 = 8343\nAnswer: 8343",
    ),
    "carry dropped": (
        ADD,
        "carry",
        "Ones: 6 + 7 = 13, write 3 carry 1\nTens: ⟦8 + 9⟧ = 17, write 7 carry 1\nHundreds: 7 + 5 + 1 = 13, write 3 carry 1\nThousands: 4 + 3 + 1 = 8\nAnswer: 8373",
    ),
    "carry never mentioned": (
        ADD,
        "carry",
        "6 + 7 = 13\n8 + 9 + 1 = 18\n7 + 5 + 1 = 13\n⟦4 + 3⟧ = 7\nAnswer: 7383",
    ),
    "carry added wrongly": (
        ADD,
        "carry",
        "Units: 6 + 7 = 13, carry 1.\nTens: 8 + 9 is 17. Adding the carry gives ⟦19⟧. Write 9, carry 1.\nHundreds: 7 + 5 + 1 = 13, carry 1.\nThousands: 4 + 3 + 1 = 8.\nAnswer: 8393",
    ),
    "last carry lost": (
        "What is 786 + 597?",
        "assembly",
        "Ones: 6 + 7 = 13, carry 1\nTens: 8 + 9 + 1 = 18, carry 1\nHundreds: 7 + 5 + 1 = 13, write 3, carry 1\nAnswer: ⟦383⟧",
    ),
    "digits joined backwards": (
        "What is 1312 + 3111?",
        "assembly",
        "Ones: 2 + 1 = 3\nTens: 1 + 1 = 2\nHundreds: 3 + 1 = 4\nThousands: 1 + 3 = 4\nSo the result is ⟦3244⟧.\nAnswer: 3244",
    ),
    "partial result": (
        ADD,
        "assembly",
        "Ones: 6 + 7 = 13, carry 1. So far: 3\nTens: 8 + 9 + 1 = 18, carry 1. So far: ⟦13⟧\nHundreds: 7 + 5 + 1 = 13, carry 1. So far: 313\nThousands: 4 + 3 + 1 = 8.\nAnswer: 8313",
    ),
    "a range that hides a digit": (
        SUM60,
        "miscopy",
        f"{NINES}Column 11: 7 + 1 + 1 = 9\nColumns 12-60: ⟦8⟧ + 1 = 9\nAnswer: {UNSEEN60}",
    ),
    "chunks": (
        "What is 123456789012 + 987654321098?",
        "miscopy",
        "Split into groups of four digits.\n9012 + 1098 = 10110, write 0110 carry 1\n⟦5688⟧ + 5432 + 1 = 11121, write 1121 carry 1\n1234 + 9876 + 1 = 11111\nAnswer: 1111111210110",
    ),
    "column repeated": (
        "What is 1234512 + 2143174?",
        "repetition",
        "Column 1: 2 + 4 = 6\nColumn 2: 1 + 7 = 8\nColumn 3: ⟦1 + 7⟧ = 8\nColumn 4: 5 + 1 = 6\nColumn 5: 4 + 3 = 7\nColumn 6: 3 + 4 = 7\nColumn 7: 2 + 1 = 3\nColumn 8: 1 + 2 = 3\nAnswer: 33776886",
    ),
    "one operand out of line": (
        "What is 1234512 + 2143174?",
        "miscopy",
        "Column 1: 2 + 4 = 6\nColumn 2: 1 + 7 = 8\nColumn 3: ⟦4 + 1⟧ = 5\nColumn 4: 3 + 3 = 6\nColumn 5: 2 + 4 = 6\nColumn 6: 1 + 1 = 2\nColumn 7: 0 + 2 = 2\nAnswer: 2266586",
    ),
    "nested": (
        "What is 478 + 356 - 100?",
        "miscopy",
        "First 478 + 356.\nOnes: 8 + 6 = 14, carry 1\nTens: 7 + ⟦3⟧ + 1 = 11, carry 1\nHundreds: 4 + 3 + 1 = 8\nThat gives 814.\n814 - 100 = 714\nAnswer: 714",
    ),
    "tens and ones": (
        "What is 26 + 49?",
        "assembly",
        "2 tens + 4 tens = 6 tens\n6 ones + 9 ones = 15 ones\n6 tens and 15 ones = ⟦65⟧\nAnswer: 65",
    ),
    "stack": (ADD, "arithmetic", "```\n  4786\n+ 3597\n------\n  ⟦8283⟧\n```\nAnswer: 8283"),
    "stack with a row miscopied": (
        ADD,
        "miscopy",
        "```\n  4786\n+ ⟦3579⟧\n------\n  8365\n```\nAnswer: 8365",
    ),
    "stack in LaTeX": (
        ADD,
        "arithmetic",
        "\\[\n\\begin{array}{r}\n4786 \\\\\n+ 3597 \\\\\n\\hline\n⟦8283⟧ \\\\\n\\end{array}\n\\]\nAnswer: 8283",
    ),
    "stack of spaced digits": (
        ADD,
        "arithmetic",
        "  4 7 8 6\n+ 3 5 9 7\n---------\n  ⟦8 2 8 3⟧\n\nAnswer: 8283",
    ),
    "stacked partial": (
        MULTIPLY,
        "arithmetic",
        "   1234\n×   567\n-------\n   8638\n  ⟦74140⟧\n 617000\n-------\n 699778\nAnswer: 699778",
    ),
    "stacked partial with its sum": (
        MULTIPLY,
        "arithmetic",
        "   1234\n×   567\n-------\n   8638 (1234 × 7)\n  74040 (1234 × 60)\n+617000 (1234 × 500)\n-------\n ⟦698678⟧\nAnswer: 698678",
    ),
    "stacked partial unshifted": (
        MULTIPLY,
        "shift",
        "   1234\n×   567\n-------\n   8638\n  74040\n  ⟦61700⟧\n-------\n 144378\nAnswer: 144378",
    ),
    "stacked partial missing": (
        MULTIPLY,
        "omission",
        "   1234\n×   567\n-------\n   8638\n 617000\n-------\n ⟦625638⟧\nAnswer: 625638",
    ),
    "partial missing": (
        MULTIPLY,
        "omission",
        "1234 × 500 = 617000\n1234 × 7 = 8638\n617000 + 8638 = ⟦625638⟧\nSo 1234 × 567 = 625638.\nAnswer: 625638",
    ),
    "partial left out of the sum": (
        MULTIPLY,
        "omission",
        "1234 × 500 = 617000\n1234 × 60 = 74040\n1234 × 7 = 8638\n⟦617000 + 74040 = 691040⟧\nAnswer: 691040",
    ),
    "partial unshifted": (
        MULTIPLY,
        "shift",
        "1234 × 7 = 8638\n1234 × 6 = 7404, shifted: 74040\n1234 × 5 = 6170, shifted: ⟦61700⟧\n8638 + 74040 + 61700 = 144378\nAnswer: 144378",
    ),
    "partials never shifted": (
        MULTIPLY,
        "shift",
        "1234 × 7 = 8638\n1234 × 6 = 7404\n1234 × 5 = 6170\nAdding: 8638 + ⟦7404⟧ + 6170 = 22212\nAnswer: 22212",
    ),
    "multiplier misread": (
        MULTIPLY,
        "miscopy",
        "1234 × 500 = 617000\n1234 × ⟦80⟧ = 98720\n1234 × 7 = 8638\n617000 + 98720 = 715720\n715720 + 8638 = 724358\nAnswer: 724358",
    ),
    "carry in a product": (
        "What is 487 * 6?",
        "carry",
        "7 × 6 = 42, write 2 carry 4\n8 × 6 = 48 + ⟦2⟧ = 50, write 0 carry 5\n4 × 6 = 24 + 5 = 29\nAnswer: 2902",
    ),
}


@pytest.mark.parametrize(("question", "reply"), SOUND.values(), ids=SOUND)
def test_sound_work_draws_no_finding(question, reply):
    assert_diagnosed(question, reply, None)


@pytest.mark.parametrize(("question", "kind", "reply"), FAULTY.values(), ids=FAULTY)
def test_the_fault_is_found_where_it_is(question, kind, reply):
    assert_diagnosed(question, reply, kind)


def test_a_total_that_is_a_multiple_of_a_factor_by_chance_lacks_no_partial_product():
    trace = reply_to(
        "Crews of 140 work for some days. How many shifts is that?",
        "140 × 20 = 2800\n2800 + 1400 = 4200\nAnswer: 4200",
    )
    assert not diagnose_trace(replace(trace, expected="4340")).findings


def test_a_labelled_step_in_a_pass_with_no_sound_column_is_not_placed():
    reply = "Add the ones digits: 9 + 8 = 17\nSo, the final answer is: 616178."
    findings = diagnose_trace(reply_to("What is 372908 + 399675 + 732788?", reply)).findings
    assert not [each.rule for each in findings if each.rule.startswith("column")]
