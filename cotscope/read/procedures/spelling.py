"""Words spelt out on one line: `s-t-r-a-w`, `s, t, r`, `S T R`."""

from dataclasses import dataclass

from cotscope.read.procedures.cues import at, cues, skip
from cotscope.read.tokens import Kind, Token

_BETWEEN = cues("- , \" ' | / —")
_SHORTEST = 3


@dataclass(frozen=True, slots=True)
class Spelling:
    letters: str
    first: Token
    last: Token


def read_spellings(tokens: list[Token]) -> list[Spelling]:
    found = []
    index = 0
    while index < len(tokens):
        letters, ahead = [], index
        while _is_letter(at(tokens, ahead)) or (
            letters and _is_letter(at(tokens, ahead := _next(tokens, ahead)))
        ):
            letters.append(tokens[ahead])
            index = ahead = ahead + 1
        if len(letters) >= _SHORTEST:
            found.append(Spelling("".join(token.text for token in letters), letters[0], letters[-1]))
        index += not letters
    return found


def _is_letter(token: Token) -> bool:
    return token.kind is Kind.WORD and len(token.text) == 1


def _next(tokens: list[Token], index: int) -> int:
    """Past the punctuation between two letters, and a remark such as `(3)` or `(yes)`."""
    if at(tokens, index).kind is Kind.OPEN and at(tokens, index + 2).kind is Kind.CLOSE:
        index += 3
    index = skip(tokens, index, _BETWEEN, 3)
    return index + (at(tokens, index).text == "and" and at(tokens, index - 1).text == ",")
