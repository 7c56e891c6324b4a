"""A sequence or text that the model copied from the question into a counting tool."""

from rapidfuzz.distance import Levenshtein

from cotscope.diagnosis.calls import Call
from cotscope.diagnosis.copies import describe_copy
from cotscope.diagnosis.ledger import Ledger, Value
from cotscope.diagnosis.numbers import number_in
from cotscope.diagnosis.seam import Fault, Question
from cotscope.exact import MAX_DIGITS, Exact
from cotscope.finding import Step
from cotscope.read.markers import Argument
from cotscope.tools import TOOLS, words
from cotscope.trace import Span

# For each family: which operand is the long one, and which says what to look for.
_OPERANDS = {
    "letters": (1, 0),
    "count-words": (1, 0),
    "count-ones": (0, None),
    "recall": (0, 1),
    "copy": (0, None),
}
_SEQUENCES = ("count-ones", "recall", "copy")


def trace_sent_text(ledger: Ledger, call: Call, whole: bool) -> Value | None:
    """Enter the call as a value worth what the tool should return. None if it sends no such text."""
    question = ledger.question
    if question.family not in _OPERANDS or not call.arguments or (call.expression and call.expression.parts):
        return None
    long, short = _OPERANDS[question.family]
    argument = max(call.arguments, key=lambda argument: argument.end - argument.start)
    named = [argument for argument in call.arguments if argument.name in ("text", "sequence")]
    argument = named[0] if named else argument
    correct, written = _plain(question, question.operands[long]), _plain(question, call.text(argument))
    if argument in call.maybe_rounded() or not written:
        return None
    is_part = written in correct and not (whole or 10 * len(written) >= 9 * len(correct))
    is_cut = (
        call.passage.cut and argument.end >= len(call.passage.text) - 1 and len(written) < len(correct) + 20
    )
    is_alike = (
        Levenshtein.normalized_similarity(correct[:MAX_DIGITS], written[: len(correct)][:MAX_DIGITS]) >= 0.5
    )
    if is_part or is_cut or not (is_alike or whole):
        return None
    value = ledger.add(Value("expression", call.span(argument), _outcome(call)), findable=False)
    if written == correct:
        ledger.steps.append((Step(value.span, "right"), value))
    else:
        value.pinned = number_in(question.truth)
        ledger.accuse(value, _miscopy(question, value.span, correct, written, question.spans[long]))
    if short is not None and whole and value.fault is None:
        _check_target(ledger, call, value, argument, short)
    return value


def _plain(question: Question, text: str) -> str:
    """Without the separators, case and punctuation that no count depends on."""
    if question.family in _SEQUENCES:
        return "".join(filter(str.isdigit, text))
    if question.family == "letters" and len(words(question.operands[1])) == 1:
        return "".join(words(text))
    return " ".join(words(text))


def _outcome(call: Call) -> Exact:
    """What one of cotscope's own tools returns for the call; 0 for any other."""
    try:
        return number_in(TOOLS[call.tool.name].call(call.tool.arguments)) or 0
    except (KeyError, ValueError):
        return 0


def _miscopy(question: Question, span: Span, correct: str, written: str, source: Span | None) -> Fault:
    when = " on its way into the tool"
    if question.family in _SEQUENCES:
        return Fault(
            "miscopy", span, describe_copy("the sequence", correct, written, when), written, correct, source
        )
    return Fault("miscopy", span, f"the text changed{when}", written, correct, source)


def _check_target(ledger: Ledger, call: Call, value: Value, text: Argument, operand: int) -> None:
    """The letter, word or position that the tool was told to look for."""
    question = ledger.question
    others = [argument for argument in call.arguments if argument is not text]
    if call.tool.name not in TOOLS or len(others) != 1 or question.truth in (None, str(value.written)):
        return
    written, correct = call.text(others[0]), question.operands[operand]
    if written.strip().lower() != correct.lower():
        sentence = f"the tool was asked about {written!r}, where the question asks about {correct!r}"
        value.pinned = number_in(question.truth)
        fault = Fault("miscopy", call.span(others[0]), sentence, written, correct, question.spans[operand])
        ledger.accuse(value, fault)
