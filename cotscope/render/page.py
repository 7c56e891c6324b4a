"""A whole trace, annotated: each finding is drawn under the line that it is about."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby

from cotscope.render.excerpt import Excerpt, excerpt_of
from cotscope.render.layout import answer_lines, caveat_lines, finding_lines, heading_lines, note_lines
from cotscope.render.lines import (
    BLANK,
    Line,
    Piece,
    hanging,
    indent,
    paragraph,
    piece,
    rule,
    spaced,
    underline,
    wrap,
)
from cotscope.render.palette import SIGNS, Tone
from cotscope.render.transcript import Block, TraceLine, transcript
from cotscope.render.words import counted, short_id
from cotscope.result import Result
from cotscope.store import Annotation, Filter, Row, Store
from cotscope.trace import Span, Trace

BAR = Piece("┃ ", "muted")
"""Down the side of a finding, to set cotscope's words apart from the model's."""

_LEGEND: dict[Tone, str] = {
    "fault": "✗ ^^^ fault",
    "source": "--- its source",
    "inherited": "~ inherits it",
    "doubt": "? doubt",
    "planted": "+++ planted",
    "right": "✓ right",
}
_SHORTEST_FOLD = 2
_CHILDREN_NAMED = 10


@dataclass(frozen=True, slots=True)
class Page:
    lines: list[Line]
    panels: Mapping[int, range]
    """The lines that draw each finding, by its index."""
    verdict: int
    """The line where the verdict starts."""

    def line_of(self, span: Span) -> int | None:
        """The first line that shows any of the span."""
        shown = (
            at
            for at, line in enumerate(self.lines)
            for part in line
            if part.span and part.span.overlaps(span)
        )
        return next(shown, None)


def stored_page(store: Store, result: Result, width: int, *, fold: bool = False) -> Page:
    children = store.rows(Filter(parent=result.trace.id), "oldest")
    return page_of(result, store.annotation(result.trace.id), children, width, fold=fold)


def page_of(
    result: Result, annotation: Annotation, children: Sequence[Row], width: int, *, fold: bool = False
) -> Page:
    excerpt, blocks = excerpt_of(result), transcript(result)
    lines = [
        *heading_lines(excerpt, width),
        *caveat_lines(excerpt, width),
        *paragraph(" · ".join(_facts(result.trace)), width, "muted"),
        *_annotation_lines(annotation, excerpt, width),
        *_children_lines(children, width),
    ]
    panels = {}
    for block in blocks:
        lines += [BLANK, rule(width, block.title)]
        for drawn, findings in _block_lines(block, result.diagnosis.answer_span, width, fold):
            lines += drawn
            for index in findings:
                panel = _panel(excerpt, index, annotation, width)
                panels[index] = range(len(lines), len(lines) + len(panel))
                lines += panel
    verdict = len(lines) + 1
    lines += [
        BLANK,
        rule(width, "verdict"),
        *spaced(_verdict_lines(result, excerpt, width), _legend(blocks, width)),
    ]
    return Page(lines, panels, verdict)


def work_lines(result: Result, width: int) -> list[Line]:
    """The model's turns and the tool's, marked and folded, without the prompt."""
    blocks = [each for each in transcript(result) if each.role in ("assistant", "tool") and not each.example]
    lines = []
    for block in blocks:
        lines.append(rule(width, block.title))
        for drawn, _ in _block_lines(block, result.diagnosis.answer_span, width, fold=True):
            lines += drawn
    return lines


def _facts(trace: Trace) -> Iterator[str]:
    problem, settings = trace.problem, trace.settings
    tokens = sum(exchange.output_tokens or 0 for exchange in trace.exchanges)
    milliseconds = sum(exchange.milliseconds or 0 for exchange in trace.exchanges)
    named = {
        "run": trace.run and short_id(trace.run),
        "size": problem and problem.size,
        **(problem.options if problem else {}),
        "problem": problem and problem.index,
        "repeat": trace.repeat or None,
        "seed": problem and problem.seed,
        "temperature": settings and settings.temperature,
        "effort": settings and settings.effort,
    }
    yield from (f"{name} {value}" for name, value in named.items() if value is not None)
    yield from filter(
        None,
        (
            trace.engine,
            trace.quantisation,
            counted(tokens, "token") if tokens else None,
            f"{milliseconds / 1000:,.1f} s" if milliseconds else None,
            trace.cost and f"${trace.cost}",
            trace.created_at and trace.created_at[:10],
        ),
    )


def _annotation_lines(annotation: Annotation, excerpt: Excerpt, width: int) -> list[Line]:
    lines: list[Line] = [(Piece("★ starred", "strong"),)] if annotation.starred else []
    for text in annotation.note.splitlines():
        lines += hanging(Piece("your note: ", "muted"), (piece(text),), width)
    current = {each.finding.span for each in excerpt.findings}
    for dispute in annotation.disputes:
        if dispute.span not in current:
            head = Piece("you disputed a finding that is no longer made: ", "muted")
            lines += wrap((head, piece(dispute.reason)), width)
    return lines


def _children_lines(children: Sequence[Row], width: int) -> list[Line]:
    if not children:
        return []
    named = [f"{short_id(row.id)} {row.outcome}" for row in children[:_CHILDREN_NAMED]]
    more = [f"and {len(children) - len(named):,} more"] if len(children) > len(named) else []
    return hanging(Piece("interventions on it: ", "muted"), (Piece(", ".join(named + more)),), width)


def _block_lines(
    block: Block, answer: Span | None, width: int, fold: bool
) -> Iterator[tuple[list[Line], tuple[int, ...]]]:
    """Drawn lines, each stretch with the findings that belong under it."""

    def hidden(line: TraceLine) -> bool:
        is_work = block.role in ("assistant", "system") or block.example
        return fold and is_work and line.foldable and not (answer and answer.overlaps(line.span))

    for folded, run in groupby(block.lines, hidden):
        lines = list(run)
        if folded and sum(bool(line.pieces) for line in lines) >= _SHORTEST_FOLD:
            yield _fold(lines, width), ()
        else:
            yield from ((_trace_line(line, width, block.example), line.findings) for line in lines)
    if not block.lines:
        yield [(Piece("  (nothing)", "muted"),)], ()
    if block.ending:
        yield indent(paragraph(f"[{block.ending}]", width - 2, "doubt")), ()


def _fold(lines: Sequence[TraceLine], width: int) -> list[Line]:
    right = sum(line.verdict == "right" for line in lines)
    checked = f"{right:,} checked and right" if right else "none checked"
    head = Piece("✓ ", "right") if right else Piece("  ")
    return hanging(head, (Piece(f"⋯ {counted(len(lines), 'line')} folded, {checked}", "muted"),), width)


def _trace_line(line: TraceLine, width: int, example: bool) -> list[Line]:
    pieces = tuple(part._replace(tone="muted") for part in line.pieces) if example else line.pieces
    lines: list[Line] = []
    for row in wrap(pieces, width - 2):
        tones = {"fault" if part.tone == "digit" else part.tone for part in row}
        sign = next((Piece(f"{SIGNS[tone]} ", tone) for tone in SIGNS if tone in tones), Piece("  "))
        lines.append((sign, *row))
        if marks := underline(row):
            lines += indent([marks])
    for remark in line.remarks:
        lines += indent(paragraph(remark, width - 2, "doubt"), BAR)
    return lines


def _panel(excerpt: Excerpt, index: int, annotation: Annotation, width: int) -> list[Line]:
    finding = excerpt.findings[index]
    disputes = [
        line
        for dispute in annotation.disputes
        if dispute.span == finding.finding.span
        for line in hanging(Piece("  you dispute this: ", "doubt"), (piece(dispute.reason),), width - 2)
    ]
    return [*indent(finding_lines(finding, width - 2, in_place=True) + disputes, BAR), BLANK]


def _verdict_lines(result: Result, excerpt: Excerpt, width: int) -> list[Line]:
    diagnosis, root = result.diagnosis, excerpt.root
    values = [] if excerpt.answer else [("expected  ", diagnosis.expected), ("  answer  ", diagnosis.answer)]
    stated = [
        line
        for label, value in values
        if value is not None
        for line in hanging(Piece(label, "muted"), (piece(value),), width - 2)
    ]
    cause = (Piece(f"{root.kind}: ", "fault"), Piece(root.sentence)) if root else ()
    return spaced(
        answer_lines(excerpt, width),
        indent(stated),
        wrap((Piece("Root cause, ", "strong"), *cause), width) if cause else [],
        note_lines(excerpt, width),
    )


def _legend(blocks: Sequence[Block], width: int) -> list[Line]:
    used = {part.tone for block in blocks for line in block.lines for part in line.pieces}
    used |= {line.verdict or "plain" for block in blocks for line in block.lines}
    return paragraph("   ".join(text for tone, text in _LEGEND.items() if tone in used), width, "muted")
