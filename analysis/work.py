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
from typing import Any, TypeVar

import numpy as np
from threadpoolctl import ThreadpoolController

Item = TypeVar("Item")
Result = TypeVar("Result")
Seed = int | np.random.Generator | None
Watcher = Callable[[float | None, Any], None]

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
    with watched(lambda fraction, partial: outer(None, None) if outer else None):
        yield


def checkpoint(fraction: float | None = None, partial: Any = None) -> None:
    """Report progress, and perhaps a result so far. Raises `Cancelled` if the work is no longer wanted."""
    if watcher := _watcher.get():
        watcher(*((None, None) if _in_pool.get() else (fraction, partial)))


def n_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class _Blas:
    lock = threading.Lock()
    users = 0
    limits = ExitStack()


_loaded_blas = cache(ThreadpoolController)


@contextmanager
def serial_blas() -> Iterator[None]:
    """Keep BLAS to one thread. `parallel` splits the work instead, the same way on every machine."""
    with _Blas.lock:
        if not _Blas.users:
            _Blas.limits.enter_context(_loaded_blas().limit(limits=1, user_api="blas"))
        _Blas.users += 1
    try:
        yield
    finally:
        with _Blas.lock:
            _Blas.users -= 1
            if not _Blas.users:
                _Blas.limits.close()


def serial_blas_again() -> None:
    """Take in a BLAS that has been loaded since `serial_blas` looked."""
    _loaded_blas.cache_clear()
    with _Blas.lock:
        if _Blas.users:
            _Blas.limits.enter_context(_loaded_blas().limit(limits=1, user_api="blas"))


def parallel(function: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """`map` on all cores: in order, a few items ahead, with a checkpoint after each."""
    total = len(items) if isinstance(items, Sized) else None
    inline = _in_pool.get() or total == 1 or n_cores() == 1
    for done, result in enumerate(map(function, items) if inline else _pooled(function, items), 1):
        checkpoint(done / total if total else None)
        yield result


def _pooled(function: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    def task(item: Item) -> Result:
        _in_pool.set(True)
        return function(item)

    workers = min(n_cores(), 16)
    pool = ThreadPoolExecutor(workers, "softmode")
    waiting: deque[Future[Result]] = deque()
    try:
        for item in items:
            waiting.append(pool.submit(copy_context().run, task, item))
            if len(waiting) > 2 * workers:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)


def fixed_seed(rng: Seed) -> int:
    return int(rng if isinstance(rng, int | np.integer) else np.random.default_rng(rng).integers(2**62))


def stream(seed: int, purpose: str, index: int = 0) -> np.random.Generator:
    """An independent generator for each purpose and batch, so that no step disturbs another."""
    return np.random.default_rng([seed, zlib.crc32(purpose.encode()), index])
