"""Calls and results that are written as plain text: fenced code, tags, ReAct and bare JSON."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from cotscope.analysis.claims.tools import cues

Range = tuple[int, int]

_CODE_TAGS = "execute|execute_ipython|execute_bash|python|code|llm-code"
_CALL_TAGS = "tool_call|function_calls?|functioncall|tool_use|search|calculator"
_RESULT_TAGS = (
    "tool_response|tool_result|tool_output|function_results?|function_response|observation|information"
    "|interpreter|output|result|llm-code-output"
)
_OPENING = re.compile(
    rf"""```(?P<fence>python3?|py|ipython|bash|sh|shell|sql|tool_code)[ \t]*\r?\n
    | <(?P<tag>{_CODE_TAGS}|{_CALL_TAGS}|function(?==))(?:>|(?==))
    | \A\[(?P<listed>\w{{1,80}})\(
    | ^Action(?:[ ]\d+)?:[ ]*`?(?P<action>[\w.-]{{1,80}})`?(?:\s{{1,9}}Action[ ]Input(?:[ ]\d+)?:[ ]*|[\[(])
    | (?P<json>\{{)\s{{0,20}}"(?:name|tool|tool_name|action)"\s{{0,20}}:""",
    re.VERBOSE | re.MULTILINE,
)
_ENVELOPE = re.compile(
    r"""\s*\{\s*"\w+"\s*:\s*"(?P<name>[\w.-]+)"\s*,
    \s*"(?:arguments|parameters|args|input|action_input)"\s*:\s*'?
    | (?:\s*<function=|=|\s*<invoke[ ]name=")(?P<tagged>[\w.-]+)"?>""",
    re.VERBOSE,
)
_JSON_PART = re.compile(r'"(?:[^"\\]++|\\.)*+"|([{\[])|([}\]])', re.DOTALL)
_INNER_FENCE = re.compile(r"\s*```\w*\n")
_INLINE_RESULT = re.compile(
    rf"\s*+(?:(?P<fence>```output)[ \t]*\r?\n|<(?P<tag>{_RESULT_TAGS})>|Observation(?: \d+)?:)\s*+"
)
_TURN_RESULT = re.compile(
    rf"""\s*+(?:(?P<fence>```(?:output|text)?)\r?\n|<(?P<tag>{_RESULT_TAGS})>
    | (?i:\[?(?:(?:[a-z]+[ _]){{0,2}}(?:observation|output|result|response)s?(?:[ ]\d+)?)[\]:]+)
    | (?=[\[{{]|-?[\d.]+\s*\Z))\s*+""",
    re.VERBOSE,
)
_OBSERVATION_END = re.compile(r"\n[ \t]*\n|\n(?:Thought|Action|Final Answer|Assistant)\b|\Z")
_PROMPT = re.compile(r"Out ?\[\d+\]: *")


class TextCall(NamedTuple):
    name: str
    whole: Range
    body: Range
    """The code or the arguments."""
    is_code: bool
    is_tagged: bool
    result: Range | None
    """The output that follows it in the same text."""
    is_labelled: bool
    """That output has a speaker's label, `Observation:`, and nothing to close it."""
    end: int


def read_text_calls(text: str) -> Iterator[TextCall]:
    at, final = 0, text.find("Final Answer:")
    while opening := _OPENING.search(text, at):
        if (
            opening["action"]
            and 0 <= final < opening.start()
            and text.count("```", final, opening.start()) % 2
        ):
            return  # The answer shows an example.
        start, tag = opening.end(), opening["tag"]
        if opening["json"] or (opening["action"] and text.startswith("{", start)):
            start = opening.start() if opening["json"] else start
            end = at = _json_end(text, start)
        elif opening["action"] or opening["listed"]:
            end = at = _until(text, "\n", start)[0]
            end -= opening[0][-1] in "[("
        else:
            end, at = _until(text, f"</{tag}>" if tag else "```", start)
        name = opening["action"] or opening["listed"] or opening["fence"] or tag or ""
        is_code = bool(opening["fence"] or re.fullmatch(_CODE_TAGS, name))
        if envelope := _ENVELOPE.match(text, start, end):
            name, start, is_code = envelope["name"] or envelope["tagged"], envelope.end(), False
        elif opening["json"]:
            continue
        elif tag and (fence := _INNER_FENCE.match(text, start, end)):
            start, end = fence.end(), min(end, _until(text, "```", fence.end())[0])
        whole, result = (opening.start(), at), None
        if label := _INLINE_RESULT.match(text, at):
            result, at = _result(text, label, _OBSERVATION_END)
        if result and cues.PLACEHOLDER.match(text[result[0] : result[1]]) and not (label and label.lastgroup):
            result = None
        is_labelled = bool(label and not label.lastgroup)
        name = "python" if is_code and not re.search("sh|sql", name) else name
        yield TextCall(name, whole, (start, max(start, end)), is_code, bool(tag), result, is_labelled, at)


def results_in_turn(text: str) -> list[Range]:
    """The outputs that a user's turn hands back. Empty when a person is speaking."""
    results, at = [], 0
    while at < len(text) and (label := _TURN_RESULT.match(text, at)):
        result, at = _result(text, label, re.compile(r"\Z"))
        results.append(result)
    return results


def _result(text: str, label: re.Match[str], ending: re.Pattern[str]) -> tuple[Range, int]:
    start = (_PROMPT.match(text, label.end()) or label).end()
    if label.lastgroup:
        end, after = _until(text, f"</{label['tag']}>" if label["tag"] else "```", start)
    else:
        end = after = found.start() if (found := ending.search(text, start)) else len(text)
    return (start, start + len(text[start:end].rstrip())), after


def _until(text: str, closing: str, start: int) -> Range:
    at = text.find(closing, start)
    return (at, at + len(closing)) if at >= 0 else (len(text), len(text))


def _json_end(text: str, start: int) -> int:
    depth = 0
    for part in _JSON_PART.finditer(text, start):
        depth += bool(part[1]) - bool(part[2])
        if not depth:
            return part.end()
    return len(text)
