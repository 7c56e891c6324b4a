"""An answer that is written in several tokens: `2.5 million`, `one hundred and twelve`, `12,34,567`."""

from itertools import takewhile

from cotscope.exact import Exact, simplest, to_text
from cotscope.read import cues
from cotscope.read.lexer import literal_value
from cotscope.read.tokens import Kind, Passage, Token
from cotscope.read.tree import Node

_SHORTEST_GROUPED = 5


def in_full(passage: Passage, node: Node) -> Node:
    """The number with whatever carries it on. In working these forms are left unread."""
    if node.form != "number" or node.value is None or node.last is passage.tokens[-1]:
        return node
    rest = passage.tokens[passage.tokens.index(node.last) + 1 :]
    if rest[0].text in cues.MULTIPLIERS:
        value, last = _in_words(node.value, node.last, rest)
        return Node("number", node.first, last, value, text=to_text(value))
    text, last = node.text, node.last
    for digit in takewhile(lambda token: token.kind is Kind.NUMBER and len(token.text) == 1, rest):
        if len(node.digits) == 1:
            text, last = text + digit.text, digit
    if last is not node.last:
        return Node("number", node.first, last, literal_value(text), text=text)
    for comma, group in zip(rest[::2], rest[1::2], strict=False):
        if comma.text != "," or group.kind is not Kind.NUMBER or group.start != last.end + 1 or "." in text:
            break
        text, last = text + group.text, group
    if last is node.last or len(text) < _SHORTEST_GROUPED:
        return node
    return Node("number", node.first, last, literal_value(text), text=text)


def _in_words(group: Exact, last: Token, rest: list[Token]) -> tuple[Exact, Token]:
    total: Exact = 0
    for token in rest:
        if token.text == "hundred":
            group *= 100
        elif token.text in cues.MULTIPLIERS:
            total, group = total + group * cues.MULTIPLIERS[token.text], 0
        elif token.kind is Kind.WORD and token.value is not None:
            group += token.value
        elif token.text == "and":
            continue
        else:
            break
        last = token
    return simplest(total + group), last
