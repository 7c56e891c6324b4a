"""How many wrong answers with no faulty step one slip would give exactly, beside what chance would."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

from cotscope.render.palette import LIGHT
from cotscope.report.charts import subjects
from cotscope.report.charts.chart import Chart
from cotscope.report.charts.frames import Frame
from cotscope.report.charts.subjects import FEWEST_FOR_A_RATE, MOST_PANELS
from cotscope.report.charts.table import Heading, cells_of, share_bar
from cotscope.report.evidence import Evidence
from cotscope.report.lettering import measure
from cotscope.report.names import Names, capitalised, sentences
from cotscope.report.sheet import LABEL, Sheet
from cotscope.report.style import GREY, MUTED
from cotscope.statistics.intervals import Rate, percent
from cotscope.statistics.measures import Measures
from cotscope.statistics.summary import Cell, grouped, pooled
from cotscope.wording import counted

_SLIPS = {
    "misread": "misreading a number",
    "carry": "getting a carry wrong",
    "digits": "losing or moving a digit",
    "rounding": "rounding the answer",
    "sign": "losing a minus sign",
    "term": "skipping or repeating a term",
    "partial-product": "mishandling a partial product",
    "operation": "doing the wrong operation",
    "echo": "repeating a number from the question",
    "doubled-letter": "counting a double letter once",
    "neighbour": "counting the wrong letter or digit",
    "round-number": "rounding a count to the nearest ten",
}
_KEY = (("Wrong answers that match exactly", LIGHT["hypothesis"]), ("Expected by chance", GREY))


class Fit(NamedTuple):
    model: str | None
    kind: str
    rate: Rate
    chance: float

    @property
    def beats_chance(self) -> bool:
        return self.rate.count > 1 and self.rate.interval[0] > self.chance

    @property
    def excess(self) -> float:
        return self.rate.count - self.chance * self.rate.total


def slip_name(kind: str) -> str:
    """For a reader who does not know the kinds."""
    return _SLIPS.get(kind, kind)


def slips_charts(evidence: Evidence) -> Iterator[Chart]:
    """Every slip of one model, or else a chart for each task and slip, those furthest beyond chance first."""
    cells = evidence.summary.cells
    models = grouped(cells, lambda cell: cell.model)
    if len(models) == 1:
        if fits := fits_of(cells[0].model, pooled(cells)):
            yield _chart(fits, cells, cells, evidence.names)
        return
    found = []
    # A task at a time: a gap between tasks would otherwise pass for one between models.
    tasks = grouped((cell for cell in cells if cell.measures.explanations), lambda cell: cell.task).values()
    for open_to, each in ((same, each) for same in tasks for each in pooled(same).explanations):
        kept = subjects.by_model(open_to, MOST_PANELS)
        fits = [fit for model, own in kept.items() if (fit := _fit(model, pooled(own), each.kind))]
        # A share of a handful of answers would be the loudest mark and the weakest.
        fits = [fit for fit in fits if fit.rate.total >= FEWEST_FOR_A_RATE] or fits
        if any(fit.rate.count for fit in fits):
            shown = [cell for fit in fits for cell in kept[fit.model]]
            found.append(
                (sorted(fits, key=lambda fit: (not fit.beats_chance, -fit.rate.share)), shown, open_to)
            )
    for fits, shown, open_to in sorted(found, key=lambda each: -sum(fit.excess for fit in each[0])):
        yield _chart(fits, shown, open_to, evidence.names)


def fits_of(model: str | None, measures: Measures) -> list[Fit]:
    """Each slip that fits an answer, the furthest beyond chance first."""
    fits = (_fit(model, measures, each.kind) for each in measures.explanations)
    return sorted(filter(None, fits), key=lambda fit: -fit.excess)


def _fit(model: str | None, measures: Measures, kind: str) -> Fit | None:
    answers = sum(each.traces for each in measures.explanations)
    fitting = sum(each.traces for each in measures.explanations if each.kind == kind)
    if kind == "shape" or not answers:
        return None
    odds = measures.odds(kind)
    return Fit(model, kind, Rate.of(fitting, answers), ((odds and odds.by_chance) or 0) / answers)


def _chart(fits: Sequence[Fit], shown: Sequence[Cell], cells: Sequence[Cell], names: Names) -> Chart:
    names, several = names.among(fit.model for fit in fits), len({fit.model for fit in fits}) > 1
    who, clear = subjects.who(shown, names), [fit for fit in fits if fit.beats_chance]
    total = pooled(shown)
    explained = sum(each.traces for each in total.explanations)
    answers = "unexplained wrong answers" if explained < total.outcomes["wrong"] else "wrong answers"
    if several:
        some, slip = subjects.some_of(len(clear), len(fits)), slip_name(fits[0].kind)
        title = f"For {some} {who}, wrong answers look like {slip} clearly more often than by chance"
        heads = [
            Heading(names.model(fit.model), MUTED, counted(fit.rate.total, "wrong answer")) for fit in fits
        ]
    else:
        title = f"No single mistake clearly matches {who}'s {answers} better than chance"
        if clear:
            slip, share = slip_name(clear[0].kind), percent(clear[0].rate.share)
            title = (
                f"{share} of {who}'s {answers} look like {slip}; by chance, {percent(clear[0].chance)} would"
            )
        heads = [Heading(capitalised(slip_name(fit.kind))) for fit in fits]
    return Chart(
        "slips",
        title,
        subjects.described(
            f"share of {answers if several else f'its {explained:,} {answers}'} that are exactly what "
            f"{'this' if several or len(fits) == 1 else 'each'} mistake would give",
            shown,
        ),
        sentences(
            "No written step shows the mistake, so a match does not prove it.",
            "Chance is how often a random error of similar size would match.",
            subjects.caveats(shown, cells, paired=False),
        ),
        partial(_draw, heads, fits),
        "; ".join(
            f"{head.text}: {fit.rate.count:,} of {counted(fit.rate.total, 'wrong answer')}, "
            f"{percent(fit.chance)} by chance"
            for head, fit in zip(heads, fits, strict=True)
        )
        + ".",
        [
            {"model": fit.model, "slip": fit.kind}
            | subjects.estimate(fit.rate)
            | {"share_by_chance": round(fit.chance, 6)}
            for fit in fits
        ],
        shown,
    )


def _draw(heads: Sequence[Heading], fits: Sequence[Fit], sheet: Sheet) -> None:
    x = sheet.margin
    for text, colour in _KEY:
        sheet.box((x, sheet.depth + 2), 12, 8, colour, 0.75)
        sheet.text(x + 16, sheet.depth + 6, text)
        x += measure(text, LABEL) + 32
    sheet.skip(14)
    height = 44 if len(fits) <= 4 else 29
    for cell, fit in zip(
        cells_of(sheet, heads, [Heading("")], (), height=height).values(), fits, strict=True
    ):
        depth = (height - 5) / 2
        for down, (share, (_, colour)) in enumerate(zip((fit.rate.share, fit.chance), _KEY, strict=True)):
            half = Frame(cell.left, cell.y(0.5) + (down - 1) * depth, cell.width, depth)
            share_bar(sheet, half, share, colour)
