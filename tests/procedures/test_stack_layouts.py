"""Stacks as LaTeX and plain text set them out. Every reply is constructed."""

# ruff: noqa: E501
import pytest

from tests.support.marked import assert_diagnosed
from tests.support.replies import diagnosed

LAYOUTS = {
    "align": "\\[\n\\begin{align*}\n  &A \\\\\n+ &B \\\\\n\\hline\n  &T\n\\end{align*}\n\\]",
    "align, the sign after the tab": "$$\n\\begin{aligned}\n&\\quad A \\\\\n&+ B \\\\\n\\hline\n&\\quad T \\\\\n\\end{aligned}\n$$",
    "align, with no rule": "\\[\n\\begin{align*}\n&A \\\\\n+&B \\\\\n=&T\n\\end{align*}\n\\]",
    "on one line": "$\\begin{array}{r} A \\\\ + B \\\\ \\hline T \\end{array}$",
    "underlined": "\\[\n\\begin{array}{r}\nA \\\\\n\\underline{+ B} \\\\\nT\n\\end{array}\n\\]",
    "the sign outside the underline": "\\[\n\\begin{array}{r}\nA \\\\\n+ \\underline{B} \\\\\nT\n\\end{array}\n\\]",
    "padded": "\\[\n\\begin{array}{r@{}r}\n\\phantom{+}A \\\\\n+\\,B \\\\ \\hline\n\\phantom{0}T \\\\\n\\end{array}\n\\]",
    "a rule under some columns": "\\[\n\\begin{array}{cr}\n & A \\\\\n+ & B \\\\\n\\cline{2-2}\n & T\n\\end{array}\n\\]",
    "the total in bold": "  A\n+ B\n-------\n**T**",
    "the total after a sign": "  A\n+ B\n_______\n= T",
}
SPELLINGS = {
    "plain": str,
    "commas": "{:,}".format,
    "thin commas": lambda number: f"{number:,}".replace(",", ",\\!"),
    "braced commas": lambda number: f"{number:,}".replace(",", "{,}"),
}
FIRST, SECOND = 478_615, 359_782
QUESTION = f"What is {FIRST} + {SECOND}?"


def stacked(layout, spell, first, total, marked=""):
    for name, number in (("A", first), ("B", SECOND), ("T", total)):
        layout = layout.replace(name, f"⟦{spell(number)}⟧" if name == marked else spell(number))
    return f"{layout}\n\nAnswer: {total}"


@pytest.mark.parametrize("spell", SPELLINGS.values(), ids=SPELLINGS)
@pytest.mark.parametrize("layout", LAYOUTS.values(), ids=LAYOUTS)
def test_a_wrong_total_or_row_is_found_and_a_sound_stack_is_not(layout, spell):
    total, miscopied = FIRST + SECOND, FIRST + 300
    assert_diagnosed(QUESTION, stacked(layout, spell, FIRST, total), None)
    assert_diagnosed(QUESTION, stacked(layout, spell, FIRST, total - 1000, "T"), "arithmetic")
    assert_diagnosed(QUESTION, stacked(layout, spell, miscopied, miscopied + SECOND, "A"), "miscopy")


def test_a_partial_product_is_held_against_its_own_remark():
    rows = "  987\n× 123\n-----\n 1107 (9 * 123)\n ⟦1970⟧ (8 * 123, shifted)\n 861 (7 * 123)\n"
    diagnosis = assert_diagnosed("What is 987 * 123?", f"{rows}Answer: 121401", "arithmetic")
    assert diagnosis.findings[0].sentence == "the row for 8 × 123 should be 984 before any shift, not 1970"


def test_a_recap_of_a_long_division_is_no_further_step():
    steps = "98 - 66 = 32. Bring down 7: 327 - 297 = 30. Bring down 3: 303 - 297 = 6. Bring down 6: 66."
    assert_diagnosed("What is 98736 / 33?", f"{steps} To recap: {steps}\nAnswer: 2992", None)


@pytest.mark.parametrize(
    ("totals", "accused"),
    [
        (["4", "44", "544", "161444"], []),
        (["4", "544", "6291544", "16291544"], []),
        (["4", "544", "6281544", "16281544", "16281544"], ["16281544"]),
    ],
)
def test_a_total_that_is_still_being_built_is_not_judged(totals, accused):
    drawn = "".join(f"Next column:\n  9239100\n+ 7052444\n---------\n  {total}\n\n" for total in totals)
    findings = diagnosed("What is 9239100 + 7052444?", drawn).findings
    assert [each.written for each in findings] == accused
