"""Union-find over pixels: each component is a tree, and its root speaks for it (notebook 09).

The plain version is in `lessons/chapters/nb09_graph_segmentation/solutions.py`.
"""

import numpy as np

from lessons.algorithms.fast.compiling import inlined, kernel
from lessons.vocabulary import Array

# What a root knows of its component. `limit` is Int(C) + k / |C|. The parents are read far more often, so they have an
# array to themselves, which for a photo fits in the processor's cache.
COMPONENT = np.dtype([("size", np.int32), ("limit", np.float32)], align=True)


@kernel
def plant(parents: Array, components: Array, limit: float) -> None:
    """Make every pixel a component of its own."""
    for pixel in range(len(parents)):
        parents[pixel] = pixel
        components[pixel]["size"] = 1
        components[pixel]["limit"] = limit


@inlined
def find(parents: Array, pixel: int) -> int:
    """The root of a pixel's component, which then becomes the pixel's parent, to shorten the next search."""
    node = parents[parents[pixel]]
    while parents[node] != node:
        parents[node] = parents[parents[node]]
        node = parents[node]
    parents[pixel] = node
    return node


@inlined
def join(parents: Array, components: Array, a: int, b: int) -> int:
    """Hang the smaller of two roots from the larger, and return the one that is still a root."""
    size_a, size_b = components[a]["size"], components[b]["size"]
    root = a if size_a >= size_b else b
    parents[a] = parents[b] = root
    components[root]["size"] = size_a + size_b
    return root


@kernel
def number_components(parents: Array, labels: Array) -> None:
    """Fill `labels`, which starts as -1, with 0, 1, 2 and so on, in the order of the components' first pixels."""
    count = 0
    for pixel in range(len(parents)):
        root = find(parents, pixel)
        if labels[root] < 0:
            labels[root] = count
            count += 1
        labels[pixel] = labels[root]
