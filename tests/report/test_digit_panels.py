"""A chart by digit accounts for every answer, and no model looks better for one that it cannot draw."""

from itertools import count

import pytest
from matplotlib.text import Text

from cotscope.finding import Diagnosis
from cotscope.report.charts import CHARTS, frames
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
def drawn(store, monkeypatch):
    def draw(name, *results):
        hatched = []
        monkeypatch.setattr(frames, "hatch", lambda _, frame: hatched.append(frame))
        store.add(*results)
        chart = next(CHARTS[name].make(Evidence(store, Filter())))
        return (
            chart,
            [each.get_text() for each in chart.sheet(Footer([], [])).figure().findobj(Text)],
            hatched,
        )

    return draw


@pytest.mark.parametrize("name", ["grid", "positions"])
@pytest.mark.parametrize("undrawable", [DECIMAL, NEGATIVE, UNLIKE])
def test_wrong_answers_that_are_left_out_are_told_model_by_model(drawn, name, undrawable):
    models = {
        "clean": [RIGHT] * 4,
        "hidden": [RIGHT] * 3 + [undrawable],
        "absent": [undrawable] * 2,
        "better": [RIGHT] * 3 + [DIGIT],
        "worse": [RIGHT, DIGIT, DIGIT, undrawable],
    }
    results = [each for model, pairs in models.items() for each in answered(model, *pairs)]
    results += [each for model in models for each in answered(model, RIGHT, size=2)] * (name == "grid")
    chart, texts, _ = drawn(name, *results)
    more = name == "grid"
    at = texts.index("worse")
    assert texts[at + 1 : at + 4] == [f"3 of {4 + more} answers wrong", "1 left out (1 wrong)", "better"]
    assert (
        texts[texts.index("Always right" + ", on problems of up to 4 digits" * more) + 1]
        == f"clean ({4 + more} answers)"
    )
    assert texts[texts.index("Made mistakes, but none that can be drawn here") + 1] == (
        f"hidden ({3 + more} of {4 + more} right), absent ({0 + more} of {2 + more} right)"
    )
    assert f"compared in {14 + 5 * more} of {len(results)} attempts. Left out: 4 " in chart.note


def test_a_digit_never_wrong_has_a_zero_and_one_that_is_not_there_is_hatched(drawn):
    results = [each for model in "ABCDE" for each in answered(model, SHORT if model == "A" else DIGIT)]
    _, texts, hatched = drawn("positions", *results)
    # Each of the five axes has a zero too.
    assert [each.rstrip("%") for each in texts].count("0") == 5 + 2 + 4 * 3 and len(hatched) == 1


@pytest.mark.parametrize(("pair", "is_hatched"), [(DECIMAL, True), (RIGHT, False)])
def test_a_size_that_was_tried_has_a_row(drawn, pair, is_hatched):
    _, texts, hatched = drawn("grid", *answered("A", DIGIT), *answered("A", pair, size=7))
    assert "7" in texts and bool(hatched) == ("Left out" in texts) == is_hatched
