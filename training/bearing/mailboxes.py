"""The labelled mailboxes, each imported into a home of its own and folded from nothing."""

import json
import tempfile
from collections.abc import Iterator
from contextlib import closing
from datetime import date, timedelta
from functools import cache
from pathlib import Path
from typing import Any

from mailday.app.sync.importing import Import
from mailday.app.workspace import Workspace
from mailday.core.settings import load_settings
from training.labelling.pool import read_pool
from training.reader.corpus import LABELS

Box = dict[str, Any]

# For the final score only.
HELD_OUT = frozenset({"crandell-s", "hayslett-r", "rapp-b", "zipper-a", "builder", "founder", "organiser"})


def boxes() -> Iterator[Box]:
    for path in sorted(LABELS.glob("mornings/*.jsonl")):
        if path.stem not in HELD_OUT:
            yield json.loads(path.read_text(encoding="utf-8")) | {"is_real": not path.with_suffix(".mbox").exists()}


def _workspace(box: Box, home: Path, encoder: str, day: date) -> Workspace:
    given = {"home": home, "now": f"{day}T00:00", "tz": box["zone"], "me": ",".join(box["me"]), "encoder": encoder}
    return Workspace(load_settings(given, {})[0])


@cache
def _real_mail(pool: Path) -> dict[str, bytes]:
    return {message.id: message.raw for message in read_pool(pool)}


def fold(box: Box, pool: Path, homes: Path, encoder: str) -> None:
    """Runs every step once. The mail is read only if its home is not there yet."""
    home = homes / encoder / box["name"]
    if not home.exists():
        first = date.fromisoformat(box["first"])
        with tempfile.TemporaryDirectory() as files, closing(_workspace(box, home, encoder, first)) as workspace:
            for number, name in enumerate(box["email_ids"] if box["is_real"] else ()):
                Path(files, f"{number}.eml").write_bytes(_real_mail(pool)[name])
            Import(workspace).paths([Path(files) if box["is_real"] else LABELS / "mornings" / f"{box['name']}.mbox"])
    with closing(_workspace(box, home, encoder, date.fromisoformat(box["last"]) + timedelta(2))) as workspace:
        with workspace.database().writing():
            workspace.database().set_meta("fold", "")
        workspace.refresh()
