"""The outcome of an attempt, and the facts about it that are no fault."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from cotscope.analysis.grading.answer import Answer, Reply, find_answer
from cotscope.analysis.grading.compare import compare, currencies_differ
from cotscope.analysis.grading.key import Key, read_key
from cotscope.analysis.grading.listings import count_offered
from cotscope.analysis.grading.loops import find_loop
from cotscope.analysis.grading.marks import find_marks
from cotscope.analysis.grading.stretches import Stretch, calls_as_text, own_turns
from cotscope.analysis.question import TEXT_FAMILIES, Question
from cotscope.analysis.text.spellings import NUMBER_WORDS
from cotscope.exact import MAX_DIGITS, Exact, from_digits
from cotscope.finding import Outcome
from cotscope.trace import Finish, Span, Trace

_UNFINISHED: dict[Finish | None, Outcome] = {
    "error": "error",
    "refusal": "refused",
    "length": "truncated",
    "cut": "truncated",
    "turn_limit": "truncated",
}
_NUMBER = re.compile(r"[0-9]++(?:[, ][0-9]{3}(?![0-9]))*+(?:\.[0-9]++)?")
_DIGIT_STRING = re.compile(
    r"(?<![\w.])[0-9]++(?:(?:\*{0,2}(?:,? ?|_|\\,|-)\*{0,2}|(?<=[0-9]{20})\n)[0-9]++)*+"
)
_SPELT_OUT = re.compile(r"(?:\b[^\W\d]\b[-, *\n]{1,6}){4}")


@dataclass(frozen=True, slots=True)
class Grade:
    outcome: Outcome
    key: Key
    answer: Answer | None = None
    looped: bool = False
    """A limit cut the reply while it was repeating itself exactly."""
    showed_working: bool = False
    """The reply was asked to be direct, and shows working all the same."""
    notes: tuple[str, ...] = ()


def grade(trace: Trace, question: Question, stretches: Sequence[Stretch]) -> Grade:
    key = read_key(trace, question)
    asked = trace.text(question.span) if question.span else ""
    turns = [turn for turn in own_turns(trace) if turn[0] >= question.message]
    spoken = [each.span for each in stretches if not each.thinking and each.span.message >= question.message]
    outcome = "error" if trace.error else _UNFINISHED.get(turns[-1][1].finish_reason) if turns else None
    answer, loop, notes = None, None, [key.note] if key.note else []
    # Without a key, nothing says how much repetition the answer calls for.
    if outcome == "truncated" and key.text and (loop := find_loop(trace, stretches, f"{asked} {key.text}")):
        notes.append(f"The limit cut a reply that was repeating {loop}, so it counts as a failure.")
    if outcome is None:
        if spoken and spoken[-1].message == turns[-1][0] and not turns[-1][1].tool_calls:
            answer = _answer(trace, question, key, spoken[-1], asked)
        outcome = _outcome(question, key, answer, asked)
        if answer and outcome == "correct" and currencies_differ(trace.expected, _around(trace, answer)):
            outcome = "unknown"
        if answer and key.text is not None and outcome == "unknown":
            notes.append("The answer could not be compared with the expected one.")
    notes += _on_tools(trace, spoken, outcome)
    is_worked = trace.mode == "direct" and _shows_working(trace, question, spoken, answer, asked)
    return Grade(outcome, key, answer, bool(loop), is_worked, tuple(notes))


def _around(trace: Trace, answer: Answer) -> str:
    return trace.text(replace(answer.span, start=max(0, answer.span.start - 2), end=answer.span.end + 8))


def _outcome(question: Question, key: Key, answer: Answer | None, asked: str) -> Outcome:
    if key.text is None:
        return "unknown"
    if answer is None:
        return "unanswered"
    is_digits = question.family in TEXT_FAMILIES or (answer.numeral and answer.value is None)
    verdict = answer.text == key.text if is_digits else compare(answer, key, asked)
    return "unknown" if verdict is None else "correct" if verdict else "wrong"


def _answer(trace: Trace, question: Question, key: Key, span: Span, asked: str) -> Answer | None:
    text = trace.messages[span.message].content
    if calls := calls_as_text(text, span.start, span.end):
        span = replace(span, start=calls[-1][1])
    if question.family == "count-to":
        items = count_offered(text, span, int(question.operands[0]))
        listed = " ".join(item.text for item in items)
        return Answer(listed, replace(items[0].span, end=items[-1].span.end)) if items else None
    if question.family == "copy":
        return _copy_offered(text, span, len(question.operands[0]))
    # In an agent's conversation, the last number mentioned is no answer to anything.
    is_conversation = key.text is None and sum(message.role == "user" for message in trace.messages) > 1
    reply = Reply(text, span, key.wanted, _numbers_in(asked))
    answer = find_answer(reply, asked, is_conversation)
    if answer is None and key.wanted == "choice":  # It may give the option's text without its letter.
        answer = find_answer(replace(reply, wanted="words"), asked)
        return answer if answer and compare(answer, key, asked) is not None else None
    return answer


def _copy_offered(text: str, span: Span, length: int) -> Answer | None:
    """The last digits that are marked as the answer or nearly long enough, preferring those that are both."""
    marks = find_marks(text, span.start, span.end)
    best = None
    for match in _DIGIT_STRING.finditer(text, span.start, span.end):
        digits = re.sub("[^0-9]", "", match[0])
        rank = (2 * len(digits) >= length, any(mark.start <= match.start() < mark.end for mark in marks[-1:]))
        if any(rank) and (best is None or rank >= best[0]):
            best = rank, Answer(digits, replace(span, start=match.start(), end=match.end()))
    return best[1] if best else None


def _numbers_in(text: str) -> set[Exact]:
    written = (re.sub("[, ]", "", each) for each in _NUMBER.findall(text) if len(each) <= MAX_DIGITS)
    spelt = NUMBER_WORDS.keys() & re.findall(r"[a-z-]+", text.lower())
    return {*map(from_digits, written), *(NUMBER_WORDS[word] for word in spelt)}


def _shows_working(
    trace: Trace, question: Question, spoken: Sequence[Span], answer: Answer | None, asked: str
) -> bool:
    """Restating the question with its answer is no working; values on the way to it are."""
    if question.family in TEXT_FAMILIES:
        return False
    text = "\n".join(map(trace.text, spoken))
    if answer:
        text = text.replace(trace.text(answer.span), " ") if len(answer.text) > 3 else text
    on_the_way = _numbers_in(re.sub("[a-zA-Z]", " ", text)) - _numbers_in(asked) - {answer and answer.value}
    if len(on_the_way) > 2 or (on_the_way and text.count("=") > 1):
        return True
    return bool(_SPELT_OUT.search(text)) and not _SPELT_OUT.search(asked)


def _on_tools(trace: Trace, spoken: Sequence[Span], outcome: Outcome) -> Iterator[str]:
    messages = [message for message in trace.messages if not message.example]
    if any(message.tool_calls for message in messages):
        if refused := sum(message.is_error for message in messages):
            yield f"The tool refused {refused} call{'s' * (refused > 1)}."
    elif any(calls_as_text(trace.messages[span.message].content, span.start, span.end) for span in spoken):
        if not any(message.role in ("user", "tool") for message in trace.messages[spoken[0].message :]):
            yield "A tool call was written as text, so no tool ran."
    elif trace.settings and trace.settings.tools and outcome not in ("error", "truncated", "refused"):
        yield "A tool was offered and left unused."
