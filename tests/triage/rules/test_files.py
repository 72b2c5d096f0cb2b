import re
from pathlib import Path

import pytest

from mailday.core.errors import MaildayError
from mailday.triage.rules import load_rules, parse_rules
from mailday.triage.rules.rulebook import MAX_BYTES

MANUAL = (Path(__file__).parents[3] / "docs" / "rules.md").read_text(encoding="utf-8")
BULLET = 'Subjects with "café" get priority ≥ 70.'
READING = 'Firm. If the subject contains "café": priority at least 70.'


def readings(rules):
    return [(bullet.line, bullet.reading) for bullet in rules.bullets]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_a_file_as_people_save_it(tmp_path, encoding, newline):
    (tmp_path / "skill.md").write_bytes(newline.join(["---", "name: x", "---", f"- {BULLET}"]).encode(encoding))
    assert readings(load_rules(tmp_path)) == [(4, READING)]


@pytest.mark.parametrize(
    "text",
    [
        f"* {BULLET}",
        f"12. {BULLET}",
        f"• {BULLET}",
        "- SUBJECTS WITH “café” GET PRIORITY >= 70",
        '- Subjects with "café"\n  get **priority ≥ 70**.',
        '- Subjects with these words get priority ≥ 70:\n  - "café"',
        f"- {BULLET}\n\nProse.\n\n<!--\n- {BULLET}\n-->\n```\n- {BULLET}\n```",
    ],
)
def test_a_bullet_as_people_type_it(text):
    assert readings(parse_rules(text)) == [(1, READING)]


@pytest.mark.parametrize(
    ("content", "cause"),
    [(None, "Cannot read"), (b"x" * (MAX_BYTES + 1), "is over 256 KB"), (b"{\\rtf1 - x}", "not plain text")],
    ids=["missing", "huge", "rich text"],
)
def test_a_file_that_cannot_be_used_is_refused_with_its_cause(tmp_path, content, cause):
    if content:
        (tmp_path / "SKILL.md").write_bytes(content)
    with pytest.raises(MaildayError, match=cause):
        load_rules(tmp_path)


def test_every_default_bullet_is_enforced():
    assert {bullet.status for bullet in load_rules(None).bullets} == {"enforced"}


def test_the_manuals_examples_have_the_status_that_it_gives_them():
    for section in MANUAL.split("\n## "):
        status = "advice" if section.startswith("Advice") else "enforced"
        for example in re.findall(r"```markdown\n(.*?)```", section, re.DOTALL):
            assert [bullet for bullet in parse_rules(example).bullets if bullet.status != status] == []


def test_the_manuals_readings_are_true():
    examples = re.findall(r"^(- .*)\n  <!-- (.*) -->$", MANUAL, re.MULTILINE)
    assert examples
    for text, reading in examples:
        assert readings(parse_rules(text)) == [(1, reading)]
