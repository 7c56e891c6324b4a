"""What the answer is judged against."""

from dataclasses import dataclass

from cotscope.diagnosis.numbers import (
    agrees_as_float,
    is_float_text,
    is_rounding,
    magnitude,
    number_in,
    places_of,
    shown_like,
    trailing_zeros,
    unit,
)
from cotscope.diagnosis.seam import Answer, Question, Work
from cotscope.exact import Exact, to_text
from cotscope.read import cues
from cotscope.read.answer import anchors, find_answer
from cotscope.read.clauses import read_clauses
from cotscope.read.lexer import lex, literal_value
from cotscope.read.tokens import Passage
from cotscope.trace import Trace

_TEXT_FAMILIES = ("copy", "count-to")
_LONGEST_TEXT_KEY = 8
_LONGEST_KEY = 3
"""An answer key with more words than this is text, even if it holds a number."""


@dataclass(frozen=True, slots=True)
class Target:
    text: str | None = None
    """The given answer key, or else the computed truth."""
    key: Exact | None = None
    truth: Exact | None = None
    rounding: bool = False
    """The question asks for a rounded answer."""
    note: str | None = None
    key_is_float: bool = False
    """The key was once a float, so only its first 15 digits are known."""

    @property
    def exact(self) -> Exact | None:
        return self.key if self.truth is None else self.truth

    def is_met(self, value: Exact | None) -> bool:
        """Whether an exact value, such as a replayed answer, is the right one."""
        if value is None:
            return False
        if self.exact is None:
            return value == number_in(self.text)
        if self.truth is None and self.key is not None and places_of(self.text or ""):
            return is_rounding(self.key, places_of(self.text or ""), value)
        return value in (self.key, self.truth)

    def accepts(self, answer: Answer) -> bool:
        exact = self.exact
        if answer.value is None or exact is None:
            return _plain(answer.text) == _plain(self.text or "")
        if answer.value in (self.key, self.truth):
            return True
        if (self.key_is_float or is_float_text(answer.text)) and agrees_as_float(answer.value, exact):
            return True
        return self._accepts_rounded(answer.value, answer.text, exact)

    def _accepts_rounded(self, written: Exact, text: str, exact: Exact) -> bool:
        """Right rounding passes if it was asked for, is as fine as a rounded key, or cannot be avoided."""
        is_asked = self.rounding and self.key is None
        places = places_of(text) - (trailing_zeros(text) if is_asked and written else 0)
        if magnitude(written - exact) * 2 > unit(places):
            return False
        if self.key not in (None, exact):
            return places >= places_of(self.text or "")
        return is_asked or (places > 1 and "/" in to_text(exact))


def target_of(trace: Trace, question: Question) -> Target:
    given = trace.expected
    if question.family in _TEXT_FAMILIES:
        return Target(question.truth if given is None else given)
    truth = question.expression.value if question.expression else _number(question.truth)[1]
    rounding = not cues.ROUNDING.isdisjoint(token.text for token in question.passage.tokens)
    if given is None:
        return Target(question.truth, None, truth, rounding)
    text, key = _number(given)
    note = None
    if key is not None and truth is not None and key != truth:
        exact = shown_like(truth, f".{'0' * (places_of(text) + 4)}")
        is_rounded = is_rounding(key, places_of(text), truth) or magnitude(key - truth) * 10**9 < magnitude(
            truth
        )
        how = "is rounded" if is_rounded else "disagrees with the question"
        note = f"The expected answer {how}: the exact value is {exact}."
        note = None if is_rounded and rounding else note
    if key is None and len(text.split()) > _LONGEST_TEXT_KEY:
        return Target(
            question.truth, None, truth, rounding, "The expected answer is prose, and was not compared."
        )
    return Target(text, key, truth, rounding, note, truth is None and is_float_text(given.strip()))


def _number(text: str | None) -> tuple[str, Exact | None]:
    """An answer key without its separators, and its value if it is a number."""
    if text is None:
        return "", None
    if text.isascii() and text.removeprefix("-").isdigit():
        return text, literal_value(text)
    text = text.rpartition("\n#### ")[2]  # The form of GSM8K's keys.
    passage = Passage(0, "content", text, lex(text))
    clauses = read_clauses(passage)
    node = find_answer(passage, clauses, ()) if len(clauses) == 1 else None
    if (
        node is None
        or node.value is None
        or len(passage.tokens) - (clauses[0].stop - clauses[0].start) > _LONGEST_KEY
    ):
        return text.strip(), None
    return node.text if node.text and "e" not in node.text else shown_like(node.value, "/"), node.value


def text_answer(work: Work) -> Answer | None:
    """The answer to a question whose key is not a number."""
    if not work.passages or work.passages[-1].thinking or not work.passages[-1].tokens:
        return None
    passage = work.passages[-1]
    marked = [anchor for anchor in anchors(passage) if anchor.start < anchor.stop]
    tokens = passage.tokens[marked[0].start : marked[0].stop] if marked else passage.lines[-1]
    span = passage.span(tokens[0], tokens[-1])
    return Answer(passage.text[span.start : span.end].strip().rstrip("."), span)


def _plain(text: str) -> str:
    return " ".join(text.casefold().split()).strip(" .\"'*()")
