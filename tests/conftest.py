import os
import sys
from pathlib import Path
from subprocess import CompletedProcess

import pytest

from cotscope.cli import main
from cotscope.store import open_store

OWN_SETTINGS = ("COTSCOPE_API_KEY", "COTSCOPE_DB", "COTSCOPE_MODEL", "NO_COLOR", "FORCE_COLOR")
PROVIDER_SETTINGS = ("OPENAI_", "ANTHROPIC_", "OLLAMA_")


@pytest.fixture(autouse=True)
def isolated(tmp_path, monkeypatch):
    """Each test has a folder of its own, 80 columns, and none of the user's keys or hosts."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "80")
    for name in list(os.environ):
        if name in OWN_SETTINGS or name.startswith(PROVIDER_SETTINGS):
            monkeypatch.delenv(name)


@pytest.fixture
def cli(monkeypatch, capsys, tmp_path):
    """Run the command line in this process: cli("list", "--json", stdin="...")."""

    def run(*arguments, stdin=""):
        capsys.readouterr()
        source = tmp_path / ".stdin"
        source.write_bytes(stdin if isinstance(stdin, bytes) else stdin.encode())
        with source.open(encoding="utf-8") as stream, monkeypatch.context() as patch:
            patch.setattr(sys, "argv", ["cotscope", *map(str, arguments)])
            patch.setattr(sys, "stdin", stream)
            with pytest.raises(SystemExit) as exit:
                main()
        source.unlink()
        return CompletedProcess(arguments, exit.value.code or 0, *capsys.readouterr())

    return run


@pytest.fixture
def store(tmp_path):
    """The test's runs.db, which `cli` uses too."""
    with open_store(tmp_path / "runs.db", create=True) as opened:
        yield opened


@pytest.fixture(scope="session")
def shared():
    """The labelled corpus and the recordings, which are not part of the project."""
    folder = Path(__file__).parents[2] / "shared"
    if not folder.is_dir():
        pytest.skip("there is no ../shared folder beside the checkout")
    return folder
