"""The ways in which a model can fail."""

from mailday.core.errors import MaildayError


class ModelError(MaildayError):
    """The model cannot be used now. Mailday's own result stands."""


class BadAnswerError(ModelError):
    """This one answer is of no use. The next may be."""


class CutOffError(BadAnswerError):
    """The same prompt would be cut off again."""
