"""Past a limit one item is refused and the rest is kept. The real command runs under a cap on memory and CPU time."""

import json
import os
import subprocess
import sys
import zlib
from functools import partial

import pytest

from bench import limits as bench
from bench.timing import environment
from tests.reader.invoices.test_attachments import ENDLESS, GREEDY, SIMPLE, lines, pdf

resource = pytest.importorskip("resource", reason="the caps need POSIX")

MB = 2**20
MOST_MEMORY = 700 * MB
MOST_SECONDS = 30
BILL = "Invoice {} is attached. Please pay EUR 40.00 by 20 March."


def cap():
    resource.setrlimit(resource.RLIMIT_CPU, (MOST_SECONDS, MOST_SECONDS))
    resource.setrlimit(resource.RLIMIT_DATA, (MOST_MEMORY, MOST_MEMORY))


@pytest.fixture
def run(tmp_path):
    def run(*args, status=0):
        """The JSON rows and the warnings."""
        command = [sys.executable, "-m", "mailday", *map(str, args), "--json"]
        env = environment(tmp_path / "home")
        done = subprocess.run(command, env=env, capture_output=True, text=True, preexec_fn=cap)
        assert done.returncode == status, done.stderr
        return [json.loads(line) for line in done.stdout.splitlines()], " ".join(done.stderr.split())

    return run


def nested(depth):
    opening = "".join(f"--b{n}x\nContent-Type: multipart/mixed; boundary=b{n + 1}x\n\n" for n in range(depth))
    return opening + "".join(f"--b{n}x--\n" for n in reversed(range(depth)))


def test_messages_past_a_limit_are_named_and_their_neighbours_kept(world, run):
    multipart = partial(bench.mail, Content_Type="multipart/mixed; boundary=b0x")
    refused = {
        "it is larger than the limit of 100 MB": bench.mail("a" * 101 * MB),
        "its headers are over the limit of 1 MB": bench.mail("Hello", Subject="a" * 2 * MB),
        "its MIME parts are nested deeper than the limit of 50": multipart(nested(1_500)),
        "it has more MIME parts than the limit of 2000": multipart("--b0x\n\na\n" * 500_000),
    }
    path = world.write("".join([bench.ask(1), *refused.values(), bench.bill(2)]))
    (report,), warnings = run("import", path, status=3)
    path.unlink()
    assert report["messages"] == 2
    for number, why in enumerate(refused, 2):
        assert why in warnings.partition(f"message {number}")[2].partition(f"message {number + 1}")[0]


def test_the_start_of_an_endless_text_is_read(world, run):
    ask = "Please send the report by Friday."
    deep = "<table><tr><td style='font-size:0'><blockquote>" * 4_000
    parts = f"--b\nContent-Type: text/html\n\n<p>{ask}</p>{'<div>' * 10_000}\n" * 300
    mails = [
        bench.mail(f"<p>{ask}</p>{deep}{'a ' * 2 * MB}", 5, Content_Type="text/html"),
        bench.mail(f"{parts}--b--", 6, Content_Type="multipart/mixed; boundary=b"),
        bench.mail(f"{ask} {'a' * 5 * MB}", 1),
        bench.mail(f"<p>{ask}</p>{'<b><div>' * MB}", 2, Content_Type="text/html"),
        bench.mail(ask, 3, Subject="Re: " * 200_000),
        bench.mail(ask + "\n\n---------- Forwarded message ---------\nFrom: a@x.example\nSubject: a\n" * 50_000, 4),
    ]
    rows, _ = run("extract", world.write("".join(mails)))
    assert [row["actions"][0]["description"] for row in rows] == [ask] * len(mails)


def test_series_past_a_limit_are_named_and_a_daily_one_with_no_end_is_kept(world, run):
    refused = {
        "by the second": ["RRULE:FREQ=SECONDLY"],
        "more than 100 times a day": ["RRULE:FREQ=MINUTELY"],
        "more than 100,000 times": ["RRULE:FREQ=HOURLY"],
        "more than 10 repeat rules": [f"RRULE:FREQ=DAILY;INTERVAL={n}" for n in range(1, 5_000)],
    }
    events = [bench.event(n, *rules) for n, rules in enumerate([["RRULE:FREQ=DAILY"], *refused.values()])]
    _, warnings = run("import", world.write(bench.calendar(*events)), status=3)
    assert [why for why in refused if why not in warnings] == []
    assert [item["kind"] for item in run("plan")[0][0]["items"]] == ["event"]


def pdf_that_unpacks_to(size):
    packer, drawing = zlib.compressobj(), b"BT (a) Tj ET    " * (MB // 16)
    packed = b"".join(packer.compress(drawing) for _ in range(size // MB)) + packer.flush()
    head, _, rest = pdf(lines("Invoice")).data.partition(b"<</Length")
    stream = b"<</Filter/FlateDecode/Length %d>>\nstream\n%s\n" % (len(packed), packed)
    return head + stream + rest[rest.index(b"endstream") :]


def test_an_attachment_past_a_limit_leaves_the_bill_in_the_text(world, run):
    entities = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(10))
    total = "<LegalMonetaryTotal><PayableAmount>99.00</PayableAmount></LegalMonetaryTotal>"
    files = [
        (
            "xml",
            f'<?xml version="1.0"?><!DOCTYPE a [<!ENTITY e0 "ha">{entities}]><Invoice>&e10;{total}</Invoice>'.encode(),
        ),
        ("pdf", pdf_that_unpacks_to(100 * MB)),
        ("pdf", b"%PDF-1.4\n" + b" " * 25 * MB),
    ]
    paths = []
    for number, (kind, data) in enumerate(files):
        message = world.message(
            BILL.format(77 + number), "Your invoice", sender=f"billing@{bench.word(number)}.example"
        )
        message.add_attachment(data, "application", kind, filename=f"invoice.{kind}")
        paths.append(world.write(message))
    run("import", *paths)
    bills, _ = run("bills", "list")
    assert [bill["amount"] for bill in bills] == ["40.00"] * len(files)
    shown = " ".join(item["detail"] for item in run("plan", "2026-03-20")[0][0]["items"])
    assert "too large once unpacked" in shown and "larger than 25 MB" in shown


@pytest.mark.parametrize("other_mail", [0, 300], ids=["in the main process", "in workers"])
def test_one_page_that_never_ends_costs_only_its_own_pdf(world, run, other_mail):
    paths = []
    for number, attachment in enumerate([ENDLESS, GREEDY, pdf(SIMPLE)]):
        text = BILL.format(number + 10) if number < 2 else "Please find the invoice attached."
        message = world.message(text, "Your invoice", sender=f"billing@{bench.word(number)}.example")
        message.add_attachment(attachment.data, "application", "pdf", filename="invoice.pdf")
        paths.append(world.write(message))
    run("import", *paths, world.write(bench.each(bench.ask)(other_mail + 1)))
    assert sorted(bill["amount"] for bill in run("bills", "list")[0]) == ["108.00", "40.00", "40.00"]
    shown = " ".join(item["detail"] for item in run("plan", "2026-03-20", "--all")[0][0]["items"])
    assert "more than 5 seconds" in shown and "more than 500 MB of memory" in shown


def test_a_file_that_would_not_fit_in_memory_is_refused_unread(world, run):
    path = world.write("- ")
    os.truncate(path, 2 * MOST_MEMORY)  # sparse
    assert "over 256 KB" in run("rules", "check", "--rules", path, status=1)[1]
    assert "limit of 20 MB" in run("recommend", path, status=1)[1]
    world.home.mkdir(exist_ok=True)
    path = path.rename(world.home / "config.toml")
    assert "config.toml is larger than the limit of 64 KB" in run("plan", status=1)[1]
    path.unlink()


def test_bad_requests_are_named_and_the_others_answered(world, run):
    good = '{"action": {"id": "a1", "type": "task"}}\n'
    rows, warnings = run("recommend", world.write(good + "[" * MB + "\n" + good + "{x\n" * MB), status=3)
    assert len(rows) == 2 and "too deep" in warnings and "the rest is not read" in warnings


def test_a_receipt_finds_its_bill_behind_hundreds_of_newer_ones(world, run):
    text = "We received your payment of EUR 40.00 for invoice 10000."
    receipt = bench.mail(text, 300, From="billing@supplier.example", Subject="Receipt")
    run("import", world.write(bench.each(bench.bill)(250) + receipt))
    numbers = {bill["number"] for bill in run("bills", "list")[0] if bill["status"] == "open"}
    assert numbers == {str(10_000 + n) for n in range(1, 250)}


def test_a_crowded_day_names_a_few_clashes_for_each_event(world, run):
    run("import", world.write(bench.calendar(*map(bench.event, range(2_000)))))
    items = run("brief")[0][0]["plan"]["items"]
    assert len(items) == 2_000 and all(item["detail"].count("Talk on") == 3 for item in items)
