"""Every kind of image, with one model and with twelve: no text is clipped or overlaps."""

import csv
import json
from dataclasses import replace
from itertools import combinations, product
from pathlib import Path
from random import Random

import pytest
from matplotlib.lines import Line2D
from matplotlib.text import Text
from matplotlib.textpath import text_to_path

from cotscope.finding import Attempt, Diagnosis, Explanation, Finding, Odds
from cotscope.measurement import CurvePoint, Measurement, Share, Side
from cotscope.panels import Bars, Mark, Scatter
from cotscope.panels import Measurement as Probed
from cotscope.report.charts import CHARTS
from cotscope.report.charts.answers import answers_chart
from cotscope.report.charts.chart import mode_colours
from cotscope.report.charts.frames import spread_out
from cotscope.report.evidence import Evidence
from cotscope.report.exhibit import exhibit_of
from cotscope.report.footer import Footer
from cotscope.report.names import Names
from cotscope.report.probe_chart import measurement_figure
from cotscope.report.provenance import trace_brief
from cotscope.report.sheet import Sheet
from cotscope.report.style import house_style
from cotscope.result import Result
from cotscope.store import Filter, open_store
from cotscope.store.measurements import save_measurement
from cotscope.store.probe_results import save_result
from cotscope.trace import Message, Problem, Span, Trace
from tests.support.traces import FIRST, reply_trace, tool_trace

MODELS = [f"openai/{'a-very-long-model-name-' * (index % 3)}{index}b-instruct" for index in range(12)]
MODES = ("direct", "cot", "tool")
KINDS = ("miscopy", "arithmetic", "carry", "omission", "shift", "assembly")
COUNTED = [name for name in CHARTS if name not in ("answers", "bisect")]
FOOTER = Footer(["Source: constructed traces."], [])


def attempts():
    """Constructed diagnoses. The first model is never wrong, and the others get worse with size."""
    draw = Random(0)
    for task, size, index in product(("add", "multiply"), (3, 6, 12), range(10)):
        operands = [str(draw.randrange(10 ** (n - 1), 10**n)) for n in (size, (3, 6, 12)[index % 3])]
        operands.sort(key=len, reverse=True)
        a, b = map(int, operands)
        truth = str(a + b if task == "add" else a * b)
        problem = Problem(task, f"What is {a} and {b}?", task, tuple(operands), size)
        for (rank, model), mode in product(enumerate(MODELS), MODES):
            diagnosis = Diagnosis("correct", truth, expected=truth)
            if draw.random() < rank * size / 60:
                at = draw.randrange(1, len(truth))
                answer = f"{truth[:at]}{(int(truth[at]) + 1) % 10}{truth[at + 1 :]}"
                fault = Finding(draw.choice(KINDS), "reasoning", Span(1, "content", 0, 1), "wrong", root=True)
                kind = draw.choice(("carry", "misread", "shape"))
                bare = {
                    "explanations": (Explanation(kind, ""),),
                    "odds": (Odds("carry", kind == "carry", "1/20"),),
                }
                diagnosis = Diagnosis(
                    "wrong", answer, expected=truth, **bare if mode == "direct" else {"findings": (fault,)}
                )
            messages = Message("user", problem.question), Message("assistant", diagnosis.answer)
            yield Result(
                Trace(f"{task}{size}{index}{model}{mode}", messages, truth, model, mode, problem), diagnosis
            )


@pytest.fixture(scope="module")
def grid(tmp_path_factory):
    with open_store(tmp_path_factory.mktemp("grid") / "runs.db", create=True) as store:
        store.add(*attempts())
        yield store


def ink(text):
    """Left, top, right and bottom, in points, as matplotlib measures them."""
    width, height, descent = text_to_path.get_text_width_height_descent(
        text.get_text(), text.get_fontproperties(), False
    )
    x, baseline = text.get_position()
    if text.get_rotation():
        return x + descent - height, baseline - width / 2, x + descent, baseline + width / 2
    left = x - width * {"left": 0, "center": 0.5, "right": 1}[text.get_horizontalalignment()]
    return left, baseline + descent - height, left + width, baseline + descent


def faults(sheet):
    boxes = [(text.get_text(), ink(text)) for text in sheet.figure().findobj(Text) if text.get_text().strip()]
    assert boxes
    inside = range(int(sheet.width) + 1), range(int(sheet.depth) + 1)
    clipped = [name for name, box in boxes if any(round(at) not in inside[i % 2] for i, at in enumerate(box))]
    return clipped + [
        (first, second)
        for (first, a), (second, b) in combinations(boxes, 2)
        if min(a[2], b[2]) - max(a[0], b[0]) > 0.6 and min(a[3], b[3]) - max(a[1], b[1]) > 0.6
    ]


def drawn(sheet):
    return [mark.get_text() for mark in sheet._marks if isinstance(mark, Text)]


def on_a_phone(chart):
    sheet = Sheet(280, margin=1, depth=2)
    chart.draw(sheet)
    return sheet


def test_the_check_sees_overlapping_and_clipped_text():
    sheet = Sheet(100, depth=40)
    for x, text in ((10, "first"), (20, "second"), (90, "beyond")):
        sheet.text(x, 20, text)
    assert faults(sheet) == ["beyond", ("first", "second")]


@pytest.mark.parametrize("name", COUNTED)
@pytest.mark.parametrize(
    "where",
    [
        Filter(models=(MODELS[5],)),
        Filter(),
        Filter(tasks=("multiply",), modes=("direct",)),
        Filter(tasks=("add",), sizes=(6, 12), models=tuple(MODELS[3:7])),
    ],
    ids=["one model", "twelve", "twelve in one mode", "four"],
)
def test_a_chart_is_legible_and_not_much_taller_than_wide(grid, name, where):
    first, *others = CHARTS[name].make(Evidence(grid, where))
    with house_style():
        for chart in (first, *others[-1:]):
            sheet = chart.sheet(FOOTER)
            assert (faults(sheet), chart.title) == ([], chart.title)
            assert sheet.depth <= 1.35 * sheet.width
            assert not [each for each in drawn(sheet) if "…" in each]
        assert faults(on_a_phone(first)) == []


@pytest.mark.parametrize("name", ["accuracy", "positions", "grid", "causes"])
def test_a_model_with_no_errors_still_appears(grid, name):
    chart = next(CHARTS[name].make(Evidence(grid, Filter(tasks=("add",), modes=("cot",)))))
    assert any(
        text.get_text().startswith("0b-instruct") for text in chart.sheet(FOOTER).figure().findobj(Text)
    )


def test_a_mode_keeps_its_colour_and_is_named_in_it(grid):
    assert len(set(mode_colours(["mine", "yours"]).values())) == len(mode_colours(["mine", "yours"])) == 8
    for modes, models in product((MODES, MODES[1:]), (MODELS, MODELS[:1])):
        where = Filter(tasks=("add",), modes=modes, models=tuple(models))
        figure = next(CHARTS["accuracy"].make(Evidence(grid, where))).sheet(FOOTER).figure()
        labels = [text.get_color() for text in figure.findobj(Text) if text.get_text() == "step by step"]
        lines = [line for line in figure.findobj(Line2D) if len(line.get_xdata()) == 3]
        assert labels == [mode_colours([])["cot"]]
        assert [line.get_color() for line in lines].count(labels[0]) == len(models)


def test_lines_that_coincide_can_each_be_seen(grid):
    chart = next(CHARTS["accuracy"].make(Evidence(grid, Filter(tasks=("add",), models=(MODELS[0],)))))
    lines = [line for line in chart.sheet(FOOTER).figure().findobj(Line2D) if len(line.get_xdata()) == 3]
    assert len(lines) == 3
    for a, b in combinations(lines, 2):
        assert min(abs(y - other) for y, other in zip(a.get_ydata(), b.get_ydata(), strict=True)) > a.get_lw()


@pytest.mark.parametrize(
    ("heights", "places"),
    [([50, 50, 50], [38, 50, 62]), ([100, 0, 100], [88, 0, 100]), ([10, 60], [10, 60]), ([2, 1], [12, 0])],
)
def test_labels_stay_as_near_their_lines_as_they_can(heights, places):
    assert spread_out(heights, 0, 100) == places


def test_the_data_goes_beside_a_chart(cli, grid):
    flags = "--chart", "grid", "--task", "multiply", "--model", MODELS[0], "--mode", "cot", "--db", grid.path
    done = cli("report", *flags, "--rename", "0b-instruct=Tiny", "-o", "out.svg", "--csv", "--json")
    image, data = map(json.loads, done.stdout.splitlines())
    assert "Tiny got 100% of products right" in image["alt"]
    rows = list(csv.DictReader(Path(data["path"]).read_text().splitlines()))
    assert {(row["first_digits"], row["second_digits"]) for row in rows} >= {("12", "3"), ("6", "6")}
    assert sum(int(row["count"]) for row in rows) == sum(int(row["of"]) for row in rows) == 30


@pytest.mark.parametrize(
    "answers", [("12", "13", "12", "14"), (FIRST, FIRST[1:], FIRST), [*map(str, range(20))]]
)
def test_the_answers_that_a_trace_passed_through(answers):
    trace = reply_trace("x" * 100 * len(answers))
    spans = [Span(1, "content", 100 * at, 100 * at + 90) for at in range(len(answers))]
    passes = [
        Attempt(span, "attempt", each, right=each == answers[1])
        for span, each in zip(spans, answers, strict=True)
    ]
    diagnosis = Diagnosis("wrong", answers[-1], spans[-1], answers[1], attempts=tuple(passes))
    chart = answers_chart(Result(trace, diagnosis), Names())
    assert chart.title == "test reached the right answer, then gave it up"
    assert [(row["characters"], row["answer"]) for row in chart.rows] == [
        (s.end, a) for s, a in zip(spans, answers, strict=True)
    ]
    with house_style():
        assert faults(chart.sheet(FOOTER)) == faults(on_a_phone(chart)) == []


def asked(question, reply, expected):
    return Trace("t1", (Message("user", question), Message("assistant", reply)), expected, MODELS[2] * 3)


@pytest.mark.parametrize("whole", [False, True])
@pytest.mark.parametrize(
    "trace",
    [
        tool_trace(),
        reply_trace(f"Answer: 1{'0' * 60}"),
        reply_trace(
            "Units: 7 + 5 = 12, write 2, carry 1\nTens: 4 + 8 = 12, write 2, carry 1\nAnswer: 422",
            "147",
            "285",
        ),
        asked('How many times does the letter "r" appear in "strawberry"?', "Answer: 2", "3"),
        asked(f"How many ones are in the sequence {'1101' * 40}?", "Answer: 100", "120"),
        asked("What is " + "(5 - -6) + " * 30 + "1?", "5 - -6 = -1\nAnswer: -29", "331"),
        asked("Which is it?", f"Answer: {'W' * 20}", "M" * 20),
        reply_trace(f"1{'0' * 29}1{'0' * 9}", "9" * 39, "1"),
        asked(
            "A long story. " * 200 + "What is 12 + 30?", "Well, " * 200 + "12 + 30 = 43.\nAnswer: 43", "42"
        ),
        replace(
            reply_trace("8" * 900),
            messages=(Message("user", "Copy"), Message("assistant", "8" * 900, finish_reason="length")),
        ),
    ],
)
def test_a_card_is_legible(store, trace, whole):
    store.add(result := Result.of(trace))
    evidence = Evidence(store, Filter())
    exhibit = exhibit_of(evidence, result)
    with house_style():
        assert faults(exhibit.card.sheet(Footer(trace_brief(evidence, result), exhibit.facts, whole))) == []


def test_an_interventions_result_and_curve_reach_show_pages_and_a_chart(cli, store):
    store.add(Result.of(tool_trace()))
    sides = Side("before", (Share("right", 7, 8),)), Side("after", (Share("right", 1, 8),))
    curve = CurvePoint(0, 7, 8), CurvePoint(3, 1, 8)
    save_measurement(
        store, "t1", Measurement("bisect", "r", "m", "Cut.", "Step 3 decides it.", sides, curve=curve)
    )
    for name in ("out.md", "out.html"):
        cli("report", "-o", name)
    for text in (
        cli("show", "t1").stdout,
        *(Path(name).read_text("utf-8") for name in ("out.md", "out.html")),
    ):
        assert all(part in text for part in ("7 of 8", "1 of 8", "Step 3 decides it."))
    chart = next(CHARTS["bisect"].make(Evidence(store, Filter())))
    assert [(row["steps_given"], row["count"]) for row in chart.rows] == [(0, 7), (3, 1)]
    with house_style():
        assert faults(chart.sheet(FOOTER)) == faults(on_a_phone(chart)) == []


def test_a_database_of_probes_alone_makes_a_page(cli, store):
    bars = Bars("Attention", (("first", 0.75), ("second", 0.25)))
    save_result(store, "local/m", Probed("softmax", {}, (), (bars,), ("It looks at the first.",), "", ""))
    for name in ("out.md", "out.html"):
        assert cli("report", "-o", name).returncode == 0
        assert "It looks at the first." in Path(name).read_text("utf-8")
    assert Path("out-probe-1.png").exists()


@pytest.mark.parametrize("models", [1, 3])
def test_a_scatter_has_every_mark_and_no_text_on_another(models):
    draw = Random(0)
    marks = tuple(Mark(draw.gauss(0, 1), draw.gauss(0, 1), f"{at:02}", at // 10) for at in range(100))
    measured = Probed("minkowski", {}, (), (Scatter("Head 1", marks),), ("A sum.",), "", "")
    with house_style():
        figure = measurement_figure({f"local/m{at}": measured for at in range(models)})
        figure.draw_without_rendering()
        for axes in figure.axes:
            boxes = [text.get_window_extent() for text in axes.texts]
            assert len(boxes) > 10 and len(boxes) + len(axes.collections) == len(marks)
            assert not any(a.overlaps(b) for a, b in combinations(boxes, 2))
