"""Greedy NMS over strips: the cheapest index to build, and so the quickest for a modest list (notebook 16).

Once `strip_layout.py` has placed them, all the boxes that a kept box could suppress lie in one run, which the processor
tests several at a time. Read the plain loop first: it opens `suppression/hard.py`.
"""

import numpy as np

from lessons.algorithms.boxes.one_pair import box_area, column_box, pair_iou, rival_centers
from lessons.algorithms.fast.compiling import inlined, kernel
from lessons.algorithms.fast.sorting import sort_rows
from lessons.algorithms.fast.strip_layout import Strips, count_groups, extent, lay_out, plan_strips, strip_of
from lessons.vocabulary import Array, Corners

LEADERS = 12  # about one box in this many is sorted and swept before the rest
DRAWS = 8  # the score that parts them from the rest is a mean over this many samples
# What the grid would cost, counted in IoUs: to file a box, to search around it, and for each overlap that it finds.
GRID_FILING = 32
GRID_SEARCH = 170
GRID_OVERLAP = 8


@inlined
def strike_run(box: Corners, columns: Array, begin: np.int64, end: np.int64, thresh: float, closed: Array) -> int:
    """Close each box of a run that `box` suppresses. Return the IoUs that this saved over the grid."""
    overlaps = 0
    for j in range(np.uint64(begin), np.uint64(end)):
        iou = pair_iou(box, column_box(columns, j))
        if iou > thresh:
            closed[j] = 1
        if iou > 0:
            overlaps += 1
    return GRID_OVERLAP * overlaps - int(end - begin)


@inlined
def leading_score(scores: Array) -> float:
    """About one score in `LEADERS` is as high as the best of that many. A mean of several such is steadier."""
    step = len(scores) // (LEADERS * DRAWS) + 1
    mean = 0.0
    for draw in range(DRAWS):
        best = -np.inf
        for i in range(draw * step, len(scores), DRAWS * step):
            best = max(best, scores[i])
        mean += best / DRAWS
    return mean


@inlined
def leading_rows(scores: Array) -> Array:
    """Write every row down, but move on only past a leader: the processor could not predict an `if`."""
    bar = leading_score(scores)
    rows = np.empty(len(scores), np.int64)
    count = 0
    for row in range(len(scores)):
        rows[np.uint64(count)] = row
        count += scores[row] >= bar
    return rows[:count]


@inlined
def open_rows(places: Array, closed: Array) -> Array:
    rows = np.empty(len(places), np.int64)
    count = 0
    for row in range(len(places)):
        if not closed[places[row]]:
            rows[np.uint64(count)] = row
            count += 1
    return rows[:count]


@kernel
def sweep(order: Array, groups: Array, thresh: float, strips: Strips, closed: Array, kept: Array) -> int:
    """The plain loop over the rows of `order`. Write those kept to `kept` and return their number, or give up with -1.

    It gives up once the grid would have been cheaper, which is when long strips hold many boxes that never meet.
    """
    axis, ruler, starts, places, columns, longest = strips
    count = 0
    saving = GRID_FILING * len(places)
    for turn in range(len(order)):
        row = np.uint64(order[turn])
        if closed[places[row]]:
            continue
        closed[places[row]] = 1
        kept[count] = row
        count += 1
        box = column_box(columns, places[row])
        if box_area(box) == 0:
            continue
        if ruler[2] == 1:  # one strip, in which the worse boxes of its group follow this one
            begin = np.int64(places[row]) + 1
            end = np.int64(starts[np.uint32(groups[row]) + 1])
        else:
            low, high = extent(box, axis)
            low, high = rival_centers(low, high, longest, thresh)
            begin = np.int64(starts[strip_of(low, groups[row], ruler)])
            end = np.int64(starts[strip_of(high, groups[row], ruler) + 1])
        saving += strike_run(box, columns, begin, end, thresh, closed)
        if saving + GRID_SEARCH * (turn + 1) < 0:
            return -1
    return count


@kernel
def sweep_strips(boxes: Array, given_scores: Array, groups: Array, thresh: float, kept: Array) -> int:
    """Write the kept rows at the front of `kept`, best first, and return their number, or give up and return -1.

    The leading boxes go first, and whatever they suppress is never sorted. A box is closed once it is kept or suppressed.
    Boxes and scores are both float64 or both float32.
    """
    group_count = count_groups(groups)
    if group_count == 0:
        return -1
    scores = given_scores.astype(np.float64)
    axis, ruler = plan_strips(boxes, group_count)
    one_strip = ruler[2] == 1
    order = np.arange(len(boxes))
    if one_strip and not sort_rows(scores, order):
        return -1
    starts = np.zeros(group_count * ruler[2] + 1, np.uint32)
    places, columns, longest = lay_out(boxes, order, groups, axis, ruler, starts)
    strips = (axis, ruler, starts, places, columns, longest)
    closed = np.zeros(len(boxes), np.int32)
    if one_strip:
        return sweep(order, groups, thresh, strips, closed, kept)
    total = 0
    for leaders in (True, False):
        order = leading_rows(scores) if leaders else open_rows(places, closed)
        count = sweep(order, groups, thresh, strips, closed, kept[total:]) if sort_rows(scores, order) else -1
        if count < 0:
            return -1
        total += count
    return total
