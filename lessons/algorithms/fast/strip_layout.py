"""Lay boxes out by group, and within a group by the strip that holds their centre. `strips.py` sweeps them."""

import numpy as np

from lessons.algorithms.boxes.one_pair import box_at, corners
from lessons.algorithms.fast.compiling import inlined, kernel
from lessons.algorithms.fast.sorting import bucket_ends, next_place
from lessons.vocabulary import Array, Corners

BOXES_PER_STRIP = 4
MOST_IN_ONE_STRIP = 32  # in groups this small, finding the right strips costs more than it saves
SAMPLE = 32  # the strips span about this many of the boxes, and the outermost two take in whatever lies beyond
MOST_SPARE_GROUPS = 1000  # class numbers may run this far past the number of boxes

Ruler = tuple[float, float, int]  # where the first strip begins, strips to a unit of length, and strips to a group
Strips = tuple[int, Ruler, Array, Array, Array, float]  # the axis, the ruler, `starts`, and what `lay_out` returns


@inlined
def extent(box: Corners, axis: int) -> tuple[float, float]:
    """Where a box begins and ends along x (0) or y (1), in float64 even if it is stored in float32.

    Given an `if` in place of the products, the processor would fetch the boxes one by one.
    """
    down = np.float64(axis)
    across = 1 - down
    return box[0] * across + box[1] * down, box[2] * across + box[3] * down


@inlined
def survey(boxes: Array, axis: int) -> tuple[float, float, float]:
    """Where a sample of the boxes begins and ends along an axis, and how much of that length they cover."""
    low = np.inf
    high = -np.inf
    sides = 0.0
    for i in range(0, len(boxes), len(boxes) // SAMPLE + 1):
        begin, end = extent(corners(boxes, i), axis)
        low = min(low, begin)
        high = max(high, end)
        sides += end - begin
    return low, high, sides / (high - low)


@inlined
def count_groups(groups: Array) -> int:
    """One more than the highest group, or 0 if the groups' numbers cannot serve as places in a table."""
    lowest = 0
    highest = 0
    for i in range(len(groups)):
        lowest = min(lowest, groups[i])
        highest = max(highest, groups[i])
    if lowest < 0 or highest > len(groups) + MOST_SPARE_GROUPS:
        return 0
    return highest + 1


@inlined
def plan_strips(boxes: Array, group_count: int) -> tuple[int, Ruler]:
    """The axis that parts the boxes better, and the strips along it."""
    members = len(boxes) // group_count
    if members <= MOST_IN_ONE_STRIP:
        return 0, (0.0, 0.0, 1)
    axis = 0
    low, high, cover = survey(boxes, 0)
    top, bottom, cover_down = survey(boxes, 1)
    if cover_down < cover:
        axis = 1
        low, high = top, bottom
    strips = members // BOXES_PER_STRIP
    return axis, (low, strips / max(high - low, 1e-100), strips)


@kernel
def strip_of(position: float, group: int, ruler: Ruler) -> np.uint32:
    low, scale, strips = ruler
    strip = min(max((position - low) * scale, 0.0), strips - 1.0)
    return np.uint32(group * strips + int(strip))


@inlined
def find_strips(flat: Array, groups: Array, axis: int, ruler: Ruler, homes: Array) -> float:
    """Write down each box's strip, and return the longest side along the axis."""
    longest = np.int64(0)  # a length's bits rise with it, and only integers' maximum is taken several at a time
    for i in range(len(homes)):
        low, high = extent(box_at(flat, i), axis)
        homes[i] = strip_of((low + high) / 2, groups[i], ruler)
        longest = max(longest, np.float64(high - low).view(np.int64))
    return np.int64(longest).view(np.float64)


@inlined
def lay_out(
    boxes: Array, order: Array, groups: Array, axis: int, ruler: Ruler, starts: Array
) -> tuple[Array, Array, float]:
    """Fill in `starts`, and return each row's place, the boxes in their places by column, and their longest side.

    Within a strip they keep the order that is given.
    """
    flat = (boxes if boxes.shape[1] == 4 else boxes[:, :4].copy()).reshape(-1)
    places = np.empty(len(boxes), np.uint32)
    longest = find_strips(flat, groups, axis, ruler, places)
    for i in range(len(boxes)):
        starts[places[i]] += 1
    bucket_ends(starts)
    columns = np.empty((4, len(boxes)))
    for turn in range(len(order) - 1, -1, -1):
        row = order[np.uint64(turn)]
        place = next_place(starts, places[np.uint64(row)])
        places[np.uint64(row)] = place
        columns[0, place], columns[1, place], columns[2, place], columns[3, place] = box_at(flat, row)
    return places, columns, longest
