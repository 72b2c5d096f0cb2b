"""How a message bears on what is open, as learned from labelled mailboxes by `training/bearing/`."""
