"""The model's own text in a trace, lexed and parsed once."""

from collections.abc import Iterator

from cotscope.diagnosis.question import read_question
from cotscope.diagnosis.seam import Answer, Question, Work
from cotscope.exact import to_text
from cotscope.read.answer import find_answer
from cotscope.read.clauses import Clause, read_clauses
from cotscope.read.lexer import lex
from cotscope.read.markers import calls_as_text, split_thinking
from cotscope.read.tokens import Kind, Passage
from cotscope.trace import Message, Trace

LIMITS = ("length", "cut")
"""The reasons to finish that can end a text anywhere."""


def read_work(trace: Trace) -> Work:
    question = read_question(trace)
    passages = tuple(
        passage for index, message in turns(trace, question) for passage in _passages(index, message)
    )
    clauses = tuple(read_clauses(passage) for passage in passages)
    return Work(question, passages, _answer(trace, question, passages, clauses), clauses)


def read_summaries(trace: Trace, question: Question) -> Work:
    """Thinking that a provider paraphrased. It is not the model's own text."""
    passages = tuple(
        Passage(index, "reasoning", message.reasoning, lex(message.reasoning), thinking=True)
        for index, message in turns(trace, question)
        if message.reasoning and message.reasoning_kind == "summary"
    )
    return Work(question, passages, None, tuple(read_clauses(passage) for passage in passages))


def turns(trace: Trace, question: Question) -> list[tuple[int, Message]]:
    """The model's turns since the question."""
    start = question.passage.message if question.passage.text else 0
    return [
        (index, message)
        for index, message in enumerate(trace.messages[start:], start)
        if message.role == "assistant" and not message.example
    ]


def _passages(index: int, message: Message) -> Iterator[Passage]:
    stretches = [("content", *stretch) for stretch in split_thinking(message.content)]
    if message.reasoning and message.reasoning_kind in (None, "raw"):
        stretches.insert(0, ("reasoning", 0, len(message.reasoning), True))
    ends_cut = message.finish_reason in LIMITS and not message.tool_calls
    for number, (field, start, end, thinking) in enumerate(stretches, 1):
        text = message.text(field)
        yield Passage(
            index, field, text, lex(text, start, end), thinking, ends_cut and number == len(stretches)
        )


def _answer(
    trace: Trace, question: Question, passages: tuple[Passage, ...], clauses: tuple[list[Clause], ...]
) -> Answer | None:
    if not passages:
        return None
    passage, (last, message) = passages[-1], turns(trace, question)[-1]
    if passage.thinking or passage.message != last or message.tool_calls:
        return None
    candidates = clauses[-1]
    if calls := calls_as_text(passage):
        candidates = [clause for clause in candidates if clause.node.first.start >= calls[-1][1]]
    given = {token.value for token in question.passage.tokens if token.kind is Kind.NUMBER and token.value}
    node = find_answer(passage, candidates, given, counting={"many", "times"} <= question.passage.words)
    if node is None:
        return None
    text = node.text if node.value is None or (node.text and "e" not in node.text) else to_text(node.value)
    return Answer(
        f"0{text}" if text.startswith(".") else text, passage.span(node.first, node.last), node.value
    )
