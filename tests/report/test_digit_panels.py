"""A chart by digit accounts for every answer, and no model looks better for one that it cannot draw."""

from dataclasses import replace
from itertools import count

import pytest
from matplotlib.text import Text

from cotscope.finding import Diagnosis
from cotscope.render.lines import plain_text
from cotscope.render.stats import stats_lines
from cotscope.report.charts import CHARTS
from cotscope.report.evidence import Evidence
from cotscope.report.footer import Footer
from cotscope.result import Result
from cotscope.store import Filter
from cotscope.trace import Message, Problem, Trace

IDS = count()
RIGHT, DIGIT, SHORT = ("1234", "1234"), ("1234", "1294"), ("123", "193")
DECIMAL, NEGATIVE, UNLIKE = ("12.5", "12.7"), ("-120", "-130"), ("1234", "9")


def answered(model, *pairs, size=4):
    for expected, answer in pairs:
        name = f"t{next(IDS)}"
        messages = Message("user", name), Message("assistant", answer)
        trace = Trace(name, messages, expected, model, "direct", Problem("add", name, "add", (name,), size))
        yield Result(
            trace, Diagnosis("correct" if answer == expected else "wrong", answer, expected=expected)
        )


@pytest.fixture
def drawn(store):
    def draw(name, *results):
        store.add(*results)
        chart = next(CHARTS[name].make(Evidence(store, Filter())), None)
        return chart, chart and [
            each.get_text() for each in chart.sheet(Footer([], [])).figure().findobj(Text)
        ]

    return draw


@pytest.mark.parametrize("name", ["grid", "positions"])
@pytest.mark.parametrize("undrawable", [DECIMAL, NEGATIVE, UNLIKE])
def test_wrong_answers_that_are_left_out_are_told_model_by_model(drawn, name, undrawable):
    models = {
        "clean": [RIGHT] * 12,
        "hidden": [RIGHT] * 11 + [undrawable],
        "thin": [DIGIT] * 4,
        "better": [RIGHT] * 11 + [DIGIT],
        "worse": [RIGHT] * 9 + [DIGIT, DIGIT, undrawable],
    }
    more = 5 * (name == "grid")
    results = [each for model, pairs in models.items() for each in answered(model, *pairs)]
    results += [each for model in models for each in answered(model, *[RIGHT] * more, size=2)]
    chart, texts = drawn(name, *results)
    at = texts.index("worse")
    assert [*filter(None, texts[at + 1 :])][:3] == [
        f"3 of {12 + more} answers wrong",
        f"digits compared in {11 + more}",
        "better",
    ]
    clean = texts.index("No wrong answers" + ", on problems of up to 4 digits" * bool(more))
    assert texts[clean + 1] == f"clean ({12 + more} answers)"
    assert texts[texts.index("Too few answers could be compared by digit") + 1] == (
        f"hidden ({11 + more} of {12 + more} right), thin ({more} of {4 + more} right)"
    )
    assert "Left out: 1 attempt " in chart.note


@pytest.mark.parametrize(("answers", "is_drawn"), [(9, False), (10, True)])
def test_no_chart_rests_on_a_few_answers(drawn, answers, is_drawn):
    assert bool(drawn("positions", *answered("A", *[DIGIT] * answers, UNLIKE))[0]) == is_drawn


@pytest.mark.parametrize(
    ("others", "title"),
    [
        ("BC", "For 3 of 4 models, the answer's 3rd digit was wrong most often"),
        ("", "A's mistakes fall mostly on the answer's 3rd digit"),
    ],
)
def test_a_headline_counts_every_model_that_bears_it_out(drawn, others, title):
    results = [*answered("A", *[DIGIT] * 30), *answered("Z", *[("1234", "1934")] * 10)]
    results += [each for model in others for each in answered(model, DIGIT, *[RIGHT] * 9)]
    assert drawn("positions", *results)[0].title == title


def test_a_digit_never_wrong_has_a_zero_and_one_that_few_answers_have_has_none(drawn):
    _, texts = drawn("positions", *answered("A", *[SHORT] * 6, *[DIGIT] * 4), *answered("B", *[DIGIT] * 10))
    # Each of the two axes has a zero too.
    assert texts.count("0%") == 2 + 1 + 3 and texts.count("too few") == 1


@pytest.mark.parametrize(
    ("pairs", "is_blank"), [([DECIMAL] * 5, True), ([DIGIT] * 4, True), ([RIGHT] * 5, False)]
)
def test_a_row_with_nothing_to_draw_says_why(drawn, pairs, is_blank):
    other = [*answered("B", *[DIGIT] * 10), *answered("B", *[RIGHT] * 5, size=2)]
    _, texts = drawn("grid", *answered("A", *[DIGIT] * 10), *answered("A", *pairs, size=7), *other)
    assert ("too few to draw" in texts, texts.count("not tried")) == (is_blank, 2)


def test_products_of_two_lengths_are_labelled_with_both_and_have_no_grid_of_one_square(store, drawn):
    problem = Problem("multiply", "q", "multiply", ("123", "45"), 3, options={"lengths": "3x2"})
    results = [
        replace(each, trace=replace(each.trace, problem=problem)) for each in answered("A", *[DIGIT] * 10)
    ]
    chart, _ = drawn("positions", *results)
    assert "3 by 2 digits" in chart.title and "(3 by 2 digits)" in chart.subtitle
    evidence = Evidence(store, Filter())
    assert not list(CHARTS["grid"].make(evidence))
    stats = plain_text(stats_lines(evidence.summary, 100))
    assert stats.count(" 3x2 ") == 2 and "lined up at the units" in stats


def test_products_of_several_shapes_share_one_map(store):
    for first, second, lengths in [("12", "34", None), ("123", "4", "3x1"), ("123", "45", "3x2")]:
        options = {"lengths": lengths} if lengths else {}
        problem = Problem("multiply", "q", "multiply", (first, second), len(first), options=options)
        store.add(
            *(replace(each, trace=replace(each.trace, problem=problem)) for each in answered("A", DIGIT))
        )
    chart = next(CHARTS["grid"].make(Evidence(store, Filter())))
    texts = [text.get_text() for text in chart.sheet(Footer([], [])).figure().findobj(Text)]
    assert texts.count("0%") == 3 and not any("lengths=" in text for text in texts)
