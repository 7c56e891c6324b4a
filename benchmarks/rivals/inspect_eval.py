"""The same conversations in Inspect AI, logged and scored, with its display off."""

import os
import sys

from inspect_ai import Task, eval
from inspect_ai.dataset import json_dataset
from inspect_ai.scorer import includes
from inspect_ai.solver import generate, use_tools
from inspect_ai.tool import Tool, tool


@tool
def calculator() -> Tool:
    async def execute(expression: str) -> str:
        """Evaluate exactly.

        Args:
            expression: The sum.
        """
        return str(sum(map(int, expression.split("+"))))

    return execute


def main(problems: str, url: str, concurrency: str) -> None:
    os.environ.update(LOOPBACK_API_KEY="none", LOOPBACK_BASE_URL=url, XDG_DATA_HOME=os.getcwd())
    task = Task(json_dataset(problems), solver=[use_tools(calculator()), generate()], scorer=includes())
    (log,) = eval(task, "openai-api/loopback/scripted", max_connections=int(concurrency), display="none")
    if log.status != "success":
        sys.exit(str(log.error))


if __name__ == "__main__":
    main(*sys.argv[1:])
