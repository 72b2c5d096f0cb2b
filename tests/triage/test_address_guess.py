import pytest

from mailday.triage.address_guess import Envelope, guess_addresses
from tests.world import ASK

MIA = "mia.keller@acme.example"
OMAR = "omar.aziz@acme.example"


def received(*recipients, times=1, delivered_to=""):
    """Each from another stranger."""
    return [Envelope(f"p{n}@client.example", recipients, delivered_to, in_sent_folder=False) for n in range(times)]


def sent(author, to="dana@client.example", times=1):
    return [Envelope(author, (to,), "", in_sent_folder=True)] * times


def test_the_user_writes_the_sent_mail():
    assert guess_addresses(sent(MIA) + received("all@acme.example", times=5)) == (MIA,)


def test_a_second_address_in_sent_mail_is_the_users_if_it_gets_mail_too():
    mail = sent(MIA, times=6) + sent("kite@home.example", times=2) + received("kite@home.example")
    assert guess_addresses(mail) == (MIA, "kite@home.example")


@pytest.mark.parametrize(
    "others",
    [sent("ina@acme.example", times=3), sent("ina@acme.example", to=MIA, times=3) + received("ina@acme.example")],
)
def test_an_assistant_who_writes_in_the_sent_folder_is_not_the_user(others):
    assert guess_addresses(sent(MIA, times=6) + others) == (MIA,)


@pytest.mark.parametrize("alias", ["keller", "mia", "mkeller", "miakeller", "mia.k.keller", "keller.mia"])
def test_an_alias_has_the_users_name(alias):
    mail = received(MIA, times=6) + received(f"{alias}@home.example", times=2)
    assert guess_addresses(mail) == (MIA, f"{alias}@home.example")


@pytest.mark.parametrize(
    ("own", "other"),
    [
        (MIA, "tom.keller@acme.example"),
        (MIA, "tkeller@acme.example"),
        (MIA, "kellerman@else.example"),
        (MIA, "mia.wong@else.example"),
        (MIA, "all@acme.example"),
        ("mark@acme.example", "marketing@acme.example"),
        ("anna@acme.example", "hanna@acme.example"),
        ("info@acme.example", "info@else.example"),
    ],
)
def test_a_like_name_is_someone_elses(own, other):
    assert guess_addresses(received(own, times=9) + received(other, times=3)) == (own,)


def test_one_persons_blind_copies_to_a_namesake_make_no_alias():
    assert guess_addresses(received(MIA, times=6) + received("mia@else.example") * 3) == (MIA,)


def test_the_server_says_whose_mailbox_it_is():
    assert guess_addresses(received(MIA, OMAR, delivered_to=MIA)) == (MIA,)
    mail = received(MIA, times=6) + received("kite@home.example", times=2, delivered_to="kite@home.example")
    assert guess_addresses(mail) == (MIA, "kite@home.example")


UNCLEAR = {
    "no mail": [],
    "one letter, which either may own": received(MIA),
    "two people in every message": received(MIA, OMAR, times=5),
    "two inboxes": received(MIA, times=5) + received(OMAR, times=4),
    "two sent folders": sent(MIA, times=5) + sent(OMAR, times=3) + received(MIA) + received(OMAR),
    "a heap": received(MIA, times=3) + [one for n in range(9) for one in received(f"r{n}@else.example")],
    "a list's archive": received(times=5) + received() * 9,
    "other people's mail in a folder called Sent": [one for n in range(4) for one in sent(f"v{n}@else.example")],
}


@pytest.mark.parametrize("mail", UNCLEAR.values(), ids=UNCLEAR)
def test_doubt_gives_no_guess(mail):
    assert guess_addresses(mail) == ()


@pytest.mark.parametrize("command", ["import", "triage", "extract"])
def test_the_guess_is_shown_and_doubt_asks(world, command):
    del world.env["MAILDAY_ME"]
    for name in ("ana", "bo", "cy"):
        on_list = {"to": "talk@lists.example", "headers": {"List-Post": "<mailto:talk@lists.example>"}}
        world.write(world.message(ASK, name, sender=f"{name}@else.example", **on_list), f"list/{name}")
        world.write(world.message(ASK, sender=f"{name}@else.example"), f"own/{name}")
    said = world.text(command, world.folder / "list")
    assert "does not show which address is yours. Set MAILDAY_ME" in said and "You seem" not in said
    assert "You seem to be me@acme.example." in world.text(command, world.folder / "own")
