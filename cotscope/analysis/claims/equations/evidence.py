"""The burden of proof in an open problem, where numbers are also labels, trials, ranges and coefficients.

No list of innocent idioms is ever complete. So an equation that none of them excuses must still show that it
was meant: by a result that is a plausible slip, or by standing clear of everything that was not read.
"""

from itertools import combinations

from cotscope.analysis.claims.equations.equation import Sides
from cotscope.analysis.text import lexicon
from cotscope.analysis.text.clauses import Clause, Firmness
from cotscope.analysis.text.numbers import is_near_miss, is_shifted, magnitude
from cotscope.analysis.text.scanning import SENTENCE_ENDS
from cotscope.analysis.text.tokens import Kind, Token
from cotscope.analysis.text.tree import branch

_MOST_TERMS = 12
_BOUNDS = (Kind.RELATION, Kind.PUNCTUATION, Kind.BULLET, Kind.NOTE, Kind.TAG, Kind.OPEN, Kind.CLOSE)


def shown_to_be_meant(sides: Sides) -> Firmness:
    if sides.setting.is_arithmetic:
        return Firmness.FIRM
    if _is_unfinished(sides) or (sides.left.passage.thinking and _is_of_a_part(sides)):
        return Firmness.UNSURE
    if sides.tie.worded or (sides.left.worded and sides.left.units and sides.left.passage.thinking):
        return _in_words(sides)
    if sides.left.units and any(token.text in ("the", "a") for token in sides.left.before(1)):
        return Firmness.UNSURE  # `the 4 × 4 boards` names something.
    return Firmness.FIRM if _is_plausible(sides) or _stands_clear(sides) else Firmness.UNSURE


def _is_unfinished(sides: Sides) -> bool:
    """`a × b × c = a × b = 42, 42 × c`: a rewrite whose sentence works on may be only its first move."""
    if not (sides.left.node.parts and sides.right.node.parts):
        return False
    last, step = sides.right, {leaf.value for leaf in sides.left.node.leaves()} | {sides.written}
    for clause in sides.until_retraction():
        gap, leaves = last.passage.tokens[last.stop : clause.start], clause.node.leaves()
        if any(token.text in SENTENCE_ENDS or token.kind is Kind.SYMBOL for token in gap):
            return False
        if clause.tie is None and clause.node.parts and all(leaf.form != "name" for leaf in leaves):
            return last.passage.thinking or any(leaf.value in step for leaf in leaves)
        last = clause
    return False


def _is_of_a_part(sides: Sides) -> bool:
    """`54000 - 27 × 28 = 756`: thinking aloud gives the result of a few neighbouring terms, and goes on."""
    for node in sides.left.node.branches():
        count = len(node.parts) if node.form in ("sum", "product") else 0
        for start, stop in combinations(range(min(count, _MOST_TERMS) + 1), 2):
            parts, signs = node.parts[start:stop], node.signs[start:stop]
            part = branch(node.form, parts, signs, node.first, node.last)
            is_telling = len(part.leaves()) > 1 and part.value != -sides.computed
            if is_telling and part.value is not None and magnitude(part.value) == sides.written:
                return True
    return False


def _in_words(sides: Sides) -> Firmness:
    """Words tie a step to all sorts of things, and thinking aloud breaks off and starts again."""
    left, right = sides.left, sides.right
    is_operand = any(leaf.value == sides.written for leaf in left.node.leaves())
    is_label = left.tie is not None and any(
        token.kind is Kind.WORD for token in left.before(2)[1:]
    )  # `at r = 10⁶ is`
    if is_operand or is_label or _is_range(left) or not _is_plausible(sides, within=2):
        return Firmness.UNSURE
    is_plain = not (left.passage.thinking or right.node.parts or (left.units and left.worded))
    return Firmness.FIRM if is_plain else Firmness.LOOSE


def _is_plausible(sides: Sides, within: int = 4) -> bool:
    """Whether it is a near miss, out by under one part in `within`, or has its point or sign wrong."""
    computed, written = sides.computed, sides.written
    if magnitude(written - computed) * within < magnitude(computed) or is_shifted(written, computed):
        return True
    return bool(sides.right.node.text) and is_near_miss(computed, written, sides.right.node.text)


def _stands_clear(sides: Sides) -> bool:
    """Each end is bounded by a line, a mark or a plain word, and no unit may be an unknown."""
    left, right = sides.left, sides.right
    units = {word.removesuffix("s") for word in left.units + right.units} - lexicon.SHORT_WORDS
    is_mixed = len(units - lexicon.MEASURES.keys()) > 1 and left.node.form == "sum"
    # `36 / 2/3` may divide by a fraction, and `3 hours / 1 turtle` is a rate.
    is_ambiguous = "//" in "".join(left.node.signs) or (
        bool(units) and left.node.is_fraction and left.node.parts[1].value == 1
    )
    if is_mixed or is_ambiguous or (units and left.passage.thinking):
        return False
    before, after, is_thinking = left.before(2), right.after(2), left.passage.thinking
    return _is_bound(before, lexicon.OPENING, is_thinking) and _is_bound(
        after, lexicon.AFTER_RESULT, is_thinking
    )


def _is_bound(beside: list[Token], connectives: frozenset[str], is_thinking: bool) -> bool:
    """`beside` runs outward from the equation. A word with a number beyond it may be an operator."""
    if not beside or beside[0].kind in _BOUNDS or beside[0].text in connectives:
        return True
    is_infix = any(token.kind in (Kind.NUMBER, Kind.CLOSE, Kind.SYMBOL) for token in beside[1:])
    return beside[0].kind is Kind.WORD and not (is_thinking or is_infix)


def _is_range(clause: Clause) -> bool:
    """`480-489`."""
    node = clause.node
    if list(node.signs) != ["+", "-"] or any(part.parts for part in node.parts):
        return False
    return node.parts[1].first.start - node.parts[0].last.end == 1 and (node.value or 0) < 0
