"""Representational collapse: can the model tell a sequence from the same one with one more token?"""

import math
from collections.abc import Callable, Sequence
from itertools import product

import torch

from cotscope.probes.measurement import Lines, Measurement, Row, Track, doublings, matching, series
from cotscope.probes.sequences import PATTERNS, QUESTION, sequence
from cotscope.probes.subject import PRECISIONS, Subject

SHOWS = (
    "The L∞ distance between the last token's final hidden states, for a sequence and for the same sequence "
    "with its last token repeated. The floor is one step of the precision at the state's largest coordinate."
)
DOES_NOT_SHOW = (
    "That collapse caused any wrong answer. Smaller coordinates resolve finer steps than the floor, and "
    "rounding inside the model is itself noise: a bfloat16 distance above the float32 one is not signal."
)


def measure(load: Callable[[str], Subject], max_length: int, seed: int, track: Track = iter) -> Measurement:
    rows: list[Row] = []
    for precision in PRECISIONS:
        subject = load(precision)
        # Longest first, so that a length beyond the model's context is refused at once.
        cases = list(product(reversed(doublings(2, max_length)), reversed(PATTERNS)))
        rows += reversed([_row(subject, pattern, length, seed) for length, pattern in track(cases)])
        setting = subject.setting
        del subject
    return Measurement(
        "collapse",
        {"max_size": max_length, "seed": seed, **setting, "precision": " and ".join(PRECISIONS)},
        tuple(rows),
        tuple(_panel(precision, matching(rows, precision=precision)) for precision in PRECISIONS),
        tuple(_summary(pattern, matching(rows, pattern=pattern)) for pattern in PATTERNS),
        SHOWS,
        DOES_NOT_SHOW,
    )


def _row(subject: Subject, pattern: str, length: int, seed: int) -> Row:
    ids, _ = subject.encode(QUESTION + sequence(pattern, length, seed))
    # The model is causal, so the longer sequence's states include the shorter one's.
    state, repeated = subject.final_states([*ids, ids[-1]])[-2:].float()
    return {
        "precision": subject.precision,
        "pattern": pattern,
        "length": length,
        "tokens": len(ids),
        "distance": (state - repeated).abs().max().item(),
        "floor": spacing(state.abs().max().item(), PRECISIONS[subject.precision]),
    }


def spacing(value: float, precision: torch.dtype) -> float:
    """The gap between `value` and the next larger number that the precision can hold."""
    return math.ldexp(torch.finfo(precision).eps, math.frexp(value)[1] - 1)


def _panel(precision: str, rows: Sequence[Row]) -> Lines:
    lines = [series(pattern, matching(rows, pattern=pattern), "length", "distance") for pattern in PATTERNS]
    floor = series("floor (ones)", matching(rows, pattern="ones"), "length", "floor", reference=True)
    return Lines(f"In {precision}", "digits", "L∞ distance", (*lines, floor), log_x=True, log_y=True)


def _summary(pattern: str, rows: Sequence[Row]) -> str:
    parts = []
    for precision in PRECISIONS:
        measured = matching(rows, precision=precision)
        reached = [row["length"] for row in measured if row["distance"] <= row["floor"]]
        nearest = min(measured, key=lambda row: row["distance"] / row["floor"])
        parts.append(
            f"first at the {precision} floor at {reached[0]:,} digits"
            if reached
            else f"at least {nearest['distance'] / nearest['floor']:,.1f} times the {precision} floor"
        )
    return f"{pattern}: {'; '.join(parts)}."
