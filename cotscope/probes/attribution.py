"""Which operand digits does each digit of a product depend on (Bai et al.'s logit attribution)?"""

from statistics import fmean

import torch
from torch import Tensor

from cotscope.panels import Grid, Measurement, matching
from cotscope.probes.products import answer_names, operand_positions, parameters, table, unseen_problems
from cotscope.probes.subject import Subject
from cotscope.training.sequences import Problems

SHOWS = (
    "How far the logit of each right digit falls when one operand digit is changed and the product's earlier "
    "digits are held. a0, b0 and c0 are units. Only a digit at or below c's place can matter to it."
)
DOES_NOT_SHOW = (
    "That the model combines those digits rightly. A changed problem also contradicts the digits held."
)


def measure(subject: Subject, count: int, seed: int) -> Measurement:
    problems = unseen_problems(subject, count, seed)
    falls, control = (table(logit_falls(each, problems, seed)) for each in (subject, subject.untrained(seed)))
    operands = tuple(operand_positions(problems.size))
    rows = tuple(
        {
            "operand": name,
            "digit": digit,
            "can_matter": int(name[1:]) <= digit,
            "logit_fall": falls[index][digit],
            "untrained_fall": control[index][digit],
        }
        for index, name in enumerate(operands)
        for digit in range(problems.size.product)
    )
    inside, outside = matching(rows, can_matter=True), matching(rows, can_matter=False)
    summary = (
        f"The logit falls by {fmean(row['logit_fall'] for row in inside):z.1f} on average for a digit that "
        f"can matter, against {fmean(row['logit_fall'] for row in outside):z.1f} for one that cannot and "
        f"{fmean(row['untrained_fall'] for row in inside):z.2f} in an untrained model."
    )
    grid = Grid(
        "Fall of the right logit", "product's digit", "changed", answer_names(problems.size), operands, falls
    )
    return Measurement(
        "attribution", parameters(subject, problems, seed), rows, (grid,), (summary,), SHOWS, DOES_NOT_SHOW
    )


def logit_falls(subject: Subject, problems: Problems, seed: int) -> Tensor:
    """Operand digit × product digit."""

    def right_logits(tokens: Tensor) -> Tensor:
        logits: Tensor = subject.network(tokens, logits_to_keep=problems.size.product, use_cache=False).logits
        return logits.gather(-1, problems.answer[..., None])[..., 0]

    before, generator = right_logits(problems.solved), torch.Generator().manual_seed(seed)
    positions = operand_positions(problems.size).values()
    return torch.stack(
        [(before - right_logits(changed(problems, at, generator))).mean(0) for at in positions]
    )


def changed(problems: Problems, position: int, generator: torch.Generator) -> Tensor:
    """With another digit there. A leading digit stays above 0, as in training."""
    tokens, least = problems.solved, int(position in (problems.size.first - 1, problems.size.product))
    steps = torch.randint(1, 10 - least, (len(tokens),), generator=generator).to(tokens.device)
    tokens[:, position] = (tokens[:, position] - least + steps) % (10 - least) + least
    return tokens
