"""Long work: progress, cancelling, all cores, and seeds that do not depend on any of them."""

import os
import threading
import zlib
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sized
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar, copy_context
from functools import cache

import numpy as np
from threadpoolctl import ThreadpoolController

from softmode.analysis.messages import InputError

type Seed = int | np.random.Generator | None
type Watcher = Callable[
    [float | None, object], None
]  # takes the fraction done and the result so far, or None

_MOST_WORKERS = 16  # each holds its own arrays, so this bounds the memory on a large machine
_ITEMS_AHEAD = 2  # for each worker, so that none is idle while a result is taken
_SEED_RANGE = 2**62

_watcher: ContextVar[Watcher | None] = ContextVar("watcher", default=None)
_in_pool = ContextVar("in_pool", default=False)


class Cancelled(Exception):
    """Raised by a watcher to stop the work that it watches."""


@contextmanager
def watched(watcher: Watcher) -> Iterator[None]:
    """Send the checkpoints of the enclosed work to `watcher`. Any thread may call the watcher."""
    token = _watcher.set(watcher)
    try:
        yield
    finally:
        _watcher.reset(token)


@contextmanager
def quietly() -> Iterator[None]:
    """The enclosed work can be cancelled, but its own progress is not the whole job's."""
    outer = _watcher.get()

    def only_cancel(fraction: float | None, partial: object) -> None:
        if outer is not None:
            outer(None, None)

    with watched(only_cancel):
        yield


def checkpoint(fraction: float | None = None, partial: object = None) -> None:
    """Report progress, and perhaps a result so far. Raises `Cancelled` if the work is no longer wanted."""
    watcher = _watcher.get()
    if watcher is None:
        return
    if _in_pool.get():  # the progress of one item of `parallel` is not that of the whole
        watcher(None, None)
    else:
        watcher(fraction, partial)


def n_cores() -> int:
    return os.process_cpu_count() or 1


class _BlasLimit:
    """BLAS has one setting for the whole process, so the first thread in sets it, and the last out lifts it."""

    lock = threading.Lock()
    n_users = 0
    to_lift = ExitStack()


_loaded_blas = cache(ThreadpoolController)  # looking through the loaded libraries takes milliseconds


def _limit_loaded_blas() -> None:
    _BlasLimit.to_lift.enter_context(_loaded_blas().limit(limits=1, user_api="blas"))


@contextmanager
def serial_blas() -> Iterator[None]:
    """Keep BLAS to one thread. `parallel` splits the work instead, the same way on every machine."""
    with _BlasLimit.lock:
        if _BlasLimit.n_users == 0:
            _limit_loaded_blas()
        _BlasLimit.n_users += 1
    try:
        yield
    finally:
        with _BlasLimit.lock:
            _BlasLimit.n_users -= 1
            if _BlasLimit.n_users == 0:
                _BlasLimit.to_lift.close()


def serial_blas_again() -> None:
    """Take in a BLAS that has been loaded since `serial_blas` looked."""
    _loaded_blas.cache_clear()
    with _BlasLimit.lock:
        if _BlasLimit.n_users > 0:
            _limit_loaded_blas()


def parallel[Item, Result](function: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """`map` on all cores: in order, a few items ahead, with a checkpoint after each.

    `items` may be endless. Inside another `parallel`, it stays on the calling thread.
    """
    n_items = len(items) if isinstance(items, Sized) else None
    needs_no_pool = _in_pool.get() or n_items == 1 or n_cores() == 1
    results = map(function, items) if needs_no_pool else _pooled(function, items)
    for n_done, result in enumerate(results, 1):
        checkpoint(n_done / n_items if n_items else None)
        yield result


def _pooled[Item, Result](function: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    def task(item: Item) -> Result:
        _in_pool.set(True)
        return function(item)

    n_workers = min(n_cores(), _MOST_WORKERS)
    pool = ThreadPoolExecutor(n_workers, "softmode")
    waiting: deque[Future[Result]] = deque()
    try:
        for item in items:
            # In a copy of this context, so that the task has the same watcher and can be cancelled.
            waiting.append(pool.submit(copy_context().run, task, item))
            if len(waiting) > _ITEMS_AHEAD * n_workers:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)


def fixed_seed(rng: Seed) -> int:
    """The API's `rng` as one number, from which `stream` makes every generator."""
    if isinstance(rng, int | np.integer) and rng >= 0:
        return int(rng)
    try:
        generator = np.random.default_rng(rng)
    except TypeError, ValueError:
        raise InputError(
            f"rng must be a whole number of at least 0, a NumPy Generator or None, not {rng!r}."
        ) from None
    return int(generator.integers(_SEED_RANGE))


def stream(seed: int, purpose: str, index: int = 0) -> np.random.Generator:
    """An independent generator for each purpose and batch, so that no step disturbs another."""
    return np.random.default_rng([seed, zlib.crc32(purpose.encode()), index])
