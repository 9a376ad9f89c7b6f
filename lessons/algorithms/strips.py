"""Greedy NMS over upright strips: the cheapest index to build, and so the quickest for a modest list (notebook 16).

Boxes are laid out by group, and within a group from left to right, by the strip that holds their centre. All the boxes
that a kept box could suppress then lie in one run, which the processor tests several at a time.
"""

import numpy as np

from lessons.algorithms.compiling import inlined, kernel
from lessons.algorithms.measures import box_area, center_reach, corners, pair_iou
from lessons.algorithms.ordering import bucket_ends, next_place
from lessons.vocabulary import Array

BOXES_PER_STRIP = 4
SAMPLE = 32  # the strips span about this many of the boxes, and the outermost two take in whatever lies beyond
MOST_SPARE_GROUPS = 1000  # class numbers may run this far past the number of boxes
# What the grid would cost, counted in IoUs: for each box, and for each pair of boxes that overlap.
GRID_PER_BOX, GRID_PER_OVERLAP = 200, 8

Ruler = tuple[float, float, int]  # where the first strip begins, strips to a unit of x, and strips to a group


@kernel
def strip_of(x: float, group: int, ruler: Ruler) -> np.uint32:
    left, scale, strips = ruler
    return np.uint32(group * strips + int(min(max((x - left) * scale, 0.0), strips - 1.0)))


@inlined
def lay_out(boxes: Array, groups: Array, group_count: int) -> tuple[Ruler, Array, Array, Array, float]:
    """The ruler, where each strip starts, each row's place, the boxes in their places by column, and the most width."""
    count, left, right, widest = len(boxes), np.inf, -np.inf, 0.0
    for i in range(0, count, count // SAMPLE + 1):
        left, right = min(left, boxes[i, 0]), max(right, boxes[i, 2])
    strips = count // group_count // BOXES_PER_STRIP + 1
    ruler = left, strips / max(right - left, 1e-100), strips
    starts, places = np.zeros(group_count * strips + 1, np.uint32), np.empty(count, np.uint32)
    for i in range(count):
        places[i] = strip = strip_of((boxes[i, 0] + boxes[i, 2]) / 2, groups[i], ruler)
        starts[strip] += 1
    bucket_ends(starts)
    columns = np.empty((4, count))
    for i in range(count):
        box, place = corners(boxes, i), next_place(starts, places[i])
        columns[0, place], columns[1, place], columns[2, place], columns[3, place] = box
        places[i], widest = place, max(widest, box[2] - box[0])
    return ruler, starts, places, columns, widest


@kernel
def sweep_strips(boxes: Array, order: Array, groups: Array, thresh: float) -> int:
    """Move the kept rows to the front of `order` and return their number.

    It gives up and returns -1 once the grid would have been cheaper, as for a long column of boxes in one strip.
    """
    lowest, highest = 0, 0
    for i in range(len(groups)):
        lowest, highest = min(lowest, groups[i]), max(highest, groups[i])
    if lowest < 0 or highest > len(boxes) + MOST_SPARE_GROUPS:
        return -1
    ruler, starts, places, columns, widest = lay_out(boxes, groups, highest + 1)
    strikes, kept, spare = np.zeros(len(boxes), np.int64), 0, 4 * len(boxes)
    for turn in range(len(order)):
        row = np.uint64(order[turn])
        if strikes[places[row]]:
            continue
        order[kept], box = row, corners(boxes, row)
        kept += 1
        if box_area(box) == 0:
            continue
        centre, reach = (box[0] + box[2]) / 2, center_reach(box[2] - box[0], widest, thresh)
        first, last = strip_of(centre - reach, groups[row], ruler), strip_of(centre + reach, groups[row], ruler)
        for j in range(np.uint64(starts[first]), np.uint64(starts[last + 1])):
            iou = pair_iou(box, (columns[0, j], columns[1, j], columns[2, j], columns[3, j]))
            strikes[j] += iou > thresh
            spare += GRID_PER_OVERLAP * (iou > 0) - 1
        if spare + GRID_PER_BOX * (turn + 1) < 0:
            return -1
    return kept
