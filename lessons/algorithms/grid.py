"""A spatial index that finds the boxes overlapping a given one without looking at the rest (notebook 16).

Boxes are sorted into levels by size, and within a level into cells by centre, so that a few huge boxes do not
coarsen the cells of the small ones. Cells are hashed into a table about as long as the list of boxes, so that empty
space costs nothing, however far apart the boxes lie.
"""

import math
from typing import NamedTuple

import numpy as np

from lessons.algorithms.compiling import inlined, kernel
from lessons.algorithms.measures import box_area, corners, pair_iou
from lessons.vocabulary import Array, Corners

# How many cells span a level's largest box, across and down. Each line of cells costs a jump in memory, so they are tall.
COLUMNS, LINES = 2, 1


class Grid(NamedTuple):
    """Boxes in order of their slots. Slot `s` holds the positions from `starts[s]` up to `starts[s + 1]`."""

    boxes: Array
    groups: Array  # boxes of different groups never count as overlapping
    rows: Array  # where each position came from in the caller's list
    starts: Array
    levels: Array  # those in use


@kernel
def level_of(box: Corners) -> float:
    """The least power of two above the longer side, found by raising its exponent and clearing its fraction."""
    side = np.float64(max(box[2] - box[0], box[3] - box[1]))
    return np.int64(((side.view(np.int64) >> 52) + 1) << 52).view(np.float64)


@kernel
def slot_of(column: int, line: int, level: float, group: int, slots: int) -> int:
    """Cells that are neighbours along a line get neighbouring slots. Large odd factors scatter everything else."""
    exponent = int(np.float64(level).view(np.int64) >> 52)
    return (column + line * 2654435761 + exponent * 805459861 + group * 3674653429) & (slots - 1)


@kernel
def build_grid(boxes: Array, groups: Array) -> Grid:
    count, slots = len(boxes), 1
    while slots < count:
        slots *= 2
    homes = np.zeros(count, np.int32)
    starts = np.zeros(slots + 1, np.int32)
    levels = [1.0][:0]
    for i in range(count):
        box = corners(boxes, i)
        if box_area(box) > 0:  # the others overlap nothing, and may lie anywhere
            level = level_of(box)
            if level not in levels:
                levels.append(level)
            x, y = (box[0] + box[2]) / 2 / level, (box[1] + box[3]) / 2 / level
            homes[i] = slot_of(math.floor(x * COLUMNS), math.floor(y * LINES), level, groups[i], slots)
    for home in homes:
        starts[home] += 1
    for slot in range(slots):  # a counting sort: each slot's end, which moves to its start as the slot fills
        starts[slot + 1] += starts[slot]
    rows, placed, placed_groups = np.empty(count, np.int32), np.empty((count, 4)), np.empty(count, np.int64)
    for row, home in enumerate(homes):
        starts[home] -= 1
        rows[starts[home]] = row
    for i in range(count):
        placed[i, 0], placed[i, 1], placed[i, 2], placed[i, 3] = corners(boxes, rows[i])
        placed_groups[i] = groups[rows[i]]
    return Grid(placed, placed_groups, rows, starts, np.array(levels))


@kernel
def cell_span(low: float, high: float, level: float, cells: int, least: float) -> tuple[float, float]:
    """Along one axis, the first and last cell that can hold the centre of a box with IoU above `least`."""
    side = high - low
    other = min(side / least, level)  # the longest that its side can be
    reach = (side + other) * (1.001 - least) / (1 + least) / 2
    centre, scale = (low + high) / 2, cells / level
    return np.floor((centre - reach) * scale), np.floor((centre + reach) * scale)


@inlined
def find_overlapping(grid: Grid, i: int, least: float, closed: Array, found: Array, ious: Array) -> int:
    """Write to `found` the open positions whose IoU with position `i` is above `least`, and return their number.

    Their IoUs go to `ious`. Both need room for one more than all the boxes.
    """
    boxes, groups, _, starts, levels = grid
    box, slots, count = corners(boxes, i), len(starts) - 1, 0
    if box_area(box) == 0:
        return 0
    side, group = max(box[2] - box[0], box[3] - box[1]), groups[i]
    for level in levels:
        if level < side * least or level / 2 * least > side:  # sizes too different to overlap that much
            continue
        left, right = cell_span(box[0], box[2], level, COLUMNS, least)
        top, bottom = cell_span(box[1], box[3], level, LINES, least)
        if (right - left + 1) * (bottom - top + 1) >= slots:  # quicker to read the whole table, as one line
            left, right, top, bottom = 0.0, slots - 1.0, 0.0, 0.0
        for line in range(int(top), int(bottom) + 1):
            first = slot_of(int(left), line, level, group, slots)
            last = first + int(right - left) + 1
            stop = starts[last] if last <= slots else len(boxes) + starts[last - slots]
            for position in range(starts[first], stop):
                j = position if position < len(boxes) else position - len(boxes)  # the table wraps around
                if closed[j]:
                    continue
                # Write every box down, but move on only past a hit: a branch here would often be guessed wrong.
                found[count], ious[count] = j, pair_iou(box, corners(boxes, j))
                hit = (ious[count] > least) & (groups[j] == group)
                closed[j] = hit  # for now: two lines can share a slot, and no box may be found twice
                count += hit
    for k in range(count):
        closed[found[k]] = False
    return count
