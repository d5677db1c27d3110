"""Finding a pretrained encoder's files: in a folder, in the hub's local cache, or on the hub.

The hub is Hugging Face's.
"""

import hashlib
from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from lab.errors import LabError

# Glob patterns of an encoder's files. None matches code, so none is ever fetched.
_SETTINGS_PATTERNS = [
    "config.json",
    "tokenizer*.json",
    "*tokens*.json",
    "vocab.*",
    "merges.txt",
    "*.model",
]
_WEIGHTS_PATTERNS = ["model*.safetensors*", "pytorch_model*.bin*"]  # the first that matches is used


@dataclass(frozen=True)
class Pretrained:
    """What identifies an encoder. A model file stores these fields, and not the encoder."""

    name: str  # its name on the hub, or its folder's path
    revision: str  # the hub's commit. It is empty for a folder
    digest: str  # of the files' contents, so it is the same wherever they came from

    def __str__(self) -> str:
        return f"{self.name}@{self.revision}" if self.revision else self.name


def locate(name: str | Path, download: bool) -> tuple[Pretrained, Path]:
    """Find an encoder, and return what identifies it and the folder that holds its files.

    `name` is a folder, or a name on the hub with perhaps `@revision`. The hub is asked only if
    `download` is true, and the encoder is not on this machine.
    """
    if not (find_spec("torch") and find_spec("transformers")):
        raise LabError('An encoder needs PyTorch: run pip install ".[encoder]" in the checkout.')

    folder = Path(name).expanduser()
    if folder.exists():
        folder = folder.resolve()
        name = str(folder)
        revision = ""
    else:
        folder = _hub_folder(str(name), download)
        name = str(name).partition("@")[0]
        revision = folder.name  # the hub's cache names each snapshot after its commit

    files = _encoder_files(folder)
    if not files:
        raise LabError(f"{name} is not an encoder's folder: it needs config.json and the weights.")
    files_and_times = tuple((path, path.stat().st_mtime_ns) for path in files)
    return Pretrained(name, revision, _digest(files_and_times)), folder


def fetch(name: str) -> None:
    """Download an encoder if need be, so that one that cannot be had stops a run at its start."""
    locate(name, download=True)


def _encoder_files(folder: Path) -> list[Path]:
    """Return the folder's files of settings and weights, or none if either kind is lacking."""
    settings = {path for pattern in _SETTINGS_PATTERNS for path in folder.glob(pattern)}
    if folder / "config.json" not in settings:
        return []
    for pattern in _WEIGHTS_PATTERNS:
        weights = list(folder.glob(pattern))
        if weights:
            return sorted([*settings, *weights])
    return []


def _hub_folder(name: str, download: bool) -> Path:
    """Return an encoder's folder in the hub's local cache, downloading it if needed and allowed."""
    from huggingface_hub import snapshot_download

    repository, _, revision = name.partition("@")
    cause = "it has no config.json and weights"
    offline_attempts = [True, False] if download else [True]
    for is_offline in offline_attempts:
        for weights_pattern in _WEIGHTS_PATTERNS:
            try:
                snapshot = snapshot_download(
                    repository,
                    revision=revision or None,
                    allow_patterns=[*_SETTINGS_PATTERNS, weights_pattern],
                    local_files_only=is_offline,
                )
            except Exception as error:  # the hub and its HTTP client each have several kinds
                cause = type(error).__name__
                continue
            folder = Path(snapshot)
            if _encoder_files(folder):
                return folder

    if not download:
        raise LabError(
            f"The encoder {name} is not on this machine. Give lab classify --encoder its folder, "
            f"or its name on the hub to download it."
        )
    raise LabError(
        f"The encoder {name} is not a folder, and could not be had from the hub ({cause}). Check "
        "its name. If huggingface.co is out of reach, set HF_ENDPOINT to a mirror."
    )


@cache
def _digest(files_and_times: tuple[tuple[Path, int], ...]) -> str:
    """Return one digest of the files' contents.

    The times of their last changes serve only as the cache's key, so that an edit is noticed.
    """
    digest = hashlib.sha256()
    for path, _ in files_and_times:
        with path.open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()
