"""Doing independent pieces of work here, on this machine's cores, or on a Dask cluster."""

import pickle
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, islice
from typing import Any, TypeVar

from lab.errors import LabError

Item = TypeVar("Item")
Result = TypeVar("Result")
CONNECT_SECONDS = 15
_DIED = "A worker process died, which often means that memory ran out. Try fewer --jobs."


@dataclass(frozen=True)
class Workers:
    """`jobs` processes here (-1 for one a core), or the cluster whose `scheduler` is given."""

    jobs: int = 1
    scheduler: str | None = None

    def __post_init__(self) -> None:
        if self.jobs < 1 and self.jobs != -1:
            raise LabError(f"jobs must be 1 or more, or -1 for every core, not {self.jobs}.")

    @property
    def serial(self) -> bool:
        return self.jobs == 1 and not self.scheduler

    def map(
        self, function: Callable[[Item], Result], items: Iterable[Item], batch: int = 1
    ) -> Iterator[Result]:
        """Results in the items' order, with only a few batches in memory at once.

        Results travel back as values, so the workers need no folder in common with the caller.
        """
        if self.serial:
            return map(function, items)
        stream = iter(items)
        batches = iter(lambda: list(islice(stream, batch)), [])
        from cloudpickle import dumps

        # Pickled here, so that what cannot be sent fails at once; Dask would hang on it.
        packed, parts = dumps(function), map(dumps, batches)
        if self.scheduler:
            return chain.from_iterable(_on_cluster(packed, parts, self.scheduler))
        return chain.from_iterable(_on_cores(packed, parts, self.jobs))


# A worker keeps the function, with any data in it, from one batch to the next.
_unpacked = lru_cache(1)(pickle.loads)


def _apply(function: bytes, items: bytes) -> list[Any]:
    return list(map(_unpacked(function), pickle.loads(items)))


def _on_cores(function: bytes, batches: Iterator[bytes], jobs: int) -> Iterator[list[Any]]:
    from joblib import Parallel, delayed

    pool = Parallel(jobs, return_as="generator", batch_size=1)
    try:
        yield from pool(delayed(_apply)(function, part) for part in batches)
    except BrokenExecutor as error:
        raise LabError(_DIED) from error


def _on_cluster(function: bytes, batches: Iterator[bytes], address: str) -> Iterator[list[Any]]:
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise LabError(
            'A scheduler needs Dask: run pip install ".[cluster]" in the checkout.'
        ) from None
    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        client.wait_for_workers(1, timeout=4 * CONNECT_SECONDS)
    except (OSError, ValueError) as error:
        raise LabError(f"No Dask scheduler with a worker answers at {address}.") from error
    warnings.filterwarnings("ignore", "Sending large graph")
    with client:
        # A task, and not scattered data, so that the scheduler can remake it if its worker dies.
        shared = client.submit(bytes, function, pure=False)
        window = 2 * sum(client.nthreads().values())
        pending: deque[Any] = deque()
        try:
            for part in batches:
                pending.append(client.submit(_apply, shared, part, pure=False))
                if len(pending) > window:
                    yield pending.popleft().result()
            while pending:
                yield pending.popleft().result()
        except KilledWorker as error:
            raise LabError(_DIED) from error
