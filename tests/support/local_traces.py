"""Constructed traces that look as the embedded engine stores them."""

import json
from dataclasses import replace

from cotscope.providers.markup import write_call
from cotscope.trace import Exchange


def as_local(trace, model):
    """The trace, with each turn's prompt and reply as plain text."""
    prompt, exchanges = "", []
    for message in trace.messages:
        text = message.content + "".join(map(write_call, message.tool_calls))
        if message.role == "assistant":
            exchanges.append(Exchange(json.dumps({"prompt": prompt}), json.dumps({"text": text})))
        prompt += f"{text}\n"
    return replace(trace, model=model, exchanges=tuple(exchanges), engine="mistralrs", quantisation="Q8_0")
