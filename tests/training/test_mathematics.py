"""Sequences, losses and measures, each against a computation in plain Python or numpy."""

from itertools import pairwise, product

import numpy as np
import pytest

torch = pytest.importorskip("torch", reason="training needs the extra [probe]")
# ruff: noqa: E402

from cotscope.probes import attention_tree, attribution, fourier, minkowski
from cotscope.probes.subject import Subject
from cotscope.tasks.multiply import running_sums
from cotscope.training.learner import SUM_SCALE, Learner, working_kept
from cotscope.training.network import last_logits, new_network
from cotscope.training.recipe import METHODS, Recipe, Size, split_of
from cotscope.training.sequences import VOCABULARY, Problems, batch_of, draw, held_out

CPU = torch.device("cpu")


def one(first, second):
    return Problems(Size(len(str(first)), len(str(second))), torch.tensor([first]), torch.tensor([second]))


def text(tokens):
    return "".join(VOCABULARY[token] for token in tokens[0].tolist())


def ids(written):
    return torch.tensor([[VOCABULARY.index(token) for token in written]])


def pairs(problems):
    return [*zip(problems.first.tolist(), problems.second.tolist(), strict=True)]


@pytest.mark.parametrize(
    ("first", "second", "solved", "working"),
    [
        (123, 45, "321*54=5355", "5160+02940"),
        (8331, 5015, "1338*5105=5699771", "55614+013380(569421)+0000000(5694210)+00055614"),
        (999, 1, "999*1=999", "9990"),
    ],
)
def test_sequences(first, second, solved, working):
    assert (text(one(first, second).solved), text(one(first, second).working)) == (solved, working)


@pytest.mark.parametrize("size", [Size(3, 2), Size(2, 3), Size(4, 4), Size(8, 8)])
def test_running_sums_and_answers(size):
    problems = draw(size, "training", 50, torch.Generator().manual_seed(1))
    assert problems.running_sums.tolist() == [running_sums(str(a), str(b)) for a, b in pairs(problems)]
    assert problems.answer.tolist() == [
        [*map(int, f"{a * b:0{size.product}}"[::-1])] for a, b in pairs(problems)
    ]
    assert {split_of(a, b) for a, b in pairs(problems)} == {"training"}


@pytest.mark.parametrize("size", [Size(2, 2), Size(3, 2), Size(3, 1)])
def test_nothing_held_out_is_trained_on_either_way_round(size):
    drawn = draw(size, "training", 200_000, torch.Generator().manual_seed(2))
    test, validation = (held_out(size, split, 2000) for split in ("test", "validation"))
    sets = [set(map(frozenset, pairs(problems))) for problems in (drawn, test, validation)]
    assert len(set.union(*sets)) == sum(map(len, sets))
    assert len(sets[1]) == len(test.first) > 150


@pytest.mark.parametrize(("steps", "length"), [(1000, 10), (12_000, 46), (100, 4), (3, 10), (1, 10)])
def test_the_working_goes_a_token_at_a_time(steps, length):
    kept = [working_kept(step, steps, length) for step in range(steps)]
    assert kept[: steps * 12 // 100] == [length] * (steps * 12 // 100)
    if steps >= 100:
        assert {a - b for a, b in pairwise(kept)} == {0, 1}
        assert kept.index(0) == steps * 60 // 100
        stays = [kept.count(each) for each in range(1, length)]
        assert max(stays) - min(stays) <= 1


def test_the_working_goes_from_the_left_and_no_other_token_moves():
    some, none = batch_of(one(123, 45), 3), batch_of(one(123, 45), 0)
    assert (text(some.tokens), text(some.targets)) == ("321*54940=5355", "940=53550")
    assert (text(none.tokens), text(none.targets)) == ("321*54=5355", "53550")
    assert some.positions.tolist() == [[*range(6), 18, 19, 20, *range(6, 11)]]
    assert none.positions.tolist() == [[*range(11)]]


@pytest.mark.parametrize("method", METHODS)
def test_each_loss(method):
    learner = Learner(Recipe(Size(3, 2), steps=100, width=16), method, CPU)
    network, working = learner.network, "5160+02940" if method == "icot" else ""
    written = f"321*54{working}=53550"
    positions = [*range(6), *range(11, 11 + len(working)), *range(6, 11)]
    surprises = []
    with torch.no_grad():
        for weights in network.parameters():
            weights.normal_(0, 0.5)
        for at in range(6 if working else 7, len(written)):
            embedded = (
                network.transformer.wte(ids(written[:at])) + network.transformer.wpe.weight[positions[:at]]
            )
            plain = embedded - network.transformer.wpe.weight[:at]
            logits = network(inputs_embeds=plain).logits[0, -1].double().numpy()
            surprises.append(np.log(np.exp(logits).sum()) - logits[VOCABULARY.index(written[at])])
        expected = np.mean(surprises)
        if method == "running-sum":
            network.set_attn_implementation("eager")
            output = network(ids(written[:-1]), output_hidden_states=True, output_attentions=True)
            block = network.transformer.h[1]
            values = block.attn.c_attn(block.ln_1(output.hidden_states[1]))[0, :, 32:]
            errors = [
                (
                    readout(output.attentions[1][0, head, 6 + k] @ values[:, 4 * head : 4 * head + 4])
                    - c / SUM_SCALE
                ).item()
                for head, readout in enumerate(learner.readouts)
                for k, c in enumerate(running_sums("123", "45"))
            ]
            expected += np.mean(np.square(errors))
        assert learner.loss(one(123, 45), 0).item() == pytest.approx(expected, rel=1e-4)


@pytest.mark.parametrize("kept", [0, 1, 4])
def test_skipping_the_last_mlp_changes_no_gradient(kept):
    network, batch = new_network(Recipe(Size(3, 2), width=16)), batch_of(one(123, 45), kept)
    mask, wanted = torch.ones_like(batch.tokens), batch.targets.shape[1]
    whole = network(batch.tokens, position_ids=batch.positions, attention_mask=mask).logits[:, -wanted:]
    torch.testing.assert_close(
        *(
            torch.autograd.grad(logits.square().sum(), [*network.parameters()])
            for logits in (last_logits(network, batch), whole)
        )
    )


def test_attribution_is_the_fall_of_the_right_logit(trained):
    subject, problems = Subject.load(trained, device="cpu"), held_out(Size(3, 1), "test", 6)
    generator, expected = torch.Generator().manual_seed(3), np.zeros((4, 4))
    for operand, at in enumerate((0, 1, 2, 4)):
        others = attribution.changed(problems, at, generator)
        assert (others != problems.solved).sum(0).tolist() == [6 * (each == at) for each in range(9)]
        for (before, after, answer), k in product(
            zip(problems.solved, others, problems.answer, strict=True), range(4)
        ):
            was, now = (
                subject.network(each[None, : 6 + k]).logits[0, -1, answer[k]] for each in (before, after)
            )
            expected[operand, k] += (was - now).item() / 6
    assert attribution.logit_falls(subject, problems, 3).numpy() == pytest.approx(expected, abs=1e-3)


def test_a_changed_leading_digit_is_never_zero():
    problems = held_out(Size(2, 2), "test", 150)
    for at, digits in ((0, range(10)), (1, range(1, 10)), (4, range(1, 10))):
        changed = attribution.changed(problems, at, torch.Generator().manual_seed(0))
        assert set(changed[:, at].tolist()) == set(digits)


def test_a_built_tree_is_read_off():
    # In `a0 a1 * b0 b1 = c0 c1 c2`, `=` caches a1 b1 and b0 looks at a0. Two columns fetch them.
    attention = torch.zeros(2, 4, 9, 9)
    attention[0, 0, 5, [1, 4]], attention[0, 1, 3, 0] = 0.5, 0.8
    attention[1, :, 5, 3], attention[1, 0, 7, 5] = 1, 1
    expected = np.zeros((4, 4))
    expected[0, 0], expected[3, 2] = 0.8, 0.25
    assert attention_tree.pairs_fetched(attention, Size(2, 2)).numpy() == pytest.approx(expected)
    attention[1, 1, 5, 5] = 1
    assert attention_tree.pairs_fetched(attention, Size(2, 2))[3, 0] == 0.25
    earlier = attention_tree.pairs_fetched(attention, Size(2, 2), earlier=True)
    assert earlier.numpy() == pytest.approx(expected)
    fetched, needed = torch.tensor([[3.0, 1, 9], [1, 1, 0]]), torch.tensor([[1, 0, 0], [0, 1, 0]])
    assert attention_tree.share_needed(fetched, needed) == pytest.approx((3 / 4 + 1 / 2) / 2)


def test_the_fourier_fit_is_least_squares():
    profiles, angle = np.random.default_rng(0).normal(size=(2001, 10)), np.arange(10) * np.pi / 5
    basis = np.stack([wave(k * angle) for k in (0, 1, 2, 5) for wave in (np.cos, np.sin)], 1)
    residuals = profiles.T - basis @ np.linalg.lstsq(basis, profiles.T, rcond=1e-9)[0]
    fit = fourier.median_fit(torch.tensor(profiles))
    assert fit == pytest.approx(np.median(1 - residuals.var(0) / profiles.var(1)))
    assert fit == pytest.approx(0.56, abs=0.02)


@pytest.mark.parametrize("interaction", [0, 1, 5])
def test_the_additive_fit_is_a_two_way_analysis_of_variance(interaction):
    random = np.random.default_rng(1)
    outputs = sum(random.normal(size=shape) for shape in ((10, 1, 3), (1, 10, 3)))
    outputs = outputs + interaction * random.normal(size=(10, 10, 3))
    between = outputs.mean(0).var(0).sum() + outputs.mean(1).var(0).sum()
    fit = minkowski.additive_fit(
        torch.tensor(outputs.reshape(100, 3)), torch.tensor([*product(range(10), repeat=2)])
    )
    assert fit == pytest.approx(between / outputs.var((0, 1)).sum())


@pytest.mark.parametrize("steps", [1, 7, 100, 10_000])
def test_a_method_without_working_never_sees_any(steps):
    assert {working_kept(step, steps, 0) for step in range(steps)} == {0}


@pytest.mark.parametrize("method", ["sft", "running-sum"])
def test_only_icot_has_a_loss_that_depends_on_the_step(method):
    learner = Learner(Recipe(Size(3, 2), steps=100, width=16), method, CPU)
    assert len({learner.loss(one(123, 45), step).item() for step in range(0, 100, 9)}) == 1


def test_the_sites_inside_the_second_layer_lead_to_its_output(trained):
    from cotscope.probes.running_sums import read_trained
    from cotscope.probes.subject import Subject

    subject = Subject.load(trained, device="cpu")
    _, states, sites, _ = read_trained(subject, 20, 0)
    body, block = subject.network.transformer, subject.network.transformer.h[1]
    attended = states[1] + block.attn.c_proj(sites["heads"].contiguous())
    assert attended.numpy() == pytest.approx(sites["attention"].numpy(), abs=1e-5)
    output = body.ln_f(attended + block.mlp(block.ln_2(attended)))
    assert output.numpy() == pytest.approx(states[2].numpy(), abs=1e-4)
