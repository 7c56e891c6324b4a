"""Does the first layer cache pairs of digits, and the second fetch those that a column needs (Bai et al.)?"""

from itertools import product

import torch
from torch import Tensor

from cotscope.panels import Grid, Measurement
from cotscope.probes.products import answer_names, parameters, position_names, table, unseen_problems
from cotscope.probes.subject import Subject
from cotscope.training.recipe import Size
from cotscope.training.sequences import Problems

SHOWS = (
    "Attention averaged over held-out problems. A position holds a pair when one first-layer head looks at "
    "both digits, or at one while standing on the other. Column k needs the pairs whose places sum to k."
)
DOES_NOT_SHOW = (
    "What is done with a pair. Attention is not influence, and an average hides what varies by problem."
)


def measure(subject: Subject, count: int, seed: int) -> Measurement:
    problems = unseen_problems(subject, count, seed)
    size, attention = problems.size, mean_attention(subject, problems)
    untrained = mean_attention(subject.untrained(seed), problems)
    grids = {
        "fetched": pairs_fetched(attention, size),
        "untrained_fetched": pairs_fetched(untrained, size),
        "fetched_earlier": pairs_fetched(attention, size, earlier=True),
        "untrained_fetched_earlier": pairs_fetched(untrained, size, earlier=True),
    }
    pairs = [*product(range(size.first), range(size.second))]
    needed = torch.tensor([[i + j == digit for digit in range(size.product)] for i, j in pairs])
    rows = tuple(
        {
            "pair": f"a{i}b{j}",
            "digit": digit,
            "needed": i + j == digit,
            **{name: round(grid[index, digit].item(), 4) for name, grid in grids.items()},
        }
        for index, (i, j) in enumerate(pairs)
        for digit in range(size.product)
    )
    share = {name: f"{share_needed(grid, needed):.0%}" for name, grid in grids.items()}
    lower = needed.roll(1, 1)
    carried, chance = (share_needed(grids[name], lower) for name in ("fetched", "untrained_fetched"))
    summary = (
        f"{share['fetched']} of what a column fetches is the pairs that it needs, against "
        f"{share['untrained_fetched']} untrained. From earlier positions alone, as a cache would serve "
        f"them: {share['fetched_earlier']}, against {share['untrained_fetched_earlier']}. "
        f"The column below's pairs, which the carry needs, are {carried:.0%}, against {chance:.0%}."
    )
    names, digits = position_names(size), answer_names(size)
    strongest = attention.amax(1)
    panels = (
        Grid("Layer 1, strongest head", "looks at", "position", names, names, table(strongest[0])),
        Grid(
            "Layer 2, strongest head",
            "looks at",
            "predicting",
            names,
            digits,
            table(strongest[1, -size.product :]),
        ),
        Grid(
            "Pairs fetched",
            "predicting",
            "pair",
            digits,
            tuple(f"a{i}b{j}" for i, j in pairs),
            table(grids["fetched"]),
        ),
    )
    return Measurement(
        "attention-tree", parameters(subject, problems, seed), rows, panels, (summary,), SHOWS, DOES_NOT_SHOW
    )


def mean_attention(subject: Subject, problems: Problems) -> Tensor:
    """Layer × head × position × the position that it looks at."""
    output = subject.network(problems.solved, output_attentions=True, use_cache=False)
    return torch.stack([layer.mean(0) for layer in output.attentions]).cpu()


def pairs_split(first_layer: Tensor, size: Size) -> Tensor:
    """Head × position × a's place × b's place. 1 where a head gives half its attention to each digit."""
    on_first, on_second = first_layer[..., : size.first], first_layer[..., size.first + 1 : size.product + 1]
    return 2 * torch.minimum(on_first[..., :, None], on_second[..., None, :])


def pairs_fetched(attention: Tensor, size: Size, *, earlier: bool = False) -> Tensor:
    """Pair × product digit: the second layer's mean attention, weighted by what each position holds.

    `earlier` leaves out a position's attention to itself, which finds what was never cached.
    """
    held = pairs_split(attention[0], size).amax(0)
    for place in range(size.second):
        at = size.first + 1 + place
        held[at, :, place] = torch.maximum(held[at, :, place], attention[0, :, at, : size.first].amax(0))
    return (attention[1].mean(0).tril(-int(earlier))[-size.product :] @ held.flatten(1)).T


def share_needed(fetched: Tensor, needed: Tensor) -> float:
    """The mean over the columns that need a pair."""
    return ((fetched * needed).sum(0) / fetched.sum(0).clamp_min(1e-12))[needed.bool().any(0)].mean().item()
