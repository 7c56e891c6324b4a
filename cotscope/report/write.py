"""A report's files. The suffix picks the format, and nothing is written unless all of them can be."""

import io
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from cotscope.errors import CotscopeError, UsageError, unknown_name
from cotscope.importers.export import export_lines
from cotscope.render.words import DEMO_CAVEAT
from cotscope.report.charts import CHARTS
from cotscope.report.charts.chart import Chart
from cotscope.report.contents import contents_of, verify_command
from cotscope.report.evidence import Evidence
from cotscope.report.exhibit import Exhibit, exhibit_of
from cotscope.report.footer import Footer
from cotscope.report.names import sentences
from cotscope.report.output import refuse_existing, replacing
from cotscope.report.pages import html_page, markdown_page
from cotscope.report.provenance import Fact, summary_brief, summary_facts, trace_brief
from cotscope.report.sheet import TooTallError
from cotscope.report.style import SUFFIXES
from cotscope.statistics.rows import write_csv
from cotscope.store import Filter, Store
from cotscope.version import VERSION

PAGES = (".md", ".html")
DEFAULT_LIMIT = 20


@dataclass(frozen=True, slots=True)
class Request:
    path: Path
    chart: str | None = None
    title: str | None = None
    limit: int | None = None
    """The most traces that a page shows."""
    renames: Sequence[str] = ()
    provenance: bool = False
    jsonl: bool = False
    csv: bool = False
    force: bool = False
    subtitle: str | None = None

    def __post_init__(self) -> None:
        path, suffix = self.path, self.path.suffix.lower()
        if suffix not in (*PAGES, *SUFFIXES):
            raise UsageError(
                f"The name picks the format, and {path} does not end in .md, .html, .svg or .png."
            )
        if self.chart is not None and self.chart not in CHARTS:
            raise unknown_name("chart", self.chart, CHARTS)
        if self.chart and self.is_page:
            raise UsageError("--chart writes one .png or .svg. A page holds every chart without it.")
        if self.limit is not None and not self.is_page:
            raise UsageError(
                "--limit is for a .md or .html page. An image shows one trace, or counts them all."
            )
        if self.subtitle and not self.chart:
            raise UsageError("--subtitle is for one chart. Add --chart.")
        if self.csv and not (self.chart or self.is_page):
            raise UsageError("--csv writes a chart's data, and a card has none. Add --chart, or use --jsonl.")

    @property
    def is_page(self) -> bool:
        return self.path.suffix.lower() in PAGES

    def beside(self, ending: str) -> Path:
        return self.path.with_name(self.path.stem + ending)


@dataclass(slots=True)
class Report:
    evidence: Evidence
    request: Request
    files: dict[Path, Iterable[bytes]] = field(default_factory=dict)
    alts: dict[Path, str] = field(default_factory=dict)
    """The alt text of each image."""
    passed_over: int = 0
    """How many more charts of the kind asked for these traces would give."""

    @property
    def paths(self) -> list[Path]:
        return sorted(self.files, key=lambda file: file != self.request.path)

    def add_card(self, path: Path, exhibit: Exhibit) -> None:
        fault = exhibit.card.finding
        reading = [Fact("Finding", fault.reading)] if fault and fault.reading else []
        footer = self._footer(trace_brief(self.evidence, exhibit.result), reading + exhibit.facts)
        self.files[path], self.alts[path] = [exhibit.card.image(footer, path.suffix)], exhibit.card.alt

    def add_chart(self, path: Path, chart: Chart) -> None:
        evidence = self.evidence
        if chart.exhibit:
            exhibit = exhibit_of(evidence, chart.exhibit)
            footer = self._footer(trace_brief(evidence, chart.exhibit)[1:], exhibit.facts)
        else:
            footer = self._footer(
                summary_brief(evidence, chart.cells), summary_facts(evidence, chart.is_about)
            )
            if evidence.counted.demo:
                title = f"Illustration only. {chart.title}"
                chart = replace(
                    chart, title=self.request.title or title, subtitle=sentences(DEMO_CAVEAT, chart.subtitle)
                )
        self.files[path], self.alts[path] = [chart.image(footer, path.suffix)], chart.alt

    def add_data(self, path: Path, chart: Chart) -> None:
        if self.request.csv:
            write_csv(chart.rows, text := io.StringIO())
            self.files[path] = [text.getvalue().encode()]

    def _footer(self, brief: Sequence[str], facts: list[Fact]) -> Footer:
        traces = self.request.beside(".jsonl").name
        verify = [Fact("Verify", verify_command(traces), verbatim=True)] * self.request.jsonl
        said = (*brief, f"Checked with cotscope {VERSION}.", *(f"Verify: {fact.text}" for fact in verify))
        return Footer(said, facts + verify, self.request.provenance)


def write_report(store: Store, where: Filter, request: Request) -> Report:
    traces_path = request.beside(".jsonl")
    refuse_existing([request.path, *[traces_path] * request.jsonl], force=request.force)
    if not (request.is_page or store.ids(where, limit=1)):
        raise CotscopeError("No stored trace matches, so there is nothing to report.")
    report = Report(Evidence(store, where, request.renames), request)
    ids = (
        _page(report)
        if request.is_page
        else _chart(report, request.chart)
        if request.chart
        else _card(report)
    )
    if request.jsonl:
        report.files[traces_path] = (line.encode() for line in export_lines(store, map(store.get, ids)))
    refuse_existing(report.files, force=request.force)
    for file, chunks in report.files.items():
        with replacing(file) as stream:
            stream.writelines(chunks)
    return report


def _page(report: Report) -> list[str]:
    """Each of these returns the ids of the traces that a reader needs in order to verify it."""
    evidence, request = report.evidence, report.request
    limit = (-1 if evidence.hand_picked else DEFAULT_LIMIT) if request.limit is None else request.limit
    traces_file = request.beside(".jsonl").name if request.jsonl else None
    contents = contents_of(evidence, limit, request.title, traces_file)
    for name, chart in contents.charts.items():
        report.add_data(request.beside(f"-{name}.csv"), chart)
    if request.path.suffix.lower() == ".html":
        text = html_page(contents)
    else:
        for exhibit in filter(_shows_a_failure, contents.exhibits[:1]):
            with suppress(TooTallError):
                report.add_card(request.beside("-card.png"), exhibit)
        for name, chart in contents.charts.items():
            with suppress(TooTallError):
                report.add_chart(request.beside(f"-{name}.png"), chart)
        for name, probe in contents.probes.items():
            path = request.beside(f"-{name}.png")
            report.files[path], report.alts[path] = [probe.image(".png")], probe.alt
        names = {path: path.stem.removeprefix(f"{request.path.stem}-") for path in report.alts}
        text = markdown_page(contents, {name: path.name for path, name in names.items()})
    report.files[request.path] = [text.encode()]
    return evidence.store.ids(evidence.chosen, "oldest")


def _card(report: Report) -> list[str]:
    evidence = report.evidence
    if len(set(evidence.asked.ids)) > 1:
        raise UsageError("A card shows one trace. Give one id, or write a .html or .md page.")
    (result,) = evidence.results(1)
    exhibit = exhibit_of(evidence, result, report.request.title)
    if not (evidence.hand_picked or _shows_a_failure(exhibit)):
        raise CotscopeError("No matching trace holds a fault. Give a trace's id, or try --chart accuracy.")
    report.add_card(report.request.path, exhibit)
    return [result.trace.id]


def _chart(report: Report, name: str) -> list[str]:
    make, needs = CHARTS[name]
    charts = list(make(report.evidence))
    if not charts:
        raise CotscopeError(f"The {name} chart needs {needs}, and the matching traces hold none.")
    chart, report.passed_over = charts[0], len(charts) - 1
    request = report.request
    chart = replace(chart, title=request.title or chart.title, subtitle=request.subtitle or chart.subtitle)
    report.add_chart(request.path, chart)
    report.add_data(report.request.beside(".csv"), chart)
    return [chart.exhibit.trace.id] if chart.exhibit else report.evidence.counted_ids()


def _shows_a_failure(exhibit: Exhibit) -> bool:
    diagnosis = exhibit.result.diagnosis
    return diagnosis.outcome == "wrong" or diagnosis.looped or exhibit.card.finding is not None
