"""The first fault, marked ⟦so⟧, is found exactly. Every reply here is constructed."""

import pytest

from tests.support.replies import WORD_PROBLEM, called, diagnosed, unmarked

STEPS = [
    ("47 * 3 = ⟦131⟧", "141"),
    ("**47 × 3** = **⟦131⟧**.", "141"),
    (r"\[ 4{,}700 \times 3 = ⟦13{,}100⟧ \]", "14100"),
    ("\\begin{align*} 47 \\cdot 3 &= 120 + 21 \\\\\n&= ⟦131⟧ \\end{align*}", "141"),
    ("| tens | 40 x 3 = ⟦130⟧ |", "120"),
    ("| 47 × 20 | ⟦950⟧ |", "940"),
    ("```\ntotal = 47 * 3 = ⟦131⟧\n```", "141"),
    ("47 * 3\n= ⟦131⟧", "141"),
    ("47 * 3 =\n⟦131⟧", "141"),
    ("7 × 8 = ⟦54⟧ + 30 = 84", "56"),
    ("7 × 8 = 56 + 3 = ⟦58⟧", "59"),
    ("(300 * 7) + (41 * 7) = 2100 + ⟦297⟧ = 2397", "287"),
    ("-7 + 9 + 6 = ⟦3⟧ + 6 = 9", "2"),
    ("7 shelves * 8 jars = ⟦54⟧ jars", "56"),
    ("$17 + $31 = $⟦49⟧.", "48"),
    ("1 (carry) + 4 + 5 = ⟦11⟧", "10"),
    ("2^10 = ⟦1042⟧", "1024"),
    ("1/2 + 1/3 = ⟦2/5⟧", "5/6"),
    (r"\frac{84}{4} = ⟦22⟧", "21"),
    ("15% of 80 = ⟦14⟧", "12"),
    ("10 / 3 = ⟦3.35⟧", "3.33"),
    ("17 ÷ 5 = 3 remainder ⟦1⟧", "2"),
    ("17 ÷ 5 = ⟦4⟧ remainder 2", "3"),
    ("17 mod 5 = ⟦3⟧", "2"),
    ("6704 = ⟦6000 + 700 + 40⟧", "6704"),
    ("So 23 = ⟦20 + 4⟧.", "23"),
    ("So -7 minus 5 times 9 is ⟦-50⟧.", "-52"),
    ("3 minus -6 is 9, minus -2 is ⟦7⟧.", "11"),
    ("Half of 91108 is ⟦45544⟧, remainder 0.", "45554"),
    ("Eight percent of 1150 is ⟦82⟧.", "92"),
    ("Taking 262,144 from 387,437 leaves ⟦126,293⟧.", "125293"),
    ("144600 + 28920 = 173520. Adding the remaining 3374 brings it to ⟦176794⟧.", "176894"),
    ("438 and 531 is 969, and 420 more is ⟦1399⟧.", "1389"),
    ("Now 6,294,722 × 517. Times 10 is 62,947,220. Times 7 comes to ⟦44,053,054⟧.", "44063054"),
    (
        "131072 fits: 224925 - 131072 = 93853. 65536 fits, leaving ⟦28417⟧. Then 28417 - 16384 = 12033.",
        "28317",
    ),
    ("28 times 34. 28 times 30 is 840, 28 times 4 is 112, so ⟦962⟧ seats. There are 962.", "952"),
    ("A quarter of 1776 is ⟦454⟧.", "444"),
    ("48273 * 2 = 96,546, doubling again gives ⟦193,192⟧.", "193092"),
    ("1,749,510 - 58,000 = 1,691,510, - 317 = ⟦1,691,293⟧.", "1691193"),
    ("⟦2745900⟧ (3061 × 900), and then 2745900 + 21427 = 2767327.", "2754900"),
    ("-41,250 - (-3,817). Both are negative, so that comes to ⟦-45,067⟧. We have -45,067.", "-37433"),
    ("A sixth of 2346 is ⟦381⟧.", "391"),
    ("| 1 | 4.25 + 3.5187 | 7.7687 |\n| 2 | - 0.9925 | ⟦6.7662⟧ |\nSo it is 6.7662.", "6.7762"),
    ("47 times 3 is ⟦131⟧.", "141"),
    ("Seven times eight is ⟦fifty-four⟧.", "56"),
    ("Then 47 * 3, which is ⟦131⟧.", "141"),
    ("So 120 + 21. That gives us ⟦131⟧.", "141"),
    ("What is 47 * 3? It's ⟦131⟧.", "141"),
    ("Okay, 4932 * 9... ⟦44,288⟧.", "44388"),
    ("4932 * 9, let me see, that should be ⟦44,288⟧, right.", "44388"),
    ("So 47 * 3 is ⟦131⟧ because 47 is odd.", "141"),
    ("Hmm, 12 * 5 makes ⟦50⟧ apples in all.", "60"),
    ("Multiply 47 by 3 to get ⟦131⟧.", "141"),
    ("Adding 940 and 141 gives ⟦1071⟧.", "1081"),
    ("Adding those together: 940 + 141 equals ⟦1071⟧.", "1081"),
    ("If we add 940 to 141, we get ⟦1071⟧.", "1081"),
    ("Subtracting 5 from 12 leaves ⟦8⟧.", "7"),
    ("The sum of 3, 4 and 5 is ⟦13⟧.", "12"),
    ("The product of 12 and 12 is ⟦154⟧.", "144"),
    ("12 plus 5 is 17, plus 3 is ⟦21⟧.", "20"),
    ("120 + 51 = 171. Add 32: ⟦213⟧.", "203"),
    ("12 + 5 = 17. Then add 3 to get ⟦21⟧.", "20"),
    ("200 + 180 = 380\n+ 120 = ⟦510⟧", "500"),
    ("200 + 180 = 380\n- 120 = ⟦250⟧", "260"),
    ("4932 * 9 = 44388. So times 1000 is ⟦44,288,000⟧.", "44388000"),
    ("47347200 minus 4932 * 3, which is ⟦14,696⟧.", "14796"),
    ("47 * 20 = 940, 47 * 3 = 141. Adding those gives ⟦1071⟧.", "1081"),
    ("47 * 20 = 940 and 47 * 3 = 141, so the total is ⟦1071⟧.", "1081"),
    ("Next comes 5814 * 2763.\nWorking it through by hand, the result is:\n⟦16,062,582⟧", "16064082"),
    ("67 * 941 = ⟦6,3147⟧", "63047"),
    ("Next 5917 * 70: 5917 * 7 = 41,419, so ⟦415,190⟧.", "414190"),
    ("315,000 + 204,000 = 519,000 and 27 + 416 = 443, so ⟦518,443⟧.", "519443"),
    (r"518,\!324 + 100 = ⟦518,\!424,\!6⟧", "518424"),
    ("1,091,615 + 100,000 = ⟦1,191,61⟧ in all.", "1191615"),
    ("He still needs $10000 + $800 - $5200 = $⟦4000⟧.", "5600"),
    ("(150 + 130 + 260) / 3 = ⟦440⟧ / 3", "540"),
    (r"\[ 5508^3 = ⟦166978187552⟧ \] \[ 2^3 = 8 \]", "167102056512"),
    (r"2197 - 26156 - 4023 = ⟦-28082⟧ \neq 0", "-27982"),
    ("24 hours in a day - (10 hours + 8 hours + 1 hour) = ⟦15⟧ hours.", "5"),
    ("Compare them.\n\\[ ⟦-\\frac{1}{9} < -32⟧ \\]", None),
    ("41 * 96 = ⟦4100 + 244⟧ = 4344", "3936"),
    ("67 * 941: ⟦63147⟧", "63047"),
    ("67 * 941 → ⟦63147⟧", "63047"),
    ("40 * 80000 = <<40*80000=3200000>>⟦320,000⟧", "3200000"),
    ("So <<4*12=⟦46⟧>>46", "48"),
    ("A = 3 * 4 = 12\nB = 2 + 5 = 7\nA - B = ⟦4⟧", "5"),
    ("- ⟦31415926 > 2^25⟧ (33554432), so the first bit is 1.", None),
    ("Since ⟦12 * 3 > 40⟧, stop.", None),
    ("Wait, 47 * 3 = ⟦131⟧. No, that's wrong, it's 141.", "141"),
    ("About the tens: 47 * 20 = ⟦950⟧.", "940"),
    ("Now the tens place: 47 * 20 = ⟦9400⟧.", "940"),
    ("7 + 8 = ⟦16⟧, write 6 and carry 1.", "15"),
]

SUM = "What is 7136 + 9344 - 5713 + 4303?"
FLOWS = [
    ("What is 48 * 337?", "We multiply 48 by 337, which gives ⟦154,88⟧. So it is 15488.", "arithmetic"),
    ("What is 882 + 722 + 435 + 453?", "882 + 722 = 1604\n⟦1604 + 1604⟧ = 3208\nAnswer: 3208", "repetition"),
    ("What is 2207 × 88?", "2207 × 88 = ⟦207⟧ × 88\n\nNow 207 × 88 = 18216.", "miscopy"),
    ("What is (-6 + 3) * -3 + 1?", "We have ⟦-6⟧ + 3 * -3 + 1, which is -14.", "rewrite"),
    ("What is 9425361 + 6500322?", "Step 1: Add 9425361 and 6500322\n⟦14976917⟧", "arithmetic"),
    ("What is 6.125 / -7.3?", "6.125 / -7.3 ≈ ⟦-0.839068⟧", "arithmetic"),
    ("What is 412 × 305?", "412 × 3 = 1236, append two zeros → ⟦12360⟧.\n12360 + 2060 = 14420", "shift"),
    ("What is 97 × 43?", "Write 97 as ⟦100 − 4⟧. Then 4300 − 172 = 4128.", "arithmetic"),
    (
        "What is 4127 + 3856 + 2914 + 5673?",
        "Running total:\n- After 3856: 7983\n- After 2914: ⟦10997⟧\n- After 5673: 16670\nAnswer: 16670",
        "arithmetic",
    ),
    (
        "What is 518324 + 673291 + 245867?",
        "Add 518,324 and 673,291 to get 1,191,615. Adding ⟦24,586⟧ to this gives 1,216,201.",
        "miscopy",
    ),
    (SUM, "7136 + ⟦9394⟧ - 5713 + 4303\n= 15120", "miscopy"),
    (SUM, "7136 + 9344 = 16480\n⟦16430⟧ - 5713 = 10717\n10717 + 4303 = 15020\nAnswer: 15020", "miscopy"),
    (SUM, "7136 + 9344 = 16480\n16480 - ⟦5731⟧ = 10749\n10749 + 4303 = 15052\nAnswer: 15052", "miscopy"),
    (SUM, "7136 + 9344 = 16480\n16480 - 5713 = 10767\n10767 + 4303 = 15070\nAnswer: ⟦15700⟧", "miscopy"),
    (SUM, "7136 + 9344 = 16480\n⟦16480 + 4303⟧ = 20783\nAnswer: 20783", "omission"),
    (SUM, "7136 + 9344 = 16480\n16480 - 5713 = 10767\nAnswer: ⟦10767⟧", "omission"),
    (SUM, "7136 + 9344 = 16480\n16480 + ⟦5713⟧ = 22193\n22193 + 4303 = 26496\nAnswer: 26496", "sign"),
    (
        SUM,
        "7136 + 9344 = 16480\n⟦16480 + 9344⟧ = 25824\n25824 - 5713 + 4303 = 24414\nAnswer: 24414",
        "repetition",
    ),
    ("What is 12 - 40 - 7?", "12 - 40 = -28\n⟦28⟧ - 7 = 21\nAnswer: 21", "sign"),
    ("What is 17 + 25 + 8?", "17 + 25 = 42\n⟦24⟧ + 8 = 32\nAnswer: 32", "miscopy"),
    ("What is 12 * 34 * 56?", "We multiply all three.\nAnswer: ⟦21848⟧", "arithmetic"),
    (
        "What is (9 * 5) - ((8 * 4) - (7 * 3))?",
        "This is ⟦A - B - C⟧, where A = 9 * 5, B = 8 * 4 and C = 7 * 3.\nA = 45\nB = 32\nC = 21\n"
        "A - B - C = 45 - 32 - 21 = -8\nAnswer: -8",
        "rewrite",
    ),
    ("What is -(1234 + 5678)?", "-(⟦1284⟧ + 5678) = -6962\nAnswer: -6962", "miscopy"),
    (
        "Tom sells 73 at 6, 87 at 4 and 59 at 9, and finds 308. How much has he?",
        "73 * 6 = 438\n87 * 4 = 348\n59 * 9 = 531\n⟦438 + 531⟧ = 969\n969 + 308 = 1277\nAnswer: 1277",
        "omission",
    ),
    (
        "What is 318 - 774 + 920 + 146 - 553?",
        "Positive: ⟦318 + 146⟧ = 464\nNegative: 774 + 553 = 1327\n464 - 1327 = -863\nAnswer: -863",
        "omission",
    ),
    (
        "What is 318 + 774 + 920 - 146?",
        "The first two come to 1,092. Then ⟦1,092 - 146⟧ = 946.\nAnswer: 946",
        "omission",
    ),
    ("What is 96.5 - 41.06 + 3?", "Take away ⟦41.6⟧, then put three on.\nAnswer: 57.9", "miscopy"),
    ("What is 5 * (812 - 377)?", "The bracket is ⟦445⟧, and five of those.\nAnswer: 2225", "arithmetic"),
    ("What is 9 - (4 * 3 + -1 * 7)?", "The bracket: ⟦4 * 3 + 1 * 7⟧. Nineteen.\nAnswer: -10", "sign"),
    ("What is 270 - 613?", "613 - 270 = 343\nAnswer: ⟦343⟧", "sign"),
    ("What is 95 - 6 * 7?", "That is 95 - ⟦48⟧ = 47.\nAnswer: 47", "arithmetic"),
    ("What is 90 - 6 * 7 + 11?", "6 * 7 = 42\nThis leaves 90 - 42 + 11\nAnswer: ⟦69⟧", "arithmetic"),
    ("What is 20 + 30 * 4?", "⟦20 + 30⟧ = 50\n50 * 4 = 200\nAnswer: 200", "rewrite"),
    ("What is 11 + 22 + 33 + 45?", "11 + 22 + 33 + 45 = ⟦11 + 22 + 45⟧ = 78\nAnswer: 78", "omission"),
    (
        "What is 2780 - -425 - -134 * 917?",
        "Rewrite it: 2780 + 425 - ⟦134⟧ * 917\n134 * 917 = 122878\n3205 - 122878 = -119673\nAnswer: -119673",
        "sign",
    ),
    (
        "What is 123456789012 * 3?",
        "The first number is ⟦123456739012⟧. Tripled, it comes to 370370217036.",
        "miscopy",
    ),
    (
        "What is 4932 * 9597?",
        "4932 * 9000 = 44,388,000. 4932 * 597 = 2,944,404. Now ⟦44,338,000⟧ + 2,944,404 = 47,282,404.\n"
        "Answer: 47,282,404",
        "miscopy",
    ),
    (
        "Tom has 1250 beads and buys 375 more. How many has he?",
        "He has 1250 + ⟦357⟧ = 1607 beads.\nAnswer: 1607",
        "miscopy",
    ),
]


def first_finding(question, marked, **fields):
    reply, where = unmarked(marked)
    findings = diagnosed(question, reply, **fields).findings
    assert [(finding.span.start, finding.span.end) for finding in findings[:1]] == [where]
    assert len(findings) == 1
    return findings[0]


@pytest.mark.parametrize(("reply", "correct"), STEPS)
def test_a_false_step_is_found(reply, correct):
    assert first_finding(WORD_PROBLEM, reply).correct == correct


@pytest.mark.parametrize(("question", "reply", "kind"), FLOWS)
def test_a_fault_between_steps_is_the_root(question, reply, kind):
    finding = first_finding(question, reply, expected="1625" if "Tom" in question else None)
    assert (finding.kind, finding.root) == (kind, True)


@pytest.mark.parametrize("step", ["5432 - 2048 = ⟦3394⟧", "3 + 2 + 4 + 3 = ⟦13⟧", "2 + 3 + 4 + 4 = ⟦12⟧"])
def test_a_slip_is_not_excused_by_a_base_that_nobody_named(step):
    first_finding("How many 1 bits are there in the binary representation of 5432?", step)


def test_a_guess_that_nothing_bears_out_is_a_doubt():
    reply = "67 * 941: 63147\nAnswer: 63047"
    diagnosis = diagnosed("What is 67 * 941?", reply)
    assert (diagnosis.findings, [step.verdict for step in diagnosis.steps]) == ((), ["doubt"])
    assert [doubt.span.start for doubt in diagnosis.doubts] == [10]
    retracted = diagnosed("What is 67 * 941?", reply.replace("\n", ". Wait, no, 63047.\n"))
    assert [finding.corrected for finding in retracted.findings] == [True]


def test_a_slip_is_no_root_where_mending_it_shows_that_another_fault_was_missed():
    question, reply = (
        "A room is 6 by 12. Tiles go 24 to the unit.",
        "6 * 12 = 72\n24 * 72 = 1738\nAnswer: 1738",
    )
    (slip,) = diagnosed(question, reply, expected="1728").findings
    assert (slip.root, slip.mends_answer) == (True, True)
    (slip,) = diagnosed(question, reply, expected="864").findings
    assert (slip.root, slip.mends_answer) == (False, False)
    (slip,) = diagnosed(question, reply).findings
    assert (slip.root, slip.consequence) == (False, "The wrong value is what was read as the answer.")


@pytest.mark.parametrize(("key", "is_root"), [("163", True), ("200", False)])
def test_several_slips_in_an_open_problem_have_a_root_only_if_mending_them_gives_the_key(key, is_root):
    reply = "13 * 12 = 146\n146 + 7 = 155\nAnswer: 155"
    first, second = diagnosed("How many in all?", reply, expected=key).findings
    assert (first.root, second.root) == (is_root, False)


def test_a_slip_that_rounding_removes_is_not_carried_on():
    reply = "16 / 7 = 2.43, or 2 each.\n16 - 2 = 14\nAnswer: 14"
    (slip,) = diagnosed("How many more?", reply, expected="8").findings
    assert (slip.corrupted, slip.root) == ((), False)


def test_a_false_remainder_is_followed_into_what_restates_it():
    reply = "194 ÷ 11 = 17 with a remainder of 9. So 194 = 11 × 17 + 9.\nAnswer: 9"
    (slip,) = diagnosed("What is left of 194 when shared by 11?", reply, expected="7").findings
    assert (slip.written, slip.root) == ("9", True)


def test_a_slip_that_is_only_harmless_is_not_called_corrected():
    reply = "n = 8: 3 * 11 * 71 = 2379, not even. n = 9: 3 * 12 * 88 = 3168. So 1 + 9 = 10.\nAnswer: 10"
    (slip,) = diagnosed("Sum the n that work.", reply, expected="10").findings
    assert (slip.corrected, slip.consequence) == (False, "The answer is right all the same.")


def test_a_supposed_rewrite_is_no_fault():
    reply = "If the minus took everything, -(618 + 275 - 198 - 40) = -655. It does not.\nAnswer: -581"
    assert not diagnosed("What is -618 + 275 - 198 - 40?", reply).findings


def test_true_steps_that_solve_another_problem_are_wrong_but_not_located():
    diagnosis = diagnosed("What is 30 * 44?", "30 ÷ 100 = 0.3\n0.3 * 100 = 30\nAnswer: 30")
    assert (diagnosis.outcome, diagnosis.findings, len(diagnosis.steps)) == ("wrong", (), 2)


def test_a_false_equation_that_quotes_a_tool_is_no_root():
    turns = (*called({"code": "print(72 * 112)"}, "8064", "python"), "So 0.72 × 112 = 8064.\nAnswer: 8064")
    (quoted,) = diagnosed("A metre costs 0.72. What do 112 cost?", *turns, expected="80.64").findings
    assert (quoted.written, quoted.root) == ("8064", False)
