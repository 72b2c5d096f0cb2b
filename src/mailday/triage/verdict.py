"""A judgement of one message, with the evidence for it."""

from typing import Literal

from msgspec import Struct

from mailday.core.records import Category


class Signal(Struct, frozen=True):
    """A named reason, the points that it added to the priority, and the words that it rests on."""

    name: str
    points: int = 0
    quote: str = ""


class Verdict(Struct, frozen=True):
    category: Category
    needs_reply: bool
    priority: int
    reason: str
    signals: tuple[Signal, ...] = ()


class MailFacts(Struct, frozen=True):
    """What rules may look at. For a forward, the sender, subject and text are the original's."""

    sender: str  # address, in lower case
    subject: str
    text: str
    sender_name: str = ""
    outer_subject: str = ""  # of a forward: the subject with its `Fwd:`
    recipients: tuple[str, ...] = ()  # To and Cc addresses
    user_in: Literal["to", "cc", "neither"] = "to"
    user_alone: bool = True
    internal: bool = False  # the sender is at the user's own organisation
    failed_dmarc: bool = False
    invitation: bool = False  # not a cancellation or an acceptance
    auto_reply: bool = False
    automatic: bool = False  # bulk mail or a robot
    forward: bool = False
    has_attachment: bool = False
    action_required: bool = False  # it asks the user for something
    bill: bool = False  # the user must pay
    receipt: bool = False
    stranger: bool = False  # the user has never written to its author, who is no colleague
    signature: str = ""
    outage: bool = False  # a person reports a live outage or blocking problem
