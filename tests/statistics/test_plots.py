import pytest

from cotscope.render.lines import plain_text
from cotscope.render.plots import Axis, bar, line_plot, sparkline, whisker


def test_a_line_plot():
    series = {"up": [(1, 0), (10, 1), (100, 2)], "flat": [(1, 2), (100, 2), (0, 1)]}
    drawn = plain_text(line_plot(series, 25, Axis("n", log=True), Axis("score"), height=3))
    assert drawn.replace("\N{NO-BREAK SPACE}", " ").splitlines() == [
        "score",
        "2 ┤■···················*",
        "1 ┤      ····●····",
        "0 ┤●·····",
        "  └┬─────────┬─────────┬",
        "   1        10       100",
        "           n (log scale)",
        "  ● up   ■ flat",
        "  * several",
    ]


@pytest.mark.parametrize("points", [[(5, 5)], [(1, 1), (2, 1)], [(1, 1e-9), (2, float("nan")), (3, 1e9)]])
def test_awkward_series_still_fit(points):
    lines = plain_text(line_plot({"a": points}, 40, Axis(), Axis(log=True))).splitlines()
    assert max(map(len, lines)) <= 40
    assert "●" in "".join(lines[:-1])


def test_nothing_to_plot():
    assert line_plot({"a": []}, 80, Axis(), Axis()) == []


def test_small_marks():
    assert bar(0.001, 4) == "█░░░"
    assert whisker(0.2, 0.5, 0.7, 11) == "··───●──···"
    assert sparkline([4, 4, 0, 0, 1, 0, 4, 4], 4) == "█·▂█"
