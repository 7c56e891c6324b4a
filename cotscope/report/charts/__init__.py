"""Every chart by name."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from cotscope.report.charts.accuracy import accuracy_charts
from cotscope.report.charts.answers import answers_charts
from cotscope.report.charts.bisect import bisect_charts
from cotscope.report.charts.causes import causes_charts
from cotscope.report.charts.chart import Chart
from cotscope.report.charts.grid import grid_charts
from cotscope.report.charts.paired import paired_charts
from cotscope.report.charts.positions import positions_charts
from cotscope.report.charts.slips import slips_charts
from cotscope.report.evidence import Evidence


class Maker(NamedTuple):
    make: Callable[[Evidence], Iterator[Chart]]
    """Gives every chart of its kind that the traces allow, the most telling first."""
    needs: str


CHARTS = {
    "accuracy": Maker(accuracy_charts, "attempts that could be scored"),
    "paired": Maker(paired_charts, "problems that were scored under two modes, models or runs"),
    "causes": Maker(causes_charts, "wrong answers"),
    "slips": Maker(slips_charts, "wrong answers with no faulty step that one slip would give exactly"),
    "grid": Maker(
        grid_charts,
        "products of several unequal lengths, or a model's ten answers of several digits over two sizes, "
        "some of them wrong",
    ),
    "positions": Maker(
        positions_charts, "a model's ten answers of several digits at one size, some of them wrong"
    ),
    "answers": Maker(answers_charts, "a trace that reached an answer at least twice"),
    "bisect": Maker(bisect_charts, "a trace that `cotscope bisect` was run on"),
}
