"""Time each probe with its defaults on the embedded model, start-up and figure included."""

import sys
import tempfile
from pathlib import Path

from measure import measure

COTSCOPE = [sys.executable, "-m", "cotscope"]
PROBES = ("collapse", "squashing", "softmax", "running-sums", "tokens", "trace")


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        # This fetches the model and fills the bytecode cache.
        measure([*COTSCOPE, "probe", "softmax", "--max-size", 8, "-o", "warm.png"], folder)
        print(f"{'probe':14}{'wall s':>8}{'CPU s':>8}{'MB':>8}")
        for probe in sys.argv[1:] or PROBES:
            trace = [_failure(folder)] if probe == "trace" else []
            cost = measure([*COTSCOPE, "probe", probe, *trace, "-o", f"{probe}.png"], folder)
            print(f"{probe:14}{cost.seconds:8.1f}{cost.cpu_seconds:8.1f}{cost.megabytes:8.0f}", flush=True)


def _failure(folder: Path) -> str:
    from cotscope.store import open_store

    measure([*COTSCOPE, "trace", "--task", "sum60", "--mode", "tool", "-n", 1], folder)
    with open_store(folder / "runs.db") as store:
        return store.ids()[0]


if __name__ == "__main__":
    main()
