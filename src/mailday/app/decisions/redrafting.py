"""A suggested reply in a model's words."""

from mailday.agenda.kinds.suggestions import TrackedSuggestion
from mailday.app.decisions import deciding
from mailday.app.mail.modelling import required_model
from mailday.app.queries.suggesting import as_of_now
from mailday.app.workspace import Workspace
from mailday.core.errors import MaildayError


def redraft(workspace: Workspace, tracked: TrackedSuggestion) -> deciding.Outcome:
    from mailday.assistant.llm.redraft import redraft as reword

    suggestion = as_of_now(tracked, workspace.agenda(), workspace.settings)
    if suggestion.kind != "compose_reply" or suggestion.status != "waiting":
        raise MaildayError(f"{suggestion.id} is not a reply that waits", "`mailday suggestions list` shows those")
    mails = workspace.messages().mails(tracked.messages[:1])
    body = reword(
        required_model(workspace),
        suggestion.body,
        "".join(mail.message.text for mail in mails),
        workspace.settings.clock(),
    )
    return deciding.record(
        workspace, "edit", [(tracked, {"body": body, "slots": suggestion.slots})], " (reworded by the model)"
    )
