"""Exercises 3 and 4: the merge test, and the pass that absorbs small components. No two edges of a case weigh the same."""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np

from lessons.algorithms import segmentation as library
from lessons.display.figures.nb09 import components_scene
from lessons.exercises.bank.nb09_graph_segmentation.edges import Edge
from lessons.exercises.bank.nb09_graph_segmentation.union_find import (
    about_forest,
    components,
    describe_forest,
    fewer_pixels,
    find,
    forest,
    join_components,
    random_forest,
)
from lessons.exercises.model import Case, Exercise, Mistake, Returns, mistake
from lessons.exercises.shrinking import fewer_rows

OUR_PASSES: list[Callable[..., Any]] = [
    library.segment,
    library.segment_graph,
    library.trace_segment,
    library.merge_alike,
    library.absorb_small,
]


def merge_alike(edges: list[Edge], count: int, k: float) -> tuple[list[int], list[int]]:
    """The first pass, over pixels 0 to count - 1. The edges come lightest first. Return parent, size."""
    parent, size = list(range(count)), [1] * count
    internal = [0.0] * count  # Int(C), kept at the root of C
    for weight, a, b in edges:
        a, b = find(parent, a), find(parent, b)
        if a != b and weight < internal[a] + k / size[a] and weight < internal[b] + k / size[b]:
            root = join_components(parent, size, a, b)
            internal[root] = weight  # no earlier edge was heavier
    return parent, size


def first_pass_with(
    name: str,
    explanation: str,
    *,
    below: Callable[[float, float], bool] = operator.lt,
    pick: Callable[[float, float], float] = min,
    allowance: Callable[[float, int], float] = operator.truediv,
    record: Callable[[float, float, float], float] = max,
    slip: str = "",
) -> Mistake:
    """The first pass with one part changed. `record` makes the new Int from the weight and the two old ones."""

    def wrong(edges: list[Edge], count: int, k: float) -> tuple[list[int], list[int]]:
        parent, size, internal = list(range(count)), [1] * count, [0.0] * count
        for weight, *pixels in edges:
            a, b = (find(parent, pixel) for pixel in pixels)
            ends = pixels if slip == "reads at pixels" else (a, b)
            limits = [internal[end] + allowance(k, size[a] + size[b] if slip == "sums" else size[end]) for end in ends]
            if (a != b or slip == "inner edges") and below(weight, pick(*limits)):
                root = join_components(parent, size, a, b)
                internal[a if slip == "writes at a" else root] = record(weight, internal[a], internal[b])
        return parent, size

    return mistake(name, explanation)(wrong)


ONE_END = "You test the limit at one end of the edge only. The component at the other end has a say too."
FIRST_PASS_MISTAKES = [
    first_pass_with(
        "<= for <",
        "An edge here weighs exactly its limit, and you merge. It must be strictly below.",
        below=operator.le,
    ),
    first_pass_with("either limit will do", "You merge when one component accepts the edge. Both must.", pick=max),
    first_pass_with("tests a's limit only", ONE_END, pick=lambda first, _: first),
    first_pass_with("tests b's limit only", ONE_END, pick=lambda _, second: second),
    first_pass_with(
        "Int never updated",
        "Your limits behave as if Int(C) stayed 0. Each merge must record it, at the pixel that is the root afterwards.",
        record=lambda *_: 0,
    ),
    first_pass_with(
        "Int adds up the weights",
        "Your Int(C) is the total of the edges that built C. It should be the heaviest alone.",
        record=lambda *weights: sum(weights),
    ),
    first_pass_with(
        "k not divided by the size",
        "You allow every component the whole of k. The allowance must shrink as the component grows.",
        allowance=lambda k, _: k,
    ),
    first_pass_with(
        "divides with //", "`//` rounds the allowance down, and `/` does not.", allowance=operator.floordiv
    ),
    first_pass_with(
        "divides by both sizes together",
        "You divide k by the size that the merged component would have. Each component has its own limit, from its own size.",
        slip="sums",
    ),
    first_pass_with(
        "inner edges raise Int",
        "An edge here has both ends in one component, and you let it raise Int(C). Such an edge must be skipped.",
        slip="inner edges",
    ),
    first_pass_with(
        "reads Int and size at the pixels",
        "You look up Int and size at the edge's own pixels. They are up to date only at the roots.",
        slip="reads at pixels",
    ),
    first_pass_with(
        "Int stored at the old root",
        "After a merge you store Int at a pixel that is no longer a root. `join_components` tells you which one is.",
        slip="writes at a",
    ),
]


def random_edges(rng: np.random.Generator, count: int) -> list[Edge]:
    """Whole-number weights, so that any way of writing the merge test rounds alike."""
    pairs = [(a, a + step) for step, share in [(1, 0.9), (2, 0.5)] for a in range(count - step) if rng.random() < share]
    weights = rng.choice(30, len(pairs), replace=False).tolist()
    return sorted((weight, a, b) for weight, (a, b) in zip(weights, pairs))


def random_first_pass(rng: np.random.Generator) -> Case:
    count = int(rng.integers(4, 11))
    return {"edges": random_edges(rng, count), "count": count, "k": int(rng.integers(8, 36))}


MERGE_ALIKE = Exercise(
    solution=merge_alike,
    returns=Returns(
        "the two lists parent, size, in which every pixel leads to a root",
        lambda case: (2, case["count"]),
        lambda lists, _: describe_forest(*lists),
    ),
    edge_cases=[
        {"edges": edges, "count": count, "k": k}
        for edges, count, k in [
            ([(7, 0, 1)], 2, 10),
            ([(12, 0, 1)], 2, 10),
            ([(10, 0, 1)], 2, 10),
            ([(1, 0, 1), (8, 1, 2)], 3, 10),
            ([(1, 1, 2), (8, 0, 1)], 3, 10),
            ([(4, 0, 1), (8, 1, 2)], 3, 10),
            ([(1, 0, 1), (6, 1, 2)], 3, 10),
            ([(1, 1, 2), (6, 0, 1)], 3, 10),
            ([(1, 0, 1), (6, 1, 2)], 3, 11),
            ([(1, 0, 1), (2, 1, 2), (5, 0, 2), (8, 2, 3)], 4, 12),
            ([(1, 1, 2), (5, 0, 1), (8, 2, 3)], 4, 12),
            ([(1, 0, 1), (5, 1, 2), (8, 2, 3)], 4, 12),
            ([(2, 0, 1), (3, 1, 2), (8, 2, 3)], 4, 12),
            ([(0.5, 0, 1), (1.625, 1, 2)], 3, 2.5),
            ([], 1, 10),
        ]
    ],
    random_case=random_first_pass,
    shrinkers=[fewer_rows("edges"), fewer_pixels],
    mistakes=FIRST_PASS_MISTAKES,
    hints=[
        "Start with every pixel as its own root, every size 1, and a third list, of Int for each root, all 0.",
        "For each edge, find the two roots. If they differ, work out a limit for each, from the entries at that root.",
        "If the weight is below both limits, `root = join_components(parent, size, a, b)`, and Int at `root` becomes the weight.",
    ],
    draw=lambda case, result: components_scene(result["components"], result["sizes"], case["edges"]),
    tell=about_forest,
    ours=OUR_PASSES,
)


def absorb_small(edges: list[Edge], parent: list[int], size: list[int], min_size: int) -> list[int]:
    """The second pass. The edges come lightest first. Change parent and size, and return parent."""
    for _, a, b in edges:
        if min(size[find(parent, a)], size[find(parent, b)]) < min_size:
            join_components(parent, size, a, b)  # does nothing if they are one component already
    return parent


def second_pass_with(name: str, explanation: str, pick: Callable[[int, int], int] = min, slip: str = "") -> Mistake:
    def wrong(edges: list[Edge], parent: list[int], size: list[int], min_size: int) -> list[int]:
        at_start = [size[find(parent, pixel)] for pixel in range(len(parent))]
        for _, *pixels in edges:
            sizes = [size[find(parent, pixel)] for pixel in pixels]
            if slip:
                sizes = [(at_start if slip == "stale" else size)[pixel] for pixel in pixels]
            if pick(*sizes) < min_size:
                join_components(parent, size, *pixels)
        return parent

    return mistake(name, explanation)(wrong)


@mistake("<= for <", "A component here has exactly `min_size` pixels. That is enough, and you treat it as too small.")
def absorbs_at_minimum(edges: list[Edge], parent: list[int], size: list[int], min_size: int) -> list[int]:
    return absorb_small(edges, parent, size, min_size + 1)


@mistake(
    "heaviest edge first", "You take the heaviest edges first, so a small component joins its least similar neighbour."
)
def heaviest_first(edges: list[Edge], parent: list[int], size: list[int], min_size: int) -> list[int]:
    return absorb_small(edges[::-1], parent, size, min_size)


ONE_SIZE = "You look at one end of the edge only. The small component may be at either."
SECOND_PASS_MISTAKES = [
    second_pass_with(
        "both must be small", "You merge only if both components are small, so a speck beside a large one stays.", max
    ),
    second_pass_with("tests a's size only", ONE_SIZE, lambda first, _: first),
    second_pass_with("tests b's size only", ONE_SIZE, lambda _, second: second),
    second_pass_with("adds the two sizes", "You test the two sizes added together. Test each by itself.", operator.add),
    second_pass_with(
        "reads size at the pixels",
        "You look up `size` at the edge's own pixels. It is up to date only at the roots.",
        slip="pixels",
    ),
    second_pass_with(
        "sizes from before the pass",
        "You go by the sizes from before the pass. A component that has grown large enough must stop merging.",
        slip="stale",
    ),
    absorbs_at_minimum,
    heaviest_first,
]


def random_second_pass(rng: np.random.Generator) -> Case:
    count = int(rng.integers(5, 11))
    return {"edges": random_edges(rng, count), **random_forest(rng, count, 0.6), "min_size": int(rng.integers(2, 5))}


def only_components(parent: Any, _: Case) -> dict[str, Any]:
    return {"components": list(components(parent).values())}


ABSORB_SMALL = Exercise(
    solution=absorb_small,
    returns=Returns(
        "the list parent, in which every pixel leads to a root", lambda case: (len(case["parent"]),), only_components
    ),
    edge_cases=[
        {"edges": edges, **forest(parent), "min_size": min_size}
        for edges, parent, min_size in [
            ([(9, 1, 2)], [0, 0, 2], 2),
            ([(9, 0, 1)], [0, 1, 1], 2),
            ([(9, 1, 2)], [0, 0, 3, 3], 2),
            ([(9, 0, 1)], [0, 1], 1),
            ([(4, 2, 3), (9, 1, 2)], [0, 0, 2, 3, 3], 2),
            ([(4, 1, 2), (9, 2, 3)], [0, 0, 2, 3, 3], 2),
            ([(4, 0, 1), (6, 1, 2), (9, 2, 3)], [0, 1, 2, 3, 3, 3], 3),
            ([(1, 0, 1), (9, 1, 2)], [0, 0, 2, 2, 2], 3),
            ([(4, 0, 1), (9, 1, 2)], [0, 1, 2], 5),
            ([], [0], 2),
        ]
    ],
    random_case=random_second_pass,
    shrinkers=[fewer_rows("edges"), fewer_pixels],
    mistakes=SECOND_PASS_MISTAKES,
    hints=[
        "It is the loop of `merge_alike` with a simpler test. The weights matter only through the order of the edges.",
        "For each edge, find both roots afresh. Join them if `size` at either root is below `min_size`.",
    ],
    draw=lambda case, result: components_scene(
        result["components"], list(map(len, result["components"])), case["edges"]
    ),
    tell=about_forest,
    may_modify=["parent", "size"],
    ours=OUR_PASSES,
)
