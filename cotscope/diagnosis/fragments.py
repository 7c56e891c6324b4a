"""Readings under which one side of an equation is only a part of what is being worked out."""

from itertools import accumulate, pairwise

from cotscope.diagnosis.claim import Claim
from cotscope.diagnosis.numbers import magnitude, shown_like, trailing_zeros
from cotscope.read.tokens import Kind
from cotscope.read.tree import evaluate

_LONGEST_PAUSE = 8


def label(claim: Claim) -> bool:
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


def hyphenated(claim: Claim) -> bool:
    """`12-11-10 makes three` lists them."""
    node = claim.left.node
    is_list = len(node.parts) > 2 and set(node.signs[1:]) == {"-"} and claim.tie.worded
    is_tight = all(after.first.start - before.last.end == 1 for before, after in pairwise(node.parts))
    return is_list and is_tight and claim.computed < 0 <= claim.written


def stacked(claim: Claim) -> bool:
    """The left side is the lower row of a stack, and the right side takes in the row above."""
    left = claim.left
    above = [token for token in left.passage.tokens[max(0, left.start - 4) : left.start] if token.value]
    if left.node.form != "number" or not above or above[-1].line + 1 != left.node.first.line:
        return False
    top = above[-1].value or 0
    return claim.written in (top + claim.computed, top - claim.computed)


def aside(claim: Claim) -> bool:
    """`314 × 827, which is 800 + 27` explains the last operand, and `+ 5 + 3 = 8` is an item in a list."""
    node = claim.left.node
    if node.form == "sum" and node.parts[0].form == "previous" and len(node.parts) > 2:
        return evaluate(node, lambda leaf: 0 if leaf.form == "previous" else leaf.value) == claim.written
    is_told = claim.tie.worded or node.first.kind is Kind.WORD
    return is_told and bool(claim.right.node.parts) and node.leaves()[-1].value == claim.written


def continued(claim: Claim) -> bool:
    """`47 × 23 is 940, plus 141`: the right side goes on after a pause."""
    following = claim.following
    if following and following.tie and following.node.value == claim.computed and following.node.parts:
        return following.node.leaves()[0].value == claim.written  # `47 × 19 = 47 × 20 = 940 minus 47`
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


def under_way(claim: Claim) -> bool:
    """`4 + 8 + 6 + 9: that's 12, then 18`: the right side is only the first of several running totals."""
    left, right, following = claim.left.node, claim.right.node, claim.following
    if left.form != "sum" or following is None or following.start - claim.right.stop > 3:
        return False
    if not (following.node.parts if right.parts else claim.tie.worded):
        return False
    terms = [
        (part.value or 0) * (-1 if sign == "-" else 1)
        for sign, part in zip(left.signs, left.parts, strict=True)
    ]
    totals = list(accumulate(terms))
    return any(now == claim.written and then == following.node.value for now, then in pairwise(totals[1:]))


def tail(claim: Claim) -> bool:
    """`606,428 + 73,205 = 512,937,679,633`, or `… that's 512`: only one end of a long number is meant."""
    digits, worked = claim.right.node.digits, shown_like(magnitude(claim.computed))
    if claim.tie.worded and len(worked) - 2 > len(digits) > 2 and worked.startswith(digits):
        return True
    return len(worked) > 2 and len(digits) > len(worked) + 2 and digits.endswith(worked)


def first_move(claim: Claim) -> bool:
    """`412 × 38 = 412 × 40 = 16,480 - 824`: an operand is rounded, and the rest is made up later."""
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
