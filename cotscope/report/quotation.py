"""A span with the words around it, enough for a reader to judge how it was read."""

import re
from collections.abc import Iterator
from itertools import accumulate

from cotscope.analysis.workings import counting_of
from cotscope.finding import Finding
from cotscope.render.excerpt import is_unlike_copy
from cotscope.render.lines import Line, Piece, plain_text
from cotscope.render.palette import Tone
from cotscope.render.transcript import marked_text, wrong_digits
from cotscope.report.latex import plain_lines
from cotscope.result import Result
from cotscope.trace import Span

_BEFORE, _AFTER = 300, 110
"""Characters."""
_LINES_BEFORE = 4
_IN_DATA = 90
"""Around a value in a call or a result, whose neighbours matter less."""
_OPERANDS_BEFORE = 400
_OPERAND = re.compile(r"\d[\d.]{2,}\d")
"""Long enough not to be met by chance."""
_BOLD = re.compile(r"(?<![^\s(\"])\*\*(?![\s*])(?:(?!\*\*).)+(?<!\s)\*\*(?![\w(*]|[-+.]\d)")
"""Never a power, as in `2**3`."""
_FENCE = re.compile(r"```([a-z]+)")
_ESCAPED_BREAK = re.compile(r"(?<!\\)\\n")
_BREAK = re.compile(r'(?<=\s)\S|(?<=[,{\[])"')
"""Where a word starts, or a member of JSON that has no spaces."""


def quotation(
    result: Result, span: Span, finding: Finding | None = None, mark: Tone = "plain", when: str = ""
) -> tuple[str, list[Line]]:
    """Whose words they are, and their lines. They are cut between words, so no number is shown in part."""
    message = result.trace.messages[span.message]
    text = message.text(span.field)
    prose = message.role != "tool" and not span.field.startswith("tool_calls")
    start = _start(text, span.start, _BEFORE if prose else _IN_DATA)
    start = _with_operands(text, start, finding) if finding and prose and span == finding.span else start
    end = _end(text, span.end, _AFTER if prose else _IN_DATA)
    marks = _marks(result, finding) if finding else [(span, mark)]
    rows = marked_text(text, Span(span.message, span.field, start, end), marks)
    rows = list(filter(_has_text, rows if prose else (each for row in rows for each in _lines_of_code(row))))
    rows = list(map(_without_fence, rows))
    rows = list(map(_without_bold, rows)) if prose else rows
    plain = plain_lines(rows) if prose else rows
    is_part = bool(text[:start].strip() or text[end:].strip())
    remarks = ["excerpt"] * is_part + ["LaTeX shown as plain text"] * (plain_text(plain) != plain_text(rows))
    if plain and text[:start].rpartition("\n")[2].strip():
        plain[0] = (Piece("… ", "muted"), *plain[0])
    if plain and text[end:].partition("\n")[0].strip():
        plain[-1] = (*plain[-1], Piece(" …", "muted"))
    speaker = _speaker(result, span, is_part or bool(when))
    if finding and finding.rule == "tool-result-misreported" and "[output]" in plain_text(plain).split("\n"):
        speaker = "The program's output, and what the model wrote"
    return speaker + when + f" ({'; '.join(remarks)})" * bool(remarks), plain


def _speaker(result: Result, span: Span, is_part: bool) -> str:
    trace = result.trace
    message = trace.messages[span.message]
    if span.field.startswith("tool_calls."):
        return (
            f"The model sent this to the tool {message.tool_calls[int(span.field.rpartition('.')[2])].name}"
        )
    if message.role == "tool":
        calls = (call for turn in trace.messages[: span.message] for call in turn.tool_calls)
        names = [call.name for call in calls if call.id == message.tool_call_id]
        return f"The tool {names[-1]} returned" if names else "The tool returned"
    if message.role != "assistant":
        return "The user wrote" if message.role == "user" else "The system prompt"
    if span.field == "reasoning" or "</think>" in message.content[span.end :]:
        return (
            "The provider's summary of the model's thinking"
            if message.reasoning_kind == "summary"
            else "The model's thinking"
        )
    is_all = not (is_part or message.reasoning or result.diagnosis.tool_path)
    return "The model's whole reply" if is_all else "The model wrote"


def _marks(result: Result, finding: Finding) -> list[tuple[Span, Tone]]:
    marks: list[tuple[Span, Tone]] = []
    is_copied = finding.kind == "miscopy" and not is_unlike_copy(finding)
    marks += [(finding.source, "source")] if finding.source and is_copied else []
    digits = list(wrong_digits(result.trace.text(finding.span), finding))
    # What follows something left out is innocent, and so is the rest of a number with a wrong digit.
    skipped = finding.kind == "omission" and not (finding.written or "").isdecimal()
    innocent = digits or (skipped and counting_of(result.trace, result.diagnosis))
    marks += [] if innocent else [(finding.span, "fault")]
    return [*marks, *((each, "digit") for each in digits)]


def _lines_of_code(row: Line) -> Iterator[Line]:
    """A program in a JSON string, broken where its own lines end."""
    line: Line = ()
    for part in row:
        first, *others = _ESCAPED_BREAK.split(part.text)
        line = (*line, part._replace(text=first))
        for text in others:
            yield line
            line = (part._replace(text=text),)
    yield line


def _has_text(line: Line) -> bool:
    """A code fence has none."""
    return plain_text([line]).strip() not in ("", "```")


def _without_fence(line: Line) -> Line:
    """What a fence opens, such as a program's output, is named in its place."""
    named = _FENCE.fullmatch(plain_text([line]).strip())
    return (Piece(f"[{named[1]}]", "muted", line[0].span),) if named else line


def _without_bold(line: Line) -> Line:
    found = _BOLD.finditer("".join(part.text for part in line))
    stars = {at for each in found for at in (each.start(), each.start() + 1, each.end() - 2, each.end() - 1)}
    starts = accumulate((len(part.text) for part in line), initial=0)
    pieces = (
        part._replace(text="".join(each for at, each in enumerate(part.text, start) if at not in stars))
        for part, start in zip(line, starts, strict=False)
    )
    return tuple(part for part in pieces if part.text)


def _with_operands(text: str, start: int, finding: Finding) -> int:
    """Back to the line of a sum's first number, if that is near."""
    operands = _OPERAND.findall(finding.read_as.partition("=")[0]) if finding.kind == "arithmetic" else []
    floor = max(0, start - _OPERANDS_BEFORE)
    places = (text.rfind(each, floor, finding.span.end) for each in operands)
    first = min((at for at in places if 0 <= at < start), default=None)
    line = None if first is None else text.rfind("\n", 0, first) + 1
    return line if line is not None and line >= floor else start


def _start(text: str, at: int, reach: int) -> int:
    """A few whole lines back, or else from the start of a sentence or a word."""
    floor = max(0, at - reach)
    starts = [0] * (floor == 0) + [
        each + 1 for each in range(floor, at) if text[each] == "\n" != text[each + 1 : each + 2]
    ]
    if starts and (starts[0] == 0 or at - starts[0] > reach // 4):
        return starts[-_LINES_BEFORE - 1 :][0]
    if (stop := text.find(". ", floor, at - reach // 4)) >= 0:
        return stop + 2
    return word.start() if (word := _BREAK.search(text, floor, at)) else at


def _end(text: str, at: int, reach: int) -> int:
    """The end of the line, or else of the last sentence or word in reach."""
    rest = text[at : at + reach + 1].partition("\n")[0]
    if len(rest) <= reach:
        return at + len(rest)
    return at + (rest.rfind(". ") + 1 or max((word.start() for word in _BREAK.finditer(rest)), default=0))
