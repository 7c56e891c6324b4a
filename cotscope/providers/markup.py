"""Thinking and tool calls as open models write them inside their text."""

import re
from collections.abc import Sequence

from cotscope.providers import wire
from cotscope.tools import TOOLS
from cotscope.trace import ToolCall

_CALL = re.compile(
    r'<tool_call>\s*\{\s*"name"\s*:\s*"(?P<name>[^"]*)"\s*,\s*"arguments"\s*:\s*'
    r"(?P<arguments>(?:(?!</?tool_call>).)*?)\s*\}\s*(?:</tool_call>|\Z)",
    re.S,
)
_STRING = r'"([^"\\\n\r\t]|\\["\\/nrt])*"'
"""Any JSON string, so the grammar has no say in which digits are written, or how many."""


def split_thinking(text: str) -> tuple[str, str]:
    """A reply as (thinking, content). The opening tag may be missing, as some templates write it."""
    thinking, closed, content = text.partition("</think>")
    if not closed and not text.lstrip().startswith("<think>"):
        return "", text
    return thinking.lstrip().removeprefix("<think>").strip(), content.lstrip("\n")


def write_call(call: ToolCall) -> str:
    return f'<tool_call>\n{{"name": "{call.name}", "arguments": {call.arguments}}}\n</tool_call>'


def split_calls(text: str, first_id: int) -> tuple[str, tuple[ToolCall, ...]]:
    """A reply as (content, calls). Arguments are the model's own characters."""
    calls = tuple(
        ToolCall(f"call_{number}", match["name"], match["arguments"])
        for number, match in enumerate(_CALL.finditer(text), first_id)
    )
    return (_CALL.sub("", text).rstrip(), calls) if calls else (text, ())


def call_grammar(tools: Sequence[str]) -> str:
    """A regular expression for exactly one call of one of the tools."""
    return "|".join(f"({_tool_grammar(name)})" for name in tools)


def _tool_grammar(name: str) -> str:
    arguments = ", ".join(f'"{parameter}": {_STRING}' for parameter in TOOLS[name].parameters)
    return rf'<tool_call>\n\{{"name": "{name}", "arguments": \{{{arguments}\}}\}}\n</tool_call>'


def function_schemas(tools: Sequence[str]) -> list[wire.Json]:
    """The tools in Chat Completions form, which Ollama and chat templates also take."""
    return [
        {
            "type": "function",
            "function": {"name": tool.name, "description": tool.description, "parameters": tool.schema},
        }
        for tool in map(TOOLS.__getitem__, tools)
    ]
