"""The title and matter of a thing to do or to deliver."""

from mailday.reader.intents.lexicon import FUNCTION_WORDS, WORDS
from mailday.reader.intents.nouns import best_noun
from mailday.reader.intents.phrasing import Phrasing
from mailday.reader.intents.verbs import base_form, gerund
from mailday.reader.intents.wording import LONGEST_TITLE, is_pointer, phrase_end

_VERBS_FOR = {"approval": "approve", "sign-off": "approve", "signature": "sign"}
_VISITING_VERBS = frozenset({"drive", "swing", "stop", "come"})
_PARTIES = frozenset({"me", "us", "you"})
_BEFORE_OBJECT = _PARTIES | WORDS["particles"] | {"with", "at", "into"}
_AFTER_OBJECT = (
    (
        WORDS["prepositions"] - {"of", "on", "for", "about", "regarding"}
        | WORDS["particles"] - {"on"}
        | WORDS["relatives"]
    )
    | WORDS["after_pointers"] - {"next", "signed"}
    | {"i", "again", "a", "then"}
)
_TELLABLE = WORDS["question_words"] | WORDS["determiners"] | {"if", "whether", "about"}


def deed(phrasing: Phrasing) -> tuple[str, str]:
    """For a clause with a verb: "please sign the lease", "I'll call the bank"."""
    sentence, words = phrasing.sentence, phrasing.words
    verb = phrasing.finding.clause.body
    end = phrase_end(sentence, verb, phrasing.finding.clause.end)
    if told := sentence.phrase_at("tell", verb) or sentence.phrase_at("inform", verb):
        return telling(phrasing, told.end)
    if sentence.phrase_at("calling", verb):
        return _calling(phrasing, verb, end)
    if words[verb + 1] in ("that", "if", "whether") and words[verb + 2] == "i":
        return phrasing.reply()
    first = verb + 1  # of the object, after "review and sign"
    first += words[first] in WORDS["particles"] and words[first + 1] == "and" and words[first + 2] in WORDS["deeds"]
    while first + 1 < end and words[first] in ("and", "or", ",") and words[first + 1] in WORDS["deeds"] | {"and"}:
        first += 1 if words[first + 1] == "and" else 2
    head = base_form(words[verb]) + "".join(sentence.tokens[verb + 1 : first])
    if head == "forget":
        head = "remember"
    elif words[first] == "by" and head in _VISITING_VERBS:
        head, first = f"{head} by", first + 1
    elif any(hit.label == "will_have" and hit.end == first for hit in sentence.hits):
        head, end = f"send {phrasing.other}", words.index("from", first) if "from" in words[first:end] else end
    supplied = sentence.skip(first, _PARTIES | {"back"})
    if words[supplied] == "with" and words[verb] in WORDS["supplying_verbs"] and supplied < end:
        head, first = f"send {phrasing.other}", supplied + 1
    if not _has_object(phrasing, first, end):
        return _with_referent(phrasing, head, first, end)
    return _with_object(phrasing, head, first, end), _matter(phrasing, head, first, end)


def _calling(phrasing: Phrasing, verb: int, end: int) -> tuple[str, str]:
    mark = next((at for at in range(verb, end) if phrasing.words[at] in WORDS["topic_marks"]), end)
    if mark < end and not phrasing.leans_on_context(mark + 1, end):
        return f"Call {phrasing.other} about {phrasing.text(mark + 1, end)}", phrasing.neutral_text(mark + 1, end)
    title, matter = phrasing.about(f"Call {phrasing.other}")
    return title, matter or "a call"


def _has_object(phrasing: Phrasing, first: int, end: int) -> bool:
    sentence, words = phrasing.sentence, phrasing.words
    pointer = next((at for at in range(first, min(first + 5, end)) if is_pointer(sentence, at)), None)
    if pointer is not None:
        return bool(phrasing.own_noun(first, pointer)) or not WORDS["things"].isdisjoint(words[first:pointer])
    if sentence.has("placeholder", first, first + 3):
        return False
    is_passed_on = words[first + (words[first] == "on")] == "to" and words[first - 1] in WORDS["passing_verbs"]
    return not is_passed_on and bool(phrasing.content(first, end) or WORDS["verdicts"] & {*words[first:end]})


def _with_object(phrasing: Phrasing, head: str, first: int, end: int) -> str:
    """Adds the person and the subject where the object could be any mail's: "Send the details"."""
    words = phrasing.words[first:end]
    content = phrasing.content(first, end)
    is_generic = all(word in WORDS["incomplete_nouns"] or word in WORDS["adjectives"] for word in content)
    is_unaddressed = words[0] in WORDS["determiners"] and "to" not in words and WORDS["particles"].isdisjoint(words)
    if is_generic and is_unaddressed and head in WORDS["sending_verbs"] and WORDS["things"].isdisjoint(content):
        head += f" {phrasing.other}"
    action = f"{head} {phrasing.text(first, end)}"
    points_away = "this" in words or "something" in words or phrasing.names_third_person(first, end)
    is_new = {*phrasing.topic.lower().split()}.isdisjoint(content)
    return phrasing.placed(action) if (is_generic or points_away) and is_new else action


def _matter(phrasing: Phrasing, head: str, first: int, end: int) -> str:
    """The object, if it is a plain noun phrase; else the deed, as in "picking Theo up"."""
    words = phrasing.words
    start = phrasing.sentence.skip(first, _BEFORE_OBJECT)
    if words[start : start + 3] == ["a", "look", "at"]:
        start += 3
    is_handed = (
        head.partition(" ")[0] in WORDS["handing_verbs"]
        and words[start] not in FUNCTION_WORDS - {"more"}
        and not phrasing.sentence.is_capitalised(start)
    )
    if start < end and (is_handed or words[start] in WORDS["determiners"] - {"that"}):
        stop = next((at for at in range(start + 1, end) if _ends_object(words, at)), end)
        content = phrasing.content(start, stop)
        if phrasing.topic and WORDS["generic"].issuperset(content):
            return phrasing.topic
        if content:
            return phrasing.neutral_text(start, stop)
    noun = phrasing.own_noun(first, end)
    if head not in WORDS["verbs"] or not _PARTIES.isdisjoint(words[first:end]) or phrasing.finding.kind == "delegate":
        return noun or phrasing.subject_matter()
    stop = next((at for at in range(first + 1, end) if words[at] == "and" and words[at + 1] in WORDS["deeds"]), end)
    return (phrasing.topic and (noun or phrasing.topic)) or f"{gerund(head)} {phrasing.neutral_text(first, stop)}"


def _ends_object(words: list[str], at: int) -> bool:
    word, following = words[at : at + 2]
    if word in ("and", "or"):
        return following in WORDS["verbs"] and following not in WORDS["things"]
    is_participle = word.endswith("ing") and following in WORDS["determiners"]
    is_participle |= word.endswith("ed") and following in WORDS["prepositions"] and words[at - 1] not in FUNCTION_WORDS
    return word in _AFTER_OBJECT or is_participle or (word in WORDS["prepositions"] and following in _PARTIES)


def _with_referent(phrasing: Phrasing, head: str, first: int, end: int) -> tuple[str, str]:
    """Finds the object of "please review", "send it back" or "do the following:" elsewhere."""
    sentence, items = phrasing.sentence, phrasing.items()
    if items and (head == "do" or items[0].words[0] in WORDS["deeds"] - WORDS["things"]):
        return phrasing.listed(), phrasing.topic
    has_pointer = any(is_pointer(sentence, at) for at in range(first, end))
    verbs = set(head.split()) - {"and", "or"}
    if head.startswith("send ") and not has_pointer and not items:
        return phrasing.reply()
    placeholder = next((hit.start for hit in sentence.hits if hit.label == "placeholder"), end)
    rest = phrasing.text(first, max(first, min(end, placeholder)))
    if verbs <= WORDS["talking_verbs"] and not has_pointer:
        is_to_someone = phrasing.names_third_person(first, end) or rest.startswith(phrasing.other)
        return phrasing.about(f"{head} {rest}") if is_to_someone else phrasing.reply()
    referent = phrasing.listed() or phrasing.referent()
    if not referent or head in WORDS["vague_verbs"]:
        return phrasing.reply()
    if has_pointer:
        rest = phrasing.text(first, end, referent)
        return f"{'handle' if head == 'take' and rest == referent else head} {rest}", referent
    if rest.startswith(("to ", "with ", "on to ")) and not phrasing.names_third_person(first, end):
        return f"{head} {referent} {rest}", referent
    if rest.endswith("look"):
        return f"{head} {rest} at {referent}", referent
    if all(word in WORDS["particles"] or word == phrasing.other for word in rest.split()):
        return " ".join(filter(None, (head, rest, referent))), referent
    return (
        phrasing.about(f"{head} {rest}")
        if rest.endswith(("note", "line"))
        else (phrasing.placed(f"{head} {rest}"), referent)
    )


def telling(phrasing: Phrasing, start: int) -> tuple[str, str]:
    """Turns "let me know which size you want" into "Tell Dana which size you want"."""
    words = phrasing.words
    end = phrase_end(phrasing.sentence, start, phrasing.finding.clause.end)
    title = f"Tell {phrasing.other} {phrasing.text(start, end)}"
    is_swapped = ("you" if phrasing.finding.kind == "promise" else "i") in words[start:end]
    if (
        words[start] not in _TELLABLE
        or is_swapped
        or len(title) > LONGEST_TITLE
        or phrasing.leans_on_context(start, end)
    ):
        return phrasing.reply()
    is_thin = len(phrasing.content(start, end)) < 2
    own = best_noun(phrasing.sentence, start, end) or f"“{phrasing.sentence.written(start, end)}”"
    return phrasing.placed(title) if is_thin else title, phrasing.topic or own


def deliverable(phrasing: Phrasing) -> tuple[str, str]:
    """For a clause that names only the thing: "I need the figures", "the form is due"."""
    sentence, words, other = phrasing.sentence, phrasing.words, phrasing.other
    form, _, start, end = phrasing.finding.clause
    due = next((hit for hit in sentence.hits if form == hit.label == "due" and hit.start > start), None)
    end = phrase_end(sentence, start, due.start if due else end)
    if is_pointer(sentence, start) and words[start - 1] == "appreciate":
        return phrasing.reply()
    if words[start] == "help" and words[start + 1].endswith("ing"):
        return f"Help {other} with {phrasing.text(start + 1, end)}", phrasing.topic or phrasing.neutral_text(
            start + 1, end
        )
    if is_pointer(sentence, start) or sentence.has("placeholder", start, start + 1):
        thing = matter = phrasing.listed() or phrasing.referent()
    else:
        thing, matter = (
            text.removesuffix(" from you").removesuffix(" back")
            for text in (phrasing.text(start, end), phrasing.neutral_text(start, end))
        )
        if words[start] in FUNCTION_WORDS or (start == 0 and words[0] in WORDS["things"]):
            thing, matter = (text[:1].lower() + text[1:] for text in (thing, matter))
    if verdicts := WORDS["verdicts"].intersection(words[start : min(end, start + 3)]):
        if verdicts.issuperset(phrasing.content(start, end)) and (referent := phrasing.referent()):
            thing += f" on {referent}"
        return f"Give {other} {thing}", thing.removeprefix("your ")
    if not thing or thing == "the":
        return phrasing.reply()
    if due:
        wanted = words[sentence.skip(due.end, WORDS["fillers"])] if words[due.end - 1] in ("be", "your") else ""
        verb = _VERBS_FOR.get(wanted) or base_form(wanted)
        action = f"{verb if verb in WORDS['deeds'] else 'submit'} {thing}"
    else:
        can_be_sent = words[start] == "your" or not WORDS["things"].isdisjoint(thing.lower().split())
        action = f"{'Send' if can_be_sent else 'Get'} {other} {thing}"
    is_generic = WORDS["generic"].issuperset(phrasing.content(start, end))
    return phrasing.placed(action) if is_generic and not is_pointer(sentence, start) else action, matter
