import json
import re
from importlib import resources
from pathlib import Path

from cotscope.result import Result
from cotscope.trace import Intervention
from tests.support.traces import tool_trace


def rows(done):
    assert done.returncode == 0, done.stderr
    return [json.loads(line) for line in done.stdout.splitlines()]


def test_the_demo_loads_once_and_covers_many_kinds(cli, store):
    (first,), (second,) = rows(cli("demo", "--json")), rows(cli("demo", "--json"))
    assert first["added"] >= 24
    assert second == {"added": 0, "present": first["added"]}
    results = rows(cli("list", "--json"))
    assert all(result["demo"] and result["model"].startswith("local/") for result in results)
    assert {"correct", "wrong", "truncated"} <= {result["outcome"] for result in results}
    kinds = {finding["kind"] for result in results for finding in result["findings"]}
    assert {"miscopy", "arithmetic", "miscount", "runaway"} <= kinds
    assert {"direct", "cot", "tool", "code", "think"} <= {result["mode"] for result in results}
    assert "relay" in {result["task"] for result in results}
    assert {"carry", "digits"} <= {each["kind"] for result in results for each in result["explanations"]}
    assert store.runs() == []
    assert any(finding["rule"].startswith("column-") for result in results for finding in result["findings"])
    assert any(store.get(result["id"]).messages[-1].reasoning for result in results)


def test_the_demos_repair_is_given_as_its_result(cli):
    cli("demo")
    cli("report", "d5d73d98", "-o", "demo.md")
    for text in (cli("show", "d5d73d98").stdout, Path("demo.md").read_text(encoding="utf-8")):
        assert "6 of 6" in text and "0 of 6" in text


def test_the_demo_names_no_folder_of_the_machine_that_made_it():
    text = (resources.files("cotscope") / "data" / "demo.jsonl").read_text(encoding="utf-8")
    assert not re.search(r"/(?:tmp|root|home|work|Users)/|\.db\b", text)


def test_demo_traces_stay_out_of_the_users_statistics(cli, store):
    store.add(Result.of(tool_trace()))
    before = rows(cli("stats", "--json"))
    cli("demo")
    assert rows(cli("stats", "--json")) == before
    assert len(rows(cli("stats", "--demo", "--json"))) > len(before) == 1


def test_a_report_works_at_once(cli):
    cli("demo")
    assert cli("report", "--demo", "-o", "demo.html").returncode == 0
    assert "4 became 8" in Path("demo.html").read_text(encoding="utf-8")


def test_an_intervention_of_ones_own_does_not_hide_the_demo_from_a_report(cli, store):
    cli("demo")
    change = Intervention("37fe2cb14369", "repair", "Mended.", "new turn")
    store.add(Result.of(tool_trace(intervention=change)))
    assert cli("report", "--chart", "paired", "-o", "paired.svg").returncode == 0
