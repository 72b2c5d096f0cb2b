import os

import pytest
from hypothesis import settings

from tests.world import World

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")

for name in [name for name in os.environ if name.startswith("MAILDAY_") or name.endswith("_COLOR")]:
    del os.environ[name]


@pytest.fixture
def world(tmp_path):
    return World(tmp_path)
