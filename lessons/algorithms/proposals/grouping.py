"""Hierarchical grouping: merge the two most similar neighbours until one region is left (notebook 13).

The plain version is in `lessons/chapters/nb13_hierarchical_grouping/solutions.py`.
"""

import heapq
import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numba.extending import register_jitable
from numpy.typing import ArrayLike

from lessons.algorithms.boxes.one_pair import corners
from lessons.algorithms.fast.compiling import inlined, kernel
from lessons.algorithms.inputs import as_count
from lessons.algorithms.proposals.regions import Region, Regions, adjacent_pairs, describe_regions
from lessons.algorithms.proposals.similarity import (
    TERMS,
    as_switches,
    colour_similarity,
    fill_similarity,
    merge_regions,
    size_similarity,
    switched_sum,
    texture_similarity,
)
from lessons.vocabulary import Array

Offer = tuple[float, int, int]  # minus the similarity, so that the best sorts first; the partner; the maker


class MergeTree(NamedTuple):
    """Regions 0..n-1 are the segments, and merge m makes region n + m.

    `children`, `similarities` and `terms` have a row for each merge, and `boxes` and `sizes` for each region.

    >>> from lessons import group_regions
    >>> image = [[0, 10, 255]]
    >>> tree = group_regions(image, labels=[[0, 1, 2]], similarity="C", space="I")
    >>> tree.owners_after(merges=1).tolist()
    [3, 3, 2]
    """

    children: Array  # (n - 1, 2): the two regions of each merge, smaller number first
    similarities: Array  # (n - 1,): what made each merge the best on offer
    terms: Array  # (n - 1, 4): its colour, texture, size and fill similarity, whether or not they were used
    boxes: Array  # (2n - 1, 4)
    sizes: Array  # (2n - 1,)

    def owners_after(self, merges: int) -> Array:
        """The region that holds each segment after that many merges. Index it with a label image."""
        owners = np.arange(len(self.sizes))
        segments = len(self.children) + 1
        done = self.children[: as_count(merges, "merges")]
        owners[done] = segments + np.arange(len(done))[:, None]
        while (owners != owners[owners]).any():
            owners = owners[owners]
        return owners[:segments]


@kernel
def list_neighbours(pairs: Array, count: int) -> list[Array]:
    degrees = np.zeros(count, np.int64)
    for region in pairs.ravel():
        degrees[region] += 1
    neighbours = [np.empty(degree, np.int64) for degree in degrees]
    for p in range(len(pairs)):
        for a, b in ((pairs[p, 0], pairs[p, 1]), (pairs[p, 1], pairs[p, 0])):
            degrees[a] -= 1
            neighbours[a][degrees[a]] = b
    return neighbours


@kernel
def inherit_neighbours(of_a: Array, of_b: Array, new: int, owner: Array, seen: Array) -> Array:
    """The regions that now hold the neighbours of a and b, each once, and without `new` itself."""
    found = np.empty(len(of_a) + len(of_b), np.int64)
    count = 0
    seen[new] = new
    for neighbours in (of_a, of_b):
        for region in neighbours:
            while owner[region] != region:
                owner[region] = owner[owner[region]]
                region = owner[region]
            if seen[region] != new:
                seen[region] = new
                found[count] = region
                count += 1
    return found[:count]


@inlined
def best_offer(region: int, neighbours: Array, scores: Array, owner: Array) -> Offer:
    """A region's best merge with an older one that still exists, as a queue entry. The partner is -1 if there is none."""
    best = math.inf
    partner = -1
    for i, other in enumerate(neighbours):
        if other < region and owner[other] == other and (-scores[i], other) < (best, partner):
            best = -scores[i]
            partner = other
    return best, partner, region


@kernel
def blank_tree(segments: int) -> MergeTree:
    merges = segments - 1
    total = 2 * segments - 1
    children = np.empty((merges, 2), np.int64)
    similarities = np.empty(merges)
    terms = np.empty((merges, 4))
    return MergeTree(children, similarities, terms, np.empty((total, 4)), np.empty(total))


@inlined
def record_region(tree: MergeTree, row: int, region: Region) -> None:
    tree.sizes[row] = region.size
    for side in range(4):
        tree.boxes[row, side] = region.box[side]


@inlined
def record_merge(
    tree: MergeTree, row: int, pair: tuple[int, int], score: float, a: Region, b: Region, area: float
) -> None:
    tree.children[row, 0], tree.children[row, 1] = pair
    tree.similarities[row] = score
    tree.terms[row, 0] = colour_similarity(a, b)
    tree.terms[row, 1] = texture_similarity(a, b)
    tree.terms[row, 2] = size_similarity(a, b, area)
    tree.terms[row, 3] = fill_similarity(a, b, area)


@register_jitable
def pop_best_merge(queue: list[Offer], neighbours: list[Array], scores: list[Array], owner: Array) -> Offer:
    """The best offer whose two regions both still exist. The maker of a stale offer makes its next best."""
    cost, partner, maker = heapq.heappop(queue)
    while owner[partner] != partner or owner[maker] != maker:
        if owner[maker] == maker:
            heapq.heappush(queue, best_offer(maker, neighbours[maker], scores[maker], owner))
        cost, partner, maker = heapq.heappop(queue)
    return cost, partner, maker


@inlined
def merge_all(segments: Regions, pairs: Array, similarity: Any, setting: Any) -> MergeTree:
    """The loop, for `similarity(a, b, image_size, setting)`: compiled for our terms, and plain Python for any other.

    Each region queues only its best offer to an older neighbour, so the queue never outgrows the list of regions.
    """
    sizes, boxes, colours, textures, image_size = segments
    count = len(sizes)
    total = 2 * count - 1
    tree = blank_tree(count)
    regions = [Region(sizes[r], corners(boxes, r), colours[r], textures[r]) for r in range(count)]
    neighbours = list_neighbours(pairs, count)
    scores = [np.empty(0) for _ in range(total)]  # each region's similarities to its older neighbours
    owner = np.arange(total)
    seen = np.zeros(total, np.int64)
    queue = [(math.inf, -1, -1)]
    for new in range(total):
        if new >= count:
            cost, a, b = pop_best_merge(queue, neighbours, scores, owner)
            owner[a] = owner[b] = new
            regions.append(merge_regions(regions[a], regions[b]))
            neighbours.append(inherit_neighbours(neighbours[a], neighbours[b], new, owner, seen))
            record_merge(tree, new - count, (a, b), -cost, regions[a], regions[b], image_size)
            for gone in (a, b):  # let go of their memory
                neighbours[gone] = owner[:0]
                scores[gone] = sizes[:0]
                regions[gone] = regions[0]
        region = regions[new]
        similarities = np.empty(len(neighbours[new]))
        for i, other in enumerate(neighbours[new]):
            if other < new:
                similarities[i] = similarity(regions[other], region, image_size, setting)
        scores[new] = similarities
        record_region(tree, new, region)
        heapq.heappush(queue, best_offer(new, neighbours[new], similarities, owner))
    return tree


@kernel
def merge_by_terms(segments: Regions, pairs: Array, switches: tuple[bool, ...]) -> MergeTree:
    return merge_all(segments, pairs, switched_sum, switches)


def group_regions(
    image: ArrayLike,
    labels: ArrayLike,
    similarity: str | Callable[[Region, Region, float], float] = TERMS,
    space: str = "HSV",
) -> MergeTree:
    """Group the n regions of a segmentation into a tree of 2n - 1 (Uijlings et al. 2013).

    `similarity` is some of the letters "CTSF", or your own function of `(a, b, image_size)`, where a and b are
    each a `Region`. Of equally similar pairs, the one that sorts first merges first.

    >>> from lessons import group_regions
    >>> image = [[0, 10, 255]]
    >>> tree = group_regions(image, labels=[[0, 1, 2]], similarity="C", space="I")
    >>> tree.children.tolist()  # the two dark pixels make region 3, which the white one joins
    [[0, 1], [2, 3]]
    """
    segments = describe_regions(image, labels, space)
    pairs = adjacent_pairs(labels)
    if not callable(similarity):
        return merge_by_terms(segments, pairs, as_switches(similarity))

    def checked(a: Region, b: Region, image_size: float, function: Any) -> float:
        value = function(a, b, image_size)
        if not hasattr(value, "__float__") or np.ndim(value) or not math.isfinite(value):
            raise ValueError(f"the similarity function returned {value}, but must return a finite number")
        return value

    return merge_all.py_func(segments, pairs, checked, similarity)  # type: ignore[attr-defined]
