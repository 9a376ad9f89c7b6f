"""Put the boxes of several merge trees in one order, best first (notebook 14).

The plain version is in `lessons/chapters/nb14_selective_search/solutions.py`.
"""

import heapq
import math
from collections.abc import Sequence

import numpy as np

from lessons.algorithms.boxes.overlap import iou_table
from lessons.algorithms.fast.compiling import kernel, reordered
from lessons.algorithms.fast.sorting import best_first
from lessons.algorithms.proposals.grouping import MergeTree
from lessons.vocabulary import Array

RANKINGS = ("coverage", "paper")
LEAST_SIDE = 20  # pixels, unless the caller chooses
# These two bound the cost of ranking by coverage. The rest follow by weight.
MOST_GUESSES = 2500
MOST_PICKS = 1000
SLAB = 80  # rows of a table of overlaps that fit in the processor's cache


def pool(trees: Sequence[MergeTree], min_side: int = LEAST_SIDE) -> tuple[Array, Array]:
    """Every tree's boxes and their positions in it, where the last merge has position 1. Thin boxes are left out."""
    boxes = np.concatenate([tree.boxes for tree in trees]).astype(np.int64)
    positions = np.concatenate([np.arange(len(tree.boxes), 0, -1) for tree in trees])
    shorter_sides = (boxes[:, 2:] - boxes[:, :2]).min(axis=1)
    wanted = (shorter_sides >= min_side) | (positions == 1)
    return boxes[wanted], positions[wanted]


def box_keys(boxes: Array) -> Array:
    """One whole number for each different box."""
    return np.ravel_multi_index(tuple(boxes.T), (boxes[:, 2].max() + 1, boxes[:, 3].max() + 1) * 2)


def paper_ranking(boxes: Array, positions: Array, seed: int) -> Array:
    """By position times a random number, so that large regions tend to come first but do not crowd out the rest."""
    ranks = positions * np.random.default_rng(seed).random(len(boxes))
    ranked = boxes[ranks.argsort()]
    _, first_appearances = np.unique(box_keys(ranked), return_index=True)
    return ranked[np.sort(first_appearances)]


def votes(boxes: Array, positions: Array) -> tuple[Array, Array]:
    """The different boxes, heaviest first, and their weights: each appearance in a tree adds 1 / position."""
    _, first, which = np.unique(box_keys(boxes), return_index=True, return_inverse=True)
    weights = np.bincount(which, 1 / positions)
    order = best_first(weights)
    return boxes[first[order]], weights[order]


@reordered
def coverage_gain(overlaps: Array, covered: Array, weights: Array) -> float:
    """How much one more box would add to the weighted sum of all the boxes' best overlaps."""
    gain = zero = np.float32(0)
    for j in range(len(weights)):
        gain += weights[j] * max(overlaps[j] - covered[j], zero)
    return np.float64(gain)


@kernel
def pick_for_coverage(overlaps: Array, weights: Array, count: int) -> Array:
    """The first `count` rows, each the one that gains most. Gains only fall, so a row is looked at only on top."""
    covered = np.zeros(len(weights), np.float32)
    picked = np.empty(count, np.int64)
    queue = [(-math.inf, i) for i in range(len(weights))]
    for turn in range(count):
        _, top = heapq.heappop(queue)
        refreshed = -1
        while top != refreshed:  # until a row is still on top with its gain up to date
            gain = coverage_gain(overlaps[top], covered, weights)
            refreshed = top
            _, top = heapq.heappushpop(queue, (-gain, top))
        picked[turn] = top
        row = overlaps[top]
        for j in range(len(covered)):
            covered[j] = max(covered[j], row[j])
    return picked


def coverage_ranking(boxes: Array, positions: Array, head: Array | None = None) -> Array:
    """Take each box as a guess at an object, as likely as its weight, and pick the boxes that best cover the guesses.

    Boxes that many trees agree on come first, and a near copy of an earlier box gains little, so it waits.
    `head` is some of the boxes, already in order. They stay in front, and the picks go on from what they cover.
    """
    boxes, weights = votes(boxes, positions)
    if head is None:
        head = boxes[:0]
    keys = box_keys(np.concatenate([head, boxes]))
    unranked = ~np.isin(keys[len(head) :], keys[: len(head)])
    boxes, weights = boxes[unranked], weights[unranked]
    guesses = boxes[:MOST_GUESSES].astype(float)
    overlaps = iou_table(guesses, guesses, np.float32)
    if len(head):  # only the overlap beyond the head's best is a gain
        slabs = np.array_split(head.astype(float), len(head) // SLAB + 1)
        overlaps -= np.max([iou_table(slab, guesses, np.float32).max(axis=0) for slab in slabs], axis=0)
    picked = pick_for_coverage(overlaps, weights[:MOST_GUESSES].astype(np.float32), min(MOST_PICKS, len(guesses)))
    return np.concatenate([head, boxes[picked], np.delete(boxes, picked, axis=0)])
