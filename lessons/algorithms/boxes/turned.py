"""The IoU of turned boxes (notebook 22).

The plain version is in `lessons/chapters/nb22_turned_boxes_and_masks/solutions.py`.
"""

import mmap

import numpy as np
from numpy.typing import ArrayLike

from lessons.algorithms.fast.compiling import kernel
from lessons.algorithms.fast.threads import in_parallel, shares_of
from lessons.algorithms.fast.turned_table import fill_turned_table
from lessons.algorithms.inputs import LARGEST_COORDINATE, as_floats
from lessons.vocabulary import Array

WORTH_THREADS = 3_000_000  # cells
LARGE_TABLE = 4_000_000  # cells. A smaller one usually comes from memory that the process has used before
CELLS_PER_PAGE = 512


@kernel
def first_bad_turned_box(rows: Array) -> int:
    """The first row that is not a turned box, or -1. NaN fails every comparison, so it is caught too."""
    for i in range(len(rows)):
        good = (rows[i, 2] >= 0) & (rows[i, 3] >= 0)
        for column in range(5):
            good &= abs(rows[i, column]) <= LARGEST_COORDINATE
        if not good:
            return i
    return -1


def as_turned_boxes(values: ArrayLike, name: str) -> Array:
    """Rows that begin cx, cy, width, height, degrees."""
    rows = as_floats(values, name)
    if rows.ndim in (1, 2) and len(rows) == 0:
        return rows.reshape(0, 5)
    if rows.ndim != 2 or rows.shape[1] < 5:
        raise ValueError(f"{name} has shape {rows.shape}, but must be (N, 5): rows of cx, cy, width, height, degrees")
    if rows.shape[1] >= 8:
        raise ValueError(
            f"{name} has {rows.shape[1]} columns, as four corners would. A turned box is cx, cy, width, height, degrees; "
            f"if the first five columns are those, pass {name}[:, :5]"
        )
    row = first_bad_turned_box(rows)
    if row < 0:
        return rows
    box = rows[row, :5].tolist()
    if not np.isfinite(box).all():
        raise ValueError(f"{name}: row {row}, {box}, holds NaN or infinity, perhaps from a division by zero")
    if min(box[2:4]) < 0:
        raise ValueError(f"{name}: row {row}, {box}, has a negative side. The order is cx, cy, width, height, degrees")
    raise ValueError(f"{name}: row {row}, {box}, has a number beyond {LARGEST_COORDINATE:g}")


def zeros_for(a: Array, b: Array) -> Array:
    """A flat table of zeros. Memory that is never written to is never handed out, a page at a time.

    NumPy asks for pages of 2 MB, so a few overlaps would claim the whole table. A large one with few gets small pages.
    """
    table = np.zeros(len(a) * len(b))  # this also refuses a table that memory cannot hold
    if table.size > LARGE_TABLE:
        sample = turned_table(a[::11].copy(), b[::13].copy())  # unequal steps do not favour the diagonal
        if np.count_nonzero(sample) * CELLS_PER_PAGE < sample.size:
            return np.frombuffer(mmap.mmap(-1, table.nbytes, access=mmap.ACCESS_COPY))
    return table


def turned_table(a: Array, b: Array) -> Array:
    table = zeros_for(a, b)
    a_is_longer = len(a) >= len(b)
    many, few = (a, b) if a_is_longer else (b, a)

    def fill(share: slice) -> None:
        fill_turned_table(many, share.start, share.stop, few, a_is_longer, table)

    in_parallel(fill, shares_of(len(many), worth_it=table.size > WORTH_THREADS))
    return table.reshape(len(a), len(b))


def rotated_iou_matrix(a: ArrayLike, b: ArrayLike) -> Array:
    """The (N, M) IoUs of every turned box in `a`, (N, 5), with every one in `b`, (M, 5) (notebook 22).

    A row is `cx, cy, width, height, degrees`, as OpenCV's RotatedRect: with y pointing down, a positive angle turns
    the box clockwise. Any angle will do. A score and a class may follow. A box of zero area has IoU 0 with everything.

    >>> from lessons import rotated_iou_matrix
    >>> rotated_iou_matrix([[0, 0, 4, 2, 0]], [[0, 0, 2, 4, 90], [0, 0, 4, 2, 90], [9, 0, 4, 2, 30]]).round(3).tolist()
    [[1.0, 0.333, 0.0]]
    """
    a, b = as_turned_boxes(a, "a"), as_turned_boxes(b, "b")
    return turned_table(a, b)
