"""A reply's final answer, taken whole: the last one marked, or else what the reply concludes with."""

import re
from collections import deque
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from typing import Literal

from cotscope.analysis.grading.choices import chosen_letter, opens_with_choice, without_review
from cotscope.analysis.grading.marks import Mark, find_marks
from cotscope.analysis.grading.numerals import GLUE, Numeral, read_numeral, trimmed, unmarked
from cotscope.analysis.grading.prose import HedgedError, stated_value, worked_out
from cotscope.exact import Exact
from cotscope.trace import Span

Wanted = Literal["value", "number", "formula", "choice", "words"]
"""The sort of answer that the key has. Of a `value`, arithmetic still to be done is no answer."""

_NEXT_QUESTION = re.compile(r"\n *+(?:Q|Question|Problem|Human|User)(?: [0-9]+)?: *+([^\n]{0,30})")
_TAKEN_BACK = re.compile(
    r"\b(?:(?<![0-9], )that(?:'s| is| was) (?:wrong|incorrect|not right)|I made an? (?:mistake|error)"
    r"|correction:|oops(?!,? I\b)|wait[,.!]? no[,.!])",
    re.IGNORECASE,
)
_BETWEEN_BOXES = re.compile(
    r"\}(?:(?:\$|\\\))? [a-z]++(?=,? and ))?"
    r"(?:[\s$,;]|\\[()\[\] ,]|\\q?quad|\\text\{|\}|\b(?:or|and)\b|[a-z] ?=)*+\\boxed\{"
)
_WORD = re.compile(
    r"(?<![\\a-zA-Z])(?!sqrt|sin|cos|tan|log|exp|and\b)[a-zA-Z]{3,}"
    r"|\b(?:is|of|in|to)\b|[^\0-\u2dff]"
)
_HEDGE = re.compile(r"\s*+(?:approximately|approx\.?|about|exactly|roughly|~|≈|\\approx|=)?", re.IGNORECASE)
_CANDIDATES = re.compile(
    r"[-0-9.,/%\s]++(?:or[-0-9.,/%\s]++)++|[0-9]++(?:\.\.\.|…|\\[lc]?dots)[0-9]++|<\D*>|null"
)
_GLOSSED = re.compile(r"(?:\([A-J]\)\s++)?([^()]+?)(?:\s*? \([^()]*+\))?")
"""A number after its option's letter, or before a remark in brackets."""
_INLINE = re.compile(r"\$\$?([^$]{1,1000})\$|\\[(\[](.{1,1000}?)\\[)\]]")
_RELATION = re.compile(r"[=≈]|\\approx")
_AFTERWORD = re.compile(r"\b(?:check(?:ing)?|verif\w+|confirms?|confidence|know|hope)\b", re.IGNORECASE)
_EXPLAINING = re.compile(r"\W*+(?:explanation|because|reasoning|working|here|this|since|steps)\b", re.I)
_BROKEN_OFF = re.compile(
    r"(?:[0-9)]\s*+[-+/×÷^]|[0-9)] \*|[=≈]|<<[^<>]*+|</(?:execute|python|code)>"
    r"|\\\[(?:(?!\\\]).)*+|\S (?i:the|of|to|and|is|are|we|by|for|with))\s*+\Z",
    re.DOTALL,
)
"""It ends at an operator, inside a display, or on a word that ends no sentence."""
_FILLER = re.compile(r"\W*+(?:sure|ok|okay|certainly|alright|right|hmm+|well)\b", re.IGNORECASE)
_LINE = re.compile(r"[^\n]++")
_PROGRAM = re.compile(r"```py(?:thon)?\n(?:[^`]++|`(?!``))*+(?:```)?")
_WRAPPED = re.compile(r"\r?\n([0-9]++)\.?(?=\r?\n|\Z)")
_SENTENCE_END = re.compile(r"(?<![A-Z])(?:\.\s+(?=[A-Z0-9])|!\s+(?=[A-Z]))")
_SHORTEST_WRAPPED = 20
_MOST_WORDS_AFTER = 4
_MOST_LINES = 12
_LONGEST_LINE = 100_000


@dataclass(frozen=True, slots=True)
class Answer:
    text: str
    """A number has no separators."""
    span: Span
    value: Exact | None = None
    """None unless it is one number."""
    numeral: Numeral | None = None
    written: str = ""
    """The whole of it, unmarked."""
    rivals: tuple[Exact, ...] = ()
    """Other numbers that the reply may have meant as its answer."""
    is_phrase: bool = False
    """Numbers among words that change or join them."""


@dataclass(frozen=True, slots=True)
class Reply:
    """The text in which an answer is sought."""

    text: str
    """The whole field that `span` indexes."""
    span: Span
    wanted: Wanted
    given: Collection[Exact] = ()
    """The question's own numbers."""

    def part(self, start: int, end: int) -> "Reply":
        return replace(self, span=replace(self.span, start=start, end=end))


def find_answer(reply: Reply, question: str, marked_only: bool = False) -> Answer | None:
    text, start, end = reply.text, reply.span.start, reply.span.end
    for another in _NEXT_QUESTION.finditer(text, start, end):
        # A base model runs on, to a question of its own.
        if another[1] not in question and find_marks(text, start, another.start()):
            end = another.start()
            break
    marks = find_marks(text, start, end)
    stated = [mark for mark in marks if mark.kind != "mention"]
    try:
        doubt = _TAKEN_BACK.search(text, stated[-1].start, end) if stated else None
        if doubt and (answer := find_conclusion(reply.part(doubt.end(), end))):
            return answer
        if answer := _last_marked(reply, stated):
            return answer
        if marked_only or any(mark.kind in ("box", "field", "label") for mark in stated[-1:]):
            return None
        last = text[start:end].rstrip().rpartition("\n")[2]
        stands_alone = read_numeral(unmarked(last), 0, len(last))
        mentioned = None if stands_alone else _last_marked(reply, [m for m in marks if m.kind == "mention"])
        return mentioned or find_conclusion(reply.part(start, end))
    except HedgedError:
        return None


def _last_marked(reply: Reply, marks: list[Mark]) -> Answer | None:
    """A later sentence does not displace a whole answer that it only repeats or comments on."""
    in_prose = None
    for at in reversed(range(len(marks))):
        mark = _with_neighbours(reply.text, marks[: at + 1])
        if answer := read_whole(reply.part(mark.start, mark.end), mark.kind):
            if in_prose is None or (answer.value is not None and answer.value in in_prose.rivals):
                return _unwrapped(reply, answer)
            break
        if mark.kind not in ("hashes", "heading") and not in_prose and (mark.kind == "label" or not at):
            in_prose = find_conclusion(reply.part(mark.start, mark.end))
        if mark.kind in ("box", "field"):
            return in_prose or find_conclusion(reply.part(mark.start, mark.end))
    return in_prose


def _with_neighbours(text: str, marks: list[Mark]) -> Mark:
    """Boxes side by side, as in `\\boxed{3} or \\boxed{5}`, are one answer."""
    last = marks[-1]
    for mark in reversed(marks[:-1]):
        is_joined = mark.kind == last.kind == "box" and _BETWEEN_BOXES.fullmatch(text, mark.end, last.start)
        if not is_joined or not re.search(r",|or|and", text[mark.end : last.start]):
            break
        last = Mark(mark.start, last.end, "box")
    if last is marks[-1]:
        return last
    return Mark(text.rfind("\\", 0, last.start), last.end + 1, "box")


def read_whole(reply: Reply, kind: str = "field") -> Answer | None:
    """The marked text, if all of it is one answer. None leaves it to be read as prose."""
    raw = reply.text[reply.span.start : reply.span.end]
    if kind not in ("box", "field") and (stop := _SENTENCE_END.search(raw)):
        raw = raw[: stop.start()]
    text = unmarked(raw)
    hedge = _HEDGE.match(text)
    start, end = trimmed(text, hedge.end() if hedge else 0, len(text.rstrip().removesuffix("!")))
    end += text[end : end + 1] == "!" and kind == "box"
    numeral = read_numeral(text, start, end)
    if (
        numeral is None
        and reply.wanted in ("value", "number")
        and (core := _GLOSSED.fullmatch(text, start, end))
    ):
        numeral = read_numeral(text, *core.span(1))
    is_title = kind == "hashes" and (
        numeral is None or numeral.unit or len(raw) < reply.span.end - reply.span.start
    )
    if start == end or is_title:
        return None
    if reply.wanted == "choice" and (choice := _choice(reply, text, start, end)):
        return choice
    if numeral and not (numeral.unit and numeral.value in reply.given and " " in numeral.unit):
        return _answer(reply, text, start, end, numeral)
    if reply.wanted in ("value", "number") and _CANDIDATES.fullmatch(text, start, end):
        raise HedgedError
    if reply.wanted == "words":
        return _answer(reply, text, start, end)
    if _WORD.search(text, start, end) or (reply.wanted == "choice" and kind != "box"):
        is_whole = kind in ("box", "field") and reply.wanted != "value"
        has_number = reply.wanted == "number" and not re.search(r"\\[a-z]|[√π]", text) and worked_out(text)
        return _answer(reply, text, start, end) if is_whole and not has_number else None
    bounds = [start, *(at for sign in _RELATION.finditer(text, start, end) for at in sign.span()), end]
    if len(bounds) > 2 and reply.wanted != "formula":
        sides = [read_numeral(text, *side) for side in zip(bounds[::2], bounds[1::2], strict=True)]
        is_list = re.search(r",\s|\bor\b|\band\b", text[start:end])
        # `1/3 ≈ 0.33` gives the exact value first, and `4093 = 4096 - 3` the subject.
        found = [side for side in sides if side and (side.value not in reply.given or side is sides[-1])]
        if found and not is_list:
            return _answer(reply, text, start, end, found[-1 if "=" in text[bounds[-3] : bounds[-2]] else 0])
    if reply.wanted == "value" and not re.search(r"[a-zπ√±]|,\s", re.sub(r"\\times|\\cdot|x", "", text)):
        return None
    return _answer(reply, text, start, end)


def _choice(reply: Reply, text: str, start: int, end: int) -> Answer | None:
    place = chosen_letter(text, start, end)
    return replace(_answer(reply, text, *place), text=text[slice(*place)].upper()) if place else None


def _answer(reply: Reply, text: str, start: int, end: int, numeral: Numeral | None = None) -> Answer:
    written = " ".join(text[start:end].replace(GLUE, "").split())
    first, last = (numeral.start, numeral.end) if numeral else (start, end)
    span = replace(reply.span, start=reply.span.start + first, end=reply.span.start + last)
    if numeral:
        return Answer(numeral.text, span, numeral.value, numeral, written)
    return Answer(written, span, written=" ".join(text[start:end].split()))


def _unwrapped(reply: Reply, answer: Answer) -> Answer:
    """A long number that fills its line carries on in the next."""
    digits, end, width = answer.text, answer.span.end, len(answer.text)
    while digits.isdigit() and (more := _WRAPPED.match(reply.text, end, reply.span.end)):
        if max(len(more[1]), _SHORTEST_WRAPPED) > width or more[1] == answer.text:
            break
        digits, end, width = digits + more[1], more.end(1), len(more[1])
    numeral = read_numeral(digits, 0, len(digits)) if end > answer.span.end else None
    if numeral is None:
        return answer
    return Answer(digits, replace(answer.span, end=end), numeral.value, numeral, digits)


def find_conclusion(reply: Reply) -> Answer | None:
    """What the last line with a value comes to, passing over a closing check or courtesy."""
    text, start, end = reply.text, reply.span.start, reply.span.end
    start = max(start, end - _LONGEST_LINE)
    if _BROKEN_OFF.search(text, max(start, end - 80), end):
        return None
    if code := deque(_PROGRAM.finditer(text, start, end), 1):
        start = code[0].end()
    lines = [line.span() for line in _LINE.finditer(text, start, end) if any(map(str.isalnum, line[0]))]
    if len(lines) > 1 and (opening := _opening_answer(reply, *lines[:2])):
        return opening
    checking, lines = None, without_review(text, lines) if reply.wanted == "choice" else lines
    for at in range(len(lines) - 1, max(-1, len(lines) - 1 - _MOST_LINES), -1):
        raw = text[slice(*lines[at])]
        earlier = (text[max(first, last - 200) : last] for first, last in lines[max(0, at - 2) : at])
        answer = _line_answer(reply.part(*lines[at]), raw, earlier)
        if answer and ("**" in raw or not _AFTERWORD.search(raw)):
            return answer
        checking = checking or answer
    return checking


def _opening_answer(reply: Reply, line: tuple[int, int], following: tuple[int, int]) -> Answer | None:
    """A number, a letter or a word alone on the first line, and then an explanation or more digits."""
    first = reply.part(*line)
    raw = first.text[first.span.start : first.span.end]
    text = unmarked(raw)
    if reply.wanted == "choice":
        is_only_one = opens_with_choice(text, reply.text[line[1] : reply.span.end])
        return _choice(first, text, 0, len(text)) if is_only_one else None
    if (
        reply.wanted == "words"
        and re.fullmatch(r"\w+\.", text.replace(GLUE, "").strip())
        and not _FILLER.match(text)
    ):
        return _answer(first, text, *trimmed(text, 0, len(text)))
    if (numeral := read_numeral(text, 0, len(raw))) is None or numeral.value in first.given:
        return None
    answer = _answer(first, text, 0, len(raw), numeral)
    whole = _unwrapped(reply, answer)
    return whole if whole is not answer or _EXPLAINING.match(first.text, following[0]) else None


def _line_answer(line: Reply, raw: str, earlier: Iterable[str]) -> Answer | None:
    text = unmarked(raw)
    if line.wanted == "choice" and (choice := _choice(line, text, *trimmed(text, 0, len(text)))):
        return choice
    if line.wanted == "words" or (line.wanted == "formula" and not _WORD.search(text)):
        start, end = trimmed(text, 0, len(text))
        return _answer(line, text, start, end) if any(map(str.isalnum, text)) else None
    if line.wanted == "formula" and (inline := deque(_INLINE.finditer(raw), 1)):
        start, end = trimmed(text, *inline[0].span(inline[0].lastindex or 0))
        if start < end and len(text[end:].split()) < _MOST_WORDS_AFTER:
            return _answer(line, text, start, end)
    known = [value for each in earlier for value in worked_out(unmarked(each))[-1:]]
    try:
        stated = stated_value(raw, text, line.given, known)
    except HedgedError as choice:
        if line.wanted != "formula":
            raise
        return _answer(line, text, *choice.args)  # `5 or -5` may be the two solutions that are wanted.
    if stated is None:
        return None
    answer = _answer(line, text, stated.start, stated.end, stated.numeral)
    return replace(answer, rivals=stated.rivals, is_phrase=stated.is_phrase)
