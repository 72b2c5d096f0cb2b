"""Service files that keep Mailday running, and installing one for the web page."""

import os
import plistlib
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from mailday.core.errors import MaildayError
from mailday.core.settings import OPTIONS, Settings, written_form
from mailday.core.textfiles import write_private

_WEB = "mailday-web"
_BY_HAND = "# Save as ~/.config/systemd/user/mailday.service, then: systemctl --user enable --now mailday\n"
_SYSTEMD = """# A password variable goes in ~/.config/mailday/watch.env, readable by you alone.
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


def _environment(given: Mapping[str, object], settings: Settings) -> dict[str, str]:
    """The settings of this invocation that are not in config.toml, and no secret. A password command needs PATH."""
    values = {
        name: getattr(settings, name)
        for name in OPTIONS
        if name != "now" and (name in given or os.environ.get(f"MAILDAY_{name.upper()}"))
    }
    return {"PATH": os.environ.get("PATH", os.defpath)} | {
        f"MAILDAY_{name.upper()}": str(value.resolve() if isinstance(value, Path) else written_form(name, value))
        for name, value in values.items()
    }


def _launchd(label: str, command: list[str], environment: dict[str, str]) -> bytes:
    job = {"Label": label, "ProgramArguments": command, "RunAtLoad": True, "KeepAlive": True, "ThrottleInterval": 60}
    log = str(Path.home() / "Library" / "Logs" / f"{label}.log")
    # The page prints its link, which is a secret.
    logs = {"StandardErrorPath": log} | ({} if "web" in command else {"StandardOutPath": log})
    return plistlib.dumps(job | logs | {"EnvironmentVariables": environment})


def _systemd(command: list[str], environment: dict[str, str]) -> str:
    lines = "".join(f"Environment={_quoted(f'{name}={value}')}\n" for name, value in environment.items())
    lines += "StandardOutput=null\nStandardError=journal\n" * ("web" in command)
    return _SYSTEMD.format(command=" ".join(map(_quoted, command)).replace("$", "$$"), environment=lines)


def unit(system: str, given: Mapping[str, object], settings: Settings) -> bytes:
    """For `mailday watch`."""
    command, environment = [sys.executable, "-m", "mailday", "watch"], _environment(given, settings)
    if system == "launchd":
        return _launchd("mailday", command, environment)
    return (_BY_HAND + _systemd(command, environment)).encode()


class _Service(NamedTuple):
    path: Path
    text: bytes
    start: list[list[str]]
    stop: list[str]


def _web_service(environment: dict[str, str], arguments: list[str], platform: str) -> _Service:
    command = [sys.executable, "-m", "mailday", "web", "--no-browser", *arguments]
    if platform == "darwin":
        path = Path.home() / "Library" / "LaunchAgents" / f"{_WEB}.plist"
        start, stop = (["launchctl", verb, "-w", str(path)] for verb in ("load", "unload"))
        return _Service(path, _launchd(_WEB, command, environment), [start], stop)
    if platform == "win32":
        path = Path(os.environ["APPDATA"], "Microsoft", "Windows", "Start Menu", "Programs", "Startup", f"{_WEB}.cmd")
        lines = ["@echo off", "chcp 65001 >nul", *(f'set "{name}={value}"' for name, value in environment.items())]
        lines.append(f'start "Mailday" /min {subprocess.list2cmdline(command)}')
        return _Service(path, "\r\n".join(lines).replace("%", "%%").encode(), [], [])
    path = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config", "systemd", "user", f"{_WEB}.service")
    control = ["systemctl", "--user"]
    steps = [[*control, "daemon-reload"], [*control, "enable", _WEB], [*control, "restart", _WEB]]
    return _Service(path, _systemd(command, environment).encode(), steps, [*control, "disable", "--now", _WEB])


def _fault_of(command: list[str]) -> str:
    try:
        done = subprocess.run(command, capture_output=True, text=True, timeout=60, check=False)
    except (OSError, subprocess.TimeoutExpired):
        return f"`{command[0]}` cannot be run"
    return f"`{' '.join(command)}` failed: {done.stderr.strip()}" * bool(done.returncode)


def install_web(given: Mapping[str, object], settings: Settings, port: int, platform: str = sys.platform) -> Path:
    """It starts at each login and, but on Windows, now."""
    service = _web_service(_environment(given, settings), ["--port", str(port)] * bool(port), platform)
    if platform == "darwin" and service.path.exists():
        _fault_of(service.stop)
    write_private(service.path, service.text)
    for command in service.start:
        if fault := _fault_of(command):
            service.path.unlink()
            raise MaildayError(f"The service was not installed: {fault}", "Start `mailday web` at login in another way")
    return service.path


def uninstall_web(platform: str = sys.platform) -> Path:
    service = _web_service({}, [], platform)
    if not service.path.exists():
        raise MaildayError("The service is not installed", "Nothing was changed")
    fault = _fault_of(service.stop) if service.stop else ""
    service.path.unlink()
    if fault:
        raise MaildayError(f"The service was removed, but {fault}", "It ends when you log out")
    return service.path
