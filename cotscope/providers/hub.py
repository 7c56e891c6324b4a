"""A model's files, from a folder or from the Hugging Face hub. Once they are cached, nothing is fetched."""

import json
from contextlib import suppress
from difflib import get_close_matches
from pathlib import Path

from cotscope.providers import DEFAULT_MODEL
from cotscope.providers.base import FatalProviderError

_OPTIONAL = (
    "tokenizer_config.json",
    "chat_template.jinja",
    "special_tokens_map.json",
    "generation_config.json",
)
_WEIGHTS = "model.safetensors"
_INDEX = "model.safetensors.index.json"


def model_folder(name: str, *, weights: bool = True) -> Path:
    """The folder of a hub id or a path, downloaded if need be. Without `weights`, just its tokenizer."""
    path = Path(name).expanduser()
    if path.is_dir():
        if missing := _missing(path, weights):
            raise FatalProviderError(f"{path} has no {missing}; it must hold a model in Hugging Face format.")
        return path
    if name.startswith((".", "/", "~")) or name.count("/") > 1 or "\\" in name:
        raise FatalProviderError(f"There is no folder {name}. Give a model's folder or its hub id.")
    return cached_folder(name, weights=weights) or _download(name, weights)


def cached_folder(name: str, *, weights: bool = True) -> Path | None:
    from huggingface_hub import try_to_load_from_cache

    with suppress(ValueError):
        config = try_to_load_from_cache(name, "config.json")
        if isinstance(config, str) and not _missing(Path(config).parent, weights):
            return Path(config).parent
    return None


def _missing(folder: Path, weights: bool) -> str | None:
    needed = ["tokenizer.json", *(["config.json", *_weight_files(folder)] if weights else [])]
    return next((name for name in needed if not (folder / name).is_file()), None)


def _weight_files(folder: Path) -> list[str]:
    if not (folder / _INDEX).is_file():
        return [_WEIGHTS]
    return sorted(set(json.loads((folder / _INDEX).read_bytes())["weight_map"].values()))


def _download(name: str, weights: bool) -> Path:
    import httpx2
    from huggingface_hub import errors

    try:
        return _fetch_all(name, weights)
    except errors.GatedRepoError:
        reason = "it is gated. Accept its licence on the hub and set HF_TOKEN"
    except (errors.RepositoryNotFoundError, errors.HFValidationError):
        reason = f"the hub has no such public model. {_suggestion(name)}"
    except errors.HfHubHTTPError as error:
        reason = f"the hub answered {error.response.status_code}. {_suggestion(name)}"
    except (errors.LocalEntryNotFoundError, httpx2.HTTPError):
        reason = "the hub did not answer. Check the connection and run this again, or give local/FOLDER"
    except (OSError, RuntimeError) as error:
        reason = f"{error}. Check the connection and the space under HF_HOME, and run this again"
    raise FatalProviderError(f"Could not download {name}: {reason}{'' if reason.endswith('?') else '.'}")


def _fetch_all(name: str, weights: bool) -> Path:
    """One at a time, so that Ctrl-C waits for no pool of threads.

    The files that `_missing` looks for come last, so an interrupted download never looks complete.
    """
    from huggingface_hub import hf_hub_download, model_info
    from huggingface_hub.utils.tqdm import disable_progress_bars

    # Unlike list_repo_files, this fails at once when there is no network.
    offered = {file.rfilename for file in model_info(name, timeout=30).siblings or ()}
    if not {"config.json", "tokenizer.json"} <= offered or (weights and not {_WEIGHTS, _INDEX} & offered):
        raise FatalProviderError(
            f"{name} lacks config.json, tokenizer.json or safetensors weights. Run GGUF through ollama/."
        )
    with disable_progress_bars():
        for file in (*_OPTIONAL, _INDEX, "config.json", "tokenizer.json"):
            if file in offered:
                folder = Path(hf_hub_download(name, file)).parent
    for file in _weight_files(folder) if weights else ():
        hf_hub_download(name, file)
    return folder


def _suggestion(name: str) -> str:
    nearest = get_close_matches(name, [DEFAULT_MODEL.removeprefix("local/")], cutoff=0.5)
    if nearest and nearest[0] != name:
        return f"Did you mean 'local/{nearest[0]}'?"
    return "Check its id, or set HF_TOKEN if it is private"
