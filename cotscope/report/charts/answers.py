"""The answers that one long trace passed through."""

import json
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import accumulate, pairwise
from typing import NamedTuple

from cotscope.literal import literal
from cotscope.render.palette import LIGHT
from cotscope.report.charts import frames
from cotscope.report.charts.chart import Chart
from cotscope.report.evidence import Evidence
from cotscope.report.lettering import ADVANCE, measure
from cotscope.report.names import Names
from cotscope.report.question import question_of
from cotscope.report.sheet import LABEL, SMALL, Sheet
from cotscope.report.style import GREY, INK, MUTED, RULE
from cotscope.result import Result
from cotscope.trace import Span, Trace
from cotscope.wording import counted

_MARKS = {True: ("Right", LIGHT["right"]), False: ("Wrong", LIGHT["fault"]), None: ("", MUTED)}
_LONGEST_QUESTION = 260


class _Stop(NamedTuple):
    characters: int
    role: str
    answer: str
    right: bool | None


def answers_charts(evidence: Evidence) -> Iterator[Chart]:
    """Of the chosen trace that reached the most different answers."""

    def variety(line: str) -> tuple[int, int]:
        reached = [each["answer"] for each in json.loads(line)["attempts"] if each["answer"]]
        return len(set(reached)), len(reached)

    line = max(evidence.store.json_lines(evidence.chosen), key=variety)
    if chart := answers_chart(Result.of(evidence.store.get(json.loads(line)["id"])), evidence.names):
        yield chart


def answers_chart(result: Result, names: Names) -> Chart | None:
    trace, diagnosis = result.trace, result.diagnosis
    if sum(each.answer is not None for each in diagnosis.attempts) < 2:
        return None
    starts, length = _starts(trace)

    def offset(span: Span) -> int:
        return starts[span.message, span.field] + span.end

    final = diagnosis.answer_span
    stops = [
        _Stop(offset(span), each.role, each.answer, each.right)
        for each in diagnosis.attempts
        for span in [each.answer_span or each.span]
        if each.answer is not None and not (final and span.overlaps(final))
    ]
    if final and diagnosis.answer is not None:
        right = {"correct": True, "wrong": False}.get(diagnosis.outcome)
        stops.append(_Stop(offset(final), "final", diagnosis.answer, right))
    rows = {stop.answer: stop.right for stop in stops}
    if diagnosis.expected is not None and not any(rows.values()):
        rows[diagnosis.expected] = True
    root = offset(diagnosis.root.span) if diagnosis.root else None
    return Chart(
        "answers",
        f"{names.among([trace.model]).model(trace.model) or 'The model'} {_what_happened(stops)}",
        f"The question: {question_of(result, None, _LONGEST_QUESTION)}",
        "Each dot is an answer that the model reached, or checked again, in the course of one reply.",
        partial(_draw, stops, rows, length, root),
        f"In order: {', '.join(literal(stop.answer) for stop in stops)}.",
        [{"trace": trace.id, **stop._asdict()} for stop in stops],
        exhibit=result,
    )


def _draw(
    stops: Sequence[_Stop], rows: Mapping[str, bool | None], length: int, root: int | None, sheet: Sheet
) -> None:
    top = sheet.depth
    sheet.skip(12 if root else 0)
    left, heights = _draw_rows(sheet, rows)
    frame = frames.Frame(left, top, sheet.right - left - 8, sheet.depth - top)
    if root:
        x, label = frame.x(root / length), "first mistake that led to the answer"
        sheet.line([(x, top), (x, frame.bottom)], LIGHT["fault"], 0.7, ls=(0, (2, 2)))
        start = x + 4 if x + 4 + measure(label, SMALL) < sheet.right else x - 4 - measure(label, SMALL)
        sheet.text(start, top + 5, label, SMALL, LIGHT["fault"])
    places = [(frame.x(stop.characters / length), heights[stop.answer]) for stop in stops]
    for (x, y), (next_x, next_y) in pairwise(places):
        sheet.line([(x, y), (next_x, y), (next_x, next_y)], GREY, 1.3)
    for (x, y), stop in zip(places, stops, strict=True):
        final = stop.role == "final"
        sheet.dot((x, y), _MARKS[stop.right][1], 8 if final else 5.5, "s" if final else "o")
        if final:
            # A line that comes up from below would strike it through.
            is_crossed = any(level > y and after > x - 52 for (_, level), (after, _) in pairwise(places))
            sheet.text(
                max(x + 4, left + 48),
                y + (-11 if is_crossed else 11),
                "final answer",
                SMALL,
                INK,
                align="right",
            )
    for answer in rows.keys() - {stop.answer for stop in stops}:
        sheet.text(left, heights[answer] - 7, "the right answer, never reached", SMALL, LIGHT["right"])
    sheet.line([frame.at(0, 0), (sheet.right, frame.bottom)], MUTED, 0.5)
    frames.x_ticks(
        sheet,
        frame,
        {tick / length: f"{tick:,}" for tick in frames.round_numbers(0, length, int(frame.width / 50))},
    )
    sheet.skip(18)
    frames.axis_title(sheet, "How far into its reply the model was, in characters")


def _draw_rows(sheet: Sheet, rows: Mapping[str, bool | None]) -> tuple[float, dict[str, float]]:
    """Each answer in full, the right one first. Gives where the lines start, and the height of each."""
    across = min(max(len(literal(answer)) for answer in rows), int(sheet.room * 0.42 / LABEL / ADVANCE))
    left, heights = sheet.margin + across * LABEL * ADVANCE + 44, {}
    for answer, right in sorted(rows.items(), key=lambda row: not row[1]):
        (sign, colour), text = _MARKS[right], literal(answer)
        sheet.skip(18 if len(rows) <= 6 else 6)
        heights[answer] = sheet.depth + 6
        sheet.text(sheet.margin, heights[answer], sign, LABEL, colour, "semibold")
        sheet.line([(left, heights[answer]), (sheet.right, heights[answer])], RULE)
        for start in range(0, len(text), across):
            sheet.text(
                left - 10,
                sheet.depth + 6,
                text[start : start + across],
                LABEL,
                colour,
                align="right",
                mono=True,
            )
            sheet.skip(12)
    sheet.skip(14)
    return left, heights


def _what_happened(stops: Sequence[_Stop]) -> str:
    passed, last = len({stop.answer for stop in stops}), stops[-1].right
    if last is False and any(stop.right for stop in stops):
        return "reached the right answer, then gave it up"
    if passed == 1:
        return f"reached the same {'wrong ' * (last is False)}answer {len(stops):,} times"
    if last:
        return f"passed through {counted(passed - 1, 'other answer')} before ending on the right one"
    return f"passed through {passed:,} answers" + ", none of them right" * all(
        s.right is False for s in stops
    )


def _starts(trace: Trace) -> tuple[dict[tuple[int, str], int], int]:
    """Where each field starts within all that the model wrote, and the length of that."""
    lengths = {
        (index, field): len(message.text(field)) * (message.role == "assistant" and not message.example)
        for index, message in enumerate(trace.messages)
        for field in ("reasoning", "content", *(f"tool_calls.{at}" for at in range(len(message.tool_calls))))
    }
    *starts, length = accumulate(lengths.values(), initial=0)
    return dict(zip(lengths, starts, strict=True)), length
