"""A chart's headline is true of its data, and claims only what the data bear out."""

from functools import partial
from itertools import count

import pytest
from matplotlib.lines import Line2D
from matplotlib.patches import Rectangle
from matplotlib.text import Text

from cotscope.finding import Diagnosis, Explanation, Finding, Odds
from cotscope.report.charts import CHARTS
from cotscope.report.charts.positions import where_errors_lie
from cotscope.report.evidence import Evidence
from cotscope.report.footer import Footer
from cotscope.report.names import Names, ordinal
from cotscope.result import Result
from cotscope.statistics.places import Places, Profile, profile
from cotscope.store import Filter
from cotscope.trace import Message, Problem, Span, Trace
from tests.support.traces import reply_trace

IDS = count()
(STEP,) = Result.of(reply_trace("12 + 30 = 42", "12", "30")).diagnosis.steps[:1]


def constructed(
    model="A", size=2, right=0, wrong=0, mode="direct", task="add", kind=None, slip=None, steps=0
):
    """Constructed attempts at problems that are the same for every model and mode."""
    for index in range(right + wrong):
        problem = Problem(task, f"Problem {size}.{index}", task, (str(size), str(index)), size)
        diagnosis = Diagnosis("correct", "100", expected="100")
        if index >= right:
            fault = kind and Finding(kind, "reasoning", Span(1, "content", 0, 1), "wrong", root=True)
            guess = slip and {
                "explanations": (Explanation(slip, ""),),
                "odds": (Odds("carry", slip == "carry", "1/10"),),
            }
            diagnosis = Diagnosis(
                "wrong",
                "110",
                expected="100",
                findings=(fault,) * bool(kind),
                steps=(STEP,) * steps,
                **guess or {},
            )
        messages = Message("user", problem.question), Message("assistant", diagnosis.answer)
        yield Result(Trace(f"t{next(IDS)}", messages, "100", model, mode, problem), diagnosis)


def chart_of(store, name):
    return next(CHARTS[name].make(Evidence(store, Filter())))


def texts_of(chart):
    return [text.get_text() for text in chart.sheet(Footer([], [])).figure().findobj(Text)]


def runs(**how):
    return partial(constructed, **how)


FALLING = [runs(right=10), runs(size=9, right=1, wrong=9)]
LEVEL = [runs(model="B", right=8, wrong=2), runs(model="B", size=9, right=6, wrong=4)]
TOOL = [runs(mode="tool", right=10), runs(mode="tool", size=9, right=9, wrong=1)]
ZIGZAG = [runs(right=50), runs(size=5, right=10, wrong=40), runs(size=9, right=35, wrong=15)]
CASES = [
    ("accuracy", ZIGZAG, "A's accuracy is uneven (20% to 100%), with no steady fall"),
    ("accuracy", ZIGZAG + LEVEL, "For 2 models, accuracy shows no clear, steady fall as problems get longer"),
    ("accuracy", [runs(model="local/s0/sft", right=10), runs(model="local/s1/sft", wrong=10)],
     "Scores run from 100% (local/s0/sft) down to 0% (local/s1/sft)"),
    ("positions", [runs(wrong=30), runs(model="B", right=9, wrong=1)],
     "For all 2 models, the answer's 2nd digit was wrong most often"),
    ("positions", [runs(wrong=30), runs(model="B", wrong=10)],
     "For all 2 models, mistakes fall mostly on the answer's 2nd digit"),
    ("accuracy", FALLING, "A's accuracy falls from 100% to 10% as problems get longer"),
    ("accuracy", LEVEL, "B got 70% right, with no clear fall as problems get longer"),
    ("accuracy", [runs(right=3), runs(size=9, wrong=3)],
     "A's accuracy falls from 100% to 0% as problems get longer, but that could be chance"),
    ("accuracy", FALLING + LEVEL, "For 1 of 2 models, accuracy clearly falls as problems get longer"),
    ("accuracy", [*FALLING, *LEVEL, runs(model="C", right=10)],
     "For 1 of 2 models, accuracy clearly falls as problems get longer"),
    ("accuracy", FALLING + TOOL, "At 9 digits, A got 90% right with a tool, and 10% answering directly"),
    ("accuracy", [runs(right=3), runs(size=9, right=3)], "A got every answer right, whatever the size"),
    ("accuracy", [runs(right=10), runs(model="B", wrong=10), runs(model="C", wrong=10)],
     "Scores run from 100% (A) down to 0% (2 models)"),
    ("accuracy", [runs(right=2), runs(model="B", right=1, wrong=1)],
     "2 models got 75% of answers right, with no clear gap between them"),
    ("accuracy", [runs(right=10), runs(task="multiply", wrong=10)],
     "A got 100% right on adding two numbers, but 0% on multiplying two numbers"),
    ("accuracy", [runs(right=10), runs(task="copy", right=2, wrong=8),
                  runs(model="B", task="copy", wrong=10)],
     "None of the 2 models tested scored over 20% on copying digits"),
    ("paired", FALLING + TOOL, "For A, using a tool did 40 points better than answering directly"),
    ("paired", [runs(right=5), runs(mode="tool", right=4, wrong=1)],
     "For A, there are too few problems to tell what beats answering directly"),
    ("paired", [runs(right=10), runs(mode="tool", right=9, wrong=1)],
     "For A, any difference from answering directly could be chance"),
    ("paired", [runs(right=20), runs(model="B", right=20), runs(model="C", right=9, wrong=11)],
     "A got all of these right; 1 of 2 other models clearly did worse"),
    ("paired", [runs(right=10, wrong=10), runs(model="B", right=20), runs(model="C", right=9, wrong=11)],
     "Of 2 other models, 1 clearly beat A"),
    ("causes", [runs(wrong=6, kind="carry"), runs(wrong=3, kind="sign"), runs(wrong=1)],
     "Wrong carry caused 6 of A's 10 wrong answers"),
    ("causes", [runs(wrong=3, kind="carry"), runs(wrong=3, kind="sign")],
     "No one mistake leads among 6 wrong answers by A"),
    ("causes", [runs(wrong=2, kind="carry"), runs(wrong=8)],
     "Only 2 of 10 wrong answers by A show steps to check; wrong carry caused all of those"),
    ("causes", [runs(wrong=2, kind="carry"), runs(wrong=1, kind="sign"), runs(model="B", wrong=8),
                runs(model="C", right=3)],
     "Only 3 of 11 wrong answers by 2 models show steps to check; wrong carry caused 2 of those"),
    ("causes", [runs(wrong=8)], "None of 8 wrong answers by A shows a step to check"),
    ("causes", [runs(wrong=2, kind="carry"), runs(wrong=8, steps=1)],
     "A cause was found for only 2 of 10 wrong answers by A"),
    ("causes", [runs(wrong=2, kind="carry"), runs(model="B", wrong=1, kind="carry"),
                runs(model="C", wrong=50, kind="sign"), runs(model="D", right=5)],
     "Wrong carry is the commonest mistake found for 2 of 3 models whose failures show steps to check"),
    ("causes", [runs(wrong=2, kind="carry"), runs(model="B", wrong=9, kind="sign")],
     "The commonest mistake differs from model to model"),
    ("slips", [runs(wrong=10, slip="carry"), runs(wrong=10, slip="shape")],
     "50% of A's wrong answers look like getting a carry wrong; by chance, 10% would"),
    ("slips", [runs(wrong=10, slip="carry"), runs(wrong=10, slip="shape"), runs(wrong=5, kind="sign")],
     "50% of A's unexplained wrong answers look like getting a carry wrong; by chance, 10% would"),
    ("slips", [runs(wrong=3, slip="carry"), runs(wrong=17, slip="shape")],
     "No single mistake clearly matches A's wrong answers better than chance"),
    ("slips", [runs(wrong=10, slip="carry"), runs(model="B", wrong=10, slip="shape")],
     "For 1 of 2 models, wrong answers look like getting a carry wrong clearly more often than by chance"),
    ("slips", [runs(wrong=10, slip="carry"), runs(model="B", wrong=10, slip="carry"),
               runs(model="C", task="multiply", wrong=10, slip="shape")],
     "For all 2 models, wrong answers look like getting a carry wrong clearly more often than by chance"),
    ("positions", [runs(right=7, wrong=3)],
     "On problems of 2 digits, A's mistakes peak at the answer's 2nd digit, "
     "but that could be chance"),
]  # fmt: skip


@pytest.mark.parametrize(("name", "attempts", "title"), CASES)
def test_a_headline(store, name, attempts, title):
    store.add(*(result for each in attempts for result in each()))
    assert next(CHARTS[name].make(Evidence(store, Filter()))).title == title


@pytest.mark.parametrize(
    ("shares", "answers", "said"),
    [
        ((0, 0.1, 0.6, 0.7, 0.2, 0), 40, "are commonest in the answer's middle digits"),
        ((0, 0.1, 0.9), 40, "fall mostly on the answer's 3rd digit"),
        ((0.1, 0.6, 0.5), 400, "are rarest in the answer's first digits"),
        ((0, 0.1, 0.7, 0.7, 0.2, 0), 4, "are too few to show which digits go wrong most"),
        ((0.5, 0.6, 0.5), 400, "are spread over the whole answer"),
    ],
)
def test_where_errors_lie(shares, answers, said):
    assert where_errors_lie([Profile(shares, answers, 0, (answers,) * len(shares))]) == said


def test_each_answers_digits_are_counted_from_its_own_first():
    places = Places()
    for expected, answer in (("123", "193"), ("1234", "1934")):
        places.add_wrong(expected, answer, None, by_place_value=True)
    assert profile([places], from_left=True).shares == (0, 1, 0, 0)
    assert profile([places]).shares == (0, 0.5, 0.5, 0)


def test_answers_of_many_lengths_have_no_last_digits_to_speak_of():
    places = Places()
    for expected, answer in [("12", "99")] * 20 + [("1234", "9934")] * 10 + [("1234567", "9934567")]:
        places.add_wrong(expected, answer, None, by_place_value=True)
    found = profile([places], from_left=True)
    assert (found.shares, found.reach) == ((1, 1, 0, 0), (31, 31, 11, 11))
    assert where_errors_lie([found]) == ""


def test_a_line_that_stops_early_is_named_where_it_stops(store):
    for each in (*FALLING, runs(mode="cot", right=10)):
        store.add(*each())
    figure = next(CHARTS["accuracy"].make(Evidence(store, Filter()))).sheet(Footer([], [])).figure()
    x = {text.get_text(): text.get_position()[0] for text in figure.findobj(Text)}
    assert x["2"] < x["step by step"] < x["2"] + 20 < x["9"] < x["answer only"]


def test_a_table_has_no_column_of_one_score_and_marks_the_score_in_its_headline(store):
    lone = runs(task="letters", wrong=1)
    tried = [runs(right=10), runs(model="B", right=10), runs(task="copy", right=2, wrong=8)]
    for each in (*tried, runs(model="B", task="copy", wrong=10), lone):
        store.add(*each())
    chart = next(CHARTS["accuracy"].make(Evidence(store, Filter())))
    assert {cell.task for cell in chart.cells} == {"add", "copy"} and "omits 1 task" in chart.note
    texts = chart.sheet(Footer([], [])).figure().findobj(Text)
    assert [text.get_text() for text in texts if text.get_weight() == "bold"] == ["20%"]


def test_a_gap_is_given_with_its_baseline(store):
    store.add(*(result for each in FALLING + TOOL for result in each()))
    assert {"95% vs 55%", "20 problems"} <= set(texts_of(chart_of(store, "paired")))


@pytest.mark.parametrize(("tried", "warned"), [(20, False), (8, True)])
def test_rows_on_different_problems_are_said_not_to_be_a_ranking(store, tried, warned):
    store.add(*constructed(right=20), *constructed("B", right=20), *constructed("C", wrong=tried))
    assert ("do not rank" in chart_of(store, "paired").subtitle) == warned


def test_causes_are_counts_and_a_model_with_no_steps_has_a_line_and_no_panel(store):
    store.add(*constructed(wrong=7, kind="carry"), *constructed("B", wrong=2), *constructed("C", right=2))
    texts = texts_of(chart_of(store, "causes"))
    assert {"7", "B (2 wrong answers)", "No wrong answers", "C"} <= set(texts)
    assert "B" not in texts


def test_a_level_line_says_how_high_it_is(store):
    store.add(*(result for each in FALLING + LEVEL for result in each()))
    assert "70% right, no clear fall" in texts_of(chart_of(store, "accuracy"))


def test_a_line_of_a_few_answers_is_a_score_and_a_dot_of_a_few_is_hollow(store):
    thin = [runs(model="B", right=2), runs(model="B", size=9, wrong=1)]
    other = [runs(model="C", mode=None, right=10), runs(model="C", mode=None, size=9, right=3)]
    store.add(*(result for each in FALLING + thin + other for result in each()))
    chart = chart_of(store, "accuracy")
    texts = set(texts_of(chart))
    assert {"A · answer only", "C", "13 of 13 right", "B (2 of 3 right)"} <= texts
    assert not {"B", "mode unknown"} & texts and "coincide" not in chart.note
    dots = chart.sheet(Footer([], [])).figure().findobj(Line2D)
    assert sum(dot.get_marker() != "None" and dot.get_mfc() != dot.get_color() for dot in dots) == 1


def test_causes_share_one_scale_of_counts(store):
    store.add(*constructed(wrong=4, kind="carry"), *constructed("B", wrong=12, kind="carry"))
    boxes = chart_of(store, "causes").sheet(Footer([], [])).figure().artists
    four, *_, twelve = sorted(each.get_width() for each in boxes if isinstance(each, Rectangle))
    assert twelve == pytest.approx(3 * four)


def test_ordinals():
    assert " ".join(map(ordinal, (1, 2, 3, 4, 11, 12, 21, 113))) == "1st 2nd 3rd 4th 11th 12th 21st 113th"


def test_a_figure_tells_apart_only_the_models_that_it_shows():
    names = Names.of(["openai/m", "ollama/m", "ollama/n"], ["n=Mine"])
    assert [*map(names.among(["openai/m", "ollama/n"]).model, ("openai/m", "ollama/n"))] == ["m", "Mine"]
    assert names.among(["openai/m", "ollama/m"]).model("openai/m") == "openai/m"
