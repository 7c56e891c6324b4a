"""Where torch computes."""

from typing import Any

import torch
import transformers

from cotscope.errors import CotscopeError


def quiet_transformers() -> None:
    logging: Any = transformers.logging
    logging.set_verbosity_error()
    logging.disable_progress_bar()


def choose_device(name: str | None) -> torch.device:
    """The one named, or else a GPU if there is one. Also quiets transformers, which is about to be used."""
    quiet_transformers()
    try:
        best = torch.accelerator.current_accelerator(check_available=True)
        trial = torch.zeros(1, device=name or best or "cpu")
        trial.item()
        return trial.device
    except (RuntimeError, AssertionError, ImportError) as error:
        cause = str(error).splitlines()[0]
        raise CotscopeError(f"The model cannot run on that device ({cause}). Try --device cpu.") from error
