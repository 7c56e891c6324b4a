"""Text that is not plain working: thinking tags, a tool call written as text, and a call's arguments."""

import json
import re
from dataclasses import dataclass

from cotscope.read.tokens import Passage

Range = tuple[int, int]

_THINKING_TAG = re.compile(r"<(/?)(?:think|thinking|thought|reasoning)>|\[(/?)THINK\]", re.IGNORECASE)
_CALL_MARKS = ('":', '" :', "<tool", "<func", "calculator(", "count_", "digit_", "Action")
_CALL_AS_TEXT = re.compile(
    r"""<(tool_call|function_call|function)\b.*?(?:</\1>|\Z)
    | \{\s{0,20}"(?:name|tool|function|type)"\s{0,20}:[^{}]{1,200}?"(?:arguments|parameters|input|args)"
        \s{0,20}:[^}]*+\}*+
    | \{\s{0,20}"expression"\s{0,20}:[^}]*+\}?
    | \b(?:calculator|count_characters|count_words|digit_at)\((?:[^()\n]++|\([^()\n]*+\))*+\)?
    | ^Action[ ]Input:[^\n]*+""",
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)
_CLAIMED_RESULT = re.compile(
    r"""(?: <(?:tool_response|tool_result|function_results?|tool_output)> [^0-9<-]{0,30}
      | ^Observation:
      | \b(?:calculator|tool)(?:'s)?[ ](?:returned|returns|gave|gives|says|said|shows|showed|output|outputs
            |result|reports|reported)(?:[ ](?:is|was|me|us|a|the|result|value|of))*+:?
    ) [\s*`$]{0,6} (?=-?[0-9])""",
    re.VERBOSE | re.MULTILINE | re.IGNORECASE,
)
_JSON_VALUE = re.compile(r'"((?:[^"\\]++|\\.)*+)(?:"(\s*:)?|\\?\Z)|(-?[0-9][0-9.eE+-]*+)', re.DOTALL)
_ESCAPE = re.compile(r"\\(?:u[0-9a-fA-F]{4}|[\"\\/bfnrt])")


@dataclass(frozen=True, slots=True)
class Argument:
    name: str
    start: int
    end: int
    bare: bool = False
    """A JSON number, not a string."""


def split_thinking(text: str) -> list[tuple[int, int, bool]]:
    """Each stretch of a reply, and whether it is thinking. A template may have supplied the opening tag."""
    stretches, start, inside = [], 0, False
    for tag in _THINKING_TAG.finditer(text):
        closes = "/" in tag[0]
        stretches.append((start, tag.start(), inside or closes))
        start, inside = tag.end(), not closes
    stretches.append((start, len(text), inside))
    return [(start, end, thinking) for start, end, thinking in stretches if text[start:end].strip()]


def calls_as_text(passage: Passage) -> list[Range]:
    start, end = passage.extent
    if not any(passage.text.find(mark, start, end) >= 0 for mark in _CALL_MARKS):
        return []
    return [match.span() for match in _CALL_AS_TEXT.finditer(passage.text, start, end)]


def claimed_results(passage: Passage) -> set[int]:
    """Where each number starts that the text presents as a tool's output."""
    return {match.end() for match in _CLAIMED_RESULT.finditer(passage.text, *passage.extent)}


def read_arguments(text: str) -> list[Argument]:
    """The values in JSON that may be cut short or malformed. Text that is not JSON is one value."""
    if not text.lstrip().startswith(("{", "[", '"')):
        return [Argument("", 0, len(text))]
    arguments, name = [], ""
    for match in _JSON_VALUE.finditer(text):
        if match[2]:
            name = match[1]
        else:
            arguments.append(Argument(name, *match.span(3 if match[3] else 1), bare=bool(match[3])))
    return arguments


def unescaped_in_place(text: str) -> str:
    """JSON with each escape replaced by its character, padded so that no offset moves."""
    return _ESCAPE.sub(
        lambda escape: json.loads(f'"{escape[0]}"').replace("\n", " ").ljust(len(escape[0])), text
    )
