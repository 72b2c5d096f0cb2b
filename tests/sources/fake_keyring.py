"""Keyrings that never touch the system's. Import a fixture by name into a test module or a conftest."""

import keyring
import keyring.backend
import keyring.backends.fail
import keyring.errors
import pytest


class MemoryKeyring(keyring.backend.KeyringBackend):
    """As strict as Windows' about the length of an entry."""

    priority = 1
    viable = False  # never chosen by the library's own search

    def __init__(self):
        super().__init__()
        self.entries = {}
        self.locked = False
        self.writes_left = float("inf")

    def get_password(self, service, username):
        if self.locked:
            raise keyring.errors.KeyringLocked
        return self.entries.get((service, username))

    def set_password(self, service, username, password):
        self.writes_left -= 1
        if self.locked or self.writes_left < 0 or len(password.encode("utf-16-le")) > 2560:
            raise OSError(f"cannot store {password}")
        self.entries[service, username] = password

    def delete_password(self, service, username):
        if self.entries.pop((service, username), None) is None:
            raise keyring.errors.PasswordDeleteError


def _use(backend, monkeypatch):
    # `set_keyring` could only be undone by first looking for the system's.
    monkeypatch.setattr("keyring.core._keyring_backend", backend)
    monkeypatch.setattr("mailday.sources.signin.oauth._cache", {})
    return backend


@pytest.fixture
def keyring_in_memory(monkeypatch):
    return _use(MemoryKeyring(), monkeypatch)


@pytest.fixture
def no_keyring(monkeypatch):
    _use(keyring.backends.fail.Keyring(), monkeypatch)
