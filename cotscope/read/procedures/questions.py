"""Questions that ask for a count, a copy or one digit of a sequence."""

import re
from collections.abc import Iterator

from cotscope.read.spellings import ORDINAL_WORDS

_QUOTE = "[\"“”'‘’`]"
_ENDS = r"(?=[ ]*+(?:[?.!\n]|$))"
"""Whatever else the sentence went on to ask would change the answer."""
_TEXT = (
    r"(?:the |this )?(?:following )?(?:(?:word|text|string|sentence|phrase|passage|paragraph)\b)?"
    r"\s*+[:?]?\s*+"
    r"(?:[\"“](?P<quoted>[^\"“”]++)[\"”]|['‘`](?P<ticked>[^'‘’`]++)['’`]|(?P<bare>\w++))" + _ENDS
)
_ASKS = r"(?:how many|how often|count|number of)(?: times| occurrences of| of)?(?: does| do| is)?(?: the)?"
_IN = r"(?: (?:are|is|there|appears?|occurs?|used|do you see))* in "
_DIGITS = r"[0-9]++(?:(?:, ?|[ _])[0-9]++)*+"
_ONES = rf"(?:ones|{_QUOTE}?1{_QUOTE}?'?s)"
_FLAGS = re.IGNORECASE | re.DOTALL

_PATTERNS = {
    "count-bits": [
        rf"{_ASKS} (?:{_ONES}|(?:{_QUOTE}?1{_QUOTE}?|one|set)[ -]bits){_IN}the binary [a-z ]{{0,40}}"
        r"(?P<number>[0-9]++(?:,[0-9]{3})*+)" + _ENDS
    ],
    "count-ones": [
        rf"{_ASKS} {_ONES}{_IN}[a-z ]{{0,40}}[:?]?\s*+[\"“`\[]?(?P<digits>{_DIGITS})[\"”`\]]?{_ENDS}"
    ],
    "count-words": [rf"{_ASKS} word {_QUOTE}?(?P<target>\w++){_QUOTE}?{_IN}{_TEXT}"],
    "letters": [
        rf"{_ASKS} (?:(?:letters?|characters?) )?{_QUOTE}?(?P<target>\w)(?:{_QUOTE}{{0,2}}s|{_QUOTE})?"
        rf"(?: letters)?{_IN}{_TEXT}"
    ],
    "count-to": [
        r"\bcount (?:from (?:1|one) )?(?:up )?to (?P<number>[0-9]{1,3},[0-9]{3}|[0-9]{1,5})\b(?! by| in)"
    ],
    "copy": [
        rf"\b(?:repeat|copy) (?:these|this|the)[a-z ]{{0,50}}[:.]\s*+[\"“`]?(?P<digits>{_DIGITS})(?!\.[0-9])"
    ],
    "recall": [
        r"\bwhat is (?:the (?P<ordinal>[\w-]{1,20}) digit|digit number (?P<position>[0-9]{1,6}),)"
        rf"(?: counting from the left,)? (?:of|in) [a-z ]{{0,30}}:?\s*+(?P<digits>{_DIGITS})(?=\s*+\?)"
    ],
}
_COMPILED = [
    (family, re.compile(each, _FLAGS)) for family, patterns in _PATTERNS.items() for each in patterns
]
_CUE = re.compile(
    r"how many times|how often|how many \S{1,4} |how many letter|count|number of|repeat|copy|digit\b", _FLAGS
)
_CASE = re.compile(r"case.sensitive|(?:lower|upper).?case only|only (?:lower|upper)", _FLAGS)
_NOT_DIGIT = re.compile(r"[^0-9]")

Operand = tuple[str, int, int]
"""Its text, without separators, and where it stands."""


def read_question(text: str, start: int, end: int) -> tuple[str, tuple[Operand, ...]] | None:
    """The family and the operands."""
    if not _CUE.search(text, start, end):
        return None
    for family, pattern in _COMPILED:
        if (match := pattern.search(text, start, end)) and (operands := tuple(_operands(match))):
            outside = text[start : match.start()] + text[match.end() : end]
            if _is_posed(family, [each[0] for each in operands]) and not _CASE.search(outside):
                return family, operands
    return None


def _is_posed(family: str, operands: list[str]) -> bool:
    if family == "recall":
        return len(operands) == 2 and 0 < int(operands[1]) <= len(operands[0])
    return family != "count-ones" or not operands[0].strip("01")


def _operands(match: re.Match[str]) -> Iterator[Operand]:
    found = {name: text for name, text in match.groupdict().items() if text is not None}
    for name in ("target", "quoted", "ticked", "bare"):
        if name in found:
            yield found[name], *match.span(name)
    for name in ("number", "digits", "position"):
        if name in found:
            yield _NOT_DIGIT.sub("", found[name]), *match.span(name)
    if ordinal := found.get("ordinal", "").lower():
        last = len(_NOT_DIGIT.sub("", found["digits"]))
        position = last if ordinal in ("last", "final") else ORDINAL_WORDS.get(ordinal, ordinal[:-2][:9])
        if str(position).isdecimal():
            yield str(position), *match.span("ordinal")
