"""The grammar of values: lists of quoted words or of addresses, and the test that each stands for."""

import re
from typing import NamedTuple, cast

from mailday.core.records import Category
from mailday.triage.rules.conditions import Address, Condition, Name, Trait, Words, all_of, any_of
from mailday.triage.rules.tokens import Cursor, RuleToken, tokenize

PEOPLE = ("sender", "name", "recipient")
_DOMAIN = re.compile(r"(?:\*?@)?(?:\*?\.)?([\w-]+(?:\.[\w-]+)*)")
_REGULAR_EXPRESSION = re.compile(r"^\^|\\[dwsb.\[]|\.[*+]|\w\|\w|^/.*/i?$|\*.")
_MAX_LABEL = 5
_NOT_IN_A_LABEL = ("restriction", "limiting", "negation", "auxiliary", "relative", "having", "from", "to", "filing")

Alternatives = list[list[str]]  # any of these, each being all of its values


class SearchedField(NamedTuple):
    field: str
    place: str = "anywhere"


def category_of(value: str) -> Category | None:
    """The category that a value names."""
    cursor = Cursor(tokenize(value))
    key = cursor.choose("category")
    return cast(Category, key) if key and cursor.done else None


def is_address(value: str) -> bool:
    return " " not in value and ("@" in value or re.search(r"\.[a-zA-Z]{2,}$|\w\.\*$", value) is not None)


def word_list(cursor: Cursor) -> Alternatives | None:
    """`"a" + "b" / "c"`, `"a", "b" or "c"`, `any of "a" and "b"`. `+` and `and` bind tighter than `or`."""
    start = cursor.at
    examples = False
    while True:
        if cursor.take("any_value"):
            examples = True
        elif not cursor.take("value_filler", "every_value", "determiner"):
            break
    first = cursor.peek("value")
    if not first:
        cursor.back(start)
        return None
    cursor.at += 1
    links, values = [], [first.text]
    while found := _next_value(cursor, first):
        links.append(found[0])
        values.append(found[1])
    _ending(cursor)
    if examples or (all(value.startswith("[") for value in values) and "," in links):
        links = ["+" if link == "+" else "or" for link in links]
    # A comma means whatever the list's last link does.
    comma = "and" if links and links[-1] == "and" else "or"
    alternatives = [values[:1]]
    for link, value in zip(links, values[1:], strict=True):
        if (comma if link == "," else link) == "or":
            alternatives.append([])
        alternatives[-1].append(value)
    return alternatives


def people_list(cursor: Cursor) -> Alternatives | None:
    """Addresses, domains or names, each perhaps described: our bank (`bank.example`). Any one of them will do."""
    found: Alternatives = []
    end = cursor.at
    while (token := _person(cursor)) and not (found and category_of(token.text)):
        found.append([token.text])
        cursor.skip("address_noun", "subdomain")
        if not cursor.sees("reply"):
            cursor.take("writes")
        _ending(cursor)
        end = cursor.at
        if not (cursor.literal(",") | cursor.take("and", "or")):
            break
    cursor.back(end)
    return found or None


def label(cursor: Cursor) -> bool:
    """A few plain words that name something: `our law firm`, `Shipping updates`."""
    start = cursor.at
    while cursor.peek("word") and cursor.at - start < _MAX_LABEL and not cursor.sees(*_NOT_IN_A_LABEL):
        if cursor.at == start and (cursor.sees_in("priority") or cursor.sees("action")):
            break
        cursor.at += 1
    return cursor.at > start


def tests(alternatives: Alternatives, target: SearchedField) -> Condition | None:
    """None if a value cannot be taken at its word."""
    if target.place in ("start", "end", "whole") or target.field in PEOPLE:
        alternatives = [[value] for values in alternatives for value in values]  # only one can hold at a time
    groups = []
    for values in alternatives:
        group = [found for value in values if (found := _test(" ".join(value.split()), target))]
        if len(group) < len(values):
            return None
        groups.append(all_of(group))
    return any_of(groups)


def _next_value(cursor: Cursor, first: RuleToken) -> tuple[str, str] | None:
    start = cursor.at
    link = "," if cursor.literal(",") else ""
    if cursor.literal("+"):
        link = "+"
    elif cursor.take("and"):
        link = "and"
    elif cursor.take("or"):
        link = "or"
    if link == "and" and cursor.sees("any_value", "determiner") and not cursor.sees("every_value"):
        link = ""  # `"a" and either "b" or "c"` is two lists
    cursor.skip("value_filler", "every_value")
    token = cursor.peek("value")
    if link and token:
        cursor.at += 1
        names_effect = link == "," and category_of(token.text) and (token.code != first.code or cursor.done)
        if not names_effect:
            return link, token.text
    cursor.back(start)
    return None


def _ending(cursor: Cursor) -> None:
    start = cursor.at
    cursor.literal(",")
    if not cursor.take("etcetera"):
        cursor.back(start)


def _person(cursor: Cursor) -> RuleToken | None:
    start = cursor.at
    cursor.skip("sender_filler")
    if token := cursor.peek("value"):
        cursor.at += 1
        return token
    cursor.back(start)
    cursor.take("from")
    first = cursor.peek("word")
    if first and label(cursor):
        bracket = cursor.literal("(")
        narrowed = not bracket and not cursor.literal(",", ":", "—") and cursor.literal("at")
        token = cursor.peek("value")
        # `Dana at acme.example` is one person there, whom the domain cannot pick out; `our lawyers at` is all.
        if token and is_address(token.text) and (not narrowed or first.word == "our" or "@" in token.text[1:]):
            cursor.at += 1
            if bracket:
                cursor.literal(")")
            return token
    cursor.back(start)
    return None


def _test(value: str, target: SearchedField) -> Condition | None:
    if not value.strip("*@. "):
        return None
    if target.field in ("sender", "recipient") and (is_address(value) or "*" in value or target.place != "anywhere"):
        return _address(value.lower(), target)
    if value.upper() in ("BEGIN:VCALENDAR", "BEGIN:VEVENT", "TEXT/CALENDAR"):
        return Trait("invitation")
    if _REGULAR_EXPRESSION.search(value):
        return None
    if target.field == "recipient":
        return Address("recipient", f"{value.lower()}@*") if value.isalnum() else None
    if target.field in PEOPLE:
        return Name(value, target.place, shown_only=target.field == "name")
    return Words(target.field, target.place, value)


def _address(value: str, target: SearchedField) -> Condition | None:
    value = value.strip("<>").removeprefix("mailto:")
    if set(value) & set("\\^$|[]()/ "):
        return None
    if target.place in ("start", "prefix"):
        return Address(target.field, value.rstrip("*") + "*")
    if (domain := _DOMAIN.fullmatch(value)) and (is_address(value) or target.place == "end"):
        return Address(target.field, domain[1] + ".*" * ("." not in value and "@" in value))
    if "@" not in value and not value.startswith("*"):
        value = f"*@{value}" if "." in value else value
    return Address(target.field, ("*" if value.startswith("@") else "") + value + ("*" if value.endswith("@") else ""))
