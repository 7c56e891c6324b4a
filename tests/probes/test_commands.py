import json
import subprocess
import sys

import pytest
from sqlite_utils import Database

from cotscope.result import Result
from tests.support.local_traces import as_local
from tests.support.real_servers import SMALL_MODEL
from tests.support.solver import lines
from tests.support.traces import FIRST, reply_trace, tool_trace

REAL = f"local/{SMALL_MODEL}"
QUICK = {
    "collapse": ["--max-size", 8],
    "squashing": ["--size", 8, "--directions", 2],
    "softmax": ["--max-size", 8],
    "running-sums": ["--size", 2, "-n", 20],
    "tokens": [],
    "trace": ["t1"],
}


def rows_of(run):
    assert run.returncode == 0, run.stderr
    return lines(run.stdout)


@pytest.mark.parametrize("probe", QUICK)
def test_each_probe_draws_stores_and_states_its_limits(cli, store, tiny, tmp_path, probe):
    store.add(Result.of(as_local(tool_trace(), f"local/{tiny}")))
    run = cli("probe", probe, *QUICK[probe], "--model", f"local/{tiny}", "-o", "figure.svg")
    assert run.returncode == 0, run.stderr
    assert "Shows:" in run.stdout and "Does not show:" in run.stdout
    assert max(map(len, run.stdout.splitlines())) <= 80
    assert "<svg" in (tmp_path / "figure.svg").read_text()
    printed = rows_of(cli("probe", probe, *QUICK[probe], "--model", f"local/{tiny}", "--json"))
    first, second = Database(store.db)["probes"].rows
    assert first["rows"] == second["rows"]
    assert printed == [{"probe": probe, "model": f"local/{tiny}", **row} for row in json.loads(first["rows"])]


@pytest.mark.parametrize(
    ("probe", "holds"),
    [
        ("collapse", lambda rows: len(rows) == 18 and all(row["distance"] > row["floor"] for row in rows)),
        ("squashing", lambda rows: len(rows) == 16 and all(0 < row["sensitivity"] < 1e6 for row in rows)),
        ("softmax", lambda rows: all(0 < row["entropy"] < row["even_entropy"] for row in rows)),
        ("running-sums", lambda rows: len(rows) == 4 * 31 and sum(row["chosen"] for row in rows) == 4),
        ("tokens", lambda rows: rows[0]["tokens"] == list(FIRST)),
        ("trace", lambda rows: 0.5 < rows[0]["probability"] + rows[1]["probability"] <= 1),
    ],
)
def test_each_probe_runs_on_a_real_model(cli, store, tiny, probe, holds):
    store.add(Result.of(as_local(tool_trace(), REAL)))
    assert holds(rows_of(cli("probe", probe, *QUICK[probe], "--model", REAL, "--json")))


def test_a_replay_stops_at_the_wrong_digit_and_names_both_precisions(cli, store, tiny):
    store.add(Result.of(as_local(tool_trace(), f"local/{tiny}")))
    run = cli("probe", "trace", "t1", "--json")
    right, written, *looks = rows_of(run)
    assert (right["character"], written["character"], right["position"]) == ("4", "8", 20)
    assert "".join(row["token"] for row in looks).endswith('{"expression": "' + "8" * 19)
    assert "".join(row["token"] for row in looks if row["source_position"]) == FIRST
    assert "Q8_0" in run.stderr and "float32" in run.stderr


@pytest.mark.parametrize(
    ("copied", "position", "on_boundary"),
    [("123956789012", 4, True), ("123496789012", 5, False), ("923456789012", 1, True)],
)
def test_tokens_says_whether_a_fault_is_on_a_boundary(cli, store, triples, copied, position, on_boundary):
    store.add(Result.of(tool_trace(copied, "123456789012", "555")))
    run = cli("probe", "tokens", "t1", "--model", triples, "--json")
    first, second, source, written = rows_of(run)
    assert (first["tokens"], second["tokens"]) == (["123", "456", "789", "012"], ["555"])
    for row in (source, written):
        assert (row["position"], row["on_boundary"], row["boundary_share"]) == (position, on_boundary, 1 / 3)
    assert "The trace is from openai/test" in run.stderr


def test_a_shortened_run_is_given_no_position(cli, store, triples):
    store.add(Result.of(tool_trace("1" + "8" * 11, "1" + "8" * 12, "555")))
    *_, written = rows_of(cli("probe", "tokens", "t1", "--model", triples, "--json"))
    assert (written["fault"], written["on_boundary"]) == ("a run of 12 eights became 11", None)


@pytest.mark.parametrize(
    ("text", "tokens"),
    [("Add 1,234 to 56789.", [["1", ",", "234"], ["567", "89"]]), ("cat", [["c", "a", "t"]])],
)
def test_tokens_needs_no_torch(triples, text, tokens):
    block = "import sys; sys.modules.update(torch=None, transformers=None); import cotscope.__main__"
    command = [sys.executable, "-c", block, "probe", "tokens", "--text", text, "--model", triples, "--json"]
    assert [
        row["tokens"] for row in rows_of(subprocess.run(command, capture_output=True, text=True))
    ] == tokens


def test_without_torch_one_sentence_says_how_to_install_it(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    run = cli("probe", "collapse")
    assert run.returncode == 1
    assert len(run.stderr.splitlines()) == 1 and 'pip install ".[probe]"' in run.stderr


def test_a_figure_is_not_overwritten_unasked(cli, triples, tmp_path):
    figure = tmp_path / "tokens.png"
    figure.write_text("mine")
    assert cli("probe", "tokens", "--model", triples, "-o", figure).returncode != 0
    assert figure.read_text() == "mine"
    assert cli("probe", "tokens", "--model", triples, "-o", figure, "--force").returncode == 0
    assert figure.read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        (["softmax", "--model", "openai/gpt"], 2, "Give --model local/"),
        (["tokens", "t1"], 2, "openai/test names none"),
        (["tokens", "t1", "--text", "1"], 2, "only one"),
        (["tokens", "--task", "sum6"], 2, "sum60"),
        (["tokens", "--text", " "], 2, "holds nothing"),
        (["tokens", "-o", "figure.gif"], 2, ".png or .svg"),
        (["tokens", "--model", "local/./absent"], 1, "no folder"),
        (["trace", "t1"], 1, "nothing to replay"),
        (["trace", "good"], 1, "no wrong digit"),
    ],
)
def test_bad_requests_get_a_sentence(cli, store, arguments, status, words):
    good = as_local(reply_trace("Answer: 46", "12", "34", id="good"), "local/x")
    store.add(Result.of(tool_trace()), Result.of(good))
    run = cli("probe", *arguments)
    assert (run.returncode, run.stdout) == (status, "")
    assert words in run.stderr


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["collapse", "--max-size", 1000], "context holds 600"),
        (["softmax", "--device", "abacus"], "--device cpu"),
    ],
)
def test_what_the_model_cannot_do_gets_a_sentence(cli, tiny, arguments, words):
    run = cli("probe", *arguments, "--model", f"local/{tiny}")
    assert run.returncode != 0 and words in run.stderr
