"""Seeded properties, on worked solutions that are generated with a fault planted or with none."""

import operator
from random import Random

import pytest

from cotscope.align import align
from cotscope.analysis.pipeline import diagnose_trace
from cotscope.trace import Message, Settings, ToolCall, Trace
from tests.support.replies import diagnosed

OPERATIONS = {"+": operator.add, "-": operator.sub, "*": operator.mul}
WORDS = {"+": "plus", "-": "minus", "*": "times"}
STYLES = {
    "plain": lambda a, sign, b, c: f"{a} {sign} {b} = {c}",
    "separators": lambda a, sign, b, c: f"- {a:,} {sign} {b:,} = {c:,}",
    "bold": lambda a, sign, b, c: f"1. **Next:** {a} {sign.replace('*', '×')} {b} = **{c}**".replace(
        "-", "−"
    ),
    "latex": lambda a, sign, b, c: rf"\[ {a:,} {sign} {b:,} = {c:,} \]".replace(",", "{,}").replace(
        "*", r"\times"
    ),
    "two lines": lambda a, sign, b, c: f"Now {a} {sign} {b}\n   = {c}\n",
    "prose": lambda a, sign, b, c: f"Okay, then {a:,} {WORDS[sign]} {b:,}, which is {c:,}. Right.",
    "notes": lambda a, sign, b, c: (
        f"That is {a} {sign} {b} = <<{a}{sign}{b}={OPERATIONS[sign](a, b)}>>{c} beads."
    ),
}
SEEDS = range(60)


def slipped(random, number):
    digits = str(abs(number))
    at = random.randrange(len(digits) - 1)
    digit = random.choice([digit for digit in "123456789" if digit != digits[at]])
    return int(digits[:at] + digit + digits[at + 1 :]) * (-1 if number < 0 else 1)


def solution(seed, style, fault=None):
    """A question, its working, and the written and correct values of the fault, which later steps inherit."""
    random = Random(seed)
    total = random.randrange(1_000, 10 ** random.randint(4, 12))
    steps = [(random.choice("+-*"), random.randrange(1_000, 100_000)) for _ in range(random.randint(2, 6))]
    question = "(" * len(steps) + str(total) + "".join(f" {sign} {operand})" for sign, operand in steps)
    at, lines, planted = random.randrange(len(steps)), [], None
    for index, (sign, operand) in enumerate(steps):
        here = fault if index == at else None
        a = slipped(random, total) if here == "carried" else total
        b = slipped(random, operand) if here == "operand" else operand
        due = OPERATIONS[sign](a, b)
        result = slipped(random, due) if here == "result" else due
        if here:
            planted = {"carried": (a, total), "operand": (b, operand), "result": (result, due)}[here]
        lines.append(STYLES[style](a, sign, b, result))
        total = result
    return f"What is {question}?", "\n".join([*lines, f"Answer: {total}"]), planted


@pytest.mark.parametrize("style", STYLES)
def test_a_correct_solution_draws_no_finding(style):
    for seed in SEEDS:
        question, reply, _ = solution(seed, style)
        diagnosis = diagnosed(question, reply)
        assert (diagnosis.outcome, diagnosis.findings) == ("correct", ()), seed
        assert len(diagnosis.steps) >= question.count("("), seed


@pytest.mark.parametrize("fault", ["result", "operand", "carried"])
@pytest.mark.parametrize("style", STYLES)
def test_a_planted_fault_is_found_exactly_in_every_format(style, fault):
    for seed in SEEDS:
        question, reply, (written, correct) = solution(seed, style, fault)
        findings = diagnosed(question, reply).findings
        found = [
            (finding.written, finding.correct, finding.root, finding.mends_answer) for finding in findings
        ]
        assert found == [(str(written), str(correct), True, True)], seed
        assert "".join(filter(str.isdigit, reply[findings[0].span.start : findings[0].span.end])) == str(
            abs(written)
        )


_WORDS = r"""
0 1 7 12 007 3.5 .5 1,234 98765 1e999 88888888888888888888 + - * / // ^ ** % = = = ≈ < ≠ → ( ) ( ) [ ]
{ } \frac{ \boxed{ \times \\ $ _2 ² … << >> | : , . ? x A B a is which of plus by from and " ٣ ½
add subtract multiply divide sum remainder carry mod Answer: wait twenty-one million negative
<think> </think> <answer>
"""
PIECES = [*_WORDS.split(), "calculator returned", "\n", "\n- ", "\n1. ", "\n---\n", "\ud800"]


@pytest.mark.parametrize("seed", range(8))
def test_no_text_crashes_the_reader_and_every_span_is_inside_its_text(seed):
    random = Random(seed)

    def noise(most=40):
        return random.choice(["", " ", " "]).join(random.choices(PIECES, k=random.randrange(most)))

    for _ in range(300):
        arguments = random.choice([noise(8), f'{{"expression": "{noise(8)}"}}'])
        call = ToolCall(
            "c", random.choice(["calculator", "add", "digit_at"]), arguments, random.random() < 0.3
        )
        messages = (
            Message("user", random.choice([noise(8), "What is 98765 + 12 * 7?", "What is 98765 + 1,234?"])),
            Message("assistant", noise(), noise(), tool_calls=(call,)),
            Message("tool", noise(4), tool_call_id="c"),
            Message("assistant", noise(), finish_reason=random.choice(["stop", "stop", "length"])),
        )
        kept = messages[: random.choice([0, 2, 4, 4, 4])]
        trace = Trace(
            "t", kept, random.choice([None, "12", noise(3)]), settings=Settings(tools=("calculator",))
        )
        diagnosis = diagnose_trace(trace)
        for part in (*diagnosis.findings, *diagnosis.steps, *diagnosis.doubts):
            assert len(trace.text(part.span)) == part.span.end - part.span.start > 0
        assert sum(finding.root for finding in diagnosis.findings) <= 1


@pytest.mark.parametrize(
    "reply",
    [
        "(" * 5_000 + "1 + 1" + ")" * 5_000 + " = 3",
        "9^9^9^9 = 1",
        "7" * 100_000 + " + 1 = 2",
        "- " * 5_000 + "1 = 3",
    ],
    ids=["nesting", "power", "digits", "signs"],
)
def test_work_past_a_limit_is_left_unchecked(reply):
    assert not diagnosed("What is 1 + 1?", reply).findings


@pytest.mark.parametrize(
    ("correct", "written", "edits"),
    [
        ("1234", "1284", [("changed", "3 became 8")]),
        ("123456", "12356", [("lost", "the 4 lost")]),
        ("12356", "123456", [("extra", "the 4 added")]),
        ("1234", "1243", [("swapped", "34 became 43")]),
        ("7" + "8" * 29 + "1", "7" + "8" * 28 + "1", [("run-length", "a run of 29 eights became 28")]),
        ("1288", "12" + "8" * 90, [("runaway", "a run of 90 eights ran away")]),
        ("1234", "9876", []),
    ],
)
def test_digits_are_aligned(correct, written, edits):
    assert [(edit.kind, edit.description) for edit in align(correct, written)] == edits


def test_edits_turn_the_correct_digits_into_the_written_ones():
    random = Random(0)
    for _ in range(3_000):
        correct = "".join(random.choice("8888888841") for _ in range(random.randint(8, 60)))
        written = list(correct)
        for _ in range(random.randint(1, 3)):
            at = random.randrange(len(written))
            written[at : at + random.randint(0, 1)] = random.choices("884", k=random.randint(0, 2))
        written, rebuilt = "".join(written), correct
        edits = align(correct, written)
        for edit in reversed(edits):
            piece = written[edit.written_start : edit.written_end]
            rebuilt = rebuilt[: edit.correct_start] + piece + rebuilt[edit.correct_end :]
        assert rebuilt == written or not edits, (correct, written)


def test_every_single_substitution_in_long_runs_is_placed():
    correct = "888888888888888888848888888888888888888888888888878888888888"
    for at in range(len(correct)):
        for digit in set("478") - {correct[at]}:
            (edit,) = align(correct, correct[:at] + digit + correct[at + 1 :])
            assert (edit.kind, edit.correct_start, edit.correct_end) == ("changed", at, at + 1)
