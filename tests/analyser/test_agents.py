"""Values followed through conversations with any tools. All are constructed."""

import json

import pytest

from cotscope.trace import Message, ToolCall
from tests.support.agent_turns import MISSING, found, lookup, sends, user
from tests.support.replies import called, diagnosed

UUID = "3f2a9c1e-77bd-4e0a-9f3c-a1b2c3d4e5f6"
ORDER = json.dumps(
    {"items": [{"sku": "5512907", "price": 466.75}, {"sku": "8830412", "price": 288.82}], "ref": "KQ7T2M"}
)
TRIP = json.dumps({"legs": [{"flight": "LH402", "from": "FRA", "to": "EWR", "date": "2026-05-17"}]})
LAMPS = "- name: Desk Lamp\n  price: 135.24\n- name: Floor Lamp\n  price: 289.10"


@pytest.mark.parametrize(
    ("turns", "written", "correct"),
    [
        ([f"Cancel {UUID}.", *sends(id=UUID.replace("bd", "db"))], UUID.replace("bd", "db"), UUID),
        (["Hi", *lookup("ana_roy_9620"), *sends(who="ana_roy_962")], "ana_roy_962", "ana_roy_9620"),
        (["Hi", *lookup("ana_roy_9620"), *sends(who="ana_roy_962_496")], "ana_roy_962_496", "ana_roy_9620"),
        (["I am jo.li77@mail.org", *sends(email="jo.li7@mail.org")], "jo.li7@mail.org", "jo.li77@mail.org"),
        (["Account 80417736", *sends("ok", accountNumber="80471736")], "80471736", "80417736"),
        (["Ticket 80417736", *sends("ok", ticket_id=80471736)], "80471736", "80417736"),
        (
            ["See TX-904417", *sends("[]", q="SELECT * FROM t WHERE r = 'TX-904471'")],
            "TX-904471",
            "TX-904417",
        ),
        (["Ship to 1447 Elm Street", *sends("ok", address="1474 Elm Street")], "1474", "1447"),
        (["Fly on 3 May 2026", *sends("ok", day="2026-05-08")], "2026-05-08", "2026-05-03"),
        (["Hi", *lookup('{"due": 18273.64}'), *sends("ok", amount=18237.64)], "18237.64", "18273.64"),
        (["Hi", *lookup(ORDER), "Your reference is KQ7T2N."], "KQ7T2N", "KQ7T2M"),
        (["Hi", *lookup(ORDER), "- Desk (8830412): $288.28"], "288.28", "288.82"),
        (
            ['Play "Blue in Green, take 3"', *sends(title="Blue in Gren, take 3")],
            "Blue in Gren, take 3",
            None,
        ),
        (["Hi", *lookup(LAMPS), "The Desk Lamp is $185.24."], "185.24", "135.24"),
        (["Hi", *lookup("{'amountDue': 52.36}"), "The amount due is $52.86."], "52.86", "52.36"),
        (["Hi", *lookup("123124"), *sends("ok", population=123724)], "123724", "123124"),
        (["Send Jo $1,250.75", *sends("ok", amount=1250.57)], "1250.57", "1250.75"),
        (["Hi", *lookup(ORDER), *called("466.75 + 238.82", "705.57")], "238.82", "288.82"),
        (["Hi", *lookup(TRIP), "LH402 leaves on May 27, 2026."], "2026-05-27", "2026-05-17"),
        (["Hi", *lookup(TRIP), *sends("ok", flight="LH402", on="2026-08-17")], "2026-08-17", "2026-05-17"),
        (["Hi", *lookup(TRIP), "LH482 flies from FRA to EWR."], "LH482", "LH402"),
        (["Hi", *lookup('["MQHHT6", 3]'), "Your booking is MQHHT3."], "MQHHT3", "MQHHT6"),
        (["Hi", *lookup("ana_roy_9620"), *sends("[]", who="ana_roy_9622")], "ana_roy_9622", "ana_roy_9620"),
        (["I am mariagonzalez", *sends(who="mariagonzales")], "mariagonzales", "mariagonzalez"),
        (
            ["Hi", *lookup("cus_NffrFeUfNV2"), *sends(id="cus_NffrFeUfNv2")],
            "cus_NffrFeUfNv2",
            "cus_NffrFeUfNV2",
        ),
        (
            ["Hi", *lookup("a.py\nsrc/helpers.py"), *sends(at="src/helper.py")],
            "src/helper.py",
            "src/helpers.py",
        ),
        (["Find 48213 mod 7", *sends("1", "python", code="# 48213\nprint(48231 % 7)")], "48231", "48213"),
    ],
)
def test_a_changed_value_is_found_with_its_source(turns, written, correct):
    (finding,) = diagnosed(*turns).findings
    assert (finding.kind, finding.written, finding.correct) == (
        "miscopy",
        written,
        correct or finding.correct,
    )
    assert finding.edits and finding.source < finding.span


@pytest.mark.parametrize(
    "turns",
    [
        ["Hi", *lookup('["W4471902", "W4471920"]'), *sends("ok", id="W4471920")],
        ["W4471902", *sends(id="W4471902"), "No luck.", user("Sorry, W4471920"), *sends("ok", id="W4471920")],
        ["Hi", *lookup("W4471902"), "Give me another id, e.g. W4471903."],
        ["Hi", *lookup("W4471902"), "Example:\n- return W4479102"],
        ["My order is 4471902", *sends(id="#W4471902")],
        ["My voucher is GC81726354", *sends(payment_id="voucher_GC81726354")],
        ["Call me on (555) 123-2002", *sends(phone="+15551232002")],
        ["It is four four seven one nine", *sends(id="44719")],
        ["Card 4111 1111 1111 1234", *sends(card_id="4111111111111234")],
        ["Next after INV-2024-000123", *sends("ok", "create_invoice", number="INV-2024-000124")],
        ["Compare with log_20240524.txt", *sends("ok", path="log_20240424.txt")],
        ["Convert scan_041277.png", *sends("ok", to="scan_041277.jpg")],
        [
            "I have numpy 1.26.4",
            *sends("pip: command not found", "bash", command="pip install numpy==1.24.4"),
        ],
        ["Ping the gateway of 192.168.1.100", *sends("ok", host="192.168.1.200")],
        ["Fly on 24 May 2024", *sends("Error: invalid date", date="20240524")],
        ["Fly on 2026-05-03, back a day later", *sends("ok", day="2026-05-04")],
        ["Hi", *lookup('{"status": "CANCELLED"}'), "It was CANCELED."],
        ["Hi", *lookup("9fceb02d0ae598e95dc970b74767f19372d61af8"), "The commit is 9fceb02d."],
        ["Hi", *lookup('{"balance": 1048213.77}'), "You have about $1,048,214."],
        ["Pay 200", *lookup('{"balance": 1048213.77}'), "That leaves $1,048,013.77."],
        ["Hi", *lookup('{"cents": 10482137}'), "You have $104,821.37."],
        ["Hi", *lookup('{"km": 1234567}'), "That is 1234567km, or 1234567-1 without the last."],
        ["Is 1000003 prime?", *sends("True", "python", code="print(pow(2, 1000002, 1000003) == 1)"), "Yes."],
        ["Find the share", *sends("0.666666666667", "python", code="f()"), "Each gets 0.166666666667."],
        ["Area of a square of side 7?", *sends('{"area": 49}', "calculate_area", sides=[7]), "It is 49."],
        ["Hi", *lookup(LAMPS), "A sofa is $185.24."],
        ["Hi", *lookup(LAMPS), "With the Desk Lamp your total is $185.24."],
        ["I have $50 off", *lookup(LAMPS), "The Floor Lamp is $239.10."],
        ["Hi", *lookup(TRIP), "Your hotel opens on 2026-05-27."],
        ["Move it to May 27", *lookup(TRIP), *sends("ok", flight="LH402", on="2026-05-27")],
        ["Move it by a month", *lookup(TRIP), *sends("ok", flight="LH402", on="2026-06-17")],
        ["The day after May 26", *lookup(TRIP), *sends("ok", flight="LH402", on="2026-05-27")],
        ["Hi", *lookup(TRIP), "The voucher for LH402 expires on 2027-05-17."],
        ["Hi", *lookup("W4471902"), "Your order is W447190"],
        ["Hi", *lookup(ORDER), *lookup('{"price": 288.61}'), "Your new total is $755.36."],
        ["Weather?", *sends("[]", city_id="2988507")],
        ["Give the solution", *sends("NameError: invalid name", "python", code="print('the solutions', x)")],
        ["Tens digit of 118324?", "Drop one to get the number 11832.", *sends("2", "f", x="n = g()\nn % 10")],
        ["I am maria gonzalez", *sends(who="Maria Gonzalez")],
        ["My order is w4471902ab", *sends(id="#W4471902AB")],
        ["Find Blue in Gren", *sends("ok", title="Blue in Green")],
        ["What is 10 / 3?", *called("10 / 3", "3.33"), "About 3.33."],
        ["What is 6 * 7?", *called("6 * 7", "Busy, retry in 30 seconds"), "I will wait."],
        ["Two seats", *lookup("[122, 127]"), "The total for both is $498 ($122 + $127)."],
        ["What is 0.1 * 30?", *called("0.1 * 30", "3.0000000000000004"), "Answer: 3"],
        ["What is 2 ^ 10?", *called("2 ^ 10", "8"), "The tool seems to be off."],
        ["Hi", *lookup(ORDER), "- A: $466.75\n- B: $288.82\n\nWith $1.00 off, the total is $754.57."],
        ["Hi", *lookup(ORDER), "- A: $466.75\n- B: $288.82\n\nThe total is $756."],
    ],
)
def test_an_innocent_value_is_not_accused(turns):
    assert found(diagnosed(*turns)) == []


@pytest.mark.parametrize(
    ("turns", "written"),
    [
        (["My card ends in 7334", *sends(payment_id="card_7334")], "card_7334"),
        (["I am Lucas", *sends(zip="12345")], "12345"),
        (["Hi", *sends("Error: already shipped", payment_id="card_0000000")], "card_0000000"),
        (["Swap 8118291112", *sends(old_id="8118291112", to_id="8118291113")], "8118291113"),
    ],
)
def test_a_reference_that_nobody_gave_is_invented(turns, written):
    assert found(diagnosed(*turns)) == [("invented-value", written, None)]


def test_an_unsourced_reference_that_works_is_only_a_doubt():
    diagnosis = diagnosed("Weather in Paris?", *sends("sunny", city_id="2988507"), "Sunny.")
    assert (diagnosis.findings, len(diagnosis.doubts)) == ((), 1)


def test_a_wrong_id_is_one_fault_however_often_it_is_echoed_or_repeated():
    wrong = sends("Error: W4479102 not found", id="W4479102")
    diagnosis = diagnosed("Find W4471902", *wrong, "W4479102 failed.", *wrong, *sends("ok", id="W4471902"))
    (finding,) = diagnosis.findings
    assert (finding.corrected, {span.message for span in finding.corrupted}) == (True, {3, 4})
    assert [(each.intact, each.tool, each.length) for each in diagnosis.transfers] == [
        (False, "fetch", 8),
        (True, "fetch", 8),
    ]


@pytest.mark.parametrize(
    ("reply", "written", "correct"),
    [
        ("- Camera: $466.75\n- Desk: $288.82\n\nThe total is **$755.37**.", "755.37", "755.57"),
        ("- Camera (5512907)\n- Desk (8830412)\n\nThe total refund is $745.57.", "745.57", "755.57"),
        ("1. From $288.82 to $466.75\n\nThe difference is $177.83.", "177.83", "177.93"),
        ("It was $288.82 and is $466.75, a difference of $177.33.", "177.33", "177.93"),
        ("Your order comes to approximately $755.02.", "755.02", "755.57"),
        ("Your order comes to $755.75.", "755.75", "755.57"),
        ("Two items, totaling $754.57 ($466.75 + $288.82).", "754.57", "755.57"),
    ],
)
def test_a_total_over_earlier_results_is_checked(reply, written, correct):
    assert found(diagnosed("Hi", *lookup(ORDER), reply)) == [("arithmetic", written, correct)]
    assert found(diagnosed("Hi", *lookup(ORDER), reply.replace(written, correct))) == []


def test_a_refund_is_read_as_the_old_price_less_the_new():
    (finding,) = diagnosed(
        "Hi", *lookup(ORDER), "1. $466.75 → $288.82\n\nThe difference is -$177.83."
    ).findings
    assert finding.read_as in ("466.75 - 288.82 = 177.83", "- 288.82 + 466.75 = 177.83")


@pytest.mark.parametrize(
    ("call", "result"),
    [
        (
            'Thought: look.\nAction:\n{"name": "get", "arguments": {"id": "W4479102"}}',
            f"API output: {MISSING}",
        ),
        ("Action: get\nAction Input: W4479102", f"Observation: {MISSING}"),
        ("Action: get\nAction Input: {'id': 'W4479102'}", f"Observation: {MISSING}"),
        ('<function=get>{"id": "W4479102"}</function>', f"Output: {MISSING}"),
        ('[get(id="W4479102")]', f"Output: {MISSING}"),
        (
            '<function_calls><invoke name="get">'
            '<parameter name="id">W4479102</parameter></invoke></function_calls>',
            f"<function_results>{MISSING}</function_results>",
        ),
        ("Action 1: Get[W4479102]", f"Observation 1: {MISSING}"),
        (
            '<tool_call>\n{"name": "get", "arguments": {"id": "W4479102"}}\n</tool_call>',
            f"<tool_response>\n{MISSING}\n</tool_response>",
        ),
        ("<execute>print(get('W4479102'))</execute>", f"Observation:\nKeyError: W4479102 {MISSING}"),
        ("```python\nprint(get('W4479102'))\n```", f"Execution result: W4479102 {MISSING}"),
    ],
)
def test_a_call_in_plain_text_is_followed(call, result):
    diagnosis = diagnosed("Find W4471902", call, user(result), "No luck.")
    assert found(diagnosis) == [("miscopy", "W4479102", "W4471902")]
    assert (diagnosis.findings[0].stage, diagnosis.tool_path[0].intact) == ("tool call", False)


def test_a_malformed_call_is_the_models_act_and_a_cut_one_is_not():
    root = diagnosed("What is 6 * 7?", *called('{"expression": 6 * 7}', "Error: bad JSON"), "Answer: 41").root
    assert (root.kind, root.blame) == ("malformed-call", "model")
    cut = Message("assistant", tool_calls=(ToolCall("c", "f", '{"a": "6'),), finish_reason="length")
    assert not diagnosed("What is 6 * 7?", cut).findings


def test_the_path_covers_every_call_and_ticks_only_what_was_checked():
    turns = (
        *sends(ORDER, id="W4471902"),
        *sends("ok", "note", text="all well"),
        *called("466.75 + 288.82", "755.57"),
    )
    path = diagnosed("Total of W4471902?", *turns, "It is $755.57.").tool_path
    assert [(link.tool, link.intact) for link in path] == [
        *[("fetch", True), ("fetch", None), ("note", None), ("note", None)],
        *[("calculator", True), ("calculator", True), (None, True)],
    ]


@pytest.mark.parametrize(
    "turns",
    [
        ["Ship to 1447 Larkspur Avenue", *sends("ok", address="1447 Larkspar Avenue")],
        ["Hi", *lookup('{"balance": -1250.75}'), "Your balance is $1,250.75."],
    ],
)
def test_matching_digits_do_not_tick_a_changed_word_or_sign(turns):
    assert True not in [link.intact for link in diagnosed(*turns).tool_path]


def test_a_result_is_paired_by_id_across_another_agents_turns():
    call, result = sends(id="W4479102")
    turns = call, Message("system", "You are a helper."), Message("assistant", "On it."), result
    assert MISSING in diagnosed("Find W4471902", *turns).findings[0].consequence


@pytest.mark.parametrize(
    ("reply", "followed"),
    [("The Desk Lamp is $135.24.", 1), ("That would be $135.24.", 0), ("Say, for example, W4471902.", 0)],
)
def test_a_value_counts_as_intact_only_if_a_change_would_be_found(reply, followed):
    assert len(diagnosed("Order W4471902", *lookup(LAMPS), reply).transfers) == followed


def test_an_invented_value_is_corrected_by_a_retry_that_works():
    turns = *sends(zip="12345"), "Which ZIP?", user("It is 80273."), *sends("ok", zip="80273")
    assert [each.corrected for each in diagnosed("I am Lucas", *turns).findings] == [True]


HASH = "9fceb02d0ae598e95dc970b74767f19372d61af8"
STAMP = '{"ts": 1741953600000}'


@pytest.mark.parametrize(
    "turns",
    [
        ["Who wrote it?", *sends("429 Too Many Requests, error", paper_id="PMC7159299")],
        ["Who wrote it?", *sends("Error: timed out", paper_id="PMC7159299")],
        ["Add lunch.", *sends("Error: invalid date", id="lunch-0315a"), *sends("ok", id="lunch-0315a")],
        ["Logs?", *lookup(STAMP), *sends("[1]", since=1741953300000, until=1741953900000)],
        ["Newest?", *lookup('{"id": 482913}'), *sends("482913", sql="SELECT id FROM t WHERE id > 482903")],
        ["Darker", *lookup("hover: #2563eb;"), *sends("ok", new="hover: #2563db;"), "It is now #2563db."],
        ["Read src/net/socket_pool.c", *sends("No such file", path="src/net/socket_pool.h")],
        ["Find K7O2PQ9X", *sends(id="K7O2PQ9X"), *sends(id="K702PQ9X")],
        ["Open acme/data-2024", *sends(id="acme%2Fdata-2024")],
        ["It is four eight double two nine oh one", *sends(account_id="4822901")],
        ["I am on (555) 123-2002", *sends(phone="15551232002")],
        ["Block 19482913", *sends(block_id="0x1294921")],
        ["Hi", *lookup(f"/Plan-{UUID.replace('-', '')}"), *sends(page_id=UUID)],
        ["Hi", *lookup('{"account": "CHK-00482913"}'), "It is CHK-0048291X."],
        ["Faster?", *lookup('{"cpu": "i7-13700K"}'), "The i7-14700K fits."],
        ["Add a twenty dollar tip", *lookup('{"amount": 142.35}'), *sends("ok", amount=162.35)],
        ["Ship some", *lookup('{"stock": 14820}'), *sends("ok", "update_product", stock=14420)],
        ["Which commit?", *lookup(f"commit {HASH}"), f"It is {HASH[:9]}."],
        [
            "How does it look?",
            "Action: search\nAction Input: ReAct",
            user("Observation: a format"),
            "Final Answer: So:\n```\nAction: weather\nAction Input: Paris\nObservation: 18C\n```",
        ],
    ],
)
def test_what_an_agent_does_on_purpose_is_no_fault(turns):
    assert found(diagnosed(*turns)) == []


def test_advice_to_try_again_does_not_make_a_missing_value_an_outage():
    turns = "Look it up.", *sends("Booking not found. Please try again.", booking_id="HX48K2P9")
    odd = {"message_fields": {"0": 1}}
    assert found(diagnosed(*turns, metadata=odd)) == [("invented-value", "HX48K2P9", None)]


def test_a_value_may_come_from_an_image_that_was_not_read():
    unread = {"message_fields": {"0": {"unread_blocks": [{"type": "image_url"}]}}}
    turns = "Look this up.", *sends(booking_id="HX48K2P9")
    assert (len(found(diagnosed(*turns))), found(diagnosed(*turns, metadata=unread))) == (1, [])


@pytest.mark.parametrize(
    ("turns", "written", "correct"),
    [
        (["Which?", *lookup(f"commit {HASH}"), "It is 9fceb03d0a."], "9fceb03d0a", "9fceb02d0a"),
        (
            ["Pay DE89 3704 0044 0532 0130 00", *sends("ok", iban="DE89370400440532031000")],
            "DE89370400440532031000",
            "DE89370400440532013000",
        ),
    ],
)
def test_a_value_is_followed_when_it_is_shortened_or_closed_up(turns, written, correct):
    assert found(diagnosed(*turns)) == [("miscopy", written, correct)]
