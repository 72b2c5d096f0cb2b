"""Verified, bounded HTTP and TLS."""
