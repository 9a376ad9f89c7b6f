"""Random boxes, and drawings of them, for the exercises of Part I."""

from collections.abc import Callable
from typing import Any

import numpy as np

from lessons.algorithms import boxes, measures, soft, suppression
from lessons.display.box_scenes import pair_scene, survivor_scene
from lessons.display.scene import Scene
from lessons.exercises.model import Case

OUR_OVERLAPS: list[Callable[..., Any]] = [
    *(boxes.iou, boxes.iou_matrix, boxes.diou, boxes.gaussian_iou, boxes.overlap),
    *(measures.pair_iou, measures.pair_overlap),
]
OUR_NMS: list[Callable[..., Any]] = [
    *(suppression.nms, suppression.nms_for, suppression.center_nms, suppression.gaussian_nms, suppression.trace_nms),
    *(suppression.surviving_rows, suppression.suppress, soft.soft_nms, soft.trace_soft_nms),
]
# Exact in binary, so that `shared / union > thresh` and `shared > thresh * union` can never disagree.
THRESHOLDS = (0.125, 0.25, 0.375, 0.5, 0.625, 0.75)


def random_box(rng: np.random.Generator, spread: int = 12) -> list[float]:
    """Small whole-number corners, close enough together that two such boxes often overlap."""
    corner, size = rng.integers(0, spread, 2), rng.integers(2, 14, 2)
    return [*corner.tolist(), *(corner + size).tolist()]


def random_pair(rng: np.random.Generator) -> Case:
    """Boxes `a` and `b`, sometimes with fractions and negative coordinates."""
    a, b = random_box(rng), random_box(rng)
    if rng.random() < 0.25:
        a, b = ([edge / 4 - 2 for edge in box] for box in (a, b))
    return {"a": a, "b": b}


def random_detections(rng: np.random.Generator, most: int = 9) -> list[list[float]]:
    """One to three clumps of boxes, unsorted, each with a different score."""
    count = int(rng.integers(2, most + 1))
    corners = rng.integers(0, 20, (rng.integers(1, 4), 2))
    objects = np.hstack([corners, corners + rng.integers(8, 14, corners.shape)])
    jittered = objects[rng.integers(len(objects), size=count)] + rng.integers(0, 6, (count, 4))
    scores = rng.choice(np.arange(5, 100), count, replace=False) / 100
    return [[*box, score] for box, score in zip(jittered.tolist(), scores.tolist())]


def random_threshold(rng: np.random.Generator) -> float:
    return float(rng.choice(THRESHOLDS))


def draw_pair(case: Case, _result: Any) -> Scene:
    return pair_scene(case["a"], case["b"])


def draw_survivors(case: Case, kept: Any) -> Scene:
    return survivor_scene(case["boxes"], kept, f"{len(kept)} kept (solid)")
