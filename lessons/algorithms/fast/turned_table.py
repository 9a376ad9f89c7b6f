"""Fill a table with the IoUs of turned boxes, measuring only the pairs whose cores overlap.

The table has a cell for every pair, and testing two cores costs little more than zeroing that cell, so no index is
built. The longer list is taken a tile at a time, and the pairs to measure are gathered into batches.
"""

import numpy as np

from lessons.algorithms.boxes.one_pair import column_box
from lessons.algorithms.boxes.turned_pair import pose_at, turned_pair_iou
from lessons.algorithms.fast.compiling import inlined, kernel
from lessons.algorithms.fast.turned_poses import core_of, pose_of, turned_at
from lessons.vocabulary import Array, Corners

TILE = 64  # boxes: one for each bit of a word
BATCH = 256  # pairs


@inlined
def empty_columns(count: int) -> tuple[Array, Array]:
    """Room for poses, and for cores. Those are float32, of which the processor takes twice as many at a time."""
    return np.empty((6, count)), np.zeros((4, count), np.float32)


@kernel
def fill_columns(rows: Array, poses: Array, cores: Array) -> None:
    """Write the rows' (6, N) poses and (4, N) cores. A spare column's core becomes NaN, which meets nothing."""
    cores[0, len(rows) :] = np.nan
    for i in range(len(rows)):  # once the rows lie in columns, the other loops can take several at a time
        poses[0, i], poses[1, i], poses[2, i], poses[3, i], poses[4, i] = turned_at(rows, i)
    for i in range(len(rows)):
        pose = pose_of(pose_at(poses, i)[:5])
        _, _, poses[2, i], poses[3, i], poses[4, i], poses[5, i] = pose
    for i in range(len(rows)):
        cores[0, i], cores[1, i], cores[2, i], cores[3, i] = core_of(pose_at(poses, i), 0.0)


@inlined
def near_bits(core: Corners, cores: Array) -> int:
    """A word whose bit k says whether `core` meets column k of `cores`. Rounding can make an overlap a touch."""
    bits = np.int64(0)
    for k in range(TILE):
        other = column_box(cores, k)
        near = (other[0] <= core[2]) & (core[0] <= other[2]) & (other[1] <= core[3]) & (core[1] <= other[3])
        bits |= np.int64(near) << k
    return int(bits)


@inlined
def lowest_bit(bits: int) -> int:
    """The place of the lowest 1, read from the exponent of a float."""
    exponent = (np.float64(bits & -bits).view(np.int64) >> 52) & 2047
    return int(exponent - 1023)


@inlined
def copy_pose(source: Array, column: int | np.integer, target: Array, place: int) -> None:
    for field in range(6):
        target[field, np.uint64(place)] = source[field, column]


@kernel
def measure_batch(firsts: Array, seconds: Array, cells: Array, count: int, table: Array) -> None:
    """Two loops, since the first can be worked several pairs at a time and the second cannot."""
    ious = np.empty(count)
    for k in range(count):
        ious[k] = turned_pair_iou(pose_at(firsts, k), pose_at(seconds, k))
    for k in range(count):
        table[cells[k]] = ious[k]


@kernel
def fill_turned_table(many: Array, begin: int, end: int, few: Array, many_are_rows: bool, table: Array) -> None:
    """Write the IoUs of `many[begin:end]` with `few` into a flat table of zeros, whose rows are one list or the other."""
    many_step, few_step = (len(few), 1) if many_are_rows else (1, len(many))
    few_poses, few_cores = empty_columns(len(few))
    fill_columns(few, few_poses, few_cores)
    tile_poses, tile_cores = empty_columns(TILE)
    from_many = np.empty((6, BATCH + TILE))
    from_few = np.empty_like(from_many)
    firsts, seconds = (from_many, from_few) if many_are_rows else (from_few, from_many)
    cells = np.empty(BATCH + TILE, np.uint64)
    count = 0
    for start in range(begin, end, TILE):
        fill_columns(many[start : min(start + TILE, end)], tile_poses, tile_cores)
        for j in range(len(few)):
            bits = near_bits(column_box(few_cores, j), tile_cores)
            while bits:
                k = lowest_bit(bits)
                bits &= bits - 1
                copy_pose(tile_poses, np.uint64(k), from_many, count)
                copy_pose(few_poses, j, from_few, count)
                cells[np.uint64(count)] = (start + k) * many_step + j * few_step
                count += 1
            if count >= BATCH:
                measure_batch(firsts, seconds, cells, count, table)
                count = 0
    measure_batch(firsts, seconds, cells, count, table)
