"""The four similarities of selective search (Uijlings et al. 2013; notebooks 10 to 12). Each runs from 0 to 1.

`@pasted` leaves a function as plain Python, and compiles it when a kernel calls it. These trust their
arguments; `region_pairs` has the forms that check them.

The plain versions are in `solutions.py` of these folders in `lessons/chapters/`:
`nb10_colour_similarity`, `nb11_texture_similarity`, `nb12_size_and_fill`.
"""

import numpy as np

from lessons.algorithms.boxes.one_pair import box_area, joint_corners
from lessons.algorithms.fast.compiling import pasted, reordered
from lessons.algorithms.proposals.regions import Region
from lessons.vocabulary import Array

TERMS = "CTSF"  # colour, texture, size, fill


@reordered
def histogram_intersection(a: Array, b: Array) -> float:
    shared = 0.0
    for i in range(len(a)):
        shared += min(a[i], b[i])
    return shared


@pasted
def colour_similarity(a: Region, b: Region) -> float:
    """How much of their colour histograms two regions share."""
    return histogram_intersection(a.colour, b.colour)


@pasted
def texture_similarity(a: Region, b: Region) -> float:
    """How much of their texture histograms two regions share."""
    return histogram_intersection(a.texture, b.texture)


@pasted
def size_similarity(a: Region, b: Region, image_size: float) -> float:
    """High for two small regions, so that they merge early."""
    return 1 - (a.size + b.size) / image_size


@pasted
def fill_similarity(a: Region, b: Region, image_size: float) -> float:
    """High when two regions leave little of the box around them empty."""
    return 1 - (box_area(joint_corners(a.box, b.box)) - a.size - b.size) / image_size


@pasted
def switched_sum(a: Region, b: Region, image_size: float, switches: tuple[bool, ...]) -> float:
    return (
        (colour_similarity(a, b) if switches[0] else 0.0)
        + (texture_similarity(a, b) if switches[1] else 0.0)
        + (size_similarity(a, b, image_size) if switches[2] else 0.0)
        + (fill_similarity(a, b, image_size) if switches[3] else 0.0)
    )


def as_switches(terms: str) -> tuple[bool, ...]:
    if not isinstance(terms, str) or not terms or not set(terms) <= set(TERMS):
        raise ValueError(f"terms is {terms!r}, but must be one or more of the letters in {TERMS!r}")
    return tuple(term in terms for term in TERMS)


@pasted
def blend(a: Array, b: Array, share_of_a: float) -> Array:
    mixed = np.empty_like(a)
    for i in range(len(a)):
        mixed[i] = share_of_a * a[i] + (1 - share_of_a) * b[i]
    return mixed


@pasted
def merge_regions(a: Region, b: Region) -> Region:
    """The features of the union of two regions, with no need to look at their pixels again."""
    share = a.size / (a.size + b.size)
    box = joint_corners(a.box, b.box)
    return Region(a.size + b.size, box, blend(a.colour, b.colour, share), blend(a.texture, b.texture, share))
