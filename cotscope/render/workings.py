"""A count or a sum in columns, drawn as it would be on paper."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, groupby, zip_longest

from cotscope.analysis.workings import Column, ColumnWork, Counting, Item, columns_of, counting_of
from cotscope.finding import Finding
from cotscope.render.lines import BLANK, Line, Piece, indent, paragraph, piece, spaced, width_of
from cotscope.render.palette import Tone
from cotscope.result import Result

_OF_A_COUNT = ("miscount", "omission", "repetition")
_MOST_CHARACTERS = 900
_SLIPS = {"missed": "^ missed", "invented": "^ counted wrongly"}
_PLACES = ("units", "tens", "hundreds", "thousands")


def working_lines(result: Result, finding: Finding | None, width: int) -> list[Line]:
    """Of the finding, or of a wrong answer that has none. Empty where it is neither a count nor a column."""
    trace, diagnosis = result.trace, result.diagnosis
    if counting := counting_behind(result, finding):
        return _count(counting, width)
    if finding and (work := columns_of(trace, diagnosis)):
        for at, column in enumerate(work.columns):
            if column.span and column.span.overlaps(finding.span):
                return _columns(work, at, width, with_carries=finding.kind == "carry")
        sole_cause = finding.root and finding.mends_answer
        return _answer_in_columns(result, work, width) if sole_cause else []
    guessed = not finding and any(each.kind == "carry" for each in diagnosis.explanations[:1])
    return _answer_in_columns(result, _bare_sum(result), width) if guessed else []


def counting_behind(result: Result, finding: Finding | None) -> Counting | None:
    """None where the fault is not one of counting, or the text is too long to draw."""
    miscounted = finding.kind in _OF_A_COUNT if finding else result.diagnosis.outcome == "wrong"
    counting = counting_of(result.trace, result.diagnosis) if miscounted else None
    length = sum(len(item.text) + len(counting.separator) for item in counting.items) if counting else 0
    return counting if length <= _MOST_CHARACTERS else None


def _bare_sum(result: Result) -> ColumnWork | None:
    problem, truth = result.trace.problem, result.diagnosis.expected or ""
    operands = problem.operands if problem and problem.family == "add" else ()
    if len(operands) != 2 or not "".join((*operands, truth)).isdecimal():
        return None
    places = zip_longest(*(map(int, each[::-1]) for each in (*operands, truth)), fillvalue=0)
    return ColumnWork("+", operands, tuple(Column((true - a - b) % 10, true) for a, b, true in places))


def _answer_in_columns(result: Result, work: ColumnWork | None, width: int) -> list[Line]:
    """The final answer under the true sum, pointing at the lowest column that is wrong."""
    answer, truth = result.diagnosis.answer or "", result.diagnosis.expected
    if not (work and answer.isdecimal() and len(answer) == len(work.columns)):
        return []
    if answer == truth or truth != "".join(str(each.digit) for each in reversed(work.columns)):
        return []
    digits = zip(work.columns, map(int, reversed(answer)), strict=True)
    columns = tuple(Column(each.carry_in, each.digit, None, written) for each, written in digits)
    lowest = next(at for at, each in enumerate(columns) if each.digit != each.written_digit)
    return _columns(replace(work, columns=columns), lowest, width, "answer")


def _count(counting: Counting, width: int) -> list[Line]:
    """Each item that counts has its number."""
    items = counting.items
    numbered = list(zip(items, accumulate(int(item.counts) for item in items), strict=True))
    total = numbered[-1][1] if numbered else 0
    is_one_word = all(item.text != " " for item in items)
    gap = counting.separator or " " * (len(str(total)) if is_one_word else 2 * len(items) <= width)
    lines: list[Line] = []
    rows = list(_rows(numbered, len(gap), width - 2))
    # Under a row of numbers, a slip's label would seem to belong to the next line.
    is_crowded = len(rows) > 1 and any(item.slip for item in items)
    for row in rows:
        text: list[Piece] = []
        counted: list[tuple[int, str]] = []
        slipped: list[tuple[int, str]] = []
        previous = None
        for item, number in row:
            column = width_of(tuple(text))
            text += [piece(item.text, _tone(item)), Piece(gap)]
            counted += [(column, str(number))] * item.counts
            if item.slip and not item.slip == previous == "invented":
                slipped.append((column, _SLIPS[item.slip]))
            previous = item.slip
        numbers, slips = _beneath(counted, "source", width), _beneath(slipped, "fault", width)
        if is_crowded:
            lines = spaced(lines, [*reversed(numbers), _joined(text), *slips])
        else:
            lines += [_joined(text), *numbers, *slips]
    said = f'"{counting.target}" appears {total:,} times'
    return spaced(lines, paragraph(said.replace(" 1 times", " once"), width, "source"))


def _beneath(labels: Sequence[tuple[int, str]], tone: Tone, width: int) -> list[Line]:
    """Each label at its column, in the first row that has room for it."""
    rows: list[str] = []
    for column, text in labels:
        # At the edge, a caret goes last, so that it still points at its item.
        is_turned = text.startswith("^ ") and column + len(text) > width
        label = f"{text[2:]} ^" if is_turned else text
        start = max(0, column + 1 - len(label)) if is_turned else min(column, width - len(label))
        at = next((at for at, row in enumerate(rows) if len(row) < start), len(rows))
        rows[at : at + 1] = ["".join(rows[at : at + 1]).ljust(start) + label]
    return [(Piece(row, tone),) for row in rows]


def _tone(item: Item) -> Tone:
    if item.slip:
        return "digit" if item.slip == "missed" else "fault"
    return "source" if item.counts else "plain"


def _rows(numbered: Sequence[tuple[Item, int]], gap: int, width: int) -> Iterator[Sequence[tuple[Item, int]]]:
    """Broken after a space where there is one."""
    start = used = space = 0
    for at, (item, _) in enumerate(numbered):
        used += width_of((piece(item.text),)) + gap
        if used > width + gap and at > start:
            end = space if space > start else at
            yield numbered[start:end]
            start, used = end, sum(width_of((piece(each.text),)) + gap for each, _ in numbered[end : at + 1])
        space = at + 1 if item.text == " " else space
    yield numbered[start:]


def _columns(
    work: ColumnWork, faulty: int, width: int, written: str = "digits", *, with_carries: bool = False
) -> list[Line]:
    """The true sum above the model's digits. Its carries are drawn only where they are at fault."""
    columns, places = work.columns, range(len(work.columns))
    carries, result = ("carries", "sum") if work.sign == "+" else ("borrows", "result")

    def true(digits: Sequence[str]) -> list[Piece]:
        return [
            Piece(digits[at], "source" if at == faulty and digits[at] != " " else "plain") for at in places
        ]

    def against(given: int | None, due: int, at: int, blank: str = "") -> Piece:
        if given is None or given == due:
            return Piece(" " if given is None or str(given) == blank else str(given))
        return Piece(str(given)[-1], "digit" if at == faulty else "fault")

    used = [against(each.written_carry_in, each.carry_in, at, "0") for at, each in enumerate(columns)]
    rows = [
        *[(f"correct {carries}", true([str(each.carry_in or " ") for each in columns]))]
        * (with_carries or any(each.carry_in for each in columns)),
        *[(f"model's {carries}", used)] * with_carries,
        *(
            (work.sign * bool(index), true(operand[::-1].ljust(len(columns))))
            for index, operand in enumerate(work.operands)
        ),
        (f"correct {result}", true([str(each.digit) for each in columns])),
        (
            f"model's {written}",
            [against(each.written_digit, each.digit, at) for at, each in enumerate(columns)],
        ),
    ]
    margin = max(len(label) for label, _ in rows) + 2
    gap = " " * (margin + 2 * len(columns) <= width)
    across = max(1, (width - margin) // (1 + len(gap)))
    # Of a very long sum, the stretch around the fault.
    low = max(0, min(faulty - across // 2, len(columns) - across))
    shown = places[low : low + across][::-1]
    lines: list[Line] = [
        (
            Piece(f"{label}  ".rjust(margin), "muted"),
            *_joined([p for at in shown for p in (row[at], Piece(gap))]),
        )
        for label, row in rows
    ]
    rule = (Piece(" " * margin + "─" * (len(shown) * (1 + len(gap)) - len(gap)), "muted"),)
    pointer = _pointer(margin + shown.index(faulty) * (1 + len(gap)), _true_column(work, faulty), width)
    part = f"Columns {shown[-1] + 1} to {shown[0] + 1} of {len(columns)}, from the right, are shown."
    top = len(lines) - len(work.operands) - 2
    note = paragraph(part * (shown != places[::-1]), width, "muted")
    return [*lines[:top], *[BLANK] * bool(top), *lines[top:-2], rule, *lines[-2:], *pointer, *note]


def _pointer(column: int, caption: str, width: int) -> list[Line]:
    """The caption is the true column, so it has the colour of what is right."""
    if column + len(caption) + 2 <= width:
        return [(Piece(f"{' ' * column}^ {caption}", "source"),)]
    start = max(0, min(column, width - len(caption)))
    return [(Piece(f"{' ' * column}^", "source"),), *indent(paragraph(caption, width, "source"), start)]


def _true_column(work: ColumnWork, at: int) -> str:
    name, column = _PLACES[at] if at < len(_PLACES) else f"column {at + 1} from the right", work.columns[at]
    digits = [operand[::-1][at] for operand in work.operands if at < len(operand)]
    if work.sign != "+" or not digits:
        return f"{name}: should be {column.digit}"
    terms = [*digits, *[f"{column.carry_in} carried"] * bool(column.carry_in)]
    total = sum(map(int, digits)) + column.carry_in
    return f"{name}: {' + '.join(terms)} = {total}" + f", so {column.digit}" * (total > 9)


def _joined(pieces: Sequence[Piece]) -> Line:
    runs = groupby(pieces, lambda part: part.tone)
    return tuple(Piece("".join(part.text for part in run), tone) for tone, run in runs)
