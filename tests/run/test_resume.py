import os
import re
import shlex
import signal
import subprocess
import sys
import threading
import time
from contextlib import contextmanager
from pathlib import Path

import pytest

from cotscope.store import Filter
from tests.support.server import error_reply
from tests.support.solver import COTSCOPE, against, lines, solver

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs signals and resource limits")

RUN = ["trace", "--task", "sum60", "-n", "20", "--concurrency", "4", "--json"]


@contextmanager
def started(*arguments):
    with subprocess.Popen(
        [*COTSCOPE, *arguments],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        # A test suite that runs in the background would pass on its deafness to Ctrl-C.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        try:
            yield process
        finally:
            process.kill()


@contextmanager
def stalled_run(server, answers=30):
    """A real process whose four workers are all waiting on the server."""
    allowance, stalled, released = threading.Semaphore(answers), threading.Semaphore(0), threading.Event()

    def stall(body):
        if not allowance.acquire(blocking=False):
            stalled.release()
            released.wait()
        return solver(body)

    server.script = stall
    try:
        with started(*RUN, *against(server)) as process:
            assert all(stalled.acquire(timeout=60) for _ in range(4))
            yield process
    finally:
        released.set()
        server.script, server.requests = solver, []


def assert_whole(store):
    rows = store.rows()
    wanted = [(index, mode) for index in range(20) for mode in ("cot", "direct", "tool")]
    assert sorted((row.problem_index, row.mode) for row in rows) == wanted
    assert {row.outcome for row in rows} == {"correct"}
    assert [bool(run.finished_at) for run in store.runs()] == [True]


def advice(output):
    return shlex.split(output.strip().splitlines()[-1])[1:]


@posix
def test_kill_9_loses_only_the_requests_in_flight(cli, store, server):
    with stalled_run(server) as process:
        opened = sum(len(body["messages"]) == 1 for body in server.requests)
        process.kill()
        printed = {result["id"] for result in lines(process.communicate()[0])}
    assert set(store.ids()) == printed and len(printed) == opened - 4
    resumed = cli("trace", "--resume", "--json")
    assert resumed.returncode == 0
    assert sum(len(body["messages"]) == 1 for body in server.requests) == 60 - len(printed)
    assert {result["id"] for result in lines(resumed.stdout)} == set(store.ids()) - printed
    assert_whole(store)


@posix
def test_ctrl_c_prints_a_command_that_resumes(cli, store, server):
    with stalled_run(server) as process:
        process.send_signal(signal.SIGINT)
        _, errors = process.communicate(timeout=30)
    assert process.returncode == 130 and "Traceback" not in errors
    assert cli(*advice(errors)).returncode == 0
    assert_whole(store)


@posix
def test_ctrl_c_stops_the_embedded_engine(store):
    model = "local/HuggingFaceTB/SmolLM2-135M-Instruct"
    flags = ["--task", "count-to", "--size", "500", "--mode", "cot", "--repeats", "100", "--max-tokens", "16"]
    with started("trace", *flags, "--model", model, "--json") as process:
        assert process.stdout.readline()
        time.sleep(0.2)  # Into the next reply.
        process.send_signal(signal.SIGINT)
        _, errors = process.communicate(timeout=30)
    assert process.returncode == 130, errors
    assert "--resume" in errors and 0 < store.count() < 100


@posix
def test_a_full_disk_loses_no_finished_trace(cli, store, server, tmp_path):
    import resource

    done = subprocess.run(
        [*COTSCOPE, *RUN, *against(server)],
        capture_output=True,
        text=True,
        env={**os.environ, "TMPDIR": str(tmp_path)},
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (800_000, 800_000)),
    )
    assert done.returncode == 1 and "disk" in done.stderr and "Traceback" not in done.stderr
    stored = set(store.ids())
    assert stored == {result["id"] for result in lines(done.stdout)} and 0 < len(stored) < 60
    assert cli(*shlex.split(re.search("cotscope (import .*)", done.stderr)[1])).returncode == 0
    rescued = set(store.ids()) - stored
    resumed = cli(*advice(done.stderr), "--json")
    assert rescued and len(lines(resumed.stdout)) == 60 - len(stored) - len(rescued)
    assert_whole(store)


@pytest.fixture
def fail(cli, server):
    """Leave an unfinished run."""

    def fail(*flags):
        server.script = lambda body: error_reply(400)
        assert cli(*flags, *against(server)).returncode == 1
        server.script = solver

    return fail


def test_the_plan_outlives_its_files(cli, store, server, fail):
    problems, template = Path("own.csv"), Path("mine.toml")
    problems.write_text("a,b\n1,2\n" + "9" * 80 + ",4\n")
    template.write_text('user = "{question} Mine."\n[[examples]]\nquestion = "q"\nreply = "r"')
    flags = ["--prompts", ".", "--mode", "mine", "--temperature", 0, "--seed", 0, "--option", "a.b=[1]"]
    fail("trace", "--problems", problems, "--task", "add", "--concurrency", 1, *flags)
    problems.unlink()
    template.unlink()
    assert cli("trace", "--resume").returncode == 0
    assert server.requests[2:] == server.requests[:2]
    assert store.count() == store.count(Filter(outcomes=("correct",))) == 2


def test_resume_takes_the_latest_unfinished_run_that_fits_the_flags(cli, server, fail):
    for size in (3, 4, 5):
        fail("trace", "--task", "add", "--size", size, "--mode", "cot")
    cli("trace", "--task", "add", "--size", 6, *against(server))

    def resumed(*flags):
        done = cli("trace", "--resume", "--json", *flags)
        return done.returncode, [result["size"] for result in lines(done.stdout)]

    assert resumed("--size", 9) == (2, [])
    assert resumed("--dry-run") == (0, [5])
    assert resumed("--size", 4) == (0, [4])
    assert [resumed(), resumed(), resumed()] == [(0, [5]), (0, [3]), (0, [])]


def test_resume_without_a_run_says_so_and_makes_no_database(cli):
    done = cli("trace", "--resume")
    assert done.returncode == 1 and "no run to resume" in done.stderr
    assert not Path("runs.db").exists()


def test_the_latest_run_is_called_last_as_in_list(cli, store, server):
    server.script = lambda body: error_reply(400)
    cli("trace", "--task", "add", *against(server))
    server.script = solver
    assert cli("trace", "--resume", "--run", "last").returncode == 0
    assert store.count(Filter(outcomes=("correct",))) == 3
