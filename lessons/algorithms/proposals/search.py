"""Selective search: group an image in several ways, and rank all the boxes (Uijlings et al. 2013; notebook 14).

The plain version is in `lessons/chapters/nb14_selective_search/solutions.py`.
"""

import functools
import itertools
import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image

from lessons.algorithms.fast.threads import in_parallel, in_two_stages
from lessons.algorithms.images import as_picture, shrink_to
from lessons.algorithms.inputs import as_count, as_list, as_number, require_choice
from lessons.algorithms.proposals.best_boxes_first import (
    LEAST_SIDE,
    RANKINGS,
    coverage_ranking,
    paper_ranking,
    pool,
    votes,
)
from lessons.algorithms.proposals.colour_spaces import SPACES
from lessons.algorithms.proposals.grouping import MergeTree, merge_by_terms
from lessons.algorithms.proposals.regions import SIGMA, measure_regions, texture_codes, touching
from lessons.algorithms.proposals.segmentation import PixelGraph, blur, segment_graph, sorted_graph
from lessons.algorithms.proposals.similarity import as_switches
from lessons.vocabulary import Array


class Strategy(NamedTuple):
    """One hierarchy is built for every combination of these.

    >>> from lessons import Strategy, hierarchies, shape_scene
    >>> strategy = Strategy(spaces=["HSV", "Lab"], terms=["CTSF"], ks=[50, 100, 200])
    >>> len(hierarchies(shape_scene(seed=0).image, strategy))
    6
    """

    spaces: Sequence[str]
    terms: Sequence[str]
    ks: Sequence[float]


MODES = {
    "single": Strategy(["HSV"], ["CTSF"], [100]),
    "fast": Strategy(["HSV", "Lab"], ["CTSF", "TSF"], [50, 100]),
    "quality": Strategy(["HSV", "Lab", "rgI", "H", "I"], ["CTSF", "TSF", "F", "S"], [50, 100, 150, 300]),
}


def as_strategy(mode: str | Strategy) -> Strategy:
    if not isinstance(mode, Strategy):
        require_choice(mode, "mode", MODES)
        return MODES[mode]
    spaces, terms, ks = (as_list(part, name) for name, part in zip(mode._fields, mode))
    if not (spaces and terms and ks):
        raise ValueError(f"{mode} needs a list of one or more entries for each of spaces, terms and ks")
    for space in spaces:
        require_choice(space, "space", SPACES)
    return Strategy(spaces, terms, [as_number(k, "k") for k in ks])


class Groundwork(NamedTuple):
    """What all the trees in one colour space share."""

    planes: Array
    graph: PixelGraph
    codes: Array


def lay_groundwork(picture: Image.Image, space: str) -> Groundwork:
    planes = SPACES[space](picture)
    blurred = blur(planes.astype(np.float32), SIGMA)
    return Groundwork(planes, sorted_graph(blurred), texture_codes(blurred))


def trees_for_k(groundwork: Groundwork, k: float, all_terms: Sequence[str]) -> list[MergeTree]:
    planes, graph, codes = groundwork
    # k is meant for three channels, and distances in fewer are shorter.
    labels = segment_graph(graph, k * math.sqrt(len(planes) / 3), min_size=round(k))
    count = int(labels.max()) + 1
    segments = measure_regions(labels, count, planes, codes)
    pairs = touching(labels, count)
    return [merge_by_terms(segments, pairs, as_switches(terms)) for terms in all_terms]


def grow_trees(picture: Image.Image, strategy: Strategy) -> list[MergeTree]:
    """Each piece of work is done once, at the outermost level that it does not depend on."""
    prepare = functools.partial(lay_groundwork, picture)
    finish = functools.partial(trees_for_k, all_terms=strategy.terms)
    return [tree for trees in in_two_stages(prepare, strategy.spaces, finish, strategy.ks) for tree in trees]


def recipes(strategy: Strategy) -> list[tuple[str, float, str]]:
    """Each tree's colour space, k and terms, in the order that the trees are grown."""
    return list(itertools.product(strategy.spaces, strategy.ks, strategy.terms))


def rank_by_coverage(trees: Sequence[MergeTree], strategy: Strategy, min_side: int) -> Array:
    """If the strategy has all of fast mode's trees and more, the list begins with fast mode's.

    It then cannot find less than fast mode, wherever it is cut.
    """
    everything = pool(trees, min_side)
    grown, wanted = recipes(strategy), recipes(MODES["fast"])
    if len(grown) <= len(wanted) or any(recipe not in grown for recipe in wanted):
        return coverage_ranking(*everything)
    fast = pool([trees[grown.index(recipe)] for recipe in wanted], min_side)
    unordered_head, _ = votes(*fast)  # its order does not affect what follows it, so both are ranked at once
    head, whole = in_parallel(lambda job: coverage_ranking(*job), [fast, (*everything, unordered_head)])
    return np.concatenate([head, whole[len(head) :]])


def hierarchies(image: ArrayLike, mode: str | Strategy = "fast") -> list[MergeTree]:
    """The merge trees behind `selective_search`, at the image's own size: by colour space, then k, then terms.

    >>> from lessons import hierarchies, shape_scene
    >>> trees = hierarchies(shape_scene(seed=0).image, "fast")
    >>> len(trees)
    8
    >>> trees[0].boxes[-1].tolist()  # the last merge makes the whole image
    [0.0, 0.0, 240.0, 180.0]
    """
    return grow_trees(as_picture(image), as_strategy(mode))


def selective_search(
    image: ArrayLike,
    mode: str | Strategy = "fast",
    *,
    ranking: str = "coverage",
    max_side: int = 640,
    min_side: int = LEAST_SIDE,
    seed: int = 0,
) -> Array:
    """Boxes that may hold objects: (N, 4) integers in the image's own pixels, best first, with no duplicates.

    `mode` is "single", "fast", "quality" or a `Strategy`. An image larger than `max_side` is searched at that size.
    Boxes under `min_side` pixels on a side, at that size, are dropped, but the whole image is always kept.
    `ranking` orders the same boxes by "coverage", or as the "paper" does, which is partly at random, by `seed`.
    By coverage, "quality" begins with exactly the list of "fast", as does any `Strategy` that adds trees to fast's.

    >>> from lessons import best_overlaps, recall, selective_search, shape_scene
    >>> scene = shape_scene(seed=0)
    >>> proposals = selective_search(scene.image)
    >>> recall(best_overlaps(scene.boxes, proposals))
    1.0
    """
    require_choice(ranking, "ranking", RANKINGS)
    strategy = as_strategy(mode)
    seed = as_count(seed, "seed")
    min_side = as_count(min_side, "min_side")
    original = as_picture(image)
    picture = shrink_to(original, as_count(max_side, "max_side", 1))
    trees = grow_trees(picture, strategy)
    if ranking == "paper":
        ranked = paper_ranking(*pool(trees, min_side), seed)
    else:
        ranked = rank_by_coverage(trees, strategy, min_side)
    enlargement = np.tile(np.divide(original.size, picture.size), 2)
    return np.rint(ranked * enlargement).astype(np.int64)
