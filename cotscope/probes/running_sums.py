"""Are a multiplication's running sums linearly readable from the hidden states (Bai et al.)?"""

from collections.abc import Sequence
from statistics import fmean

import torch
from torch import Tensor

from cotscope.errors import UsageError
from cotscope.panels import Lines, Measurement, Row, Series, Track, matching, series
from cotscope.probes.products import unseen_problems
from cotscope.probes.ridge import Ridge, r_squared
from cotscope.probes.subject import Subject
from cotscope.tasks import TASKS, problem_set
from cotscope.tasks.multiply import running_sums
from cotscope.training.network import head_outputs

HELD_OUT = 0.25
_BATCH = 32
_DRAWS_PER_PROBLEM = 3

SHOWS = (
    "How well a ridge regression reads the running sum behind each digit of a product from the state that "
    "predicts that digit, on problems it never saw. Digit 0 is the units; the layer is chosen in training."
)
DOES_NOT_SHOW = (
    "That the model uses what can be read, or that nothing is there when a probe on so few problems fails. "
    "The product's {} digits are given, and they hint at the sum; the baseline does not see them."
)

Pair = tuple[str, str]


def measure(subject: Subject, size: int, count: int, seed: int, track: Track = iter) -> Measurement:
    """A trained model is asked its own held-out problems, in its own size and order."""
    sites: dict[str, Tensor] = {}
    if trained := subject.trained_size:
        pairs, states, sites, guesses = read_trained(subject, count, seed)
    else:
        pairs = draw_pairs(size, count, seed)
        states, guesses = read_states(subject, pairs, track)
    rows = score(pairs, states, guesses, seed, track)
    chosen = matching(rows, chosen=True)
    inner = [
        {**row, "layer": 2, "site": site, "chosen": False}
        for site, state in sites.items()
        for row in score(pairs, state[None], guesses, seed)
    ]
    return Measurement(
        "running-sums",
        {
            "size": str(trained) if trained else size,
            "problems": len(pairs),
            "held_out": _held_out(len(pairs)),
            "seed": seed,
            **subject.setting,
        },
        (*rows, *inner),
        _panels(rows, chosen),
        (*_summary(chosen, "lower" if trained else "higher"), *_at_sites(inner)),
        SHOWS,
        DOES_NOT_SHOW.format("lower" if trained else "higher"),
    )


def draw_pairs(size: int, count: int, seed: int) -> list[Pair]:
    """Problems with products of full length. a × b and b × a are one problem, lest it straddle the split."""
    pairs: dict[frozenset[str], Pair] = {}
    for posed in problem_set("multiply", size, seed=seed).problems(count * _DRAWS_PER_PROBLEM):
        a, b = posed.problem.operands
        if len(_product((a, b))) == 2 * size:
            pairs.setdefault(frozenset((a, b)), (a, b))
        if len(pairs) == count:
            return list(pairs.values())
    raise UsageError(f"There are too few different problems of size {size}. Raise --size or lower -n.")


@torch.no_grad()
def read_states(subject: Subject, pairs: Sequence[Pair], track: Track = iter) -> tuple[Tensor, Tensor]:
    """Layer × problem × digit × width, and the model's own likeliest digits. Units come first."""
    digit_ids = subject.tokenizer.convert_tokens_to_ids(list("0123456789"))
    states, guesses = [], []
    for start in track(range(0, len(pairs), _BATCH)):
        sequences = [
            subject.encode("{} × {} = ".format(*pair))[0] + [digit_ids[int(d)] for d in _product(pair)[:-1]]
            for pair in pairs[start : start + _BATCH]
        ]
        output = subject.network(subject.batch(*sequences), output_hidden_states=True, use_cache=False)
        problems = torch.arange(len(sequences))[:, None]
        places = torch.tensor([len(ids) - 1 for ids in sequences])[:, None] - torch.arange(
            2 * len(pairs[0][0])
        )
        states.append(torch.stack([layer[problems, places].float().cpu() for layer in output.hidden_states]))
        guesses.append(output.logits[..., digit_ids][problems, places].argmax(-1).cpu())
    return torch.cat(states, dim=1), torch.cat(guesses)


def read_trained(
    subject: Subject, count: int, seed: int
) -> tuple[list[Pair], Tensor, dict[str, Tensor], Tensor]:
    """Also the two sites inside the second layer: where the paper reads, and where `running-sum` trains."""
    problems, network = unseen_problems(subject, count, seed), subject.network
    attended: list[Tensor] = []
    with (
        head_outputs(network, 1) as heads,
        network.transformer.h[1].ln_2.register_forward_pre_hook(lambda _, inputs: attended.append(inputs[0])),
    ):
        output = network(problems.solved, output_hidden_states=True, use_cache=False)
    pairs = [(str(a), str(b)) for a, b in zip(problems.first.tolist(), problems.second.tolist(), strict=True)]
    last = slice(-problems.size.product, None)
    states = torch.stack(output.hidden_states)[:, :, last].float().cpu()
    inner = {"attention": attended[0], "heads": heads[0].flatten(2)}
    sites = {site: state[:, last].float().cpu() for site, state in inner.items()}
    return pairs, states, sites, output.logits[:, last, :10].argmax(-1).cpu()


def score(
    pairs: Sequence[Pair], states: Tensor, guesses: Tensor, seed: int, track: Track = iter
) -> list[Row]:
    """A row for each digit and layer. The last quarter of the problems is held out."""
    sums = torch.tensor([running_sums(*pair) for pair in pairs]).double()
    operands = torch.tensor([[int(digit) for digit in a + b] for a, b in pairs])
    one_hot = torch.nn.functional.one_hot(operands, 10).flatten(1)
    cut = len(pairs) - _held_out(len(pairs))
    baseline = Ridge(one_hot[:cut], one_hot[cut:])
    shuffle = torch.randperm(cut, generator=torch.Generator().manual_seed(seed))
    rows: list[Row] = []
    for digit in track(range(sums.shape[1])):
        train, truth = sums[:cut, digit], sums[cut:, digit]
        shared = {
            "baseline_r2": r_squared(baseline.fit(train).predictions, truth),
            "model_accuracy": _accuracy(guesses[cut:, digit], truth),
            "commonest_accuracy": _accuracy((train % 10).mode().values, truth),
        }
        ridges = (Ridge(layer[:cut, digit], layer[cut:, digit]) for layer in states)
        fits = [(ridge.fit(train), ridge.fit(train[shuffle])) for ridge in ridges]
        best = min(range(len(fits)), key=lambda layer: fits[layer][0].training_error)
        rows += (
            {
                "digit": digit,
                "layer": layer,
                "site": "output",
                "chosen": layer == best,
                "r2": r_squared(fit.predictions, truth),
                "mean_error": (fit.predictions - truth).abs().mean().item(),
                "probe_accuracy": _accuracy(fit.predictions, truth),
                "shuffled_r2": r_squared(shuffled.predictions, truth),
                **shared,
            }
            for layer, (fit, shuffled) in enumerate(fits)
        )
    return rows


def _product(pair: Pair) -> str:
    return TASKS["multiply"].solve(pair)


def _held_out(count: int) -> int:
    return round(count * HELD_OUT)


def _accuracy(predictions: Tensor, sums: Tensor) -> float:
    return (predictions.round() % 10 == sums % 10).double().mean().item()


def _mean(rows: Sequence[Row], column: str) -> float:
    return fmean(row[column] for row in rows if row[column] is not None)


def _panels(rows: Sequence[Row], chosen: Sequence[Row]) -> tuple[Lines, ...]:
    columns = {"probe": "r2", "operands alone": "baseline_r2", "shuffled labels": "shuffled_r2"}
    layers = sorted({row["layer"] for row in rows})
    by_layer = tuple(
        Series(name, tuple((at, _mean(matching(rows, layer=at), column)) for at in layers), column != "r2")
        for name, column in columns.items()
    )
    by_digit = tuple(
        series(name, chosen, "digit", column, reference=column != "r2") for name, column in columns.items()
    )
    accuracy = (
        series("probe", chosen, "digit", "probe_accuracy"),
        series("the model itself", chosen, "digit", "model_accuracy"),
        series("commonest digit", chosen, "digit", "commonest_accuracy", reference=True),
    )
    return (
        Lines("Running sums, by layer", "layer", "mean R²", by_layer),
        Lines("Running sums, by digit", "digit of the product", "R²", by_digit),
        Lines("Accuracy, by digit", "digit of the product", "share right", accuracy),
    )


def _summary(chosen: Sequence[Row], given: str) -> tuple[str, ...]:
    accuracies = ", ".join(f"{row['model_accuracy']:.0%}" for row in chosen)
    return (
        f"Mean held-out R² is {_mean(chosen, 'r2'):z.2f}, against {_mean(chosen, 'baseline_r2'):z.2f} "
        f"from the operands' digits alone and {_mean(chosen, 'shuffled_r2'):z.2f} with shuffled labels.",
        f"Given the {given} digits, the model gets each digit right, units first: {accuracies}.",
    )


def _at_sites(rows: Sequence[Row]) -> tuple[str, ...]:
    if not rows:
        return ()
    attention, heads = (_mean(matching(rows, site=site), "r2") for site in ("attention", "heads"))
    return (
        f"In layer 2 it is {attention:z.2f} after attention, and {heads:z.2f} from the heads' own outputs.",
    )
