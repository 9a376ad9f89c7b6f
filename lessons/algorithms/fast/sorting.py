"""Put things in order: scores best first, keys by their bits, and items by bucket.

NumPy's own sort is several times slower on some processors than on others, so the hot ones are radix sorts (notebook 16).
"""

import numpy as np

from lessons.algorithms.fast.compiling import inlined, kernel
from lessons.algorithms.fast.threads import in_parallel
from lessons.vocabulary import Array

LEAST_TO_PACK = 48  # a shorter list is quicker by a stable argsort
MOST_FOR_NARROW_DIGITS = 128  # keys
LEAST_FOR_WIDE_DIGITS = 3000
MOST_IN_CACHE = 2_000_000  # keys
TOP_DIGIT = 11  # bits: a float32's exponent and three more
ROW_BITS = 2**32 - 1  # the low half of a key
ONE = np.uint64(1)  # with a plain 1, Numba would take an unsigned index for a float


@kernel
def outranks(score: float, row: int, other_score: float, other_row: int) -> bool:
    """The higher score ranks first, and of equal scores the earlier row."""
    return (score > other_score) | ((score == other_score) & (row < other_row))


@kernel
def deal(keys: Array, target: Array, shift: int, width: int) -> Array:
    """Copy the keys to `target` in piles by one digit, keeping their order in each. Return where the piles end."""
    places = np.zeros(1 << width, np.uint32)
    mask = len(places) - 1
    for k in range(len(keys)):
        places[np.uint64((keys[k] >> shift) & mask)] += 1
    start = 0
    for digit in range(len(places)):  # each count becomes the place where that digit's keys begin
        count = places[digit]
        places[digit] = start
        start += count
    for k in range(len(keys)):
        key = keys[k]
        pile = np.uint64((key >> shift) & mask)
        place = places[pile]
        places[pile] = place + 1
        target[place] = key
    return places


@inlined
def digit_width(count: int) -> int:
    """In bits. Wider digits need fewer passes, but more counts. At 11 the piles' ends outgrow the processor's first cache."""
    if count <= MOST_FOR_NARROW_DIGITS:
        return 6
    return 10 if count >= LEAST_FOR_WIDE_DIGITS else 8


@kernel
def radix_sort(keys: Array, spare: Array, low: int, high: int) -> Array:
    """Order int64 keys by their bits from `low` up to `high`, lowest digit first. The result is `keys` or `spare`."""
    width = digit_width(len(keys))
    while low < high:
        bits = width if high - low > width + 1 else high - low  # one bit left over is not worth a pass of its own
        deal(keys, spare, low, bits)
        keys, spare = spare, keys
        low += bits
    return keys


def sort_many(keys: Array, low: int, high: int) -> Array:
    """`radix_sort` for any number of keys, which are overwritten.

    More than the processor's cache holds are first dealt by their top digit. That is the only pass through main memory:
    the piles are small, and threads can share them.
    """
    spare = np.empty_like(keys)
    if len(keys) <= MOST_IN_CACHE:
        return radix_sort(keys, spare, low, high)
    middle = high - TOP_DIGIT
    ends = deal(keys, spare, middle, TOP_DIGIT)

    def sort_pile(pile: Array) -> None:
        pile[:] = radix_sort(pile, np.empty_like(pile), low, middle)

    in_parallel(sort_pile, np.split(spare, np.unique(ends)))
    return spare


@inlined
def score_bits(score: float) -> int:
    """An integer below 2**31 that never falls as the score does. Scores that agree to seven digits may share one."""
    bits = np.int64(np.float32(np.float32(score) + np.float32(0)).view(np.uint32))  # adding 0 turns -0 into 0
    if bits < 2**31:  # the bits of a positive float rise with it
        bits ^= 2**31 - 1
    return int(bits >> 1)


@inlined
def pack_keys(scores: Array, rows: Array, keys: Array) -> int:
    """Give each key its score's bits, counted from the best's, above its row. Return how many bits the longest has."""
    least = 2**31
    most = 0
    for k in range(len(rows)):
        keys[k] = score_bits(scores[np.uint64(rows[k])])
        least = min(least, keys[k])
        most = max(most, keys[k])
    for k in range(len(rows)):
        keys[k] = ((keys[k] - least) << 32) | rows[k]
    length = 32
    while (most - least) >> (length - 32) > 0:
        length += 1
    return length


@kernel
def settle_near_ties(keys: Array, scores: Array) -> bool:
    """Finish nearly sorted keys by insertion. False if that takes more swaps than there are keys."""
    swaps = 0
    for last in range(1, len(keys)):
        key = keys[last]
        score = scores[np.uint64(key & ROW_BITS)]
        k = np.uint64(last)
        while k > 0 and scores[np.uint64(keys[k - ONE] & ROW_BITS)] < score:
            keys[k] = keys[k - ONE]
            k -= ONE
            swaps += 1
        keys[k] = key
        if swaps > len(keys):
            return False
    return True


@kernel
def sort_rows(scores: Array, rows: Array) -> bool:
    """Put rising row numbers in the order of their falling scores, or leave them and return False.

    The top two digits nearly always leave so little to do that an insertion sort can finish. If not, all are used.
    """
    keys = np.empty(len(rows), np.int64)
    high = pack_keys(scores, rows, keys)
    for low in (max(high - 2 * digit_width(len(keys)), 32), 32):
        keys = radix_sort(keys, np.empty_like(keys), low, high)
        if settle_near_ties(keys, scores):
            for k in range(len(rows)):
                rows[k] = keys[k] & ROW_BITS
            return True
    return False


def best_first(scores: Array, rows: Array | None = None) -> Array:
    """The order of falling float64 scores. Equal scores keep their input order.

    `rows`, which must rise and may be overwritten, limits it to those. With a stable argsort alone, `nms` on 10,000
    boxes measured 2 to 5 times as slow, unless they were of mixed sizes.
    """
    order = np.arange(len(scores)) if rows is None else rows
    if len(order) >= LEAST_TO_PACK and sort_rows(scores, order):
        return order
    return order[(-scores[order]).argsort(kind="stable")]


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
