import pytest

from cotscope.run import conversation
from tests.support.server import serve
from tests.support.solver import solver


@pytest.fixture(autouse=True)
def brief_backoff(monkeypatch):
    monkeypatch.setattr(conversation, "FIRST_DELAY", 0.001)
    monkeypatch.setattr(conversation, "LONGEST_DELAY", 0.002)


@pytest.fixture
def server():
    """Answers correctly until a test sets another `script`."""
    with serve(solver) as running:
        yield running
