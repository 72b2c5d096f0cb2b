"""Message to triage: the user's rules over Mailday's own judgement."""
