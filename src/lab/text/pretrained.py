"""Finding a pretrained encoder's files: in a folder, in the hub's local cache, or on the hub.

The hub is Hugging Face's.
"""

import hashlib
import json
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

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
_POOLING_FILE = "1_Pooling/config.json"  # where a Sentence Transformers model says how it pools

# By Sentence Transformers' names: the tokens' mean or maximum, the first token, or the last.
POOLINGS = ("mean", "max", "cls", "lasttoken")
TIMEOUT = 15.0  # seconds for which the hub may be silent. Its client tries up to six times


@dataclass(frozen=True)
class Pretrained:
    """What identifies an encoder. A model file stores these fields, and not the encoder."""

    name: str  # its name on the hub, or its folder's path
    revision: str  # the hub's commit. It is empty for a folder
    digest: str  # of the files' contents, so it is the same wherever they came from
    pooling: str = "mean"  # how a text's vector is made of its tokens': one of `POOLINGS`

    def __str__(self) -> str:
        return f"{self.name}@{self.revision}" if self.revision else self.name

    def is_same_as(self, other: "Pretrained") -> bool:
        """Whether two encoders have the same files, or are of one commit on the hub.

        The hub's cache is shared, so two machines may hold different files of one commit.
        """
        return self.digest == other.digest or (
            self.revision != "" and self.revision == other.revision
        )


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
    return Pretrained(name, revision, _digest(files_and_times), _pooling(folder)), folder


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


def _pooling(folder: Path) -> str:
    """Return the pooling that a model's own settings name, or else "mean"."""
    path = folder / _POOLING_FILE
    if not path.is_file():
        return "mean"
    try:
        settings = dict(json.loads(path.read_bytes()))
    except (ValueError, TypeError) as error:
        raise LabError(f"{path} is not a JSON object.") from error
    # It has either "pooling_mode": "cls", or flags such as "pooling_mode_cls_token": true.
    flags = [key for key, value in settings.items() if key.startswith("pooling_mode_") and value]
    named = settings.get("pooling_mode") or [flag.split("_")[2] for flag in flags] or "mean"
    modes = [named] if isinstance(named, str) else list(named)
    if len(modes) > 1 or modes[0] not in POOLINGS:
        raise LabError(f"{path} asks for pooling by {' and '.join(modes)}, which lab cannot do.")
    return modes[0]


def _hub_folder(name: str, download: bool) -> Path:
    """Return an encoder's folder in the hub's local cache, downloading it if needed and allowed."""
    cause = "it has no config.json and weights"
    if download:
        if folder := _cached_snapshot(name, [*_SETTINGS_PATTERNS, _POOLING_FILE]):
            return folder
        try:
            if folder := _downloaded_snapshot(name):
                return folder
        except Exception as error:  # the hub and its HTTP client each have several kinds
            cause = type(error.__cause__ or error).__name__
    if folder := _cached_snapshot(name, []):
        return folder

    if not download:
        raise LabError(
            f"The encoder {name} is not on this machine. Give lab classify --encoder its folder, "
            f"or its name on the hub to download it."
        )
    raise LabError(
        f"The encoder {name} is not a folder, and could not be had from the hub ({cause}). Check "
        "its name, and try again. If huggingface.co is out of reach, set HF_ENDPOINT to a mirror."
    )


def _snapshot(name: str, patterns: list[str], is_offline: bool) -> Path | None:
    """Return the cache's folder with these of an encoder's files, if that is enough to load it."""
    from huggingface_hub import snapshot_download

    repository, _, revision = name.partition("@")
    snapshot = snapshot_download(
        repository, revision=revision or None, allow_patterns=patterns, local_files_only=is_offline
    )
    return Path(snapshot) if _encoder_files(Path(snapshot)) else None


def _cached_snapshot(name: str, other_files: list[str]) -> Path | None:
    """Return an encoder's folder in the cache, unless that is known to lack the `other_files`."""
    with suppress(OSError, ValueError):  # it is not there, or that is no name
        return _snapshot(name, ["config.json", *other_files], is_offline=True)
    return None


def _downloaded_snapshot(name: str) -> Path | None:
    with _reaching_the_hub():
        for weights_pattern in _WEIGHTS_PATTERNS:
            patterns = [*_SETTINGS_PATTERNS, _POOLING_FILE, weights_pattern]
            if folder := _snapshot(name, patterns, is_offline=False):
                return folder
    return None


@contextmanager
def _reaching_the_hub() -> Iterator[None]:
    """For the length of the block, give every request a timeout, and keep to a named mirror."""
    from huggingface_hub import constants, get_session

    def limit_silence(request: Any) -> None:
        limits = request.extensions.get("timeout", {})
        request.extensions["timeout"] = {stage: limits[stage] or TIMEOUT for stage in limits}

    hooks = get_session().event_hooks["request"]
    was_xet_disabled = constants.HF_HUB_DISABLE_XET
    hooks.append(limit_silence)
    if os.environ.get("HF_ENDPOINT"):  # Xet would take the weights from the hub's own storage
        constants.HF_HUB_DISABLE_XET = True
    try:
        yield
    finally:
        hooks.remove(limit_silence)
        constants.HF_HUB_DISABLE_XET = was_xet_disabled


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
