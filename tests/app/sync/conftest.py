import pytest

from tests.sources.dovecot_server import dovecot, relay
from tests.sources.fake_keyring import keyring_in_memory, no_keyring
from tests.sources.radicale_server import radicale, serve

__all__ = ["dovecot", "keyring_in_memory", "no_keyring", "radicale", "relay", "serve"]


@pytest.fixture(autouse=True)
def _never_the_systems_keyring(keyring_in_memory):
    pass


@pytest.fixture
def mail(world, dovecot, relay):
    """An account called `mail`, reached through the relay."""
    world.run("accounts", "add", "mail", *dovecot.options(relay.url))
    relay.commands.clear()
    return dovecot


@pytest.fixture
def calendar(world, radicale):
    """An account called `cal`."""
    world.run(
        "accounts",
        "add",
        "cal",
        "--caldav",
        radicale.url,
        "--user",
        radicale.user,
        "--password-env",
        radicale.password_env,
    )
    return radicale
