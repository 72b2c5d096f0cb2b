"""How a clause is meant: as courtesy, as an option or in earnest, and whether it waits for an answer."""

from mailday.reader.intents.forms import Clause, clause_starts, opens_question
from mailday.reader.intents.lexicon import END, WORDS
from mailday.reader.intents.meetings import names_day, names_time
from mailday.reader.intents.tokens import PAUSES, Sentence

_WITH_VERB = frozenset({"request", "imperative", "suggestion", "promise", "joint"})
_NEAR = 5  # words
_SHORT_QUESTION = 10
_RUN_ON = 75  # tokens: a page of links or small print with no full stop


def asks_nothing(sentence: Sentence, clause: Clause) -> bool:
    """Boilerplate, courtesy, small talk, or an ask that is withdrawn or someone else's."""
    form, start, body, end = clause
    if "legal" in sentence.labels or sentence.has("reported", start - _NEAR + 1, start):
        return True
    if sentence.has("withdrawn", start, end) and not sentence.has("no_reply", start, end):
        return True
    if form in ("question", "statement") and "social" in sentence.labels and WORDS["things"].isdisjoint(sentence.words):
        return True
    if form in _WITH_VERB and sentence.phrase_at("idle", body):
        return True
    words = sentence.words
    if words[body] == "find" and not WORDS["pointing_words"].isdisjoint(words[body:end]):
        return True
    if form == "question" and words[1:] == ["?", "?", END]:  # "Newport??" is surprise
        return True
    if form == "question" and words[start] == "how" and not WORDS["small_talk"].isdisjoint(words):
        return True
    if form == "promise" and words[body] in WORDS["no_commitment"] and not sentence.has("purposeful", body, body + 1):
        return True
    if form in _WITH_VERB and words[body] in WORDS["contact_verbs"] and sentence.has("open_door", body, end):
        return not _has_deadline(sentence)
    return "courtesy" in sentence.labels and _is_courtesy(sentence, clause) and not _gives_leave(sentence)


def _gives_leave(sentence: Sentence) -> bool:
    """ "Feel free to install it on Friday" is an option; "feel free to call with questions" is only polite."""
    courtesies = (hit for hit in sentence.hits if hit.label == "courtesy")
    return "permission" in sentence.labels and all(sentence.phrase_at("permission", hit.start) for hit in courtesies)


def is_aside(sentence: Sentence, clause: Clause) -> bool:
    """A prohibition, a permission or a pointer: nothing to do, though a mail may be written for it alone."""
    if clause.form in _WITH_VERB and sentence.phrase_at("prohibition", clause.body):
        return True
    if _gives_leave(sentence) and _is_courtesy(sentence, clause):
        return True
    return "aside" in sentence.labels and _is_courtesy(sentence, clause, "aside")


def _is_courtesy(sentence: Sentence, clause: Clause, label: str = "courtesy") -> bool:
    """ "Send the form, and call if you have questions" still asks for the form."""
    words = sentence.words
    courtesy = next(hit for hit in sentence.hits if hit.label == label)
    if courtesy.start > clause.body:
        between = words[clause.body : courtesy.start]
        has_own_matter = "and" in between or "," in between or courtesy.start >= clause.end
        return clause.form == "statement" or not has_own_matter
    return courtesy.start == 0 or courtesy.end >= clause.start or words[clause.start - 1] not in ("and", "but", ";")


def is_firm(sentence: Sentence, clause: Clause) -> bool:
    """Whether a person would put it on a list: it is no option, hangs on no condition, and has a plain form."""
    is_quoted = sentence.words[: clause.start].count('"') % 2 and clause.start > 1
    if is_quoted or is_aside(sentence, clause) or len(sentence) > _RUN_ON:
        return False
    if "optional" in sentence.labels and not (clause.form == "proposal" and names_day(sentence.words)):
        return False
    if clause.form == "question":
        return _is_real_question(sentence, clause)
    if clause.form == "proposal":  # "we could talk about that" fixes nothing
        is_musing = sentence.words[clause.start : clause.start + 2] in (["we", "could"], ["we", "can"])
        is_advert = sentence.has("sales", clause.start, clause.body)
        return not is_advert and (not is_musing or sentence.is_question or names_time(sentence.words))
    if clause.form == "chase":  # "I have not heard from the bank" chases someone else
        rest = sentence.words[clause.body :]
        return sentence.words[clause.start] not in ("have", "still") or "from" not in rest or "you" in rest
    if clause.form == "foreign":
        return True
    return _is_plain(sentence, clause) and not any(_is_condition(sentence, clause, at) for at in range(clause.end))


def _is_real_question(sentence: Sentence, clause: Clause) -> bool:
    words = sentence.words[clause.start : clause.end]
    if words[1:2] == ["not"]:  # "Isn't that odd?" makes a point
        return "you" in words or "we" in words
    if sentence.words[0] == "if" and not sentence.is_question and _is_condition(sentence, clause, 0):
        return False  # "If there are more, I need to know"
    if "wondering" in sentence.labels or opens_question(sentence, clause.start):
        return True
    return len(words) <= _SHORT_QUESTION or "you" in words


def _is_plain(sentence: Sentence, clause: Clause) -> bool:
    form, start, body, end = clause
    words = sentence.words
    if form == "promise":
        is_asked = sentence.is_question and end == len(sentence)
        is_main = start < 3 or start in clause_starts(sentence) or (words[start] == "and" and words[0] in ("i", "we"))
        is_main &= not (start > 2 and words[start - 1] == "and" and words[start - 3] == "that")  # "that Bo and I will"
        telling = sentence.phrase_at("inform", body)
        if telling and not names_time(words[telling.end : end]) and not sentence.content(telling.end, end):
            return False  # "I'll get back to you" names neither a matter nor a day
        return is_main and not is_asked and not sentence.has("hedge", start, body)
    if form == "due":
        return "your" in words or "you" in words or names_time(words)
    if form == "need":
        return _is_needed_from_reader(sentence, clause)
    is_mannerly = bool(sentence.phrase_at("polite_condition", 0))
    if words[0] in ("to", "for") and start > 2 and not is_mannerly and not _has_deadline(sentence):
        return False  # "To enrol, please call" is for those who want to
    if words[body] in WORDS["browsing_verbs"] and words[start] not in WORDS["auxiliaries"]:
        is_timed = _has_deadline(sentence) or (form == "request" and names_day(words[body:end]))
        return is_timed or sentence.has("purposeful", body, body + 1)
    if form == "request":  # but not a label such as "(please change)"
        return words[start - 1] != "(" or words[body + 1] != ")"
    opens = start < 2 or (words[start - 1] in PAUSES and (start <= _NEAR or is_mannerly))
    is_advert = "sales" in sentence.labels or any("://" in word or word.startswith("www.") for word in words)
    return opens and not is_advert and (words[body] in WORDS["deeds"] or bool(sentence.phrase_at("tell", body)))


def _has_deadline(sentence: Sentence) -> bool:
    return any(hit.label == "deadline" and hit.end - hit.start > 1 for hit in sentence.hits)


def _is_needed_from_reader(sentence: Sentence, clause: Clause) -> bool:
    """Not "we need a better process", nor "we are waiting on word from the bank"."""
    _, start, body, end = clause
    words = sentence.words[body:end]
    if not WORDS["reader"].isdisjoint(words) or sentence.words[start] in WORDS["auxiliaries"]:
        return True
    is_waiting = "waiting" in sentence.words[start:body]
    if is_waiting and ("from" in words or (sentence.is_capitalised(body) and "to" in words[:3])):
        return False
    is_pressing = "urgency" in sentence.labels or names_time(words)
    return is_pressing or sentence.words[start] != "we" or not (WORDS["things"] | WORDS["verdicts"]).isdisjoint(words)


def _is_condition(sentence: Sentence, clause: Clause, at: int) -> bool:
    words = sentence.words
    word = words[at]
    if word not in WORDS["conditions"] or clause.start <= at < clause.body:
        return False
    if word in ("should", "provided") and words[at + 1] not in ("you", "that", "this"):
        return False
    if word in ("when", "once", "whenever"):  # says when, not whether
        return clause.form == "promise" or (at < clause.body and word == "whenever")
    if sentence.phrase_at("polite_condition", at):
        return False
    if at > clause.body and words[at - 1] in WORDS["knowing_verbs"]:
        return words[at - 1] in ("know", "me", "us") and _is_contingency(words[at + 1 :])
    return True


def _is_contingency(condition: list[str]) -> bool:
    """ "Let me know if it breaks" wants no answer otherwise; "let me know if you can come" wants one either way."""
    return not WORDS["contingent"].isdisjoint(condition) or WORDS["yes_or_no"].isdisjoint(condition)


def wants_reply(sentence: Sentence, clause: Clause) -> bool:
    if clause.form in ("statement", "suggestion", "joint"):
        return False
    if clause.form == "due":
        return not WORDS["verdicts"].isdisjoint(sentence.words) or "me" in sentence.words
    if clause.form not in ("request", "imperative") or sentence.is_question or "tell" in sentence.labels:
        return True
    words = sentence.words[clause.body : clause.end]
    is_asked = sentence.words[clause.start] in WORDS["auxiliaries"]
    return is_asked or words[0] in WORDS["answering_verbs"] or not {"me", "us", "back", "return"}.isdisjoint(words)
