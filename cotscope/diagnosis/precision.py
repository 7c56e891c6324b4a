"""Readings under which a result is right to the digits that it shows."""

from cotscope.diagnosis.claim import Claim
from cotscope.diagnosis.numbers import is_rounding, magnitude, significant, trailing_zeros, unit
from cotscope.exact import Exact
from cotscope.read import cues
from cotscope.read.tree import Node, evaluate

_MOST_ROUNDED = 12


def rounded(claim: Claim) -> bool:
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


def estimate(claim: Claim) -> bool:
    """`≈` excuses the digits that are not shown, and a figure of one or two digits is only a rough guide."""
    if claim.tie.relation != "≈" and cues.ESTIMATE.isdisjoint(claim.words):
        return False
    if claim.right.node.form != "number":
        return claim.tie.relation == "≈" or magnitude(claim.written - claim.computed) * 4 < magnitude(
            claim.computed
        )
    digits = claim.right.node.digits
    zeros, error = trailing_zeros(digits), magnitude(claim.written - claim.computed)
    shown = len(significant(digits))
    is_rough = shown <= 2 or (zeros > 1 and (shown <= 3 or claim.tie.worded))
    if claim.tie.relation == "≈" and is_rough:
        return error * 3 < magnitude(claim.computed)
    return bool(zeros) and error < 10**zeros
