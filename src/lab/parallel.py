"""Doing independent pieces of work here, on this machine's cores, or on a Dask cluster."""

import pickle
import time
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import chain, islice
from typing import Any, TypeVar, cast

from lab.errors import LabError

Item = TypeVar("Item")
Result = TypeVar("Result")
CONNECT_SECONDS = 15
PATIENCE = 3  # CPU seconds; starting the workers takes about one
MOST_UNASKED = 8  # a shared server's other cores are left alone
WORKER_BYTES = 5e8
AHEAD = 16  # batches for each worker
_DIED = "A worker process died, which often means that memory ran out. Try fewer --jobs."


@dataclass(frozen=True)
class Workers:
    """`jobs` processes here (-1 for one a core), or the cluster whose `scheduler` is given.

    With `jobs=None`, work starts in this process, and moves to the cores once it proves long.
    """

    jobs: int | None = 1
    scheduler: str | None = None

    def __post_init__(self) -> None:
        if self.jobs is not None and self.jobs < 1 and self.jobs != -1:
            raise LabError(f"jobs must be 1 or more, or -1 for every core, not {self.jobs}.")

    def count(self, bytes_each: float) -> int:
        """How many to use here. Unless a number was given, no more than fit in the free memory."""
        if self.jobs not in (None, -1):
            return cast(int, self.jobs)
        from joblib import cpu_count
        from psutil import virtual_memory

        fitting = min(MOST_UNASKED, int(virtual_memory().available / bytes_each))
        return cpu_count() if self.jobs else max(1, min(cpu_count(), fitting))

    def map(
        self, function: Callable[[Item], Result], items: Iterable[Item], batch: int = 1
    ) -> Iterator[Result]:
        """Results in the items' order, with only a few batches in memory at once.

        Results travel back as values, so the workers need no folder in common with the caller.
        """
        if self.scheduler:
            return _sent(function, items, batch, partial(_on_cluster, address=self.scheduler))
        return self._here(function, iter(items), batch)

    def _here(
        self, function: Callable[[Item], Result], items: Iterator[Item], batch: int
    ) -> Iterator[Result]:
        if self.jobs is None:
            started = time.process_time()
            for item in items:
                yield function(item)
                if time.process_time() - started > PATIENCE:
                    break
            else:
                return
        if (count := self.count(WORKER_BYTES)) == 1:
            yield from map(function, items)
        else:
            yield from _sent(function, items, batch, partial(_on_cores, jobs=count))


def _sent(
    function: Callable[[Item], Result], items: Iterable[Item], batch: int, send: Callable[..., Any]
) -> Iterator[Result]:
    from cloudpickle import dumps

    stream = iter(items)
    batches = iter(lambda: list(islice(stream, batch)), [])
    # Pickled here, so that what cannot be sent fails at once; Dask would hang on it.
    return chain.from_iterable(send(dumps(function), map(dumps, batches)))


# A worker keeps the function, with any data in it, from one batch to the next.
_unpacked = lru_cache(1)(pickle.loads)


def _apply(function: bytes, items: bytes) -> list[Any]:
    return list(map(_unpacked(function), pickle.loads(items)))


def _on_cores(function: bytes, batches: Iterator[bytes], jobs: int) -> Iterator[list[Any]]:
    from joblib import Parallel, delayed

    # Neither costs a result: tasks that Ctrl-C left undone, and a worker that was replaced.
    warnings.filterwarnings("ignore", r"\d+ tasks |A worker stopped", module="joblib")
    pool = Parallel(jobs, return_as="generator", batch_size=1)
    try:
        with pool:
            for first in batches:  # in rounds, or results would pile up before a slow reader
                parts = chain([first], islice(batches, AHEAD * jobs - 1))
                yield from pool(delayed(_apply)(function, part) for part in parts)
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
