"""What the question asks, where that can be read beyond doubt."""

from dataclasses import replace

from cotscope.diagnosis import procedures
from cotscope.diagnosis.seam import Question
from cotscope.exact import to_text
from cotscope.read import cues
from cotscope.read.clauses import Clause, read_clauses
from cotscope.read.lexer import lex
from cotscope.read.tokens import Kind, Passage, Token
from cotscope.read.tree import Node
from cotscope.trace import Problem, Trace

_ARITHMETIC = ("add", "multiply", "sum-list", "expression")
_TWO_OPERANDS = {"++": "add", "+-": "subtract", "**": "multiply"}
_BREAKS = frozenset(".?!:;\n")


def read_question(trace: Trace) -> Question:
    """The last user turn that poses a problem. A later `Continue` or `Are you sure?` poses none."""
    turns = [
        Passage(index, "content", message.content, lex(message.content))
        for index, message in enumerate(trace.messages)
        if message.role == "user" and not message.example
    ]
    if not turns:
        return Question(Passage(0, "content", "", []))
    if trace.intervention:
        turns = turns[:1]
    if trace.problem:
        posed = [turn for turn in turns if trace.problem.question in turn.text]
        return _known(trace.problem, posed[0] if posed else turns[0])
    for turn in reversed(turns):
        question = _recover(turn)
        if question.family or (any(token.kind is Kind.NUMBER for token in turn.tokens) and _asks(turn)):
            return question
    return Question(turns[0])


def _asks(turn: Passage) -> bool:
    return cues.URGING.isdisjoint(token.text for token in turn.tokens)


def _known(problem: Problem, turn: Passage) -> Question:
    """A generated problem. Only its own words are read, not the template around them."""
    start = turn.text.find(problem.question)
    if start >= 0:
        end = start + len(problem.question)
        turn = replace(turn, tokens=[token for token in turn.tokens if start <= token.start < end])
    if problem.family in _ARITHMETIC and (clause := _longest(read_clauses(turn))):
        question = _arithmetic(turn, clause.node)
        if problem.family == "expression" or _same_operands(question, problem):
            return question
    question = _recover(turn)
    if problem.family is None or (question.family, question.operands) == (problem.family, problem.operands):
        return question
    return Question(turn, problem.family, problem.operands, (None,) * len(problem.operands))


def _same_operands(question: Question, problem: Problem) -> bool:
    return [text.lstrip("-") for text in question.operands] == [text.lstrip("-") for text in problem.operands]


def _recover(turn: Passage) -> Question:
    if question := procedures.recover_question(turn):
        return question
    clause = _longest(read_clauses(turn))
    return _arithmetic(turn, clause.node) if clause and _asks_only_for(clause) else Question(turn)


def _longest(clauses: list[Clause]) -> Clause | None:
    whole = [clause for clause in clauses if clause.node.parts and clause.node.value is not None]
    return max(whole, key=lambda clause: clause.stop - clause.start, default=None)


def _asks_only_for(clause: Clause) -> bool:
    tokens = clause.passage.tokens
    start, stop = clause.start, clause.stop
    while start and tokens[start - 1].text not in _BREAKS and tokens[start - 1].text != ",":
        start -= 1
    while stop < len(tokens) and tokens[stop].text not in _BREAKS:
        stop += 1
    beside = tokens[start : clause.start] + tokens[clause.stop : stop]
    if not cues.ROUNDING.isdisjoint(token.text for token in beside):
        beside = [
            token for token in beside if token.value is None and token.text not in (*cues.ROUNDING, "digits")
        ]
    if not all(
        token.text in cues.ASKING or token.text in "=,\"'" or token.kind is Kind.BULLET for token in beside
    ):
        return False
    if clause.node.first.text == "difference" and (clause.node.value or 0) < 0:
        return False
    return _only_instructs(tokens[:start]) and _only_instructs(tokens[stop:])


def _only_instructs(tokens: list[Token]) -> bool:
    """Whether the rest of the question says no more than how to answer."""
    for at, token in enumerate(tokens):
        if token.value is None and token.text not in cues.TWISTS and not token.text.startswith("digit"):
            continue
        around = {other.text for other in tokens[max(0, at - 2) : at + 3]}
        if token.text in cues.TWISTS and around.isdisjoint(cues.INSTRUCTING):
            return False
        if token.text in ("digit", "digits") and not around.isdisjoint(("first", "sum", "its")):
            return False
        if token.kind is Kind.NUMBER:
            is_decimal = token.text == "0123456789" or (token.text == "10" and "base" in around)
            if not is_decimal and around.isdisjoint(cues.ROUNDING):
                return False
    return True


def _arithmetic(turn: Passage, node: Node) -> Question:
    truth = None if node.value is None else to_text(node.value)
    parts, signs = node.parts, "".join(node.signs)
    if any(part.form != "number" for part in parts):
        family = "expression"
    elif signs in _TWO_OPERANDS and all(part.text.isdigit() for part in parts):
        family = _TWO_OPERANDS[signs]
    else:
        family = "sum-list" if node.form == "sum" else "expression"
    if family == "expression":
        text = turn.text[node.first.start : node.last.end]
        return Question(turn, family, (text,), (turn.span(node.first, node.last),), truth, node)
    operands = tuple(
        (part.digits if part.text[0] == "-" else f"-{part.text}")
        if sign == "-" and family == "sum-list"
        else part.text
        for sign, part in zip(node.signs, parts, strict=True)
    )
    spans = tuple(turn.span(part.first, part.last) for part in parts)
    return Question(turn, family, operands, spans, truth, node)
