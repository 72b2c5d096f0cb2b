import os
from functools import cache

import pytest
from hypothesis import settings

from mailday.core.errors import MaildayError
from mailday.reader.acts import base_model
from tests.world import World

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")

for name in [name for name in os.environ if name.startswith("MAILDAY_") or name.endswith("_COLOR")]:
    del os.environ[name]
# The built-in model reads, so that no result depends on the network. Tests marked `encoder` get the real one.
os.environ["MAILDAY_ENCODER"] = "off"


@cache
def _download_fault():
    try:
        base_model.download()
    except MaildayError as error:
        return error.cause
    return None


@pytest.fixture(autouse=True)
def _encoder(request, monkeypatch):
    if request.node.get_closest_marker("encoder"):
        if fault := _download_fault():
            (pytest.fail if os.environ.get("REQUIRE_SERVERS") else pytest.skip)(fault)
        monkeypatch.setenv("MAILDAY_ENCODER", "hub")


@pytest.fixture
def world(tmp_path):
    return World(tmp_path)
