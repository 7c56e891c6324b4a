"""The moment in a stored local trace at which the first wrong digit was about to be written."""

import json
from dataclasses import dataclass

from rapidfuzz.distance import Prefix

from cotscope.errors import CotscopeError
from cotscope.experiments.attempts import name_of
from cotscope.experiments.sites import Site, find_number
from cotscope.result import Result
from cotscope.trace import Trace


@dataclass(frozen=True, slots=True)
class Moment:
    text: str
    """The prompt as it was sent, and the reply as it came."""
    at: int
    """Where in the text the number first departs from the right one."""
    position: int
    """Of that character in the number, from 1."""
    right: str | None
    """None where the number should have ended."""
    written: str | None
    """None where the number ended too soon."""
    source: tuple[int, ...]
    """Where each character of the right number stands earlier in the text, if it does."""


def find_moment(result: Result) -> Moment:
    trace, name = result.trace, name_of(result.trace)
    if not (trace.model or "").startswith("local/") or not trace.exchanges:
        raise CotscopeError(f"{name} holds no run of a local/ model, so there is nothing to replay.")
    site, correct, source = _fault(result)
    prompt, reply = _exchange(trace, site.span.message)
    text, index = prompt + reply, Prefix.similarity(site.value, correct)
    offsets = _offsets(trace, site, text)
    if not offsets or offsets[index] < len(prompt):
        raise CotscopeError(
            f"{name} was handed its fault and did not write it. Replay the trace that it came from."
        )
    earlier = _offsets(trace, source, text[: offsets[0]])[:-1] if source else ()
    right, written = correct[index : index + 1], site.value[index : index + 1]
    return Moment(text, offsets[index], index + 1, right or None, written or None, tuple(earlier))


def _fault(result: Result) -> tuple[Site, str, Site | None]:
    """The root, or else the first fault, or else a wrong answer; with the right value and its source."""
    trace, diagnosis = result.trace, result.diagnosis
    own = (finding for finding in diagnosis.findings if finding.blame == "model")
    for finding in sorted(own, key=lambda finding: not finding.root):
        site = find_number(trace, finding.span, finding.written)
        if site and finding.correct and finding.correct != site.value:
            source = find_number(trace, finding.source, finding.correct) if finding.source else None
            return site, finding.correct, source
    if diagnosis.outcome == "wrong" and diagnosis.answer_span and diagnosis.expected:
        site = find_number(trace, diagnosis.answer_span, diagnosis.answer)
        if site:
            return site, diagnosis.expected, None
    raise CotscopeError(
        f"{name_of(trace)} has no wrong digit to replay: its outcome is '{diagnosis.outcome}'."
    )


def _exchange(trace: Trace, message: int) -> tuple[str, str]:
    """The prompt and reply of that turn; both empty for a turn that was inherited from another trace."""
    later = sum(turn.role == "assistant" for turn in trace.messages[message + 1 :])
    if later >= len(trace.exchanges):
        return "", ""
    exchange = trace.exchanges[-1 - later]
    try:
        return str(json.loads(exchange.request)["prompt"]), str(json.loads(exchange.response)["text"])
    except (ValueError, LookupError, TypeError):
        raise CotscopeError(f"{name_of(trace)} does not hold the prompt that the model was given.") from None


def _offsets(trace: Trace, site: Site, text: str) -> list[int]:
    """The site's offsets, moved from its field into the text. Empty where the text does not hold it."""
    start = text.rfind(trace.messages[site.span.message].text(site.span.field)[: site.span.end])
    return [start + offset for offset in site.offsets] if start >= 0 else []
