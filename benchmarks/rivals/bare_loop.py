"""The floor: the same conversations on the openai SDK, with nothing stored or diagnosed."""

import asyncio
import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from openai import AsyncOpenAI

PARAMETERS = {"type": "object", "properties": {"expression": {"type": "string"}}, "required": ["expression"]}
TOOLS: Any = [
    {
        "type": "function",
        "function": {"name": "calculator", "description": "Evaluate exactly.", "parameters": PARAMETERS},
    }
]


async def work(client: AsyncOpenAI, lines: Iterator[str]) -> None:
    for line in lines:
        messages: Any = [{"role": "user", "content": json.loads(line)["input"]}]
        while True:
            reply = await client.chat.completions.create(model="scripted", messages=messages, tools=TOOLS)
            message: Any = reply.choices[0].message
            if not message.tool_calls:
                break
            messages.append(message.to_dict())
            for call in message.tool_calls:
                total = sum(map(int, json.loads(call.function.arguments)["expression"].split("+")))
                messages.append({"role": "tool", "tool_call_id": call.id, "content": str(total)})


async def main(problems: str, url: str, concurrency: str) -> None:
    async with AsyncOpenAI(base_url=url, api_key="none") as client:
        with Path(problems).open() as lines:
            await asyncio.gather(*(work(client, lines) for _ in range(int(concurrency))))


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
