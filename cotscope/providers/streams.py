"""A whole stream folded into the response that the same request gives unstreamed.

The SDKs' own helpers complete a cut-off tool call into valid JSON, and accept a stream that stops early.
"""

from cotscope.providers import wire
from cotscope.providers.failures import ReportedError, raise_reported
from cotscope.providers.wire import Json

_CHAT_TEXTS = ("content", "refusal", "reasoning", "reasoning_content")
_ANTHROPIC_TEXTS = ("text", "thinking", "signature", "partial_json")


def fold_chat(text: str) -> Json:
    payloads = wire.events(text)
    message: Json = {"reasoning_details": []}
    choice: Json = {"message": message, "logprobs": {"content": []}}
    folded: Json = {}
    calls: dict[str, Json] = {}
    for chunk in (wire.loads(payload) for payload in payloads if payload != "[DONE]"):
        raise_reported(chunk)
        folded.update({key: value for key, value in chunk.items() if value})
        for part in chunk.get("choices") or ():
            if wire.count(part.get("index")):
                continue
            delta = part.get("delta") or {}
            _extend(message, delta, _CHAT_TEXTS)
            message["reasoning_details"] += delta.get("reasoning_details") or ()
            choice["logprobs"]["content"] += (part.get("logprobs") or {}).get("content") or ()
            choice["finish_reason"] = part.get("finish_reason") or choice.get("finish_reason")
            for piece in delta.get("tool_calls") or ():
                _extend_call(
                    calls.setdefault(str(piece.get("index", piece.get("id"))), {"function": {}}), piece
                )
    if "[DONE]" not in payloads and not choice.get("finish_reason"):
        raise wire.Incomplete
    message.update(tool_calls=list(calls.values()), reasoning_details=message["reasoning_details"] or None)
    return {**folded, "choices": [choice]}


def _extend_call(call: Json, piece: Json) -> None:
    function = piece.get("function") or {}
    # Some servers repeat the id and the name in every piece.
    call["id"] = call.get("id") or piece.get("id")
    call["function"]["name"] = call["function"].get("name") or function.get("name")
    _extend(call["function"], function, ("arguments",))


def fold_responses(text: str) -> Json:
    items = []
    for event in map(wire.loads, wire.events(text)):
        if event["type"] == "error":
            raise ReportedError(event.get("error") or event)
        if event["type"] == "response.output_item.done":
            items.append(event["item"])
        if event["type"] in ("response.completed", "response.incomplete", "response.failed"):
            return {**event["response"], "output": items or event["response"]["output"]}
    raise wire.Incomplete


def fold_anthropic(text: str) -> Json:
    """A tool call's text is left in its block's `partial_json`, exactly as far as it got."""
    message: Json = {}
    for event in map(wire.loads, wire.events(text)):
        raise_reported(event)
        match event["type"]:
            case "message_start":
                message = event["message"]
            case "content_block_start":
                message["content"].append(event["content_block"])
            case "content_block_delta":
                _extend(message["content"][wire.count(event["index"])], event["delta"], _ANTHROPIC_TEXTS)
            case "message_delta":
                message.update(event["delta"])
                message["usage"].update({key: used for key, used in event.get("usage", {}).items() if used})
            case "message_stop":
                return message
    raise wire.Incomplete


def _extend(whole: Json, delta: Json, keys: tuple[str, ...]) -> None:
    for key in keys:
        if delta.get(key):
            whole[key] = (whole.get(key) or "") + delta[key]
