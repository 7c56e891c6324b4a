import subprocess
import sys

import cotscope
from cotscope.result import Result
from tests.support.traces import tool_trace


def test_version(cli):
    assert cli("--version").stdout == f"cotscope {cotscope.__version__}\n"


def test_redirected_output_is_utf8_whatever_the_code_page(store, monkeypatch):
    store.add(Result.of(tool_trace()))
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    assert "──✗──" in subprocess.check_output([sys.executable, "-m", "cotscope", "show", "t1"]).decode()
