"""The model: transformers' GPT-2, with two layers of four heads, saved as any other."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch
import transformers
from safetensors import SafetensorError
from tokenizers import Regex, Tokenizer, decoders, models, pre_tokenizers
from torch import Tensor
from torch.nn.functional import pad

from cotscope.errors import CotscopeError
from cotscope.training.device import quiet_transformers
from cotscope.training.folder import SIZE_KEY
from cotscope.training.recipe import Recipe, Size
from cotscope.training.sequences import VOCABULARY, Batch, Problems, solved_length, working_length

HEADS = 4


def new_network(recipe: Recipe) -> Any:
    settings: dict[str, Any] = {
        "vocab_size": len(VOCABULARY),
        "n_positions": solved_length(recipe.size) + working_length(recipe.size),
        "n_embd": recipe.width,
        "n_layer": 2,
        "n_head": HEADS,
        "activation_function": recipe.activation,
        "tie_word_embeddings": False,
        **dict.fromkeys(("resid_pdrop", "embd_pdrop", "attn_pdrop"), 0.0),
        **dict.fromkeys(("bos_token_id", "eos_token_id"), None),
        SIZE_KEY: list(recipe.size),
    }
    torch.manual_seed(recipe.seed)
    return transformers.GPT2LMHeadModel(transformers.GPT2Config(**settings))


def save_network(network: Any, folder: Path) -> None:
    tokenizer = Tokenizer(models.WordLevel({token: index for index, token in enumerate(VOCABULARY)}))
    tokenizer.pre_tokenizer = pre_tokenizers.Split(Regex("."), "isolated")
    tokenizer.decoder = decoders.Fuse()
    tokenizer.save(str(folder / "tokenizer.json"))
    (folder / "tokenizer_config.json").write_text('{"tokenizer_class": "PreTrainedTokenizerFast"}\n')
    network.generation_config.max_new_tokens = sum(getattr(network.config, SIZE_KEY))
    quiet_transformers()  # In a worker, its progress bar would break the live display.
    network.save_pretrained(folder)


def load_network(folder: Path) -> Any:
    """On the CPU, where one problem at a time is quickest."""
    quiet_transformers()
    torch.set_num_threads(1)
    try:
        return transformers.GPT2LMHeadModel.from_pretrained(folder)
    except (OSError, ValueError, SafetensorError) as error:
        raise CotscopeError(
            f"The model in {folder} cannot be loaded: {str(error).splitlines()[0]}"
        ) from error


def product_digits(network: Any, size: Size, first: int, second: int) -> str:
    """Units first."""
    problem = Problems(size, torch.tensor([first]), torch.tensor([second]))
    return "".join(map(str, answer(network, problem)[0].tolist()))


@torch.no_grad()
def answer(network: Any, problems: Problems) -> Tensor:
    """The likeliest digit at each place, given the model's own earlier ones and no working."""
    written, cache = [torch.cat([problems.question, problems.sign("=")], 1)], None
    for _ in range(problems.size.product):
        output = network(written[-1], cache=cache, use_cache=True, logits_to_keep=1)
        written.append(output.logits[:, :, :10].argmax(-1))
        cache = output.cache
    return torch.cat(written[1:], 1)


def last_logits(network: Any, batch: Batch) -> Tensor:
    """For the batch's targets. Nothing reads the last MLP at other positions, so there it is skipped."""
    block, wanted = network.transformer.h[-1], batch.targets.shape[1]
    skipped = batch.tokens.shape[1] - wanted
    with (
        block.ln_2.register_forward_pre_hook(lambda _, inputs: inputs[0][:, skipped:]),
        block.mlp.register_forward_hook(lambda _, __, output: pad(output, (0, 0, skipped, 0))),
    ):
        # Given no mask, transformers takes a jump in the positions for the start of another sequence.
        logits: Tensor = network(
            batch.tokens,
            position_ids=batch.positions,
            attention_mask=torch.ones_like(batch.tokens),
            use_cache=False,
            logits_to_keep=wanted,
        ).logits
    return logits


@contextmanager
def head_outputs(network: Any, layer: int) -> Iterator[list[Tensor]]:
    """Collects, for each pass, that layer's problem × position × head × width before the heads are mixed."""
    seen: list[Tensor] = []
    hook = network.transformer.h[layer].attn.c_proj.register_forward_pre_hook(
        lambda _, inputs: seen.append(inputs[0].unflatten(-1, (HEADS, -1)))
    )
    try:
        yield seen
    finally:
        hook.remove()
