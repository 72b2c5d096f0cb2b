"""One user with a scratch home and a clock, who runs real commands on real files."""

import json
import sqlite3
from contextlib import closing
from datetime import datetime
from email.message import EmailMessage
from email.utils import format_datetime
from itertools import count
from zoneinfo import ZoneInfo

from click.testing import CliRunner

from mailday.cli import cli
from mailday.core.settings import STORE_FILE

ME = "Mia Keller <me@acme.example>"
DANA = "Dana Ruiz <dana@client.example>"
ASK = "Please send the report by Friday."
MONDAY = "2026-03-09T09:00"
TUESDAY = "2026-03-10T08:00"


class World:
    """The user is me@acme.example in Berlin. It is Tuesday 10 March 2026, 08:00; mail is from Monday 09:00."""

    def __init__(self, folder):
        self.folder = folder
        self.home = folder / "home"
        self.now = TUESDAY
        self.env = {"MAILDAY_TZ": "Europe/Berlin", "MAILDAY_ME": "me@acme.example"}
        self._numbers = count(1)

    def message(self, text, subject=None, *, sender=DANA, to=ME, at=MONDAY, answers=None, headers=(), ics=None):
        """`answers` is an earlier message; `at` is local time unless it has an offset."""
        message, when = EmailMessage(), datetime.fromisoformat(at)
        fields = {
            "Message-ID": f"<m{next(self._numbers)}@test.example>",
            "Date": format_datetime(when if when.tzinfo else when.replace(tzinfo=ZoneInfo(self.env["MAILDAY_TZ"]))),
            "From": sender,
            "To": to,
            "Subject": subject or (f"Re: {answers['Subject'].removeprefix('Re: ')}" if answers else "Report"),
        }
        if answers:
            fields["In-Reply-To"] = answers["Message-ID"]
            fields["References"] = f"{answers.get('References', '')} {answers['Message-ID']}".strip()
        for name, value in (fields | dict(headers)).items():
            message[name] = value
        message.set_content(text)
        if ics:
            message.add_alternative(ics, subtype="calendar")
        return message

    def write(self, content, name=None):
        """A message, bytes or text as a new file."""
        path = self.folder / (name or f"file-{next(self._numbers)}")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else bytes(content))
        return path

    def add(self, *contents):
        self.run("import", *map(self.write, contents))

    def receive(self, text, subject=None, **options):
        message = self.message(text, subject, **options)
        self.add(message)
        return message

    def send(self, text, subject=None, *, to=DANA, **options):
        return self.receive(text, subject, sender=ME, to=to, **options)

    def run(self, *args, status=0, stdin=None):
        env = {"MAILDAY_HOME": str(self.home), "MAILDAY_NOW": self.now, "COLUMNS": "80", **self.env}
        result = CliRunner().invoke(cli, list(map(str, args)), input=stdin, env=env, catch_exceptions=False)
        assert status in (None, result.exit_code), result.output
        return result

    def database(self):
        return closing(sqlite3.connect(self.home / STORE_FILE))

    def text(self, *args, **options):
        """Standard output and error, with lines unwrapped."""
        return " ".join(self.run(*args, **options).output.split())

    def rows(self, *args, **options):
        return [json.loads(line) for line in self.run(*args, "--json", **options).stdout.split("\n") if line]

    def plan(self, day="today"):
        return self.rows("plan", day)[0]["items"]

    def outline(self, day="today"):
        return [(item["kind"], item["when"]) for item in self.plan(day)]

    def listed(self, group, *flags):
        return self.rows(group, "list", *flags)
