"""What a tool call asks for: its arguments as tokens, and the sum that they spell where they spell one."""

from dataclasses import dataclass

from cotscope.read import cues
from cotscope.read.clauses import Clause, read_clauses
from cotscope.read.lexer import lex
from cotscope.read.markers import Argument, read_arguments, unescaped_in_place
from cotscope.read.tokens import Kind, Passage
from cotscope.read.tree import Form, Node, branch
from cotscope.trace import Span, ToolCall

_EXACT_IN_FLOAT = 2**53
_FLOAT_DIGITS = 17
_LARGEST_FLOAT_DIGITS = 308
_WRAPPERS = frozenset({"print", "(", ")", "=", ";", "\n", "?"})
_OPERATIONS = (
    cues.VERBS | cues.OPERATOR_WORDS | {"addition": "+", "multiplication": "*", "mul": "*", "sub": "-"}
)


@dataclass(frozen=True, slots=True)
class Call:
    tool: ToolCall
    passage: Passage
    arguments: list[Argument]
    clauses: list[Clause]
    expression: Node | None
    """The whole of what the tool is asked to work out."""

    def span(self, argument: Argument | None = None) -> Span:
        start, end = (argument.start, argument.end) if argument else (0, len(self.passage.text))
        return Span(self.passage.message, self.passage.field, start, end)

    def text(self, argument: Argument) -> str:
        return self.passage.text[argument.start : argument.end]

    def maybe_rounded(self) -> list[Argument]:
        """The bare numbers that could be what a server's float64 made of something else."""
        bare = [argument for argument in self.arguments if argument.bare and self.tool.reserialised]
        return [argument for argument in bare if _could_be_float(self.text(argument).lstrip("-"))]


def read_call(tool: ToolCall, message: int, number: int, cut: bool) -> Call:
    field, text = f"tool_calls.{number}", unescaped_in_place(tool.arguments)
    arguments = read_arguments(tool.arguments)
    values = [
        Passage(
            message,
            field,
            text,
            lex(text, argument.start, argument.end),
            cut=cut and argument.end >= len(text) - 1,
        )
        for argument in arguments
    ]
    parsed = [(value, read_clauses(value)) for value in values]
    clauses = [clause for _, found in parsed for clause in found]
    passage = Passage(message, field, text, [token for value in values for token in value.tokens], cut=cut)
    return Call(tool, passage, arguments, clauses, _expression(tool, passage, clauses))


def _expression(tool: ToolCall, passage: Passage, clauses: list[Clause]) -> Node | None:
    if len(clauses) == 1:
        clause = clauses[0]
        beside = clause.passage.tokens[: clause.start] + clause.passage.tokens[clause.stop :]
        is_sum = clause.node.parts or "calc" in tool.name.lower()
        node = clause.dashed or clause.node
        return (
            node
            if is_sum
            and all(token.text in _WRAPPERS or (clause.dashed and token is node.first) for token in beside)
            else None
        )
    words = [token.text for token in (*lex(tool.name), *passage.tokens) if token.kind is not Kind.NUMBER]
    signs = {
        _OPERATIONS.get(word) or word for word in words if word in _OPERATIONS or word in ("+", "*", "/")
    }
    parts = [clause.node for clause in clauses]
    if len(signs) != 1 or len(parts) < 2 or any(part.form != "number" for part in parts):
        return None
    sign = signs.pop()
    if sign not in "+*":
        return None  # The order of the operands is the tool's own business.
    form: Form = "sum" if sign == "+" else "product"
    return branch(form, parts, sign * len(parts), parts[0].first, parts[-1].last)


def _could_be_float(literal: str) -> bool:
    if not literal.isdigit():
        return True
    if len(literal) > _LARGEST_FLOAT_DIGITS or int(literal) < _EXACT_IN_FLOAT:
        return False
    return len(literal.rstrip("0")) <= _FLOAT_DIGITS or int(float(literal)) == int(literal)
