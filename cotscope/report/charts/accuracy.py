"""Accuracy: by size as lines where sizes vary, and otherwise as bars or a table."""

from collections.abc import Iterator

from cotscope.report.charts import subjects
from cotscope.report.charts.chart import Chart
from cotscope.report.charts.curves import curves_chart
from cotscope.report.charts.scores import scores_chart
from cotscope.report.evidence import Evidence
from cotscope.statistics.summary import grouped


def accuracy_charts(evidence: Evidence) -> Iterator[Chart]:
    """A chart of everything comes first. Lines are drawn for one task, or for one model."""
    cells, names = evidence.summary.cells, evidence.names
    scored = [cell for cell in cells if cell.measures.accuracy.total]
    tasks = grouped(scored, lambda cell: cell.task)
    swept = {task: lined for task, same in tasks.items() if (lined := subjects.swept(same))}
    together = len(tasks) == 1 or len({cell.model for cell in scored}) == 1
    if scored and not (together and len(swept) == len(tasks) <= subjects.MOST_PANELS):
        yield scores_chart(cells, names)
    if swept and together:
        lined = [cell for same in list(swept.values())[: subjects.MOST_PANELS] for cell in same]
        yield curves_chart(lined, [cell for cell in cells if cell.task in swept], names)
    elif swept:
        for task, lined in swept.items():
            yield curves_chart(lined, [cell for cell in cells if cell.task == task], names)
