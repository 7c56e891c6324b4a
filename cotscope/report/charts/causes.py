"""The faults with which failures began: a panel a model."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import partial

from cotscope.report.charts import frames, subjects
from cotscope.report.charts.chart import Chart
from cotscope.report.charts.subjects import MOST_PANELS
from cotscope.report.charts.table import Heading, cells_of, share_bar
from cotscope.report.evidence import Evidence
from cotscope.report.names import Names, capitalised, sentences
from cotscope.report.sheet import SMALL, Sheet
from cotscope.report.style import GREY, INK, RULE, VERMILION
from cotscope.statistics.measures import Measures
from cotscope.statistics.summary import Cell, grouped, pooled
from cotscope.wording import counted

_NO_STEPS = "no steps"
_UNKNOWN = (None, _NO_STEPS)
_NAMES = {
    None: "cause not found",
    _NO_STEPS: "no steps to check",
    "miscopy": "miscopied value",
    "arithmetic": "wrong arithmetic",
    "sign": "wrong plus or minus sign",
    "carry": "wrong carry",
    "omission": "part left out",
    "repetition": "part taken twice",
    "rewrite": "problem restated wrongly",
    "runaway": "endless run of digits",
    "assembly": "joining correct parts wrongly",
    "miscount": "miscounting",
    "shift": "misaligned partial product",
    "conversion": "wrong base conversion",
    "derailment": "count out of sequence",
    "tool-fault": "wrong result from a tool",
    "invented-result": "made-up tool result",
    "invented-value": "made-up value",
    "malformed-call": "broken tool call",
    "loop": "endless repetition",
}
_MOST_IN_A_PANEL = 4
_ROW = 13.5

_Causes = Counter[str | None]
"""Failures by the kind of their root, or by why it is `_UNKNOWN`."""


def cause_name(kind: str | None) -> str:
    """For a reader who does not know the kinds."""
    return _NAMES.get(kind, kind or "")


def causes_charts(evidence: Evidence) -> Iterator[Chart]:
    cells = evidence.summary.cells
    shown = [cell for own in subjects.by_model(cells, MOST_PANELS).values() for cell in own]
    if not pooled(shown).failures:
        return
    names = evidence.names.among(cell.model for cell in shown)
    groups = _groups(shown, names)
    panels = {title: causes_of(pooled(same)) for title, same in groups.items()}
    models = grouped(shown, lambda cell: cell.model).values()
    failing = [cell for own in models if pooled(own).failures for cell in own]
    title, leading = _title(shown, subjects.who(failing, names))
    # Those that bear the title out come first.
    panels = dict(sorted(panels.items(), key=lambda each: _standing(each[1], leading)))
    failure = "failed attempt" if pooled(shown).looped else "wrong answer"
    tasks = {frozenset(cell.task for cell in own) for own in models}
    total = causes_of(pooled(shown))
    yield Chart(
        "causes",
        title,
        subjects.described(f"number of {failure}s that began with each kind of mistake", shown),
        sentences(
            "The cause is the first uncorrected mistake in the written steps that led to the answer.",
            '"Cause not found": no step could be proved to blame.' * (None in total),
            "There are no steps to check in a bare answer, or in working that could not be read."
            * (_NO_STEPS in total),
            "The models were not all given the same tasks." * (len(tasks) > 1),
            "All modes are combined." * any(len(subjects.arms_of(same)) > 1 for same in groups.values()),
            subjects.unscored(shown),
            subjects.caveats(shown, cells, paired=False),
        ),
        partial(_draw_panels, panels, leading, failure) if len(panels) > 1 else partial(_draw_one, total),
        f"Of {counted(total.total(), failure)}: "
        + ", ".join(f"{cause_name(kind)} {count:,}" for kind, count in total.most_common())
        + ".",
        [
            {
                "model": same[0].model,
                "mode": same[0].mode if len(subjects.arms_of(same)) == 1 else None,
                "cause": kind or "not located",
                "count": count,
                "of": panels[name].total(),
                "share": round(count / panels[name].total(), 6),
            }
            for name, same in groups.items()
            for kind, count in panels[name].most_common()
        ],
        shown,
    )


def _groups(cells: Sequence[Cell], names: Names) -> dict[str, list[Cell]]:
    """Modes are pooled where there are many. Models never are: one's faults say nothing of another's."""
    models = grouped(cells, lambda cell: cell.model)
    if 1 < len(subjects.arms_of(cells)) <= MOST_PANELS / len(models):
        return subjects.panels_of(cells, names)
    return subjects.titled((names.model(model) * (len(models) > 1), own) for model, own in models.items())


def causes_of(measures: Measures) -> _Causes:
    counts = _Causes({None: -measures.without_steps, _NO_STEPS: measures.without_steps})
    for cause in measures.causes:
        counts[cause.kind] += cause.traces
    return +counts


def found_among(causes: _Causes) -> int:
    return sum(count for _, count in _located(causes))


def _has_steps(causes: _Causes) -> bool:
    return causes.total() > causes[_NO_STEPS]


def _unknown(causes: _Causes) -> list[tuple[str | None, int]]:
    return [(kind, causes[kind]) for kind in _UNKNOWN if kind in causes]


def _located(causes: _Causes) -> list[tuple[str | None, int]]:
    return [(kind, count) for kind, count in causes.most_common() if kind not in _UNKNOWN]


def commonest(causes: _Causes) -> str | None:
    """None in a tie."""
    (kind, most), (_, next_most), *_ = *_located(causes), (None, 0), (None, 0)
    return kind if most > next_most else None


def _standing(causes: _Causes, leading: str | None) -> tuple[bool, float, float]:
    total = causes.total() or 1
    lead = causes[leading] / total if leading else 0
    return bool(leading) and commonest(causes) != leading, -lead, -found_among(causes) / total


def _title(cells: Sequence[Cell], who: str) -> tuple[str, str | None]:
    """With the kind that it speaks of."""
    total, models = causes_of(pooled(cells)), grouped(cells, lambda cell: cell.model)
    found, worked = found_among(total), total.total() - total[_NO_STEPS]
    failures = counted(total.total(), "failure" if pooled(cells).looped else "wrong answer")
    if not worked:
        return f"None of {failures} by {who} shows a step to check", None
    if 2 * worked < total.total():
        said = f"Only {worked:,} of {failures} by {who} {'shows' if worked == 1 else 'show'} steps to check"
        kind = commonest(total)
        count = total[kind] if kind else found
        some = f"{count:,} of those" if 0 < count < worked else "all of those" if count else "none of those"
        some = ("it" if count else "none") if worked == 1 else some
        return f"{said}; {f'{cause_name(kind)} caused' if kind else 'a cause was found for'} {some}", None
    if 2 * found < total.total():
        return (
            f"A cause was found for {f'only {found:,}' if found else 'none'} of {failures} by {who}",
            None,
        )
    if not who.endswith(" models") and (kind := commonest(total)):
        return f"{capitalised(cause_name(kind))} caused {total[kind]:,} of {who}'s {failures}", kind
    checked = [*filter(_has_steps, (causes_of(pooled(own)) for own in models.values()))]
    leaders = _Causes(map(commonest, checked))
    if len(models) > 1 and (kind := commonest(leaders)):
        whom = f"{subjects.some_of(leaders[kind], len(checked))} {len(checked)} models"
        whom = "the one model" if len(checked) == 1 else whom
        whom += " whose failures show steps to check" * (len(checked) < len(models))
        return f"{capitalised(cause_name(kind))} is the commonest mistake found for {whom}", kind
    if len(_located(leaders)) > 1:
        return "The commonest mistake differs from model to model", None
    return f"No one mistake leads among {failures} by {who}", None


def _draw_one(causes: _Causes, sheet: Sheet) -> None:
    rows = [*_located(causes), *_unknown(causes)]
    heads = [Heading(capitalised(cause_name(kind))) for kind, _ in rows]
    for cell, (kind, count) in zip(cells_of(sheet, heads, [Heading("")], ()).values(), rows, strict=True):
        share_bar(sheet, cell, count / causes.total(), GREY if kind in _UNKNOWN else VERMILION, f"{count:,}")


def _rows(causes: _Causes) -> list[tuple[str, str | None, int]]:
    """Each bar's name, kind and count."""
    located = _located(causes)
    kept = located if len(located) <= _MOST_IN_A_PANEL else located[: _MOST_IN_A_PANEL - 1]
    rows = [(cause_name(kind), kind, count) for kind, count in kept]
    if rarer := located[len(kept) :]:
        rows.append((f"{len(rarer)} other kinds", "other", sum(count for _, count in rarer)))
    return rows + [(cause_name(kind), kind, count) for kind, count in _unknown(causes)]


def _draw_panels(panels: Mapping[str, _Causes], leading: str | None, failure: str, sheet: Sheet) -> None:
    titles = [title for title, causes in panels.items() if _has_steps(causes)]
    columns = frames.columns_for(sheet, len(titles), 130)
    most = max((count for title in titles for *_, count in _rows(panels[title])), default=1)
    for start in range(0, len(titles), columns):
        band = [panels[title] for title in titles[start : start + columns]]
        details = [counted(causes.total(), failure) for causes in band]
        height = _ROW * max(len(_rows(causes)) for causes in band)
        made = frames.frames(
            sheet, titles[start : start + columns], columns, height, (0, 0), 10, details=details
        )
        for frame, causes in zip(made, band, strict=True):
            for at, (name, kind, count) in enumerate(_rows(causes)):
                top, share = frame.top + at * _ROW, count / most
                strong = kind is not None and kind == leading == commonest(causes)
                # A full-width track would read as the panel's total, and the scale is shared.
                sheet.box((frame.left, top + _ROW - 1.5), frame.width, 0.4, RULE, 1)
                ink = (GREY, 0.3) if kind in _UNKNOWN else (VERMILION, 0.6 if strong else 0.25)
                sheet.box((frame.left, top), frame.width * share, _ROW - 1.5, *ink)
                weight = "semibold" if strong else "normal"
                sheet.text(frame.left + 3, top + 6, capitalised(name), SMALL, INK, weight)
                sheet.text(frame.right - 3, top + 6, f"{count:,}", SMALL, INK, weight, align="right")
    bare = [
        f"{title} ({counted(causes.total(), failure)})"
        for title, causes in panels.items()
        if causes and title not in titles
    ]
    clean = [title for title, causes in panels.items() if not causes]
    frames.without_panels(sheet, {"No steps to check": bare, f"No {failure}s": clean})
