"""A spatial index that finds the boxes overlapping a given one without looking at the rest (notebook 16).

Boxes are sorted into levels by size, and within a level into cells by centre, so that a few huge boxes do not
coarsen the cells of the small ones. Cells are hashed into a table about as long as the list of boxes, so that empty
space costs nothing, however far apart the boxes lie.
"""

from typing import NamedTuple

import numpy as np

from lessons.algorithms.cells import COLUMNS, LEVELS, LINES, cell_span, home_of, level_of, size_of, slot_of
from lessons.algorithms.compiling import inlined, kernel
from lessons.algorithms.measures import box_area, box_at, corners, pair_iou
from lessons.algorithms.ordering import bucket_ends, next_place
from lessons.vocabulary import Array, Corners

MOST_SLOT_MATES = 4  # pairs that share a slot, for each box, before smaller boxes get a level of their own
LINE_COST = 16  # the jump to a line of cells takes about as long as this many IoUs


class Grid(NamedTuple):
    """Boxes in order of their slots. Slot `s` holds the positions from `starts[s]` up to `starts[s + 1]`."""

    boxes: Array  # flat, for `box_at`
    groups: Array  # boxes of different groups never count as overlapping
    rows: Array  # where each position came from in the caller's list
    starts: Array
    levels: Array  # those in use, rising. The first also holds every smaller box
    runs: Array  # this and the next two are where a search writes
    found: Array
    ious: Array


@kernel
def list_levels(boxes: Array, levels: Array) -> tuple[int, int]:
    """Write down the boxes' levels, rising. Return their number, and which of them is the first to fit 9 boxes in 10."""
    census, total = np.zeros(LEVELS, np.int32), 0
    for i in range(len(boxes)):
        if box_area(corners(boxes, i)) > 0:
            census[level_of(corners(boxes, i))] += 1
            total += 1
    used, usual, seen = 0, 0, 0
    for level in range(LEVELS):
        if census[level]:
            usual = used if seen < 0.9 * total else usual
            levels[used], used, seen = level, used + 1, seen + census[level]
    return used, usual


@kernel
def find_homes(boxes: Array, groups: Array, lowest: int, homes: Array, counts: Array) -> int:
    """Write down each box's slot and each slot's number of boxes. Return the number of pairs that share a slot."""
    slots, pairs = len(counts) - 1, 0
    for i in range(len(boxes)):
        box = corners(boxes, i)  # one with no area overlaps nothing, and may lie anywhere
        homes[i] = home_of(box, max(level_of(box), lowest), groups[i], slots) if box_area(box) > 0 else i
    counts[:] = 0
    for home in homes:
        pairs += counts[home]
        counts[home] += 1
    return pairs


@kernel
def place_boxes(boxes: Array, groups: Array, homes: Array, counts: Array, into: tuple[Array, Array, Array]) -> None:
    """Copy the boxes, their groups and their row numbers in order of slot. `counts` becomes where each slot starts."""
    placed, placed_groups, rows = into
    bucket_ends(counts)
    for row in range(len(boxes)):
        rows[next_place(counts, homes[row])] = row
    for i, row in enumerate(rows):
        placed[4 * i], placed[4 * i + 1], placed[4 * i + 2], placed[4 * i + 3] = corners(boxes, row)
        placed_groups[i] = groups[row]


def build_grid(boxes: Array, groups: Array) -> Grid:
    """Each level lengthens every search, so small boxes join the level of the large ones unless that crowds its cells.

    The arrays come from NumPy because it asks for large memory pages, and Numba does not.
    """
    count, levels = len(boxes), np.zeros(LEVELS, np.int64)
    homes, starts = np.empty(count, np.uint32), np.empty((1 << (count - 1).bit_length()) + 1, np.uint32)
    used, first = list_levels(boxes, levels)
    while find_homes(boxes, groups, levels[first], homes, starts) > MOST_SLOT_MATES * count and first:
        first -= 1
    placed = np.empty(4 * count), np.empty(count, np.int64), np.empty(count, np.uint32)
    place_boxes(boxes, groups, homes, starts, placed)
    runs = np.empty((2 * (count // LINE_COST + 1), 2), np.uint32)
    return Grid(*placed, starts, levels[first:used], runs, np.empty(count + 1, np.uint32), np.empty(count))


@kernel
def list_runs(box: Corners, group: int, least: float, levels: Array, starts: Array, runs: Array) -> int:
    """Write to `runs` the ranges of positions that can hold a box with IoU above `least`, and return their number."""
    slots, side = len(starts) - 1, max(box[2] - box[0], box[3] - box[1])
    count, spare = 0, float(starts[slots])  # no search need cost more than reading every box
    for level in levels:
        size = size_of(level)
        if size < side * least or (size / 2 * least > side and level > levels[0]):
            continue  # the sizes are too different to overlap that much
        left, right = cell_span(box[0], box[2], size, COLUMNS, least)
        top, bottom = cell_span(box[1], box[3], size, LINES, least)
        spare -= (bottom - top + 1) * LINE_COST if right - left < slots else np.inf
        if not spare >= 0:
            break
        for line in range(int(top), int(bottom) + 1):
            first = slot_of(int(left), line, level, group, slots)
            last = first + int(right - left) + 1
            while last > first:  # twice if the line wraps around the end of the table
                begin, end = starts[np.uint64(first)], starts[np.uint64(min(last, slots))]
                runs[np.uint64(count), 0], runs[np.uint64(count), 1] = begin, end
                count, spare, first, last = count + (end > begin), spare - (end - begin), 0, last - slots
    if spare >= 0:
        return count
    runs[0, 0], runs[0, 1] = 0, starts[slots]
    return 1


@inlined
def find_overlapping(grid: Grid, i: int, least: float, closed: Array) -> np.int64:
    """Write to `grid.found` the open positions whose IoU with position `i` is above `least`, and return their number.

    `grid.ious` gets their IoUs, by position. Lists are filtered by writing every entry down but moving on only past a
    good one, since a branch there would often be guessed wrong.
    """
    boxes, groups, _, starts, levels, runs, found, ious = grid
    box, group, near, count = box_at(boxes, i), groups[i], np.uint64(0), np.uint64(0)
    for run in range(list_runs(box, group, least, levels, starts, runs) if box_area(box) > 0 else 0):
        begin, end = np.int64(runs[run, 0]), np.int64(runs[run, 1])
        for j in range(begin, end):
            ious[np.uint64(j)] = pair_iou(box, box_at(boxes, j))
        for j in range(begin, end):
            found[near] = j
            near += np.uint64(ious[np.uint64(j)] > least)
    for k in range(near):
        other = found[count] = found[k]
        hit = (groups[other] == group) & ~closed[other]
        closed[other] |= hit  # for now: two lines can share a slot, and no box may be found twice
        count += np.uint64(hit)
    for k in range(count):
        closed[found[k]] = False
    return np.int64(count)
