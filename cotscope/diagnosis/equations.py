"""Walk a passage's clauses: enter each value in the ledger, and check each equation given its inputs."""

import operator
from collections.abc import Callable
from dataclasses import replace

from cotscope.diagnosis.accusation import accusation
from cotscope.diagnosis.claim import Claim, bases_named
from cotscope.diagnosis.claimed import Claimed
from cotscope.diagnosis.gathering import gather
from cotscope.diagnosis.glosses import check_gloss
from cotscope.diagnosis.inheritance import carrier_of, restates_problem
from cotscope.diagnosis.ledger import Ledger, Value, signature
from cotscope.diagnosis.numbers import magnitude, quoted, shown_like
from cotscope.diagnosis.open_steps import close_open_step
from cotscope.diagnosis.provenance import resolve, trace_expression, trace_number
from cotscope.diagnosis.readings import UNTIED, honest_reading
from cotscope.diagnosis.remainders import check_remainder
from cotscope.diagnosis.seam import Fault
from cotscope.diagnosis.totals import check_total
from cotscope.diagnosis.unsaid import unsaid_operand
from cotscope.exact import Exact
from cotscope.finding import Doubt, Step
from cotscope.read.clauses import Clause, Footing, Tie
from cotscope.read.footing import footing, is_plain_mention
from cotscope.read.tokens import Kind
from cotscope.read.tree import Node
from cotscope.trace import Span

_COMPARISONS: dict[str, Callable[[Exact, Exact], bool]] = {
    "<": operator.lt,
    ">": operator.gt,
    "≤": operator.le,
    "≥": operator.ge,
    "≠": operator.ne,
}


class Equations:
    def __init__(self, ledger: Ledger, claimed: Claimed) -> None:
        self.ledger = ledger
        self.claimed = claimed
        self.asked_bases = bases_named(ledger.question.passage.tokens)
        self.previous: Value | None = None
        """What `then add 5` would add to."""
        self.definitions: dict[str, Clause] = {}
        self.false: dict[tuple[Exact, ...], Value] = {}
        """Each false equation so far: to quote one again is no new fault."""
        self.plans: dict[str, Span] = {}
        """Where each expression in names was first written."""

    def read(self, clauses: list[Clause]) -> None:
        left: Clause | None = None
        source: Value | None = None
        name = ""
        for clause, following in zip(clauses, [*clauses[1:], None], strict=False):
            value = None
            if left and clause.tie and left.node.form == "name" and clause.tie.relation in "=≈":
                name = left.node.text
                value = self.redefine(name, clause)
            elif left and clause.tie and source:
                value = self.follow(left, clause.tie, clause, source, following)
            elif not clause.tie:
                name = ""
            value = value or self.start(clause, following, bool(name))
            if name:
                self.bind(name, value)
            if value and self.is_running_value(value, clause):
                self.previous = value
            if self.claimed.waiting:
                self.claimed.enter_results(self.ledger, clause.span)
            left, source = clause, value

    def bind(self, name: str, value: Value | None) -> None:
        if value:
            self.ledger.names[name] = value
        else:
            self.ledger.names.pop(name, None)

    def is_running_value(self, value: Value, clause: Clause) -> bool:
        """Once there is a result, a number that is only mentioned does not replace it."""
        if value.role == "result" or not self.ledger.results:
            return True
        stands_alone = not clause.after(1) and not clause.before(1)
        return stands_alone or (clause.node.first.kind is Kind.BULLET and not clause.after(1))

    def start(self, clause: Clause, following: Clause | None, named: bool) -> Value | None:
        """A clause that is not the result of the one before."""
        node, ledger = clause.node, self.ledger
        if node.form == "name" or (node.form == "number" and node.value is None):
            return None
        accusing = not self.claimed.covers(clause)
        # What is given as a result is no copy, even where its step could not be checked.
        is_result = clause.tie is not None and clause.tie.footing is Footing.FIRM and not named
        if node.form == "number":
            if result := check_total(ledger, clause, accusing) or check_gloss(
                ledger, clause, following, accusing
            ):
                return result
            gathered = (
                None
                if ledger.was_written(node.value or 0)
                else gather(ledger, clause, accusing and not clause.passage.cut)
            )
            is_restated = accusing and not is_result and len(node.digits) > 4 and is_plain_mention(clause)
            return gathered or trace_number(ledger, clause.passage, node, is_restated)
        accusing = accusing and not (is_result and clause.passage.cut)
        previous = None
        if node.value is None:
            if all(leaf.form == "name" for leaf in node.leaves()):
                self.plans.setdefault(node.spelling(), clause.span)
            if any(leaf.form == "previous" for leaf in node.leaves()):
                stated = following.node.value if following and following.tie else None
                previous = unsaid_operand(ledger, node, self.previous, stated)
        value = trace_expression(ledger, clause.passage, node, previous=previous, accusing=accusing)
        if value and clause.dashed:
            value.dashed = clause.dashed.value
        for leaf in node.leaves() if value is None else ():
            if leaf.value is not None and leaf.last.kind is Kind.NUMBER:
                trace_number(ledger, clause.passage, leaf, accusing=False)
        return value

    def redefine(self, name: str, clause: Clause) -> Value | None:
        """`A = …`. If A was set out before and not yet worked out, this must be the same A."""
        earlier, source = self.definitions.get(name), self.ledger.names.get(name)
        self.definitions[name] = clause
        if not (earlier and source and source.role == "expression" and earlier.passage is clause.passage):
            return None
        leaves = clause.node.leaves()
        is_restated = (
            name.isupper() and len(leaves) > 2 and magnitude(len(leaves) - len(earlier.node.leaves())) < 2
        )
        if not is_restated or not source.grounded or signature(clause.node, leaves) in self.ledger.parts:
            return None
        return self.follow(earlier, Tie("=", Footing.FIRM), clause, source, None)

    def follow(
        self, left: Clause, tie: Tie, right: Clause, source: Value, following: Clause | None
    ) -> Value | None:
        """The right side's value, where it is the result of the left side; None where it starts afresh."""
        node = right.node
        written = node.value if node.value is not None else resolve(self.ledger, node)
        if written is None or node.form == "name":
            return None
        claim = Claim(left, right, tie, source, written, following, self.asked_bases)
        if tie.relation in _COMPARISONS:
            self.compare(claim)
            return None
        if self.claimed.covers(right):
            return self.leave_to_procedure(claim)
        if quotient := check_remainder(self.ledger, claim):
            return quotient
        if written == claim.computed:
            return self.accept(claim, node)
        if running := _running_leaf(claim):
            self.accept(claim, running)
            return None
        if part := _last_part(claim):
            inner = trace_expression(self.ledger, left.passage, part, accusing=False)
            return inner and self.follow(replace(left, node=part, dashed=None), tie, right, inner, following)
        reading = honest_reading(claim)
        if left.node.form == node.form == "number" and tie.relation != "echo":
            is_copied = tie.footing is Footing.FIRM and len(node.digits) == len(left.node.digits) > 3
            if reading != "rounded" and (
                reading or not is_copied or magnitude(written) == magnitude(claim.computed)
            ):
                return None
        if reading:
            return None if reading in UNTIED else self.accept(claim, node, reading)
        return self.restore(claim) or self.inherit(claim) or self.accuse(claim)

    def result(self, claim: Claim, node: Node) -> Value:
        source = claim.source
        source.used = True
        for operand in source.inputs if source.role in ("expression", "copy") else ():
            operand.used = True
        written = claim.written if node is claim.right.node else node.value or 0
        span = claim.right.passage.span(node.first, node.last)
        return Value("result", span, written, node.digits, (source,))

    def accept(self, claim: Claim, node: Node, reading: str = "") -> Value:
        value = self.result(claim, node)
        value.flipped = bool(reading) and claim.written == -claim.computed
        value.opaque = reading not in ("", "rounded") and not value.flipped
        value.restored = claim.source.is_restored_by(value.written)
        close_open_step(self.ledger, self.ledger.add(value))
        if claim.left.node.parts or node.parts:
            text = node.text or shown_like(value.written)
            self.ledger.steps.append((Step(claim.span, "right", text, text), value))
        self.account_for(claim.right, node)
        return value

    def account_for(self, clause: Clause, node: Node) -> None:
        """The new numbers in a rewritten expression are no strays, should they be used on their own."""
        for leaf in node.leaves() if node.parts else ():
            if leaf.value and len(leaf.digits) > 2 and not self.ledger.knows(leaf.value):
                span = clause.passage.span(leaf.first, leaf.last)
                self.ledger.add(Value("copy", span, leaf.value, leaf.digits, opaque=True))

    def leave_to_procedure(self, claim: Claim) -> Value | None:
        if claim.written != claim.computed and claim.tie.footing < Footing.FIRM:
            return None
        value = self.result(claim, claim.right.node)
        value.holds = self.claimed.faults_at(value.span)
        value.opaque = claim.written != claim.computed
        return self.ledger.add(value)

    def compare(self, claim: Claim) -> None:
        relation = claim.tie.relation
        if _COMPARISONS[relation](claim.computed, claim.written):
            self.ledger.steps.append((Step(claim.span, "right"), claim.source))
            return
        is_worked = claim.left.node.parts or claim.right.node.parts or relation in "<>"
        is_plain = is_worked and claim.left.node.value is not None and not claim.left.units
        if is_plain and relation != "≠" and footing(claim.left, claim.tie, claim.right) is Footing.FIRM:
            left, right = quoted(shown_like(claim.computed)), quoted(shown_like(claim.written))
            fault = Fault("arithmetic", claim.span, f"{left} {relation} {right} is false")
            self.ledger.accuse(Value("loose", claim.span, 0), fault)

    def inherit(self, claim: Claim) -> Value | None:
        carrier = self.false.get(_identity(claim)) or carrier_of(self.ledger, claim)
        if carrier is None:
            return None
        value = self.result(claim, claim.right.node)
        carrier.used = True
        value.inputs = (carrier,)
        if carrier.written != value.written or carrier.cover != claim.source.cover:
            value.inputs, value.pinned = (claim.source, carrier), claim.source.ideal
        self.ledger.add(value)
        written = claim.right.node.text or shown_like(claim.written)
        self.ledger.steps.append(
            (Step(claim.span, "right", written, shown_like(claim.computed, written)), value)
        )
        return value

    def restore(self, claim: Claim) -> Value | None:
        """A step that goes back to the true value undoes a slip, and is no second one."""
        if not claim.source.is_restored_by(claim.written):
            return None
        value = self.result(claim, claim.right.node)
        value.restored = True
        self.account_for(claim.right, claim.right.node)
        sentence = "this does not follow from the step before, but is right once the earlier slip is mended"
        self.ledger.report.doubts.append(Doubt(value.span, sentence))
        return self.ledger.add(value)

    def accuse(self, claim: Claim) -> Value | None:
        if (found := accusation(self.ledger, claim)) is None:
            return None
        fault, result, wrong = found
        value = self.ledger.add(self.result(claim, result))
        self.ledger.accuse(value, fault, claim.span)
        self.false[_identity(claim)] = value
        if restates_problem(self.ledger, claim):
            self.ledger.restatements.append(value)
        for leaf in wrong.leaves() if result.parts else ():
            if leaf.value and (leaf is wrong or not self.ledger.knows(leaf.value)):
                span = claim.right.passage.span(leaf.first, leaf.last)
                self.ledger.add(Value("copy", span, leaf.value, leaf.digits, holds=(fault,), opaque=True))
        return value if result is claim.right.node else None


def _identity(claim: Claim) -> tuple[Exact, ...]:
    return (
        claim.written,
        claim.computed,
        *sorted(magnitude(leaf.value or 0) for leaf in claim.left.node.leaves()),
    )


def _last_part(claim: Claim) -> Node | None:
    """`100 minus 4 × 3, which is 12` speaks of the last part, since the result is nearer to that."""
    node = claim.left.node
    if not (node.parts and (claim.tie.worded or claim.left.worded or node.parts[0].form == "previous")):
        return None
    if exact := [
        part for part in node.parts if claim.tie.worded and part.parts and part.value == claim.written
    ]:
        return exact[0]
    part = node.parts[-1]
    if len(part.parts) < 2 or part.value is None:
        return None
    return part if magnitude(part.value - claim.written) < magnitude(claim.computed - claim.written) else None


def _running_leaf(claim: Claim) -> Node | None:
    """In `7 × 8 = 56 + 3 = 59`, the 56."""
    right = claim.right
    if len(right.node.parts) < 2 or right.passage.tokens[right.start].kind is Kind.OPEN:
        return None
    terms = right.node.parts if right.node.form == "sum" else ()
    candidates = [right.node.leaves()[0], *(part for part in terms if part.form == "number")]
    return next((leaf for leaf in candidates if leaf.value == claim.computed), None)
