"""Mailday for assistants: an MCP server and a skill."""
