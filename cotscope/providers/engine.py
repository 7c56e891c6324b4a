"""mistralrs as a plain text continuer. Its calls block, so they belong on a worker thread."""

import os
import tempfile
import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from cotscope.providers.base import FatalProviderError
from cotscope.providers.processor import take_free_cores
from cotscope.providers.tags import Tags
from cotscope.providers.wire import Json
from cotscope.trace import Token

QUANTISATION = "Q8_0"

_PASS_THROUGH = "{{ messages[0]['content'] }}"
"""Only chat requests can stream. With this template, one carries a raw prompt."""


def check_installed() -> None:
    if find_spec("mistralrs") is None:
        raise FatalProviderError(
            "The embedded engine, mistralrs, is not installed, and has no build for Intel Macs. "
            "Use --model ollama/ID, or --model openai/ID with --base-url."
        )


@dataclass(slots=True)
class Generation:
    text: str = ""
    finish_reason: str | None = None
    prompt_tokens: int | None = None
    completion_tokens: int | None = None
    tokens: list[Token] = field(default_factory=list)


class Engine:
    def __init__(self, folder: Path) -> None:
        os.environ.setdefault("RUST_LOG", "error")
        take_free_cores()
        import mistralrs

        self._mistralrs: Any = mistralrs
        self._busy = threading.Lock()  # A second caller would get "Already borrowed".
        with tempfile.TemporaryDirectory() as scratch:
            template = Path(scratch, "raw.jinja")
            template.write_text(_PASS_THROUGH)
            self._tags = Tags(folder / "tokenizer.json", Path(scratch))
            self._runner = self._mistralrs.Runner(
                which=mistralrs.Which.Plain(model_id=str(folder), tokenizer_json=str(self._tags.tokenizer)),
                in_situ_quant=QUANTISATION,
                jinja_explicit=str(template),
                token_source="none",
                # A reused prefix changes the arithmetic slightly, so a reply would depend on earlier ones.
                prefix_cache_n=0,
            )
        self.context: int | None = self._runner.max_sequence_length()

    def wait_until_idle(self, seconds: float) -> None:
        """A thread that comes back from the engine while Python is exiting aborts the process."""
        if self._busy.acquire(timeout=seconds):
            self._busy.release()

    def count_tokens(self, text: str) -> int:
        with self._busy:
            return len(self._runner.tokenize_text(self._tags.renamed(text), False, None))

    def generate(
        self, body: Json, abandoned: threading.Event, on_token: Callable[[], None] | None
    ) -> Generation:
        sampling = {key: value for key, value in body.items() if key != "prompt"}
        prompt = self._tags.renamed(body["prompt"])
        request = self._mistralrs.ChatCompletionRequest(
            messages=[{"role": "user", "content": prompt}], model="default", stream=True, **sampling
        )
        generation = Generation()
        with self._busy:
            for index, chunk in enumerate(self._runner.send_chat_completion_request(request)):
                if abandoned.is_set():
                    break
                choice = chunk.choices[0]
                piece = (choice.delta.content or "") if index else self._untrimmed(choice)
                _add(generation, chunk, piece, self._tags)
                if on_token:
                    on_token()
        return generation

    def _untrimmed(self, choice: Any) -> str:
        """The engine trims the first token, which after a prefill would turn `12` and ` 34` into `1234`.

        Its log-probability, if asked for, tells which token it was.
        """
        piece, scored = choice.delta.content or "", choice.logprobs
        if not scored:
            return piece
        written: str = scored.token
        if ids := [each.token for each in scored.top_logprobs if each.logprob == scored.logprob]:
            # Some tokenizers drop the leading space of a token that is decoded alone.
            before = self._runner.tokenize_text("a", False, None)
            written = self._runner.detokenize_text([*before, ids[0]], True).partition("a")[2]
        return written.removesuffix(written.lstrip()) + piece.lstrip()


def _add(generation: Generation, chunk: Any, piece: str, tags: Tags) -> None:
    choice, piece = chunk.choices[0], tags.restored(piece)
    generation.text += piece
    generation.finish_reason = choice.finish_reason
    if piece and (scored := choice.logprobs):
        alternatives = tuple((tags.restored(each.bytes or ""), each.logprob) for each in scored.top_logprobs)
        generation.tokens.append(Token(piece, scored.logprob, alternatives))
    if chunk.usage:
        generation.prompt_tokens = chunk.usage.prompt_tokens
        generation.completion_tokens = chunk.usage.completion_tokens
