"""The smallest part of a false equation that holds the fault."""

from fractions import Fraction

from cotscope.diagnosis.align import is_near
from cotscope.diagnosis.copies import describe_copy
from cotscope.diagnosis.numbers import quoted, shown_like
from cotscope.diagnosis.seam import Fault
from cotscope.exact import Exact
from cotscope.read.tokens import Passage
from cotscope.read.tree import Node

_LONGEST_QUOTED = 44
_STEPS = {"+": "sum", "-": "difference", "*": "product", "/": "quotient", "^": "power", "mod": "remainder"}

_Term = tuple[Node, Exact]


def locate(passage: Passage, left: Node, computed: Exact, right: Node, written: Exact) -> tuple[Fault, Node]:
    """The fault in `left = right`, and the part of the right side that holds it."""
    ours, theirs = _terms(left), _terms(right)
    if left.form != right.form or not ours or not theirs:
        return _whole(passage, left, computed, right, written), right
    neutral = 0 if left.form == "sum" else 1
    ours, theirs = _unmatched(ours, theirs)
    if len(ours) == 1 and not theirs:
        term = ours[0][0]
        sentence = f"{_quote(passage, term, 'a term')} was left out when the expression was rewritten"
        fault = _whole(passage, left, computed, right, written)
        fault.kind, fault.sentence, fault.source = "omission", sentence, passage.span(term.first, term.last)
        return fault, right
    if not ours or len(theirs) != 1:
        return _whole(passage, left, computed, right, written), right
    part, worth = theirs[0]
    due = sum(value for _, value in ours) if neutral == 0 else _product(ours)
    is_inverse = worth != part.value
    if is_inverse and neutral == 1 and not due:
        return _whole(passage, left, computed, right, written), right
    due = due if not is_inverse else (-due if neutral == 0 else Fraction(1) / due)
    if len(ours) == 1 and ours[0][0].value == due:
        return locate(passage, ours[0][0], due, part, part.value or 0)
    source = (
        ours[0][0] if len(ours) == 1 else Node(left.form, ours[0][0].first, ours[-1][0].last, due, left.parts)
    )
    fault = _whole(passage, source, due, part, part.value or 0)
    if fault.kind == "arithmetic":
        fault.sentence = (
            f"{quoted(fault.written or '')} stands where the step before gives {quoted(fault.correct or '')}"
        )
    return fault, part


def _terms(node: Node) -> list[_Term]:
    """Each part with what it adds to a sum, or multiplies a product by."""
    if node.value is None or not set(node.signs) <= set("+-*/"):
        return []
    terms = []
    for sign, part in zip(node.signs, node.parts, strict=True):
        value = part.value or 0
        terms.append((part, -value if sign == "-" else Fraction(1) / value if sign == "/" else value))
    return terms


def _product(terms: list[_Term]) -> Exact:
    product: Exact = 1
    for _, value in terms:
        product *= value
    return product


def _unmatched(ours: list[_Term], theirs: list[_Term]) -> tuple[list[_Term], list[_Term]]:
    waiting: dict[Exact, list[_Term]] = {}
    for term in reversed(ours):
        waiting.setdefault(term[1], []).append(term)
    matched, extra = set(), []
    for term in theirs:
        if waiting.get(term[1]):
            matched.add(waiting[term[1]].pop()[0])
        else:
            extra.append(term)
    return [term for term in ours if term[0] not in matched], extra


def _whole(passage: Passage, left: Node, computed: Exact, right: Node, written: Exact) -> Fault:
    is_fraction = right.shape() == "(*n/n)" and written.denominator != 1
    text = "/".join(part.text for part in right.parts) if is_fraction else right.text or shown_like(written)
    correct = shown_like(computed, text)
    span, source = passage.span(right.first, right.last), passage.span(left.first, left.last)
    if written == -computed:
        step = _quote(passage, left, "the step")
        sentence = (
            f"the sign is wrong: {step} is {quoted(correct)}" if left.parts else f"{step} changed its sign"
        )
        return Fault("sign", span, sentence, text, correct, source)
    if left.form == right.form == "number" and (is_near(left.text, right.text) or len(text) < 3):
        sentence = describe_copy(quoted(left.text), left.text, text, " when it was copied")
        return Fault("miscopy", span, sentence, text, left.text, source)
    if left.form == right.form == "number":
        sentence = f"{quoted(left.text)} became {quoted(text)} when the expression was rewritten"
        return Fault("miscopy", span, sentence, text, left.text, source)
    step = _quote(passage, left, f"the {_STEPS.get(left.signs[-1], 'result')}" if left.signs else "the value")
    if quoted(correct) != correct:
        sentence = f"{step} is not the number written"
    elif right.parts and not is_fraction:
        sentence = f"{step} is {correct}, but it is rewritten as something worth {quoted(text)}"
    else:
        sentence = f"{step} is {correct}, not {quoted(text)}"
    return Fault("arithmetic", span, sentence, text, correct, source)


def _quote(passage: Passage, node: Node, otherwise: str) -> str:
    """Short, plain arithmetic is quoted; anything else is named."""
    text = passage.text[node.first.start : node.last.end]
    is_plain = not any(character.isalpha() or character in "\\\n{$" for character in text.replace(" x ", ""))
    is_balanced = text.count("(") == text.count(")")
    return (
        text if len(text) <= _LONGEST_QUOTED and is_plain and is_balanced and "**" not in text else otherwise
    )
