"""The problem behind a question that asks for a count, a copy or a digit."""

from cotscope.diagnosis.seam import Question
from cotscope.exact import MAX_DIGITS, from_digits
from cotscope.read.procedures.questions import read_question
from cotscope.read.tokens import Passage
from cotscope.tasks import TASKS
from cotscope.trace import Span


def recover_question(passage: Passage) -> Question | None:
    tokens = passage.tokens
    found = read_question(passage.text, tokens[0].start, tokens[-1].end) if tokens else None
    if found is None:
        return None
    family, read = found
    operands = tuple(text for text, _, _ in read)
    spans = tuple(Span(passage.message, passage.field, start, end) for _, start, end in read)
    if family != "count-bits":
        return Question(passage, family, operands, spans, TASKS[family].solve(operands))
    if len(operands[0]) > MAX_DIGITS:
        return None
    return Question(passage, family, operands, spans, str(int(from_digits(operands[0])).bit_count()))
