"""Seeded detections in any number, for timing NMS (notebook 16 and the benchmarks).

Each function returns (count, 5) rows of x1, y1, x2, y2, score, in no order. No two scores are equal.
"""

import math

import numpy as np

from lessons.algorithms.inputs import as_count
from lessons.vocabulary import Array

CLUSTER_SIZE = 50
MIXED_CANVAS = 800


def checked(count: int, seed: int) -> tuple[int, np.random.Generator]:
    return as_count(count, "count", 0), np.random.default_rng(as_count(seed, "seed", 0))


def placed(rng: np.random.Generator, sizes: Array, canvas: float) -> Array:
    """Boxes of these widths and heights, each anywhere inside a square canvas."""
    corners = rng.random(sizes.shape) * (canvas - sizes)
    return np.hstack([corners, corners + sizes])


def scored(rng: np.random.Generator, boxes: Array) -> Array:
    return np.column_stack([boxes, (rng.permutation(len(boxes)) + 1) / (len(boxes) + 1)])


def clustered(count: int, seed: int = 0) -> Array:
    """Clusters of 50 near-duplicates, on objects of 40 to 120 px. The canvas grows to keep their density constant."""
    count, rng = checked(count, seed)
    clusters = math.ceil(count / CLUSTER_SIZE)
    objects = placed(rng, rng.uniform(40, 120, (clusters, 2)), 200 * math.sqrt(clusters))
    boxes = objects[rng.permutation(count) // CLUSTER_SIZE]
    sides = np.tile(boxes[:, 2:] - boxes[:, :2], 2)
    return scored(rng, boxes + sides * rng.uniform(-0.08, 0.08, boxes.shape))


def scattered(count: int, seed: int = 0) -> Array:
    """Boxes of 10 to 40 px, one for every 50 x 50 px of a canvas that grows with their number. Few are duplicates."""
    count, rng = checked(count, seed)
    return scored(rng, placed(rng, rng.uniform(10, 40, (count, 2)), 50 * math.sqrt(count)))


def mixed(count: int, seed: int = 0) -> Array:
    """Boxes with sides of 12 to 500 px, spread evenly on a log scale, all inside 800 x 800 however many there are."""
    count, rng = checked(count, seed)
    return scored(rng, placed(rng, 12 * (500 / 12) ** rng.random((count, 2)), MIXED_CANVAS))


CLOUDS = {"scattered": scattered, "clustered": clustered, "mixed": mixed}
