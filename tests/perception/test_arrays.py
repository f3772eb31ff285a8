import numpy as np
import pytest
from scipy import ndimage

from reasoner.perception.arrays import running_median, spread
from reasoner.perception.blobs import pieces_of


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


@pytest.mark.parametrize("corners", [False, True])
@pytest.mark.parametrize("density", [0, 0.1, 0.45, 0.6, 1])
def test_pieces_are_those_that_scipy_labels(corners, density):
    mask = np.random.default_rng(0).random((40, 53)) < density
    labels, count = ndimage.label(mask, np.ones((3, 3)) if corners else None)
    rows, columns, owners, found = pieces_of(mask, corners=corners)
    assert (found, len(rows)) == (count, mask.sum())
    assert (labels[rows, columns] == owners + 1).all()
    small = pieces_of(mask, corners=corners, largest=5)
    assert len(small[0]) == (mask & (np.bincount(labels.ravel())[labels] <= 5)).sum()
