"""What every reader yields."""

import hashlib
import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from cotscope.codec import dumps
from cotscope.ids import id_from
from cotscope.importers.values import BadTraceError
from cotscope.trace import Trace

if TYPE_CHECKING:
    from cotscope.store import Annotation, Run


@dataclass(frozen=True, slots=True)
class Entry:
    """One trace, with what its file says about it."""

    trace: Trace
    origins: tuple[int, ...] = ()
    """For each message, its index as given. Empty when the two agree."""
    run: "Run | None" = None
    annotation: "Annotation | None" = None
    named: bool = True
    """False when the file gave no id, so that one was made from the content."""

    def as_given(self, result: Any) -> Any:
        """A result's JSON, with every span pointing into the messages as the file numbered them."""
        if not self.origins or not isinstance(result, dict | list):
            return result
        if isinstance(result, list):
            return [self.as_given(item) for item in result]
        if "field" in result and isinstance(result.get("message"), int):
            result = result | {"message": self.origins[result["message"]]}
        return {key: self.as_given(item) for key, item in result.items()}


@dataclass(frozen=True, slots=True)
class Unread:
    """A part of a file that gave no trace."""

    place: str
    """Such as `line 3`; empty for the whole file."""
    reason: str


Item = Entry | Unread

TOO_DEEP = "Its JSON is nested too deeply to read."


def attempt(place: str, read: Callable[..., Entry], *arguments: Any) -> Iterator[Item]:
    """One trace, or why it could not be read."""
    try:
        yield read(*arguments)
    except BadTraceError as error:
        yield Unread(place, str(error))
    except RecursionError:
        yield Unread(place, TOO_DEEP)


def fingerprint(trace: Trace) -> str:
    """A hash of all but the id, which a passage through the database leaves unchanged."""
    fields = json.loads(dumps(replace(trace, id="")), parse_int=str, parse_float=_without_point_zero)
    text = json.dumps(fields, sort_keys=True, ensure_ascii=False)
    # The database holds U+FFFD for a lone surrogate, and "replace" writes "?" for one.
    return hashlib.sha256(text.replace("\ufffd", "?").encode(errors="replace")).hexdigest()


def identified(trace: Trace) -> Trace:
    """With an id made from its content, if it has none."""
    return trace if trace.id else replace(trace, id=id_from(fingerprint(trace)))


def _without_point_zero(literal: str) -> str:
    return literal.removesuffix(".0")
