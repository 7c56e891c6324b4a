import pytest

from cotscope.result import Result
from tests.support.server import serve
from tests.support.solver import lines


@pytest.fixture
def intervene(cli, store):
    """Store a trace and run a command on it against a script. Gives the JSON, and the requests sent."""

    def run(command, trace, script, *arguments, model="openai/test", status=0):
        store.add(Result.of(trace))
        with serve(script) as server:
            done = cli(command, trace.id, "--model", model, "--base-url", server.url, "--json", *arguments)
        assert done.returncode == status, done.stderr
        return lines(done.stdout), server.requests

    return run
