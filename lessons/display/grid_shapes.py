"""A uniform grid as shapes, for the figures, widgets and checks of notebook 16."""

import math
from collections.abc import Iterable, Sequence

import numpy as np

from lessons.display.palette import GREY, SHARED
from lessons.display.scene import Line, Rect, Shape, Text
from lessons.vocabulary import Array, Box


def grid_lines(view: Box, cell_size: float) -> list[Shape]:
    x1, y1, x2, y2 = view

    def crossings(low: float, high: float) -> Array:
        return np.arange(math.ceil(low / cell_size), math.floor(high / cell_size) + 1) * cell_size

    lines = [[(x, y1), (x, y2)] for x in crossings(x1, x2)] + [[(x1, y), (x2, y)] for y in crossings(y1, y2)]
    return [Line(ends, GREY, 0.5) for ends in lines]


def cell_shapes(cells: Iterable[Sequence[int]], cell_size: float) -> list[Shape]:
    """These cells, shaded and named."""
    shapes: list[Shape] = []
    for i, j in cells:
        shapes.append(Rect(np.array([i, j, i + 1, j + 1]) * cell_size, SHARED, fill=0.3, width=0))
        shapes.append(Text((i + 0.5) * cell_size, (j + 0.5) * cell_size, f"{i:g}, {j:g}", halo=True))
    return shapes


def footprint(boxes: Array, cell_size: float) -> Array:
    """Each box grown to the outline of the cells that it touches."""
    return (boxes[..., :4] // cell_size + [0, 0, 1, 1]) * cell_size
