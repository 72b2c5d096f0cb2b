"""Joins the findings that are one ask told over several sentences."""

from mailday.language.intents.judge import Finding
from mailday.language.intents.lexicon import WORDS
from mailday.language.intents.wording import is_pointer, phrase_end

_NEARBY = 2  # sentences
_MOST_INTENTS = 6


def merge(findings: list[Finding]) -> list[Finding]:
    promises = _fold([finding for finding in findings if finding.kind == "promise"])
    asks = [finding for finding in findings if finding.kind != "promise"]
    formed = [finding for finding in asks if finding.clause.form != "statement"]
    asks = _fold(formed) or sorted(asks, key=lambda finding: -finding.confidence)[:1]
    firm_first = sorted(asks + promises, key=lambda finding: not finding.firm)[:_MOST_INTENTS]
    return sorted(firm_first, key=lambda finding: (finding.index, finding.clause.start))


def _fold(findings: list[Finding]) -> list[Finding]:
    kept: list[Finding] = []
    for finding in findings:
        if not kept or not _is_same_matter(kept[-1], finding):
            kept.append(finding)
            continue
        main, other = (finding, kept[-1]) if _weight(finding) > _weight(kept[-1]) else (kept[-1], finding)
        if main.kind == "proposal":
            main.dates = sorted_dates = [*kept[-1].dates, *finding.dates]
            main.dates = list({(date.start, date.end): date for date in sorted_dates}.values())
        else:
            main.dates = main.dates or other.dates
        main.wants_reply |= other.wants_reply and (other.firm or other.kind == "question")
        main.firm |= other.firm
        main.confidence = max(main.confidence, other.confidence)
        kept[-1] = main
    return kept


def _is_same_matter(first: Finding, second: Finding) -> bool:
    if first.addressees != second.addressees:
        return False
    is_near = second.index - first.index <= _NEARBY
    if first.kind == second.kind == "proposal":
        return (
            first.sentence.paragraph == second.sentence.paragraph
            or not (first.dates and second.dates)
            or _is_vague(second)
        )
    if first.kind == second.kind == "question":  # one reply answers them all
        return True
    if "proposal" in (first.kind, second.kind):
        other = first if second.kind == "proposal" else second
        return (
            other.kind == "question"
            and (_is_vague(other) or "suits" in other.sentence.labels)
            or (_is_vague(other) and other.sentence.words[other.clause.body] in WORDS["vague"])
        )
    if _is_vague(second):
        return is_near or second.kind == "question"
    if _is_vague(first) and first.sentence.words[first.clause.body] in WORDS["vague"] | WORDS["determiners"]:
        return True
    shared = set(_content(first)) & set(_content(second))
    if "question" in (first.kind, second.kind):
        return is_near and bool(shared or _is_vague(first))
    return bool(shared) and shared in (set(_content(first)), set(_content(second)))


def _content(finding: Finding) -> list[str]:
    sentence, (form, _, body, end) = finding.sentence, finding.clause
    if form in ("question", "chase", "foreign"):
        return sentence.content(body, end)
    has_verb = form not in ("need", "due")
    stop = phrase_end(sentence, body + 3 * (finding.kind == "question"), end)
    return [
        word
        for word in sentence.content(body + has_verb, stop)
        if word not in WORDS["deeds"] - WORDS["things"] and word != "due"
    ]


def _is_vague(finding: Finding) -> bool:
    """Whether it leans on another sentence for its matter: "Does that work?", "Please send it back"."""
    if finding.kind == "delegate":
        return False
    if finding.kind != "question" and finding.clause.form != "foreign":
        body = finding.clause.body
        if any(is_pointer(finding.sentence, at) for at in range(body, min(body + 2, finding.clause.end))):
            return True
    return not _content(finding)


def _weight(finding: Finding) -> tuple[bool, bool, bool, bool]:
    """Of two findings on one matter, the heavier gives the title."""
    is_ask = finding.kind != "question" and finding.sentence.words[finding.clause.body] not in WORDS["vague_verbs"]
    return finding.kind == "proposal", is_ask and finding.clause.form != "due", finding.firm, not _is_vague(finding)
