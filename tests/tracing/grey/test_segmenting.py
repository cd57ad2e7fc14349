import numpy as np
import pytest
from scipy import ndimage

import treeviewer
from tests.tracing.grey.vessels import along, components, dice, phantom, share_near, thresholds_that_serve
from treeviewer import TreeviewerError


def assert_whole(result, truth):
    (tree,) = result.trees
    assert components(result.mask)[1] == 1 and tree.is_tip.sum() == 4
    assert share_near(truth.line, along(tree), 3) > 0.95 and share_near(along(tree), truth.line, 3) > 0.95


def bars(*spans, between=0.0):
    """A probability map of tubes 7 pixels wide along one line."""
    image = np.random.default_rng(0).uniform(0, 0.02, (40, 160))
    image[17:24, spans[0][0] : spans[-1][1]] += between
    for start, stop in spans:
        image[17:24, start:stop] = 1
    return image


@pytest.mark.parametrize(("dimension", "seed", "noise"), [(2, 0, 0.05), (2, 1, 0.15), (2, 2, 0.3), (3, 0, 0.15)])
def test_faint_gaps_give_one_tree_where_no_threshold_does(dimension, seed, noise):
    truth = phantom(dimension, seed, noise)
    assert thresholds_that_serve(truth.image, truth) == []
    assert_whole(treeviewer.segment(truth.image), truth)


@pytest.mark.parametrize(("filter_", "noise", "faint"), [("vesselness", 0.15, 0.15), ("none", 0.08, 0.25)])
def test_the_joins_beat_every_threshold_of_the_image_that_is_segmented(filter_, noise, faint):
    truth = phantom(2, 0, noise, faint, light=0)
    result = treeviewer.segment(truth.image, filter=filter_)
    assert_whole(result, truth)
    strength = result.segmentation.analysis.strength
    for threshold in np.linspace(np.median(strength), strength.max(), 200):
        labels, count = components(strength >= threshold)
        largest = labels == np.bincount(labels.ravel())[1:].argmax() + 1
        if share_near(truth.line, np.argwhere(largest), 2.5) > 0.9:  # it reaches across the gaps
            assert count > 1 or dice(largest, truth.mask) < 0.5
            assert dice(largest, truth.mask) < dice(result.mask, truth.mask)


def test_the_sweep_finds_a_threshold_where_there_is_one():
    truth = phantom(2, faint=1, light=0)
    assert thresholds_that_serve(truth.image, truth)


@pytest.mark.parametrize("dimension", [2, 3])
def test_without_the_filter_the_joins_do_it(dimension):
    truth = phantom(dimension, noise=0.08, faint=0.3, light=0)
    for threshold in np.linspace(0, 1, 41):
        above = truth.image >= threshold
        assert components(above)[1] > 1 or dice(above, truth.mask) < 0.5
    result = treeviewer.segment(truth.image, filter="none")
    assert_whole(result, truth)
    (record,) = (repair for repair in result.tree.repairs if repair.startswith("Rejoined 3 faint gaps"))
    assert share_near(truth.gaps, record.places[:, :dimension], 8) == 1
    assert share_near(record.lines[:, 0, :dimension], truth.line, 4) == 1
    assert components(result.adjusted(gap=0).mask)[1] == 4


def test_a_probability_map_is_not_filtered_and_a_join_has_the_vessels_calibre():
    result = treeviewer.segment(bars((10, 70), (85, 150), between=0.2))
    assert result.settings["filter"] == "none" and len(result.trees) == 1
    assert 5 <= result.mask[:, 77].sum() <= 9


@pytest.mark.parametrize("image", [bars((10, 70), (80, 150)), bars((10, 100), (125, 132), between=0.2)])
def test_nothing_is_joined_over_plain_background_or_to_a_far_spot(image):
    assert components(treeviewer.segment(image, filter="none").mask)[1] == 2


def test_short_lived_components_go():
    image = bars((10, 100), (130, 140))
    image[17:24, 100:130], image[17:24, 130:140] = 0.47, 0.53
    result = treeviewer.segment(image, filter="none", level=0.5, persistence=0.1)
    assert not result.mask[:, 100:].any() and result.adjusted(persistence=0.05).mask[20, 135]


@pytest.mark.parametrize("dimension", [2, 3])
def test_short_lived_holes_are_filled_and_lasting_ones_stay(dimension):
    image = np.zeros((40, 40, 120)[-dimension:])
    inside, middle = (slice(4, 16),) * (dimension - 1), (10,) * (dimension - 1)
    image[*inside, 5:55] = 1
    image[*middle, 20], image[*middle, 40] = 0.45, 0.1
    mask = treeviewer.segment(image, filter="none", level=0.5, loops=0.6).mask
    assert mask[*middle, 20] and not mask[*middle, 40]


def test_dark_vessels_in_long_voxels():
    truth = phantom(3, 1, noise=0.1, faint=0.4, spacing=(1.6, 0.8, 0.8))
    result = treeviewer.segment(500 - 300 * truth.image, (1.6, 0.8, 0.8))
    assert result.settings["vessels"] == "dark" and result.tree.frame.unit == "mm"
    assert_whole(result, truth)


@pytest.mark.parametrize("radius", [3, 6, 11, 16, 24])
def test_calibre_is_kept_and_an_edge_is_no_vessel(radius):
    rows, columns = np.mgrid[:240, :240]
    tube = np.abs(rows - 80 - columns / 5) / np.hypot(1, 0.2) < radius
    image = ndimage.gaussian_filter(tube + (rows > 200) * 1.0, 0.7) + np.random.default_rng(0).normal(
        0, 0.05, tube.shape
    )
    result = treeviewer.segment(image, vessels="bright")
    assert dice(result.mask, tube) > 0.88
    assert np.median(result.tree.radii) == pytest.approx(radius, rel=0.15)


def test_a_rim_is_no_vessel():
    truth = phantom(2, light=0, noise=0.05)
    image = np.pad(3 - truth.image, 50, "constant", constant_values=3) + np.random.default_rng(1).normal(
        0, 0.05, (300, 300)
    )
    image[np.hypot(*np.mgrid[-150:150, -150:150]) > 140] = 0
    assert_whole(result := treeviewer.segment(image), truth._replace(line=truth.line + 50))
    flooded = result.adjusted(level=0)
    assert flooded.sentence.startswith("Kept 1 lasting") and not flooded.mask[image == 0].any()


def test_the_settings_give_the_result_again():
    image = phantom(2, size=100).image
    image[:3, :3] = np.nan
    first = treeviewer.segment(image)
    assert first.mask.any() and np.array_equal(treeviewer.segment(image, **first.settings).mask, first.mask)


@pytest.mark.parametrize(
    ("image", "settings", "words"),
    [
        (np.ones((9, 9)), {}, "blank"),
        (np.arange(9), {}, "2D or 3D"),
        (np.eye(2), {}, "no tree"),
        (np.eye(20), {"vessels": "red"}, "dark or bright"),
        (np.eye(20), {"scales": (3, 1)}, "the finest, then the widest"),
        (np.eye(20), {"scales": (1, 1e6)}, "must lie between"),
        (np.eye(20), {"level": np.nan}, "finite"),
        (np.eye(20), {"level": 99}, "empty"),
    ],
)
def test_what_cannot_work_gets_a_sentence(image, settings, words):
    with pytest.raises(TreeviewerError, match=words):
        _ = treeviewer.segment(image, **settings).trees
