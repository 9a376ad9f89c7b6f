"""Soft-NMS: lower the scores of overlapping boxes instead of removing them (Bodla et al. 2017; notebook 06)."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from lessons.algorithms.compiling import kernel
from lessons.algorithms.grid import Grid, build_grid, find_overlapping
from lessons.algorithms.inputs import as_detections, as_number, as_sigma, require_choice
from lessons.algorithms.tournament import best_row, new_tournament
from lessons.vocabulary import Array


@kernel
def pick_and_decay(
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
            row, iou = rows[found[k]], ious[found[k]]
            scores[row] *= 1 - iou if linear else math.exp(-(iou**2) / sigma)
            closed[found[k]] = scores[row] <= cutoff
        if rounds < len(history):
            for other in range(count):
                history[rounds, other] = abs(scores[other])
    return picked[:rounds]


class Rounds(NamedTuple):
    """What Soft-NMS did."""

    picked: Array  # the row picked in each round
    scores: Array  # scores[r] holds every input row's score after r rounds


def run_rounds(
    boxes: ArrayLike, thresh: float, sigma: float, score_thresh: float, method: str, record: bool
) -> tuple[Array, Rounds]:
    require_choice(method, "method", ("linear", "gaussian"))
    settings = as_number(thresh, "thresh", 0, 1), as_sigma(sigma), as_number(score_thresh, "score_thresh")
    rows, scores = as_detections(boxes)
    if (scores < 0).any():
        row = np.argmax(scores < 0)
        raise ValueError(
            f"row {row} has the negative score {scores[row]}, which decay would raise towards 0 instead of lowering. "
            "If the scores are logits, pass them through a sigmoid first"
        )
    history = np.empty((1 + len(rows) * record, len(rows)))
    history[0] = scores
    grid = build_grid(rows, np.zeros(len(rows), np.int64))
    picked = pick_and_decay(grid, scores, method == "linear", *settings, history[1:])
    rows[:, 4] = -scores
    return rows[picked], Rounds(picked, history[: len(picked) + 1])


def soft_nms(
    boxes: ArrayLike, thresh: float, sigma: float = 0.5, score_thresh: float = 0.001, method: str = "linear"
) -> Array:
    """Soft-NMS: rows of `x1, y1, x2, y2, score[, ...]` in, the surviving rows out, best first, with decayed scores.

    "linear" multiplies a score by `1 - IoU` where the IoU is above `thresh`. "gaussian" multiplies it by
    `exp(-IoU² / sigma)` at every overlap. A box stays while its score is above `score_thresh`.
    """
    return run_rounds(boxes, thresh, sigma, score_thresh, method, record=False)[0]


def trace_soft_nms(
    boxes: ArrayLike, thresh: float, sigma: float = 0.5, score_thresh: float = 0.001, method: str = "linear"
) -> Rounds:
    """`soft_nms` round by round, for figures and widgets. Memory grows as the square of the number of boxes."""
    return run_rounds(boxes, thresh, sigma, score_thresh, method, record=True)[1]
