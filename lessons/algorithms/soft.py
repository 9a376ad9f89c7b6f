"""Soft-NMS: lower the scores of overlapping boxes instead of removing them (Bodla et al. 2017; notebook 06)."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from lessons.algorithms.decay import decay_all_pairs, decay_on_grid
from lessons.algorithms.grid import build_grid
from lessons.algorithms.inputs import as_detections, as_number, as_sigma, require_choice
from lessons.vocabulary import Array

MOST_TO_PAIR = 4000  # beyond this the textbook loop is not worth a try

Settings = tuple[bool, float, float, float]  # whether the decay is linear, thresh, sigma and score_thresh


class Rounds(NamedTuple):
    """What Soft-NMS did."""

    picked: Array  # the row picked in each round
    scores: Array  # scores[r] holds every input row's score after r rounds


def checked(
    boxes: ArrayLike, thresh: float, sigma: float, score_thresh: float, method: str
) -> tuple[Array, Array, Settings]:
    require_choice(method, "method", ("linear", "gaussian"))
    numbers = as_number(thresh, "thresh", 0, 1), as_sigma(sigma), as_number(score_thresh, "score_thresh")
    rows, scores = as_detections(boxes)
    if len(scores) and scores[scores.argmin()] < 0:
        row = np.argmax(scores < 0)
        raise ValueError(
            f"row {row} has the negative score {scores[row]}, which decay would raise towards 0 instead of lowering. "
            "If the scores are logits, pass them through a sigmoid first"
        )
    return rows, scores, (method == "linear", *numbers)


def run_rounds(rows: Array, scores: Array, settings: Settings, history: Array) -> Array:
    """The rows picked, whose final scores are written into `rows`."""
    picked = decay_on_grid(build_grid(rows, np.zeros(len(rows), np.int64)), scores, *settings, history)
    rows[:, 4] = -scores
    return picked


def soft_nms(
    boxes: ArrayLike, thresh: float, sigma: float = 0.5, score_thresh: float = 0.001, method: str = "linear"
) -> Array:
    """Soft-NMS: rows of `x1, y1, x2, y2, score[, ...]` in, the surviving rows out, best first, with decayed scores.

    "linear" multiplies a score by `1 - IoU` where the IoU is above `thresh`. "gaussian" multiplies it by
    `exp(-IoU² / sigma)` at every overlap. A box stays while its score is above `score_thresh`.
    """
    rows, scores, settings = checked(boxes, thresh, sigma, score_thresh, method)
    picked = np.empty(len(rows), np.int64)
    if len(rows) <= MOST_TO_PAIR and (count := decay_all_pairs(rows, *settings, picked)) >= 0:
        return rows.take(picked[:count], axis=0)
    return rows.take(run_rounds(rows, scores, settings, np.empty((0, 0))), axis=0)


def trace_soft_nms(
    boxes: ArrayLike, thresh: float, sigma: float = 0.5, score_thresh: float = 0.001, method: str = "linear"
) -> Rounds:
    """`soft_nms` round by round, for figures and widgets. Memory grows as the square of the number of boxes."""
    rows, scores, settings = checked(boxes, thresh, sigma, score_thresh, method)
    history = np.empty((1 + len(rows), len(rows)))
    history[0] = scores
    picked = run_rounds(rows, scores, settings, history[1:])
    return Rounds(picked, history[: len(picked) + 1])
