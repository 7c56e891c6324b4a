"""One method's model with its loss and its optimisers."""

from contextlib import AbstractContextManager, nullcontext
from typing import Any
from unittest.mock import patch

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy, mse_loss

from cotscope.training.network import HEADS, head_outputs, last_logits, new_network
from cotscope.training.recipe import Method, Recipe, removal_steps
from cotscope.training.sequences import Problems, batch_of, working_length

SUM_SCALE = 20
"""Running sums are divided by this, which brings their error near the digits' own loss."""
_SUPERVISED_HEADS = 2
_WARM_UP, _DECAY = 0.02, 0.3


def working_kept(step: int, steps: int, length: int) -> int:
    """The working goes a token at a time, from the left, at an even pace through the middle of training."""
    removal = removal_steps(steps)
    if step not in removal or not length:
        return length if step < removal.start else 0
    return length - 1 - (step - removal.start) * (length - 1) // len(removal)


def rate_factor(step: int, steps: int) -> float:
    return min(1.0, (step + 1) / (_WARM_UP * steps), (steps - step) / (_DECAY * steps))


def _without_bfloat16() -> AbstractContextManager[Any]:
    """torch's Muon always works in bfloat16, which most CPUs only emulate: that triples a step's cost.

    A `TorchFunctionMode` would do the same, but makes each of Muon's 300 small calls a step dearer.
    """
    return patch.object(Tensor, "bfloat16", Tensor.clone)


class Learner:
    def __init__(self, recipe: Recipe, method: Method, device: torch.device) -> None:
        self.recipe, self.method = recipe, method
        self.network = new_network(recipe).to(device)
        self.readouts = torch.nn.ModuleList(
            torch.nn.Linear(recipe.width // HEADS, 1) for _ in range(_SUPERVISED_HEADS)
        ).to(device)
        self._precision = _without_bfloat16 if device.type == "cpu" else nullcontext
        self._working = working_length(recipe.size) if method == "icot" else 0
        self._parameters = [*self.network.parameters(), *self.readouts.parameters()]
        self._optimisers = self._new_optimisers()

    def _new_optimisers(self) -> list[torch.optim.Optimizer]:
        muon_rate, blocks = self.recipe.muon_rate, self.network.transformer.h
        matrices = [each for each in blocks.parameters() if each.ndim == 2] if muon_rate else []
        rest = [each for each in self._parameters if all(each is not matrix for matrix in matrices)]
        optimisers: list[torch.optim.Optimizer] = [torch.optim.AdamW(rest, self.recipe.rate, fused=True)]
        if muon_rate:
            optimisers.append(torch.optim.Muon(matrices, muon_rate, weight_decay=0.01))
        for optimiser in optimisers:
            optimiser.param_groups[0]["peak"] = optimiser.param_groups[0]["lr"]
        return optimisers

    def loss(self, problems: Problems, step: int) -> Tensor:
        batch = batch_of(problems, working_kept(step, self.recipe.steps, self._working))
        with head_outputs(self.network, 1) as heads:
            logits = last_logits(self.network, batch)
        loss = cross_entropy(logits.flatten(0, 1), batch.targets.flatten())
        if self.method != "running-sum":
            return loss
        states, sums = heads[0][:, -problems.size.product :], problems.running_sums / SUM_SCALE
        read = torch.cat([readout(states[:, :, head]) for head, readout in enumerate(self.readouts)], -1)
        return loss + mse_loss(read, sums[..., None].expand_as(read))

    def learn(self, problems: Problems, step: int) -> None:
        self.loss(problems, step).backward()  # type: ignore[no-untyped-call]
        torch.nn.utils.clip_grad_norm_(self._parameters, 1.0, foreach=True)
        for optimiser in self._optimisers:
            group = optimiser.param_groups[0]
            group["lr"] = group["peak"] * rate_factor(step, self.recipe.steps)
            with self._precision():
                optimiser.step()
            optimiser.zero_grad()

    def state(self) -> list[dict[str, Any]]:
        return [part.state_dict() for part in self._parts()]

    def restore(self, state: list[dict[str, Any]]) -> None:
        for part, saved in zip(self._parts(), state, strict=True):
            part.load_state_dict(saved)

    def _parts(self) -> list[Any]:
        return [self.network, self.readouts, *self._optimisers]
