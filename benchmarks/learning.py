"""Several seeds of `cotscope train`: their curves in one figure, and the range of each probe over them.

python benchmarks/learning.py FIGURE.png FOLDER...
"""

import json
import sys
from collections import defaultdict
from pathlib import Path
from statistics import fmean

import torch
from matplotlib.ticker import EngFormatter, PercentFormatter

from cotscope.panels import matching
from cotscope.probes import attention_tree, attribution, fourier, minkowski, running_sums
from cotscope.probes.subject import Subject
from cotscope.report.style import COLOURS, house_style, new_figure, save_figure
from cotscope.training.folder import HISTORY, trained_size
from cotscope.training.recipe import METHODS

PROBLEMS = 1000


def evaluations(model: Path) -> list[dict]:
    return json.loads((model / HISTORY).read_bytes())


def draw(folders: list[Path], path: Path) -> None:
    size = trained_size(str(folders[0] / METHODS[0]))
    caption = (
        "Answers with no working, which icot is trained with for 60% of the steps. Curves are on the "
        "validation split; the last point is on the test split."
        + " A line for each seed."
        * (len(folders) > 1)
    )
    rows = size.product // 3 + 1
    figure = new_figure(
        f"Held-out accuracy on {size.first} × {size.second} digits", [caption], 1.9 * rows + 0.3
    )
    first = None
    for digit in range(size.product + 1):
        axes = figure.add_subplot(rows, 3, digit + 1, sharey=first)
        first = first or axes
        for method, colour in zip(METHODS, COLOURS, strict=False):
            for folder in folders:
                history = evaluations(folder / method)
                shares = [[*row["digit_accuracy"], row["accuracy"]][digit] for row in history]
                axes.plot([row["step"] for row in history], shares, color=colour, linewidth=1, label=method)
        names = {0: "digit 0, the units", size.product: "whole product"}
        axes.set(title=names.get(digit, f"digit {digit}"), ylim=(0, 1.03))
        axes.set_xlabel("step" * (digit + 3 > size.product))
        axes.xaxis.set_major_formatter(EngFormatter(sep=""))
        axes.yaxis.set_major_formatter(PercentFormatter(1))
        axes.tick_params(labelleft=digit % 3 == 0)
        axes.grid(axis="y")
    first.legend(handles=first.lines[:: len(folders)], loc="lower right", handlelength=1, fontsize=9)
    save_figure(figure, path, force=True)


def measures(model: Path):
    """Each figure's name and value, in percent where the name says so."""
    subject, last = Subject.load(model, device="cpu"), evaluations(model)[-1]
    yield "products right, %", 100 * last["accuracy"]
    for digit, share in enumerate(last["digit_accuracy"]):
        yield f"digit {digit} right, %", 100 * share

    rows = running_sums.measure(subject, 0, PROBLEMS, 0).rows
    yield "running-sums: mean baseline_r2", fmean(row["baseline_r2"] for row in rows)
    for site in ({"chosen": True}, {"site": "attention"}, {"site": "heads"}):
        yield f"running-sums: mean r2, {site}", fmean(row["r2"] for row in matching(rows, **site))

    rows = attribution.measure(subject, PROBLEMS, 0).rows
    for matters in (True, False):
        falls = (row["logit_fall"] for row in matching(rows, can_matter=matters))
        yield f"attribution: logit_fall, can_matter {matters}", fmean(falls)

    rows = attention_tree.measure(subject, PROBLEMS, 0).rows
    grids = {
        key: torch.tensor([row[key] for row in rows]).view(-1, subject.trained_size.product)
        for key in rows[0]
        if key not in ("pair", "digit")
    }
    needed = grids.pop("needed")
    for key, grid in grids.items():
        yield f"attention-tree: {key}, % needed", 100 * attention_tree.share_needed(grid, needed)
        yield f"attention-tree: {key}, % below", 100 * attention_tree.share_needed(grid, needed.roll(1, 1))

    for row in fourier.measure(subject, PROBLEMS, 0).rows:
        for key in ("r2", "shuffled_r2", "untrained_r2"):
            yield f"fourier: {row['part']} {key}", row[key]

    best = minkowski.measure(subject, PROBLEMS, 0).rows[0]
    for key in ("split", "r2", "untrained_r2"):
        yield f"minkowski: {key}, %", 100 * best[key]


def main() -> None:
    figure, *folders = map(Path, sys.argv[1:])
    with house_style():
        draw(folders, figure)
    found = defaultdict(lambda: defaultdict(list))
    for method in METHODS:
        for folder in folders:
            for name, value in measures(folder / method):
                found[name][method].append(value)
    print(f"{'':52}", *(f"{method:>15}" for method in METHODS))
    for name, by_method in found.items():
        ranges = (f"{min(values):.2f}–{max(values):.2f}" for values in by_method.values())
        print(f"{name:52}", *(f"{each:>15}" for each in ranges))


if __name__ == "__main__":
    main()
