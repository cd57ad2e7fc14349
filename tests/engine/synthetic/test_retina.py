import numpy as np
import pytest

from treeviewer.engine.synthetic.retina import retina

FOVEA = np.array([-4.6, -0.4])


@pytest.fixture(scope="module", params=range(4))
def tree(request):
    return retina(request.param)


def test_a_retina_is_a_flat_synthetic_tree_from_the_disc(tree):
    assert (tree.dimension, tree.synthetic, tree.frame.patient) == (2, True, False)
    assert 80 <= len(tree) <= 150
    assert tree.root == pytest.approx([0, 0])


def test_no_vessel_crosses_another(tree):
    plane = tree.points @ [1, 1j]
    last = np.flatnonzero(tree.steps > 0)
    starts, ends = plane[last - 1, None], plane[last, None]
    start_sides, end_sides = (((points.T - starts) / (ends - starts)).imag for points in (starts, ends))
    straddles = start_sides * end_sides < -1e-9
    assert not (straddles & straddles.T).any()


def test_siblings_are_stored_anticlockwise(tree):
    plane = tree.points @ [1, 1j]
    leaving = plane[tree.offsets[:-1] + 1] - plane[tree.offsets[:-1]]
    arriving = plane[tree.offsets[1:] - 1] - plane[tree.offsets[1:] - 2]
    for parent in np.flatnonzero(~tree.is_tip):
        turns = np.angle(leaving[tree.parents == parent] / arriving[parent])
        assert len(turns) > 1
        assert (np.diff(turns) > 0).all()


def test_arcades_pass_either_side_of_an_avascular_fovea(tree):
    from_fovea = tree.points - FOVEA
    assert 0.4 < np.linalg.norm(from_fovea, axis=1).min() < 1.2
    for side in (1, -1):
        in_line = (np.abs(from_fovea[:, 0]) < 0.2) & (side * from_fovea[:, 1] > 0)
        widest = from_fovea[in_line][tree.radii[in_line].argmax()]
        assert 2.5 < side * widest[1] < 6


def test_vessels_taper_and_no_tip_is_a_spur(tree):
    assert (np.diff(tree.radii)[tree.steps[1:] > 0] < 0).all()
    assert (tree.lengths > 2 * tree.branch_means(tree.radii)[tree.parents])[tree.is_tip].all()
