"""Writing a file so that it appears whole or not at all."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from uuid import uuid4

SCRATCH = ".lab-part"


@contextmanager
def whole_file(path: Path) -> Iterator[Path]:
    """Yield a scratch path that becomes `path` only if the block ends well."""
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".{uuid4().hex[:8]}{SCRATCH}{path.suffix}")
    try:
        yield scratch
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)


def file_digest(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


def has_marker(path: Path, marker: str) -> bool:
    """Whether a page begins with the mark by which `lab` knows its own."""
    return path.is_file() and marker.encode() in path.read_bytes()[:500]
