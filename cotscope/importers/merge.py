"""Entries into a database that may already hold some of them."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from itertools import takewhile
from typing import Literal

from cotscope.importers.entries import Entry, fingerprint
from cotscope.result import Result
from cotscope.store import Annotation, Run, Store
from cotscope.store.write import storable
from cotscope.trace import Trace

Fate = Literal["added", "renamed", "replaced", "present"]

_BATCH = 200


@dataclass(slots=True)
class Merge:
    store: Store
    fates: Counter[Fate] = field(default_factory=Counter)
    _pending: dict[str, Result] = field(default_factory=dict)
    _annotations: list[tuple[str, Annotation]] = field(default_factory=list)
    _new_ids: dict[str, str] = field(default_factory=dict)
    """For each id in the input, the id that its latest trace has here, where the two differ."""

    def add(self, entries: Iterable[Entry]) -> None:
        """What was read is kept even if the reading is interrupted."""
        try:
            for entry in entries:
                self._add(entry)
                if len(self._pending) >= _BATCH:
                    self._commit()
        finally:
            self._commit()

    def _add(self, entry: Entry) -> None:
        trace, fate = self._placed(self._reparented(entry.trace))
        self.fates[fate] += 1
        self._new_ids.pop(entry.trace.id, None)
        if trace.id != entry.trace.id:
            self._new_ids[entry.trace.id] = trace.id
        if fate != "present":
            self._pending[trace.id] = Result.of(trace)
        if entry.annotation:
            self._annotations.append((trace.id, entry.annotation))
        if entry.run:
            self._keep_run(entry.run)

    def _reparented(self, trace: Trace) -> Trace:
        change = trace.intervention
        if change and change.parent in self._new_ids:
            return replace(trace, intervention=replace(change, parent=self._new_ids[change.parent]))
        return trace

    def _placed(self, trace: Trace) -> tuple[Trace, Fate]:
        """The trace under the id that it has here, and what becomes of it."""
        held = self._held(trace.id)
        if held is None:
            return trace, "added"
        if (held.error or trace.error) and _same_attempt(held, trace):
            return trace, "present" if trace.error else "replaced"
        content = fingerprint(trace)
        if content == fingerprint(held):
            return trace, "present"
        trace, fate = self._placed(replace(trace, id=f"{trace.id}-{content[:6]}"))
        return trace, "renamed" if fate == "added" else fate

    def _held(self, trace_id: str) -> Trace | None:
        if trace_id in self._pending:
            return self._pending[trace_id].trace
        return self.store.get(trace_id) if trace_id in self.store else None

    def _keep_run(self, run: Run) -> None:
        held = next((each for each in self.store.runs() if each.id == run.id), None)
        if held is None or (run.finished_at and not held.finished_at):
            self.store.save_run(run)

    def _commit(self) -> None:
        results, annotations = list(self._pending.values()), self._annotations
        self._pending, self._annotations = {}, []
        self.store.add(*results)
        for trace_id, annotation in annotations:
            held = self.store.annotation(trace_id)
            if (merged := _merged(held, annotation)) != held:
                self.store.annotate(trace_id, merged)


def _same_attempt(first: Trace, second: Trace) -> bool:
    """An errored trace may lack even its prompt."""
    prompts = [
        [
            storable(message.content)
            for message in takewhile(lambda each: each.role != "assistant", trace.messages)
        ]
        for trace in (first, second)
    ]
    return first.model == second.model and (prompts[0] == prompts[1] or not all(prompts))


def _merged(held: Annotation, other: Annotation) -> Annotation:
    """Both people's work. A note that holds the other is the later draft."""
    if other.note in held.note or held.note in other.note:
        note = max(held.note, other.note, key=len)
    else:
        note = f"{held.note}\n\n{other.note}"
    disputes = tuple(dict.fromkeys((*held.disputes, *other.disputes)))
    return Annotation(held.starred or other.starred, note, disputes)
