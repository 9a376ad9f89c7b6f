"""Generated crowds keep the promises that notebook 07 makes about them."""

import numpy as np
import pytest

from lessons import iou, iou_matrix, match_detections
from lessons.data.crowds import HEIGHT, WIDTH, crowd

SEEDS = range(50)


def test_a_seed_decides_the_scene():
    assert all(map(np.array_equal, crowd(3), crowd(3)))
    assert not any(map(np.array_equal, crowd(3), crowd(4)))


@pytest.mark.parametrize("wobble", [0, 0.1, 0.5])
@pytest.mark.parametrize("crowding", [0, 0.5, 1])
def test_people_are_in_the_picture_and_detections_are_valid(crowding, wobble):
    for seed in SEEDS:
        truth, detections = crowd(seed, crowding, wobble)
        assert (truth.shape, detections.shape) == ((8, 4), (102, 5))
        assert (truth >= 0).all() and (truth[:, 2:] <= [WIDTH, HEIGHT]).all()
        assert (np.diff(truth[:, 0] + truth[:, 2]) > 0).all()
        assert (detections[:, 2:4] > detections[:, :2]).all()
        assert ((detections[:, 4] > 0) & (detections[:, 4] <= 1)).all()


def test_neighbours_go_from_touching_to_sharing_most_of_their_width():
    for seed in SEEDS:
        truths = np.array([crowd(seed, crowding).truth for crowding in (0, 0.25, 0.5, 0.75, 1)])
        overlaps = iou(truths[:, :-1], truths[:, 1:])
        assert overlaps[0] == pytest.approx(0) and (np.diff(overlaps, axis=0) > 0).all()
        left, right = truths[-1, :-1], truths[-1, 1:]
        share = (left[:, 2] - right[:, 0]) / ((left[:, 2] - left[:, 0] + right[:, 2] - right[:, 0]) / 2)
        assert ((share >= 0.6) & (share <= 0.9)).all()


def test_crowding_only_moves_boxes_sideways():
    for sparse, dense in zip(crowd(0, 0), crowd(0, 1)):
        assert sparse[:, 2] - sparse[:, 0] == pytest.approx(dense[:, 2] - dense[:, 0])
        assert np.delete(sparse, [0, 2], axis=1) == pytest.approx(np.delete(dense, [0, 2], axis=1))


def test_a_detector_with_no_wobble_gives_twelve_exact_boxes_a_person():
    truth, detections = crowd(0, wobble=0)
    assert (iou_matrix(truth, detections) > 1 - 1e-9).sum(axis=1).tolist() == [12] * 8


def test_everyone_is_detected_before_suppression():
    for seed in SEEDS:
        truth, detections = crowd(seed, 1)
        assert (match_detections(detections, truth) >= 0).sum() == len(truth)


def test_better_boxes_tend_to_score_higher():
    scenes = [crowd(seed, 0) for seed in SEEDS]
    fit = np.concatenate([iou_matrix(detections, truth).max(axis=1) for truth, detections in scenes])
    assert 0.4 < np.corrcoef(fit, np.concatenate([scene.detections[:, 4] for scene in scenes]))[0, 1] < 0.9


@pytest.mark.parametrize(
    ("name", "value"),
    [("seed", -1), ("seed", 0.5), ("seed", None), ("crowding", 1.1), ("crowding", np.nan), ("wobble", -0.1)],
)
def test_bad_arguments_are_named(name, value):
    with pytest.raises(ValueError, match=name):
        crowd(**{"seed": 0, name: value})
