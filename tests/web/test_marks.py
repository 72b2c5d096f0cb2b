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
