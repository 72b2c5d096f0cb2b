"""The brief as Markdown, as HTML and as a message. Mail's text stays text in each."""

import re
from datetime import datetime
from email.message import EmailMessage
from email.policy import SMTP
from email.utils import format_datetime
from html import escape

from mailday.agenda.brief import Brief, with_guesses_only
from mailday.agenda.kinds import NOUNS
from mailday.agenda.plan import folded
from mailday.agenda.planned import RankedDay
from mailday.app.queries.briefing import BriefLine, Section, closing, sections
from mailday.core.codec import digest
from mailday.core.phrasing import printable
from mailday.core.times import full_words, short_words
from mailday.mail import briefs

# Punctuation that starts markup, and what makes a viewer link an address by itself.
_MARKDOWN = re.compile(r"[\\`*_\[\]<>&|~#!$]|(?<=\w)@|:(?=//)|(?<=www)\.", re.IGNORECASE)
_STYLE = """
body { font: 16px/1.45 system-ui, sans-serif; max-width: 44rem; margin: 2rem auto; padding: 0 1rem }
h1 { font-size: 1.5rem; margin-bottom: .4rem } h2 { font-size: 1rem; margin: 1.8rem 0 .3rem }
table { border-collapse: collapse; width: 100% }
td { border-top: 1px solid #8884; padding: .45rem .6rem .45rem 0; vertical-align: top; overflow-wrap: anywhere }
td:first-child { width: 4.5rem; font-weight: 600 } td:last-child { width: 4.5rem; text-align: right }
small, code { opacity: .7 } small { display: block; font-size: .875rem }
"""


def _all_sections(brief: Brief, plan: RankedDay, unfold: bool) -> list[Section]:
    items = [one.item for one in (plan.planned if unfold else folded(plan)[0])]
    lines = tuple(
        BriefLine(
            "all day"
            if item.kind == "event" and not isinstance(item.when, datetime)
            else short_words(item.when, brief.date),
            item.title,
            f"{'overdue ' * item.overdue}{NOUNS[item.kind]}; {item.detail}",
            item.id,
        )
        for item in items
    )
    today = Section(f"Today: {brief.plan.summary.rstrip('.')}", lines, len(brief.plan.items) - len(lines))
    return [today] * bool(brief.plan.items) + sections(brief, unfold=unfold)


def _title(brief: Brief) -> str:
    return f"{full_words(brief.date)} {brief.date.year}"


def _plain(text: str) -> str:
    return _MARKDOWN.sub(lambda found: f"\\{found[0]}", printable(text))


def markdown(brief: Brief, plan: RankedDay, *, unfold: bool = False) -> str:
    blocks = [f"# {_title(brief)}", *(f"**{_plain(warning)}**" for warning in brief.warnings), _plain(brief.headline)]
    for section in _all_sections(brief, plan, unfold):
        items = [
            f"- {line.when + ': ' if line.when.strip('-') else ''}**{_plain(line.title)}**"
            + f" ({_plain(line.detail)})" * bool(line.detail)
            + f" `{line.id}`"
            for line in section.lines
        ]
        blocks += [f"## {section.title}", "\n".join(items + [f"- and {section.more} more"] * bool(section.more))]
    return "\n\n".join(filter(None, [*blocks, closing(brief)])) + "\n"


def _html(text: str) -> str:
    return escape(printable(text))


def html(brief: Brief, plan: RankedDay, *, unfold: bool = False) -> str:
    parts = [
        '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width"><meta name="color-scheme" content="light dark">',
        "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">",
        f"<title>Mailday: {_title(brief)}</title>\n<style>{_STYLE}</style>",
        f"<h1>{_title(brief)}</h1>",
        *(f"<p><strong>{_html(warning)}</strong></p>" for warning in brief.warnings),
        f"<p>{_html(brief.headline)}</p>",
    ]
    for section in _all_sections(brief, plan, unfold):
        parts.append(f"<h2>{section.title}</h2>\n<table>")
        parts += [
            f"<tr><td>{line.when}</td><td>{_html(line.title)}<small>{_html(line.detail)}</small></td>"
            f"<td><code>{line.id}</code></td></tr>"
            for line in section.lines
        ]
        parts.append("</table>" + f"\n<p>And {section.more} more.</p>" * bool(section.more))
    return "\n".join([*parts, f"<p>{closing(brief)}</p>\n</html>\n"])


def message(brief: Brief, plan: RankedDay, to: str, at: datetime) -> bytes:
    """One column with its styles inline, which is all that a phone's mail app can be trusted with."""
    texts = [*(f"! {printable(warning)}" for warning in brief.warnings), printable(brief.headline)]
    parts = [f'<p style="color:#b3321f"><b>{_html(warning)}</b></p>' for warning in brief.warnings]
    parts.append(f'<p style="font-size:17px">{_html(brief.headline)}</p>')
    for section in _all_sections(with_guesses_only(brief), plan, False):
        texts.append(section.title.upper())
        parts.append(f'<h2 style="font-size:15px;margin:22px 0 0">{_html(section.title)}</h2>')
        for line in section.lines:
            when = f"{line.when}: " * bool(line.when.strip("-"))
            texts.append(f"{when}{printable(line.title)}" + f"\n  {printable(line.detail)}" * bool(line.detail))
            parts.append(
                f'<p style="margin:8px 0 0;padding-top:8px;border-top:1px solid #ccc">{when}<b>{_html(line.title)}</b>'
                f'<br><span style="font-size:14px;color:#767676">{_html(line.detail)}</span></p>'
            )
        if section.more:
            texts.append(f"And {section.more} more.")
            parts.append(f"<p>{texts[-1]}</p>")
    mail = EmailMessage(SMTP)
    mail[briefs.HEADER], mail["Auto-Submitted"] = str(brief.date), "auto-generated"
    mail["From"], mail["To"] = f"Mailday <{to}>", to
    mail["Subject"] = f"{full_words(brief.date)}: {brief.plan.summary.rstrip('.')}"
    mail["Date"], mail["Message-ID"] = format_datetime(at), f"<{digest(to, at):x}@brief.mailday.invalid>"
    mail.set_content("\n\n".join(filter(None, [*texts, closing(brief)])), cte="quoted-printable")
    style = "font:16px/1.4 system-ui,sans-serif;max-width:600px;overflow-wrap:anywhere"
    head = '<!doctype html><html lang="en"><meta name="viewport" content="width=device-width">'
    body = "\n".join([f'{head}<div style="{style}">', *parts, f"<p>{closing(brief)}</p></div></html>"])
    mail.add_alternative(body, subtype="html", cte="quoted-printable")
    return mail.as_bytes()
