"""Mail that something has wrapped, relayed, stamped or sent on a person's behalf."""

import struct
from email.message import EmailMessage

import pytest
from asn1crypto import cms

from mailday.mail.parse import parse
from mailday.mail.slim import slim
from tests.agenda.scenes import FRIDAY, LIV, NOON, starts, statuses
from tests.world import ASK, DANA, ME

LEASE = "Could you send me the signed lease by Friday?"


@pytest.mark.parametrize(
    "banner",
    [
        "CAUTION: This email originated from outside of the organization. Do not click links or open\n"
        "attachments unless you recognize the sender.",
        "You don't often get email from dana@client.example. Learn why this is important",
        "EXTERNAL\nThis message came from outside your firm.\nReport suspicious mail.",
        "ACHTUNG: Diese E-Mail stammt von außerhalb. Öffnen Sie keine Anhänge.",
    ],
)
@pytest.mark.parametrize("gap", ["\n", "\n\n"])
def test_a_warning_banner_is_not_the_writers_words(world, banner, gap):
    message = parse(bytes(world.message(f"{banner}{gap}The pallets came today.")))
    assert message.text == "The pallets came today."
    assert banner in message.signature


def test_talk_of_a_banner_stays_in_the_text(world):
    text = "Hi Mia,\n\nIT says this email came from outside, which is odd."
    assert parse(bytes(world.message(text))).text == text


@pytest.mark.parametrize(
    ("sender", "subject"), [("Shop <me@acme.example>", "Hello"), ("noreply@forms.example", "New form submission")]
)
def test_behind_a_form_the_writer_is_in_reply_to(world, sender, subject):
    world.receive(ASK, subject, sender=sender, headers={"Reply-To": DANA})
    assert [(task["due"], "Dana" in task["title"]) for task in world.listed("tasks")] == [(FRIDAY, True)]
    assert world.rows("triage")[0]["category"] == "other"


def test_a_forms_other_fields_are_not_the_visitors_words(world):
    text = "Name: Dana Ruiz\nEmail: dana@client.example\nMessage:\nInterested in oak shelves."
    mail = world.receive(text, "Catalogue", sender="wordpress@host.example", headers={"Reply-To": DANA})
    assert parse(bytes(mail)).text == "Interested in oak shelves."
    assert [task["reply_by"] for task in world.listed("tasks")] == ["2026-03-10"]


def test_a_newsletters_reply_address_is_no_person(world):
    headers = {"Reply-To": DANA, "List-Unsubscribe": "<https://shop.example/leave>"}
    message = parse(bytes(world.message("Sale!", "Our website", sender="noreply@shop.example", headers=headers)))
    assert (message.origin, message.author.email) == ("bulk", "noreply@shop.example")


def test_relayed_mail_is_a_persons_and_is_answered_through_the_relay(world):
    headers = {"X-SimpleLogin-Type": "Forward", "List-Unsubscribe": "<mailto:off@relay.example>"}
    sender = '"Dana Ruiz - dana at client.example" <dana_x7@relay.example>'
    relayed = world.message(ASK, sender=sender, to="alias@relay.example", headers=headers | {"Delivered-To": ME})
    message = parse(bytes(relayed))
    assert (message.origin, message.author.name, message.author.email) == (
        "person",
        "Dana Ruiz",
        "dana_x7@relay.example",
    )
    world.add(relayed)
    assert [task["due"] for task in world.listed("tasks")] == [FRIDAY]


@pytest.mark.parametrize(
    ("text", "at"),
    [
        ("[heart] Dana Ruiz reacted to your message:", NOON),
        ("👍", NOON),
        ("We have received your request and opened ticket 551.", "2026-03-09T09:01"),
    ],
)
def test_a_reaction_or_an_acknowledgement_is_no_answer(world, text, at):
    world.receive(text, answers=world.send(LEASE, "Lease"), at=at)
    assert statuses(world, "followups") == ["open"]


def test_the_users_own_read_receipt_is_no_reply(world):
    ask = world.receive("Which dock should our driver use?", "Dock")
    world.send("Your message was read on Monday.", "Read: Dock", answers=ask, at=NOON)
    assert statuses(world, "tasks") == ["open"]


def test_a_recall_withdraws_only_the_mail_that_it_names(world):
    world.receive(ASK, "Report")
    world.receive("Please book the van by Thursday.", "Report van", at="2026-03-09T09:30")
    world.receive('Dana Ruiz would like to recall the message, "Report van".', "Recall: Report van", at=NOON)
    assert [task["due"] for task in world.listed("tasks")] == [FRIDAY]


def test_a_date_in_utc_is_read_on_the_users_clock(world):
    world.receive("Can we meet tomorrow at 2pm?", at="2026-03-09T23:30+00:00")
    assert starts(world) == ["03-11T14:00"]


@pytest.mark.parametrize(("offset", "start"), [("+05:30", "03-12T10:30"), ("+02:00", "03-12T14:00")])
def test_an_abbreviation_with_two_meanings_follows_the_writers_offset(world, offset, start):
    world.receive("Can we meet on Thursday at 3pm IST?", at=f"2026-03-09T09:00{offset}")
    assert starts(world) == [start]


def _with_html(world, html, plain=None):
    message = world.message(plain or html)
    (message.add_alternative if plain else message.set_content)(html, subtype="html")
    return parse(bytes(message)).text


def test_struck_out_words_are_withdrawn_though_the_plain_part_has_them(world):
    filler = "We spoke about the move. " * 20
    text = _with_html(
        world, f"<p>{filler}</p><p><s>Book the van.</s> Ring Ivo.</p>", f"{filler}Book the van. Ring Ivo."
    )
    assert "Ring Ivo" in text
    assert "van" not in text


@pytest.mark.parametrize(
    "html", ["<p>Note:</p><blockquote>Ring Ivo.</blockquote>", "<div class=gmail_quote>Ring Ivo.</div>"]
)
def test_markup_of_quotes_around_new_words(world, html):
    assert "Ring Ivo." in _with_html(world, html)


def test_a_forwarded_bounce_is_its_forwarders_mail(world):
    head = f"From: {LIV}\nTo: {ME}\nSubject: Fwd: Undeliverable: offer\nDate: Mon, 9 Mar 2026 09:00:00 +0100\n"
    status = "Content-Type: message/delivery-status\n\nAction: failed\nFinal-Recipient: rfc822; x@y.example"
    world.add(f"{head}Content-Type: multipart/mixed; boundary=b\n\n--b\n\n{ASK}\n--b\n{status}\n--b--\n")
    assert [task["due"] for task in world.listed("tasks")] == [FRIDAY]


def _signed(world, inner):
    content = {"content_type": "data", "content": bytes(inner)}
    data = {"version": "v1", "digest_algorithms": [], "encap_content_info": content, "signer_infos": []}
    message = world.message("")
    signed = cms.ContentInfo({"content_type": "signed_data", "content": data}).dump()
    message.set_content(signed, "application", "pkcs7-mime", filename="smime.p7m")
    return message


def test_signed_mail_is_read_and_is_kept_however_large(world):
    inner = EmailMessage()
    inner.set_content(ASK)
    inner.add_attachment(bytes(200_000), "image", "png")
    assert parse(slim(bytes(_signed(world, inner)))).text == ASK


def test_wrappers_are_opened_to_a_limit(world):
    message = world.message(ASK)
    for _ in range(4):
        message = _signed(world, message)
    assert parse(bytes(message)).text == ""


def _winmail(*attributes):
    def packed(level, name, kind, data):
        return struct.pack("<BHHI", level, name, kind, len(data)) + data + struct.pack("<H", sum(data) & 0xFFFF)

    codepage = (1, 0x9007, 6, struct.pack("<II", 1252, 0))
    return b"\x78\x9f\x3e\x22\x01\x00" + b"".join(packed(*one) for one in (codepage, *attributes))


def test_a_meeting_request_in_winmail_dat(world):
    hours = ((1, name, 3, struct.pack("<7H", 2026, 3, 12, hour, 0, 0, 4)) for name, hour in ((6, 10), (7, 11)))
    data = _winmail((1, 0x8008, 7, b"IPM.Microsoft Schedule.MtgReq\0"), (1, 0x8004, 1, b"Audit\0"), *hours)
    message = world.message("", "Audit")
    message.add_attachment(data, "application", "ms-tnef", filename="winmail.dat")
    world.add(message)
    assert starts(world) == ["03-12T10:00"]
    assert statuses(world, "tasks") == ["open"]


@pytest.mark.parametrize("kind", ["ms-tnef", "pkcs7-mime"])
def test_a_damaged_wrapper_costs_nothing_else(world, kind):
    message = world.message(ASK)
    message.add_attachment(b"\x78\x9f\x3e\x22" + b"\x02\xff" * 40, "application", kind, filename="part")
    assert parse(bytes(message)).text == ASK


@pytest.mark.parametrize("text", ["Please check the suspicious payment.", "Bitte prüfen Sie die Anhänge."])
def test_the_writer_may_use_a_banners_words(world, text):
    assert parse(bytes(world.message(f"CAUTION: This email came from outside.\n\n{text}"))).text == text


@pytest.mark.parametrize(
    ("sender", "headers"), [("x@stranger.example", {"X-SimpleLogin-Type": "Forward"}), ("Shop <me@acme.example>", {})]
)
def test_a_reply_address_does_not_withdraw_that_persons_ask(world, sender, headers):
    world.receive(ASK, "Report")
    text = 'Dana would like to recall the message, "Report".'
    world.receive(text, "Recall: Report", sender=sender, headers=headers | {"Reply-To": DANA}, at=NOON)
    assert FRIDAY in [task["due"] for task in world.listed("tasks")]


@pytest.mark.parametrize(
    ("sender", "subject", "headers", "origin"),
    [
        ("d@relay.example", "Sale", {"X-SimpleLogin-Type": "Forward", "Precedence": "bulk"}, "bulk"),
        ("d@relay.example", "Away", {"X-SimpleLogin-Type": "Forward", "Auto-Submitted": "auto-replied"}, "auto_reply"),
        ("noreply@shop.example", "Ihre Anfrage", {"Reply-To": "support@desk.example"}, "robot"),
    ],
)
def test_not_all_that_passes_through_is_a_persons(world, sender, subject, headers, origin):
    assert parse(bytes(world.message("Hello.", subject, sender=sender, headers=headers))).origin == origin


def test_talk_of_a_reaction_is_a_persons_mail(world):
    text = "Bob reacted to your message badly. Please call him today."
    assert parse(bytes(world.message(text, "Re: Report"))).origin == "person"


@pytest.mark.parametrize("verb", ["said", "ha scritto"])
def test_a_plain_blockquote_under_an_attribution_is_history(world, verb):
    message = world.message("")
    message.set_content(f"<p>Fine.</p><p>Bob {verb}:</p><blockquote>{LEASE}</blockquote>", subtype="html")
    assert LEASE not in parse(bytes(message)).text
