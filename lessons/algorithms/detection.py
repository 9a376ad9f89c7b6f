"""From scored proposals to labelled detections, and how good those are (notebook 15)."""

from collections.abc import Callable, Sequence
from typing import Protocol

import numpy as np
from numpy.typing import ArrayLike

from lessons.algorithms.inputs import as_boxes, as_floats, as_number
from lessons.algorithms.ordering import best_first
from lessons.algorithms.precision import average_precision
from lessons.vocabulary import Array


class Scorer(Protocol):
    """Gives (N, C) scores to the (N, 4) boxes of an image: a column for each of its C class names."""

    @property
    def names(self) -> Sequence[str]: ...

    def __call__(self, image: ArrayLike, boxes: ArrayLike) -> Array: ...


def select_detections(boxes: ArrayLike, scores: ArrayLike, suppress: Callable[[Array], Array], cutoff: float) -> Array:
    """Rows of `x1, y1, x2, y2, score, class`, best first, from (N, 4) boxes and their (N, C) scores.

    Class by class, the rows that score strictly above `cutoff` go through `suppress`.
    """
    corners, table = as_boxes(boxes)[:, :4], as_floats(scores, "scores")
    if table.ndim != 2 or len(table) != len(corners) or not np.isfinite(table).all():
        raise ValueError(f"scores must be finite and of shape ({len(corners)}, classes), and has shape {table.shape}")
    confident, found = table > as_number(cutoff, "cutoff", -np.inf), [np.empty((0, 6))]
    for label in np.flatnonzero(confident.any(axis=0)):
        kept = np.reshape(suppress(np.column_stack([corners, table[:, label]])[confident[:, label]]), (-1, 5))
        found.append(np.column_stack([kept, np.full(len(kept), label)]))
    rows = np.concatenate(found)
    return rows[best_first(rows[:, 4].copy())]


def mean_average_precision(
    detections: Sequence[ArrayLike], scenes: Sequence[tuple[Array, Array, Sequence[str]]], names: Sequence[str]
) -> float:
    """The mean AP, at IoU 0.5, of those classes in `names` that occur.

    Each scene is an image, its true boxes and their class names. Its detections are as from `select_detections`.
    """
    tables, precisions = [np.reshape(rows, (-1, 6)) for rows in detections], []
    for label, name in enumerate(names):
        truths = [boxes[[one == name for one in classes]] for _, boxes, classes in scenes]
        if any(map(len, truths)):
            precisions.append(average_precision([rows[rows[:, 5] == label] for rows in tables], truths))
    if not precisions:
        raise ValueError(f"the scenes hold no object of the classes {list(names)}, so AP is undefined")
    return float(np.mean(precisions))
