"""Bytes to messages: mail files, MIME, HTML, quoted history and forwards."""
