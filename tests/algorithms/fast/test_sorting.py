import numpy as np
import pytest

from lessons.algorithms.fast import sorting
from lessons.algorithms.fast.sorting import best_first, radix_sort, sort_many


@pytest.mark.parametrize("count", [0, 5, 99, 100, 3000])
def test_best_first_is_a_stable_sort(count):
    rng = np.random.default_rng(count)
    nearly_equal = 1 - rng.integers(0, 50, count) * 2.0**-53
    nearly_equal_pairs = rng.normal(size=count)[np.arange(count) // 2] * nearly_equal
    extremes = rng.choice([-1, -0.0, 0.0, 1e300, 5e-324], count)
    for scores in [rng.normal(size=count), extremes, nearly_equal, nearly_equal_pairs]:
        assert best_first(scores).tolist() == sorted(range(count), key=lambda row: -scores[row])


@pytest.mark.parametrize("count", [0, 1, 300, 5000])
def test_a_radix_sort_is_a_stable_sort_of_the_chosen_bits(count):
    rng = np.random.default_rng(count)
    keys = rng.integers(0, 50, count) * 41_000_003 << 32 | np.arange(count)[::-1]
    expected = keys[np.argsort(keys >> 32, kind="stable")]
    assert np.array_equal(radix_sort(keys.copy(), np.empty_like(keys), 32, 63), expected)


@pytest.mark.parametrize("bits", [1, 7, 9, 10, 11, 12, 21, 31])
@pytest.mark.parametrize("count", [100, 300, 5000])
def test_a_radix_sort_takes_any_number_of_bits(count, bits):
    keys = np.random.default_rng(bits).integers(0, 2**62, count)
    expected = keys[np.argsort((keys >> 5) % 2**bits, kind="stable")]
    assert np.array_equal(radix_sort(keys, np.empty_like(keys), 5, 5 + bits), expected)


@pytest.mark.parametrize("spread", [0, 0.01, 5])
def test_dealing_by_the_top_digit_first_gives_the_same_order(monkeypatch, spread):
    monkeypatch.setattr(sorting, "MOST_IN_CACHE", 100)
    weights = np.random.default_rng(0).lognormal(0, spread, 4000).astype(np.float32).repeat(2)
    keys = weights.view(np.uint32).astype(np.int64) << 32 | np.arange(8000)[::-1]
    assert np.array_equal(sort_many(keys.copy(), 32, 63), keys[np.argsort(weights, kind="stable")])


@pytest.mark.parametrize("count", [50, 700, 4000])
@pytest.mark.parametrize("seed", range(5))
def test_scores_of_any_size_and_sign_are_ranked_exactly(count, seed):
    rng = np.random.default_rng(seed)
    odd = [0.0, -0.0, 5e-324, -5e-324, 1e300, 2e300, -1e300, 1e-300]
    for scores in (
        1 - rng.random(count) ** 8 * 1e-3,
        rng.normal(size=count),
        0.5 + rng.integers(9, size=count) * 1e-12,
    ):
        scores[rng.integers(count, size=16)] = rng.choice(odd, 16)
        assert np.array_equal(best_first(scores), np.argsort(-scores, kind="stable"))
