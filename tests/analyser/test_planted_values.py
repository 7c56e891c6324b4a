"""One character changed in a value that a conversation passes on is found exactly."""

import json
import re
from random import Random

import pytest

from cotscope.analysis.pipeline import diagnose_trace
from cotscope.importers.entries import Entry
from cotscope.importers.files import read_file
from cotscope.tasks import TASKS
from cotscope.trace import Problem
from tests.support.conversations import FORMATS, browsing, with_a_digit_changed
from tests.support.replies import called, diagnosed


def is_found_exactly(trace, transfer, random):
    span, planted = transfer.span, with_a_digit_changed(trace, transfer.span, random)
    diagnosis = diagnose_trace(planted)
    found = [
        (each.span, each.kind, each.written, each.correct, len(each.edits)) for each in diagnosis.findings
    ]
    broken = [each.span for each in diagnosis.transfers if not each.intact]
    return (found, broken) == ([(span, "miscopy", planted.text(span), trace.text(span), 1)], [span])


@pytest.mark.parametrize("form", FORMATS)
def test_in_a_constructed_conversation(form):
    random = Random(form)
    trace = browsing(random, calls=6, records=5, form=form)
    diagnosis = diagnose_trace(trace)
    assert (diagnosis.findings, [each.intact for each in diagnosis.transfers]) == ((), [True] * 10)
    assert all(is_found_exactly(trace, transfer, random) for transfer in diagnosis.transfers)


def test_in_the_calls_of_real_conversations(shared):
    """Only where the result shows the value: elsewhere the next id in line may have been meant."""
    random, tried = Random(0), []
    entries = (entry for entry in read_file(shared / "wild/tools/agents.jsonl") if isinstance(entry, Entry))
    for entry, _ in zip(entries, range(40), strict=False):
        trace, diagnosis = entry.trace, diagnose_trace(entry.trace)
        sent = [
            each
            for each in diagnosis.transfers
            if each.tool and re.search(r"\d{6}", text := trace.text(each.span))
            if trace.messages[each.span.message].text(each.span.field).count(text) == 1
            if text in trace.messages[each.span.message + 1 + int(each.span.field[-1])].content
        ]
        if sent and not diagnosis.findings:
            tried.append(is_found_exactly(trace, random.choice(sent), random))
    assert len(tried) > 20 and all(tried)


@pytest.mark.parametrize(
    ("sent", "result", "is_fault"),
    [("7c41e9a0", "ok", False), ("7c41e9b0", "Error: no order has that id", True), ("7c41e9a1", "ok", True)],
)
def test_a_relayed_id_is_held_to_the_one_that_was_asked_for(sent, result, is_fault):
    question = TASKS["relay"].ask(("7c41e9a0",), {})
    listing = called({}, json.dumps([{"order_id": "7c41e9a1"}, {"order_id": "7c41e9a0"}]), "find_orders")
    turns = *listing, *called({"order_id": sent}, result, "weigh_order"), "Answer: 1"
    diagnosis = diagnosed(question, *turns, problem=Problem("relay", question, "relay", ("7c41e9a0",)))
    assert [(each.written, each.correct, each.root) for each in diagnosis.findings] == [
        (sent, "7c41e9a0", True)
    ] * is_fault
    assert [each.intact for each in diagnosis.transfers] == [not is_fault]


def test_a_changed_value_in_a_real_conversation_is_found_or_left_out_of_the_intact(shared):
    random, found = Random(0), []
    for entry, _ in zip(read_file(shared / "wild/tools/agents.jsonl"), range(60), strict=False):
        trace, diagnosis = entry.trace, diagnose_trace(entry.trace)
        spans = [each.span for each in diagnosis.transfers if re.search(r"\d", trace.text(each.span))]
        if spans and not diagnosis.findings:
            span = random.choice(spans)
            planted = diagnose_trace(with_a_digit_changed(trace, span, random))
            assert span not in [each.span for each in planted.transfers if each.intact]
            found.append(span in [each.span for each in planted.findings])
    assert len(found) > 40 and sum(found) > 0.9 * len(found)
