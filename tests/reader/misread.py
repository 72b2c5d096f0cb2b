import pytest


def misread(*case):
    """A case that the shipped weights get wrong. It stays as a goal for the next ones."""
    return pytest.param(*case, marks=pytest.mark.xfail(reason="the reader gets this wrong"))
