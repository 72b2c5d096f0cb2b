"""Mailday's own judgement, under the default rules."""

import pytest

from tests.agenda.scenes import OMAR, meeting
from tests.reader.misread import misread
from tests.world import ASK, ME

BULK = {"List-Unsubscribe": "<https://shop.example/u>"}


@pytest.fixture
def triage(world):
    def run(text, subject="Hello", **options):
        [row] = world.rows("triage", world.write(world.message(text, subject, **options)))
        return row

    return run


def verdict(row):
    return row["category"], row["needs_reply"]


@pytest.mark.parametrize(
    "text",
    [
        "Your API has been down since six this morning.",
        "None of our drivers can open the app.",
        "The sync stopped overnight and the warehouse is at a standstill.",
        "Since the update every export crashes. We can't invoice anyone.",
        "We're dead in the water until the licence server is back.",
        "Nothing loads. The whole office is stuck.",
        "Card payments are being declined in all our shops and we are turning customers away.",
        "This bug is a blocker for tomorrow's go-live and there is no workaround.",
        "Our nurses are unable to pull up any records.",
        "The tills have been frozen for an hour. Help!",
        "All our users get an error page when they sign in.",
        "We can't get into our account and payroll has to run today.",
        "Not a single order has come through since midnight.",
        "The platform is completely broken for us.",
        "our scanners wont connect, trucks are backed up to the road. call me",
        "The data feed has been dead since 3am and our traders are flying blind. What's the ETA?",
        "Kafka cluster lost quorum, writes are failing everywhere. Need your OK to fail over.",
        "We're seeing 100% failures on the payments endpoint. This is hitting all of our merchants.",
        "It's happening again. No invoices have gone out since last night and finance is at a dead stop.",
        "Site's not loading for anyone here. Is it just us?",
        "The integration has stopped pushing orders to our ERP. Nothing can ship until it is fixed.",
        "Your widget is taking our whole homepage down. We need this fixed now.",
        "Students are getting kicked out mid-exam and can't get back in. 400 affected so far.",
        "We are unable to run payroll. The submit step errors out every time and the bank cutoff is 3pm.",
    ],
)
@pytest.mark.encoder
def test_outages_and_blockers(triage, text):
    row = triage(text)
    assert verdict(row) == ("urgent_customer", True)
    assert row["priority"] >= 80


@pytest.mark.parametrize(
    ("subject", "text"),
    [
        ("Maintenance", "The portal will be down on Sunday for planned maintenance."),
        ("Outage", "The site was down for a bit, but it's working again."),
        ("Check", "There is no outage, it was my wifi."),
        ("Plant outage", "I hear rumours that the plant might close for a 20 day outage."),
        ("Draft", "I wrote up what we learned from last week's outage."),
        ("Question", "What happens if the server is down?"),
        ("Numbers", "Sign-ups on the website are down 4% this month."),
        ("Friday", "None of us can make it on Friday."),
        ("Limits", "We sometimes get an error from the API when all our jobs start at once."),
        ("Late", "I'm stuck in traffic and the road is completely blocked."),
        ("Party", "Our team cannot wait to see the new office."),
        ("Hello", "Thanks for fixing the outage so fast yesterday, everyone is happy."),
        ("Hello", "Can you write the customer note about Tuesday's outage by Friday?"),
        ("Hello", "Heads up, we're taking the staging server down tonight for an upgrade."),
        ("Hello", "Nobody can make the 9am slot, so let's find another."),
        ("Hello", "The export button is a bit slow, not urgent at all."),
        ("Hello", "Everyone loved the demo. One small bug: the footer link is wrong."),
        ("Hello", "I broke my phone, so everyone please use email today."),
        ("Hello", "The release is stuck in review with legal, the whole team knows."),
        ("Hello", "We ran the outage drill and everything went fine."),
        misread("Hello", "Our customers cannot get enough of the new flavour."),
    ],
)
@pytest.mark.encoder
def test_outages_that_are_planned_over_or_only_words(triage, subject, text):
    assert triage(text, subject)["category"] != "urgent_customer"


@pytest.mark.parametrize(
    "text",
    [
        "Just following up on my earlier mail.",
        "Any update on the contract?",
        "You never got back to me about the keys.",
        "I'm still waiting for your figures.",
        "Ping",
        "Wanted to make sure this didn't get lost.",
        "Have you had a chance to look?",
        "I wrote last week but have had no reply.",
        "Putting this back on your radar.",
        "I still don't have your timesheet.",
        "Nudge :)",
        "Touching base again about the lease. Where do things stand?",
        "Hi Mia, I sent this over last Tuesday and wondered if you'd had time to consider it.",
        "Sorry to be a pain, but I do need that sign-off today.",
        "Resending in case you missed it.",
        "Just a nudge on the below.",
        "This is now a week overdue. When can I expect it?",
        "Checking whether you saw my note about the invoice numbers.",
        "Still hoping to get your feedback on this.",
        "You said you'd send the figures on Monday and I haven't seen anything.",
        "Wanted to circle back on this one.",
        "Following-up. Could you let me know either way?",
    ],
)
@pytest.mark.encoder
def test_chasing(triage, text):
    row = triage(text, "Re: Contract")
    assert verdict(row) == ("followup", True)
    assert 60 <= row["priority"] <= 79


@pytest.mark.parametrize(("quoted", "category"), [("Dana Ruiz", "followup"), ("Mia Keller", "other")])
def test_asking_above_ones_own_mail_is_chasing(triage, quoted, category):
    text = f"What do you think?\n\nOn Mon, 2 Mar 2026 at 10:00, {quoted} wrote:\n> The draft is ready."
    assert verdict(triage(text, "Re: Draft")) == (category, True)


@pytest.mark.parametrize(
    "text",
    ["Following up on our call, here are the slides.", "I'm still waiting for the plumber, so I'll be in late."],
)
def test_not_chasing(triage, text):
    assert triage(text)["category"] == "other"


@pytest.mark.parametrize(
    ("text", "needs_reply"),
    [
        ("Are you free for a call on Thursday at 3pm?", True),
        ("Can we move our meeting to Friday?", True),
        ("I have to cancel tomorrow's call.", False),
        ("I can't make our lunch on Friday, sorry.", False),
        ("Today's standup has moved to 11am.", False),
    ],
)
def test_meetings_in_words(triage, text, needs_reply):
    row = triage(text)
    assert verdict(row) == ("meeting", needs_reply)
    assert 60 <= row["priority"] <= 79


@pytest.mark.parametrize(("method", "needs_reply"), [("REQUEST", True), ("CANCEL", False), ("REPLY", False)])
def test_only_an_invitation_needs_an_answer(triage, method, needs_reply):
    assert verdict(triage("", ics=meeting(method=method))) == ("meeting", needs_reply)


@pytest.mark.parametrize(("options", "category"), [({"sender": OMAR}, "internal"), ({}, "other")])
def test_an_ask_lifts_a_persons_mail(triage, options, category):
    asking, telling = triage("Could you send me the plan?", **options), triage("The fair went well.", **options)
    assert (verdict(asking), verdict(telling)) == ((category, True), (category, False))
    assert 20 <= telling["priority"] <= 39 < asking["priority"] <= 59


def test_a_colleagues_forward_is_internal_when_its_note_asks(triage):
    text = (
        "Can you check this?\n\n-------- Forwarded Message --------\nFrom: kim@else.example\nSubject: Plan\n\nA plan."
    )
    assert verdict(triage(text, "Fwd: Plan", sender=OMAR)) == ("internal", True)


def test_a_public_provider_is_nobodys_organisation(world, triage):
    world.env["MAILDAY_ME"] = "mia@gmail.com"
    assert triage(ASK, sender="omar@gmail.com", to="mia@gmail.com")["category"] == "other"


def test_an_ask_to_someone_else_needs_no_reply(triage):
    assert not triage("Omar, can you check the figures?", to=f"{ME}, {OMAR}")["needs_reply"]


def test_a_bill_is_not_buried_by_its_sender_or_footer(triage):
    text = "Your bill of EUR 39.00 is due on 20 March.\n\nUnsubscribe from offers. Get 30% off with our promo."
    row = triage(text, "Your bill", sender="noreply@phone.example", headers=BULK)
    assert verdict(row) == ("billing", False)
    assert 50 <= row["priority"] <= 79


@pytest.mark.parametrize(
    ("subject", "text", "options", "category", "most"),
    [
        ("Receipt", "We received your payment of EUR 9.00.", {"sender": "billing@app.example"}, "billing", 30),
        ("Your code", "Your sign-in code is 441 902.", {"sender": "noreply@app.example"}, "notification", 30),
        ("Your order has shipped", "It is on its way.", {"headers": BULK}, "notification", 30),
        ("Omar moved a card", "Omar moved it to Done.", {"headers": BULK}, "notification", 30),
        ("Your one-time passcode", "Use 553201 to sign in.", {"sender": "account@app.example"}, "notification", 30),
        ("Half price boots", "Treat yourself in our sale.", {"sender": "noreply@shop.example"}, "marketing", 10),
        ("Spring", "Ready for spring? Everything is 20% off.", {"headers": BULK}, "marketing", 10),
        ("Automatic reply: Plan", "I am away. Could you write to Omar?", {}, "other", 0),
        ("Plan", ASK, {"headers": {"X-Spam-Flag": "YES"}}, "spam", 0),
        ("Good news", "Dear friend, you have won the lottery. Send a processing fee.", {}, "spam", 0),
    ],
)
def test_mail_that_waits_for_nobody(triage, subject, text, options, category, most):
    row = triage(text, subject, **options)
    assert verdict(row) == (category, False)
    assert row["priority"] <= most


@pytest.mark.parametrize(
    "text",
    [
        "I came across your company and was impressed. We help teams ship faster. Worth a quick chat on Thursday?",
        "Struggling to hire? Our developers start in 48 hours, at competitive rates. Can I send you our portfolio?",
        "I work with firms like yours to lower their cloud costs. Do you have 15 minutes this week for a short demo?",
        "We offer verified contact lists for your industry. Would you be interested in a free sample?",
    ],
)
def test_cold_sales(triage, text):
    assert verdict(triage(text)) == ("marketing", False)


def test_a_customer_who_asks_for_a_demo_is_no_seller(triage):
    assert triage("We are interested in your product. Could you give us a demo on Thursday?")["needs_reply"]
