"""Greedy NMS of turned boxes, with the grid of `grid.py`. It holds each box's core: see `turned_poses.py`."""

from typing import NamedTuple

import numpy as np

from lessons.algorithms.boxes.one_pair import box_at, shared_area
from lessons.algorithms.boxes.turned_pair import Pose, fill_turned_ious, pose_at
from lessons.algorithms.fast.compiling import inlined, kernel
from lessons.algorithms.fast.grid import Grid, build_grid
from lessons.algorithms.fast.grid_search import list_runs
from lessons.algorithms.fast.turned_poses import core_of, pose_of, turned_at
from lessons.vocabulary import Array, Corners


class Room(NamedTuple):
    """Where a search writes."""

    runs: Array
    found: Array  # positions in the grid
    poses: Array  # those of the boxes found, side by side
    ious: Array


def room_for(count: int) -> Room:
    return Room(
        runs=np.empty((count + 1, 2), np.uint32),
        found=np.empty(count + 1, np.uint32),
        poses=np.empty((6, count)),
        ious=np.empty(count),
    )


@kernel
def fill_poses(boxes: Array, thresh: float, poses: Array, cores: Array) -> None:
    for i in range(len(boxes)):
        pose = pose_of(turned_at(boxes, i))
        poses[i, 0], poses[i, 1], poses[i, 2], poses[i, 3], poses[i, 4], poses[i, 5] = pose
        cores[i, 0], cores[i, 1], cores[i, 2], cores[i, 3] = core_of(pose, thresh)


def index_turned(boxes: Array, groups: Array, thresh: float) -> tuple[Grid, Array]:
    """A grid of the boxes' cores, and their (N, 6) poses in its order."""
    poses = np.empty((len(boxes), 6))
    cores = np.empty((len(boxes), 4))
    fill_poses(boxes, thresh, poses, cores)
    grid = build_grid(cores, groups)
    return grid, poses.take(grid.rows, axis=0)


@inlined
def measure_near(pose: Pose, core: Corners, group: int, grid: Grid, poses: Array, closed: Array, room: Room) -> int:
    """Write to `room` the open positions of `group` whose cores overlap `core`, and their IoUs with `pose`.

    Return their number. A position may be listed twice.
    """
    cores, groups, _, starts, levels, sections, _, _, _ = grid
    runs, found, others, ious = room
    if pose[2] * pose[3] == 0:
        return 0
    count = 0
    for run in range(list_runs(core, group, 0.0, starts, levels, sections, runs)):
        for j in range(runs[run, 0], runs[run, 1]):
            found[np.uint64(count)] = j  # as in `find_overlapping`, it is kept only if the count moves on
            count += (shared_area(core, box_at(cores, j)) > 0) & (groups[j] == group) & (not closed[j])
    for k in range(count):
        for field in range(6):
            others[field, k] = poses[found[k], field]
    if count:
        fill_turned_ious(pose, others, count, ious)
    return count


@kernel
def keep_turned(order: Array, thresh: float, grid: Grid, poses: Array, room: Room) -> int:
    """Greedy NMS of the rows in `order`. Move the kept ones to its front, and return their number."""
    positions = np.empty(len(order), np.uint32)
    for position, row in enumerate(grid.rows):
        positions[row] = position
    closed = np.zeros(len(order), np.bool_)
    kept = 0
    for row in order:
        i = positions[row]
        if closed[i]:
            continue
        closed[i] = True
        order[kept] = row
        kept += 1
        for k in range(
            measure_near(pose_at(poses.T, i), box_at(grid.boxes, i), grid.groups[i], grid, poses, closed, room)
        ):
            closed[room.found[k]] |= room.ious[k] > thresh
    return kept
