import re
from random import Random

import pytest

from cotscope.render.lines import Piece
from cotscope.report.latex import plain_lines, plain_maths


@pytest.mark.parametrize(
    ("latex", "plain"),
    [
        (r"What is $\frac{10! + 11!}{10!}$?", "What is (10! + 11!)/(10!)?"),
        (r"\( 3 \times 4 \leq \boxed{12} \)", "3 × 4 ≤ 12"),
        (r"$a\cdot b$", "a ⋅ b"),
        ("the $n$th term, in $4$th place", "the nth term, in 4th place"),
        (r"\frac{\binom{n+1}{2}}{3}", "((n+1) choose 2)/3"),
        (r"2\binom{5}{2}", "2(5 choose 2)"),
        (r"2\frac{1}{2}", "2 1/2"),
        (r"\frac{1}{2}\frac{3}{4}", "(1/2)(3/4)"),
        (r"\frac{1}{2}x", "(1/2)x"),
        (r"6 \div \frac{1}{2}", "6 ÷ (1/2)"),
        (r"\frac{2}{3}^2", "(2/3)^2"),
        (r"\frac{\frac{1}{2}}{3}", "(1/2)/3"),
        (r"2^{n+1} + x^{2}3 + y^{10}", "2^(n+1) + x^(2)3 + y^10"),
        (r"\sqrt{2}5 + \sqrt{8n - 7}", "√(2)5 + √(8n - 7)"),
        (r"$\$ 1{,}200$ is 5\% of 90^\circ", "$ 1,200 is 5% of 90°"),
        (r"\begin{pmatrix} 4 & 3 \\ -1 & 0 \end{pmatrix}", "[4, 3; -1, 0]"),
        (r"\begin{aligned}x &= 1 \\ y &= 2\end{aligned}", "x  = 1; y  = 2"),
    ],
)
def test_latex_becomes_plain_text(latex, plain):
    assert plain_maths(latex).replace("·", "⋅") == plain


@pytest.mark.parametrize(
    "text",
    [
        "It costs $5 and then $6, or $5+$6.",
        "495 students * $15/student = $7455",
        r"\hat{x} and \sqrt[3]{8}",
        r'End with "\boxed{result}".',
        r"1\text{2}",
        "x^23 & 50% -- {a}",
    ],
)
def test_what_is_not_latex_or_cannot_be_put_faithfully_stays(text):
    assert plain_maths(text) == text


def test_no_number_is_changed_joined_or_split():
    draw = Random(0)
    numbers = ["1", "23", "4.5", "{6}", "{7.8}"]
    commands = [r"\frac", r"\sqrt", r"\text", r"\boxed", r"\!", r"\,", r"\left", r"\(", r"\)"]
    parts = [*numbers, *commands, *"{}^_$x "]
    texts = ["".join(draw.choices(parts, k=8)) for _ in range(2000)]
    assert sum(plain_maths(text) != text for text in texts) > 500
    for text in texts:
        assert re.findall(r"[\d.]+", plain_maths(text)) == re.findall(r"[\d.]+", text), text


def test_a_mark_stays_on_its_digit():
    line = (Piece(r"\frac{14"), Piece("5", "digit"), Piece(r"}{12} \approx 12"))
    assert plain_lines([(Piece(r"\["),), line]) == [(Piece("14"), Piece("5", "digit"), Piece("/12 ≈ 12"))]
