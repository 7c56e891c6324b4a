"""A conversation as other tools would have held it. None of these adds or removes a fault."""

import json
import re
from contextlib import suppress
from dataclasses import replace
from zlib import crc32

from cotscope.analysis.pipeline import diagnose_trace
from cotscope.trace import Message


def _rewritten(trace, content=None, arguments=None, name=None, role=None):
    def message(old):
        calls = tuple(
            replace(call, name=(name or str)(call.name), arguments=(arguments or str)(call.arguments))
            for call in old.tool_calls
        )
        text = content(old.content) if content and role in (None, old.role) else old.content
        return replace(old, content=text, tool_calls=calls)

    return replace(trace, messages=tuple(map(message, trace.messages)))


def _results_as(write):
    def content(text):
        with suppress(ValueError):
            if isinstance(data := json.loads(text), dict | list):
                return write(data)
        return text

    return lambda trace: _rewritten(trace, content, role="tool")


def _keys_as(rename):
    def text(old):
        return re.sub(r'"([a-z]+(?:_[a-z]+)*)"(?=:)', lambda key: f'"{rename(key[1])}"', old)

    return lambda trace: _rewritten(trace, text, text, rename, "tool")


def _everywhere(pattern, replacement):
    def text(old):
        return re.sub(pattern, replacement, old)

    return lambda trace: _rewritten(trace, text, text)


def _errors_as(wording):
    return lambda trace: _rewritten(
        trace, lambda text: wording if re.match("Error.*not found", text) else text, role="tool"
    )


def _lines(data, sign, depth=0):
    """A field a line, with nested records indented."""
    for key, value in data.items() if isinstance(data, dict) else (("-", item) for item in data):
        label = "  " * depth + (key if key == "-" else key + sign)
        if isinstance(value, dict | list):
            yield label
            yield from _lines(value, sign, depth + 1)
        else:
            yield f"{label} {value}".replace("= ", "=")


def _in_text(call_form, result_form):
    def message(old):
        if old.role == "tool":
            return Message("user", result_form.format(old.content))
        written = (call_form.format(name=call.name, arguments=call.arguments) for call in old.tool_calls)
        return replace(old, content="\n".join(filter(None, (old.content, *written))), tool_calls=())

    return lambda trace: replace(trace, messages=tuple(map(message, trace.messages)))


DISGUISES = {
    "names in camel case": _keys_as(lambda name: re.sub("_(.)", lambda start: start[1].upper(), name)),
    "names that mean nothing": _keys_as(
        lambda name: "x" + "".join(chr(97 + int(d)) for d in str(crc32(name.encode())))
    ),
    "ids with hyphens": _everywhere(r"\b([a-z]+)_([a-z]+)_(?=\d)", r"\1-\2-"),
    "ids with short prefixes": _everywhere(
        r"\b([a-z])[a-z]*_([a-z])[a-z]*_(?=\d)", lambda m: (m[1] + m[2]).upper()
    ),
    "results in Python": _results_as(repr),
    "results indented": _results_as(lambda data: json.dumps(data, indent=2)),
    "results as key: value": _results_as(lambda data: "\n".join(_lines(data, ":"))),
    "results as key=value": _results_as(lambda data: "\n".join(_lines(data, "="))),
    "results in a JSON string": _results_as(lambda data: json.dumps([{"text": json.dumps(data)}])),
    "errors as a status": _errors_as("{'ok': False, 'code': 404}"),
    "errors in prose": _errors_as("Sorry, nothing matches that."),
    "errors as an empty list": _errors_as("[]"),
    "tagged calls": _in_text(
        '<tool_call>\n{{"name": "{name}", "arguments": {arguments}}}\n</tool_call>',
        "<tool_response>\n{}\n</tool_response>",
    ),
    "ReAct": _in_text("Action: {name}\nAction Input: {arguments}", "Observation: {}"),
}


def accused(trace):
    return {
        (each.span.message, re.sub(r"\D", "", each.written or "")) for each in diagnose_trace(trace).findings
    }


def cut_short(trace, random):
    """One turn of the model's ends at a random digit, and the log gives no reason."""
    ends = [
        (index, digit.end())
        for index, message in enumerate(trace.messages)
        if message.role == "assistant" and not message.tool_calls
        for digit in re.finditer(r"\d(?=[\d.,]*\d)", message.content)
    ]
    if not ends:
        return trace
    index, end = random.choice(ends)
    last = replace(trace.messages[index], content=trace.messages[index].content[:end], finish_reason=None)
    return replace(trace, messages=(*trace.messages[:index], last))
