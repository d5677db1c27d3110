"""Texts to vectors, by a frozen pretrained encoder. Each is worked out once, and kept on disk."""

import hashlib
import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

from lab import paths
from lab.errors import LabError
from lab.progress import progress
from lab.text.normalise import canonical
from lab.text.pretrained import Pretrained

TOKENS = 128  # a text's opening says what it is about, and the cost grows with its length
BATCH = 32
VERSION = 1  # of the cache, and of how a vector is made


@dataclass(frozen=True, eq=False)
class Encoding:
    """A text's vector is the mean of its tokens' last hidden states."""

    source: Pretrained
    folder: Path

    def __reduce__(self) -> tuple[Any, ...]:
        return Encoding, (self.source, self.folder)  # without the loaded network

    @cached_property
    def _loaded(self) -> tuple[Any, Any]:
        import torch
        from transformers import AutoModel, AutoTokenizer, logging

        logging.set_verbosity_error()  # it lists the pretraining head's weights, which we leave out
        logging.disable_progress_bar()
        safely: dict[str, Any] = {"trust_remote_code": False, "local_files_only": True}
        tokenizer = AutoTokenizer.from_pretrained(self.folder, **safely)
        network, report = AutoModel.from_pretrained(
            self.folder, dtype=torch.float32, output_loading_info=True, **safely
        )
        if missing := sorted(key for key in report["missing_keys"] if "pooler" not in key):
            raise ValueError(f"its weights lack {missing[0]}")
        if len(tokenizer) <= len(tokenizer.all_special_tokens):
            raise ValueError("it has no vocabulary")
        device = torch.accelerator.current_accelerator(check_available=True) or "cpu"
        return tokenizer, network.to(device).eval()

    def _encode(self, texts: list[str]) -> np.ndarray:
        import torch

        try:
            tokenizer, network = self._loaded
            # Chinese BERTs know only small letters, yet their tokenisers may keep capitals.
            if tokenizer.unk_token in tokenizer.tokenize("A"):
                texts = [text.lower() for text in texts]
            most = min(TOKENS, tokenizer.model_max_length)
            tokens = tokenizer(
                texts, padding=True, truncation=True, max_length=most, return_tensors="pt"
            ).to(network.device)
            with torch.inference_mode():
                states = network(**tokens).last_hidden_state
        except Exception as error:  # anything may be in the folder
            cause = str(error).strip().partition("\n")[0]
            raise LabError(f"{self.source.name} cannot be used as an encoder: {cause}") from error
        real = tokens["attention_mask"].unsqueeze(-1)
        return ((states * real).sum(1) / real.sum(1).clamp(min=1)).cpu().numpy()

    def _batches(self, texts: Mapping[bytes, str]) -> Iterator[dict[bytes, bytes]]:
        """Texts of like length go together, so that little of a batch is padding."""
        keys = iter(progress(sorted(texts, key=lambda key: len(texts[key])), "Encoding"))
        while batch := list(islice(keys, BATCH)):
            vectors = self._encode([texts[key] for key in batch])
            yield dict(zip(batch, map(bytes, vectors.astype("<f4")), strict=True))

    def __call__(self, texts: Sequence[str]) -> np.ndarray:
        """Shape (texts, width). The cache holds digests of the texts, and not the texts."""
        openings = [" ".join(canonical(text[:2000]).split())[: 6 * TOKENS] for text in texts]
        keys = [hashlib.sha256(text.encode(errors="replace")).digest() for text in openings]
        path = paths.vector_folder() / f"{self.source.digest[:32]}-{VERSION}.sqlite"
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            with closing(sqlite3.connect(path, timeout=60)) as cache:
                cache.execute("CREATE TABLE IF NOT EXISTS vectors (key BLOB PRIMARY KEY, vector)")
                ask = "SELECT * FROM vectors WHERE key = ?"
                found = dict(row for key in keys for row in cache.execute(ask, [key]).fetchall())
                new = {k: text for k, text in zip(keys, openings, strict=True) if k not in found}
                for batch in self._batches(new):
                    with cache:  # each batch is committed, so an interrupted run loses little
                        cache.executemany("REPLACE INTO vectors VALUES (?, ?)", batch.items())
                    found |= batch
        except (sqlite3.Error, OSError) as error:
            raise LabError(
                f"The cache of vectors, {path}, cannot be used ({error}). "
                "Delete it, or set LAB_VECTORS to another folder."
            ) from error
        return np.array([np.frombuffer(found[key], "<f4") for key in keys])
