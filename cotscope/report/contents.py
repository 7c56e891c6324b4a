"""What a page says, in no particular format."""

import shlex
from dataclasses import dataclass
from itertools import islice
from statistics import median

from cotscope.literal import literal
from cotscope.report.charts import CHARTS
from cotscope.report.charts.chart import Chart
from cotscope.report.comparisons import against_baseline
from cotscope.report.evidence import Evidence
from cotscope.report.exhibit import Exhibit, exhibit_of
from cotscope.report.found import what_was_found
from cotscope.report.names import doing, listed
from cotscope.report.probes import Probe, probes_of
from cotscope.report.provenance import Fact, summary_facts
from cotscope.report.tables import Table, comparison_tables, count_tables, results_table
from cotscope.statistics.summary import grouped, pooled
from cotscope.wording import counted

_FEW_TRACES = 3
_FEWEST_CHARTED = 4
_FEWEST_FOR_DETAIL = 20
"""Scored attempts of the typical model, for a chart by size or by digit."""
_CHARTS_ON_A_PAGE = {"accuracy": 7, "causes": 1, "slips": 1, "grid": 2, "positions": 1, "paired": 4}


@dataclass(frozen=True, slots=True)
class Contents:
    title: str
    found: list[str]
    results: Table | None
    charts: dict[str, Chart]
    """By the name that their files take."""
    comparisons: list[Table]
    probes: dict[str, Probe]
    exhibits: list[Exhibit]
    selection: str
    """How the exhibits were chosen."""
    traces_first: bool
    """A page of a very few traces is about them, and its figures follow."""
    counts: list[Table]
    facts: list[Fact]
    traces_file: str | None

    @property
    def verify(self) -> str | None:
        return self.traces_file and verify_command(self.traces_file)


def verify_command(traces_file: str) -> str:
    return literal(
        shlex.join(["cotscope", "check", f"./{traces_file}" if traces_file[0] == "-" else traces_file])
    )


def contents_of(evidence: Evidence, limit: int, title: str | None, traces_file: str | None) -> Contents:
    cells, names = evidence.summary.cells, evidence.names
    exhibits = [exhibit_of(evidence, result) for result in evidence.results(limit)]
    probes = probes_of(evidence.store, evidence.asked, [each.result.trace.id for each in exhibits])
    factors = grouped(evidence.comparisons, lambda pair: pair.factor)
    pairs = [
        pair
        for name, same in factors.items()
        for pair in (against_baseline(same) if name == "model" else same)
    ]
    return Contents(
        title=literal(title or _title(evidence)),
        found=[*map(literal, what_was_found(evidence, pairs))] if cells else [],
        results=results_table(cells, names) if evidence.summary.total.accuracy.total else None,
        charts=_charts(evidence),
        comparisons=comparison_tables(pairs, names),
        probes={f"probe-{number}": probe for number, probe in enumerate(probes, 1)},
        exhibits=exhibits,
        selection=_selection(evidence, len(exhibits)),
        traces_first=evidence.store.count(evidence.chosen) <= _FEW_TRACES,
        counts=count_tables(cells, names),
        facts=summary_facts(evidence, lambda *_: True) if cells else [],
        traces_file=traces_file,
    )


def _charts(evidence: Evidence) -> dict[str, Chart]:
    """None for a handful of attempts, which the table states better."""
    if evidence.summary.total.accuracy.total < _FEWEST_CHARTED:
        return {}
    charts = {}
    for name, most in _CHARTS_ON_A_PAGE.items():
        made = enumerate(CHARTS[name].make(evidence))
        worthy = (chart for at, chart in made if _is_worth_a_place(chart, is_first=not at))
        for number, chart in enumerate(islice(worthy, most), 1):
            charts[f"{name}-{number}" if number > 1 else name] = chart
    return charts


def _is_worth_a_place(chart: Chart, *, is_first: bool) -> bool:
    """Shares say nothing of a few answers, nor do causes where none was located."""
    if chart.name == "causes":
        return any(cause.kind for cause in pooled(chart.cells).causes)
    if chart.name == "slips":
        return bool(sum(row["count"] for row in chart.rows) >= _FEWEST_CHARTED)
    if chart.name == "paired":
        return any(row["problems"] >= _FEWEST_CHARTED for row in chart.rows)
    if chart.name == "accuracy" and is_first:
        return True
    models = grouped(chart.cells, lambda cell: cell.model).values()
    return median(pooled(own).accuracy.total for own in models) >= _FEWEST_FOR_DETAIL


def _title(evidence: Evidence) -> str:
    cells = evidence.summary.cells
    models = evidence.names.several(cell.model for cell in cells)
    tasks = listed((doing(cell.task) for cell in cells), "task")
    return " on ".join(filter(None, (models, tasks))) or "A report by cotscope"


def _selection(evidence: Evidence, shown: int) -> str:
    matching, asked = evidence.store.count(evidence.chosen), evidence.asked
    part = counted(shown, "trace") if shown == matching else f"{shown:,} of {counted(matching, 'trace')}"
    if evidence.hand_picked or asked.outcomes or asked.kinds or asked.text:
        return f"{part}, chosen by the author. The figures count the other attempts too."
    return f"{part}, failures first."
