"""Questions that ask for the value of some arithmetic, and for nothing else.

The numbers are found first. The words around them must then ask plainly, and every other sentence may say
only how to answer: a word that is not known to be harmless leaves the question unread.
"""

import re
from collections.abc import Sequence
from itertools import pairwise

from cotscope.analysis.question.reading import FLAGS, OTHER_RULES, Operand, Reading

_SEPARATOR = r"(?:[,_' \u2009\u202f\u00a0]|\{,\}|,?\\[,!])"
_NUMBER = re.compile(
    rf"(?<![0-9.])(?:[0-9]{{1,3}}(?:{_SEPARATOR}[0-9]{{3}}(?![0-9]))++|[0-9]++|(?=\.[0-9]))(?:\.[0-9]++)?"
)
_SPELT = "(?:one|two|three|four|five|six|seven|eight|nine|ten|twelve|twenty)"
_LABEL = r"\b(?:number|operand|addend|factor|term|value|question|answer|problem|rule|num)[ ]?\#?"
_DESCRIPTION = re.compile(
    rf"""(?<![\w.,]) (?:[0-9]{{1,4}}|{_SPELT}) (?:
        [- ]digit\b | (?=[ ][0-9]+[- ]digit)
      | [ ](?: significant[ ]\w+ | decimal[ ]places? | decimals | digits(?=[ ](?:long|each))
             | (?:large[ ]|long[ ]|big[ ])?(?:numbers|integers|values|terms|amounts)
             | lines? | sentences? | words? | go | (?:step|column|digit)[ ]at[ ]a[ ]time )\b )
    | \bone[ ]number\b | {_LABEL}(?:[0-9]{{1,2}}|[a-d])(?:\*\*)?[ ]?(?::|=|[ ]is\b)(?:\*\*)?
    | {_LABEL}[12](?:[ ]and[ ]|[ ]to[ ]|[ ]by[ ]){_LABEL}[12](?![0-9])
    | \b(?:first|second|third)(?:[ ](?:number|one))?(?::|[ ]is\b)
    | ^[ ]*+(?:[0-9]{{1,3}}[.)]|•)(?=[ ])
    | \bbase[- ](?:10|ten)\b | "0123456789" | \bnearest[ ]\w+ | \bfrom[ ]the[ ]half\b | \bhalf[- ]up\b
    | (?<![0-9)])(?<![0-9)][ ])\*\* | \*\*(?![ ]?[0-9(]|-[0-9])
    | \bdouble[- ]check | \b(?:last|final|first)[ ]line\b""",
    FLAGS | re.VERBOSE | re.MULTILINE,
)
"""Numbers and words that describe the operands or the reply, and are no part of the arithmetic."""

_SPELLINGS = (
    (r"\\[dt]?frac\s*\{([^{}]*)\}\s*\{([^{}]*)\}", r"((\1)/(\2))"),
    (r"\\left|\\right|\\[,;! ()\[\]$]|[$€£`]", ""),
    (r"\bplus\b|\badded to\b|＋", "+"),
    (r"\bminus\b|\bnegative\b|[−–]", "-"),
    (r"\\times|\\cdot|\btimes\b|\bmultiplied by\b|[×·⋅]|(?<=[#)])\s*x\s*(?=[#(])|\\\*", "*"),
    (r"\\div|\bdivided by\b|÷", "/"),
    (r"\^|\bto the power(?: of)?\b", "**"),
    (r"[{\[]", "("),
    (r"[}\]]", ")"),
)
_COMPILED = [(re.compile(pattern, FLAGS), sign) for pattern, sign in _SPELLINGS]
_OPENING = re.compile(r"(?:\\[dt]?frac\{|\\left|(?<!\\)[(\[]|(?<!\w)[-−](?!\s*[a-z])|[ $€£])*+\Z")
_CLOSING = re.compile(r"(?:\\right|[ )\]}])*+")
_WRITTEN = re.compile(r"[-+*/()#\s]+")
_TERMS = re.compile(r"-?#(?:[-+]-?#)+")
_LISTED = re.compile(r"(?:[\s,;.:*`$€£]|\b(?:and|to|with|by|from|the|number)\b|(?<=\n)- )*+(-?)", FLAGS)
_SENTENCE = re.compile(r"[^.?!\n…]++[?]?")
_WORD = re.compile(r"[^\W_]+(?:['’][a-z]+)?|[^\w\s\0.,:;?!…\"'“”’*`$=\\#()\[\]—–-]")

_OPERATIONS = {
    word: sign
    for sign, words in {
        "+": "add adding added addition sum summing total",
        "-": "subtract subtracting subtraction difference",
        "*": "multiply multiplying multiplied multiplication product",
        "/": "divide dividing",
    }.items()
    for word in words.split()
}
_ASKING = frozenset(
    """
    what what's whats is are does do equal equals calculate compute evaluate solve find work out simplify
    the a an of to value result answer final exact exactly following this these those two problem expression
    arithmetic mathematical math please can could would you tell me give state how much step by using use
    calculator tool tools with without and show your working q question now mentally it in head determine
    get i need long column columns carefully numbers number integers digits large big up together them their
    just only list below here if we when all from for balance ledger amounts values assuming that where
    maximum rounding rounded round no any code script hi hello hey thanks quick quickly precisely hand s
    then reply between let given
    """.split()  # noqa: SIM905
)
"""A sentence that asks only for the value holds no other words."""
_INSTRUCTING = frozenset(
    """
    answer answers reply respond response output give write show print return put end finish state explain
    think step steps work working use using tool tools calculator code script please you your format line
    only just rule rules not no don't without be careful carefully check round thanks thank exact
    express
    """.split()  # noqa: SIM905
)
"""Any other sentence must hold one of these, and no twist."""
_TWISTS = frozenset(
    """
    remainder twice double triple half halve square squared cube root percent percentage % many binary plus
    minus times means last first largest smallest leading middle prime even odd estimate approximate
    approximately roughly absolute negate negative opposite reciprocal count instead spell words thousands
    millions one three four five six seven eight nine ten hundred average mean whether
    """.split()  # noqa: SIM905
)
_DIGIT_ASKED = re.compile(
    r"digit(?:al)? sum|(?:sum|number|product) of (?:its |the )?digits|\w+s digit\b", FLAGS
)
_FURTHER_STEP = re.compile(r"\b(?:add|subtract|multiply|divide) (?:it|that|the (?:result|answer))\b", FLAGS)
_LETTERED = re.compile(rf"\b([ABXYabxy]) ?[:=] ?({_NUMBER.pattern})(?<=[0-9])")
_TOUCHING = re.compile(r"\A[^\W\d][^ \0]\0|\0[^ ][^\W\d]\Z|!\Z")
"""Given the characters at both ends of an expression: `f(2 + 3)`, `1 - 4i` and `3 + 4!`."""
_WHOLE_PART = re.compile(r"\b(?:quotient|integer|whole number)\b", FLAGS)
_LOOSE_EXPONENT = re.compile(r"power(?: of)?\s*+-?[0-9.]++\s*+[-+*/×÷a-z]|\^\s*+-?1\s*+/", FLAGS)
"""`8 to the power of 1/3` and `8^1/3`: where the exponent ends is not said."""
_DATE = re.compile(r"\b(?:[12][0-9]{3}-[01][0-9]-[0-3][0-9]|[0-9]{1,2}/[0-9]{1,2}/[12][0-9]{3})\b")
_LONG_WORD = re.compile("[a-z]{3,}")
_MOST_OTHER_WORDS = 4
_LONGEST_WORDING = 3000


def read_arithmetic(text: str, start: int, end: int) -> Reading | None:
    if len(re.sub("[^a-z]+", "", text[start:end])) > _LONGEST_WORDING or _tells_a_story(text[start:end]):
        return None
    plain = _DESCRIPTION.sub(_blank, text[:end])
    if reading := _lettered(plain, start):
        return reading
    numbers = [
        Operand(_digits(match[0]), *match.span()) for match in _NUMBER.finditer(plain, start) if match[0]
    ]
    if len(numbers) < 2:
        return None
    lead = max(start, numbers[0].start - 600)
    opening = next(_OPENING.finditer(plain, lead, numbers[0].start))
    closing = _CLOSING.match(plain, numbers[-1].end)
    first, last = opening.start(), closing.end() if closing else end
    before, after = plain[start:first], plain[last:]
    if _TOUCHING.search(f"{before[-1:]}{plain[first]}\0{plain[last - 1]}{after[:1]}"):
        return None
    signs = _signs_named(before, after)
    if signs is None or OTHER_RULES.search(text, start, end) or _DATE.search(text, start, end):
        return None
    form = _form(plain, first, last, numbers)
    if form is None:
        return _listed(plain, numbers, signs, before) if len(signs) == 1 else None
    # `Add 3 * 4` and `the sum of 3 - 4` are too odd to be sure of, where `the total` may be of anything.
    if ("/" in form and _WHOLE_PART.search(plain, start)) or _LOOSE_EXPONENT.search(plain, first, last):
        return None
    if all(sign in form or (sign == "+" and form.count("-") > (form == "#-#")) for sign in signs):
        return _written(form, numbers, text, *_trimmed(text, first, last))
    return None


def _tells_a_story(text: str) -> bool:
    """A quick refusal of word problems, which most questions are."""
    sentences = (set(_LONG_WORD.findall(sentence[0])) for sentence in _SENTENCE.finditer(text.lower()))
    return any(
        words.isdisjoint(_INSTRUCTING) and len(words - _ASKING) > _MOST_OTHER_WORDS for words in sentences
    )


def _blank(match: re.Match[str]) -> str:
    return " " * len(match[0])


def _lettered(text: str, start: int) -> Reading | None:
    """`A = 12, B = 30. What is B - A?`"""
    named = list(_LETTERED.finditer(text, start))
    operands = {each[1]: Operand(_digits(each[2]), *each.span(2)) for each in named}
    if len(named) != 2 or len(operands) != 2:
        return None
    letter = f"([{''.join(operands)}])"
    rest = _LETTERED.sub("\0", text[start:])
    asked = re.search(rf"\b{letter} ?([-+*×]|and|to|by) ?{letter}\b", rest)
    signs = _signs_named(rest.replace(asked[0], "\0") if asked else rest, "")
    if signs is None or OTHER_RULES.search(rest) or (asked and asked[1] == asked[3]):
        return None
    if asked and not asked[2].isalpha():
        signs |= {asked[2].replace("×", "*")}
    elif not signs <= {"+", "*"}:
        return None
    numbers = [operands[each] for each in (asked.group(1, 3) if asked else operands)]
    return (
        _written(f"#{signs.pop()}#", numbers, text, named[0].start(), named[1].end())
        if len(signs) == 1
        else None
    )


def _digits(written: str) -> str:
    digits = re.sub(r"[^0-9.]", "", written)
    return f"0{digits}" if digits.startswith(".") else digits


def _trimmed(text: str, start: int, end: int) -> tuple[int, int]:
    inside = text[start:end]
    return end - len(inside.lstrip(" $")), start + len(inside.rstrip())


def _signs_named(before: str, after: str) -> set[str] | None:
    """The operations that the words name, or None if the words may ask for more than a value."""
    signs = set()
    for sentence in _SENTENCE.findall(f"{before} \0 {after}"):
        words = set(_WORD.findall(sentence.lower().replace("’", "'")))
        named = {_OPERATIONS[word] for word in words & _OPERATIONS.keys()}
        if not words <= _ASKING | _OPERATIONS.keys():
            is_instruction = not words.isdisjoint(_INSTRUCTING) and words.isdisjoint(_TWISTS)
            if "\0" in sentence or "?" in sentence or not is_instruction:
                return None
        is_further = _FURTHER_STEP.search(sentence) or (named and "then" in words and "\0" not in sentence)
        if is_further or _DIGIT_ASKED.search(sentence):
            return None
        signs |= named
    return signs


def _form(text: str, start: int, end: int, numbers: Sequence[Operand]) -> str | None:
    """The expression in the calculator's syntax, with # for each number, if signs join them all."""
    bounds = [start, *(bound for number in numbers for bound in (number.start, number.end)), end]
    gaps = [text[first:last] for first, last in zip(bounds[::2], bounds[1::2], strict=True)]
    if any("#" in gap for gap in gaps) or all(re.fullmatch(r"\s*\n\s*[-*] ", gap) for gap in gaps[1:-1]):
        return None
    form = "#".join(gaps)
    for pattern, sign in _COMPILED:
        form = pattern.sub(sign, form)
    if not _WRITTEN.fullmatch(form):
        return None
    form = "".join(form.split())
    return None if "##" in form else form


def _written(form: str, numbers: Sequence[Operand], text: str, start: int, end: int) -> Reading:
    form = re.sub(r"\A\(([^()]*)\)\Z", r"\1", form)
    spaced = re.sub(r"(?<=[#)])(\*\*|//|[-+*/])", r" \1 ", form).replace("#", "{}")
    expression = spaced.format(*(number.text for number in numbers))
    two = {"#+#": "add", "#-#": "subtract", "#*#": "multiply"}.get(form)
    if two and "." not in expression:
        return Reading(two, tuple(numbers), expression, tuple(numbers))
    if _TERMS.fullmatch(form):
        terms = (
            Operand("-" * (signs.count("-") % 2) + number.text, number.start, number.end)
            for signs, number in zip(form.split("#"), numbers, strict=False)
        )
        return Reading("sum-list", tuple(terms), expression, tuple(numbers))
    return Reading("expression", (Operand(expression, start, end),), expression, tuple(numbers))


def _listed(text: str, numbers: list[Operand], signs: set[str], before: str) -> Reading | None:
    """Operands that are named or listed, with the operation given in words."""
    gaps = [_LISTED.fullmatch(text, one.end, other.start) for one, other in pairwise(numbers)]
    if not all(gaps):
        return None
    minus = text[max(0, numbers[0].start - 1) : numbers[0].start]
    terms = ["-#" if minus in ("-", "−") else "#", *(f"{gap[1]}#" for gap in gaps if gap)]
    joiners = set(re.findall("[a-z]+", " ".join(gap[0].lower() for gap in gaps if gap)))
    (sign,) = signs
    if sign in "-/" and len(numbers) != 2:
        return None
    if sign == "-" and "from" in joiners and "subtract" in before.lower():
        numbers, terms = numbers[::-1], terms[::-1]
    elif sign == "-":
        # A difference is asked for with or without its sign; the two agree only when the first is larger.
        sizes = [(len(number.text.partition(".")[0]), number.text) for number in numbers]
        if "difference" not in before.lower() or terms != ["#", "#"] or sizes[0] < sizes[1]:
            return None
    elif (
        "from" in joiners or re.search("between|from", before, FLAGS) or (sign == "/" and "by" not in joiners)
    ):
        return None
    elif "to" in joiners and not re.search(r"\badd(?:ing)?\s*\Z", before, FLAGS):
        return None  # `The sum of 1 to 100` is of a range.
    bounds = min(number.start for number in numbers), max(number.end for number in numbers)
    return _written(sign.join(terms), numbers, text, *bounds)
