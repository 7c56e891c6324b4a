"""An answer that is written in several tokens: `2.5 million`, `one hundred and twelve`, `12,34,567`."""

from itertools import takewhile, zip_longest

from cotscope.exact import Exact, simplest, to_text
from cotscope.read import cues
from cotscope.read.lexer import literal_value
from cotscope.read.tokens import Kind, Passage, Token
from cotscope.read.tree import Node

TIMES = {"once": 1, "twice": 2, "thrice": 3}

_SHORTEST_GROUPED = 5
_SHORTEST_BLOCK = 4
_SHORTEST_WRAPPED_LINE = 20


def in_full(passage: Passage, node: Node) -> Node | None:
    """The number with whatever carries it on, or None if that makes it no single number.

    In working these forms are left unread.
    """
    if node.form != "number" or node.value is None or node.last is passage.tokens[-1]:
        return node
    rest = passage.tokens[passage.tokens.index(node.last) + 1 :]
    if _is_whole(node.last) and (_is_elided(node.last, rest) or _is_hedged(node.last, rest)):
        return None
    if blocks := _blocks(passage, node.last, rest):
        text = node.text + "".join(block.text for block in blocks)
        return Node("number", node.first, blocks[-1], literal_value(text), text=text)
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


def how_often(tokens: list[Token]) -> Node | None:
    """`twice` or `three times`, in a line that holds no digits and gives no other frequency."""
    if any(token.kind is Kind.NUMBER for token in tokens):
        return None
    found = {}
    for token, following in zip_longest(tokens, tokens[1:]):
        if token.text in TIMES and not (following and following.text in ("again", "more")):
            found[TIMES[token.text]] = token
        elif (
            token.kind is Kind.WORD
            and isinstance(token.value, int)
            and following
            and following.text == "times"
        ):
            found[token.value] = token
    if len(found) != 1:
        return None
    value, token = found.popitem()
    return Node("number", token, token, value, text=str(value))


def _is_whole(token: Token) -> bool:
    return token.kind is Kind.NUMBER and token.text.isdigit()


def _is_elided(first: Token, rest: list[Token]) -> bool:
    """`9999…0000`"""
    return (
        len(rest) > 1 and rest[0].kind is Kind.ELLIPSIS and _is_whole(rest[1]) and rest[0].start == first.end
    )


def _is_hedged(first: Token, rest: list[Token]) -> bool:
    """`38 or 39`, but not the same value put another way, as in `50 or 5 tens`."""
    is_choice = len(rest) > 1 and rest[0].text == "or" and _is_whole(rest[1]) and rest[1].value != first.value
    return is_choice and _ends_line(rest, 1)


def _ends_line(tokens: list[Token], at: int) -> bool:
    return all(token.text in (".", "\n") for token in tokens[at + 1 : at + 2])


def _blocks(passage: Passage, first: Token, rest: list[Token]) -> list[Token]:
    """The rest of a long number that is set in blocks of four or more digits, or wrapped over lines."""
    blocks = [first]
    for at, token in enumerate(rest if _is_whole(first) else ()):
        if token.kind is Kind.NEWLINE:
            continue
        last = blocks[-1]
        gap = passage.text[last.end : token.start]
        if gap in ("\n", "\r\n"):
            fills_line = max(len(token.text), _SHORTEST_WRAPPED_LINE) <= len(last.text)
            carries_on = fills_line and _ends_line(rest, at) and token.text != first.text
        else:
            is_block = len(blocks) > 1 or max(len(last.text), len(token.text)) >= _SHORTEST_BLOCK
            carries_on = (
                gap == " " and is_block and (len(token.text) >= _SHORTEST_BLOCK or _ends_line(rest, at))
            )
        if not (carries_on and _is_whole(token)):
            break
        blocks.append(token)
    return blocks[1:]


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
