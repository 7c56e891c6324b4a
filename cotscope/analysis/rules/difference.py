"""The smallest part of a false equation that holds the fault."""

from dataclasses import replace
from fractions import Fraction
from math import prod
from typing import NamedTuple

from cotscope.align import is_near
from cotscope.analysis.claims.equations.equation import Equation
from cotscope.analysis.rules.rule import Candidate, Strength
from cotscope.analysis.rules.wording import describe_copy, describe_result
from cotscope.analysis.text.clauses import Firmness
from cotscope.analysis.text.numbers import number_in, quoted, shown_like
from cotscope.analysis.text.quoting import named, spelt
from cotscope.analysis.text.tree import Node, branch
from cotscope.exact import Exact, to_text

_LARGEST_DENOMINATOR = 20_000


class _Term(NamedTuple):
    node: Node
    sign: str
    worth: Exact
    """What it adds to a sum, or multiplies a product by."""


def fault_in(equation: Equation, strength: Strength = "firm") -> Candidate:
    if strength == "firm" and equation.firmness is not Firmness.FIRM:
        strength = "inferred"
    candidate = _locate(equation, equation.left.node, equation.result)
    return replace(
        candidate, read_as=equation.read_as, within=equation.span_of(equation.result), strength=strength
    )


def _locate(equation: Equation, left: Node, right: Node) -> Candidate:
    if left.form == right.form == "power":
        changed = [
            pair for pair in zip(left.parts, right.parts, strict=True) if pair[0].value != pair[1].value
        ]
        if len(changed) == 1 and any(part.parts for part in changed[0]):
            return _locate(equation, *changed[0])
    before, after = _terms(left), _terms(right)
    is_over_same = (
        right.is_fraction and not left.is_fraction and before[-1:] and before[-1][1:] == after[-1][1:]
    )
    if left.form != right.form or not before or not after or (right.is_fraction and not is_over_same):
        return _whole(equation, left, right)
    is_sum = left.form == "sum"
    ours, theirs = _unmatched(before, after)
    if len(ours) == 1 and not theirs:
        sentence = f"{named(ours[0].node)} was left out when the expression was rewritten"
        source = equation.span_of(ours[0].node)
        return replace(_whole(equation, left, right), kind="omission", sentence=sentence, source=source)
    if not ours or len(theirs) != 1 or len(after) == 1:
        return _whole(equation, left, right)
    (part, sign, stated), first = theirs[0], ours[0].node
    worth = sum(term.worth for term in ours) if is_sum else prod(term.worth for term in ours)
    if sign == "/" and not worth:
        return _whole(equation, left, right)
    due = -worth if sign == "-" else Fraction(1) / worth if sign == "/" else worth
    if len(ours) == 1 and first.value == due:
        twice = (
            _taken_twice(before, first, stated - worth)
            if is_sum and not (part.parts or first.parts)
            else None
        )
        if twice and part.value != -due:
            sentence = f"{named(twice)} is used twice: it went into {named(part)}, and is still there"
            return replace(_whole(equation, first, part), kind="repetition", sentence=sentence)
        return _locate(equation, first, part)
    signs = [term.sign for term in ours]
    step = branch(left.form, [term.node for term in ours], signs, first.first, ours[-1].node.last)
    found = _whole(
        equation, step if step.value == due and signs[0] != "/" else replace(step, value=due), part
    )
    if len(ours) == 1 and part.value == -due:
        return replace(found, kind="sign", sentence=f"the term {named(first)} changed its sign")
    if step.value == due and signs[0] != "/" and len(ours) > 1:
        return found
    # What is due here depends on the signs around it, so it is not the value of any quoted text.
    subject = f"{named(part)} is {quoted(found.written or '')}," if part.parts else f"{named(part)} stands"
    return replace(found, sentence=f"{subject} where the step before gives {quoted(found.correct or '')}")


def _taken_twice(terms: list[_Term], changed: Node, excess: Exact) -> Node | None:
    return next((term.node for term in terms if term.worth == excess and term.node is not changed), None)


def _terms(node: Node) -> list[_Term]:
    if node.value is None or not set(node.signs) <= set("+-*/"):
        return []
    terms = []
    for sign, part in zip(node.signs, node.parts, strict=True):
        value = part.value or 0
        terms.append(
            _Term(part, sign, -value if sign == "-" else Fraction(1) / value if sign == "/" else value)
        )
    return terms


def _unmatched(ours: list[_Term], theirs: list[_Term]) -> tuple[list[_Term], list[_Term]]:
    if len(ours) == len(theirs):
        # Of equal terms, those that kept their places are each other's.
        moved = [(our, their) for our, their in zip(ours, theirs, strict=True) if our.worth != their.worth]
        ours, theirs = [our for our, _ in moved], [their for _, their in moved]
    waiting: dict[Exact, list[_Term]] = {}
    for term in reversed(ours):
        waiting.setdefault(term.worth, []).append(term)
    matched, extra = set(), []
    for term in theirs:
        if waiting.get(term.worth):
            matched.add(waiting[term.worth].pop().node)
        else:
            extra.append(term)
    return [term for term in ours if term.node not in matched], extra


def _whole(equation: Equation, left: Node, right: Node) -> Candidate:
    computed, stated, step = left.value or 0, right.value or 0, named(left)
    is_fraction = right.is_fraction and stated.denominator != 1
    is_number = not right.parts and right.origin is None
    written = (
        "/".join(part.text for part in right.parts)
        if is_fraction
        else right.text
        if is_number
        else _shown(stated)
    )
    correct = (
        shown_like(computed, written) if is_number else _shown(computed, is_fraction and "." not in step)
    )
    kind = "arithmetic"
    if stated == -computed:
        kind = "sign"
        sentence = (
            f"the sign is wrong: {step} is {quoted(correct)}" if left.parts else f"{step} changed its sign"
        )
    elif not left.parts and is_number:
        kind, correct = "miscopy", spelt(left)
        sentence = f"{step} became {quoted(written)} when the expression was rewritten"
        if is_near(correct, written) and quoted(correct) != correct:
            sentence = describe_copy(step, correct, written)
    elif right.form == "percent" and not right.parts[0].parts:
        share = shown_like(computed * 100, right.parts[0].text)
        sentence = f"{step} {_verb(computed * 100, share)} {quoted(share)}%, not {named(right)}"
    elif is_number or (is_fraction and left.parts and correct != step.replace(" ", "")):
        sentence = describe_result(step, correct, written, _verb(computed, correct))
    elif is_fraction or quoted(correct) != correct or quoted(written) != written:
        sentence = f"{step} is rewritten as {named(right)}, which is not equal to it"
    else:
        subject = (
            f"{step} {_verb(computed, correct)} {quoted(correct)}, but it is"
            if left.parts and not left.is_fraction
            else f"{step} is"
        )
        sentence = f"{subject} rewritten as {named(right)}, which {_verb(stated, written)} {quoted(written)}"
    return Candidate(equation.span_of(right), sentence, written, correct, equation.span_of(left), kind=kind)


def _verb(value: Exact, shown: str) -> str:
    return "is" if "/" in shown or number_in(shown) == value else "is about"


def _shown(value: Exact, as_fraction: bool = False) -> str:
    text = to_text(value)
    if value.denominator > _LARGEST_DENOMINATOR and ("/" in text or quoted(text) != text):
        return shown_like(value)
    return f"{value.numerator}/{value.denominator}" if as_fraction and "." in text else text
