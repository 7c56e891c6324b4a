"""What the model was asked, short enough to print above its answer."""

import re

from cotscope.literal import literal
from cotscope.report.latex import plain_maths
from cotscope.result import Result
from cotscope.trace import Span

_GAP = "[…]"
_ASKS = re.compile(r"\?|^(?:Task|Question|Problem)\b")
_DIAGRAM = re.compile(r"\[asy\].*?\[/asy\]", re.S)
"""A drawing's source, as competition problems hold it."""
_RULE = re.compile(r"[-=*#_]{3,}")


def question_of(result: Result, before: Span | None, longest: int) -> str:
    """The problem if it was posed by then, or else the user's last turn before a span."""
    trace = result.trace
    turns = trace.messages[: before.message if before else None]
    asked = [turn.content for turn in turns if turn.role == "user" and turn.content and not turn.example]
    posed = trace.problem and any(trace.problem.question in turn for turn in asked)
    text = trace.problem.question if trace.problem and posed else "".join(asked[-1:])
    calls_in_text = result.diagnosis.tool_path and not any(turn.tool_calls for turn in trace.messages)
    if calls_in_text and result.diagnosis.expected is not None:
        # The later turns of the user are then the tools' results.
        text = "".join(asked[:1])
    text = _DIAGRAM.sub("[diagram]", text)
    paragraphs = [" ".join(plain_maths(each).split()) for each in re.split(r"\n\s*\n", text) if each.strip()]
    return literal(_shortened(paragraphs, longest))


def _shortened(paragraphs: list[str], longest: int) -> str:
    """A long prompt is mostly instructions, so the paragraph that last asks something is kept first."""
    text = " ".join(paragraphs)
    if len(text) <= longest:
        return text
    # Above a rule are the worked examples, unless all that is asked is there too.
    below = max((at + 1 for at, each in enumerate(paragraphs) if _RULE.fullmatch(each)), default=0)
    if below and _ASKS.search(" ".join(paragraphs[below:])):
        return f"{_GAP} {_shortened(paragraphs[below:], longest)}".replace(f"{_GAP} {_GAP}", _GAP)
    last = max((at for at, each in enumerate(paragraphs) if "?" in each), default=None)
    if last is None:
        return _without_middle(text, longest)
    first, kept = last, paragraphs[last]
    while first and len(kept) < longest // 4 and len(paragraphs[first - 1]) + len(kept) < longest:
        first -= 1
        kept = f"{paragraphs[first]} {kept}"
    more = last + 1 < len(paragraphs)
    return " ".join([*[_GAP] * bool(first), _without_middle(kept, longest), *[_GAP] * more])


def _without_middle(text: str, longest: int) -> str:
    """It is cut between words, so no number is shown in part."""
    if len(text) <= longest:
        return text
    head = text[: longest // 2].rpartition(" ")[0]
    tail = text[-longest // 2 :].partition(" ")[2]
    return f"{head} {_GAP} {tail}".strip()
