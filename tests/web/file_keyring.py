"""A keyring for a server in another process. Its file is named by TEST_KEYRING."""

import json
import os
from pathlib import Path

import keyring.backend


class FileKeyring(keyring.backend.KeyringBackend):
    priority = 1
    viable = False

    def _entries(self):
        path = Path(os.environ["TEST_KEYRING"])
        return json.loads(path.read_text()) if path.exists() else {}

    def get_password(self, service, username):
        return self._entries().get(username)

    def set_password(self, service, username, password):
        entries = self._entries() | {username: password}
        Path(os.environ["TEST_KEYRING"]).write_text(json.dumps({k: v for k, v in entries.items() if v is not None}))

    def delete_password(self, service, username):
        self.set_password(service, username, None)
