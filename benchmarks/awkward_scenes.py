"""Detections that leave a spatial index little to skip."""

import numpy as np

from lessons.data.box_clouds import placed, scored
from lessons.vocabulary import Array


def five_piles(count: int, seed: int) -> Array:
    """Near-duplicates of five objects. So few are kept that even the plain loop does little but sort."""
    rng = np.random.default_rng(seed)
    objects = placed(rng, rng.uniform(80, 200, (5, 2)), 800)
    return scored(rng, objects[rng.integers(5, size=count)] + rng.uniform(0, 15, (count, 4)))


def one_heap(count: int, seed: int) -> Array:
    """Boxes of 50 to 300 px inside 400 x 400, so that most pairs overlap."""
    rng = np.random.default_rng(seed)
    return scored(rng, placed(rng, rng.uniform(50, 300, (count, 2)), 400))
