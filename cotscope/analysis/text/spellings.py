"""The many ways to write one sign or one small number."""

from cotscope.analysis.text.tokens import Kind


def _spelt(kind: Kind, spellings: dict[str, str]) -> dict[str, tuple[Kind, str]]:
    return {spelling: (kind, sign) for sign, written in spellings.items() for spelling in written.split()}


SIGNS = (
    _spelt(
        Kind.OPERATOR,
        {
            "+": "+ ＋",
            "-": "- − – －",
            "*": r"× ✕ · ⋅ ∙ ∗ \times \cdot \ast \*",
            "/": r"/ ÷ ∕ ⁄ \div",
            "^": "^",
            "%": r"% \%",
        },
    )
    | _spelt(
        Kind.RELATION,
        {
            "=": "= == ＝",
            "≈": r"≈ ≅ ≃ ~ ~= \approx \simeq \sim",
            "≠": r"≠ != \neq \ne",
            "<": r"< \lt",
            ">": r"> \gt",
            "≤": r"≤ <= \le \leq",
            "≥": r"≥ >= \ge \geq",
            "→": r"→ ⇒ ⟶ ⟹ ➔ -> --> => \to \rightarrow \Rightarrow \implies \longrightarrow",
        },
    )
    | _spelt(Kind.OPEN, {"(": "( [ （"})
    | _spelt(Kind.CLOSE, {")": ") ] ）"})
    | _spelt(Kind.NOTE, {"<<": "<<", ">>": ">>"})
    | _spelt(Kind.ELLIPSIS, {"...": r"... … ⋯ \ldots \dots \cdots"})
    | _spelt(Kind.RULE, {"---": r"\hline \midrule"})
    | _spelt(Kind.NEWLINE, {"\n": r"\\ \newline \] $$"})
    | _spelt(Kind.WORD, {"mod": r"\mod \bmod \pmod"})
    | _spelt(Kind.PUNCTUATION, {'"': '" “ ”', "'": "' ‘ ’", ",": ", ，", ".": ". 。", ":": ": ："})
    | {mark: (Kind.PUNCTUATION, mark) for mark in ";!?|—•✓✔✅✗❌"}
)

LAYOUT = frozenset(
    r"""
    $ € £ ¥ ` & _ # \$ \( \) \[ \, \; \: \! \_ \# \& \left \right \big \Big \bigl \bigr \Bigl \Bigr \bigg
    \quad \qquad \displaystyle \text \textbf \textit \texttt \textrm \mathrm \mathbf \mathit \mathtt \mbox
    \boldsymbol \bm \underline \checkmark \therefore
    """.split()  # noqa: SIM905
)
"""Markup that changes no value."""

FRACTIONS = frozenset({r"\frac", r"\dfrac", r"\tfrac"})
BOXES = frozenset({r"\boxed", r"\fbox"})

_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_SMALL_ORDINALS = (
    "zeroth first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth "
    "fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth"
)


def _up_to_99(small: list[str], round_ending: str) -> dict[str, int]:
    values = {word: value for value, word in enumerate(small)}
    for tens, word in enumerate(_TENS.split(), start=2):
        values[word[:-1] + round_ending] = tens * 10
        values |= {f"{word}-{small[units]}": tens * 10 + units for units in range(1, 10)}
    return values


NUMBER_WORDS = _up_to_99(_SMALL.split(), "y")
ORDINAL_WORDS = _up_to_99(_SMALL_ORDINALS.split(), "ieth")
