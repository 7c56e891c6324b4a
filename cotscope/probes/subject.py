"""The model under study, and the few things that probes read from it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import torch
import transformers
from safetensors import SafetensorError
from torch import Tensor

from cotscope.errors import CotscopeError, UsageError
from cotscope.training.device import choose_device
from cotscope.training.folder import SIZE_KEY
from cotscope.training.recipe import Size

PRECISIONS = {"float32": torch.float32, "bfloat16": torch.bfloat16}


@dataclass(frozen=True, slots=True)
class Subject:
    network: Any
    """A causal language model. transformers' own types are too loose to help."""
    tokenizer: Any
    precision: str

    @classmethod
    def load(cls, folder: Path, precision: str = "float32", device: str | None = None) -> "Subject":
        chosen = choose_device(device)
        try:
            # Only eager attention gives up its weights.
            network: Any = transformers.AutoModelForCausalLM.from_pretrained(
                folder, dtype=PRECISIONS[precision], attn_implementation="eager", trust_remote_code=False
            )
            tokenizer = transformers.AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
        except (OSError, ValueError, SafetensorError) as error:
            cause = str(error).splitlines()[0]
            raise CotscopeError(f"transformers cannot load {folder} as a language model: {cause}") from error
        return cls(network.to(chosen).eval().requires_grad_(False), tokenizer, precision)

    @property
    def setting(self) -> dict[str, str]:
        """What a measurement depends on, beside the weights."""
        return {
            "precision": self.precision,
            "device": self.network.device.type,
            "engine": f"transformers {transformers.__version__}, torch {torch.__version__}",
        }

    @property
    def trained_size(self) -> Size | None:
        """None unless `train` made this model."""
        digits = getattr(self.network.config, SIZE_KEY, None)
        return Size(*digits) if digits else None

    def untrained(self, seed: int) -> "Subject":
        """The same architecture with random weights, as a control."""
        torch.manual_seed(seed)
        network = type(self.network)(self.network.config).to(self.network.device, self.network.dtype)
        return replace(self, network=network.eval().requires_grad_(False))

    def encode(self, text: str, *, add_special_tokens: bool = True) -> tuple[list[int], list[range]]:
        """Each token's id, and the characters that it covers."""
        encoding = self.tokenizer(text, add_special_tokens=add_special_tokens, return_offsets_mapping=True)
        return encoding["input_ids"], [range(*offsets) for offsets in encoding["offset_mapping"]]

    def batch(self, *sequences: Sequence[int]) -> Tensor:
        """Padded on the right, which no earlier token of a causal model can see."""
        longest = max(map(len, sequences))
        context = getattr(self.network.config.get_text_config(), "max_position_embeddings", longest)
        if longest > context:
            raise UsageError(f"That needs {longest:,} tokens, and this model's context holds {context:,}.")
        padded = [[*ids, *[0] * (longest - len(ids))] for ids in sequences]
        return torch.tensor(padded, device=self.network.device)

    def final_states(self, ids: Sequence[int]) -> Tensor:
        """Token × width: what the output layer reads."""
        states: Tensor = self.network.base_model(self.batch(ids), use_cache=False).last_hidden_state[0]
        return states

    def next_token(self, ids: Sequence[int]) -> tuple[Tensor, Tensor]:
        """The next token's probabilities, and the last token's attention as layer × head × position."""
        batch = self.batch(ids)
        # Two passes, since asking one for its attention would keep a square matrix for every head.
        cache = self.network.base_model(batch[:, :-1], use_cache=True).cache
        output = self.network(batch[:, -1:], cache=cache, output_attentions=True)
        layers = [weights[0, :, 0] for weights in output.attentions or () if weights is not None]
        if not layers:
            raise CotscopeError("This model reports no attention weights. Choose a transformer with --model.")
        # A sliding-window layer sees only the latest positions.
        padded = [torch.nn.functional.pad(layer, (len(ids) - layer.shape[-1], 0)) for layer in layers]
        return output.logits[0, 0].float().softmax(-1).cpu(), torch.stack(padded).float().cpu()
