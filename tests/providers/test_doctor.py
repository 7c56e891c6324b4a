import json

import pytest

from tests.support.providers import KEY
from tests.support.real_servers import free_port
from tests.support.server import error_reply, in_turn, serve, text_reply


@pytest.fixture(autouse=True)
def no_ollama(isolated, monkeypatch):
    monkeypatch.setenv("OLLAMA_HOST", f"127.0.0.1:{free_port()}")


def checks(done):
    return {check["name"]: check for check in map(json.loads, done.stdout.splitlines())}


def test_it_says_how_to_enable_what_is_missing(cli):
    done = cli("doctor")
    assert done.returncode == 0 and max(map(len, done.stdout.splitlines())) <= 80
    for words in ("openai: not ready", "set OPENAI_API_KEY", "set ANTHROPIC_API_KEY", "`ollama serve`"):
        assert words in " ".join(done.stdout.split())


def test_it_finds_keys_and_ollamas_models_and_shows_no_key(cli, monkeypatch):
    with serve(in_turn(), {"/api/tags": {"models": [{"name": "smol:latest"}]}}) as server:
        monkeypatch.setenv("OLLAMA_HOST", server.root)
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        monkeypatch.setenv("OPENAI_API_KEY", KEY)
        done = cli("doctor", "--json")
    found = checks(done)
    assert [found[name]["ready"] for name in ("ollama", "openai", "anthropic")] == [True, True, False]
    assert "smol:latest" in found["ollama"]["detail"] and KEY not in done.stdout


@pytest.mark.parametrize(
    ("reply", "status", "words"),
    [
        (text_reply("OK"), 0, "Answered"),
        (text_reply("OK", reasoning="hm"), 0, "thought although"),
        (error_reply(401), 1, "_API_KEY"),
    ],
)
def test_a_named_model_is_tried(cli, reply, status, words):
    with serve(in_turn(reply)) as server:
        done = cli("doctor", "--model", "openai/m", "--base-url", server.url, "--json")
    assert done.returncode == status and words in checks(done)["openai/m"]["detail"]


def test_models_may_be_listed_with_commas_as_for_trace(cli):
    with serve(lambda body: text_reply("OK")) as server:
        done = cli("doctor", "--model", "openai/a,openai/b", "--base-url", server.url, "--json")
    assert list(checks(done)) == ["openai/a", "openai/b"]
