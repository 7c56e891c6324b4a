"""A result whose step goes unsaid: `47 × 20 = 940, 47 × 3 = 141. Adding those gives 1081.`"""

from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations, takewhile

from cotscope.diagnosis.head_steps import is_stage
from cotscope.diagnosis.ledger import Ledger, Value
from cotscope.diagnosis.numbers import (
    is_near_miss,
    is_one_slip,
    is_shifted,
    magnitude,
    places_of,
    quoted,
    shown_like,
    significant,
    trailing_zeros,
)
from cotscope.diagnosis.open_steps import close_open_step
from cotscope.diagnosis.seam import Fault
from cotscope.exact import Exact
from cotscope.finding import Step
from cotscope.read import cues
from cotscope.read.clauses import Clause, Footing
from cotscope.read.footing import right_edge
from cotscope.read.tree import Node, branch

_MOST_GATHERED = 12
_MOST_PAIRED = 5
_MOST_BACK = 40
_LEAD = 10
_STATING = cues.RESULT_VERBS | cues.CONCLUDING | {"=", ":", "us", "to", "total", "sum"}


@dataclass(frozen=True, slots=True)
class _Derivation:
    """One way in which the values last written could give a new one."""

    due: Exact
    inputs: list[Value]
    signs: str = ""
    """Empty where the one input is worth `due`, or that with its point moved."""


def gather(ledger: Ledger, clause: Clause, accusing: bool) -> Value | None:
    """A lone number, new to the working, as the result of a step that is done in the head."""
    node, written = clause.node, clause.node.value or 0
    if len(node.digits) < 2 or not ledger.results:
        return None
    words = list(takewhile(".".__ne__, (token.text for token in clause.before(_LEAD))))
    is_total, is_rest = not cues.GATHERING.isdisjoint(words), not cues.LEAVING.isdisjoint(words[:3])
    if not (is_total or is_rest) and len(node.digits) < 3:
        return None
    totals, rests = _totals(ledger, is_total and len(node.digits) > 5), _rests(ledger) if is_rest else []
    for derivation in (*rests, *totals, *_single_steps(ledger), *_shifts(ledger, clause)):
        if derivation.due == written:
            value = _enter(ledger, clause, derivation)
            close_open_step(ledger, value)
            ledger.steps.append((Step(value.span, "right", node.text, node.text), value))
            return value
    is_stated = words and (words[0] in _STATING or is_rest) and cues.ESTIMATE.isdisjoint(words)
    if (
        not (accusing and is_stated)
        or ledger.knows(written)
        or is_stage(ledger, magnitude(written), len(ledger.values))
        or right_edge(clause, True) < (Footing.LOOSE if is_total else Footing.FIRM)
    ):
        return None
    open_steps = _open_steps(ledger)
    goals = {step.due for step in open_steps}
    # The fewer the signs that a derivation was meant, the more digits it takes to rule out chance.
    guesses = [
        *((total, 3) for total in totals if total.due in goals),
        *((rest, 4) for rest in rests),
        *((step, 4) for step in open_steps),
        *((total, 5) for total in totals),
    ]
    slips = [guess for guess, fewest in guesses if _is_slip(ledger, guess, node, fewest)]
    slips += [total for total in totals if is_total and _is_bad_total(ledger, total, node)]
    return _accuse(ledger, clause, slips[0]) if slips else None


def _totals(ledger: Ledger, any_pair: bool) -> list[_Derivation]:
    """The sum of the last two, three… results that are still waiting to be used, or of any two."""
    waiting = [value for value in ledger.results[-_MOST_GATHERED:] if not value.used and value.digits]
    groups = [waiting[-count:] for count in range(2, len(waiting) + 1)]
    if any_pair:
        listed = [value for value in ledger.values[-_MOST_PAIRED:] if value.role == "copy" and value.digits]
        groups += (list(pair) for pool in (waiting[-_MOST_PAIRED:], listed) for pair in combinations(pool, 2))
    return [_Derivation(sum(value.written for value in group), group, "+" * len(group)) for group in groups]


def _single_steps(ledger: Ledger) -> list[_Derivation]:
    """One of the last results, with the number written last."""
    other = next((value for value in ledger.values[:-4:-1] if value.digits), None)
    steps = []
    for result in ledger.results[:-4:-1]:
        if other and result is not other:
            a, b = result.written, other.written
            steps += [
                _Derivation(due, [result, other], signs) for due, signs in ((a + b, "++"), (a - b, "+-"))
            ]
    return steps


def _rests(ledger: Ledger) -> list[_Derivation]:
    """`65536 fits, leaving 28317`: what is left of a recent value when the number written last is taken."""
    taken = next((value for value in ledger.values[:-4:-1] if value.digits or not value.used), None)
    wholes = [
        value
        for value in (*ledger.results[:-5:-1], *ledger.given[:2])
        if taken and value.written > taken.written
    ]
    return [_Derivation(whole.written - taken.written, [whole, taken], "+-") for whole in wholes if taken]


def _shifts(ledger: Ledger, clause: Clause) -> list[_Derivation]:
    """`5917 × 7 = 41,419, so 414,190`. At the end of the work, such a number has lost or gained a zero."""
    written = clause.node.value or 0
    if clause.node.last.line == clause.passage.tokens[-1].line and not ledger.knows(written):
        return []
    recent = [value for value in ledger.results[:-3:-1] if value.role == "result" and value.digits]
    partial = [value for value in recent if not (value.grounded and value.cover == ledger.everything)]
    return [_Derivation(written, [value]) for value in partial if is_shifted(value.written, written)]


def _open_steps(ledger: Ledger) -> list[_Derivation]:
    """Sums that were set out lately and have no result yet, being worked in smaller ones."""
    # A wrong sum of two numbers is likelier to have gone wrong in some column than at the end.
    whole = ledger.everything if ledger.question.family in ("add", "subtract") else None
    return [
        _Derivation(value.written, [value])
        for value in ledger.values[:-_MOST_BACK:-1]
        if value.role == "expression"
        and value.cover != whole
        and not value.used
        and not ledger.was_written(value.written)
    ]


def _is_slip(ledger: Ledger, derivation: _Derivation, node: Node, fewest_digits: int) -> bool:
    """One digit out, and not because a part is still to be added or is itself wrong."""
    if len(significant(node.digits)) < fewest_digits or not is_one_slip(derivation.due, node.digits):
        return False
    gap = magnitude(magnitude(derivation.due) - magnitude(node.value or 0))
    if gap * 10 > magnitude(derivation.due) or any(value.tainted for value in ledger.results[-3:]):
        return False
    recent = [source for value in ledger.values[-_LEAD:] for source in (value, *value.inputs[:4])]
    return all(magnitude(value.written) != gap for value in recent)


def _is_bad_total(ledger: Ledger, total: _Derivation, node: Node) -> bool:
    """A total that is out by as much as a term may have gathered a term that was not read."""
    is_close = magnitude(total.due - (node.value or 0)) * 2 < min(
        magnitude(value.written) for value in total.inputs
    )
    if places_of(node.digits) > max(places_of(value.digits) for value in total.inputs):
        return False
    ending = node.digits.rstrip("0")[-3:] + "0" * trailing_zeros(node.digits)
    ends_alike = len(ending) + 2 < len(node.digits) and shown_like(total.due).endswith(ending)
    ends_alike = ends_alike and not ledger.knows(total.due - (node.value or 0))
    return is_near_miss(total.due, node.value or 0, node.text) and (
        is_close or ends_alike or ledger.knows(total.due)
    )


def _accuse(ledger: Ledger, clause: Clause, derivation: _Derivation) -> Value:
    written = clause.node.text
    value = _enter(ledger, clause, derivation)
    value.flipped = (derivation.due < 0) != (value.written < 0)
    correct = shown_like(-derivation.due if value.flipped else derivation.due, written)
    count = len(derivation.inputs) if "-" not in derivation.signs else 1
    subject = (
        f"the {count} results being gathered add up to" if count > 1 else "the step being worked out comes to"
    )
    sentence = f"{subject} {quoted(correct)}, not {quoted(written)}"
    ledger.accuse(
        value,
        Fault(
            "arithmetic", value.span, sentence, written, correct, derivation.inputs[-1].span, inferred=True
        ),
    )
    return value


def _enter(ledger: Ledger, clause: Clause, derivation: _Derivation) -> Value:
    node, inputs = clause.node, derivation.inputs
    span = clause.passage.span(node.first, node.last)
    for value in inputs:
        value.used = True
    source = inputs[0]
    if derivation.signs or source.written != derivation.due:
        parts = [Node("previous", node.first, node.last, value.written) for value in inputs]
        if not derivation.signs:
            scale = Value("loose", span, Fraction(derivation.due) / source.written)
            parts.append(Node("previous", node.first, node.last, scale.written))
            inputs = [source, ledger.add(scale, findable=False)]
        signs = derivation.signs or "**"
        expression = branch("sum" if derivation.signs else "product", parts, signs, node.first, node.last)
        source = Value("expression", span, derivation.due, "", inputs, expression, guessed=True, used=True)
        ledger.add(source, findable=False)
    return ledger.add(Value("result", span, node.value or 0, node.digits, (source,)))
