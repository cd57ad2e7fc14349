from itertools import permutations, product

import numpy as np
import pytest

from treeviewer.model.arrays import placed
from treeviewer.model.frame import Frame
from treeviewer.render.grey_layers import shades_of
from treeviewer.render.grey_planes import planes_of

LETTERS = {"L": (1, 0, 0), "P": (0, 1, 0), "S": (0, 0, 1), "I": (0, 0, -1)}


@pytest.mark.parametrize("order", list(permutations(range(3))))
def test_however_a_scan_is_stored_its_planes_are_true_to_their_letters(order):
    volume = np.arange(4 * 5 * 6).reshape(4, 5, 6)
    for signs in product((1, -1), repeat=3):
        placement = np.eye(4)
        placement[:3, :3] = np.eye(3)[:, order] * signs * (0.5, 1, 3)
        for plane in planes_of(volume.shape, placement, Frame(patient=True)):
            places = np.array([[1, 1, 1], [1, 2, 1], [1, 1, 2]])
            voxels = plane.voxels(places)
            start, below, beside = placed(voxels[:, ::-1], placement)
            assert np.allclose(beside - start, np.multiply(LETTERS[plane.ends[1]], plane.steps[2]))
            assert np.allclose(below - start, np.multiply(LETTERS[plane.ends[3]], plane.steps[1]))
            assert np.array_equal(plane.turned(volume)[*places.T], volume[*voxels.T])
            assert np.array_equal(plane.places(voxels), places)


def test_a_picture_stays_upright():
    [plane] = planes_of((1, 5, 6), np.diag([1.0, -1, 1, 1]), Frame())
    assert (plane.axes, plane.flipped, plane.ends) == ((0, 1, 2), (False, False, False), ())


def test_a_hot_voxel_does_not_take_the_contrast():
    values = np.tile(np.linspace(0, 1, 200, dtype=np.float32), (200, 1))
    values[0, 0] = 1e6
    assert abs(int(shades_of(values)[5, 100]) - 128) < 3
