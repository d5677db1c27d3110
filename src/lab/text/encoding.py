"""Turning texts into vectors with a frozen pretrained encoder, such as BERT.

Each vector is worked out once, and kept in an SQLite file for its encoder. That cache holds digests
of the texts, and not the texts. PyTorch is imported only when a vector is missing from it.
"""

import hashlib
import logging
import sqlite3
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from lab import paths
from lab.errors import LabError
from lab.progress import progress
from lab.text.normalise import canonical, squeeze
from lab.text.pretrained import Pretrained

if TYPE_CHECKING:
    from transformers import PreTrainedModel, PreTrainedTokenizerBase

MAX_TOKENS = 128  # a text's opening says what it is about, and the cost grows with its length
# A text is cut twice before it is tokenised: once before it is normalised, and once after.
MAX_RAW_CHARACTERS = 2000
MAX_CHARACTERS = 6 * MAX_TOKENS
BATCH_SIZE = 32  # texts that go through the network at once

CACHE_VERSION = 1  # of the cache's format, and of how a vector is made
_CACHE_DTYPE = "<f4"  # little-endian float32, whatever the machine
_CACHE_TIMEOUT = 60  # seconds to wait while another process writes

# From one text's states, of shape (n_tokens, width), to its vector.
_POOL: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "mean": lambda states: states.mean(axis=0),
    "max": lambda states: states.max(axis=0),
    "cls": lambda states: states[0],
    "lasttoken": lambda states: states[-1],
}
_GPU_ERRORS = (
    RuntimeError,
    AssertionError,
)  # it is full, too old, or lacks a driver or an operation

log = logging.getLogger("lab")


@dataclass(frozen=True, eq=False)
class TextEmbedder:
    """A function from texts to vectors. A vector is the tokens' last hidden states, pooled.

    `source` identifies the encoder, and `folder` holds its files. `pretrained.locate` gives both.
    """

    source: Pretrained
    folder: Path

    def __call__(self, texts: Sequence[str]) -> np.ndarray:
        """Return the texts' vectors, with shape (n_texts, width)."""
        openings = [_opening(text) for text in texts]
        keys = [hashlib.sha256(opening.encode(errors="replace")).digest() for opening in openings]
        pooling = "" if self.source.pooling == "mean" else f"-{self.source.pooling}"
        path = paths.vector_folder() / f"{self.source.digest[:32]}{pooling}-{CACHE_VERSION}.sqlite"
        try:
            vectors = self._read_or_encode(dict(zip(keys, openings, strict=True)), path)
        except (sqlite3.Error, OSError) as error:
            raise LabError(
                f"The cache of vectors, {path}, cannot be used ({error}). "
                "Delete it, or set LAB_VECTORS to another folder."
            ) from error
        return np.array([np.frombuffer(vectors[key], _CACHE_DTYPE) for key in keys])

    def __reduce__(self) -> tuple[type["TextEmbedder"], tuple[Pretrained, Path]]:
        return TextEmbedder, (self.source, self.folder)  # pickled without the loaded network

    def _read_or_encode(self, texts: Mapping[bytes, str], cache_path: Path) -> dict[bytes, bytes]:
        """Return each text's vector as bytes, by its key. Those not in the cache are added."""
        cache_path.parent.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(cache_path, timeout=_CACHE_TIMEOUT)) as cache:
            cache.execute("CREATE TABLE IF NOT EXISTS vectors (key BLOB PRIMARY KEY, vector)")
            vectors: dict[bytes, bytes] = {}
            for key in texts:
                rows = cache.execute("SELECT * FROM vectors WHERE key = ?", [key]).fetchall()
                vectors.update(rows)

            missing = {key: text for key, text in texts.items() if key not in vectors}
            for batch in self._encode_in_batches(missing):
                with cache:  # each batch is committed, so an interrupted run loses little
                    cache.executemany("REPLACE INTO vectors VALUES (?, ?)", batch.items())
                vectors.update(batch)
        return vectors

    def _encode_in_batches(self, texts: Mapping[bytes, str]) -> Iterator[dict[bytes, bytes]]:
        """Yield the vectors of a batch of texts at a time, as bytes, by the texts' keys."""
        # Texts of like length go together, so that little of a batch is padding.
        shortest_first = sorted(texts, key=lambda key: len(texts[key]))
        remaining_keys = iter(progress(shortest_first, "Encoding"))
        while keys := list(islice(remaining_keys, BATCH_SIZE)):
            vectors = self._encode([texts[key] for key in keys]).astype(_CACHE_DTYPE)
            yield {key: bytes(vector) for key, vector in zip(keys, vectors, strict=True)}

    def _encode(self, texts: list[str]) -> np.ndarray:
        """Run one batch through the network, and return vectors of shape (n_texts, width)."""
        try:
            tokenizer, network = self._loaded
            # Chinese BERTs know only small letters, yet their tokenisers may keep capitals.
            if tokenizer.unk_token in tokenizer.tokenize("A"):
                texts = [text.lower() for text in texts]
            max_length = min(MAX_TOKENS, tokenizer.model_max_length)
            tokens = tokenizer(
                texts, padding=True, truncation=True, max_length=max_length, return_tensors="pt"
            )
            states = _last_states(network, tokens)
        except Exception as error:  # anything may be in the folder
            cause = str(error).strip().partition("\n")[0]
            raise LabError(f"{self.source.name} cannot be used as an encoder: {cause}") from error

        is_token = tokens["attention_mask"].numpy().astype(bool)  # and not padding
        return _pooled(states, is_token, self.source.pooling)

    @cached_property
    def _loaded(self) -> tuple["PreTrainedTokenizerBase", "PreTrainedModel"]:
        """The tokeniser and the network, which is on a GPU if there is one."""
        import torch
        from transformers import AutoModel, AutoTokenizer
        from transformers import logging as their_log

        their_log.set_verbosity_error()  # it lists the pretraining head's weights, which we omit
        their_log.disable_progress_bar()
        safe_options = {"trust_remote_code": False, "local_files_only": True}
        tokenizer = AutoTokenizer.from_pretrained(self.folder, **safe_options)
        network, report = AutoModel.from_pretrained(
            self.folder, dtype=torch.float32, output_loading_info=True, **safe_options
        )

        # The pooler's weights may be missing, as its output is not used.
        missing_weights = sorted(key for key in report["missing_keys"] if "pooler" not in key)
        if missing_weights:
            raise ValueError(f"its weights lack {missing_weights[0]}")
        if len(tokenizer) <= len(tokenizer.all_special_tokens):
            raise ValueError("it has no vocabulary")

        device = torch.accelerator.current_accelerator(check_available=True) or "cpu"
        try:
            network.to(device)
        except _GPU_ERRORS as error:
            _move_to_cpu(network, error)
        return tokenizer, network.eval()


def _last_states(network: "PreTrainedModel", tokens: Mapping[str, Any]) -> np.ndarray:
    """Return the last hidden states, with shape (n_texts, n_tokens, width)."""
    import torch

    try:
        with torch.inference_mode():
            inputs = {name: tensor.to(network.device) for name, tensor in tokens.items()}
            return network(**inputs).last_hidden_state.cpu().numpy()
    except _GPU_ERRORS as error:
        if network.device.type == "cpu":
            raise
        _move_to_cpu(network, error)
    return _last_states(network, tokens)


def _move_to_cpu(network: "PreTrainedModel", error: Exception) -> None:
    cause = str(error).strip().partition("\n")[0]
    log.warning("The GPU failed (%s), so the encoder runs on the CPU.", cause)
    network.to("cpu")


def _pooled(states: np.ndarray, is_token: np.ndarray, pooling: str) -> np.ndarray:
    """Make one vector of each text's states. `is_token` has the shape (n_texts, n_tokens)."""
    vectors = np.zeros((len(states), states.shape[-1]), states.dtype)
    for row, (text_states, keep) in enumerate(zip(states, is_token, strict=True)):
        if keep.any():
            vectors[row] = _POOL[pooling](text_states[keep])
    return vectors


def _opening(text: str) -> str:
    """Return the start of a text, normalised. Texts with the same opening share a vector."""
    normalised = squeeze(canonical(text[:MAX_RAW_CHARACTERS]))
    return normalised[:MAX_CHARACTERS]
