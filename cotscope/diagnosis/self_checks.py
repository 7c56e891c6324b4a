"""Where the model went back over its work, and what came of it. The values decide, not the word `wait`."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence

from cotscope.diagnosis.claimed import reading_order
from cotscope.finding import Finding, SelfCheck, Step
from cotscope.read import cues
from cotscope.read.tokens import Passage
from cotscope.trace import Span

_Place = tuple[int, int, int]


def self_checks(
    passages: Sequence[Passage],
    steps: Sequence[Step],
    findings: Sequence[Finding],
    corrections: Sequence[Span],
    expected: str | None,
) -> tuple[SelfCheck, ...]:
    stretches = [stretch for passage in passages if steps for stretch in _stretches(passage)]
    if not stretches:
        return ()
    places = [reading_order(step.span) for step in steps]
    caught = sorted(corrections, key=reading_order)
    standing = next((reading_order(finding.span) for finding in findings if not finding.corrected), None)
    first_right: dict[str | None, _Place] = {}
    for step, place in zip(steps, places, strict=True):
        if step.verdict == "right" and step.written:
            first_right.setdefault(step.written, place)
    root = next((finding for finding in findings if finding.root), None)
    checks = []
    for stretch in stretches:
        start = reading_order(stretch)
        end = (*start[:2], stretch.end)
        inside = steps[bisect_left(places, start) : bisect_left(places, end)]
        mended = caught[
            bisect_left(caught, start, key=reading_order) : bisect_left(caught, end, key=reading_order)
        ]
        if places[0] >= start or not (inside or mended):
            continue
        span = Span(
            stretch.message, stretch.field, stretch.start, (mended[0] if mended else inside[-1].span).end
        )
        faulty = [step for step in inside if step.verdict == "fault"]
        if mended:
            checks.append(SelfCheck(span, "caught"))
        elif any(
            first_right.get(value, end) < start for step in faulty for value in _lost(step, root, expected)
        ):
            checks.append(SelfCheck(span, "broke"))
        elif standing is not None and standing < start:
            checks.append(SelfCheck(span, "missed"))
        elif not faulty:
            checks.append(SelfCheck(span, "confirmed"))
    return tuple(checks)


def _lost(step: Step, root: Finding | None, expected: str | None) -> tuple[str | None, ...]:
    """The right values that a faulty step gives up: its own, and the answer if it is the root."""
    return (step.correct, expected) if root and root.span.overlaps(step.span) else (step.correct,)


def _stretches(passage: Passage) -> Iterator[Span]:
    """From each cue to the next. Cues with no number between them open one check."""
    start, has_number = None, False
    for token in passage.tokens:
        if token.text in cues.CHECKING:
            if start is not None and has_number:
                yield Span(passage.message, passage.field, start, token.start)
            start = token.start if has_number or start is None else start
            has_number = False
        elif start is not None and token.value is not None:
            has_number = True
    if start is not None:
        yield Span(passage.message, passage.field, start, len(passage.text))
