"""Use the cotscope that is installed beside this interpreter, from an empty folder."""

import json
import subprocess
import sys
import tempfile
from importlib import resources
from pathlib import Path

MODEL = "local/HuggingFaceTB/SmolLM2-135M-Instruct"
CHECKOUT = Path(__file__).resolve().parents[1]


def cotscope(folder: str, *arguments: str, status: int = 0) -> str:
    program = Path(sys.executable).with_name("cotscope")
    done = subprocess.run([program, *arguments], cwd=folder, capture_output=True, text=True)
    assert done.returncode == status, (arguments, done.stderr)
    return done.stderr if status else done.stdout


installed = Path(str(resources.files("cotscope")))
assert not installed.is_relative_to(CHECKOUT), installed
tracked = subprocess.check_output(["git", "ls-files"], cwd=CHECKOUT / "cotscope", text=True).splitlines()
missing = [name for name in tracked if not (installed / name).exists()]
assert not missing, f"Not in the wheel: {missing}"

with tempfile.TemporaryDirectory() as folder:
    lines = cotscope(folder, "trace", "--task", "sum60", "--model", MODEL, "--max-tokens", "32", "--json")
    assert sorted(json.loads(line)["mode"] for line in lines.splitlines()) == ["cot", "direct", "tool"]
    cotscope(folder, "demo")
    cotscope(folder, "report", "--demo", "-o", "demo.html")
    assert "miscopy" in Path(folder, "demo.html").read_text(encoding="utf-8")
    assert "[probe]" in cotscope(folder, "probe", "collapse", "--model", MODEL, status=1)
print("The installed cotscope runs.")
