"""Put things in order: scores best first, and items by bucket."""

import numpy as np

from lessons.algorithms.compiling import inlined, kernel
from lessons.vocabulary import Array


@inlined
def outranks(scores: Array, row: int, other: int) -> bool:
    return (scores[row] > scores[other]) | ((scores[row] == scores[other]) & (row < other))


@kernel
def pack_keys(scores: Array, mask: int, keys: Array) -> None:
    """Integers that sort as the scores do, best first, with their last bits given over to the row number."""
    for row in range(len(scores)):
        bits = np.float64(0.0 - scores[row]).view(np.int64)
        keys[row] = (bits if bits >= 0 else bits ^ (2**63 - 1)) & ~mask | row


@kernel
def unpack_keys(keys: Array, mask: int, scores: Array) -> bool:
    """Turn sorted keys into row numbers, swapping those whose scores differ only in the bits that were given up.

    False if there were too many of those to finish.
    """
    close, swaps = False, 0
    for k in range(len(keys) - 1):
        close |= keys[k] | mask == keys[k + 1] | mask
    for last in range(1, len(keys) if close else 0):
        for k in range(last, 0, -1):
            before, after = keys[k - 1], keys[k]
            if before | mask != after | mask or scores[before & mask] >= scores[after & mask] or swaps == len(keys):
                break
            keys[k - 1], keys[k] = after, before
            swaps += 1
    for k in range(len(keys)):
        keys[k] &= mask
    return swaps < len(keys)


def best_first(scores: Array) -> Array:
    """The order of falling float64 scores. Equal scores keep their input order.

    NumPy sorts plain integers several times faster than it does a stable argsort, so long lists go that way.
    """
    if len(scores) < 100:
        return (-scores).argsort(kind="stable")
    mask, order = (1 << len(scores).bit_length()) - 1, np.empty(len(scores), np.int64)
    pack_keys(scores, mask, order)
    order.sort()
    return order if unpack_keys(order, mask, scores) else order[(-scores[order]).argsort(kind="stable")]


@kernel
def bucket_ends(counts: Array) -> None:
    """A counting sort begins by turning the size of each bucket into the place where it ends."""
    total = 0
    for bucket in range(len(counts)):
        total += counts[bucket]
        counts[bucket] = total


@inlined
def next_place(ends: Array, bucket: int) -> int:
    """It then fills each bucket from the back, so that in the end `ends` holds where they start."""
    ends[bucket] -= 1
    return ends[bucket]
