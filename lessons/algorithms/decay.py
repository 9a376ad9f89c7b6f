"""Soft-NMS's rounds: the textbook loop for a few boxes or a dense crowd, and one over a grid for the rest."""

import math
from typing import Any

import numpy as np

from lessons.algorithms.compiling import inlined, kernel
from lessons.algorithms.grid import Grid, find_overlapping
from lessons.algorithms.measures import corners, pair_iou
from lessons.algorithms.tournament import best_row, new_tournament
from lessons.vocabulary import Array

# What the grid would cost, counted in the textbook loop's pairs: to file a box, for a round, and for each decay.
GRID_FILING, GRID_ROUND, GRID_DECAY = 16, 250, 12
MOSTLY_ALIVE = 0.85  # the textbook loop closes up its table when less than this share is above the cut-off


@kernel
def decay(iou: float, linear: bool, sigma: float) -> float:
    return 1 - iou if linear else math.exp(-(iou**2) / sigma)


@inlined
def first_highest(scores: Array, count: int) -> np.uint64:
    """Scores that are not negative compare as their bits do, and the processor compares several integers at once."""
    top, best = 0, np.uint64(0)
    for j in range(count):
        top = max(top, int(np.float64(scores[j]).view(np.int64)))
    while scores[best] < np.int64(top).view(np.float64):
        best += np.uint64(1)
    return best


@inlined
def close_up(columns: Array, scores: Array, rows: Array, count: int, cutoff: float) -> Any:
    """Move the boxes that score above `cutoff` to the front, and return their number."""
    place = np.uint64(0)
    for j in range(count):
        for side in range(4):
            columns[side, place] = columns[side, j]
        scores[place], rows[place] = scores[j], rows[j]
        place += np.uint64(scores[j] > cutoff)
    return np.int64(place)


@kernel
def decay_all_pairs(boxes: Array, linear: bool, thresh: float, sigma: float, cutoff: float, picked: Array) -> int:
    """Write to `picked` the rows in the order picked, and into `boxes` their final scores. Return their number.

    It gives up and returns -1 once the grid would have been cheaper, which is when few pairs overlap.
    """
    count, least = len(boxes), thresh if linear else 0.0
    columns, scores, rows = np.empty((4, count)), np.empty(count), np.empty(count, np.int64)
    for j in range(count):
        columns[0, j], columns[1, j], columns[2, j], columns[3, j] = corners(boxes, j)
        scores[j], rows[j] = boxes[j, 4], j
    ious, found, rounds, spare = np.empty(count), np.empty(count + 1, np.uint32), 0, GRID_FILING * count
    while count and spare >= 0:
        best = first_highest(scores, count)
        if scores[best] <= cutoff:
            break
        picked[rounds], boxes[rows[best], 4], scores[best] = rows[best], scores[best], 0.0
        box, alive, hits = (columns[0, best], columns[1, best], columns[2, best], columns[3, best]), 0, np.uint64(0)
        for j in range(count):
            ious[j] = pair_iou(box, (columns[0, j], columns[1, j], columns[2, j], columns[3, j])) * (scores[j] > cutoff)
            alive += scores[j] > cutoff
        for j in range(count):
            found[hits] = j
            hits += np.uint64(ious[j] > least)
        for k in range(hits):
            scores[found[k]] *= decay(ious[found[k]], linear, sigma)
        rounds, spare = rounds + 1, spare + GRID_ROUND + GRID_DECAY * int(np.int64(hits)) - count
        if alive < MOSTLY_ALIVE * count:
            count = close_up(columns, scores, rows, count, cutoff)
    return rounds if spare >= 0 else -1


@kernel
def decay_on_grid(
    grid: Grid, scores: Array, linear: bool, thresh: float, sigma: float, cutoff: float, history: Array
) -> Array:
    """The rows in the order picked. `scores` decay in place, and are copied to `history` each round if it has room.

    A picked row's score is negated, which takes it out of the tournament.
    """
    count, rows, found, ious = len(scores), grid.rows, grid.found, grid.ious
    closed, positions = np.empty(count, np.bool_), np.empty(count, np.int64)
    for i, row in enumerate(rows):
        closed[i], positions[row] = scores[row] <= cutoff, i
    (bests, winners), picked = new_tournament(scores), np.empty(count, np.int64)
    for rounds in range(count + 1):
        best = best_row(bests, winners, scores, cutoff)
        if best < 0:
            break
        picked[rounds], scores[best], closed[positions[best]] = best, -scores[best], True
        for k in range(find_overlapping(grid, positions[best], thresh if linear else 0.0, closed)):
            row = rows[found[k]]
            scores[row] *= decay(ious[found[k]], linear, sigma)
            closed[found[k]] = scores[row] <= cutoff
        if rounds < len(history):
            for other in range(count):
                history[rounds, other] = abs(scores[other])
    return picked[:rounds]
