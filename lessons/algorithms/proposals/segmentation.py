"""Graph-based segmentation (Felzenszwalb and Huttenlocher 2004; notebook 09).

The plain version is in `lessons/chapters/nb09_graph_segmentation/solutions.py`.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy import ndimage

from lessons.algorithms.fast.compiling import inlined, kernel
from lessons.algorithms.fast.sorting import sort_many
from lessons.algorithms.fast.threads import in_parallel
from lessons.algorithms.images import as_planes
from lessons.algorithms.inputs import as_count, as_number
from lessons.algorithms.proposals.union_find import COMPONENT, find, join, number_components, plant
from lessons.vocabulary import Array

# Each pixel has an edge to the right, down, down-right and down-left, as (dy, dx). That joins all 8 neighbours once.
STEPS = ((0, 1), (1, 0), (1, 1), (1, -1))
BATCH = 96  # edges
# An edge's place in the order, a node above each of its ends, and a size that neither of its components is under.
OPEN_EDGE = np.dtype([("turn", np.uint32), ("a", np.uint32), ("b", np.uint32), ("least_size", np.int32)], align=True)


class PixelGraph(NamedTuple):
    """The edges of an image, lightest first. Building this is most of the work, and it serves for any k."""

    edges: Array  # int64: the bits of a float32 weight, then 4 * pixel + step, so equal weights go in pixel order
    height: int
    width: int

    def offsets(self) -> Array:
        """How far each of the four steps moves, in pixel numbers."""
        return np.array([dy * self.width + dx for dy, dx in STEPS])


def blur(planes: Array, sigma: float) -> Array:
    """Each plane smoothed by a Gaussian, in place."""
    return ndimage.gaussian_filter(planes, (0, sigma, sigma), output=planes)


@kernel
def weigh_row(planes: Array, y: int, dy: int, dx: int, weights: Array) -> None:
    """Each pixel's distance in colour from its neighbour at this step, where it has one."""
    start = max(-dx, 0)
    inside = weights[start : len(weights) - max(dx, 0)]
    inside[:] = 0
    for plane in planes:
        here, there = plane[y, start:], plane[y + dy, start + dx :]
        for x in range(len(inside)):
            inside[x] += (here[x] - there[x]) * (here[x] - there[x])
    for x in range(len(inside)):
        inside[x] = math.sqrt(inside[x])


@kernel
def weigh_edges(planes: Array, edges: Array) -> None:
    """Fill `edges` in pixel order. Non-negative floats sort as their bits do, so one integer holds an edge."""
    _, height, width = planes.shape
    weights = np.empty((len(STEPS), width), np.float32)
    bits = weights.view(np.uint32)
    count = 0
    for y in range(height):
        for step, (dy, dx) in enumerate(STEPS):
            if y + dy < height:
                weigh_row(planes, y, dy, dx, weights[step])
        for x in range(width):
            for step in range(len(STEPS)):
                dy, dx = STEPS[step]
                if y + dy < height and 0 <= x + dx < width:
                    edges[np.uint64(count)] = (np.int64(bits[step, x]) << 32) | (4 * (y * width + x) + step)
                    count += 1


def sorted_graph(blurred: Array) -> PixelGraph:
    _, height, width = blurred.shape
    edges = np.empty(sum((height - dy) * (width - abs(dx)) for dy, dx in STEPS), np.int64)
    weigh_edges(blurred, edges)
    return PixelGraph(sort_many(edges, 32, 63), height, width)


def pixel_graph(image: ArrayLike, sigma: float = 0.8) -> PixelGraph:
    """Smooth an image, and join its neighbouring pixels by edges that weigh their distance in colour.

    >>> from lessons import pixel_graph
    >>> len(pixel_graph([[0, 0], [0, 255]]).edges)  # four sides and two diagonals
    6
    """
    planes = as_planes(image)
    sigma = as_number(sigma, "sigma", 0, 100)
    if planes[0].size < 20_000:  # too small to be worth starting threads for
        return sorted_graph(blur(planes, sigma))
    in_parallel(lambda plane: blur(plane[None], sigma), list(planes))
    return sorted_graph(planes)


@inlined
def ends(edge: int, offsets: Array) -> tuple[Any, Any]:
    """An edge's two pixels. Unsigned indices spare Numba its test for counting from the end."""
    pixel = (edge & 0xFFFFFFFF) >> 2
    return np.uint32(pixel), np.uint32(pixel + offsets[edge & 3])


@kernel
def open_edges(edges: Array, start: int, offsets: Array, parents: Array, components: Array, batch: Array) -> int:
    """List in `batch` the next edges from `start` whose ends are not plainly in one tree, and return their number.

    Most edges are inside a component, and no processor can guess which. Dropping them with no `if` saves a third.
    Each step is taken for all the edges at once, so that their trips to memory overlap: a fifth more on a large photo.
    """
    size = min(len(batch), len(edges) - start)
    for k in range(size):
        first, second = ends(edges[np.uint64(start + k)], offsets)
        batch[k]["a"] = parents[first]
        batch[k]["b"] = parents[second]
    for k in range(size):
        batch[k]["a"] = parents[batch[k]["a"]]
        batch[k]["b"] = parents[batch[k]["b"]]
    count = np.uint64(0)
    for k in range(size):
        a, b = parents[batch[k]["a"]], parents[batch[k]["b"]]  # three steps up is nearly always the root
        batch[count]["turn"] = start + k
        batch[count]["a"] = a
        batch[count]["b"] = b
        count += np.uint64(a != b)
    for edge in batch[:count]:  # only the second pass reads this, but it also fetches the components for the first
        edge["least_size"] = min(components[edge["a"]]["size"], components[edge["b"]]["size"])
    return int(count)


@kernel
def merge_alike(
    edges: Array, offsets: Array, parents: Array, components: Array, k: float, min_size: int, refused: Array, log: Array
) -> int:
    """The first pass. It lists in `refused` the edges left at a component under `min_size`, and returns their number.

    If `log` has rows, each edge's gets its two limits and its verdict.
    """
    count = 0
    batch = np.empty(BATCH, OPEN_EDGE)
    for start in range(0, len(edges), BATCH):
        for place in range(open_edges(edges, start, offsets, parents, components, batch)):
            turn = batch[place]["turn"]
            first, second = ends(edges[turn], offsets)
            a, b = find(parents, first), find(parents, second)
            if a == b:
                continue
            weight = np.uint32(edges[turn] >> 32).view(np.float32)
            merges = weight < min(components[a]["limit"], components[b]["limit"])
            if len(log):
                log[turn, 0] = components[a]["limit"]
                log[turn, 1] = components[b]["limit"]
                log[turn, 2] = merges
            if merges:
                root = components[join(parents, components, a, b)]
                root["limit"] = weight + k / root["size"]
            else:
                refused[count] = edges[turn]
                count += min(components[a]["size"], components[b]["size"]) < min_size
    return count


@kernel
def absorb_small(edges: Array, offsets: Array, parents: Array, components: Array, min_size: int) -> Array:
    """The second pass, which merges any component under `min_size`. True for each edge that it used."""
    used = np.zeros(len(edges), np.bool_)
    batch = np.empty(BATCH, OPEN_EDGE)
    for start in range(0, len(edges), BATCH):
        for place in range(open_edges(edges, start, offsets, parents, components, batch)):
            if batch[place]["least_size"] >= min_size:
                continue
            turn = batch[place]["turn"]
            first, second = ends(edges[turn], offsets)
            a, b = find(parents, first), find(parents, second)
            if a != b and min(components[a]["size"], components[b]["size"]) < min_size:
                join(parents, components, a, b)
                used[turn] = True
    return used


def run_passes(graph: PixelGraph, k: float, min_size: int, log: Array) -> Array:
    k = as_number(k, "k")
    min_size = as_count(min_size, "min_size")
    edges = graph.edges
    offsets = graph.offsets()
    pixels = graph.height * graph.width
    # NumPy asks for large memory pages and Numba does not, which matters when access is as scattered as this.
    parents = np.empty(pixels, np.uint32)
    components = np.empty(pixels, COMPONENT)
    refused = np.empty_like(edges)
    labels = np.full(pixels, -1, np.int32)
    plant(parents, components, min(k, 1e38))
    min_size = min(min_size, pixels)
    refused = refused[: merge_alike(edges, offsets, parents, components, k, min_size, refused, log)]
    used = absorb_small(refused, offsets, parents, components, min_size)
    if len(log):
        log[edges.searchsorted(refused[used]), 2] = 2
    number_components(parents, labels)
    return labels.reshape(graph.height, graph.width)


def segment_graph(graph: PixelGraph, k: float = 100, min_size: int = 20) -> Array:
    """`segment`, from a `pixel_graph` that is already built.

    >>> from lessons import pixel_graph, segment_graph
    >>> graph = pixel_graph([[0, 0, 255, 255]], sigma=0)
    >>> [segment_graph(graph, k, min_size=1).tolist() for k in (100, 1000)]
    [[[0, 0, 1, 1]], [[0, 0, 0, 0]]]
    """
    if not isinstance(graph, PixelGraph):
        raise ValueError(f"graph must be what pixel_graph(image) returns, not {type(graph).__name__}")
    return run_passes(graph, k, min_size, np.empty((0, 3)))


def segment(image: ArrayLike, k: float = 100, sigma: float = 0.8, min_size: int = 20) -> Array:
    """Cut an RGB or grey image into regions: (H, W) labels 0..n-1, numbered in the order of their first pixels.

    A larger `k`, scikit-image's `scale`, gives larger regions. `sigma` smooths the image first. No region has fewer
    than `min_size` pixels, unless the image has.

    >>> from lessons import segment
    >>> image = [[0, 0, 255, 255], [0, 0, 255, 255]]
    >>> segment(image, sigma=0, min_size=1).tolist()
    [[0, 0, 1, 1], [0, 0, 1, 1]]
    """
    return segment_graph(pixel_graph(image, sigma), k, min_size)


class EdgeSteps(NamedTuple):
    """What `segment` did with each edge, in the order in which it took them."""

    pairs: Array  # (E, 2) pixel numbers, y * width + x
    weights: Array
    limits: Array  # (E, 2): Int(C) + k / |C| at each end in the first pass, or NaN if both were in one component
    merged_in: Array  # 1 or 2 for the pass in which the edge merged two components, and 0 if it never did
    labels: Array


def trace_segment(image: ArrayLike, k: float = 100, sigma: float = 0.8, min_size: int = 20) -> EdgeSteps:
    """`segment` edge by edge, for figures and widgets on small images.

    >>> from lessons import trace_segment
    >>> steps = trace_segment([[0, 0, 255]], sigma=0, min_size=1)
    >>> steps.weights.tolist(), steps.merged_in.tolist()
    ([0.0, 255.0], [1, 0])
    """
    graph = pixel_graph(image, sigma)
    log = np.tile([np.nan, np.nan, 0.0], (len(graph.edges), 1))
    labels = run_passes(graph, k, min_size, log)
    pairs = np.array([ends(edge, graph.offsets()) for edge in graph.edges], int).reshape(-1, 2)
    weights = (graph.edges >> 32).astype(np.uint32).view(np.float32)
    return EdgeSteps(pairs, weights, log[:, :2], log[:, 2].astype(int), labels)
