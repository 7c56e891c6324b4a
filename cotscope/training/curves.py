"""A training's evaluations as learning curves."""

from collections.abc import Mapping, Sequence
from typing import Any

from cotscope.panels import Lines, Measurement, Series, matching
from cotscope.training.recipe import Recipe

SHOWS = (
    "How often each digit of a product is right on problems that were never trained on, when the model "
    "answers with no working, which icot is trained with for 60% of the steps. Digit 0 is the units. Curves "
    "are on the validation split; the last point is on the test split."
)
DOES_NOT_SHOW = "That a method would never learn with more steps, or what another seed would do."


def learning_curves(recipe: Recipe, evaluations: Sequence[Mapping[str, Any]]) -> Measurement:
    methods = {row["method"]: matching(evaluations, method=row["method"]) for row in evaluations}
    panels = (
        Lines(
            method,
            "step",
            "share right",
            tuple(
                Series(f"digit {digit}", tuple((row["step"], row["digit_accuracy"][digit]) for row in rows))
                for digit in range(recipe.size.product)
            ),
            y_limits=(0, 1),
        )
        for method, rows in methods.items()
    )
    return Measurement(
        "train",
        {"size": str(recipe.size), "steps": recipe.steps, "width": recipe.width, "seed": recipe.seed},
        tuple(evaluations),
        tuple(panels),
        tuple(_result(rows[-1]) for rows in methods.values()),
        SHOWS,
        DOES_NOT_SHOW,
    )


def _result(row: Mapping[str, Any]) -> str:
    digits = ", ".join(f"{share:.1%}" for share in row["digit_accuracy"])
    right = round(row["accuracy"] * row["problems"])
    whole = f"{right:,} of {row['problems']:,} products right ({row['accuracy']:.1%})"
    return f"{row['method']}: {whole}; by digit {digits}."
