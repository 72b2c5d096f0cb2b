from datetime import UTC, datetime
from pathlib import Path
from zoneinfo import ZoneInfo

import pytest

from mailday import find_dates
from mailday.text.dates import find_mentions
from mailday.text.facts import Context

BERLIN = ZoneInfo("Europe/Berlin")


def rows(name):
    setting = None
    for line in Path(__file__).with_name(name).read_text(encoding="utf-8").partition("\n\n")[2].splitlines():
        if line.startswith("@"):
            setting = line.split()[1:]
        elif "=>" in line:
            text, _, wanted = line.partition(" =>")
            yield pytest.param(setting, text, wanted.strip().split(", ") if wanted.strip() else [], id=text)


def short(when):
    return when.isoformat()[:16].removeprefix("2026-")


def described(mention):
    span = "..".join(short(when) for when in (mention.start, mention.end) if when)
    return span if mention.role == "plain" else f"{span} {mention.role}"


@pytest.mark.parametrize(("setting", "text", "wanted"), list(rows("examples.txt")))
def test_span_and_role(setting, text, wanted):
    now, language, order = setting
    context = Context(datetime.fromisoformat(now).replace(tzinfo=BERLIN), BERLIN, order == "day-first", language)

    assert [described(mention) for mention in find_mentions(text, context)] == wanted


@pytest.mark.parametrize(("setting", "text", "wanted"), list(rows("wordings.txt")))
def test_wording(setting, text, wanted):
    starts = [short(found.start) for found in find_dates(text, datetime.fromisoformat(*setting).replace(tzinfo=UTC))]

    assert len(starts) == len(wanted)
    assert [start[: len(prefix)] for start, prefix in zip(starts, wanted, strict=True)] == wanted


@pytest.mark.parametrize(("text", "exact"), [("Friday at 3", True), ("Friday", False), ("Friday afternoon", False)])
def test_exact_needs_a_day_and_a_clock_time(text, exact):
    assert [found.exact for found in find_dates(text, datetime(2026, 3, 9, tzinfo=UTC))] == [exact]


def test_a_naive_now_is_refused():
    with pytest.raises(ValueError, match="no time zone"):
        find_dates("Friday", datetime(2026, 3, 9))
