import ast
import subprocess
import sys
from pathlib import Path
from typing import get_args

import pytest

import mailday
from mailday.core.accounts import KINDS, Account, RemoteError, WriteKind
from mailday.core.errors import MaildayError
from mailday.sources import writes


def test_no_code_outside_sources_tests_for_a_kind_or_imports_one():
    root, found = Path(mailday.__file__).parent, []
    packages = tuple(f"mailday.sources.{kind.module.partition('.')[0]}" for kind in KINDS.values())
    for path in (path for path in root.rglob("*.py") if root / "sources" not in path.parents):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Compare) and "kind" in ast.unparse(node):
                found += [path for one in ast.walk(node) if isinstance(one, ast.Constant) and one.value in KINDS]
            elif isinstance(node, ast.ImportFrom):
                found += [path for one in node.names if f"{node.module}.{one.name}".startswith(packages)]
    assert found == []


def test_a_sync_imports_no_source_until_an_account_needs_it():
    script = "import sys, mailday.cli.accounts, mailday.app.sync.watching; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert {"imapclient", *(f"mailday.sources.{kind.module}" for kind in KINDS.values())}.isdisjoint(loaded)


@pytest.mark.parametrize("name", KINDS)
def test_a_write_that_a_kind_does_not_list_is_refused_before_connecting(name):
    for write in set(get_args(WriteKind)) - set(KINDS[name].writes):
        with pytest.raises(RemoteError, match="cannot hold"):
            writes.writer(Account("work", name, ""), write)


def test_an_account_of_an_unknown_kind_is_explained():
    with pytest.raises(MaildayError, match="Upgrade Mailday"):
        _ = Account("work", "jmap", "").source_kind
