"""Walk a passage's clauses: enter each value in the ledger, and check each equation given its inputs."""

import operator
from collections.abc import Callable

from cotscope.diagnosis.align import is_near
from cotscope.diagnosis.claimed import Claimed
from cotscope.diagnosis.difference import locate
from cotscope.diagnosis.ledger import Ledger, Value, signature
from cotscope.diagnosis.numbers import is_near_miss, quoted, shown_like
from cotscope.diagnosis.provenance import find_source, resolve, trace_expression, trace_number
from cotscope.diagnosis.readings import Claim, honest_reading
from cotscope.diagnosis.remainders import check_remainder
from cotscope.diagnosis.seam import Fault
from cotscope.exact import Exact
from cotscope.finding import Step
from cotscope.read.clauses import Clause, Footing, Tie
from cotscope.read.footing import footing, is_cut, left_edge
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
_RECENT = 4


class Equations:
    def __init__(self, ledger: Ledger, claimed: Claimed) -> None:
        self.ledger = ledger
        self.claimed = claimed
        self.question_words = frozenset(token.text for token in ledger.question.passage.tokens)
        self.previous: Value | None = None
        """What `then add 5` would add to."""
        self.definitions: dict[str, Clause] = {}
        self.false: dict[tuple[Exact | None, ...], Value] = {}
        """Each false equation so far: to quote one again is no new fault."""
        self.plans: dict[str, Span] = {}
        """Where each expression in names was first written."""

    def read(self, clauses: list[Clause]) -> None:
        left: Clause | None = None
        source: Value | None = None
        name = ""
        for clause, following in zip(clauses, [*clauses[1:], None], strict=False):
            value = None
            if (
                left
                and clause.tie
                and clause.tie.relation == "="
                and left.node.form == "name"
                and not left.tie
            ):
                name = left.node.text
                value = self.define(name, clause)
            elif left and source and clause.tie:
                value = self.follow(
                    Claim(left, clause, clause.tie, source, 0, following, self.question_words)
                )
                name = name if value else ""
            else:
                name = ""
            value = value or self.start(clause, following)
            if value and name:
                self.ledger.names[name] = value
            elif name:
                self.ledger.names.pop(name, None)
            if value and (value.role != "loose" or clause.node.first.kind is Kind.NUMBER):
                self.remember(value, clause)
            self.claimed.enter_results(self.ledger, clause.span)
            left, source = clause, value

    def remember(self, value: Value, clause: Clause) -> None:
        """A number that is merely mentioned is the running value only until there is a result."""
        if value.role == "result" or not self.ledger.results or not (clause.before(1) or clause.after(1)):
            self.previous = value

    def start(self, clause: Clause, following: Clause | None) -> Value | None:
        """A clause that is not the result of the one before."""
        node, ledger = clause.node, self.ledger
        accusing = not self.claimed.covers(clause.span) and not is_cut(clause)
        if node.form == "number":
            return None if node.value is None else trace_number(ledger, clause.passage, node, accusing)
        if node.form == "name":
            return None
        previous = None
        if node.value is None:
            leaves = node.leaves()
            if all(leaf.form == "name" for leaf in leaves):
                self.plans.setdefault(plan_key(node), clause.passage.span(node.first, node.last))
            previous = self.unsaid_operand(node, following)
        value = trace_expression(ledger, clause.passage, node, previous=previous, accusing=accusing)
        if value and clause.dashed:
            value.dashed = clause.dashed.value
        return value

    def unsaid_operand(self, node: Node, following: Clause | None) -> Value | None:
        if following and following.tie and following.node.value is not None:
            for value in (self.previous, *self.ledger.results[: -_RECENT - 1 : -1], *self.ledger.given[:1]):
                if value and resolve(self.ledger, node, value) == following.node.value:
                    return value
        return self.previous

    def define(self, name: str, clause: Clause) -> Value | None:
        """`A = …`. If A was set out before and not yet worked out, this must be the same A."""
        earlier, source = self.definitions.get(name), self.ledger.names.get(name)
        self.definitions[name] = clause
        node = clause.node
        if not (
            earlier and source and source.role == "expression" and name.isupper() and node.value is not None
        ):
            return None
        leaves = node.leaves()
        is_restated = len(leaves) > 2 and abs(len(leaves) - len(earlier.node.leaves())) < 2
        if not is_restated or signature(node, leaves) in self.ledger.parts or not self.ledger.everything:
            return None
        if earlier.passage is not clause.passage:
            return None
        return self.follow(
            Claim(earlier, clause, Tie("=", Footing.FIRM), source, 0, None, self.question_words)
        )

    def follow(self, claim: Claim) -> Value | None:
        """The right side's value, where it is the result of the left side; None where it starts afresh."""
        node = claim.right.node
        written = node.value if node.value is not None else resolve(self.ledger, node)
        if written is None or node.form == "name":
            return None
        claim.written = written
        if claim.tie.relation in _COMPARISONS:
            self.compare(claim)
            return None
        if self.claimed.covers(claim.right.span):
            return self.left_to_procedure(claim)
        if value := check_remainder(self.ledger, claim):
            return value
        if written == claim.computed:
            return self.accept(claim, node)
        if running := _running_leaf(claim):
            self.accept(claim, running)
            return None
        if claim.left.node.form == node.form == "number" and claim.tie.relation != "echo":
            return self.accept(claim, node) if honest_reading(claim) == "rounded" else None
        reading = honest_reading(claim)
        if reading in ("last part", "continued", "label", "estimate"):
            return None
        if reading:
            return self.accept(claim, node, reading)
        return self.judge(claim)

    def accept(self, claim: Claim, node: Node, reading: str = "") -> Value:
        value = self.enter(claim, node)
        value.flipped = reading in ("dash", "magnitude") and claim.written == -claim.computed
        value.opaque = reading not in ("", "rounded") and not value.flipped
        self.ledger.add(value)
        if claim.left.node.parts or node.parts:
            text = node.text or shown_like(value.written)
            self.ledger.steps.append((Step(_step_span(claim), "right", text, text), value))
        self.enter_leaves(claim, value)
        return value

    def enter(self, claim: Claim, node: Node) -> Value:
        source = claim.source
        source.used = True
        for operand in source.inputs if source.role == "expression" else ():
            operand.used = True
        written = claim.written if node is claim.right.node else node.value or 0
        return Value(
            "result", claim.right.passage.span(node.first, node.last), written, node.digits, (source,)
        )

    def enter_leaves(self, claim: Claim, value: Value) -> None:
        """The new numbers in a rewritten expression are accounted for, should they be used on their own."""
        for leaf in claim.right.node.leaves() if value.written == claim.written else ():
            if leaf.value and len(leaf.digits) > 2 and not self.ledger.knows(leaf.value):
                span = claim.right.passage.span(leaf.first, leaf.last)
                self.ledger.add(Value("copy", span, leaf.value, leaf.digits, opaque=True))

    def left_to_procedure(self, claim: Claim) -> Value | None:
        if claim.written != claim.computed and claim.tie.footing < Footing.FIRM:
            return None
        value = self.enter(claim, claim.right.node)
        value.opaque = claim.written != claim.computed
        value.holds = self.claimed.faults_at(value.span)
        return self.ledger.add(value)

    def compare(self, claim: Claim) -> None:
        relation, span = claim.tie.relation, _step_span(claim)
        if _COMPARISONS[relation](claim.computed, claim.written):
            self.ledger.steps.append((Step(span, "right"), claim.source))
        elif (
            claim.left.node.value is not None and footing(claim.left, claim.tie, claim.right) is Footing.FIRM
        ):
            left, right = quoted(shown_like(claim.computed)), quoted(shown_like(claim.written))
            if not claim.left.units and not honest_reading(claim) and claim.computed != claim.written:
                self.ledger.report.faults.append(
                    Fault("arithmetic", span, f"{left} {relation} {right} is false")
                )
                self.ledger.steps.append((Step(span, "fault"), None))

    def judge(self, claim: Claim) -> Value | None:
        """An equation that no reading makes true."""
        left, right, ledger = claim.left, claim.right, self.ledger
        if value := self.inherited(claim):
            return value
        sure = self.footing(claim)
        node = _mistaken_lead(claim) or right.node
        if sure is Footing.UNSURE or (sure is Footing.LOOSE and not self.is_near_miss(claim, node)):
            return None
        written = claim.written if node is right.node else node.value or 0
        if left.node.form == "number" and right.node.parts:
            fault, part = _false_split(claim), node
        else:
            fault, part = locate(right.passage, left.node, claim.computed, node, written)
        if claim.tie.relation == "echo" and fault.kind == "arithmetic":
            fault.kind, fault.sentence = "miscopy", "the calculator's result changed when it was copied"
        value = ledger.add(self.enter(claim, node))
        ledger.accuse(value, fault, _step_span(claim))
        self.false[_false_key(claim)] = value
        if self.restates_problem(claim):
            ledger.restatements.append(value)
        if part is not node and part.form == "number":
            ledger.add(Value("copy", fault.span, part.value or 0, part.digits, holds=(fault,), opaque=True))
        return value if node is right.node else None

    def footing(self, claim: Claim) -> Footing:
        left, right = claim.left, claim.right
        sure = footing(left, claim.tie, right)
        leaves = left.node.leaves() + right.node.leaves()
        if any(leaf.form == "name" and not leaf.text.isupper() for leaf in leaves):
            return min(sure, Footing.LOOSE)
        if any(leaf.form == "previous" for leaf in leaves) and not self.directly_continues(claim):
            return min(sure, Footing.LOOSE)
        if left.node.form == "number" and claim.tie.relation != "echo":
            is_label = not left.tie and (left_edge(left) < Footing.FIRM or len(left.node.digits) < 3)
            is_alike = abs(claim.written - claim.computed) * 2 < abs(claim.computed)
            return min(sure, Footing.LOOSE) if is_label or not is_alike or left.units else sure
        return sure

    def directly_continues(self, claim: Claim) -> bool:
        """`12 plus 5 is 17, plus 3 is 20`."""
        before = claim.left.before(3)
        previous = claim.source.inputs[0]
        is_adjacent = any(token.end == previous.span.end for token in before)
        return is_adjacent and previous.role == "result" and previous.span.field == claim.left.passage.field

    def is_near_miss(self, claim: Claim, node: Node) -> bool:
        if node.parts or claim.left.node.form == "number":
            return _one_leaf_differs(claim.left.node, node) or (
                claim.left.node.form == "number"
                and not claim.tie.worded
                and is_near_miss(claim.written, claim.computed, claim.left.node.text)
            )
        written = node.value or 0
        return is_near_miss(claim.computed, written, node.text) and not self.ledger.knows(written)

    def restates_problem(self, claim: Claim) -> bool:
        return self.ledger.implied.get(abs(claim.computed)) is not None and (
            claim.source.cover == self.ledger.everything and not claim.source.tainted
        )

    def inherited(self, claim: Claim) -> Value | None:
        """A false equation that only repeats or gathers up what an earlier fault produced."""
        ledger, node = self.ledger, claim.right.node
        carrier = self.false.get(_false_key(claim))
        if carrier is None and node.form == "number":
            found, _ = find_source(ledger, node, 0, set(), alone=True)
            if found and found.role in ("result", "tool", "copy") and found.written == claim.written:
                is_same = found.ideal == claim.source.ideal or (
                    self.restates_problem(claim) and found.tainted
                )
                carrier = found if is_same else None
        elif carrier is None and any(self.is_tainted(leaf) for leaf in node.leaves()):
            traced = trace_expression(ledger, claim.right.passage, node, accusing=False)
            carrier = traced if traced and traced.ideal == claim.source.ideal else None
        if carrier is None:
            return None
        value = self.enter(claim, node)
        value.inputs = (carrier,)
        ledger.add(value)
        written = node.text or shown_like(claim.written)
        ledger.steps.append(
            (Step(_step_span(claim), "right", written, shown_like(claim.computed, written)), value)
        )
        return value

    def is_tainted(self, leaf: Node) -> bool:
        sources = self.ledger.by_size.get(abs(leaf.value or 0))
        return bool(sources and sources[-1].tainted)


def plan_key(node: Node) -> str:
    return node.shape() + " ".join(leaf.text for leaf in node.leaves())


def _step_span(claim: Claim) -> Span:
    left, right = claim.left, claim.right
    first = left if right.start - left.stop < 30 else right
    return right.passage.span(right.passage.tokens[first.start], right.passage.tokens[right.stop - 1])


def _false_key(claim: Claim) -> tuple[Exact | None, ...]:
    return (claim.written, claim.computed, *sorted(abs(leaf.value or 0) for leaf in claim.left.node.leaves()))


def _running_leaf(claim: Claim) -> Node | None:
    """In `7 × 8 = 56 + 3 = 59`, the 56."""
    node = claim.right.node
    if (
        not node.parts
        or node.form == "percent"
        or claim.right.passage.tokens[claim.right.start].kind is Kind.OPEN
    ):
        return None
    candidates = [node.leaves()[0], *(part for part in node.parts if part.form == "number")]
    return next((leaf for leaf in candidates if leaf.value == claim.computed), None)


def _mistaken_lead(claim: Claim) -> Node | None:
    """In `7 × 8 = 54 + 30 = 84`, the 54: a running chain whose first result is wrong."""
    left, node = claim.left.node, claim.right.node
    lead = node.leaves()[0]
    if (
        not (node.parts and left.parts)
        or lead.value is None
        or lead.first is not claim.right.passage.tokens[claim.right.start]
    ):
        return None
    old = {leaf.digits for leaf in left.leaves()}
    if len(node.parts) != 2 or any(leaf.digits in old for leaf in node.leaves()):
        return None
    return lead if 2 * abs(lead.value - claim.computed) < abs(claim.written - claim.computed) else None


def _one_leaf_differs(left: Node, right: Node) -> bool:
    if not left.parts or left.shape() != right.shape():
        return False
    pairs = [(a, b) for a, b in zip(left.leaves(), right.leaves(), strict=True) if a.value != b.value]
    return len(pairs) == 1 and len(pairs[0][0].digits) > 3 and is_near(pairs[0][0].digits, pairs[0][1].digits)


def _false_split(claim: Claim) -> Fault:
    """`8908 = 8000 + 900 + 80`."""
    passage, node = claim.right.passage, claim.right.node
    written, correct = shown_like(claim.written), claim.left.node.text
    sentence = f"{quoted(correct)} is rewritten as something worth {quoted(written)}"
    return Fault(
        "arithmetic", passage.span(node.first, node.last), sentence, written, correct, claim.left.span
    )
