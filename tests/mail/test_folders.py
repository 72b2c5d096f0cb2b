"""Which folders have a role: only those at the top of a mailbox, however a program lays it out."""

import pytest

from mailday.mail.files import find
from mailday.mail.folders import roles_on_server
from mailday.mail.message import Flag
from tests.mail.builders import mbox, raw

NONE, SENT, DRAFT, JUNK, DELETED = Flag.NONE, Flag.SENT, Flag.DRAFT, Flag.JUNK, Flag.DELETED

LAYOUTS = {
    "folders of files": {
        "Inbox/1": NONE,
        "Inbox/Junk/1": JUNK,
        "Inbox/Orders/Bulk/1": NONE,
        "Sent/2025/1": SENT,
        "Trash/Old project/1": DELETED,
        "Projects/Concept/1": NONE,
        "Projects/Bin/1": NONE,
        "Quotes/Sent/1": NONE,
    },
    "Maildir++": {
        "cur/1": NONE,
        ".Sent/cur/1": SENT,
        ".INBOX.Drafts/cur/1": DRAFT,
        ".Trash.2025/cur/1": DELETED,
        ".Contracts.Drafts/cur/1": NONE,
        ".INBOX.Quotes.Sent/cur/1": NONE,
    },
    "nested Maildirs": {"cur/1": NONE, "Sent/cur/1": SENT, "Trash/new/1": DELETED, "Orders/Bulk/cur/1": NONE},
    "Thunderbird": {
        "INBOX": NONE,
        "Trash": DELETED,
        "INBOX.sbd/Drafts": DRAFT,
        "[Gmail].sbd/Sent Mail": SENT,
        "Trash.sbd/Old": DELETED,
        "Contracts.sbd/Drafts": NONE,
    },
    "Thunderbird's local folders": {"Trash": DELETED, "Unsent Messages": DRAFT, "Quotes.sbd/Sent": NONE},
    "Apple Mail": {
        "INBOX.mbox/A1/Data/Messages/1": NONE,
        "Sent Messages.mbox/A1/Data/Messages/1": SENT,
        "Quotes.mbox/Sent.mbox/A1/Data/Messages/1": NONE,
    },
    "readpst": {"Posteingang/mbox": NONE, "Entwürfe/mbox": DRAFT, "Verträge/Entwürfe/mbox": NONE},
}


def laid_out(top, names):
    for name in names:
        (top / name).parent.mkdir(parents=True, exist_ok=True)
        (top / name).write_bytes(raw() if name.endswith("1") else mbox(raw()))
    return top


def roles(top, paths):
    return {copy.name.removeprefix(str(top)).replace("\\", "/")[1:]: copy.flags for copy in find(paths)}


@pytest.mark.parametrize("layout", LAYOUTS.values(), ids=LAYOUTS)
@pytest.mark.parametrize("given", ["backup", "backup/2026/work", "backup/2026/work/*"])
def test_roles_are_the_same_from_above_a_mailbox_and_for_each_of_its_folders(tmp_path, layout, given):
    top = laid_out(tmp_path / "backup/2026/work", layout)
    assert roles(top, tmp_path.glob(given)) == layout


@pytest.mark.parametrize("given", ["Quotes/Sent", "Contracts.sbd/Drafts"])
def test_a_subfolder_given_alone_is_still_a_subfolder(tmp_path, given):
    laid_out(tmp_path, ["Inbox/1", "Sent/1", "Quotes/Sent/1", "Contracts.sbd/Drafts"])
    assert [copy.flags for copy in find([tmp_path / given])] == [NONE]


def test_with_no_sign_of_a_mailbox_the_given_path_is_its_top(tmp_path):
    layout = {"Sent/1": SENT, "Quotes/Sent/1": NONE, "Quotes/Drafts/1": NONE}
    assert roles(laid_out(tmp_path, layout), [tmp_path]) == layout


@pytest.mark.parametrize("in_home", ["Inbox/1", ".Trash/1"])
def test_a_home_folder_is_no_mailbox(tmp_path, in_home):
    laid_out(tmp_path, [in_home, "Downloads/Sent.mbox"])
    assert [copy.flags for copy in find([tmp_path / "Downloads/Sent.mbox"])] == [SENT]


@pytest.mark.parametrize(
    ("marks", "expected"),
    [
        ({"Out": SENT}, {"Out": SENT, "Out/2025": SENT, "Sent": NONE, "Quotes/Sent": NONE, "Bulk": JUNK}),
        ({"Old/Rubbish": DELETED}, {"Old": NONE, "Old/Rubbish": DELETED, "Bin": NONE}),
        ({}, {"Junk Email": JUNK, "INBOX/Bulk": NONE, "INBOX/Sent": SENT, "INBOX/Contracts/Drafts": NONE}),
        ({}, {"[Gmail]/Spam": JUNK, "Folders/Drafts": NONE, "Sent": SENT, "Sent Messages": SENT}),
    ],
)
def test_on_a_server_a_mark_beats_a_name_and_the_top_beats_the_inbox(marks, expected):
    found = roles_on_server({tuple(name.split("/")): marks.get(name, NONE) for name in expected})
    assert {"/".join(path): role for path, role in found.items()} == expected
