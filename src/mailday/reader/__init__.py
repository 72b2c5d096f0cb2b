"""Message to reading: all that can be told from one message alone, whoever the user is."""
