"""The grammar of conditions.

condition   = conjunction {"or" conjunction}
conjunction = test {["and" | "but"] test}
test        = {opening word} ["not"] (trait | field test | from | to | verb test | bare values | "(" condition ")")
"""

from collections.abc import Callable

from mailday.triage.rules.conditions import Condition, Judged, Trait, Words, all_of, any_of, leaves, negated, widened
from mailday.triage.rules.tokens import Cursor
from mailday.triage.rules.values import (
    PEOPLE,
    SearchedField,
    category_of,
    is_address,
    label,
    people_list,
    tests,
    word_list,
)

_TAGS = {"tag": SearchedField("subject"), "prefix": SearchedField("subject", "prefix")}
_MAX_DEPTH = 4


class ConditionGrammar:
    """Reads the conditions of one bullet. A test that names no field takes the last one named, else the heading's."""

    def __init__(self, heading: str | None) -> None:
        self._heading = heading
        self._last: SearchedField | None = None
        self._cursor = Cursor([])
        self._in_clause = False
        self._depth = 0

    def subject(self, cursor: Cursor) -> Condition | None:
        """The mail that a sentence is about: `Invitations from "a.example"`."""
        self._cursor, self._in_clause, self._last = cursor, False, None
        if cursor.sees("auxiliary", "pronoun", "negation") and not cursor.sees_in("trait"):
            return None
        return self._attempt(self._condition) or self._attempt(self._labelled)

    def clause(self, cursor: Cursor) -> Condition | None:
        """What follows `if` or `unless`."""
        self._cursor, self._in_clause = cursor, True
        return self._attempt(self._condition)

    def _attempt(self, production: Callable[[], Condition | None]) -> Condition | None:
        start, last = self._cursor.at, self._last
        found = production()
        if found is None:
            self._cursor.back(start)
            self._last = last
        return found

    def _condition(self) -> Condition | None:
        parts = []
        found = self._conjunction()
        while found:
            parts.append(found)
            start = self._cursor.at
            found = self._attempt(self._alternative)
            if found and "mail" not in self._cursor.words[start : start + 4] and (both := widened(parts[-1], found)):
                parts.pop()
                found = both
        return any_of(parts) if parts else None

    def _alternative(self) -> Condition | None:
        cursor = self._cursor
        comma = cursor.literal(",")
        if cursor.take("or") or (self._lists_kinds() and cursor.take("and")):
            return self._conjunction()
        return self._conjunction() if comma and cursor.sees_in("trait") and not cursor.sees("need") else None

    def _lists_kinds(self) -> bool:
        """In `invitations and mail from X`, `and` adds more mail and does not narrow it."""
        cursor = self._cursor
        start = cursor.at
        found = not self._in_clause and cursor.take("and") and (cursor.sees("mail") or self._sees_kind())
        cursor.back(start)
        return found

    def _sees_kind(self) -> bool:
        return self._cursor.sees_in("trait") not in (None, "in_to", "in_cc", "alone", "action", "reply", "outage")

    def _conjunction(self) -> Condition | None:
        parts = []
        found = self._attempt(self._test)
        while found:
            parts.append(found)
            found = self._attempt(self._further_test)
        return all_of(parts) if parts else None

    def _further_test(self) -> Condition | None:
        cursor = self._cursor
        comma = cursor.literal(",")
        if self._lists_kinds():
            return None
        if cursor.take("and", "but"):
            return self._test()
        if comma:
            return self._test() if cursor.sees("having", "from") or cursor.sees_in("field") else None
        # With no link, a verb begins what the bullet says about the mail: `... is a notification`.
        is_predicate = cursor.sees("need", "pronoun", "negation") or (cursor.sees("auxiliary") and not self._in_clause)
        if cursor.sees("not") and cursor.word not in ("never", "no"):
            return self._test(bare=cursor.word in ("without", "lacking"))
        if not cursor.done and cursor.tokens[cursor.at].text == "sends":
            cursor.literal("send")
            cursor.literal("i")
            return self._trait()
        if is_predicate or cursor.peek("value"):
            return None
        if cursor.literal("("):
            found = self._test(bare=False) if cursor.sees("from", "having", "not") else None
            return found if cursor.literal(")") else None
        return self._test(bare=False)

    def _test(self, bare: bool = True) -> Condition | None:
        cursor = self._cursor
        negative = False
        productions = [self._trait, self._judged, self._field_test, self._from, self._to, self._verb_test]
        while not cursor.done:
            for production in [*productions, self._bare_values, self._group] if bare else productions:
                if found := self._attempt(production):
                    return negated(found) if negative else found
            if cursor.take("not"):
                negative = not negative
            elif cursor.take("relative"):
                bare = True
            elif not cursor.take("mail", "determiner", "pronoun", "auxiliary", "owner", "having"):
                return None
        return None

    def _group(self) -> Condition | None:
        if self._depth >= _MAX_DEPTH or not self._cursor.literal("("):
            return None
        self._depth += 1
        found = self._condition()
        self._depth -= 1
        return found if self._cursor.literal(")") else None

    def _trait(self) -> Condition | None:
        cursor = self._cursor
        if cursor.word in ("i", "user", "you") and (found := self._attempt(self._not_addressed)):
            return found
        name = cursor.choose("trait")
        if not name:
            return None
        cursor.skip("mail", "address_noun")
        trait = Trait(name)
        gloss = self._attempt(self._group)
        if not gloss:
            return trait
        # Brackets say how to tell that kind of mail, unless they are about something else, such as its sender.
        if not all(isinstance(leaf, Words) for leaf in leaves(gloss)) or not leaves(gloss):
            return all_of([trait, gloss])
        return any_of([trait, gloss]) if name in ("auto_reply", "forward") else gloss

    def _not_addressed(self) -> Condition | None:
        """`I am not in To`, whose negation sits inside the phrase."""
        cursor = self._cursor
        start = cursor.at
        if cursor.words[start + 1 : start + 3] != ["be", "not"]:
            return None
        rest = Cursor([*cursor.tokens[start : start + 2], *cursor.tokens[start + 3 :]])
        name = rest.choose("trait")
        cursor.at += rest.at + 1
        return negated(Trait(name)) if name else None

    def _judged(self) -> Condition | None:
        values = word_list(self._cursor) if self._cursor.take("judged") else None
        names = [category_of(value) for group in values or () for value in group]
        return any_of(Judged(name) for name in names if name) if names and all(names) else None

    def _labelled(self) -> Condition | None:
        """`Shipping updates (subject contains "shipped")`, or `Our bank, "bank.example",`."""
        cursor = self._cursor
        if cursor.sees("appositive") and (found := self._attempt(lambda: self._people(SearchedField("sender")))):
            return found
        return self._group() if label(cursor) else None

    def _field(self) -> SearchedField | None:
        """`the subject`, or `the subject or the body`."""
        cursor = self._cursor
        name = cursor.choose("field")
        if not name:
            return None
        end = cursor.at
        if cursor.take("or"):
            cursor.skip("in", "owner")
            if {name, cursor.choose("field")} == {"subject", "body"}:
                return SearchedField("any")
        cursor.back(end)
        return _TAGS.get(name, SearchedField(name))

    def _field_test(self) -> Condition | None:
        cursor = self._cursor
        target = self._field()
        if not target:
            return None
        cursor.take("relative")
        is_whole = cursor.word == "be" and target == SearchedField("subject")
        cursor.skip("auxiliary")
        negative = cursor.take("not")
        cursor.literal("also")
        place = None if cursor.sees("any_value") else cursor.choose("verb")
        negative ^= cursor.take("neither")
        if place is None and is_whole and cursor.peek("value"):
            place = "whole"
        if place not in (None, "anywhere") and not (place == "whole" and target.field in PEOPLE):
            target = SearchedField(target.field, place)
        if target.field == "sender" and place is None:
            cursor.literal("in", "on")
        found = self._people(target) if target.field in PEOPLE else self._words(target)
        return negated(found) if found and negative else found

    def _from(self) -> Condition | None:
        if not self._cursor.take("from"):
            return None
        return self._people(SearchedField("sender"))

    def _to(self) -> Condition | None:
        return self._people(SearchedField("recipient"), addresses_only=True) if self._cursor.take("to") else None

    def _people(self, target: SearchedField, addresses_only: bool = False) -> Condition | None:
        cursor = self._cursor
        if values := people_list(cursor):
            names = [value for [value] in values if not is_address(value)]
            if names and (addresses_only or category_of(names[0])):
                return None
            self._last = target
            return tests(values, target)
        if target.field != "sender":
            return None
        cursor.skip("mail", "determiner", "from")
        if cursor.sees_in("field") or cursor.sees("not"):
            return self._test(bare=False)
        if cursor.sees_in("trait") is None:
            cursor.skip("appositive", "in")
        return self._trait() if cursor.sees_in("trait") in ("colleague", "outsider", "vip", "automatic") else None

    def _verb_test(self) -> Condition | None:
        cursor = self._cursor
        about_sender = cursor.at > 0 and cursor.words[cursor.at - 1] in ("sender", "address", "domain")
        place = cursor.choose("verb") if cursor.peek("word") else None
        if not place:
            return None
        if about_sender and (value := cursor.peek("value")) and is_address(value.text):
            return self._people(SearchedField("sender", place))
        last = self._last.field if self._last and self._last.field not in PEOPLE else None
        field = last or (self._heading if self._heading in ("subject", "body") else None)
        return self._words(SearchedField(field or ("any" if place == "anywhere" else "subject"), place), named=False)

    def _bare_values(self) -> Condition | None:
        cursor = self._cursor
        start = cursor.at
        values = word_list(cursor)
        if not values:
            return None
        first = values[0][0]
        located = self._location(SearchedField("any"))
        cursor.back(start)
        if located:
            return self._words(SearchedField("any"), named=False)
        if category_of(first) and (self._last or self._in_clause or cursor.tokens[start].code):
            return None
        target = self._unnamed(first)
        found = self._people(target) if target.field in PEOPLE else self._words(target, named=False)
        cursor.skip("mail")
        return found

    def _unnamed(self, value: str) -> SearchedField:
        if self._last and (self._last.field in PEOPLE) == is_address(value):
            return self._last
        if "@" in value or (is_address(value) and self._heading in (None, "sender")):
            return SearchedField("sender")
        if value.startswith("[") and self._heading != "body":
            return SearchedField("subject")
        return SearchedField(self._heading or "any")

    def _words(self, target: SearchedField, named: bool = True) -> Condition | None:
        cursor = self._cursor
        start = cursor.at
        cursor.skip("determiner")
        # `subjects with the prefix "x"`, `a body with a calendar invite`
        if target.place == "anywhere" and cursor.sees_in("field") in _TAGS:
            target = _TAGS[cursor.choose("field") or ""]
        elif named and cursor.sees_in("trait") in ("invitation", "attachment"):
            return self._trait()
        else:
            cursor.back(start)
        values = word_list(cursor)
        if not values:
            return None
        self._last = self._location(target) or target
        return tests(values, self._last)

    def _location(self, target: SearchedField) -> SearchedField | None:
        """What may follow values: `appears in the subject`, `near the top of the body`, `prefix`."""
        cursor = self._cursor
        found = None
        while True:
            start = cursor.at
            cursor.skip("auxiliary", "appears", "every_value")
            if place := cursor.choose("place"):
                target = SearchedField("body" if place == "top" and target.field == "any" else target.field, place)
            elif cursor.sees_in("field") in _TAGS and cursor.at == start:
                target = _TAGS[cursor.choose("field") or ""]
            elif cursor.take("in"):
                if field := self._field():
                    target = field if field.place != "anywhere" else SearchedField(field.field, target.place)
                elif not (
                    cursor.take("mail") or cursor.literal("it", "them") or cursor.words[cursor.at - 1] == "anywhere"
                ):
                    break
            else:
                break
            found = target
        cursor.back(start)
        return found
