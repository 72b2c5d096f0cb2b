"""Passwords, tokens and OAuth."""
