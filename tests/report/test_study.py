import json
from pathlib import Path

import pytest

from cotscope.store import Filter
from tests.support.server import error_reply, serve, text_reply
from tests.support.solver import against, operands, solver


def forgetful(body):
    """Without a tool, wrong beyond ten digits."""
    numbers = operands(body)
    if "tools" not in body and len(numbers[0]) > 10:
        return text_reply(f"Answer: {sum(map(int, numbers)) + 1000}")
    return solver(body)


@pytest.fixture
def server():
    with serve(forgetful) as running:
        yield running


def study(cli, server, *flags):
    return cli("study", *against(server), "--task", "add", "--mode", "direct,tool", "-n", 3, *flags)


def test_a_study_ends_in_a_page_that_opens_with_what_was_found(cli, server):
    done = study(cli, server, "--yes", "-o", "post.md", "--rename", "scripted=Scripted", "--json")
    assert done.returncode == 0, done.stderr
    assert "openai/scripted: 24 traces" in done.stderr
    written = [json.loads(line)["path"] for line in done.stdout.splitlines()]
    assert {"post.md", "post.jsonl", "post-accuracy.png", "post-paired.csv"} <= set(written)
    page = Path("post.md").read_text(encoding="utf-8").replace("\\", "")
    assert [line for line in page.splitlines() if line.startswith(("# ", "## "))] == [
        "# Scripted on adding two numbers",
        *(
            f"## {name}"
            for name in ("What was found", "Results", "Comparisons", "Examples", "How it was run")
        ),
    ]
    assert "12 of 12 right (with a tool); 6 of 12 right (answer only)" in page
    assert "| answer only → with a tool | 12 | 50% → 100% | +50 (+10 to +75) | 0.031 |" in page


@pytest.mark.parametrize(
    ("flags", "status", "said"),
    [
        (["--dry-run"], 0, "24 traces"),
        ([], 1, "Add --yes"),
        (["--yes", "-o", "taken.html"], 1, "already exists"),
        (["--yes", "-o", "card.png"], 2, "ends in a page"),
        (["--yes", "--rename", "other=Other"], 2, "other"),
        (["--yes", "--task", "ad"], 2, "Did you mean 'add'"),
    ],
)
def test_nothing_is_spent_on_a_study_that_could_not_end_well(cli, server, flags, status, said):
    Path("taken.html").write_text("mine")
    done = study(cli, server, *flags)
    assert (done.returncode, said in done.stderr, server.requests) == (status, True, [])


def test_a_study_resumes_and_writes_the_page_that_was_asked_for(cli, server, store):
    server.script = lambda body: error_reply(400, "no") if len(operands(body)[0]) == 60 else solver(body)
    failed = study(
        cli, server, "--yes", "-o", "pages/post.html", "--title", "Sums", "--rename", "scripted=Tiny"
    )
    assert (failed.returncode, "cotscope study --resume" in failed.stderr) == (1, True)
    server.script = solver
    resumed = cli("study", "--resume")
    assert (resumed.returncode, "6 traces" in resumed.stderr) == (0, True)
    assert store.count(Filter(outcomes=("correct",))) == 24
    page = Path("pages/post.html").read_text(encoding="utf-8")
    assert all(part in page for part in ("24 attempts: 24 correct", "<h1>Sums</h1>", "Tiny got every answer"))
