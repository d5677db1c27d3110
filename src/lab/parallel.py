"""Doing independent pieces of work here, on this machine's cores, or on a Dask cluster."""

import os
import pickle
import time
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, CancelledError
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import chain, islice
from threading import Thread
from typing import TYPE_CHECKING, Any, TypeVar

from lab.errors import LabError

if TYPE_CHECKING:
    from distributed import Client, Future

Item = TypeVar("Item")
Result = TypeVar("Result")
# Is given a pickled function and pickled batches of items, and gives each batch's results.
Backend = Callable[[bytes, Iterator[bytes]], Iterator[list[Any]]]

EVERY_CORE = -1
SCHEDULER_TIMEOUT_SECONDS = 15
FIRST_WORKER_TIMEOUT_SECONDS = 60
SECONDS_BEFORE_SPREADING = 3  # of CPU time; starting the workers takes about one
MAX_AUTOMATIC_WORKERS = 8  # a shared server's other cores are left alone
WORKER_BYTES = 5e8  # the memory that is allowed for each
BATCHES_AHEAD_PER_WORKER = 16
BATCHES_AHEAD_PER_CLUSTER_THREAD = 2
SECONDS_BETWEEN_LOOKS = 0.5  # that a worker takes at its parent
_DIED = "A worker process died, which often means that memory ran out. Try fewer --jobs."


@dataclass(frozen=True)
class Workers:
    """Who does the work: `jobs` processes here (-1 for one a core), or a `scheduler`'s cluster.

    With `jobs=None`, work starts in this process, and moves to the cores once it proves long.
    """

    jobs: int | None = 1
    scheduler: str | None = None

    def __post_init__(self) -> None:
        if self.jobs is not None and self.jobs < 1 and self.jobs != EVERY_CORE:
            raise LabError(f"jobs must be 1 or more, or -1 for every core, not {self.jobs}.")

    def count(self, bytes_each: float) -> int:
        """How many processes to use here. With `jobs=None`, no more than fit in the free memory."""
        if self.jobs is not None and self.jobs != EVERY_CORE:
            return self.jobs
        from joblib import cpu_count
        from psutil import virtual_memory

        if self.jobs == EVERY_CORE:
            return cpu_count()
        n_fitting = int(virtual_memory().available / bytes_each)
        return max(1, min(cpu_count(), n_fitting, MAX_AUTOMATIC_WORKERS))

    def map(
        self, function: Callable[[Item], Result], items: Iterable[Item], batch: int = 1
    ) -> Iterator[Result]:
        """Apply a function to each item, and give the results in the items' order.

        A worker is sent `batch` items at a time, and only a few batches are in memory at once.
        Results travel back as values, so the workers need no folder in common with the caller.
        """
        if self.scheduler:
            return _map_with(partial(_on_cluster, address=self.scheduler), function, items, batch)
        return self._map_locally(function, iter(items), batch)

    def _map_locally(
        self, function: Callable[[Item], Result], items: Iterator[Item], batch: int
    ) -> Iterator[Result]:
        if self.jobs is None:
            started = time.process_time()
            for item in items:
                yield function(item)
                if time.process_time() - started > SECONDS_BEFORE_SPREADING:
                    break
            else:
                return  # the items ran out first
        count = self.count(WORKER_BYTES)
        if count == 1:
            yield from map(function, items)
        else:
            yield from _map_with(partial(_on_cores, jobs=count), function, items, batch)


def _map_with(
    backend: Backend, function: Callable[[Item], Result], items: Iterable[Item], batch: int
) -> Iterator[Result]:
    from cloudpickle import dumps

    # Pickled here, so that what cannot be sent fails at once; Dask would hang on it.
    pickled_batches = map(dumps, _batched(iter(items), batch))
    return chain.from_iterable(backend(dumps(function), pickled_batches))


def _batched(items: Iterator[Item], size: int) -> Iterator[list[Item]]:
    while batch := list(islice(items, size)):
        yield batch


# A worker keeps the function, with any data in it, from one batch to the next.
_unpickled_function = lru_cache(1)(pickle.loads)


def _apply(function: bytes, batch: bytes) -> list[Any]:
    """What a worker does with one batch."""
    return list(map(_unpickled_function(function), pickle.loads(batch)))


def _end_with_parent(parent_id: int) -> None:
    """Make this worker end when its parent does. A parent that is killed cannot tell it to."""
    import psutil

    def watch() -> None:
        with suppress(psutil.NoSuchProcess):
            parent = psutil.Process(parent_id)
            while parent.is_running() and parent.status() != psutil.STATUS_ZOMBIE:
                time.sleep(SECONDS_BETWEEN_LOOKS)
        os._exit(1)

    Thread(target=watch, daemon=True).start()


def _on_cores(function: bytes, batches: Iterator[bytes], jobs: int) -> Iterator[list[Any]]:
    from joblib import Parallel, delayed

    # Neither costs a result: tasks that Ctrl-C left undone, and a worker that was replaced.
    warnings.filterwarnings("ignore", r"\d+ tasks |A worker stopped", module="joblib")
    round_size = BATCHES_AHEAD_PER_WORKER * jobs
    watching = {"initializer": _end_with_parent, "initargs": (os.getpid(),)}
    try:
        with Parallel(jobs, return_as="generator", batch_size=1, **watching) as pool:
            for first in batches:  # in rounds, or results would pile up before a slow reader
                this_round = chain([first], islice(batches, round_size - 1))
                yield from pool(delayed(_apply)(function, batch) for batch in this_round)
    except BrokenExecutor as error:
        raise LabError(_DIED) from error


def _on_cluster(function: bytes, batches: Iterator[bytes], address: str) -> Iterator[list[Any]]:
    try:
        from distributed import Client, KilledWorker
        from distributed.comm import CommClosedError
    except ImportError:
        raise LabError(
            'A scheduler needs Dask: run pip install ".[cluster]" in the checkout.'
        ) from None
    try:
        client = Client(address, timeout=SCHEDULER_TIMEOUT_SECONDS, set_as_default=False)
        client.wait_for_workers(1, timeout=FIRST_WORKER_TIMEOUT_SECONDS)
    except (OSError, ValueError) as error:
        raise LabError(f"No Dask scheduler with a worker answers at {address}.") from error
    warnings.filterwarnings("ignore", "Sending large graph")
    with client:
        try:
            yield from _submit_in_turn(client, function, batches)
        except KilledWorker as error:
            raise LabError(_DIED) from error
        except Exception as error:  # a lost scheduler shows as any of several kinds
            # A request can break before the client has noticed the loss.
            request_broke = isinstance(error, CancelledError | CommClosedError)
            if client.status == "running" and not request_broke:
                raise
            raise LabError(
                f"The Dask scheduler at {address} stopped answering. Start it, and run this again."
            ) from error


def _submit_in_turn(
    client: "Client", function: bytes, batches: Iterator[bytes]
) -> Iterator[list[Any]]:
    """Yield each batch's results, with only a few batches on the cluster at once."""
    # A task, and not scattered data, so that the scheduler can remake it if its worker dies.
    shared = client.submit(bytes, function, pure=False)
    max_pending = BATCHES_AHEAD_PER_CLUSTER_THREAD * sum(client.nthreads().values())
    pending: deque[Future] = deque()
    for batch in batches:
        pending.append(client.submit(_apply, shared, batch, pure=False))
        if len(pending) > max_pending:
            yield pending.popleft().result()
    while pending:
        yield pending.popleft().result()
