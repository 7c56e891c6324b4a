"""Slips in steps that are told in words which cannot be read. Every reply here is constructed."""

from random import Random

import pytest

from tests.support.replies import diagnosed, unmarked

STANDING = [
    (
        "What is 11 * 347 * 429?",
        "11 * 347 = 3817\n3817 * 400 = 1,526,800\n3817 * 20 = 76,340\n3817 * 9 is 38,170 - 3817 = 34,353\n"
        "⟦1,526,800 + 34,353⟧ = 1,561,153\nAnswer: 1561153",
        ("omission", None),
    ),
    (
        "What is 40.5 - 2.37 * 6.1?",
        "237 * 61 = 14457. With the point restored, ⟦1.4457⟧.\n40.5 - 1.4457 = 39.0543\nAnswer: 39.0543",
        ("shift", "14.457"),
    ),
    (
        "What is 8214 - 3159 + 407?",
        "8214 - 3159 = 5055, and 5055 + 407 = 5462.\nTo check, 8214 + 407 = 8621.\nAnswer: ⟦5642⟧",
        ("miscopy", "5462"),
    ),
    (
        "What is 24 * 35 / 6 - 19 + 250?",
        "24 * 35 / 6 = 140. Or else 4 * 35 = 140.\nThat leaves ⟦140 + 250⟧ = 390.\n"
        "In short, 24 * 35 / 6 = 140 and 140 + 250 = 390.\nAnswer: 390",
        ("omission", None),
    ),
    (
        "What is 2316 * 43?",
        "2316 * 40 = 92,640, and three more lots of it run to ⟦6,848⟧.\n"
        "92,640 + 6,848 = 99,488\nAnswer: 99488",
        ("arithmetic", "6948"),
    ),
    (
        "What is 52918 + 38964 - 20471?",
        "52,918 + 39,000 = 91,918, overshooting by 36, and stepping back lands on ⟦91,782⟧.\n"
        "91,782 - 20,471 = 71,311\nIn short, 52918 + 38964 = 91782.\nAnswer: 71311",
        ("arithmetic", "91882"),
    ),
    (
        "What is 731942 * 806?",
        "731,942 * 8. Doubled thrice: 1,463,884, then 2,927,768, lastly ⟦5,855,436⟧. With the zeros on, "
        "585,543,600.\n731,942 * 6 = 4,391,652\n585,543,600 + 4,391,652 = 589,935,252\nAnswer: 589935252",
        ("arithmetic", "5855536"),
    ),
    (
        "What is 63817 * 305?",
        "63,817 * 3 = 191,451. Putting on the zeros, ⟦1,914,510⟧.\n63,817 * 5 = 319,085\n"
        "1,914,510 + 319,085 = 2,233,595\nAnswer: 2233595",
        ("shift", "19145100"),
    ),
    (
        "What is 4180 - 6925 + 3310 - 7042?",
        "4180 - 6925 = -2745. Against 3310 the gap is 565, and we stand at ⟦-565⟧.\n-565 - 7042 = -7607\n"
        "Answer: -7607",
        ("sign", "565"),
    ),
    (
        "What is 9213 - 2748 + 1506 - 3381 - 1925?",
        "9213 + 1506 = 10719. The ones to take off, 2748 with 3381, run to ⟦6129⟧.\n10719 - 6129 = 4590\n"
        "Answer: 4590",
        ("omission", None),
    ),
    (
        "What is 8140 - -23 * -417?",
        "-23 * -417. 417 * 20 = 8340 and 417 * 3 = 1251. 8340 + 1251 = 9591.\n8140 + ⟦9591⟧ = 17731\n"
        "Answer: 17731",
        ("sign", "-9591"),
    ),
    (
        "What is -26 * (31 - 79)?",
        "31 - 79 = -48\nMultiply -26 by -48: ⟦-1248⟧\nAnswer: -1248",
        ("sign", "1248"),
    ),
    (
        "What is 3825 - 9461?",
        "3825 - 9461 = -5636\nHence the result, ⟦5636⟧.\nAnswer: 5636",
        ("sign", "-5636"),
    ),
    (
        "What is -(12 - 168) / 4 + 73 * -15?",
        "12 - 168 = -156. 156 / 4 = 39, and with that minus in front it is ⟦-39⟧.\n73 * -15 = -1095\n"
        "-39 + (-1095) = -1134\nAnswer: -1134",
        ("sign", "39"),
    ),
]

CORRECTED = [
    (
        "What is 5127 - 5843 + 2260 - 4195?",
        "5843 - 5127 = 716, so -716.\nAdding ⟦2260⟧ to this gives 2976.\n2976 - 4195 = -1219\n"
        "Wait. -716 + 2260 = 1544, and 1544 - 4195 = -2651.\nAnswer: -2651",
    ),
    (
        "What is 640 - (-23 + 35 * -2)?",
        "35 * -2 = -70. Joined with the -23, we have ⟦-47⟧.\n640 + 47 = 687\n"
        "Wait, -23 - 70 = -93, and 640 + 93 = 733.\nAnswer: 733",
    ),
    (
        "What is 3482 * 57?",
        "3482 * 50 = 174,100, with seven more of them at ⟦24,274⟧.\n174,100 + 24,274 = 198,374\n"
        "Wait. 3482 * 7 = 24,374, so 174,100 + 24,374 = 198,474.\nAnswer: 198474",
    ),
    (
        "What is (915 - 342) * 28?",
        "915 - 342 = 573. Then ⟦537⟧ * 28 = 15,036.\nHmm, no: 573 * 28 = 16,044.\nAnswer: 16044",
    ),
    (
        "What is 29 * -64 - -(310 + 4285) - 77?",
        "29 * -64 = -1856. 310 + 4285 = 4595.\n-1856 - ⟦4595⟧ - 77 = -6528\n"
        "Wait, two minuses. -1856 + 4595 - 77 = 2662\nAnswer: 2662",
    ),
]

INNOCENT = [
    (
        "What is 634.218 + 97.4?",
        "634.218 + 97.4: add 100 and take off 2.6. 734.218, 731.618.\nCheck: 634.218 + 97.4 = 731.618.",
    ),
    (
        "What is 41273 * 609?",
        "41,273 * 500 = 20,636,500. 41,273 * 100 = 4,127,300. For the 9, 412,730 - 41,273 = 371,457.\n"
        "20,636,500 + 4,127,300 = 24,763,800. In millions, 24 + 1 = 25. So 25,135,257.\n"
        "Let me check that it ends in 7.\nAnswer: 25135257",
    ),
    (
        "What is -412 + 63 * -58 + 207?",
        "63 * 58 = 3654. 412 + 3654 = 4066, below zero. Add 207 takes it back up: 4066 - 207 = 3859.\n"
        "The other sign would have made 4273.\nAnswer: -3859",
    ),
    ("What is 7.8125 - 3.5714 - 1.9?", "0.8125 - 0.5714 = 0.2411\nBorrowing, 1.2411 - 0.9 = 0.3411"),
    ("What is 21.37 / 6.1?", "21.37 / 6.1. 61 * 3 = 183, so 3.5 and a bit.\n200 - 183 = 17. So far: 3.50327"),
    ("What is 8812.67 / 13.9?", "8812.67 / 13.9. 139 * 6 = 834, 881 - 834 = 47. So 634.00 so far."),
    ("What is 734.2096 - 97.3518?", "Take 100 instead. 634.2096, and 634.2096 + 2.6482 = 636.8578."),
    ("What is 3164 - 874?", "3164 - 874. 3164 - 864 = 2300, and ten fewer. Wait, 3164 - 874 = 2290."),
    (
        "What is 41738215 + 6204377?",
        "41,738,215 + 6,204,377: adding six million gets 47,738,215, and adding the rest gets 47,942,592.",
    ),
    ("What is 58364 * 27915?", "58364 * 27915. Hmm, that's 1629, in millions."),
    (
        "What is 500 - 38 * 21 + 7?",
        "38 * 21 = 798. If that were added, 500 + 798 + 7 = 1305. No: 500 - 798 + 7 = -291.\nAnswer: -291",
    ),
]


def only_finding(question, marked):
    reply, where = unmarked(marked)
    (finding,) = diagnosed(question, reply).findings
    assert (finding.span.start, finding.span.end) == where
    return finding


@pytest.mark.parametrize(("question", "reply", "found"), STANDING)
def test_a_slip_that_accounts_for_the_answer_is_the_root(question, reply, found):
    finding = only_finding(question, reply)
    assert (finding.kind, finding.correct, finding.root) == (*found, True)


@pytest.mark.parametrize(("question", "reply"), CORRECTED)
def test_a_slip_that_is_put_right_is_found(question, reply):
    assert only_finding(question, reply).corrected


@pytest.mark.parametrize(("question", "reply"), INNOCENT)
def test_mental_arithmetic_is_no_slip(question, reply):
    assert not diagnosed(question, reply).findings


def test_a_quotient_cut_short_is_no_miscopy():
    reply = "1.3 / 0.7 = 13 / 7\nSo it is 1.8571428.\n5.2 - 1.8571428 = ⟦3.3438572⟧\nAnswer: 3.3438572"
    assert only_finding("What is 5.2 - 1.3 / 0.7?", reply).root


def test_a_number_that_only_resembles_a_step_is_not_accused():
    reply = "2316 * 40 = 92,640. My ticket is 6,848.\nAnswer: 71,005"
    assert not diagnosed("What is 2316 * 43?", reply).findings


DIVISION_STYLES = [
    "{dividend}: {digit} times, {product}, remainder {left}.",
    "Bring down a zero, {dividend:,}. It goes in {digit} times ({product:,}) with {left:,} over.",
    "{divisor} into {dividend} → {digit}, r {left}",
]


def long_division(seed, style):
    random = Random(seed)
    divisor = random.choice([3217, 4273, 6197, 7853, 1949])
    numerator = left = random.randrange(1000, divisor)
    lines, digits = [], ""
    for _ in range(14):
        dividend = 10 * left
        digit, left = divmod(dividend, divisor)
        lines.append(
            style.format(dividend=dividend, digit=digit, product=digit * divisor, left=left, divisor=divisor)
        )
        digits += str(digit)
    return f"What is {numerator} / {divisor}?", "\n".join([*lines, f"Answer: 0.{digits}"])


@pytest.mark.parametrize("style", DIVISION_STYLES)
def test_a_sound_long_division_draws_no_finding(style):
    for seed in range(40):
        assert not diagnosed(*long_division(seed, style)).findings


def test_a_rounded_quotient_is_no_slip():
    question = "745 eggs go in boxes of 6, which sell for 8.25. What is left after costs of 399.5?"
    reply = (
        "745 ÷ 6 = 124 with 1 left over. So 124 boxes, not 124.17, since only full ones sell.\n"
        "1023 - 400.5 = 622.5, and give back the one, 623.5.\nAnswer: 623.5"
    )
    assert not diagnosed(question, reply, expected="623.5").findings


@pytest.mark.parametrize(
    ("number", "found"), [("2,351,906", ["2351906"]), ("2,371,904", []), ("2,371,900", [])]
)
def test_the_number_whose_bits_are_counted_may_be_miscopied(number, found):
    question = "How many 1 bits are there in the binary representation of the number 2371906?"
    rest = int(number.replace(",", "")) - 2**21
    reply = f"2^21 = 2,097,152 fits.\n{number} - 2,097,152 = {rest:,}\nAnswer: 3"
    assert [finding.written for finding in diagnosed(question, reply).findings] == found
