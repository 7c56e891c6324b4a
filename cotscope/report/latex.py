"""LaTeX as plain text. Whatever cannot be put faithfully stays as it was written.

General converters will not do: pylatexenc turns two and a half into `21/2`, and `2^{n+1}` into `2^n+1`.
"""

import re
import unicodedata
from collections.abc import Sequence

from matplotlib.mathtext import get_unicode_index

from cotscope.render.lines import Line, Piece
from cotscope.render.palette import LIGHT

_SIGN_OF = {tone: chr(0xE000 + at) for at, tone in enumerate(LIGHT)}
"""Private characters that carry each piece's tone through the rewriting."""
_TONE_OF = {sign: tone for tone, sign in _SIGN_OF.items()}
_SIGNS = "".join(_TONE_OF)
_DOLLAR = "\ue0ff"
_PRIVATE = re.compile("[\ue000-\ue0ff]")

_DOLLARS = re.compile(
    rf"\$\$|(?<!\w)\$(?![{_SIGNS}]*\s)([^$\n]+)(?<!\s)\$(?![{_SIGNS}]*(?!(?:st|nd|rd|th)\b)\w)"
)
"""Pandoc's rule, under which `$5 and $6` are prices. An ordinal's ending may follow, as in `$n$th`."""
_LAYOUT = re.compile(
    r"(?<!\\)\\(?:[(\[] ?|!|(?:left|right)(?![a-zA-Z])\.?|(?:displaystyle|[Bb]igg?[lr]?)\b)| ?(?<!\\)\\[])]"
)
_SPACE = re.compile(r" ?(?<!\\)\\(?:[,;: ]|q?quad\b) ?")
_ROWS = re.compile(
    r"\\begin\{(array|aligned|(?:align|eqnarray|equation|gather)\*?)\}(?:\{[lcr| ]+\})?(.*?)\\end\{\1\}", re.S
)
_MATRIX = re.compile(r"\\begin\{([pb]matrix)\}(.*?)\\end\{\1\}", re.S)
_GROUP = r" ?\{([^{}]*)\}"
_STYLED = re.compile(rf"\\(?:text(?:bf|it|rm)?|math(?:bf|it|rm)|boldsymbol|operatorname|mbox){_GROUP}")
_BOXED = re.compile(r"(?<!\")\\boxed\{([^{}]+)\}")
"""In quotes, it is an instruction to write a box."""
_FRACTION = re.compile(rf"\\[dt]?frac{_GROUP}{_GROUP}")
_BINOMIAL = re.compile(rf"\\[dt]?binom{_GROUP}{_GROUP}")
_ROOT = re.compile(rf"\\sqrt{_GROUP}")
_SCRIPT = re.compile(r"([_^])\{([^{}]+)\}")
_COMMAND = re.compile(r"\\([a-zA-Z]{2,})(?![a-zA-Z{])")
_ESCAPED = re.compile(r"(?<!\\)\\([%&#{}])")
_ATOM = re.compile(r"\d+(?:\.\d+)?|[^\W\d_]|\((?:[^()]|\([^()]*\))*\)")
_NAMED = ("sin", "cos", "tan", "log", "ln", "exp", "min", "max", "gcd", "mod")
_DEEPEST = 12


def plain_maths(text: str) -> str:
    return text if _PRIVATE.search(text) else _rewritten(text)


def plain_lines(lines: Sequence[Line]) -> list[Line]:
    """Each mark stays on the characters that it was on. A line of markup alone is dropped."""
    if any(_PRIVATE.search(part.text) for line in lines for part in line):
        return list(lines)
    rows = []
    for line in lines:
        text = _rewritten("".join(_SIGN_OF[part.tone] + part.text for part in line))
        if _bare(text).strip():
            pieces = re.findall(f"([{_SIGNS}])([^{_SIGNS}]+)", text)
            rows.append(tuple(Piece(part, _TONE_OF[sign], line[0].span) for sign, part in pieces))
    return rows


def _rewritten(original: str) -> str:
    text = _DOLLARS.sub(lambda found: found[1] or "", original.replace(r"\$", _DOLLAR))
    text = _ROWS.sub(lambda found: re.sub(r"\s*\\\\", ";", re.sub(r"(?<!\\)&", " ", found[2])), text)
    text = _MATRIX.sub(_matrix, text)
    text = _SPACE.sub(" ", _LAYOUT.sub("", text)).replace("{,}", ",")
    text = _COMMAND.sub(_symbol, re.sub(r"\^(?:\\circ\b|\{\\circ\})", "°", text))
    for _ in range(_DEEPEST):
        text = _BOXED.sub(r"\1", _STYLED.sub(r"\1", text))
        text = _ROOT.sub(lambda found: "√" + _grouped(found[1], _after(found)), text)
        text = _SCRIPT.sub(lambda found: found[1] + _grouped(found[2], _after(found)), text)
        text = _BINOMIAL.sub(lambda found: f"({_grouped(found[1])} choose {_grouped(found[2])})", text)
        text = _FRACTION.sub(_fraction, text)
    text = _ESCAPED.sub(r"\1", text).replace(_DOLLAR, "$")
    return text if _numbers(text) == _numbers(original.replace("{,}", ",")) else original


def _numbers(text: str) -> list[str]:
    return re.findall(r"\d+(?:\.\d+)?", _bare(text))


def _bare(text: str) -> str:
    return re.sub(f"[{_SIGNS}]", "", text)


def _after(found: re.Match[str]) -> str:
    return _bare(found.string[found.end() : found.end() + 4])[:1]


def _symbol(found: re.Match[str]) -> str:
    if found[1] in _NAMED:
        return found[1]
    try:
        symbol = chr(get_unicode_index(found[0]))
    except ValueError:
        return found[0]
    is_accent = unicodedata.category(symbol) in ("Mn", "Me", "Sk", "Lm")
    if is_accent or not symbol.isprintable():
        return found[0]
    # The space in `a\cdot b` only ends the name, and would leave the sign lopsided.
    is_lopsided = _after(found) == " " and found.string[: found.start()][-1:].isalnum()
    return " " * (is_lopsided and not symbol.isalpha()) + symbol


def _matrix(found: re.Match[str]) -> str:
    rows = (
        ", ".join(cell.strip() for cell in row.split("&")) for row in found[2].split(r"\\") if row.strip()
    )
    return f"[{'; '.join(rows)}]"


def _grouped(text: str, following: str = "") -> str:
    """In brackets, unless it is one number, letter or bracket that cannot run into what follows."""
    alone = _ATOM.fullmatch(_bare(text).strip()) and not (following.isalnum() or following == "\\")
    return text.strip() if alone else f"({text})"


def _fraction(found: re.Match[str]) -> str:
    fraction = f"{_grouped(found[1])}/{_grouped(found[2])}"
    before = _bare(found.string[max(0, found.start() - 8) : found.start()]).rstrip()[-1:]
    after = _bare(found.string[found.end() : found.end() + 8]).lstrip(" ")[:1]
    if before.isdigit() and _bare(found[1] + found[2]).isdigit():
        return f" {fraction}"
    touches = re.search(r"[\w)}]$", found.string[found.start() - 1 : found.start()]) or re.match(
        r"[\w(\\√]", _after(found)
    )
    binds = before in tuple("/÷^_√") or after in tuple("/÷^!(")
    return f"({fraction})" if touches or binds else fraction
