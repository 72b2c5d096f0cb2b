"""Joins the findings that are one ask told over several sentences."""

from mailday.reader.intents.forms import opens_question
from mailday.reader.intents.judge import Finding
from mailday.reader.intents.lexicon import WORDS
from mailday.reader.intents.quoting import points_away, telling_words
from mailday.reader.intents.wording import is_pointer, phrase_end

_NEARBY = 2  # sentences
_MOST_INTENTS = 6
_VAGUE_VERBS = WORDS["vague"] | WORDS["vague_verbs"]
_NOT_MATTERS = WORDS["deeds"] - WORDS["things"] | {"due"}


def merge(findings: list[Finding]) -> list[Finding]:
    """One finding for each matter, in text order. A hint with no form counts only when nothing else asks."""
    promises = _fold([finding for finding in findings if finding.kind == "promise"])
    asks = [finding for finding in findings if finding.kind != "promise"]
    formed = [finding for finding in asks if finding.clause.form != "statement"]
    asks = _fold(formed) or sorted(asks, key=lambda finding: -finding.confidence)[:1]
    firm_first = sorted(asks + promises, key=lambda finding: not finding.firm)[:_MOST_INTENTS]
    return sorted(firm_first, key=lambda finding: (finding.index, finding.clause.start))


def _fold(findings: list[Finding]) -> list[Finding]:
    kept: list[Finding] = []
    for finding in findings:
        same = next((at for at in reversed(range(len(kept))) if _is_same_matter(kept[at], finding)), None)
        if same is None:
            kept.append(finding)
        else:
            kept[same] = _join(kept[same], finding)
    return kept


def _join(first: Finding, second: Finding) -> Finding:
    main, other = (second, first) if _weight(second) > _weight(first) else (first, second)
    if main.kind == "proposal":
        main.dates = list({(date.start, date.end): date for date in first.dates + second.dates}.values())
    else:
        main.dates = main.dates or other.dates
    main.wants_reply |= other.wants_reply and (other.firm or other.kind == "question")
    main.firm |= other.firm
    main.confidence = max(main.confidence, other.confidence)
    return main


def _is_same_matter(first: Finding, second: Finding) -> bool:
    if first.addressees != second.addressees:
        return False
    if first.kind == second.kind == "question":  # one reply answers them all
        return True
    if first.kind == second.kind == "proposal":
        are_two_meetings = first.dates and second.dates and not _is_vague(second)
        return first.sentence.paragraph == second.sentence.paragraph or not are_two_meetings
    if "proposal" in (first.kind, second.kind):
        return _belongs_to_proposal(first if second.kind == "proposal" else second)
    is_near = second.index - first.index <= _NEARBY
    if _is_vague(second):
        return is_near or second.kind == "question"
    if _is_vague(first) and (first.kind == "question" or _verb(first) in _VAGUE_VERBS):
        return is_near
    ours, theirs = set(_content(first)), set(_content(second))
    if "question" in (first.kind, second.kind):
        return is_near and bool(ours & theirs)
    return bool(ours) and (ours <= theirs or theirs <= ours) and (is_near or _verb(first) == _verb(second))


def _belongs_to_proposal(finding: Finding) -> bool:
    if finding.kind == "question":
        words = finding.sentence.words
        is_about_time = not finding.sentence.labels.isdisjoint(("suits", "does_it_suit"))
        return _is_vague(finding) or is_about_time or not WORDS["meeting_words"].isdisjoint(words)
    return _is_vague(finding) and (_verb(finding) in _VAGUE_VERBS or finding.clause.form != "request")


def _verb(finding: Finding) -> str:
    return finding.sentence.words[finding.clause.body]


def _content(finding: Finding) -> list[str]:
    sentence, (form, _, body, end) = finding.sentence, finding.clause
    if finding.kind == "question" or form == "foreign":
        return sentence.content(body, end)
    has_verb = form not in ("need", "due")
    words = sentence.content(body + has_verb, phrase_end(sentence, body, end))
    return [word for word in words if word not in _NOT_MATTERS]


def _is_vague(finding: Finding) -> bool:
    """Whether it leans on another sentence for its matter: "Does that work?", "Please send it back"."""
    if finding.kind == "delegate":
        return False
    _, _, body, end = finding.clause
    opens_with_pointer = any(is_pointer(finding.sentence, at) for at in range(body, min(body + 2, end)))
    return (opens_with_pointer and finding.kind != "question") or not _content(finding)


def _weight(finding: Finding) -> tuple[bool, ...]:
    """Of two findings on one matter, the heavier gives the title."""
    names_deed = finding.kind != "question" and finding.clause.form != "due" and _verb(finding) not in _VAGUE_VERBS
    telling = telling_words(finding.sentence)
    is_chase = finding.clause.form == "chase" and len(telling) < 2
    is_whole = finding.clause.form != "question" or opens_question(finding.sentence, finding.clause.start)
    is_clear = finding.kind == "question" and is_whole and len(telling) > 1 + points_away(finding.sentence)
    return finding.kind == "proposal", finding.firm, names_deed, not is_chase, not _is_vague(finding), is_clear
