"""The timing scenes keep the promises that notebook 16 and the benchmarks make about them."""

import numpy as np
import pytest

from lessons import nms_for
from lessons.data.box_clouds import CLOUDS, clustered, mixed, scattered

each_cloud = pytest.mark.parametrize("cloud", CLOUDS.values())


@each_cloud
@pytest.mark.parametrize("count", [0, 1, 49, 51, 5000])
def test_rows_are_valid_and_scores_distinct(cloud, count):
    rows = cloud(count, 3)
    assert rows.shape == (count, 5)
    assert (rows[:, 2:4] > rows[:, :2]).all()
    assert len(np.unique(rows[:, 4].astype(np.float32))) == count


@each_cloud
def test_a_seed_decides_the_scene(cloud):
    assert np.array_equal(cloud(100, 3), cloud(100, 3))
    assert not np.array_equal(cloud(100, 3), cloud(100, 4))


@each_cloud
@pytest.mark.parametrize(("name", "value"), [("count", -1), ("count", 2.5), ("seed", -1), ("seed", None)])
def test_bad_arguments_are_named(cloud, name, value):
    with pytest.raises(ValueError, match=name):
        cloud(**{"count": 10, "seed": 0, name: value})


def test_about_one_box_survives_from_each_cluster():
    assert len(nms_for(clustered(5000), 0.5)) == pytest.approx(100, abs=5)


@pytest.mark.parametrize("count", [400, 40_000])
def test_scattered_boxes_are_small_and_equally_dense(count):
    rows = scattered(count)
    sides = rows[:, 2:4] - rows[:, :2]
    assert ((sides >= 10) & (sides <= 40)).all()
    assert rows[:, 2].max() * rows[:, 3].max() / count == pytest.approx(50**2, rel=0.05)


def test_mixed_boxes_stay_on_their_canvas():
    boxes = mixed(5000)[:, :4]
    sides = boxes[:, 2:] - boxes[:, :2]
    assert (sides.min(), sides.max()) == pytest.approx((12, 500), rel=0.01)
    assert ((boxes >= 0) & (boxes <= 800)).all()
