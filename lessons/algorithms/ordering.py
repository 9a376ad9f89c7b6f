"""Rank scores, best first."""

import numpy as np

from lessons.algorithms.compiling import kernel
from lessons.vocabulary import Array


@kernel
def pack_keys(scores: Array, mask: int) -> Array:
    """Integers that sort as the scores do, best first, with their last bits given over to the row number."""
    keys = np.empty(len(scores), np.int64)
    for row in range(len(scores)):
        bits = np.float64(0.0 - scores[row]).view(np.int64)
        keys[row] = (bits if bits >= 0 else bits ^ (2**63 - 1)) & ~mask | row
    return keys


@kernel
def unpack_keys(keys: Array, mask: int, scores: Array) -> bool:
    """Turn sorted keys into row numbers, and say whether the bits that were given up made no difference."""
    in_order, previous = True, np.inf
    for k in range(len(keys)):
        keys[k] &= mask
        in_order &= scores[keys[k]] <= previous
        previous = scores[keys[k]]
    return in_order


def best_first(scores: Array) -> Array:
    """The order of falling float64 scores. Equal scores keep their input order.

    NumPy sorts plain integers several times faster than it does a stable argsort, so long lists go that way.
    """
    if len(scores) < 200:
        return (-scores).argsort(kind="stable")
    mask = (1 << len(scores).bit_length()) - 1
    order = pack_keys(scores, mask)
    order.sort()
    return order if unpack_keys(order, mask, scores) else order[(-scores[order]).argsort(kind="stable")]
