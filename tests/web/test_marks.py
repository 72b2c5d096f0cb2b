import pytest

from tests.agenda.scenes import meeting
from tests.web.test_safety import request

BILL = "Invoice 2041: EUR 40.00 is due on 12 March."


@pytest.mark.parametrize("page", ["today", "bills"])
def test_only_a_doubtful_bill_is_drawn_as_one(world, address, page):
    forged = {"Authentication-Results": "mx.acme.example; dmarc=fail"}
    world.receive(BILL, "Invoice 2041", sender="billing@supplier.example", headers=forged)
    world.add(meeting("20260310T100000", "LOCATION:CHECK FIRST").replace("DURATION:PT1H", ""))
    text = request(address, page).text
    assert text.count('class="detail doubt"') == 1
    assert "CHECK FIRST: its sender failed authentication" in text


@pytest.mark.parametrize("place", ["Hall", "tentative", "Hall; tentative"])
@pytest.mark.parametrize(("answer", "offered"), [("TENTATIVE", True), ("ACCEPTED", False)])
def test_only_a_tentative_meeting_can_be_confirmed(world, address, place, answer, offered):
    world.add(meeting("20260310T100000", f"LOCATION:{place}", answer=answer))
    assert [">Confirm<" in request(address, page).text for page in ("today", "day")] == [offered] * 2


def test_a_note_is_shown_whole_and_raises_no_flag(world, address):
    note = "high priority; medium priority; or so Dana says"
    world.run("tasks", "add", "sign the lease today")
    world.run("tasks", "edit", world.listed("tasks")[0]["id"], "--note", note)
    text = request(address, "day").text
    assert f"</span> due today; {note}</p>" in text
    assert 'class="flag"' not in text
