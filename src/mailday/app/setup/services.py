"""Service files that keep `mailday watch` running."""

import os
import plistlib
import sys
from collections.abc import Mapping
from pathlib import Path

from mailday.core.settings import OPTIONS, Settings, written_form

_SYSTEMD = """# Save as ~/.config/systemd/user/mailday.service, then: systemctl --user enable --now mailday
# A password variable goes in ~/.config/mailday/watch.env, readable by you alone.
[Unit]
Description=Mailday

[Service]
ExecStart={command}
{environment}EnvironmentFile=-%h/.config/mailday/watch.env
Restart=on-failure
RestartSec=60

[Install]
WantedBy=default.target
"""


def _quoted(word: str) -> str:
    return '"' + word.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n").replace("%", "%%") + '"'


def unit(system: str, given: Mapping[str, object], settings: Settings) -> bytes:
    """It carries the settings of this invocation that are not in config.toml, and no secret."""
    values = {
        name: getattr(settings, name)
        for name in OPTIONS
        if name != "now" and (name in given or os.environ.get(f"MAILDAY_{name.upper()}"))
    }
    environment = {
        f"MAILDAY_{name.upper()}": str(value.resolve() if isinstance(value, Path) else written_form(name, value))
        for name, value in values.items()
    }
    command = [sys.executable, "-m", "mailday", "watch"]
    if system == "launchd":
        job = {"Label": "mailday", "ProgramArguments": command, "RunAtLoad": True, "KeepAlive": True}
        return plistlib.dumps(job | {"ThrottleInterval": 60, "EnvironmentVariables": environment})
    lines = "".join(f"Environment={_quoted(f'{name}={value}')}\n" for name, value in environment.items())
    return _SYSTEMD.format(command=" ".join(map(_quoted, command)).replace("$", "$$"), environment=lines).encode()
