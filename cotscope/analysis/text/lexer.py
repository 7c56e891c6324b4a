"""Text to tokens. Markdown and LaTeX are skipped in place, so every offset indexes the original text."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from fractions import Fraction

from cotscope.analysis.text.spellings import BOXES, FRACTIONS, LAYOUT, NUMBER_WORDS, ORDINAL_WORDS, SIGNS
from cotscope.analysis.text.tokens import GAP, Kind, Token
from cotscope.exact import MAX_DIGITS, Exact, from_digits, simplest

_SEPARATOR = r"(?:,\\!|\{,\}|,?\\,|\\[ ]|[,_'\u2009\u202f\u00a0])"
_UNITS = "one|two|three|four|five|six|seven|eight|nine|first|second|third|fifth|ninth"
_TOKEN = re.compile(
    rf"""
    (?P<bullet>^[ \t]*+(?:\*\*)?(?:[-+*•–]|\#{{1,6}}|[0-9]{{1,5}}[.)](?:\*\*)?)(?=[ \t]++[^\s=]))
    | [^\S\n]*+ (?:
      (?P<word>[^\W\d_⁰¹²³⁴-⁹₀-₉¼-¾⅐-⅞]++ (?:['’][a-z]++ | (?<=ty)-(?:{_UNITS})(?:t?h)?\b)?)
    | (?P<whole>[0-9]{{1,99}}+(?=[-+*/=)}}^\n;]|[ ][^0-9]|[.,][ \n]))     # the commonest cases come first
    | (?P<mark>[(),+/^:;?]|[=-](?=[ 0-9])|\.(?=[ \n]))
    | (?P<ordinal>[0-9]{{1,9}}(?:st|nd|rd|th)\b)
    | (?P<foreign>\\begin\{{[pbvBV]?matrix\}}(?s:.){{0,2000}}?\\end\{{[pbvBV]?matrix\}}
        | 0[bxo][0-9a-fA-F_]{{2,}}+\b
        | [0-9]++(?:\.[0-9]++){{2,}}+                                  # a date or a version
        | [0-9]{{1,2}}(?::[0-9]{{2}})++(?![0-9.,]))                    # a time
    | (?P<number>
        (?: [0-9]++(?:(?:,\\!|\{{,\}})[ ]?[0-9]++)++                     # these only ever group digits
          | [0-9]{{1,4}}(?:,[0-9]{{3}}){{2}}(?:,[0-9]{{1,6}}+)++       # a long number may be grouped badly
          | [0-9]{{1,3}}(?:,[0-9]{{3}})++,[0-9]{{1,2}}+(?![0-9]|,[0-9])
          | [0-9]{{1,2}}(?:,[0-9]{{2}}(?![0-9]))++,[0-9]{{3}}(?![0-9]|,[0-9])  # in lakhs
          | [0-9]{{1,3}}(?:,[0-9]{{3}}(?![0-9]))*+,[0-9]{{4,}}+(?=[ ][-+][ ][0-9])
          | (?:(?<==[ ])|(?<=s[ ])|(?<=get[ ]))[0-9]{{3}},[0-9]{{2}}(?=\.?\s*+(?:$|[A-Z]))
          | (?:(?<==[ ])|(?<==[ ]-))                                   # and so may a result
            [0-9]{{1,3}}(?:,[0-9]{{3}}(?![0-9]))*+,[0-9]{{4,}}+(?:,[0-9]{{3}})*+
          | [0-9]{{1,3}}(?:{_SEPARATOR}[0-9]{{3}}(?![0-9]))++
          | [1-9][0-9]{{0,2}}(?:[ ][0-9]{{3}}(?![0-9]|,[0-9]))++
          | [0-9]++
          | (?<![\w.)])(?=\.[0-9]) )
        (?:\.[0-9]++)? (?:[eE][-+]?[0-9]{{1,3}}\b)? )
    | (?P<newline>\n)
    | (?P<rule>[-─━—]{{3,}}+(?!>)|[_=]{{3,}}+|\\cline\{{[0-9-]{{1,9}}\}})
    | (?P<stars>\*++)
    | (?P<tag></?[A-Za-z][\w|]{{0,30}}>)
    | (?P<subscript>_[0-9]{{1,3}}|_\{{[0-9]{{1,3}}\}}|[₀-₉]{{1,3}})
    | (?P<superscript>⁻?[⁰¹²³⁴-⁹]{{1,6}})
    | (?P<hidden>\\(?:begin\{{(?:array|tabular)\}}\{{(?:[^{{}}]|\{{[^{{}}]{{0,20}}\}}){{0,80}}\}}
        | (?:begin|end|[hv]?phantom|hspace|color|textcolor)\{{[^{{}}]{{0,80}}\}}) | \\[ ])
    | (?P<sign>\\[A-Za-z]++|\\.|\$\$|<<|>>|-?->|=>|[<>!=~]=|\.\.\.|\S)
    )""",
    re.VERBOSE | re.MULTILINE,
)
_HAS_FULL_WIDTH = re.compile("[０-９]")
_FULL_WIDTH = str.maketrans("０１２３４５６７８９", "0123456789")
_SPECIAL_WORDS = frozenset({"x", *NUMBER_WORDS, *ORDINAL_WORDS})
_WORD, _NUMBER = Kind.WORD, Kind.NUMBER
_NOT_LITERAL = re.compile(r"[^0-9.e+-]")
_OPERAND_AHEAD = re.compile(r"[ \t]*+(?:\*\*)?\\?[$€£]?(?:[0-9(]|\.[0-9]|[-−][0-9(])")
_EXPONENT_AHEAD = re.compile(r" ?(?:\(|-?[0-9]++(?!\*\*))")


def lex(text: str, start: int = 0, end: int | None = None) -> list[Token]:
    """The tokens of `text[start:end]`, with offsets into the whole text."""
    end = start + len(text[start:end].rstrip())
    if _HAS_FULL_WIDTH.search(text, start, end):
        text = text.translate(_FULL_WIDTH)
    return _Lexer(text).run(start, end)


def lex_stretches(text: str, stretches: Sequence[tuple[int, int]]) -> list[Token]:
    """With a gap between each and the next, across which nothing is tied."""
    lexer = _Lexer(text.translate(_FULL_WIDTH) if _HAS_FULL_WIDTH.search(text) else text)
    for start, end in stretches:
        if lexer.tokens:
            lexer.add(Kind.NEWLINE, GAP, start, start)
            lexer.line += 1
            lexer.braces.clear()
        lexer.run(start, start + len(text[start:end].rstrip()))
    return lexer.tokens


def literal_value(literal: str) -> Exact | None:
    if len(literal) > MAX_DIGITS:
        return None
    digits, _, exponent = literal.partition("e")
    value = from_digits(digits)
    return simplest(value * Fraction(10) ** int(exponent)) if exponent else value


class _Lexer:
    def __init__(self, text: str) -> None:
        self.text = text
        self.tokens: list[Token] = []
        self.line = 0
        self.braces: list[str] = []
        """The role of each open brace."""
        self.next_brace = ""
        self.boxes = 0
        self.bold = False
        self.italic = False

    def run(self, start: int, end: int) -> list[Token]:
        append = self.tokens.append
        for match in _TOKEN.finditer(self.text, start, end):
            group = match.lastgroup or ""
            text, (at, stop) = match[group], match.span(group)
            # Most tokens are plain words, whole numbers and common signs, so those make no further call.
            if group == "word" and (word := text.lower()) not in _SPECIAL_WORDS and text.isascii():
                append(Token(_WORD, word, at, stop, self.line, None, self.boxes > 0))
            elif group == "whole":
                append(Token(_NUMBER, text, at, stop, self.line, int(text), self.boxes > 0))
            elif (group == "mark" or group == "sign") and (sign := SIGNS.get(text)):
                append(Token(sign[0], sign[1], at, stop, self.line, None, self.boxes > 0))
            else:
                _READERS[group](self, text, at, stop)
        return self.tokens

    def add(self, kind: Kind, text: str, start: int, end: int, value: Exact | None = None) -> None:
        self.tokens.append(Token(kind, text, start, end, self.line, value, self.boxes > 0))

    def after_operand(self) -> bool:
        return bool(self.tokens) and self.tokens[-1].kind in (Kind.NUMBER, Kind.CLOSE)

    def word(self, text: str, start: int, end: int) -> None:
        word = text.lower().replace("’", "'")
        if word == "x" and self.is_times(start, end):
            self.add(Kind.OPERATOR, "*", start, end)
        elif word in ORDINAL_WORDS:
            self.add(Kind.ORDINAL, word, start, end, ORDINAL_WORDS[word])
        else:
            self.add(Kind.WORD, word, start, end, NUMBER_WORDS.get(word))

    def is_times(self, start: int, end: int) -> bool:
        """`3 x 4` and `3x4` multiply, where `3x -4` and `3x(4)` are algebra."""
        if not (self.after_operand() and _OPERAND_AHEAD.match(self.text, end)):
            return False
        return self.tokens[-1].end < start or self.text[end].isdigit()

    def number(self, text: str, start: int, end: int) -> None:
        literal = text if text.isdigit() else _NOT_LITERAL.sub("", text.lower())
        self.add(Kind.NUMBER, literal, start, end, literal_value(literal))

    def ordinal(self, text: str, start: int, end: int) -> None:
        self.add(Kind.ORDINAL, text, start, end, int(text[:-2]))

    def bullet(self, text: str, start: int, end: int) -> None:
        marker = text.lstrip()
        self.bold = len(marker) > 2 and marker.count("**") == 1
        marker = marker.replace("**", "")
        if marker[0].isdigit():
            self.add(Kind.BULLET, marker, end - len(text.lstrip()), end, int(marker[:-1]))
        else:
            self.add(Kind.BULLET, marker[0].replace("–", "-"), end - len(marker), end)

    def newline(self, text: str, start: int, end: int) -> None:
        self.add(Kind.NEWLINE, text, start, end)
        self.line += 1
        self.bold = self.italic = False

    def stars(self, text: str, start: int, end: int) -> None:
        before, after = self.text[start - 1 : start] or " ", self.text[end : end + 1] or " "
        if text == "*":
            if self.italic and not before.isspace() and not after.isalnum():
                self.italic = False
            elif before.isspace() and after.isalpha() and not self.after_operand():
                self.italic = True
            else:
                self.add(Kind.OPERATOR, "*", start, end)
        elif (
            text == "**"
            and self.after_operand()
            and before.isspace() == after.isspace()
            and _EXPONENT_AHEAD.match(self.text, end)
            and not (self.bold and not before.isspace())
        ):
            self.add(Kind.OPERATOR, "^", start, end)
        else:
            self.bold = not self.bold

    def subscript(self, text: str, start: int, end: int) -> None:
        digits = unicodedata.normalize("NFKC", text).strip("_{}")
        self.add(Kind.SUBSCRIPT, digits, start, end, int(digits))

    def superscript(self, text: str, start: int, end: int) -> None:
        self.add(Kind.OPERATOR, "^", start, start)
        if text[0] == "⁻":
            self.add(Kind.OPERATOR, "-", start, start + 1)
        digits = unicodedata.normalize("NFKC", text.lstrip("⁻"))
        self.add(Kind.NUMBER, digits, end - len(digits), end, int(digits))

    def sign(self, text: str, start: int, end: int) -> None:
        if text == "{":
            self.open_brace(start, end)
        elif text == "}":
            self.close_brace(start, end)
        elif text in FRACTIONS and self.text[end : end + 2].lstrip().startswith("{"):
            self.add(Kind.OPEN, "(", start, end)
            self.next_brace = "numerator"
        elif text in BOXES:
            self.next_brace = "box"
        elif text not in LAYOUT:
            self.add(Kind.SYMBOL, text, start, end)

    def open_brace(self, start: int, end: int) -> None:
        role, self.next_brace = self.next_brace, ""
        if not role and self.tokens and self.tokens[-1].text == "^":
            role = "exponent"
        self.braces.append(role)
        if role == "box":
            self.boxes += 1
        elif role:
            self.add(Kind.OPEN, "(", start, end)

    def close_brace(self, start: int, end: int) -> None:
        role = self.braces.pop() if self.braces else ""
        if role == "box":
            self.boxes -= 1
        elif role:
            self.add(Kind.CLOSE, ")", start, end)
        if role == "numerator":
            self.add(Kind.OPERATOR, "/", end, end)
            self.next_brace = "denominator"
        elif role == "denominator":
            self.add(Kind.CLOSE, ")", start, end)


_READERS: dict[str, Callable[[_Lexer, str, int, int], None]] = {
    "word": _Lexer.word,
    "number": _Lexer.number,
    "ordinal": _Lexer.ordinal,
    "bullet": _Lexer.bullet,
    "newline": _Lexer.newline,
    "stars": _Lexer.stars,
    "subscript": _Lexer.subscript,
    "superscript": _Lexer.superscript,
    "sign": _Lexer.sign,
    "foreign": lambda lexer, text, start, end: lexer.add(Kind.SYMBOL, text, start, end),
    "rule": lambda lexer, text, start, end: lexer.add(Kind.RULE, "---", start, end),
    "tag": lambda lexer, text, start, end: lexer.add(Kind.TAG, text.lower(), start, end),
    "hidden": lambda lexer, text, start, end: None,
}
