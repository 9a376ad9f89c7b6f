"""Put the boxes of several merge trees in one order, best first (notebook 14)."""

from collections.abc import Sequence

import numpy as np
from PIL import Image

from lessons.algorithms.grouping import MergeTree
from lessons.vocabulary import Array

LEAST_SIDE = 20  # pixels


def pool(trees: Sequence[MergeTree]) -> tuple[Array, Array]:
    """Every tree's boxes, and each one's position in its tree, where the last merge has position 1."""
    boxes = np.concatenate([tree.boxes for tree in trees]).astype(np.int64)
    return boxes, np.concatenate([np.arange(len(tree.boxes), 0, -1) for tree in trees])


def large_enough(boxes: Array, positions: Array) -> Array:
    return (np.minimum(boxes[:, 2] - boxes[:, 0], boxes[:, 3] - boxes[:, 1]) >= LEAST_SIDE) | (positions == 1)


def box_keys(boxes: Array, picture: Image.Image) -> Array:
    """One whole number for each different box."""
    return np.ravel_multi_index(tuple(boxes.T), (picture.width + 1, picture.height + 1) * 2)


def paper_ranking(trees: Sequence[MergeTree], picture: Image.Image, rng: np.random.Generator) -> Array:
    """By position times a random number, so that large regions tend to come first but do not crowd out the rest."""
    boxes, positions = pool(trees)
    values, wanted = positions * rng.random(len(boxes)), large_enough(boxes, positions)
    ranked = boxes[wanted][values[wanted].argsort()]
    return ranked[np.sort(np.unique(box_keys(ranked, picture), return_index=True)[1])]


RANKINGS = {"paper": paper_ranking}
