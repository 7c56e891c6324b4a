"""Where the reader stands among a trace's findings."""

from dataclasses import dataclass, replace

from cotscope.finding import Finding
from cotscope.trace import Span


@dataclass(frozen=True, slots=True)
class Trail:
    findings: tuple[Finding, ...] = ()
    index: int = 0
    hop: int = 0
    """-1 is the finding's source, 0 the fault itself, and 1 the first value that it corrupted."""

    @classmethod
    def at_root(cls, findings: tuple[Finding, ...]) -> "Trail":
        return cls(findings, next((at for at, finding in enumerate(findings) if finding.root), 0))

    @property
    def finding(self) -> Finding | None:
        return self.findings[self.index] if self.findings else None

    @property
    def span(self) -> Span | None:
        return self._stops().get(self.hop)

    @property
    def description(self) -> str:
        if self.finding is None:
            return ""
        name = f"finding {self.index + 1} of {len(self.findings)}"
        if self.hop > 0:
            return f"{name}: corrupts {self.hop} of {len(self.finding.corrupted)}"
        return f"{name}: its source" if self.hop else name

    def to_finding(self, by: int) -> "Trail":
        return Trail(self.findings, (self.index + by) % len(self.findings)) if self.findings else self

    def along(self, by: int) -> "Trail":
        return replace(self, hop=self.hop + by) if self.hop + by in self._stops() else self

    def to_span(self, span: Span) -> "Trail":
        """The stop at this text: faults come first, then the stops of this finding."""
        stops = [
            replace(self, index=index, hop=hop)
            for index in range(len(self.findings))
            for hop, stop in replace(self, index=index)._stops().items()
            if stop.overlaps(span)
        ]
        return min(stops, key=lambda stop: (stop.hop != 0, stop.index != self.index), default=self)

    def _stops(self) -> dict[int, Span]:
        if self.finding is None:
            return {}
        source = {-1: self.finding.source} if self.finding.source else {}
        return source | dict(enumerate((self.finding.span, *self.finding.corrupted)))
