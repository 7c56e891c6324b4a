import json
import re
import shlex
from dataclasses import replace
from pathlib import Path
from urllib.parse import unquote
from xml.etree import ElementTree

import numpy as np
import pytest
from markdown_it import MarkdownIt
from matplotlib.image import imread

from cotscope.report.charts import CHARTS
from cotscope.report.evidence import Evidence
from cotscope.report.footer import Footer
from cotscope.report.provenance import Fact, trace_facts
from cotscope.report.sheet import Sheet
from cotscope.result import Result
from cotscope.store import Annotation, Dispute, Filter
from cotscope.trace import Intervention, Settings, Span
from tests.report.conftest import COMMAND, sweep
from tests.support.traces import FIRST, FIRST_MISCOPIED, reply_trace, tool_trace

MARKUP = "<script>alert(1)</script> ``` | $\\frac{$ ![x](y) {{ 7*7 }} --> \x1b[31m \uffff 漢\n# heading\n````"


def words(name):
    """A page's text, or the text that an image carries in its metadata, with its spacing evened out."""
    if name.endswith(".svg"):
        text = ElementTree.parse(name).find(".//{*}description").text
    else:
        text = Path(name).read_text(encoding="utf-8")
    return " ".join(text.replace("\\", "").split())


def facts(store, trace_id):
    found = trace_facts(Evidence(store, Filter(ids=(trace_id,))), Result.of(store.get(trace_id)))
    return {fact.label: fact.text for fact in found}


@pytest.mark.parametrize("name", ["out.md", "out.html", "out.svg"])
def test_a_failure_carries_its_provenance(cli, swept, name):
    assert cli("report", "tool-24-1", "-o", name).returncode == 0
    for fact in (
        "openai/test", "2026-01-02", "temperature 0.25", "problem 1 of seed 7", "forced", "What is",
        "2 of 4 (50%, 95% interval 15–85%)", "cotscope trace --task add --size 24 --first 1",
    ):  # fmt: skip
        assert fact in words(name)


@pytest.mark.parametrize("chart", [name for name in CHARTS if name not in ("answers", "bisect", "slips")])
def test_a_chart_carries_its_provenance_and_the_traces_it_counts(cli, swept, chart):
    swept.add(*(Result.of(trace) for trace in sweep(problems=10) if trace.problem.index >= 4))
    assert cli("report", "--chart", chart, "--outcome", "wrong", "-o", "out.svg", "--jsonl").returncode == 0
    for fact in ("openai/test", "2026-01-02", "temperature 0.25", "seed 7", "forced", "{question}", COMMAND):
        assert fact in words("out.svg")
    assert "Example What is" in words("out.svg")
    assert "a.db" not in words("out.svg")
    assert len(cli("check", "out.jsonl", "--json").stdout.splitlines()) == 40


@pytest.mark.parametrize("picked", [(), ("--outcome", "wrong"), ("--kind", "miscopy"), ("tool-8-0",)])
def test_picking_failures_does_not_change_the_figures(cli, swept, picked):
    child = tool_trace(id="child", intervention=Intervention("tool-8-0", "repair", "Mended", "prefill"))
    swept.add(Result.of(tool_trace(id="demo", demo=True)), Result.of(child))
    cli("report", *picked, "--chart", "accuracy", "-o", "out.svg")
    assert "with a tool: 3/4 at 8, 2/4 at 24" in words("out.svg")
    assert "at 60" not in words("out.svg")


def test_how_often_counts_only_like_attempts_and_each_problem_once(store):
    forced = tool_trace()
    others = [
        tool_trace(id="right", copied=FIRST),
        replace(forced, id="warmer", settings=replace(forced.settings, temperature=1.5)),
        replace(forced, id="errored", error="429"),
        replace(forced, id="demo", demo=True),
    ]
    store.add(*map(Result.of, [forced, *others]))
    assert "1 of 2 on 1 problem (50%, 95% interval 5–95%)" in facts(store, "t1")["How often"]


def test_what_an_import_did_not_record_is_not_claimed(store):
    store.add(Result.of(replace(tool_trace(), settings=None, problem=None, created_at=None, model=None)))
    stated = facts(store, "t1")
    assert all(
        "not recorded" in text for label, text in stated.items() if label not in ("How often", "Prompt")
    )


def test_demo_traces_report_at_once_and_say_what_they_are(cli, store):
    store.add(Result.of(tool_trace(demo=True)))
    for name in ("out.html", "out.svg"):
        assert cli("report", "-o", name).returncode == 0
        assert "demo" in words(name).lower()


def test_a_card_shows_every_digit_and_verifies(cli, store):
    store.add(Result.of(tool_trace()), Result.of(reply_trace("Answer: 3", "1", "2", id="fine")))
    cli("report", "-o", "card.svg", "--jsonl")
    assert f"question {FIRST} tool call {FIRST_MISCOPIED} ^" in words("card.svg")
    assert json.loads(cli("check", "card.jsonl", "--json").stdout)["findings"][0]["correct"] == FIRST


def test_a_cards_digits_line_up_to_the_pixel(cli, store):
    store.add(Result.of(tool_trace()))
    cli("report", "-o", "card.png")
    pixels = imread("card.png")[..., :3]
    assert pixels.shape[1] == 1440

    def columns_of(colour):
        matches = (np.abs(pixels * 255 - list(bytes.fromhex(colour))) < 1).all(axis=2)
        rows = np.flatnonzero(matches.any(axis=1))
        return rows, np.flatnonzero(matches.any(axis=0))

    rows, _ = columns_of("dcecf7")
    rows = rows[: np.argmax(np.diff(rows) > 1) + 1]
    source = np.flatnonzero((np.abs(pixels[rows[1]] * 255 - [0xDC, 0xEC, 0xF7]) < 1).all(axis=1))
    below = pixels[rows.max() + 4 : rows.max() + len(rows)]
    wrong = np.flatnonzero((np.abs(below * 255 - [0xB8, 0x4A, 0]) < 1).all(axis=2).any(axis=0))
    assert (wrong.min(), wrong.max()) == (source.min(), source.max())


def test_markup_in_a_trace_stays_text(cli, store):
    trace = reply_trace(f"{MARKUP} so 12 + 30 = 43 {MARKUP}\nAnswer: 43", "12", "30", model=MARKUP, id=MARKUP)
    asked = replace(trace.messages[0], content=f"What is 12 + 30?\n{MARKUP}")
    problem = replace(trace.problem, task=MARKUP)
    store.add(Result.of(replace(trace, messages=(asked, trace.messages[1]), mode=MARKUP, problem=problem)))
    store.annotate(MARKUP, Annotation(True, MARKUP, (Dispute(Span(1, "content", 0, 1), MARKUP),)))
    for name in ("my post.md", "card.svg", "page.html"):
        assert cli("report", "--starred", "-o", name).returncode == 0
        assert "\x1b" not in Path(name).read_text(encoding="utf-8")
    assert not ElementTree.parse("card.svg").findall(".//{*}script")
    assert "<script" not in Path("page.html").read_text(encoding="utf-8")
    html = MarkdownIt("commonmark").enable("table").render(Path("my post.md").read_text(encoding="utf-8"))
    assert ("<script" in html, html.count("<h1>"), html.count("<td>")) == (False, 1, html.count("<th>"))
    images = [unquote(source) for source in re.findall(r'<img src="(.*?)"', html)]
    assert sorted(images) == sorted(path.name for path in Path().glob("*.png")) != []


@pytest.mark.parametrize("taken", ["post.md", "post.jsonl", "post-card.png"])
def test_no_file_is_overwritten_unasked(cli, store, taken):
    store.add(Result.of(reply_trace("Answer: 4", "1", "2")))
    Path(taken).write_text("mine")
    done = cli("report", "-o", "post.md", "--jsonl")
    assert (done.returncode, taken in done.stderr) == (1, True)
    assert [(path.name, path.read_bytes()) for path in Path().glob("post*")] == [(taken, b"mine")]
    assert cli("report", "-o", "post.md", "--jsonl", "--force").returncode == 0
    assert Path(taken).read_bytes() != b"mine"


@pytest.mark.parametrize(
    ("arguments", "status", "complaint"),
    [
        (("-o", "out.pdf"), 2, ".md, .html, .svg or .png"),
        (("-o", "out.png", "--chart", "cause"), 2, "Did you mean 'causes'"),
        (("-o", "out.md", "--chart", "causes"), 2, "holds every chart"),
        (("-o", "out.png", "a", "b"), 2, "one trace"),
        (("-o", "out.png", "a", "--csv"), 2, "a card has none"),
        (("-o", "out.png", "a", "--rename", "test"), 2, "MODEL=NAME"),
        (("-o", "out.png", "a", "--rename", "tset=Test"), 2, "Did you mean 'test'"),
        (("-o", "out.png", "--chart", "answers"), 1, "reached an answer at least twice"),
        (("-o", "out.png", "--chart", "accuracy", "--limit", "1"), 2, "--limit is for"),
        (("-o", "out.png"), 1, "No matching trace holds a fault"),
        (("-o", "out.png", "--chart", "causes"), 1, "needs wrong answers"),
        (("-o", "out.html", "--starred"), 1, "No stored trace matches"),
        (("-o", "runs.db/out.html"), 1, "could not be written"),
    ],
)
def test_a_request_that_cannot_be_met_writes_nothing(cli, store, arguments, status, complaint):
    store.add(*(Result.of(reply_trace("Answer: 3", "1", "2", id=name)) for name in "ab"))
    done = cli("report", *arguments)
    assert (done.returncode, complaint in done.stderr, list(Path().glob("out*"))) == (status, True, [])


def test_a_short_page_shows_each_cause(swept):
    swept.add(Result.of(reply_trace("12 + 30 = 43\nAnswer: 43", "12", "30")))
    swept.add(Result.of(reply_trace("12 + 30 = 44\nAnswer: 44", "12", "30", id="t2")))
    assert [result.diagnosis.root.kind for result in Evidence(swept, Filter()).results(2)] == [
        "arithmetic",
        "miscopy",
    ]


@pytest.mark.parametrize("padding", range(0, 30, 4))
def test_a_command_on_an_image_breaks_only_before_a_flag(padding):
    command = (
        f"cotscope trace --question 'Is -x --y {'z' * padding}?' --model local/{'m' * 30} --mode tool -n 3 "
        f"--expected -5 --base-url http://localhost:8000/v1 --temperature 0.0 --max-tokens 512"
    )
    sheet = Sheet()
    Footer([], [Fact("Rerun", command, verbatim=True)], whole=True).draw(sheet)
    text = ElementTree.fromstring(sheet.image(".svg")).find(".//{*}description").text
    drawn = text.partition("Rerun")[2].partition("Checked by")[0].strip()
    assert shlex.split(drawn.replace("\\\n", "")) == shlex.split(command)
    first, *rest = drawn.splitlines()
    assert rest and first.endswith(" \\")
    assert all(re.match(r" +--?[a-z]", line) for line in rest)


def test_an_intervention_says_that_its_parents_call_was_forced(swept):
    change = Intervention("tool-8-0", "control", "The same cut.", "new turn")
    swept.add(Result.of(tool_trace(id="child", intervention=change)))
    assert facts(swept, "child")["Tool call"] == "forced in trace tool-8-0; not forced after the cut"


def test_a_page_draws_no_chart_of_one_attempt(cli, store):
    store.add(Result.of(tool_trace()))
    assert cli("report", "-o", "out.md").returncode == 0
    assert sorted(path.name for path in Path().glob("out*")) == ["out-card.png", "out.md"]


def test_a_call_that_was_required_and_never_made_is_not_called_forced(cli, store):
    store.add(Result.of(reply_trace("Answer: 1", settings=Settings(require_tool=True))))
    assert facts(store, "t1")["Tool call"] == "required, but the first turn made none"
    assert "forced" not in cli("show", "t1").stdout


def test_no_rate_of_demo_traces_stands_without_its_caveat(cli, store):
    store.add(Result.of(tool_trace(demo=True)))
    assert "not a test of any model" in cli("stats", "--demo").stderr
    assert "not a test of any model" in facts(store, "t1")["How often"]
    assert cli("report", "--chart", "accuracy", "-o", "out.svg").returncode == 0
    assert "not a test of any model" in words("out.svg") and "Illustration only" in words("out.svg")
