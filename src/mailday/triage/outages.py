"""Whether a person reports that something is broken now, and badly."""

from mailday.mail.addresses import organisation
from mailday.reader.reading import Reading
from mailday.text.cues import Cue
from mailday.triage.asks import live_fault

_LONGEST_ALARM = 800
_OUTAGE_SIGNS = {"harm": 2, "system": 1, "scope": 1, "onset": 1, "plea": 1}
_ENOUGH_SIGNS = 3


def live_outage(reading: Reading) -> Cue | None:
    """An outage by name, or a failure in a short mail with enough signs of what fails, for whom, and at what cost."""
    if not reading.main.cues:
        return None
    if named := live_fault(reading, "outage", "subject outage"):
        return named
    plain, passage = live_fault(reading, "failure", "subject failure"), reading.main
    failure = plain or live_fault(reading, "trouble", "subject trouble")
    if not failure or len((reading.message.forward or reading.message).text) > _LONGEST_ALARM:
        return None
    if passage.cue("low_priority", "calm", "withdraw") or reading.billing:
        return None
    signs = {name for name in _OUTAGE_SIGNS if passage.cue(name, f"subject {name}")}
    if passage.cue("subject high_priority", "subject alarm"):
        signs.add("plea")
    in_one_breath = {"system", "scope"} <= {cue.name for cue in passage.cues if cue.sentence == failure.sentence}
    # Colleagues talk of failures all day; a customer who says how bad it is means it.
    firms = {organisation(contact.email) for contact in reading.recipients}
    from_outside = organisation(reading.original_sender.email) not in {"", *firms}
    stressed = in_one_breath or (from_outside and bool(signs - {"system", "onset"}))
    weight = sum(_OUTAGE_SIGNS[name] for name in signs) + stressed
    weight += from_outside and bool(passage.cue("failure")) and bool(passage.cue("subject failure"))
    if not plain:  # anything can be missing or late, so it takes a customer and a system
        weight = weight - 1 if from_outside and "system" in signs else 0
    return failure if weight >= _ENOUGH_SIGNS else None
