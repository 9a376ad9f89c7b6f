"""Spread independent jobs over the cores. Kernels and NumPy release the GIL, so threads are enough."""

import itertools
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

import numba

Result = TypeVar("Result")


def thread_count() -> int:
    """The cores that this process may use, or the NUMBA_NUM_THREADS environment variable."""
    return numba.config.NUMBA_NUM_THREADS  # type: ignore[attr-defined]


def in_parallel(function: Callable[[Any], Result], jobs: Sequence[Any]) -> list[Result]:
    """The results in the order of the jobs, however many threads there are."""
    workers = min(thread_count(), len(jobs))
    if workers < 2:
        return list(map(function, jobs))
    with ThreadPoolExecutor(workers) as pool:
        return list(pool.map(function, jobs))


def in_two_stages(
    prepare: Callable[[Any], Any], firsts: Sequence[Any], finish: Callable[[Any, Any], Result], seconds: Sequence[Any]
) -> list[Result]:
    """`finish(prepare(first), second)` for every pair, in order, with each of `firsts` prepared once.

    Jobs start in the order given, so one that waits for a preparation waits for a thread that is already at work.
    """
    workers = min(thread_count(), len(firsts) * len(seconds))
    if workers < 2:
        return [finish(ready, second) for ready in map(prepare, firsts) for second in seconds]
    with ThreadPoolExecutor(workers) as pool:
        prepared = [pool.submit(prepare, first) for first in firsts]
        pairs = itertools.product(prepared, seconds)
        return list(pool.map(lambda pair: finish(pair[0].result(), pair[1]), pairs))


def shares_of(length: int, worth_it: bool) -> list[slice]:
    """A slice of `range(length)` for each thread, or one slice if the job is too small to be worth sharing."""
    count = thread_count() if worth_it else 1
    return [slice(length * part // count, length * (part + 1) // count) for part in range(count)]
