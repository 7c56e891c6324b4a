"""What the probes of a trained model share: its held-out problems, and names for its positions."""

import torch
from torch import Tensor

from cotscope.panels import Mark
from cotscope.probes.subject import Subject
from cotscope.training.recipe import Size
from cotscope.training.sequences import Problems, held_out


def unseen_problems(subject: Subject, count: int, seed: int) -> Problems:
    assert subject.trained_size, "only a trained model has held-out problems"
    return held_out(subject.trained_size, "test", count, seed).to(subject.network.device)


def parameters(subject: Subject, problems: Problems, seed: int) -> dict[str, object]:
    return {"size": str(problems.size), "problems": len(problems.first), "seed": seed, **subject.setting}


def operand_positions(size: Size) -> dict[str, int]:
    """Where each operand's digits stand: `a0` is the units of the first."""
    first = {f"a{place}": place for place in range(size.first)}
    return first | {f"b{place}": size.first + 1 + place for place in range(size.second)}


def position_names(size: Size) -> tuple[str, ...]:
    """`c0` is the units of the product."""
    names = [*operand_positions(size)]
    return (*names[: size.first], "*", *names[size.first :], "=", *answer_names(size)[:-1])


def answer_names(size: Size) -> tuple[str, ...]:
    return tuple(f"c{place}" for place in range(size.product))


def table(values: Tensor) -> tuple[tuple[float, ...], ...]:
    return tuple(map(tuple, values.cpu().double().round(decimals=4).tolist()))


def mean_marks(states: Tensor, labels: Tensor, figures: int) -> tuple[Mark, ...]:
    """The mean state for each label, on the two principal components of those means."""
    kinds = sorted(set(labels.tolist()))
    means = torch.stack([states[labels == kind].mean(0) for kind in kinds]).cpu().double()
    left, singular, _ = torch.linalg.svd(means - means.mean(0), full_matrices=False)
    return tuple(
        Mark(x, y, f"{kind:0{figures}}", kind // 10 ** (figures - 1))
        for kind, (x, y) in zip(kinds, table((left * singular)[:, :2]), strict=True)
    )
