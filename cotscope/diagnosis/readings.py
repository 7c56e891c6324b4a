"""The ways in which an equation that is false as written can still be honest shorthand.

Each needs a cue in the text, or it would excuse real faults.
"""

from collections.abc import Callable
from fractions import Fraction

from cotscope.diagnosis.claim import Claim
from cotscope.diagnosis.numbers import is_rounding, is_shifted, magnitude, trailing_zeros, unit
from cotscope.exact import Exact
from cotscope.read import cues
from cotscope.read.tokens import Kind
from cotscope.read.tree import Node, evaluate

_LONGEST_PAUSE = 8
_MOST_ROUNDED = 12
_UNIT_RATIOS = (7, 12, 16, 24, 60, 100, 1000, 3600)
_REGROUPINGS = (1, -1, 9, 10)
_MODULI = (7, 9, 10, 11)
_LONGEST_IN_BASE = 200


def _rounded(claim: Claim) -> bool:
    """Rounded or truncated in the last digit shown, from operands that may themselves be rounded."""
    literal, source = claim.literal, claim.source
    places = literal.last.places if literal else 0
    exact = [claim.computed] if source.ideal is None or source.tainted else [claim.computed, source.ideal]
    if literal and any(is_rounding(claim.written, places, value) for value in exact):
        return True
    text, left, right = claim.left.passage.text, claim.left.node, claim.right.node
    dotted = [
        leaf for leaf in left.leaves() if "." in leaf.text and text.startswith(("..", "…"), leaf.last.end)
    ]
    slack = _slack(left, dotted)
    if right.parts:
        old = {leaf.digits for leaf in left.leaves()}
        has_fractions = any(part.value and part.value.denominator != 1 for part in left.branches())
        floors = has_fractions and "/" not in right.shape() and not any("." in digits for digits in old)
        new = [leaf for leaf in right.leaves() if leaf.digits not in old and ("." in leaf.text or floors)]
        slack += _slack(right, new)
    return bool(slack) and magnitude(claim.written - claim.computed) < slack + (
        unit(places) if literal else 0
    )


def _slack(node: Node, rounded: list[Node]) -> Exact:
    """How far the value can move when each rounded leaf moves by its last digit."""
    slack: Exact = 0
    for leaf in rounded[:_MOST_ROUNDED]:
        moved = _with(node, leaf, (leaf.value or 0) + unit(leaf.last.places))
        if moved is not None and node.value is not None:
            slack += magnitude(moved - node.value)
    return slack


def _with(node: Node, changed: Node, value: Exact) -> Exact | None:
    return evaluate(node, lambda leaf: value if leaf is changed else leaf.value)


def _estimate(claim: Claim) -> bool:
    """`≈` excuses the digits that are not shown, and a figure of one or two digits is only a rough guide."""
    if claim.tie.relation != "≈" and cues.ESTIMATE.isdisjoint(claim.words):
        return False
    if claim.right.node.form != "number":
        return claim.tie.relation == "≈" or magnitude(claim.written - claim.computed) * 4 < magnitude(
            claim.computed
        )
    digits = claim.right.node.digits
    zeros, error = trailing_zeros(digits), magnitude(claim.written - claim.computed)
    shown = len(digits.replace(".", "").strip("0"))
    if claim.tie.relation == "≈" and (shown <= 2 or (zeros > 1 and shown <= 3)):
        return error * 3 < magnitude(claim.computed)
    return bool(zeros) and error < 10**zeros


def _dash(claim: Claim) -> bool:
    """The dash before the step is a minus after all."""
    dashed = claim.left.dashed
    return dashed is not None and dashed.value == claim.written


def _label(claim: Claim) -> bool:
    """`Box 2 - 5 + 3 = 8` and `digits 1-10 give 4`: what looks like a subtraction starts with a label."""
    node, before = claim.left.node, claim.left.before(1)
    if node.form != "sum" or node.signs[1:2] != ["-"] or not (claim.left.units or before):
        return False
    if not claim.left.units and before[0].kind is not Kind.WORD:
        return False
    first, second = node.parts[:2]
    if first.value is None or second.value is None or first.parts:
        return False
    if len(node.parts) == 2 and second.first.start - first.last.end == 1:
        return first.value < second.value and claim.written >= 0
    is_sum = len(node.parts) > 2 or bool(second.parts)
    return (
        is_sum and len(first.digits) < 3 and claim.computed - first.value + 2 * second.value == claim.written
    )


def _aside(claim: Claim) -> bool:
    """`223 × 919, which is 900 + 19` explains the last operand, and `+ 5 + 3 = 8` is an item in a list."""
    node = claim.left.node
    if node.form == "sum" and node.parts[0].form == "previous" and len(node.parts) > 2:
        return evaluate(node, lambda leaf: 0 if leaf.form == "previous" else leaf.value) == claim.written
    return claim.tie.worded and bool(claim.right.node.parts) and node.leaves()[-1].value == claim.written


def _continued(claim: Claim) -> bool:
    """`47 × 23 is 940, plus 141`: the right side goes on after a pause."""
    following = claim.following
    if following is None or following.tie or following.start - claim.right.stop > _LONGEST_PAUSE:
        return False
    rest = evaluate(following.node, lambda leaf: claim.written if leaf.form == "previous" else leaf.value)
    if rest is None:
        return False
    if following.node.value is None:
        return rest == claim.computed
    between = claim.right.passage.tokens[claim.right.stop : following.start]
    joins = (
        not following.node.parts
        or claim.right.node.parts
        or (between[-1:] and between[-1].text in ("-", "add"))
    )
    return bool(joins) and magnitude(claim.computed - claim.written) == magnitude(rest) > 9


def _carry(claim: Claim) -> bool:
    """`7 + 8 = 5 carry 1`, `3 - 7 = 6 (borrow)`, and `4 + 3 = 8 with the carry`."""
    if cues.CARRY.isdisjoint(claim.words) and "column" not in claim.words:
        return False
    left, right, gap = claim.left.node, claim.right.node, claim.written - claim.computed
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


def _first_move(claim: Claim) -> bool:
    """`393 × 38 = 393 × 40 = 15,720 - 786`: an operand is rounded, and the rest is made up later."""
    left, right = claim.left.node, claim.right.node
    if len(left.parts) != 2 or left.shape() != right.shape():
        return False
    pairs = [(a, b) for a, b in zip(left.leaves(), right.leaves(), strict=True) if a.value != b.value]
    if len(pairs) != 1 or len(pairs[0][1].digits) < 2:
        return False
    ((exact, rounded),) = pairs
    zeros = trailing_zeros(rounded.digits)
    return (
        zeros > trailing_zeros(exact.digits)
        and magnitude((exact.value or 0) - (rounded.value or 0)) < 10**zeros
    )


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
    return claim.tie.relation == "echo" or not cues.MAGNITUDE.isdisjoint(claim.words_before - {"negative"})


def _other_base(claim: Claim) -> bool:
    """`101 + 11 = 1000`, in binary."""
    if not claim.in_other_base and "base" not in claim.words and cues.BASE.isdisjoint(claim.paragraph):
        return False
    return any(_holds_in(claim, base) for base in (*range(2, 10), 11, 12, 16))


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
    if "mod" in claim.right.node.shape():
        return True
    if not 0 <= claim.written < claim.computed or cues.MODULAR.isdisjoint(claim.paragraph):
        return False
    if claim.written < 11 and any(gap % modulus == 0 for modulus in _MODULI):
        return True
    return gap % 10 ** len(claim.right.node.digits) == 0 and not claim.right.node.parts


def _leftover(claim: Claim) -> bool:
    """`Dividing 100 by 7 leaves 2`."""
    node = claim.left.node
    if list(node.signs) != ["*", "/"] or claim.words.isdisjoint(("remainder", "leaves", "leaving", "left")):
        return False
    dividend, divisor = (part.value for part in node.parts)
    return bool(dividend and divisor and dividend % divisor == claim.written)


READINGS: dict[str, Callable[[Claim], bool]] = {
    "rounded": _rounded,
    "dash": _dash,
    "estimate": _estimate,
    "first move": _first_move,
    "bit": _bit,
    "converted": _converted,
    "percentage": _percentage,
    "magnitude": _magnitude,
    "carry": _carry,
    "shifted": _shifted,
    "aside": _aside,
    "continued": _continued,
    "label": _label,
    "leftover": _leftover,
    "modular": _modular,
    "other base": _other_base,
}


UNTIED = frozenset({"estimate", "aside", "continued", "label", "leftover", "first move", "bit"})
"""Under these, the right side is not the left side's result."""


def honest_reading(claim: Claim) -> str | None:
    return next((name for name, holds in READINGS.items() if holds(claim)), None)
