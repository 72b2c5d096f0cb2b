"""Mail through IMAP."""
