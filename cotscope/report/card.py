"""One failure as an image."""

from collections.abc import Sequence

from cotscope.render.excerpt import Excerpt, FindingExcerpt
from cotscope.render.layout import heading_lines
from cotscope.render.lines import Line, spaced, underline, wrap
from cotscope.render.words import counted
from cotscope.report.figures import MUTED, house_style
from cotscope.report.provenance import Fact
from cotscope.report.sheet import Sheet, columns_at
from cotscope.store import Annotation

_COLUMNS = (56, 64, 76)
"""The fewest that hold the drawing give the largest digits. The last holds sixty and their label."""
_HEADING_POINTS = 8.5


def leading_finding(excerpt: Excerpt) -> FindingExcerpt | None:
    """A fault that did not cause a wrong answer must not stand as its explanation."""
    return excerpt.root or (None if excerpt.outcome == "wrong" else next(iter(excerpt.findings), None))


def headline(excerpt: Excerpt) -> str:
    finding = leading_finding(excerpt)
    return f"{finding.kind.capitalize()}: {finding.sentence}" if finding else excerpt.verdict


def card_image(excerpt: Excerpt, facts: Sequence[Fact], annotation: Annotation, suffix: str) -> bytes:
    finding = leading_finding(excerpt)
    with house_style():
        sheet = Sheet()
        sheet.lines(heading_lines(excerpt, columns_at(_HEADING_POINTS)), _HEADING_POINTS)
        sheet.skip(6)
        sheet.prose(headline(excerpt), 13.5, "bold")
        sheet.skip(7)
        if widest := _drawing(excerpt, finding, _COLUMNS[-1]):
            columns = next(each for each in _COLUMNS if len(_drawing(excerpt, finding, each)) == len(widest))
            sheet.panel(_drawing(excerpt, finding, columns), columns)
            sheet.skip(9)
        sheet.prose(" ".join(_remarks(excerpt, finding)), 10)
        disputes = (f"The author disputes a finding here: {each.reason}" for each in annotation.disputes)
        # The table of facts says whether the call was forced.
        caveats = [each for each in excerpt.caveats if not each.startswith("The tool call was forced")]
        if caveat := " ".join((*caveats, *excerpt.notes, *disputes)):
            sheet.skip(3)
            sheet.prose(caveat, 8, colour=MUTED)
        sheet.facts(facts)
        return sheet.image(suffix)


def _drawing(excerpt: Excerpt, finding: FindingExcerpt | None, columns: int) -> list[Line]:
    diff, context = (finding.diff, finding.context) if finding else (excerpt.answer, ())
    return spaced(
        [row for line in wrap(context, columns) for row in (line, underline(line)) if row],
        diff.lines(columns) if diff else [],
        wrap(excerpt.path, columns) if excerpt.path else [],
    )


def _remarks(excerpt: Excerpt, finding: FindingExcerpt | None) -> list[str]:
    others = len(excerpt.findings) - bool(finding)
    also = [f"The trace holds {counted(others, 'other fault' if finding else 'fault')}."] if others else []
    if finding is None:
        return [excerpt.answer_confidence, *also]
    return [*finding.remarks, *([] if finding is excerpt.root else [excerpt.verdict]), *also]
