"""Strips and the grid each take over on some inputs. None may change a result."""

import numpy as np
import pytest

from lessons import center_nms, iou, nms, soft_nms, trace_soft_nms
from lessons.algorithms.fast.grid import build_grid
from lessons.algorithms.fast.grid_search import find_overlapping
from lessons.algorithms.fast.strips import sweep_strips
from lessons.algorithms.inputs import borrow_scored_boxes
from lessons.data.box_clouds import clustered, mixed, scattered


def cross(count, seed):
    """A row and a column of boxes, so that strips in either direction are a poor index."""
    rows = scattered(count, seed)
    along = np.random.default_rng(seed).uniform(0, 8 * count, count)
    corners = np.where(np.arange(count)[:, None] % 2, [1, 0], [0, 1]) * along[:, None]
    return np.column_stack([corners, corners + rows[:, 2:4] - rows[:, :2], rows[:, 4]])


def specks_and_sheets(count, seed):
    """A clump of tiny boxes that would all share one cell of the large ones around it."""
    return np.vstack([scattered(count // 2, seed) / [300, 300, 300, 300, 1], scattered(count // 2, seed + 1)])


SCENES = {
    "clustered": clustered,
    "scattered": scattered,
    "mixed": mixed,
    "cross": cross,
    "specks and sheets": specks_and_sheets,
    "lines of text": lambda count, seed: scattered(count, seed) * [20, 0.2, 20, 0.2, 1],
    "far from the origin": lambda count, seed: clustered(count, seed) + np.array([1, -1, 1, -1, 0]) * 2.0**50,
    "strays": lambda count, seed: np.vstack([[-1e12, 0, -1e12 + 9, 9, 0.5], [0, 0, 1e7, 1e7, 2], mixed(count, seed)]),
}


def vectorised_nms(rows, thresh, classes):
    waiting, kept = np.argsort(-rows[:, 4], kind="stable"), []
    while len(waiting):
        best, rest = waiting[0], waiting[1:]
        kept.append(best)
        waiting = rest[(iou(rows[best], rows[rest]) <= thresh) | (classes[rest] != classes[best])]
    return kept


@pytest.mark.parametrize("thresh", [0, 0.3, 0.8])
@pytest.mark.parametrize("scene", SCENES)
def test_strips_and_grid_keep_what_the_plain_loop_keeps(scene, thresh):
    rows = SCENES[scene](1500, int(10 * thresh))
    expected = vectorised_nms(rows, thresh, np.zeros(len(rows)))
    assert nms(rows[:, :4], rows[:, 4], thresh).tolist() == expected
    assert center_nms(rows, thresh, 0).tolist() == rows[expected].tolist()  # this one always takes the grid
    classes = np.random.default_rng(0).integers(5, size=len(rows))
    expected = vectorised_nms(rows, thresh, classes)
    for labels in [classes, classes * 2**40 - 7]:  # strips do not take the second kind
        assert nms(rows[:, :4], rows[:, 4], thresh, classes=labels).tolist() == expected


@pytest.mark.parametrize("kind", [np.float32, np.float64])
@pytest.mark.parametrize("scene", SCENES)
def test_borrowed_arrays_give_what_float64_copies_give_and_stay_as_they_were(scene, kind):
    rows = SCENES[scene](6000 if scene == "cross" else 700, 4).astype(kind)  # so many crossed boxes need the grid
    boxes, scores = rows[:, :4].copy(), rows[:, 4].round(2)
    before = boxes.copy(), scores.copy()
    assert borrow_scored_boxes(boxes, scores)[0] is boxes
    assert nms(boxes, scores, 0.4).tolist() == nms(boxes.tolist(), scores.tolist(), 0.4).tolist()
    assert np.array_equal(boxes, before[0]) and np.array_equal(scores, before[1])


@pytest.mark.parametrize("scale", [1e-30, 1, 1e30])
def test_float32_boxes_are_measured_in_float64(scale):
    pairs = [[[3 * step, 0, 3 * step + 1, 1], [3 * step, 0, 3 * step + 1, 0.3]] for step in range(40)]
    boxes = (np.reshape(pairs, (-1, 4)) * scale).astype(np.float32)
    scores = np.linspace(1, 0, 80, dtype=np.float32)
    ious = iou(boxes[::2], boxes[1::2])
    assert len(nms(boxes, scores, ious.max())) == 80
    assert len(nms(boxes, scores, np.nextafter(ious.min(), 0))) == 40


@pytest.mark.parametrize(
    ("column", "value"), [(0, np.nan), (3, np.nan), (2, np.inf), (0, -np.inf), (2, -1), (4, np.inf)]
)
def test_a_fault_in_float32_arrays_is_named_by_its_row(column, value):
    rows = scattered(100).astype(np.float32)
    rows[57, column] = value
    with pytest.raises(ValueError, match="row 57"):
        nms(rows[:, :4].copy(), rows[:, 4].copy(), 0.5)


@pytest.mark.parametrize("count", [33, 97, 129, 2000])
@pytest.mark.parametrize("scale", [1.7e308, -1.7e308, 5e-324, 0])
def test_leaders_are_chosen_safely_from_extreme_scores(count, scale):
    rows = clustered(count, 2)
    rows[:, 4] = (2 * rows[:, 4] - 1) * scale
    assert nms(rows[:, :4], rows[:, 4], 0.5).tolist() == vectorised_nms(rows, 0.5, np.zeros(count))


@pytest.mark.parametrize("seed", range(20))
def test_boxes_only_a_few_rounding_steps_wide(seed):
    rng = np.random.default_rng(seed)
    corners = 1.1 + rng.integers(0, 12, (300, 2)) * 2.0**-52
    rows = np.column_stack([corners, corners + rng.integers(1, 14, (300, 2)) * 2.0**-52, rng.random(300)])
    expected = vectorised_nms(rows, 0.9 - seed / 25, np.zeros(300))
    assert nms(rows[:, :4], rows[:, 4], 0.9 - seed / 25).tolist() == expected
    assert center_nms(rows, 0.9 - seed / 25, 0).tolist() == rows[expected].tolist()


@pytest.mark.parametrize("least", [0, 0.4])
@pytest.mark.parametrize("scene", SCENES)
def test_a_search_finds_each_open_overlapping_box_once(scene, least):
    rows = SCENES[scene](5000, 1)
    grid, closed = build_grid(rows, np.zeros(len(rows), np.int64)), np.arange(len(rows)) % 3 == 0
    placed = rows[grid.rows]
    for position in range(0, len(rows), 101):
        count = find_overlapping(grid, position, float(least), closed)
        found, overlaps = np.sort(grid.found[:count]), iou(placed[position], placed)
        assert found.tolist() == np.flatnonzero((overlaps > least) & ~closed).tolist()
        assert grid.ious[found].tolist() == overlaps[found].tolist()


@pytest.mark.parametrize(("scene", "gives_up"), [("cross", True), ("mixed", False), ("lines of text", False)])
def test_strips_give_up_only_where_they_would_be_quadratic(scene, gives_up):
    rows = SCENES[scene](6000, 0)
    count = sweep_strips(rows, rows[:, 4].copy(), np.zeros(len(rows), np.int64), 0.5, np.empty(len(rows), np.int64))
    assert (count < 0) == gives_up


def test_small_boxes_share_a_level_only_while_its_cells_stay_sparse():
    sparse, clumped = (build_grid(scene(4000, 0), np.zeros(4000, np.int64)) for scene in (scattered, specks_and_sheets))
    assert len(sparse.levels) == 1 and len(clumped.levels) > 1
    assert np.diff(clumped.starts).max() < 30


@pytest.mark.parametrize("box_type", ["f2", "f4", "f8", ">f8", "i4", np.longdouble])
@pytest.mark.parametrize("score_type", ["f4", "f8", "u1"])
def test_boxes_may_come_in_any_type_and_layout(box_type, score_type):
    rows = np.column_stack([clustered(60, 3)[:, :4].round(), np.random.default_rng(0).integers(9, size=60)])
    expected = vectorised_nms(rows, 0.75, np.zeros(60))
    boxes, scores = rows[:, :4].astype(box_type), rows[:, 4].astype(score_type)
    frozen = boxes.copy()
    frozen.flags.writeable = False
    for layout in [boxes, frozen, np.asfortranarray(boxes), boxes[::-1].copy()[::-1], np.hstack([boxes, boxes])]:
        assert nms(layout, scores, 0.75).tolist() == expected
    assert nms(boxes, np.broadcast_to(scores[0], 60), 1).tolist() == list(range(60))


def test_boxes_need_only_an_array_method():
    class Tensor:
        def __array__(self):
            return rows[:, :4]

    rows = scattered(500)
    assert nms(Tensor(), rows[:, 4], 0.5).tolist() == vectorised_nms(rows, 0.5, np.zeros(500))


def test_soft_nms_breaks_ties_that_decay_makes_by_input_order():
    apart = [[100 * step, 50, 100 * step + 1, 51, 0.25] for step in range(70)]
    rows = [*apart[:40], [0, 0, 1, 1, 0.5], *apart[40:], [0, 0, 2, 1, 0.9]]
    numbered = np.column_stack([rows, np.arange(len(rows))])
    assert soft_nms(numbered, 0.3)[:, 5].tolist() == trace_soft_nms(rows, 0.3).picked.tolist() == [71, *range(71)]


@pytest.mark.parametrize("method", ["linear", "gaussian"])
@pytest.mark.parametrize("scene", SCENES)
def test_soft_nms_is_the_same_by_all_pairs_on_the_grid_and_when_one_hands_over(scene, method):
    rows = SCENES[scene](900, 2)
    rounds = trace_soft_nms(rows, 0.3, method=method)  # this one always takes the grid
    expected = np.column_stack([rows[:, :4], rounds.scores[-1]])[rounds.picked]
    assert soft_nms(rows, 0.3, method=method).tolist() == expected.tolist()
