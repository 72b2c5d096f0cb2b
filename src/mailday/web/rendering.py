"""Templates, and how values are written in them. Everything is escaped unless it is built here as Markup."""

import re
from datetime import date
from html import escape
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup
from starlette.responses import HTMLResponse

from mailday.agenda.kinds import NOUNS, kind_of
from mailday.agenda.plan import link_host
from mailday.agenda.repeating import repeat_words
from mailday.core.codec import ID_ALPHABET, ID_LENGTH
from mailday.core.phrasing import count, money, printable, sentence
from mailday.core.records import Record, When
from mailday.core.times import full_words, short_words, when_words
from mailday.mail.links import is_web_address

_LINK = re.compile(r"(?:https?://|mailto:)[^\s<>\"']*[^\s<>\"'.,;:!?)\]]", re.IGNORECASE)
_ID = re.compile(rf"\b[tbesm][{ID_ALPHABET}]{{{ID_LENGTH}}}\b")
_MOST_QUOTED_WORDS = 80


def _linked(text: str) -> Markup:
    """A link shows its own address, so it cannot pass for another."""
    parts, end = [], 0
    for link in _LINK.finditer(text):
        parts += [
            Markup.escape(text[end : link.start()]),
            Markup('<a href="{0}" rel="noreferrer" target="_blank">{0}</a>').format(link[0]),
        ]
        end = link.end()
    return Markup().join([*parts, text[end:]])


def mail_text(text: str, quote: str = "") -> Markup:
    """With the quoted sentence marked, however its lines were wrapped."""
    text, words = printable(text, lines=True), printable(quote).split()[:_MOST_QUOTED_WORDS]
    if not (words and (found := re.search(r"\s+".join(map(re.escape, words)), text))):
        return _linked(text)
    return (
        _linked(text[: found.start()])
        + Markup("<mark>{}</mark>").format(_linked(found[0]))
        + _linked(text[found.end() :])
    )


def cited(text: str, ids: tuple[str, ...]) -> Markup:
    def link(found: re.Match[str]) -> str:
        return f'<a href="why?id={found[0]}">{found[0]}</a>' if found[0] in ids else found[0]

    return Markup(_ID.sub(link, escape(printable(text, lines=True))))


def ticked(text: str) -> Markup:
    """Back-ticked words as code."""
    parts = printable(text).split("`")
    return Markup().join(
        Markup("<code>{}</code>").format(part) if place % 2 else part for place, part in enumerate(parts)
    )


def _finish(value: Any) -> Any:
    return printable(value, lines=True) if type(value) is str else "" if value is None else value


def dated(when: When | None, today: date, words: str = "") -> str:
    """With its year, if that is another. `words` are how it is said without."""
    if when is None:
        return ""
    words = words or short_words(when, today)
    if when.year == today.year:
        return words
    day, at, time = words.partition(" at ")
    return f"{day} {when.year}{at}{time}"


def group_of(record: Record) -> str:
    return kind_of(record).group


def title_of(record: Record) -> str:
    return kind_of(record).title_of(record)


_templates = Environment(
    loader=PackageLoader("mailday.web"),
    autoescape=True,
    undefined=StrictUndefined,
    finalize=_finish,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_templates.globals["NOUNS"] = NOUNS
_templates.filters |= {
    function.__name__: function
    for function in (
        cited,
        count,
        dated,
        link_host,
        is_web_address,
        repeat_words,
        full_words,
        group_of,
        mail_text,
        money,
        sentence,
        short_words,
        ticked,
        title_of,
        when_words,
    )
}


def drawn(template: str, values: dict[str, Any], status: int = 200) -> HTMLResponse:
    return HTMLResponse(_templates.get_template(f"{template}.html").render(values), status)


def refusal(status: int, text: str, title: str = "Mailday cannot show this") -> HTMLResponse:
    """For a visitor who may not see even the stylesheet's address."""
    return drawn("refusal", {"text": text, "title": title}, status)
