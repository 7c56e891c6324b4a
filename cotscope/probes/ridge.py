"""Ridge regression, with the penalty chosen by leave-one-out error on the training rows alone."""

from dataclasses import dataclass

import torch
from torch import Tensor

PENALTIES = tuple(10.0**power for power in range(-4, 5))
"""Relative to the mean squared length of a row."""


@dataclass(frozen=True, slots=True)
class Fit:
    predictions: Tensor
    """For the test rows."""
    training_error: float
    """Mean squared leave-one-out error."""


class Ridge:
    """One decomposition of the features serves every target and penalty."""

    def __init__(self, train: Tensor, test: Tensor) -> None:
        train, test = train.double(), test.double()
        # A few of a transformer's coordinates are vastly larger than the rest.
        centre, spread = train.mean(0), train.std(0).clamp_min(1e-6)
        train, test = (train - centre) / spread, (test - centre) / spread
        self._left, self._singular, right = torch.linalg.svd(train, full_matrices=False)
        self._test = test @ right.T
        self._scale = train.shape[1]

    def fit(self, targets: Tensor) -> Fit:
        fits = (self.fit_with(targets.double(), penalty * self._scale) for penalty in PENALTIES)
        return min(fits, key=lambda fit: fit.training_error)

    def fit_with(self, targets: Tensor, penalty: float) -> Fit:
        mean, squares = targets.mean(), self._singular.square()
        projected = self._left.T @ (targets - mean)
        kept = squares / (squares + penalty)
        residuals = targets - mean - self._left @ (kept * projected)
        leverage = self._left.square() @ kept + 1 / len(targets)
        predictions = mean + self._test @ (self._singular / (squares + penalty) * projected)
        return Fit(predictions, (residuals / (1 - leverage)).square().mean().item())


def r_squared(predictions: Tensor, truth: Tensor) -> float | None:
    """The share of variance explained; None where the truth does not vary."""
    total = (truth - truth.mean()).square().sum().item()
    return 1 - (truth - predictions).square().sum().item() / total if total else None
