"""Lines as other harnesses log them, followed to the outcome and into the database."""

import json

import pytest

from tests.support.solver import lines

NUMBER, ROUNDED = "12345678901234567891", "12345678901234567000"
QUESTION = {"role": "user", "content": f"What is {NUMBER} + 0?"}


def says(content, **fields):
    return {"role": "assistant", "content": content, **fields}


def through_the_tool(arguments):
    call = {"id": "c", "function": {"name": "calculator", "arguments": arguments}}
    result = {"role": "tool", "tool_call_id": "c", "content": ROUNDED}
    return [says(None, tool_calls=[call]), result, says(f"Answer: {ROUNDED}")]


def line(*replies, **fields):
    return json.dumps({"messages": [QUESTION, *replies], **fields}) + "\n"


SUMMARISED = says(NUMBER, reasoning="2 + 2 = 5", reasoning_details=[{"type": "reasoning.summary"}])


@pytest.mark.parametrize(
    ("given", "outcome", "kinds"),
    [
        (line(error="rate limit"), "error", []),
        (line(says(""), error={"code": 500}), "error", []),
        (line(says(""), error=None), "unanswered", []),
        (line(says(NUMBER), error="none found"), "correct", []),
        (line(SUMMARISED), "correct", []),
        (line(*through_the_tool(f'{{"expression": {ROUNDED}}}')), "unverifiable", []),
        (line(*through_the_tool(f'{{"expression": "{ROUNDED}"}}')), "wrong", ["miscopy"]),
    ],
)
def test_the_model_is_blamed_only_for_its_own_work(cli, given, outcome, kinds):
    (result,) = lines(cli("check", "-", "--json", stdin=given).stdout)
    assert (result["outcome"], [finding["kind"] for finding in result["findings"]]) == (outcome, kinds)


def test_text_in_another_field_is_not_taken_for_an_empty_reply(cli):
    done = cli("check", "-", "--json", stdin=line({"role": "model", "parts": [{"text": NUMBER}]}))
    assert (done.returncode, done.stdout) == (1, "") and "`parts`" in done.stderr


def test_identical_lines_without_ids_are_separate_samples_and_are_imported_once(cli, store):
    three = line(says(NUMBER)) * 3
    checked = [result["id"] for result in lines(cli("check", "-", "--json", stdin=three).stdout)]
    for given in (three, three, line(says(NUMBER))):
        cli("import", "-", stdin=given)
    cli("import", "-", stdin=cli("export").stdout * 2)
    assert store.ids(order="oldest") == checked and len(set(checked)) == 3


def test_a_key_that_a_log_kept_is_not_stored(cli):
    logged = line(says(NUMBER), api_key="sk-secret", request={"headers": {"Authorization": "sk-secret"}}, n=7)
    cli("import", "-", stdin=logged)
    exported = cli("export").stdout
    assert "sk-secret" not in exported and json.loads(exported)["n"] == 7
