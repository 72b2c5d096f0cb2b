"""The brief as Markdown and as HTML. Mail's text stays text in both."""

import re
from datetime import datetime
from html import escape

from mailday.agenda.brief import Brief
from mailday.agenda.kinds import NOUNS
from mailday.agenda.plan import folded
from mailday.agenda.planned import RankedDay
from mailday.app.queries.briefing import BriefLine, Section, closing, sections
from mailday.core.phrasing import printable
from mailday.core.times import full_words, short_words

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
