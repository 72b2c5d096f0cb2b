"""Rules files applied to real messages, through the command."""

import pytest

from tests.world import DANA, World

ROBOT = "Shop <noreply@shop.example>"
VIP = "Ines <ines@whale.example>"
BULK = {"List-Unsubscribe": "<https://shop.example/leave>", "Precedence": "bulk"}
INVITATION = (
    "BEGIN:VCALENDAR\nMETHOD:REQUEST\nBEGIN:VEVENT\nUID:a\nSUMMARY:Review\n"
    "DTSTART:20260312T090000Z\nEND:VEVENT\nEND:VCALENDAR\n"
)
BILL = "Invoice 4471: the amount due is $120.00. Please pay by 20 March 2026."
FORWARDED = (
    "---------- Forwarded message ---------\nFrom: {}\nDate: Mon, 9 Mar 2026 at 08:00\nSubject: Seats\n"
    "To: <kim@acme.example>\n\nCould we add two seats?"
)
OWN_RULES = """
## Senders
- Everyone at `whale.example` defaults to `urgent_customer`, however small the matter. They pay the most.
- Mail from `noreply@*` is nearly always `notification` — cap it at 25 unless the subject says "security".
- `accounts@*` / `billing@*` from outside the company: generally `billing`. No reply unless action is required.
## Subjects
- Prefixes such as `[SOS]` and `[P0]` usually get at least 85.
- Subjects that begin with `Re: Re:` are usually `followup`; add 10 if I am in To.
- Subjects tagged `[Pipeline]` are `notification`, low priority.
## Bodies
- Body has "broken" + "checkout" / "data loss" → `urgent_customer`, priority ≥ 92.
- Bodies with `BEGIN:VCALENDAR` are `meeting` and need a reply.
- "voucher" near the top → `marketing`, priority ≤ 8.
## Edge cases
- Invitations from a VIP are `urgent_customer`, not `meeting`.
- Automatic replies (subject has "Away") are `other`, priority 0, no reply.
- Forwards are judged by the original sender.
"""


@pytest.fixture
def triage(tmp_path):
    world = World(tmp_path)

    def run(text, subject="Note", *, rules=None, **options):
        chosen = ["--rules", world.write(rules)] if rules else []
        [row] = world.rows("triage", world.write(world.message(text, subject, **options)), *chosen)
        return row

    return run


@pytest.mark.parametrize(
    ("text", "subject", "options", "category", "low", "high"),
    [
        ("Nice to meet you.", "Hi", {"sender": VIP}, "urgent_customer", 80, 100),
        ("Your parcel left.", "Parcel", {"sender": ROBOT}, "notification", 0, 25),
        ("A new device signed in.", "Security alert", {"sender": ROBOT}, "notification", 26, 100),
        ("Your card was charged.", "March", {"sender": "accounts@host.example"}, "billing", 0, 30),
        ("The slides are done.", "Slides", {"sender": "accounts@acme.example"}, "internal", 20, 39),
        ("The slides are done.", "[SOS] Slides", {}, "other", 85, 100),
        ("Agreed.", "Re: Re: Slides", {}, "followup", 70, 89),
        ("Agreed.", "Re: Re: Slides", {"to": "kim@acme.example"}, "followup", 50, 69),
        ("Run 12 passed.", "[Pipeline] Passed", {}, "notification", 0, 39),
        ("Our checkout is broken.", "Help", {}, "urgent_customer", 92, 100),
        ("Thanks.\n\nOn Monday, Mia wrote:\n> Our checkout is broken.", "Thanks", {}, "other", 0, 39),
        ("Here is your voucher.", "Gift", {}, "marketing", 0, 8),
        ("See you.", "Review", {"ics": INVITATION}, "meeting", 60, 79),
        ("See you.", "Review", {"ics": INVITATION, "sender": VIP}, "urgent_customer", 80, 100),
        ("Back in April.", "Away", {"sender": VIP}, "other", 0, 0),
        (FORWARDED.format(VIP), "Fwd: Seats", {"sender": "kim@acme.example"}, "urgent_customer", 80, 100),
        (FORWARDED.format(DANA), "Fwd: Seats", {"sender": VIP}, "other", 0, 59),
    ],
)
def test_each_bullet_of_a_users_file(triage, text, subject, options, category, low, high):
    row = triage(text, subject, rules=OWN_RULES, **options)
    assert row["category"] == category
    assert low <= row["priority"] <= high


@pytest.mark.parametrize("rules", [None, OWN_RULES], ids=["default", "own"])
@pytest.mark.parametrize(("method", "needed"), [("REQUEST", True), ("CANCEL", False), ("REPLY", False)])
def test_only_an_invitation_needs_a_reply(triage, rules, method, needed):
    assert triage("Review", rules=rules, ics=INVITATION.replace("REQUEST", method))["needs_reply"] is needed


def test_a_forged_vip_is_not_urgent(triage):
    failed = {"Authentication-Results": "mx.acme.example; dmarc=fail header.from=whale.example"}
    assert triage("Nice to meet you.", rules=OWN_RULES, sender=VIP, headers=failed)["priority"] < 80


@pytest.mark.parametrize(("text", "headers"), [(BILL, {}), (f"{BILL}\n\nUnsubscribe here.", BULK)])
def test_the_default_rules_bury_no_bill(triage, text, headers):
    row = triage(text, "Your invoice", sender=ROBOT, headers=headers)
    assert row["category"] == "billing"
    assert row["priority"] >= 50


@pytest.mark.parametrize(
    ("text", "urgent"),
    [
        ("Production is down and none of our users can log in.", True),
        ("There is a scheduled outage on Saturday night.", False),
        ("The outage is over, nothing to do.", False),
        ("There is no outage; it was my own network.", False),
    ],
)
def test_the_default_rules_call_only_a_live_outage_urgent(triage, text, urgent):
    row = triage(text)
    assert (row["category"] == "urgent_customer", row["priority"] >= 90) == (urgent, urgent)


@pytest.mark.parametrize(
    ("text", "subject", "options", "category", "low", "high"),
    [
        ("Nice to meet you.", "Hi", {"sender": "jo@example.com"}, "other", 20, 39),
        ("Your parcel left.", "Parcel", {"sender": ROBOT}, "notification", 0, 30),
        ("A new device signed in.", "Security alert", {"sender": ROBOT}, "notification", 31, 100),
        ("The slides are done.", "[URGENT] Slides", {}, "other", 80, 100),
        ("Agreed.", "Re: Re: Slides", {}, "followup", 70, 89),
        ("Run 12 passed.", "[CI] Passed", {}, "notification", 0, 39),
        ("Take 20% off shoes.", "Shoes", {"sender": ROBOT, "headers": BULK}, "marketing", 0, 10),
        ("Back in April.", "Out of office", {"headers": {"Auto-Submitted": "auto-replied"}}, "other", 0, 0),
    ],
)
def test_each_default_bullet(triage, text, subject, options, category, low, high):
    row = triage(text, subject, **options)
    assert row["category"] == category
    assert low <= row["priority"] <= high
