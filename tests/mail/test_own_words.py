import pytest
from hypothesis import given
from hypothesis import strategies as st

from mailday.core.records import Contact
from mailday.mail.parse import parse
from tests.mail.builders import ASK, read

OPENINGS = [
    "Von: Dana Roy <dana@vip.example>\nGesendet: Montag, 2. März 2026 14:30\nAn: Kim\nBetreff: Report",
    "________\nFrom: Dana Roy <dana@vip.example>\nSent: Monday, March 2, 2026 2:30 PM\nTo: Kim;\nJo\nSubject: Report",
    "-----Original Message-----\nFrom: Dana Roy [mailto:dana@vip.example]\nSent: 02/03/2026 14:30\nSubject: Report",
    "*De :* Dana Roy <dana@vip.example>\n*Envoyé :* lundi 2 mars 2026 14:30\n*À :* Kim\n*Objet :* Report",
    "发件人：Dana Roy <dana@vip.example>\n发送时间：2026年3月2日 14:30\n收件人：Kim\n主题：Report",
    '"Dana Roy" <dana@vip.example> on 03/02/2026 02:30:00 PM\nPlease respond to Dana\nTo: Kim\ncc:\nSubject: Report',
    "On Mon, Mar 2, 2026 at 2:30 PM Dana Roy <dana@vip.example> wrote:",
    "On Mon, Mar 2, 2026 at 2:30 PM Dana Roy <\ndana@vip.example> wrote:",
    "Am 02.03.2026 um 14:30 schrieb Dana Roy <dana@vip.example>:",
    "Le lun. 2 mars 2026 à 14:30, Dana Roy <dana@vip.example> a\nécrit :",
    "El mar, 2 mar 2026 a las 14:30, Dana Roy (<dana@vip.example>) escribió:",
    "2026-03-02 14:30 GMT+01:00 Dana Roy <dana@vip.example>:",
]
NOTES_FORWARD = (
    "----- Forwarded by Kim Lee/OPS/ACME on 03/09/2026\n09:00 AM -----\n\n\nDana Roy@VIP\n03/02/2026 02:30 PM\n"
)


@pytest.mark.parametrize("subject", ["Re: Report", "Report"])
@pytest.mark.parametrize("mark", ["", "> "])
@pytest.mark.parametrize("opening", OPENINGS)
def test_history_is_not_own_text(opening, mark, subject):
    message = read(f"Thanks, all done.\n\n{opening}\n\n{mark}{ASK}", subject=subject)
    assert (message.text, message.forward) == ("Thanks, all done.", None)
    assert message.history.endswith(ASK)


@pytest.mark.parametrize("opening", OPENINGS)
def test_forwards(opening):
    message = read(f"Yours, I think.\n\n{opening}\n\n{ASK}\n\nBest,\nDana", subject="Fwd: Report")
    forward = message.forward
    assert message.text == "Yours, I think."
    assert (forward.sender, forward.subject, forward.text) == (Contact("Dana Roy", "dana@vip.example"), "Report", ASK)
    assert forward.date.isoformat() == "2026-03-02T14:30:00+01:00"


@pytest.mark.parametrize(
    "body",
    [
        f"> Begin forwarded message:\n>\n> From: Dana Roy <dana@vip.example>\n> Subject: Report\n>\n> {ASK}",
        f"---- Forwarded Message ---- From: Dana Roy <dana@vip.example>To: Jo <jo@x.example>Subject: Report\n {ASK}",
        f"----- Forwarded message from Dana Roy <dana@vip.example> -----\n\n{ASK}\n\n----- End forwarded message -----",
        f"{NOTES_FORWARD}To: Kim/ACME, Jo\nNg/OPS/ACME@ACME\ncc: Al\nWu/OPS/ACME@ACME\n\nSubject: Report\n\n{ASK}",
        f"--- Forwarded message ---\nFrom: jo@x.example\nSubject: FW: Report\n\nFYI\n\n{OPENINGS[0]}\n\n{ASK}",
    ],
)
def test_a_banner_makes_a_forward_whatever_the_subject(body):
    message = read(body)
    assert (message.text, message.forward.sender.name, message.forward.text) == ("", "Dana Roy", ASK)


def test_a_reply_to_a_forward_is_no_forward():
    message = read(f"Done.\n\n--- Forwarded message ---\n{OPENINGS[0]}\n\n{ASK}", subject="Re: Fwd: Report")
    assert (message.text, message.forward) == ("Done.", None)


@pytest.mark.parametrize("mark", [">", "  |", "Dana>"])
def test_answers_between_quotes_are_own_text(mark):
    body = f"{OPENINGS[6]}\n{mark} Is it ready?\nYes.\n\n{mark} Anything else?\n{ASK}\n{mark} Sure?"
    assert read(body, subject="Re: Report").text == f"Yes.\n\n{ASK}"


@pytest.mark.parametrize(
    "body",
    [
        "Your trip\nFrom: Berlin\nTo: Paris\nDate: 9 March 2026 10:00\n\nCheck in by Friday.",
        "Invoice\nFrom: Acme <billing@acme.example>\nTo: Kim\nDate: 9 March 2026\n\nTotal: $40",
        f"To: All staff\nFrom: Kim\nDate: 9 March 2026\nSubject: Reports\n\n{ASK}",
        f"Here is what the auditor wrote:\n\n{ASK}",
        f"Orders\n> 500 units need approval.\n{ASK}",
        f"Hi,\nThanks!\n{ASK}\nKim",
        "Thanks,\nKim",
        "Your visit\n\nKim Lee\nTuesday 10:30, Room 4",
        "Got it.\nThanks,\nKim\nAlso, the room has been moved to the third floor.",
        "Your order:\n--\nTotal due: $40.00",
        f"Hello\n--\n{ASK}",
        "Hello,\n\nHow do I get Jo to unsubscribe from this list?",
        "Hello,\n\nI sent that message in error. Could you delete it?",
    ],
)
def test_all_of_this_is_own_text(body):
    assert read(body).text == body


def test_a_sentence_that_introduces_a_quote_is_own_text():
    assert read("Please check what Dana wrote:\n> Old", subject="Re: Report").text == "Please check what Dana wrote:"


@pytest.mark.parametrize(
    "ending",
    [
        "Best regards,\nKim Lee\nHead of Sales | Acme Ltd\n+1 555 0100",
        "Viele Grüße\nKim",
        "Kim Lee\nHead of Sales",
        "--\nKim\nWhy is the sky blue?",
        "Sent from my phone",
        "Cheers,\nKim\n\nThis mail is confidential. If you are not the intended recipient, please delete it.",
        "______________________\nops mailing list\nhttps://lists.example/listinfo/ops",
        "To unsubscribe, write to leave@acme.example",
    ],
)
def test_signatures_and_footers(ending):
    message = read(f"{ASK}\n\n{ending}")
    assert (message.text, message.signature, message.origin) == (ASK, ending, "person")


@pytest.mark.parametrize("signature", ["Best,\nKim", "--\nKim"])
def test_a_postscript_is_own_text(signature):
    message = read(f"All fine.\n\n{signature}\n\nP.S. The key is under the mat.")
    assert (message.text, message.signature) == ("All fine.\n\nP.S. The key is under the mat.", signature)


@pytest.mark.parametrize("gap", [" ", "\n", "\n\n"])
def test_a_robot_loses_only_its_footer(gap):
    text, footer = "Thanks,\nAcme\nYour bill of $40 is due on 3 April.", "Unsubscribe | Privacy policy"
    message = read(text + gap + footer, sender="noreply@acme.example")
    assert (message.text, message.signature) == (text, footer)


@pytest.mark.parametrize(
    "body",
    [
        "Hello Kim,\n\nYou are receiving this because your review is wanted.",
        "Key notice\n\nYou are receiving this because your key runs out on 3 May.",
        "Sign-in\n\nDo not reply to this message.\n\nCode 482913",
    ],
)
def test_a_robot_keeps_news_that_is_worded_like_a_footer(body):
    assert read(body, sender="noreply@acme.example").text == body


@given(st.lists(st.sampled_from([*OPENINGS, "", "--", "Thanks,", "Kim", "> old", "To: x", "P.S. more"]), max_size=12))
def test_an_ask_at_the_top_is_never_lost(lines):
    message = read("\n".join([ASK, "", *lines]), subject="Re: Report")
    assert message.text.startswith(ASK)
    assert "> old" not in message.text


def test_a_quote_whose_sender_stands_in_a_column_beside_its_fields():
    block = [("dana@client.exam", ""), ("ple", "To:     Mia"), ("", "cc:"), ("03/09/2026 09:43 AM", "Subject:  Van")]
    quote = "\n".join(f"{' ' * 12}{left:28}{right}".rstrip() for left, right in block)
    raw = f"From: me@acme.example\nSubject: Re: Van\n\nThat is fine.\n\n{quote}\n\nCan you book the van?\n"
    assert parse(raw.encode()).text == "That is fine."
