"""The grammar of what a sentence says about its mail: effects, the clauses that guard them, and explanations."""

from dataclasses import dataclass, field

from mailday.core.records import URGENT
from mailday.triage.rules.condition_grammar import ConditionGrammar
from mailday.triage.rules.conditions import Condition, negated
from mailday.triage.rules.effects import Bounds, Effect, Reply, effects
from mailday.triage.rules.remarks import is_explanation
from mailday.triage.rules.tokens import Cursor, RuleToken, mentions

_BREAKS = ("—", ":", "->", "(", ")")


class NotUnderstoodError(Exception):
    def __init__(self, tokens: list[RuleToken], why: str = "") -> None:
        self.tokens, self.why = tokens, why


@dataclass
class Said:
    effect: Effect
    guards: list[Condition]
    hedged: bool


@dataclass
class Predicate:
    said: list[Said] = field(default_factory=list)
    guards: list[Condition] = field(default_factory=list)  # those that govern the whole sentence
    hedged: bool = False
    last_guard: Condition | None = None


class PredicateGrammar:
    """Reads one sentence whose subject, if it has one, was replaced by a single token.

    An `if` or `unless` after some effects governs them back to the last dash or `but`; one before them governs
    the rest of the sentence.
    """

    def __init__(self, tokens: list[RuleToken], conditions: ConditionGrammar, earlier: Predicate | None) -> None:
        self._cursor = Cursor(tokens)
        self._conditions = conditions
        self._follows = earlier is not None
        self._found = Predicate(last_guard=earlier.last_guard if earlier else None)
        self._ahead: list[Condition] = []  # guards for the effects still to come
        self._scope = 0  # the first effect that a trailing guard governs
        self._start_phrase("")

    def read(self) -> Predicate:
        cursor = self._cursor
        while not cursor.done:
            if not (self._guard() or self._effect() or self._separator() or self._small_word()):
                self._explanation()
        if self._unfinished:
            self._explanation()
        return self._found

    def _start_phrase(self, opener: str) -> None:
        self._opener, self._phrase_start, self._said_before = opener, self._cursor.at, len(self._found.said)
        self._negative = self._unfinished = False

    def _guard(self) -> bool:
        cursor, found = self._cursor, self._found
        start = cursor.at
        if found.last_guard and cursor.take("otherwise"):
            self._ahead, self._scope = [negated(found.last_guard)], len(found.said)
            return True
        is_exception = cursor.take("unless")
        condition = self._conditions.clause(cursor) if is_exception or cursor.take("if") else None
        if not condition:
            cursor.back(start)
            return False
        found.last_guard = guard = negated(condition) if is_exception else condition
        leads = start == self._phrase_start and not is_exception and self._effect_follows()
        if not found.said:
            found.guards.append(guard)
        elif leads:
            self._ahead, self._scope = [guard], len(found.said)
        else:
            for said in found.said[self._scope :] or found.said:
                said.guards.append(guard)
            if "only" in cursor.words[start : start + 2] and found.said[-1].effect == Reply(True):
                found.said.append(Said(Reply(False), [*found.said[-1].guards[:-1], negated(guard)], found.hedged))
        self._opener = "guard"
        return True

    def _effect_follows(self) -> bool:
        rest = Cursor(self._cursor.tokens[self._cursor.at :])
        rest.literal(",", "->", ":")
        return not rest.done and rest.word not in (*_BREAKS, "and", "because") and not rest.sees("otherwise", "unless")

    def _effect(self) -> bool:
        cursor, found = self._cursor, self._found
        if cursor.sees("their_reply"):
            self._explanation()
            return True
        new = effects(cursor, self._negative)
        found.said += [Said(effect, [*self._ahead], found.hedged) for effect in new]
        self._unfinished &= not new
        return bool(new)

    def _separator(self) -> bool:
        cursor, found = self._cursor, self._found
        word = cursor.word
        if word == "or" and cursor.tokens[cursor.at].kind == "mark" and found.said and not self._negative:
            word = ","  # a slash between effects
        if word in ("or", "nor"):
            return self._negative and cursor.take("or")
        if word not in (*_BREAKS, ",", "and", "+", "but", "with", "so") or (word in ("and", "+") and not found.said):
            return False
        if self._unfinished and word not in (":", "with"):
            return False
        cursor.at += 1
        if word == "with" or self._unfinished:
            self._negative &= self._unfinished
            return True
        if word in ("—", "but", "("):
            self._scope = len(found.said)
        elif word == ")":
            self._scope = 0
        self._start_phrase(word)
        return True

    def _small_word(self) -> bool:
        cursor, found = self._cursor, self._found
        if cursor.peek("subject"):
            cursor.at += 1
        elif cursor.sees("partly"):
            return False
        elif cursor.take("concession"):
            self._pass_concession()
        elif cursor.sees("hedge", "hardly"):
            self._negative |= cursor.sees("hardly")
            alone = cursor.at == self._phrase_start
            cursor.take("hedge", "hardly")
            found.hedged = True
            for said in found.said[0 if alone else self._said_before :] if cursor.word in ("", ")", ",", "—") else ():
                said.hedged = True
        elif cursor.sees("negation") and cursor.words[cursor.at + 1 : cursor.at + 2] != ["exception"]:
            cursor.take("negation")
            self._negative = self._unfinished = True
        elif cursor.take("filing"):
            self._unfinished = len(found.said) == self._said_before or self._unfinished
        else:
            return not cursor.sees("if") and cursor.take("glue")
        return True

    def _pass_concession(self) -> None:
        """`even if it looks routine` narrows nothing."""
        cursor = self._cursor
        while not cursor.done and cursor.word not in (*_BREAKS, ",") and not cursor.sees("unless", "if"):
            if cursor.word in ("and", "with") and not is_explanation(cursor.tokens[cursor.at + 1 :]):
                return
            cursor.at += 1

    def _explanation(self) -> None:
        """Pass over the phrase that could not be read, if it only explains."""
        cursor, found = self._cursor, self._found
        stuck = cursor.at
        start = self._reason_start()
        if start is None:
            start = self._phrase_start
            del found.said[self._said_before :]
        cursor.back(start)
        cursor.at += bool(cursor.peek("subject"))
        start = cursor.at
        stops = _BREAKS if found.said or self._follows else (*_BREAKS, ",", "so", "and")
        end = next((at for at in range(max(stuck, start + 1), len(cursor.words)) if cursor.words[at] in stops), None)
        remark = list(cursor.tokens[start:end])
        if not (self._may_explain(remark, cursor.words[end] if end else "") and is_explanation(remark)):
            raise NotUnderstoodError(list(cursor.tokens[min(stuck, len(cursor.tokens) - 1) : end]) or remark)
        if mentions(remark[-3:], "words", "p1"):
            found.said.append(Said(Bounds(floor=URGENT), [], found.hedged))
        cursor.back(start + len(remark))
        if not found.said:
            cursor.literal("and")
        self._start_phrase("remark")

    def _reason_start(self) -> int | None:
        """Where `because`, `since` or `as` begins a reason after an effect of this phrase."""
        cursor, stuck = self._cursor, self._cursor.at
        if len(self._found.said) == self._said_before or self._unfinished:
            return None
        for at in range(stuck, max(self._phrase_start, stuck - 6), -1):
            cursor.back(at)
            if cursor.word == "because" or (cursor.take("because") and (cursor.sees("speaker") or at == stuck)):
                self._opener = "—"
                return at if len(cursor.tokens) - at > 2 else None
        return None

    def _may_explain(self, remark: list[RuleToken], closer: str) -> bool:
        words = Cursor(remark)
        if any(token.kind == "subject" for token in remark) or self._opener in ("and", "+", "but", "guard", "->"):
            return False
        if self._found.said or self._follows:
            return self._opener != "," or words.sees("speaker", "because")
        if self._found.guards:
            return False
        # Before any effect: a label, a description of the sender, or `... are build notices — notification`.
        before = self._cursor.tokens[: self._cursor.at]
        if not any(token.kind == "subject" for token in before):
            return (closer in (":", "—") and not words.sees("speaker")) or (words.sees("appositive") and closer == ":")
        if self._opener == "":
            # A quoted word here is a category that Mailday does not have.
            return closer != "->" and words.word == "be" and all(token.kind != "value" for token in remark[:2])
        return self._opener == "(" or words.sees("appositive") or (words.literal("who", "which") and words.word == "be")
