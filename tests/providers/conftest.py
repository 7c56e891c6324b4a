from contextlib import AsyncExitStack

import pytest

from tests.support.providers import session


@pytest.fixture
async def connect(monkeypatch):
    """await connect("chat", reply, ...) starts that provider against a server that gives those replies."""
    async with AsyncExitStack() as stack:

        async def start(api, *replies, routes=None):
            return await stack.enter_async_context(session(api, monkeypatch, replies, routes))

        yield start
