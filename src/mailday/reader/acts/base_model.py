"""The pretrained model under the encoder: where it lies, whether it is whole, and fetching it."""

import hashlib
from pathlib import Path

from mailday.core.errors import MaildayError

NAME = "sentence-transformers/all-MiniLM-L6-v2"
REVISION = "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"
WEIGHTS, VOCABULARY = "model.safetensors", "tokenizer.json"
MEGABYTES = 91
CHECKSUMS = {
    WEIGHTS: "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db",
    VOCABULARY: "be50c3628f2bf5bb5e3a7f17b1f74611b2561a3a27eeab05e5aa30f411572037",
}


def cached_folder() -> Path:
    """In the hub's shared cache. Its own look-up takes longer to import than a message takes to read."""
    from huggingface_hub.constants import HF_HUB_CACHE

    return Path(HF_HUB_CACHE, f"models--{NAME.replace('/', '--')}", "snapshots", REVISION)


def faulty_files(folder: Path) -> list[str]:
    """Those that are missing, cut or altered."""
    return [name for name, checksum in CHECKSUMS.items() if _checksum(folder / name) != checksum]


def _checksum(path: Path) -> str:
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError:
        return ""


def may_download() -> bool:
    from huggingface_hub.constants import HF_HUB_OFFLINE

    return not HF_HUB_OFFLINE


def download() -> None:
    """Into the cache, with a progress bar. A file that is not the pinned one is fetched once more, then refused."""
    from huggingface_hub import hf_hub_download

    folder, failure = cached_folder(), None
    for _ in range(2):
        try:
            for name in faulty_files(folder):
                hf_hub_download(NAME, name, revision=REVISION, token=False, force_download=(folder / name).exists())
        except Exception as error:  # the hub passes on whatever its transports raise
            failure = MaildayError(f"{NAME} could not be downloaded ({type(error).__name__})", "Check the network")
    if faulty := faulty_files(folder):
        raise failure or MaildayError(f"The download of {faulty[0]} is cut or altered", "Check any proxy between")
