"""Turned boxes, held equal to Shapely."""

import pickle

import numpy as np
import pytest
import shapely
from shapely import affinity

from lessons import iou_matrix, nms, rotated_iou_matrix, rotated_nms
from lessons.algorithms.boxes.turned import zeros_for
from lessons.algorithms.fast.turned_poses import small_sine
from lessons.display.scene import turned_box

MAP = np.array([6_500_000, 4_200_000, 0, 0, 0])


def shapely_ious(a, b):
    """Snapped to a fine grid, since Shapely's floating overlay can itself lose the overlap of coinciding edges."""

    def polygons(boxes):
        turned = [
            affinity.rotate(shapely.box(-w / 2, -h / 2, w / 2, h / 2), angle, (0, 0)) for *_, w, h, angle in boxes
        ]
        return np.array([affinity.translate(polygon, *box[:2]) for polygon, box in zip(turned, boxes)])

    a, b = polygons(a)[:, None], polygons(b)
    shared = shapely.area(shapely.intersection(a, b, grid_size=1e-11))
    return shared / (shapely.area(a) + shapely.area(b) - shared)


def scattered(rng, count=30):
    """Centres are exact in binary, so that moving them onto a map loses nothing."""
    return np.column_stack(
        [rng.integers(0, 480, (count, 2)) / 8, 80 ** rng.random((count, 2)), rng.uniform(-720, 720, count)]
    )


def on_a_lattice(rng, count=30):
    """Many are identical, nested or touching."""
    whole = [rng.integers(0, 4, (count, 2)), rng.integers(1, 5, (count, 2)), 45 * rng.integers(-8, 8, count)]
    return np.column_stack(whole).astype(float)


def nearly_parallel(rng, count=30):
    boxes = np.tile([3, 5, 40, 6, rng.choice([0, 45, 90, 33.3])], (count, 1)).astype(float)
    boxes[:, 4] += rng.choice([-1, 0, 1], count) * 10.0 ** rng.integers(-15, 0, count)
    boxes[:, :3] += rng.integers(0, 2, (count, 3)) * 6
    return boxes


@pytest.mark.parametrize("scene", [scattered, on_a_lattice, nearly_parallel])
@pytest.mark.parametrize("seed", range(3))
def test_iou_and_nms_equal_shapely_here_and_on_a_map(scene, seed):
    rng = np.random.default_rng(seed)
    boxes = scene(rng)
    scores, classes = rng.integers(0, 9, len(boxes)), rng.integers(0, 2, len(boxes))
    expected = shapely_ious(boxes, boxes)
    for placed in (boxes, boxes + MAP):
        np.testing.assert_allclose(rotated_iou_matrix(placed[:20], placed), expected[:20], rtol=0, atol=1e-9)
        for thresh in (0.013, 0.21, 0.53, 0.87):
            assert rotated_nms(placed, scores, thresh).tolist() == greedy(expected, scores, thresh)
            by_class = greedy(expected * (classes[:, None] == classes), scores, thresh)
            assert rotated_nms(placed, scores, thresh, classes=classes).tolist() == by_class


def greedy(ious, scores, thresh):
    kept = []
    for row in np.argsort(-scores, kind="stable").tolist():
        if not (ious[kept, row] > thresh).any():
            kept.append(row)
    return kept


@pytest.mark.parametrize("thresh", [0, 0.05, 0.3, 0.7, 1])
def test_the_index_misses_no_pair_among_boxes_of_every_size(thresh):
    rng = np.random.default_rng(1)
    boxes = scattered(rng, 800) * [9, 9, 1, 1, 1]
    boxes[:40, 2:4] *= 10.0 ** rng.integers(-6, 2, (40, 1))
    boxes[40:45, 2] = 0
    boxes[45:50, :2] = 1e15
    boxes[400:] = boxes[:400] * rng.uniform(0.99, 1.01, (400, 5))
    scores = rng.random(len(boxes))
    ious = rotated_iou_matrix(boxes, boxes)
    np.testing.assert_allclose(ious, ious.T, atol=1e-9)
    assert rotated_nms(boxes, scores, thresh).tolist() == greedy(ious, scores, thresh)


@pytest.mark.parametrize(("rows", "columns"), [(1, 200), (63, 64), (64, 63), (65, 65), (129, 7)])
@pytest.mark.parametrize("scene", [scattered, on_a_lattice])
def test_a_cell_is_the_same_in_a_table_of_any_shape(scene, rows, columns):
    rng = np.random.default_rng(rows)
    a, b = scene(rng, rows), scene(rng, columns)
    by_row = np.vstack([rotated_iou_matrix([box], b) for box in a])
    by_column = np.hstack([rotated_iou_matrix(a, [box]) for box in b])
    assert rotated_iou_matrix(a, b).tolist() == by_row.tolist() == by_column.tolist()


@pytest.mark.parametrize(("shift", "scale"), [(2.0**40, 1), (0, 2.0**200), (0, 2.0**-200)])
def test_no_pair_is_lost_where_float32_cannot_tell_boxes_apart(shift, scale):
    boxes = scattered(np.random.default_rng(3), 100)
    moved = boxes * [scale, scale, scale, scale, 1] + [shift, -shift, 0, 0, 0]
    assert rotated_iou_matrix(moved, moved).tolist() == rotated_iou_matrix(boxes, boxes).tolist()


@pytest.mark.parametrize(("spread", "small_pages"), [(2000, True), (2, False)])
def test_a_large_table_is_an_ordinary_array_with_the_same_cells(spread, small_pages):
    boxes = scattered(np.random.default_rng(4), 2100) * [spread, spread, 1, 1, 1]
    assert zeros_for(boxes, boxes).flags.owndata != small_pages
    table = rotated_iou_matrix(boxes, boxes[:2000])
    parts = [rotated_iou_matrix(part, boxes[:2000]) for part in np.split(boxes, 3)]
    assert np.array_equal(table, np.vstack(parts))
    table += 1
    assert pickle.loads(pickle.dumps(table)).min() == 1


def test_the_series_agrees_with_the_sine_to_rounding():
    angles = np.linspace(-np.pi / 4, np.pi / 4, 2001)
    np.testing.assert_array_max_ulp(np.array([small_sine(x) for x in angles]), np.sin(angles), 1)


def test_a_box_is_exactly_itself_and_exactly_misses_one_that_touches_it():
    for degrees in np.arange(-360, 360, 7.25):
        box = [0, 0, 9, 4, degrees]
        same = [box, [0, 0, 4, 9, degrees + 90], [0, 0, 9, 4, degrees - 180], [0, 0, 9, 4, degrees + 3600]]
        end_on = [9 * np.cos(np.radians(degrees)), 9 * np.sin(np.radians(degrees)), 9, 4, degrees]
        assert rotated_iou_matrix([box], [*same, end_on, [0, 0, 0, 4, 10]]).tolist() == [[1, 1, 1, 1, 0, 0]]


def test_quarter_turns_agree_with_upright_boxes_even_at_the_threshold():
    rng = np.random.default_rng(2)
    boxes = on_a_lattice(rng, 60) * [1, 1, 1, 1, 2]
    sides = np.where(boxes[:, 4:] % 180, boxes[:, [3, 2]], boxes[:, 2:4])
    upright = np.hstack([boxes[:, :2] - sides / 2, boxes[:, :2] + sides / 2])
    scores = rng.random(60)
    np.testing.assert_array_equal(rotated_iou_matrix(boxes, boxes), iou_matrix(upright, upright))
    for thresh in (0, 0.25, 0.5):
        assert rotated_nms(boxes, scores, thresh).tolist() == nms(upright, scores, thresh).tolist()


def test_angles_turn_as_in_opencv():
    """The figures are OpenCV 5.1's, from `rotatedRectangleIntersection` and `boxPoints`."""
    shared = 9.14224
    corners = [[-3.9641, -1.13397], [-2.9641, -2.86603], [3.9641, 1.13397], [2.9641, 2.86603]]
    assert rotated_iou_matrix([[0, 0, 8, 2, 30]], [[2, 1, 6, 3, 50]]) == pytest.approx(shared / (34 - shared), 1e-5)
    np.testing.assert_allclose(turned_box([0, 0, 8, 2, 30]).points, corners, atol=1e-5)


def test_empty_in_empty_out():
    assert rotated_iou_matrix([], [[0, 0, 1, 1, 0]]).shape == (0, 1)
    assert rotated_iou_matrix([[0, 0, 1, 1, 0]], np.empty((0, 5))).shape == (1, 0)
    assert rotated_nms([], [], 0.5).tolist() == []
