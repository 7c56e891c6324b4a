"""The value graph of a trace, built in reading order from its claims and its prose."""

from cotscope.analysis.claims.asked import asked, user_turns
from cotscope.analysis.claims.claim import Claim, Term, claims
from cotscope.analysis.claims.equations.equation import Equation
from cotscope.analysis.claims.equations.statements import statements
from cotscope.analysis.facts import Facts, fact
from cotscope.analysis.flow.entries import Entries
from cotscope.analysis.flow.graph import Flow, Value
from cotscope.analysis.flow.sources import find_source
from cotscope.analysis.flow.unsaid import derivations, was_worked_out
from cotscope.analysis.text.clauses import Clause
from cotscope.analysis.text.numbers import is_shifted, magnitude, significant
from cotscope.analysis.text.passage import Passage, Position, reading_order
from cotscope.analysis.text.tokens import Kind
from cotscope.analysis.text.tree import Node
from cotscope.exact import to_text
from cotscope.trace import Span

_SCALED_WITHIN = 60


@fact
def flow(facts: Facts) -> Flow:
    builder, said = _Builder(facts), statements(facts)
    for passage in sorted((*user_turns(facts), *said), key=lambda passage: passage.message):
        if passage not in said:
            builder.catch_up((passage.message, 0, 0))
            builder.user_turn(passage)
        for clause, equation, _ in said.get(passage, ()):
            builder.statement(clause, equation)
    builder.catch_up((len(facts.trace.messages), 0, 0))
    builder.flow.answer = builder.answer()
    return builder.flow


class _Builder(Entries):
    def __init__(self, facts: Facts) -> None:
        super().__init__()
        self.facts = facts
        entered = [claim for claim in claims(facts) if claim.result or claim.expression]
        self.waiting = sorted(((_place(claim), claim) for claim in entered), key=lambda each: each[0])[::-1]
        self.claimed: dict[Claim, Value] = {}
        self.identifiers: dict[str, Value] = {}

    def user_turn(self, turn: Passage) -> None:
        is_question = turn.message == self.facts.question.message
        if is_question and (problem := asked(self.facts)):
            self.pose(problem)
        else:
            numbers = [
                token for token in turn.tokens if token.kind is Kind.NUMBER and token.value is not None
            ]
            given = [self.give(turn.span(token), token.value or 0, token.text) for token in numbers]
            self.flow.given += given if is_question else ()
        if is_question:
            self.flow.start = len(self.flow.values)

    def catch_up(self, position: Position) -> None:
        """Enter the claims whose results stand before this."""
        while self.waiting and self.waiting[-1][0] < position:
            self.claim(self.waiting.pop()[1])

    def claim(self, claim: Claim) -> Value | None:
        if claim in self.claimed:
            return self.claimed[claim]
        node, term = claim.expression, claim.result
        if node and node.value is not None:
            inputs = [self.expression(claim.span, node)]
        else:
            found = (
                self.claim(each) if isinstance(each, Claim) else self.term(each) for each in claim.operands
            )
            inputs = [value for value in found if value]
        if term is None:
            return inputs[0] if node and inputs else None
        value = self.written(term, Value(claim.role, term.span, 0, inputs=inputs))
        value.compute = claim.compute if len(inputs) == len(claim.operands) else None
        value.opaque = isinstance(term.value, str) or not (value.compute or (node and inputs))
        value.is_false = claim.holds is False
        # A procedure's total may only repeat a number from the prose, as may output that the model wrote.
        may_repeat = not inputs or (claim.role == "tool" and not claim.holds and len(value.digits) > 3)
        same = self.flow.by_size.get(value.size, ())[-1:] if may_repeat and len(value.digits) > 2 else ()
        if same and same[0].suspect:
            value.inputs = same
        for source in inputs:
            self.use(source)
        self.claimed[claim] = self.add(value, findable=not isinstance(term.value, str))
        return value

    def written(self, term: Term, value: Value) -> Value:
        if isinstance(term.value, str):
            self.identifiers[term.value] = value
        else:
            value.number, value.digits = term.value, to_text(magnitude(term.value))
        return value

    def term(self, term: Term) -> Value:
        if known := self.flow.by_span.get(term.span):
            return known
        if not isinstance(term.value, str):
            return self.number(term.span, term.value, to_text(magnitude(term.value)))
        source = self.identifiers.get(term.value)
        value = Value(
            "copy" if source else "loose", term.span, 0, inputs=[source] if source else [], opaque=True
        )
        return self.add(self.written(term, value), findable=False)

    def statement(self, clause: Clause, equation: Equation | None) -> None:
        node = clause.node
        span = clause.passage.span(node.first, node.last)
        if self.waiting:
            self.catch_up((*reading_order(span)[:2], span.end))
        known = self.flow.at(span) if self.claimed else self.flow.by_span.get(span)
        if known and known.size == magnitude(node.value or 0):
            self.by_node[node] = known
            return
        if equation and equation.reading != "comparison":
            self.equation(equation)
            if equation.result is node:
                return
        if node.value is None:
            for leaf in node.leaves():
                if leaf.value is not None and leaf.last.kind is Kind.NUMBER:
                    self.number(clause.passage.span(leaf.first, leaf.last), leaf.value, leaf.digits, clause)
        elif not node.parts:
            self.by_node[node] = self.lone_number(span, clause)
        elif node.is_fraction and (source := self.same_fraction(node)):
            self.by_node[node] = self.add(
                Value("copy", span, node.value, "", (source,), clause=clause), False
            )
        else:
            self.expression(span, node, clause)

    def same_fraction(self, node: Node) -> Value | None:
        """`7/81` quotes an earlier result, and is no new division."""
        for value in self.flow.by_size.get(magnitude(node.value or 0), ())[-1:]:
            if value.role == "result" and value.clause and value.clause.node.spelling() == node.spelling():
                return value
        return None

    def lone_number(self, span: Span, clause: Clause) -> Value:
        node = clause.node
        number = node.value or 0
        value = Value("loose", span, number, node.digits)
        steps = (
            [] if len(node.digits) < 2 or was_worked_out(self.flow, value) else derivations(self.flow, clause)
        )
        for step in steps:
            if step.due == number and step.how != "open":
                return self.unsaid(span, clause, step)
        value = self.number(span, number, node.digits, clause)
        if value.role == "loose":
            value.derivations = steps
        return value

    def equation(self, equation: Equation) -> None:
        left, node, reading = equation.left.node, equation.result, equation.reading
        span = equation.span_of(node)
        source = self.by_node.get(left) or self.expression(span, left, equation.left)
        value = Value("result", span, equation.written, node.digits, (source,), clause=equation.right)
        value.flipped = reading == "negated"
        value.opaque = reading in ("shorthand", "remainder")
        value.is_false = equation.holds is False
        since = len(self.flow.values)
        if value.is_false:
            value.repeats = self.reached_before(value, node)
        self.by_node[node] = self.result(value)
        if node.parts:
            self.new_leaves(equation, source, value, since)
        if token := equation.remainder:
            rest = Value("copy", equation.right.passage.span(token), token.value or 0, token.text, (source,))
            rest.opaque, rest.is_false = True, value.is_false
            self.add(rest)

    def reached_before(self, value: Value, node: Node) -> Value | None:
        if node.parts:
            return self.expression(value.span, node, findable=False)
        found, _ = find_source(self.flow, value.size, value.digits, alone=True)
        if found and found.size == value.size:
            return self.mentions.get(found, found)
        # `4932 × 9 = 44,288, so 4932 × 9000 = 44,288,000`.
        digits = significant(value.digits)
        for earlier in self.flow.results[: -_SCALED_WITHIN - 1 : -1]:
            if significant(earlier.digits) == digits and is_shifted(earlier.number, value.number):
                return earlier
        return None

    def new_leaves(self, equation: Equation, source: Value, result: Value, since: int) -> None:
        """The new numbers in a rewritten expression have a source, should they be used on their own."""
        left = equation.left.node
        old = {magnitude(leaf.value or 0) for leaf in left.leaves()}
        parts = {magnitude(part.value or 0): part for part in left.branches()}
        operands = dict(zip(left.leaves(), source.inputs, strict=True)) if source.node is left else {}
        for leaf in equation.result.leaves():
            size = magnitude(leaf.value or 0)
            part = parts.get(size)
            is_telling = len(leaf.digits) > 2 or (
                result.is_false and part is None and self.stands_out(equation, leaf)
            )
            if size in old or not is_telling or self.flow.knows(size, since):
                continue
            value = Value("copy", equation.span_of(leaf), leaf.value or 0, leaf.digits, opaque=True)
            if part and operands and part.value == leaf.value:
                value.inputs, value.node, value.opaque = (
                    [operands[each] for each in part.leaves()],
                    part,
                    False,
                )
            elif part is None and result.suspect:
                value.inputs = (result,)
            self.add(value)

    def stands_out(self, equation: Equation, leaf: Node) -> bool:
        """In an open problem, a short number among several in a rewrite recurs later by chance."""
        is_telling = len(leaf.digits) > 1 and len(equation.result.leaves()) < 3
        return bool(self.flow.everything) or equation.result.is_fraction or is_telling

    def answer(self) -> Value | None:
        answer = self.facts.grade.answer
        if answer is None:
            return None
        value = self.flow.at(answer.span)
        if answer.value is None or (value and value.size == magnitude(answer.value)):
            return value
        # It is set in blocks or wrapped in markup, so it is entered again whole.
        for value in self.flow.values[:-_SCALED_WITHIN:-1]:
            if value.number == answer.value and value.span.overlaps(answer.span):
                return value
        return self.number(answer.span, answer.value, answer.text.lstrip("-"))


def _place(claim: Claim) -> Position:
    span: Span = claim.result.span if claim.result else claim.span
    return reading_order(span)
