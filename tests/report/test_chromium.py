import os
import shutil
import subprocess
import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from cotscope.result import Result
from cotscope.store import Annotation
from cotscope.trace import Message, ToolCall
from tests.support.traces import reply_trace

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
FLAGS = [
    "--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
    "--disable-component-update", "--disable-sync", "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    *(["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []),
]  # fmt: skip
RAN = 'data-ran="42"'

pytestmark = pytest.mark.skipif(CHROMIUM is None, reason="there is no chromium on PATH")


@pytest.fixture
def server():
    """A loopback server that notes what it is asked for."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.server.fetched.append(self.path)
            self.send_error(404)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as serving:
        serving.fetched = []
        threading.Thread(target=serving.serve_forever, daemon=True).start()
        yield serving
        serving.shutdown()


def opened(html):
    """The page's DOM once it has loaded."""
    page = Path("opened.html").resolve()
    page.write_text(html, encoding="utf-8")
    command = [CHROMIUM, *FLAGS, f"--user-data-dir={page.parent / 'profile'}", "--dump-dom", page.as_uri()]
    return subprocess.run(command, capture_output=True, encoding="utf-8", timeout=120, check=True).stdout


def test_nothing_in_a_trace_runs_or_is_fetched(cli, swept, server):
    url = f"http://127.0.0.1:{server.server_port}"
    bait = (
        '"></title></pre></code><script>document.documentElement.dataset.ran = 6 * 7</script>'
        f'<img src="{url}/image"><link rel="stylesheet" href="{url}/style">'
    )
    trace = reply_trace(f"{bait} 12 + 30 = 43\nAnswer: 43", "12", "30", id=bait, model=bait, mode=bait)
    turns = (
        Message("user", f"What is 12 + 30? {bait}"),
        Message("assistant", bait, bait, "raw", (ToolCall("c", bait, bait),)),
        Message("tool", bait, tool_call_id="c"),
        trace.messages[1],
    )
    swept.add(
        Result.of(replace(trace, messages=turns, problem=replace(trace.problem, task=bait), notes=(bait,)))
    )
    swept.annotate(bait, Annotation(True, bait))
    assert cli("report", "-o", "page.html", "--title", bait).returncode == 0
    page = Path("page.html").read_text(encoding="utf-8")

    # Escaping and the policy must each hold without the other.
    unguarded = page.replace("Content-Security-Policy", "ignored")
    for html in (page, unguarded, page.replace("<body>", f"<body>{bait}")):
        dom = opened(html)
        assert ("&lt;script&gt;" in dom, RAN in dom, server.fetched) == (True, False, [])

    # With neither, the bait works, so the checks above can fail.
    assert RAN in opened(unguarded.replace("<body>", f"<body>{bait}"))
    assert sorted(server.fetched) == ["/image", "/style"]
