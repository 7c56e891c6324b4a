"""The small cases of the scripting contract, through `check --json`."""

import json
from pathlib import Path

import pytest

CASES = [json.loads(line) for line in Path(__file__).with_name("cases.jsonl").read_text().splitlines()]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_case(cli, case):
    trace = {key: value for key, value in case.items() if key != "want"}
    result = json.loads(cli("check", "-", "--json", stdin=json.dumps(trace)).stdout)
    want = dict(case["want"])
    if "first" in want and (first := want.pop("first")) is None:
        assert result["findings"] == []
    elif "first" in case["want"]:
        assert {key: result["findings"][0][key] for key in first} == first
    assert {key: result[key] for key in want} == want
