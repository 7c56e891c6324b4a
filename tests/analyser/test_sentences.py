"""What a finding says is published, so it must be true of the text. Every reply here is constructed."""

import pytest

from cotscope.analysis.rules.wording import describe_copy
from tests.support.replies import diagnosed, unmarked

REWRITES = [
    ("40 - 3 * 2 = 40 + ⟦6⟧", "sign", "the term 3 × 2 changed its sign"),
    ("(12 * 5) - (9 - 2) = 60 - ⟦11⟧", "arithmetic", "9 - 2 is 7, not 11"),
    ("(4 + 11) + (20 - 3) = ⟦17⟧ + 17", "arithmetic", "4 + 11 is 15, not 17"),
    ("50 - (8 + 9) = 50 - ⟦0⟧", "arithmetic", "8 + 9 is 17, not 0"),
    ("7 + 62 - 5 = 7 + ⟦57⟧ - 5", "repetition", "5 is used twice: it went into 57, and is still there"),
    ("90 - 8 + 3 = 90 - (⟦8 + 3⟧)", "arithmetic", "8 + 3 is 11, where the step before gives 5"),
    ("6 / 46656 = ⟦1/7778⟧", "arithmetic", "6 / 46656 is 1/7776, not 1/7778"),
    ("91% - 7% * 3 = ⟦84%⟧", "arithmetic", "91% - 7% × 3 is 70%, not 84%"),
    ("8^66 = 8^(⟦16 * 4 + 4⟧)", "arithmetic", "66 is rewritten as 16 × 4 + 4, which is 68"),
    ("70 * 74 = (⟦70 + 4⟧) * 74", "arithmetic", "70 is rewritten as 70 + 4, which is 74"),
]


@pytest.mark.parametrize(("marked", "kind", "sentence"), REWRITES)
def test_a_false_rewrite_is_described_truly(marked, kind, sentence):
    reply, where = unmarked(marked)
    (finding,) = diagnosed("Simplify.", reply).findings
    assert (finding.kind, finding.sentence, (finding.span.start, finding.span.end)) == (kind, sentence, where)


@pytest.mark.parametrize(
    ("written", "sentence"),
    [
        ("4444444444", "digit 5 of it changed"),
        ("444444444444", "digit 5 of it changed, and its 10 digits became 12"),
        ("444474444", "it lost a digit"),
    ],
)
def test_a_change_of_length_is_always_said(written, sentence):
    assert describe_copy("it", "4444744444", written, "") == sentence


@pytest.mark.parametrize(
    ("question", "undone"),
    [
        ("What is 30 + 2 * -4 - 57?", "30 + 2 * -4 = 30 + 8 = 22\n22 - 57 = -45"),
        ("What is 613 * 47 / 47 - 658?", "613 * 47 = 28801\n28801 / 47 = 613\n613 - 658 = -48"),
    ],
)
def test_a_slip_that_the_next_step_undoes_is_not_the_root(question, undone):
    first, second = diagnosed(question, f"{undone}\nAnswer: {undone.split()[-1]}").findings
    assert (first.corrected, first.root, second.root, second.mends_answer) == (True, False, True, True)


def test_a_result_cut_short_may_be_rounded_up():
    reply = "4.1 + 2.2 = 6.4\n6.4 / 2.7 = 2.370370...\nAnswer: 2.370371"
    (finding,) = diagnosed("What is (4.1 + 2.2) / 2.7?", reply).findings
    assert (finding.written, finding.root) == ("6.4", True)


def test_a_miscopy_with_its_point_moved_is_no_new_one():
    reply = "52.7 + 381.4629 = 434.1629\nAs integers, 527000 + 3814629 = 4341629.\nAnswer: 434.1629"
    (finding,) = diagnosed("What is 52.7 + 381.4269?", reply).findings
    assert finding.written == "381.4629"


def test_a_false_remainder_is_traced_through_the_divisor():
    reply = "500 - 498 = 2\n200 - 166 = 44, and so on.\nAnswer: 6.0253012048"
    (finding,) = diagnosed("What is 500 / 83?", reply).findings
    assert finding.root


def test_a_lost_sign_is_not_put_down_to_place_value():
    reply = "961.58 minus 700 is 261.58, then minus 43.17 is 218.41.\nAnswer: 218.41"
    assert "shift" not in [finding.kind for finding in diagnosed("What is 743.17 - 961.58?", reply).findings]


CARRIED = "The error is carried into the final answer."
LOST = "The model went wrong again in a later step."
STACK = "  1234\n×  567\n------\n  8638\n 74140\n617000\n------\n{0}\nAnswer: {0}"


@pytest.mark.parametrize(
    ("question", "key", "reply", "consequence"),
    [
        ("What is 1234 * 567?", None, STACK.format(699778), CARRIED),
        ("What is 1234 * 567?", None, STACK.format(123456), LOST),
        ("What is 1234 * 567?", None, STACK.format(123456).replace("Answer:", "So 1234 * 567 ="), LOST),
        ("What is 17 * 3 + 48?", None, "17 * 3 = 41\n41 + 48 = 79\nAnswer: 79", LOST),
        (
            "How long does he read?",
            "60",
            "10 / 3 = 3.33\n18 * 3.33 = 58\nAnswer: 58",
            "The wrong value is given as the answer. With this value mended, the same steps would give 59.94",
        ),
        (
            "How many are left?",
            None,
            "17 * 3 = 41\n41 + 48 = 89\nAnswer: 89",
            "The error is carried into what was read as the answer.",
        ),
    ],
)
def test_a_consequence_claims_only_what_the_steps_show(question, key, reply, consequence):
    assert diagnosed(question, reply, expected=key).findings[0].consequence.startswith(consequence)


def test_restating_the_question_with_a_wrong_result_does_not_make_its_mending_right():
    reply = "910 * 10 = 9100\n9100 * 90 = 81000\nSo 910 * 90 = 81000."
    (finding,) = diagnosed("What is 910 * 90?", reply).findings
    assert (finding.mends_answer, finding.consequence.endswith("would give 819000.")) == (False, True)


@pytest.mark.parametrize(
    ("program", "printed", "kinds"),
    [
        ("print(905 * 897)", "858097", ["invented-result"]),
        ("print(905 * 897)", "811785", []),
        ("print(str(905) + str(897))", "905897", []),
        ("import numpy\nprint(numpy.prod([905, 897]))", "25353", []),
        ("print(f'{905 * 897:.3g}')", "812000", []),
    ],
)
def test_output_in_the_models_turn_is_its_own_if_the_program_cannot_print_it(program, printed, kinds):
    findings = diagnosed("Go on.", f"```python\n{program}\n```\n```output\n{printed}\n```").findings
    assert [each.kind for each in findings] == kinds


def test_a_slip_reaches_the_answer_through_output_that_repeats_it():
    check = "```python\nfor n in [694, 975]:\n    total += n\nprint(total)\n```\n```output\n1699\n```"
    root = diagnosed("What is 694 + 975?", f"694 + 975 = 1699\n{check}\nAnswer: 1699").root
    assert root.span.start == len("694 + 975 = ")


def test_no_digit_is_marked_against_a_rounded_key():
    diagnosis = diagnosed("What is 1.2342 + 5.1105?", "Answer: 6.34482", expected="6.345")
    assert (diagnosis.outcome, diagnosis.answer_edits) == ("wrong", ())
