from tests.sources.delta_source import delta_server
from tests.sources.dovecot_server import dovecot
from tests.sources.fake_keyring import keyring_in_memory, no_keyring
from tests.sources.radicale_server import radicale, serve

__all__ = ["delta_server", "dovecot", "keyring_in_memory", "no_keyring", "radicale", "serve"]
