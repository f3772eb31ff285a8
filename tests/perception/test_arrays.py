import numpy as np
import pytest
from scipy import ndimage

from reasoner.perception.arrays import running_median, spread


@pytest.mark.parametrize("seed", range(40))
def test_the_filters_agree_with_scipys(seed):
    rng = np.random.default_rng(seed)
    values = rng.integers(0, 256, rng.integers(1, 14, 3), np.uint8).transpose(rng.permutation(3))
    reach, axis = int(rng.integers(1, 9)), int(rng.integers(3))
    size = 2 * reach + 1
    assert (spread(values, reach) == ndimage.maximum_filter(values, (1, size, size), mode="nearest")).all()
    assert (
        spread(values, reach, np.minimum, (axis,)) == ndimage.minimum_filter1d(values, size, axis, mode="nearest")
    ).all()
    assert (running_median(values, reach, axis) == ndimage.median_filter(values, size, axes=axis, mode="nearest")).all()
