import gzip
import io
import tarfile
import zipfile

import pytest

from mailday.core.records import Skipped
from mailday.mail import limits
from mailday.mail.files import find
from mailday.mail.message import CalendarFile, Copy, Flag

MAIL = b"From: dana@client.example\nSubject: Report\nDate: Mon, 9 Mar 2026 09:00:00 +0100\n\nHello\n"
MBOX = (b"From dana Mon Mar  9 09:00:00 2026\n" + MAIL + b"\n") * 2
TAKEOUT = {
    "Takeout/archive_browser.html": b"<html></html>",
    "Takeout/Mail/All mail.mbox": MBOX,
    "Takeout/Calendar/work.ics": b"BEGIN:VCALENDAR\nEND:VCALENDAR\n",
}


def zipped(files):
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def tarred(files):
    with tarfile.open(fileobj=(data := io.BytesIO()), mode="w:gz") as archive:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return data.getvalue()


@pytest.fixture
def found(world):
    return lambda data: list(find([world.write(data)]))


@pytest.mark.parametrize("pack", [zipped, tarred])
def test_a_takeout_gives_its_mail_and_calendars(found, pack):
    assert list(map(type, found(pack(TAKEOUT)))) == [Copy, Copy, CalendarFile]


def test_a_gzipped_mbox(found):
    assert [one.data for one in found(gzip.compress(MBOX))] == [MAIL, MAIL]


def test_folders_keep_their_roles(found):
    assert [one.flags for one in found(zipped({"backup/Sent/cur/1": MAIL}))] == [Flag.SENT]


@pytest.mark.parametrize(
    ("data", "why"),
    [
        (zipped(TAKEOUT)[:-30], "damaged or cut short"),
        (tarred(TAKEOUT)[:-90], "damaged or cut short"),
        (zipped({"word/document.xml": b"<w/>"}), "holds no mail"),
        (zipped({"a.eml": MAIL, "inner.zip": zipped(TAKEOUT)}), "inside an archive"),
    ],
    ids=["zip", "tar", "office", "nested"],
)
def test_what_cannot_be_read_is_named(found, data, why):
    last = found(data)[-1]
    assert isinstance(last, Skipped)
    assert why in last.why


def test_an_archive_that_grows_beyond_reason_is_stopped(found, monkeypatch):
    monkeypatch.setattr(limits, "MESSAGE_BYTES", 100_000)
    assert "times its size" in found(gzip.compress(MBOX + b"a\n" * 1_000_000))[-1].why


@pytest.mark.parametrize("pack", [zipped, tarred])
def test_a_takeouts_mailboxes_keep_their_roles(found, pack):
    assert {one.flags for one in found(pack(TAKEOUT | {"Takeout/Mail/Spam.mbox": MBOX})) if isinstance(one, Copy)} == {
        Flag.NONE,
        Flag.JUNK,
    }


def test_a_folder_of_the_users_own_has_no_role(found):
    files = {"INBOX/a.eml": MAIL, "Contracts/Drafts/b.eml": MAIL}
    assert [one.flags for one in found(zipped(files))] == [Flag.NONE, Flag.NONE]


def test_a_mail_file_that_cannot_be_read_is_named_and_the_rest_is_read(found):
    files = {"a.eml": b"\x01\x02", "b.eml": MAIL.decode().encode("utf-16")}
    assert list(map(type, found(zipped(files)))) == [Skipped, Copy]


def test_no_changed_byte_raises(found):
    data = zipped({"é.eml": MAIL})
    for at in range(len(data)):
        assert found(data[:at] + b"\xff" + data[at + 1 :])
