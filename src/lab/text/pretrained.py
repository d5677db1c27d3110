"""Finding a pretrained encoder's files: in a folder, in the hub's local cache, or on the hub."""

import hashlib
from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from lab.errors import LabError

# No pattern matches code, so none is ever fetched.
_SETTINGS = ["config.json", "tokenizer*.json", "*tokens*.json", "vocab.*", "merges.txt", "*.model"]
_WEIGHTS = ["model*.safetensors*", "pytorch_model*.bin*"]  # the first that the encoder has


@dataclass(frozen=True)
class Pretrained:
    """`revision` is the hub's commit, and empty for a folder. `digest` covers the files' contents,
    so it is the same wherever they came from."""

    name: str
    revision: str
    digest: str

    def __str__(self) -> str:
        return f"{self.name}@{self.revision}" if self.revision else self.name


def _files(folder: Path) -> list[Path]:
    """Empty unless there are both settings and weights."""
    weights = next(filter(None, (list(folder.glob(pattern)) for pattern in _WEIGHTS)), [])
    settings = {path for pattern in _SETTINGS for path in folder.glob(pattern)}
    return sorted([*settings, *weights]) if weights and folder / "config.json" in settings else []


def _from_hub(name: str, download: bool) -> Path:
    from huggingface_hub import snapshot_download

    repository, _, revision = name.partition("@")
    cause = "it has no config.json and weights"
    for offline in (True, False)[: 1 + download]:
        for weights in _WEIGHTS:
            options = {"revision": revision or None, "allow_patterns": [*_SETTINGS, weights]}
            try:
                folder = Path(snapshot_download(repository, local_files_only=offline, **options))
            except Exception as error:  # the hub and its HTTP client each have several kinds
                cause = type(error).__name__
                continue
            if _files(folder):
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
def _digest(files: tuple[tuple[Path, int], ...]) -> str:
    whole = hashlib.sha256()
    for path, _changed in files:
        with path.open("rb") as file:
            whole.update(hashlib.file_digest(file, "sha256").digest())
    return whole.hexdigest()


def locate(name: str | Path, download: bool) -> tuple[Pretrained, Path]:
    """`name` is a folder, or a hub name with perhaps `@revision`. What is here is not fetched."""
    if not all(map(find_spec, ("torch", "transformers"))):
        raise LabError('An encoder needs PyTorch: run pip install ".[encoder]" in the checkout.')
    if (folder := Path(name).expanduser()).exists():
        name, revision = str(folder := folder.resolve()), ""
    else:
        folder = _from_hub(str(name), download)
        name, revision = str(name).partition("@")[0], folder.name
    if not (files := _files(folder)):
        raise LabError(f"{name} is not an encoder's folder: it needs config.json and the weights.")
    digest = _digest(tuple((path, path.stat().st_mtime_ns) for path in files))
    return Pretrained(name, revision, digest), folder


def fetch(name: str) -> None:
    """So that an encoder that cannot be had stops a run before any work."""
    locate(name, download=True)
