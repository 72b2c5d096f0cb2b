import pytest

from tests.mail.builders import ASK, multipart, part, plain, raw, read

UNSUBSCRIBE = "<mailto:leave@x.example>"


@pytest.mark.parametrize(
    ("origin", "fields"),
    [
        ("person", {"x_auto_response_suppress": "All"}),
        ("person", {"auto_submitted": "no (a person)"}),
        *[("person", {"sender": f"{name}@x.example"}) for name in ("billing", "support", "info", "abbot", "jo+alerts")],
        ("person", {"subject": "Out of office next week", "body": "I will have limited access. Can you cover?"}),
        ("person", {"subject": "Re: Automatic reply: Report"}),
        ("person", {"subject": "Auto: which one to lease"}),
        ("person", {"subject": "Read: the new policy"}),
        ("person", {"subject": "Delivery failed at the depot", "body": "The pallet could not be delivered."}),
        ("person", {"subject": "FW: Undeliverable: Report", "body": "550 5.1.1 jo@x.example: user unknown"}),
        ("list", {"list_post": "<mailto:ops@x.example>", "list_unsubscribe": UNSUBSCRIBE, "precedence": "bulk"}),
        ("list", {"list_id": "<ops.x.example>"}),
        ("bulk", {"list_id": "<news.x.example>", "list_unsubscribe": UNSUBSCRIBE}),
        ("bulk", {"list_post": "NO"}),
        ("bulk", {"precedence": "bulk"}),
        ("bulk", {"x_rss_feed": "https://blog.example/atom.xml"}),
        ("bulk", {"sender": "A blog <feeds@reader.example>"}),
        ("bulk", {"body": "Spring sale!\n\nYou are receiving this as a customer. Unsubscribe"}),
        *[("robot", {"sender": f"{name}@x.example"}) for name in ("no-reply", "do_not_reply", "ci-alerts", "noreply2")],
        ("robot", {"sender": "notifications@x.example", "list_post": "<mailto:r@x.example>"}),
        ("robot", {"auto_submitted": "auto-generated"}),
        (
            "robot",
            {"sender": "noreply@x.example", "subject": "Delivery failed", "body": "Your parcel was not delivered."},
        ),
        ("auto_reply", {"auto_submitted": "Auto-Replied (vacation)"}),
        ("auto_reply", {"x_autoreply": "yes"}),
        *[
            ("auto_reply", {"subject": f"{prefix}: Report"})
            for prefix in ("Automatische Antwort", "Réponse automatique ")
        ],
        ("auto_reply", {"subject": "Out of Office: Report", "in_reply_to": "<0@acme.example>"}),
        ("auto_reply", {"subject": "Out of office", "body": "I will answer when I return."}),
        ("auto_reply", {"sender": "MAILER-DAEMON", "subject": "Warning: message delayed 4 hours"}),
        ("bounce", {"sender": "Mail Delivery System <>", "subject": "Notice"}),
        ("bounce", {"sender": "post_master@x.example", "subject": "Report", "body": "No such user"}),
        ("bounce", {"subject": "Undeliverable: Delay of the report", "body": "550 5.1.1 not found"}),
        ("read_receipt", {"subject": "Read: Report", "body": "Your message was read on Monday."}),
    ],
)
def test_origin(origin, fields):
    assert read(**fields).origin == origin


@pytest.mark.parametrize(
    ("kind", "action", "origin", "failed"),
    [
        ("delivery-status", "failed", "bounce", "jo@x.example"),
        ("delivery-status", "delayed", "auto_reply", ""),
        ("delivery-status", "delivered", "auto_reply", ""),
        ("disposition-notification", "", "read_receipt", ""),
        ("feedback-report", "", "auto_reply", ""),
    ],
)
def test_reports(kind, action, origin, failed):
    status = f"Reporting-MTA: dns; x.example\n\nFinal-Recipient: rfc822; Jo@x.example\nAction: {action}\n"
    parts = plain("A notice"), part(status, content_type=f"message/{kind}"), part(raw(), content_type="message/rfc822")
    message = read(**multipart("report", *parts))
    assert (message.origin, message.failed_recipient, message.forward) == (origin, failed, None)
    assert ASK not in message.text


def test_the_failed_recipient_of_a_bounce_in_prose():
    message = read("Mail from me@acme.example to <jo@x.example> failed.", sender="mailer-daemon@x.example")
    assert message.failed_recipient == "jo@x.example"
