"""What a bullet can do to a message, and the grammar that says it."""

from typing import cast

from msgspec import Struct

from mailday.core.records import LOW, URGENT, Category
from mailday.triage.rules.tokens import Cursor
from mailday.triage.rules.values import category_of

TOP, MUTED = 100, 10
_PLAIN_BOOST = 10
_PLAIN_MOVES = {"boost", "boosted", "bump", "demote", "important", "urgent"}  # need no word for priority beside them
_EXTREMES = {"100-100": "ceiling", "0-0": "floor"}  # `max priority` is a level, `max priority 20` a bound


class SetCategory(Struct, frozen=True):
    category: Category
    quoted: bool = True  # a bare word may only be describing the mail, so a quoted category beats it

    def __str__(self) -> str:
        return f"category {self.category}"


class BarCategory(Struct, frozen=True):
    category: Category

    def __str__(self) -> str:
        return f"never {self.category}"


class Bounds(Struct, frozen=True):
    floor: int = 0
    ceiling: int = TOP

    def __str__(self) -> str:
        if self.floor == self.ceiling:
            return f"priority {self.floor}"
        if self.ceiling == TOP:
            return f"priority at least {self.floor}"
        return f"priority {self.floor} to {self.ceiling}" if self.floor else f"priority at most {self.ceiling}"


class Shift(Struct, frozen=True):
    points: int

    def __str__(self) -> str:
        return f"priority {self.points:+}"


class Exempt(Struct, frozen=True):
    """Mail whose words lift a cap is meant to stand out, so it starts above that cap."""

    cap: int

    def __str__(self) -> str:
        return f"priority starts above {self.cap}"


class Reply(Struct, frozen=True):
    needed: bool

    def __str__(self) -> str:
        return "needs a reply" if self.needed else "needs no reply"


class Mute(Struct, frozen=True):
    def __str__(self) -> str:
        return "no new task, event or reply (bills stay)"


class ReadOriginal(Struct, frozen=True):
    """Says what Mailday does with every forward."""

    def __str__(self) -> str:
        return "rules see the original sender and text"


Effect = SetCategory | BarCategory | Bounds | Shift | Exempt | Reply | Mute | ReadOriginal


def effects(cursor: Cursor, negative: bool) -> list[Effect]:
    """The effects of one phrase, or none. `negative` says that a `not` or `never` came before it."""
    start = cursor.at
    for production in (_original, _reply, _category, _priority):
        if (found := production(cursor, negative)) and cursor.at > start:
            return found
        cursor.back(start)
    return []


def _original(cursor: Cursor, negative: bool) -> list[Effect]:
    means_original = negative == (cursor.word == "forwarder")
    return [ReadOriginal()] if cursor.take("original") and means_original else []


def _reply(cursor: Cursor, negative: bool) -> list[Effect]:
    """`a reply`, `needs_reply = false`, `a reply is not needed`."""
    if not cursor.take("reply"):
        return []
    end = cursor.at
    while cursor.take("assigning") or _pass_subject(cursor):
        pass
    needed = not cursor.take("false")
    if (needed and not cursor.take("true")) or (cursor.words[cursor.at - 1] == "no" and cursor.peek("word")):
        cursor.back(end)
        needed = True
    return [Reply(needed != negative)]


def _category(cursor: Cursor, negative: bool) -> list[Effect]:
    start = cursor.at
    if value := cursor.peek("value"):
        cursor.at += 1
        category = category_of(value.text)
    else:
        category = cast(Category | None, cursor.choose("category"))
    if not category:
        return []
    found: list[Effect] = [BarCategory(category) if negative else SetCategory(category, quoted=bool(value))]
    if cursor.words[start : cursor.at] == ["urgent"]:
        found.append(Bounds(ceiling=URGENT - 1) if negative else Bounds(floor=URGENT))
    return found


def _priority(cursor: Cursor, negative: bool) -> list[Effect]:
    """English puts these words in many orders, so they are gathered first and read together."""
    before: list[str] = []
    after: list[str] = []
    numbers: list[int] = []
    level = None
    start = end = cursor.at
    while not cursor.done and cursor.words[start] != "and":
        if number := cursor.peek("number"):
            if numbers and (len(numbers) > 1 or cursor.words[cursor.at - 1] not in ("to", "and")):
                break
            numbers.append(int(number.word))
            cursor.at += 1
        elif not level and not numbers and (level := cursor.choose("level")):
            pass
        elif (numbers and _starts_another(cursor)) or not (cursor.sees_in("priority") or before or numbers or level):
            break
        elif key := cursor.choose("priority"):
            (after if numbers else before).append(key)
        elif _pass_link(cursor, before, bool(numbers or level)):
            continue
        else:
            break
        end = cursor.at
    cursor.back(end)
    if numbers:
        if level in _EXTREMES and level != f"{numbers[0]}-{numbers[0]}":
            before.append(_EXTREMES[level])
        found = _numbered(before, numbers, after) if max(numbers) <= TOP else None
    else:
        found = Bounds(*map(int, level.split("-"))) if level else _unnumbered(before, cursor.words[start:end])
        if isinstance(found, Shift) and "to" in before:  # `demote to marketing`
            return []
        if isinstance(found, Bounds) and level and "floor" in before:
            found = Bounds(floor=found.floor)
    found = _opposite(found) if negative else found
    return [found] if found else []


def _starts_another(cursor: Cursor) -> bool:
    """In `at least 50 and below 80`, `and below` does not belong to the 50."""
    start = cursor.at
    found = bool(cursor.word == "and" and cursor.choose("priority") and cursor.peek("number"))
    cursor.back(start)
    return found


def _pass_link(cursor: Cursor, before: list[str], has_value: bool) -> bool:
    if has_value and "between" in before and cursor.literal("and"):
        return True
    if not has_value and cursor.literal(":", "->"):
        return True
    return _pass_subject(cursor) or cursor.take("glue", "filing")


def _pass_subject(cursor: Cursor) -> bool:
    found = cursor.peek("subject") is not None
    cursor.at += found
    return found


def _numbered(before: list[str], numbers: list[int], after: list[str]) -> Effect | None:
    keys, number = {*before, *after}, numbers[0]
    if len(numbers) > 1:
        return None if keys & {"raise", "lower"} else Bounds(min(numbers), max(numbers))
    if "up_to" in keys:
        keys |= {"to"} if "raise" in keys else {"ceiling"}
    moves = keys & {"raise", "lower"}
    if moves and "by" in before:
        return None if "ceiling" in keys or "up_to" in keys else _shift(moves, number)
    bounds = {
        "floor": Bounds(floor=number),
        "ceiling": Bounds(ceiling=number),
        "above": Bounds(floor=min(number + 1, TOP)),
        "below": Bounds(ceiling=max(number - 1, 0)),
    }
    if named := [bound for key, bound in bounds.items() if key in keys]:
        return named[-1]
    if after[:1] == ["plus"]:
        return bounds["floor"]
    if "plus" in before:
        return Shift(number)
    if moves and ("to" in before or "up_to" in before):
        return bounds["floor" if "raise" in moves else "ceiling"]
    return _shift(moves, number) if moves else Bounds(number, number)


def _shift(moves: set[str], points: int) -> Shift:
    return Shift(-points if "lower" in moves else points)


def _unnumbered(keys: list[str], words: list[str]) -> Effect | None:
    moves = {"raise", "lower"}.intersection(keys)
    if "deprioritize" in words:
        return Bounds(ceiling=LOW)
    if moves and ("noun" in keys or _PLAIN_MOVES.intersection(words)):
        return _shift(moves, _PLAIN_BOOST)
    return None


def _opposite(effect: Effect | None) -> Effect | None:
    """`never above 30`. Only a bound on one side has an opposite."""
    if isinstance(effect, Bounds) and effect.ceiling == TOP and effect.floor:
        return Bounds(ceiling=effect.floor - 1)
    if isinstance(effect, Bounds) and effect.floor == 0 and effect.ceiling < TOP:
        return Bounds(floor=effect.ceiling + 1)
    return None
