"""Every call of a conversation with what came back, whether the API carried it or the text did."""

import re
from bisect import bisect_left
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import takewhile

from cotscope.analysis.claims.tools import cues
from cotscope.analysis.claims.tools.arguments import Argument, read_arguments
from cotscope.analysis.claims.tools.text_calls import TextCall, read_text_calls, results_in_turn
from cotscope.analysis.facts import Facts, fact
from cotscope.analysis.grading import own_turns
from cotscope.finding import Stage
from cotscope.trace import Span, Trace

_CODE_NAMES = ("code", "script", "program", "source", "command", "cmd")
_STATEMENT = re.compile(r"^(?:\w+ = .*\n|print\(|import \w)", re.MULTILINE)
_REFUSAL_LENGTH = 300
_RECENT_RESULTS = 20


@dataclass(frozen=True, slots=True, eq=False)
class Call:
    name: str
    span: Span
    """The arguments, or all of a call in text."""
    arguments: tuple[Argument, ...]
    code: Argument | None = None
    result: Span | None = None
    output: str = ""
    """The text of `result`."""
    is_error: bool = False
    invented: bool = False
    """The model wrote the result itself."""
    real: Span | None = None
    """Then, what the tool did return."""
    cut: bool = False
    reserialised: bool = False

    @property
    def noun(self) -> str:
        return "program" if self.code else "calculator" if "calc" in self.name.lower() else "tool"

    @property
    def refused(self) -> bool:
        return self.is_error or self.not_found or bool(cues.ERROR.match(self.output))

    @property
    def rejected(self) -> bool:
        """Refused for what was sent, and not for the server's own trouble."""
        return self.not_found or (self.refused and not cues.OUTAGE.search(self.output, 0, _REFUSAL_LENGTH))

    @property
    def not_found(self) -> bool:
        is_brief = self.is_error or len(self.output) <= _REFUSAL_LENGTH
        return self.is_empty or (is_brief and bool(cues.NOT_FOUND.search(self.output, 0, _REFUSAL_LENGTH)))

    @property
    def is_empty(self) -> bool:
        return self.output == "[]" and not self.code

    @property
    def may_be_rounded(self) -> bool:
        """A server rewrote the arguments, and one of them is as a float64 would leave it."""
        return self.reserialised and any(argument.could_be_float for argument in self.arguments)

    def is_cut_at(self, span: Span) -> bool:
        return self.cut and span.end >= self.span.end - 1


@fact
def calls(facts: Facts) -> tuple[Call, ...]:
    """In reading order. A call in text counts only if something answers it."""
    trace, turns = facts.trace, own_turns(facts.trace)
    written = {index: list(read_text_calls(message.content)) for index, message in turns}
    offered = bool(trace.settings and trace.settings.tools)
    # Where results come as turns of their own, one inside the model's turn is the model's writing.
    answers_apart = offered or any(
        message.tool_calls or (written[index] and any(span.start for span in _answers(trace, index)))
        for index, message in turns
    )
    found: list[Call] = []
    real: deque[str] = deque(maxlen=_RECENT_RESULTS)
    ids = Counter(tool.id for _, message in turns for tool in message.tool_calls)
    by_id = {
        message.tool_call_id: Span(index, "content", 0, len(message.content))
        for index, message in enumerate(trace.messages)
        if message.role == "tool" and ids[message.tool_call_id or ""] == 1
    }
    for index, _ in turns:
        if answers_apart or not trace.exchanges:
            in_text = _in_text(trace, index, written[index], answers_apart)
            found += [call for call in in_text if not (call.invented and _quotes(call, real))]
        found += _native(trace, index, by_id)
        real.extend(trace.text(span) for span in _answers(trace, index))
    return tuple(found)


def rerun(facts: Facts, call: Call) -> Span | None:
    """The last real result of the same tool, if that came after this call and the answer after it."""
    result, answer = call.real or _last_results(facts).get(call.name), facts.grade.answer
    return result if result and answer and call.span.message < result.message < answer.span.message else None


@fact
def _last_results(facts: Facts) -> dict[str, Span]:
    return {
        call.name: call.result for call in calls(facts) if call.result and not (call.invented or call.refused)
    }


def stage_at(facts: Facts, span: Span) -> Stage | None:
    """For a span in a call or a result that is written as text."""
    at = bisect_left(calls(facts), span.message, key=lambda call: call.span.message)
    for call in takewhile(lambda call: call.span.message == span.message, calls(facts)[at:]):
        if call.span.overlaps(span):
            return "tool call"
        if call.result and call.result.overlaps(span):
            return "tool result"
    return None


def _quotes(call: Call, real: Iterable[str]) -> bool:
    """Whether a reply only shows again what a tool did return."""
    shown = " ".join(call.output.split())
    return any(re.search(rf"(?<![\w.]){re.escape(shown)}(?!\w)", " ".join(each.split())) for each in real)


def _answers(trace: Trace, index: int) -> list[Span]:
    """The results that follow a turn."""
    answers = []
    for at in range(index + 1, len(trace.messages)):
        message = trace.messages[at]
        if message.role == "tool":
            answers.append(Span(at, "content", 0, len(message.content)))
            continue
        if message.role == "user" and not answers:
            answers = [Span(at, "content", *found) for found in results_in_turn(message.content)]
        break
    return answers


def _native(trace: Trace, index: int, by_id: dict[str | None, Span]) -> Iterator[Call]:
    """A result is paired by its id, wherever it stands, or by order where ids do not tell the calls apart."""
    message = trace.messages[index]
    tools = message.tool_calls
    answers = _answers(trace, index) if tools else []
    nearby = {trace.messages[span.message].tool_call_id: span for span in answers}
    is_ambiguous = len(nearby) < len(answers) or not any(
        tool.id in nearby or tool.id in by_id for tool in tools
    )
    for number, tool in enumerate(tools):
        span = Span(index, f"tool_calls.{number}", 0, len(tool.arguments))
        is_open = message.finish_reason is None and tool.arguments.count("{") > tool.arguments.count("}")
        cut = (is_open or message.finish_reason in ("length", "cut")) and number == len(tools) - 1
        call = _call(tool.name, span, read_arguments(tool.arguments, span))
        in_order = answers[number] if number < len(answers) else None
        result = in_order if is_ambiguous else nearby.get(tool.id) or by_id.get(tool.id)
        yield _answered(trace, replace(call, cut=cut, reserialised=tool.reserialised), result)


def _in_text(trace: Trace, index: int, written: list[TextCall], answers_apart: bool) -> Iterator[Call]:
    message = trace.messages[index]
    answers = _answers(trace, index) if written and not message.tool_calls else []
    real = None
    if any(each.result for each in written):
        # A turn that ends on its own output is answered with the real one.
        real = answers[0] if answers and not message.content[written[-1].end :].strip() else None
        answers = []
    waiting = dict(zip(reversed(written), reversed(answers), strict=False))
    for each in written:
        result = Span(index, "content", *each.result) if each.result else waiting.get(each)
        if result or (answers and each.is_tagged):
            body, whole = Span(index, "content", *each.body), Span(index, "content", *each.whole)
            code = Argument("code", body, trace.text(body))
            call = _call(each.name, whole, (code,) if each.is_code else read_arguments(message.content, body))
            # A harness that splices results into a turn wraps them as it has the calls wrapped.
            invented = bool(each.result) and (answers_apart or (each.is_tagged and each.is_labelled))
            yield _answered(trace, replace(call, invented=invented, real=real), result)


def _call(name: str, span: Span, arguments: tuple[Argument, ...]) -> Call:
    runs_code = re.search("python|bash|shell|exec|interpreter|repl|run|sandbox|terminal", name, re.IGNORECASE)
    named = [
        each for each in arguments if each.name in _CODE_NAMES and (runs_code or re.search("[(=]", each.text))
    ]
    is_whole = len(arguments) == 1 and (runs_code or _STATEMENT.search(arguments[0].text))
    code = arguments[0] if is_whole else next(iter(named), None)
    return Call(name, span, arguments, code)


def _answered(trace: Trace, call: Call, result: Span | None) -> Call:
    if result is None:
        return call
    return replace(
        call, result=result, output=trace.text(result), is_error=trace.messages[result.message].is_error
    )
