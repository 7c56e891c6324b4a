"""Findings do not depend on the names and formats of the tools, nor on where a log breaks off."""

import json
from random import Random

import pytest

from cotscope.analysis.pipeline import diagnose_trace
from cotscope.importers.files import read_file
from tests.support.conversations import browsing
from tests.support.disguises import DISGUISES, accused, cut_short
from tests.support.replies import asked, called

ORDER = {"items": [{"item_name": "Camera", "price": 466.75}, {"item_name": "Desk", "price": 288.82}]}
FAULTY = asked(
    "What did I order?",
    *called({}, "ana_roy_9620", "find_user"),
    *called({"user_id": "ana_roy_9622"}, "Error: user not found", "get_orders"),
    *called({"user_id": "ana_roy_9620"}, json.dumps(ORDER), "get_orders"),
    "The Camera is $468.75. Your order comes to $755.75.",
)


@pytest.mark.parametrize("name", DISGUISES)
def test_a_constructed_conversation_keeps_its_findings(name):
    assert accused(DISGUISES[name](FAULTY)) == {(3, "9622"), (7, "46875"), (7, "75575")}


@pytest.mark.parametrize("seed", range(20))
def test_to_break_off_is_no_fault(seed):
    random = Random(seed)
    assert not accused(cut_short(browsing(random, calls=2, records=3, form="prefixed"), random))


def test_real_conversations_keep_their_miscopies_and_gain_no_finding(shared):
    for entry, _ in zip(read_file(shared / "wild/tools/agents.jsonl"), range(25), strict=False):
        findings, before = diagnose_trace(entry.trace).findings, accused(entry.trace)
        for name, disguise in DISGUISES.items():
            after = accused(disguise(entry.trace))
            assert after <= before, (name, entry.trace.id)
            assert after == before or any(each.kind == "invented-value" for each in findings)
