"""Hard non-maximum suppression by three measures of overlap (notebooks 02, 04, 05 and 16).

Every function here keeps exactly the boxes that this loop keeps, by its own measure of overlap:

>>> from lessons import iou, nms_for
>>> def plain_nms(boxes, thresh):
...     kept = []
...     for box in sorted(boxes, key=lambda box: -box[4]):
...         if all(iou(box, better) <= thresh for better in kept):
...             kept.append(box)
...     return kept
>>> boxes = [[1, 0, 11, 10, 0.8], [0, 0, 10, 10, 0.9], [20, 0, 30, 10, 0.7]]
>>> plain_nms(boxes, 0.5) == nms_for(boxes, 0.5).tolist()
True

`lessons/chapters/nb02_greedy_nms/solutions.py` builds that loop step by step. The library differs only in skipping
pairs that lie too far apart to matter, with `fast/strips.py` or `fast/peaks.py`.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from lessons.algorithms.boxes.one_pair import CENTER, GAUSSIAN, IOU
from lessons.algorithms.boxes.overlap import overlap
from lessons.algorithms.fast.grid import build_grid
from lessons.algorithms.fast.peaks import survivors
from lessons.algorithms.fast.sorting import best_first
from lessons.algorithms.fast.strips import sweep_strips
from lessons.algorithms.inputs import (
    as_classes,
    as_detections,
    as_number,
    as_sigma,
    borrow_scored_boxes,
    require_choice,
)
from lessons.vocabulary import Array

MOST_TO_SORT = 20_000  # beyond this strips are not worth a try


def suppress(boxes: Array, scores: Array, groups: Array, thresh: float, measure: int, setting: float) -> Array:
    """The kept rows, best first: by strips if they suit the boxes, and otherwise by climbing to peaks on a grid."""
    if measure == IOU and len(boxes) <= MOST_TO_SORT:
        kept = np.empty(len(boxes), np.int64)
        count = sweep_strips(boxes, scores, groups, thresh, kept)
        if count >= 0:
            return kept[:count]
    scores = np.asarray(scores, np.float64)
    grid = build_grid(np.asarray(boxes, np.float64), groups)
    kept = survivors(grid, scores.take(grid.rows), thresh, measure, setting).nonzero()[0]
    return best_first(scores, kept)


def as_groups(classes: ArrayLike | None, count: int) -> Array:
    if classes is None:
        return np.zeros(count, np.int64)
    labels = as_classes(classes, "classes", count)
    if labels.dtype.kind not in "iub":
        _, labels = np.unique(labels, return_inverse=True)
    return labels.astype(np.int64)


def nms(boxes: ArrayLike, scores: ArrayLike, iou_threshold: float, *, classes: ArrayLike | None = None) -> Array:
    """Greedy NMS as torchvision calls it: (N, 4) boxes and (N,) scores in, the kept indices out, best first.

    A box goes when its IoU with a kept box is strictly above `iou_threshold`. With `classes`, (N,) numbers or names,
    only boxes of one class suppress each other.

    >>> from lessons import nms
    >>> boxes = [[0, 0, 10, 8], [0, 0, 10, 10], [20, 0, 30, 10]]
    >>> scores = [0.8, 0.9, 0.7]
    >>> nms(boxes, scores, 0.5).tolist()
    [1, 2]
    >>> nms(boxes, scores, 0.5, classes=["cat", "dog", "dog"]).tolist()
    [1, 0, 2]
    """
    thresh = as_number(iou_threshold, "iou_threshold", 0.0, 1.0)
    rows, values = borrow_scored_boxes(boxes, scores)
    return suppress(rows, values, as_groups(classes, len(rows)), thresh, IOU, 0.0)


def surviving_rows(boxes: ArrayLike, thresh: float, measure: int, setting: float) -> Array:
    rows, scores = as_detections(boxes)
    thresh = as_number(thresh, "thresh", 0, 1)
    kept = suppress(rows, scores, as_groups(None, len(rows)), thresh, measure, setting)
    return rows.take(kept, axis=0)


def nms_for(boxes: ArrayLike, thresh: float) -> Array:
    """Greedy NMS (notebook 02): rows of `x1, y1, x2, y2, score[, ...]` in, the surviving rows out, best first.

    >>> from lessons import nms_for
    >>> boxes = [[0, 0, 10, 10, 0.9], [0, 0, 10, 8, 0.8], [20, 0, 30, 10, 0.7]]
    >>> nms_for(boxes, 0.5).tolist()
    [[0.0, 0.0, 10.0, 10.0, 0.9], [20.0, 0.0, 30.0, 10.0, 0.7]]
    """
    return surviving_rows(boxes, thresh, IOU, 0.0)


def center_nms(boxes: ArrayLike, thresh: float, weight: float = 1.0) -> Array:
    """DIoU-NMS (Zheng et al. 2020; notebook 04): `nms_for` by `diou`. A `weight` of 0 is greedy NMS.

    >>> from lessons import center_nms
    >>> boxes = [[0, 0, 10, 10, 0.9], [3, 0, 13, 10, 0.8]]  # IoU 0.54, DIoU 0.505
    >>> len(center_nms(boxes, 0.52)), len(center_nms(boxes, 0.52, weight=0))
    (2, 1)
    """
    return surviving_rows(boxes, thresh, CENTER, as_number(weight, "weight"))


def gaussian_nms(boxes: ArrayLike, sigma: float, thresh: float) -> Array:
    """`nms_for` by `gaussian_iou` (notebook 05). This is not Gaussian Soft-NMS: scores do not change.

    >>> from lessons import gaussian_nms
    >>> boxes = [[0, 0, 10, 10, 0.9], [3, 0, 13, 10, 0.8]]
    >>> [len(gaussian_nms(boxes, sigma, thresh=0.5)) for sigma in (0.3, 100)]
    [2, 1]
    """
    return surviving_rows(boxes, thresh, GAUSSIAN, as_sigma(sigma))


class Decisions(NamedTuple):
    """What hard NMS decided. All but `order` are indexed by input row."""

    order: Array  # the rows, best first
    kept: Array  # True for a row that survives
    rival: Array  # the best kept row that suppresses this one; for a kept row, the closest better kept row, or -1
    overlap: Array  # the overlap with that rival


def trace_nms(boxes: ArrayLike, thresh: float, measure: str = "iou", setting: float = 1.0) -> Decisions:
    """Hard NMS with its reasons, for figures and widgets. Memory grows as kept boxes times all boxes.

    `measure` is "iou", "center" (`setting` is the weight) or "gaussian" (`setting` is sigma).

    >>> from lessons import trace_nms
    >>> boxes = [[0, 0, 10, 10, 0.9], [0, 0, 10, 8, 0.8], [20, 0, 30, 10, 0.7]]
    >>> decisions = trace_nms(boxes, 0.5)
    >>> decisions.kept.tolist()
    [True, False, True]
    >>> int(decisions.rival[1]), float(decisions.overlap[1])
    (0, 0.8)
    """
    measures = {"iou": IOU, "center": CENTER, "gaussian": GAUSSIAN}
    require_choice(measure, "measure", measures)
    setting = as_sigma(setting) if measure == "gaussian" else as_number(setting, "weight")
    thresh = as_number(thresh, "thresh", 0, 1)
    rows, scores = as_detections(boxes)
    every = np.arange(len(rows))
    order = best_first(scores)
    if not len(rows):
        return Decisions(order, np.zeros(0, bool), every, scores)
    kept = suppress(rows, scores, as_groups(None, len(rows)), thresh, measures[measure], setting)
    rank = order.argsort()
    is_kept = np.isin(every, kept)
    overlaps = overlap(rows[kept, None], rows, measures[measure], setting)
    overlaps[rank[kept, None] >= rank] = -np.inf  # only a better box can be a rival
    choice = np.where(is_kept, overlaps.argmax(axis=0), (overlaps > thresh).argmax(axis=0))
    rival = np.where(rank > 0, kept[choice], -1)
    rival_overlap = np.where(rank > 0, overlaps[choice, every], 0)
    return Decisions(order, is_kept, rival, rival_overlap)
