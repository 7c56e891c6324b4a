"""The options of the commands that run a model."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from cotscope.cli.common import DEFAULT_DB, DbOption, JsonOption, option

PROBLEMS, MODEL, RUN = "Problems", "Model", "Run"


def _tasks() -> list[str]:
    from cotscope.tasks import PRESETS, TASKS

    return [*PRESETS, *TASKS]


def _modes() -> list[str]:
    from cotscope.run.modes import load_modes

    return list(load_modes())


def task_option(help: str) -> Any:
    return option(PROBLEMS, "--task", "NAME", help, autocompletion=_tasks)


BaseUrlOption = Annotated[
    str | None, option(MODEL, "--base-url", "URL", "The server. With openai/ID, any Chat Completions server.")
]
TemperatureOption = Annotated[
    float | None, option(MODEL, "--temperature", "T", "Default: the provider's.", min=0)
]
MaxTokensOption = Annotated[
    int | None, option(MODEL, "--max-tokens", "N", "The token limit of one reply.", min=1)
]
PromptsOption = Annotated[
    Path | None, option(MODEL, "--prompts", "DIR", "A folder of MODE.toml files that override or add modes.")
]
SeedOption = Annotated[
    int | None, option(PROBLEMS, "--seed", "N", "Seeds the problems (default 0) and, if given, the sampling.")
]
ConcurrencyOption = Annotated[
    int | None, option(RUN, "--concurrency", "N", "Traces in flight at once. Default: 8.", min=1, max=1000)
]
RetriesOption = Annotated[
    int | None, option(RUN, "--retries", "N", "Further tries of a failed request. Default: 8.", min=0)
]
MaxCostOption = Annotated[
    float | None, option(RUN, "--max-cost", "USD", "Stop once the run has spent this many dollars.", min=0)
]


@dataclass(frozen=True, kw_only=True)
class RunOptions:
    """What `trace` and `sweep` share. None is a flag that was not given, which matters to --resume."""

    problems: Annotated[
        Path | None, option(PROBLEMS, "--problems", "FILE", "Your own problems, as CSV or JSONL.")
    ] = None
    first: Annotated[
        int | None,
        option(PROBLEMS, "--first", "N", "The index of the first problem. Default: 0.", min=0, max=10**6),
    ] = None
    repeats: Annotated[
        int | None, option(PROBLEMS, "--repeats", "N", "Samples of each problem. Default: 1.", min=1)
    ] = None
    seed: SeedOption = None
    model: Annotated[
        list[str] | None,
        option(
            MODEL,
            "--model",
            "MODEL",
            "openai/ID, anthropic/ID, ollama/ID or local/HUB_ID_OR_FOLDER. Repeatable. "
            "Default: COTSCOPE_MODEL, else a small embedded model.",
        ),
    ] = None
    mode: Annotated[
        list[str] | None,
        option(
            MODEL,
            "--mode",
            "MODE",
            "direct, cot, tool or think. Repeatable. Default: the first three.",
            autocompletion=_modes,
        ),
    ] = None
    base_url: BaseUrlOption = None
    prompts: PromptsOption = None
    require_tool: Annotated[
        bool | None,
        option(
            MODEL,
            "--require-tool/--no-require-tool",
            "",
            "Force a well-formed first call; its digits stay the model's. On for the default model.",
        ),
    ] = None
    temperature: TemperatureOption = None
    max_tokens: MaxTokensOption = None
    max_turns: Annotated[
        int | None, option(MODEL, "--max-turns", "N", "Replies in one trace. Default: 10.", min=1)
    ] = None
    logprobs: Annotated[bool | None, option(MODEL, "--logprobs", "", "Keep token log-probabilities.")] = None
    option_: Annotated[
        list[str] | None,
        option(MODEL, "--option", "KEY=VALUE", "A further field of each request. Repeatable."),
    ] = None
    concurrency: ConcurrencyOption = None
    retries: RetriesOption = None
    max_cost: MaxCostOption = None
    dry_run: Annotated[
        bool, option(RUN, "--dry-run", "", "Print the requests and an estimate; send nothing.")
    ] = False
    resume: Annotated[bool, option(RUN, "--resume", "", "Continue the latest unfinished run.")] = False
    run: Annotated[str | None, option(RUN, "--run", "ID", "With --resume: continue this run.")] = None
    db: DbOption = DEFAULT_DB
    json: JsonOption = False
