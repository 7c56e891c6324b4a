"""The ways in which an equation that is false as written can still be honest shorthand.

Each needs a cue in the text, or it would excuse real faults.
"""

from collections.abc import Callable
from fractions import Fraction

from cotscope.diagnosis import fragments, precision
from cotscope.diagnosis.claim import Claim
from cotscope.diagnosis.numbers import is_rounding, is_shifted
from cotscope.exact import Exact
from cotscope.read import cues
from cotscope.read.tree import Node, branch, evaluate

_UNIT_RATIOS = (7, 12, 16, 24, 60, 100, 1000, 3600)
_REGROUPINGS = (1, -1, 9, 10)
_MODULI = (7, 9, 10, 11)
_LONGEST_IN_BASE = 200


def _dash(claim: Claim) -> bool:
    """The dash before the step is a minus after all."""
    dashed = claim.left.dashed
    return dashed is not None and dashed.value == claim.written


def _carry(claim: Claim) -> bool:
    """`7 + 8 = 5 carry 1`, `3 - 7 = 6 (borrow)`, and `4 + 3 = 8 with the carry`."""
    left, right, gap = claim.left.node, claim.right.node, claim.written - claim.computed
    if cues.CARRY.isdisjoint(claim.words):
        is_column = (
            all(len(leaf.digits) == 1 for leaf in left.leaves()) and claim.written == claim.computed % 10
        )
        return is_column and not cues.COLUMNS.isdisjoint(claim.paragraph)
    if right.parts:
        return gap in _REGROUPINGS
    if claim.written == claim.computed % 10 ** len(right.digits):
        return True
    if not _takes_carry_in(claim):
        return False
    if left.form == "product":
        return 0 < gap < 9 and not cues.INCLUDING.isdisjoint(claim.words)
    return len(left.parts) == 2 and gap in _REGROUPINGS


def _takes_carry_in(claim: Claim) -> bool:
    """`= 8 with the carry` takes one in, where `= 16 with a carry of 1` passes one on."""
    after = claim.words_after[:5]
    if cues.INCLUDING.isdisjoint(after[:2]) or cues.CARRY.isdisjoint(after):
        return not cues.CARRY.isdisjoint(claim.words_before)
    return claim.written < 10 or not any(word.isdigit() for word in after)


def _shifted(claim: Claim) -> bool:
    """`4 × 3 = 120`, in the tens place. An operand that ends in zero already has its place value."""
    if cues.SHIFT.isdisjoint(claim.words) or not is_shifted(claim.written, claim.computed):
        return False
    return claim.written < claim.computed or not claim.left.node.leaves()[-1].text.endswith("0")


def _spoken(claim: Claim) -> bool:
    """`3 plus 4 times 2 is 14`: said aloud, the sum may come before the product."""
    node = claim.left.node
    if (
        not claim.left.worded
        or node.form != "sum"
        or [len(part.parts) for part in node.parts] not in ([0, 2], [2, 0])
    ):
        return False
    (a, b, c), first, last = (
        [inner for part in node.parts for inner in part.parts or [part]],
        node.first,
        node.last,
    )
    if node.parts[1].parts:
        parts, product = [branch("sum", [a, b], node.signs, first, last), c], node.parts[1]
    else:
        parts, product = [a, branch("sum", [b, c], node.signs, first, last)], node.parts[0]
    return branch("product", parts, product.signs, first, last).value == claim.written


def _share(claim: Claim) -> bool:
    """`Ten percent is 115`, `1/3 = 22 cards`: a share of a whole that goes unsaid."""
    node = claim.left.node
    is_fraction = node.shape() == "(*n/n)" and all(
        part.text.isdigit() and len(part.text) < 3 for part in node.parts
    )
    return node.form == "percent" or (is_fraction and claim.computed < 1 <= claim.written)


def _bit(claim: Claim) -> bool:
    """`2^7 = 1` gives the bit in that place."""
    return claim.left.node.form == "power" and claim.written in (0, 1)


def _converted(claim: Claim) -> bool:
    """`48 × 25 = 12 dollars`: the result is given in another unit."""
    if not claim.written or not claim.computed or cues.MEASURES.keys().isdisjoint(claim.words_after[:1]):
        return False
    ratio = Fraction(claim.written) / claim.computed
    return max(ratio, 1 / ratio) in _UNIT_RATIOS


def _percentage(claim: Claim) -> bool:
    """`0.25 × 100 = 25%`, and `600 - 10% = 540`."""
    forms = [part.form for clause in (claim.left, claim.right) for part in clause.node.branches()]
    if "percent" not in forms and claim.words.isdisjoint(("percent", "percentage", "%")):
        return False
    if claim.left.node.form == "sum" and 0 < forms.count("percent") < len(claim.left.node.parts):
        return True
    digits = claim.right.node.leaves()[0].last
    scaled = (claim.written * 100, claim.computed * 100), (claim.written * 100, claim.computed)
    if claim.right.node.form == "percent" and any(is_rounding(a, digits.places, b) for a, b in scaled):
        return True
    return (
        is_rounding(claim.written, digits.places, claim.computed * 100)
        or claim.written * 100 == claim.computed
    )


def _magnitude(claim: Claim) -> bool:
    """A difference given without its sign, or a value negated in words."""
    if claim.written != -claim.computed:
        return False
    if claim.left.node.form == "sum" and not {"negative", "minus", "magnitude"}.isdisjoint(
        claim.words_after[:3]
    ):
        return claim.written > 0
    return claim.tie.relation == "echo" or not cues.MAGNITUDE.isdisjoint(claim.words_before - {"negative"})


def _other_base(claim: Claim) -> bool:
    """`101 + 11 = 1000`, in binary. The base must be named, since many a slip is true in base 9 or 11."""
    return any(_holds_in(claim, base) for base in claim.bases)


def _holds_in(claim: Claim, base: int) -> bool:
    def read(leaf: Node) -> Exact | None:
        fits = leaf.text.isdigit() and len(leaf.text) < _LONGEST_IN_BASE and int(max(leaf.text)) < base
        return int(leaf.text, base) if fits else None

    left, right = evaluate(claim.left.node, read), evaluate(claim.right.node, read)
    return (right is not None and right in (left, claim.computed)) or left == claim.written


def _modular(claim: Claim) -> bool:
    """A check by last digits or by casting out nines."""
    gap = claim.written - claim.computed
    if not {"mod", "modulo"}.isdisjoint((*claim.words_after[:4], *claim.left.units, *claim.right.units)):
        return True
    if "mod" in claim.right.node.shape() or any(gap % modulus == 0 for modulus in claim.moduli):
        return True
    if not 0 <= claim.written < claim.computed or cues.MODULAR.isdisjoint(claim.paragraph):
        return False
    if claim.written < 11 and any(gap % modulus == 0 for modulus in _MODULI):
        return True
    return gap % 10 ** len(claim.right.node.digits) == 0 and not claim.right.node.parts


def _leftover(claim: Claim) -> bool:
    """`Dividing 100 by 7 leaves 2`, and `2^16 leaves 64,931`."""
    node, between = claim.left.node, claim.left.passage.tokens[claim.left.stop : claim.right.start]
    if node.form == "power" and any(token.text in cues.LEAVING for token in between):
        return True
    if list(node.signs) != ["*", "/"] or claim.words.isdisjoint(("remainder", "leaves", "leaving", "left")):
        return False
    dividend, divisor = (part.value for part in node.parts)
    return bool(dividend and divisor and dividend % divisor == claim.written)


READINGS: dict[str, Callable[[Claim], bool]] = {
    "rounded": precision.rounded,
    "dash": _dash,
    "estimate": precision.estimate,
    "first move": fragments.first_move,
    "spoken": _spoken,
    "bit": _bit,
    "converted": _converted,
    "percentage": _percentage,
    "share": _share,
    "magnitude": _magnitude,
    "carry": _carry,
    "shifted": _shifted,
    "aside": fragments.aside,
    "continued": fragments.continued,
    "under way": fragments.under_way,
    "tail": fragments.tail,
    "stacked": fragments.stacked,
    "label": lambda claim: fragments.label(claim) or fragments.hyphenated(claim),
    "leftover": _leftover,
    "modular": _modular,
    "other base": _other_base,
}


UNTIED = frozenset(
    {
        "estimate",
        "aside",
        "continued",
        "label",
        "leftover",
        "share",
        "under way",
        "tail",
        "first move",
        "bit",
        "stacked",
    }
)
"""Under these, the right side is not the left side's result."""


def honest_reading(claim: Claim) -> str | None:
    return next((name for name, holds in READINGS.items() if holds(claim)), None)
