"""Put uv into a folder with nothing but the standard library: some systems ship Python without pip or venv."""

import hashlib
import io
import platform
import shutil
import subprocess
import sys
import tempfile
import tomllib
import urllib.request
import zipfile
from pathlib import Path

LOCK = Path(__file__).parent.parent / "uv.lock"


def with_pip(folder: Path) -> bool:
    """pip comes first because it knows the user's index, proxy and certificates."""
    with tempfile.TemporaryDirectory() as scratch:
        command = [sys.executable, "-m", "pip", "install", "--quiet", "--target", scratch, "uv"]
        if subprocess.run(command, capture_output=True, check=False).returncode:
            return False
        shutil.copy(Path(scratch, "bin", "uv"), folder / "uv")
    return True


def from_wheel(folder: Path) -> None:
    """The wheel that the lock file names for this machine."""
    system = "macosx" if sys.platform == "darwin" else "manylinux" if platform.libc_ver()[0] else "musllinux"
    package = next(p for p in tomllib.loads(LOCK.read_text(encoding="utf-8"))["package"] if p["name"] == "uv")
    fitting = [w for w in package["wheels"] if system in w["url"] and w["url"].endswith(f"_{platform.machine()}.whl")]
    if not fitting:
        sys.exit("There is no build of uv for this machine. Install uv yourself, then run make again.")
    with urllib.request.urlopen(fitting[0]["url"], timeout=120) as response:
        data = response.read()
    if f"sha256:{hashlib.sha256(data).hexdigest()}" != fitting[0]["hash"]:
        sys.exit("The download of uv is damaged. Run make again.")
    wheel = zipfile.ZipFile(io.BytesIO(data))
    (folder / "uv").write_bytes(wheel.read(next(name for name in wheel.namelist() if name.endswith("/scripts/uv"))))
    (folder / "uv").chmod(0o755)


if __name__ == "__main__":
    target = Path(sys.argv[1])
    target.mkdir(parents=True, exist_ok=True)
    print(f"Fetching uv into {target}")
    if not with_pip(target):
        from_wheel(target)
