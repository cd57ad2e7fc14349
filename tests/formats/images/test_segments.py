"""What is traced in an image of several values."""

import nibabel
import nrrd
import numpy as np
import pytest
from scipy import ndimage

import treeviewer
from tests.formats.images.drawn import (
    BRANCHES,
    PLANTED,
    SHAPE,
    TREE,
    WALL,
    ball,
    branches,
    labelled,
    nifti,
    only_mask,
    opened,
    tube,
    voxels_of,
)
from treeviewer.formats.images.layers import CT
from treeviewer.formats.images.run_sets import flattened, union
from treeviewer.formats.images.shapes import Shapes
from treeviewer.formats.limits import FormatError, GreyValues
from treeviewer.model.progress import unwatched
from treeviewer.model.sources import Mask

LUNGS = [ball((20, 20, column), (19, 16, 18)) for column in (22, 74)]


@pytest.fixture
def path(tmp_path):
    return tmp_path / "mask.nii"


def slicer_file(tmp_path, layers, segments):
    """`segments` has (name, layer, label); without the last two, the file is as old versions wrote it."""
    header = {
        "space": "left-posterior-superior",
        "space directions": np.vstack([[np.nan] * 3, np.eye(3)]),
        "space origin": [10, 20, 30],
        "kinds": ["list", "domain", "domain", "domain"],
        "Segmentation_ReferenceImageExtentOffset": "10 20 30",
    }
    for index, segment in enumerate(segments):
        header |= {f"Segment{index}_{k}": v for k, v in zip(("Name", "Layer", "LabelValue"), segment, strict=False)}
    nrrd.write(str(tmp_path / "case.seg.nrrd"), np.stack(layers, -1).T.astype(np.uint8), header, compression_level=1)
    return tmp_path / "case.seg.nrrd"


@pytest.mark.parametrize(("outside", "inside"), [(0, 255), (-1024, 1), (-1024, 0), (255, 0), (0, 0.2), (np.nan, 1)])
def test_any_two_values_are_a_mask(path, outside, inside):
    assert np.array_equal(only_mask(nifti(path, np.where(TREE, inside, outside))), TREE)


def test_a_mask_may_fill_most_of_its_box(path):
    rod = tube((0, 5, 5), (30, 5, 5), 5.4, (30, 11, 11))
    assert rod.mean() > 0.5 and np.array_equal(only_mask(nifti(path, rod.astype("u1")), rod.shape), rod)


@pytest.mark.parametrize("noise", [0, 0.1])
def test_probabilities_are_cut_at_a_half(path, noise):
    chances = np.maximum(ndimage.gaussian_filter(TREE * 1.0, 0.8), noise * np.random.default_rng(0).random(SHAPE))
    (part,) = opened(nifti(path, chances))[1]
    assert np.array_equal(voxels_of(part), chances >= 0.5)
    assert part.notes == ("Took the values for probabilities, and traced the voxels of 0.5 or more.",)
    assert np.array_equal(only_mask(nifti(path, np.stack([1 - chances, chances]))), chances >= 0.5)


def test_a_blurred_mask_is_cut_half_way(path):
    blurred = ndimage.gaussian_filter(TREE * 255.0, 0.8).round().astype("u1")
    assert np.array_equal(only_mask(nifti(path, blurred)), blurred >= blurred.max() / 2)


def test_labels_stored_scaled_keep_their_numbers(path):
    nibabel.save(nibabel.Nifti1Image(labelled(*BRANCHES).T * 1.0, np.eye(4), dtype="i2"), path)
    assert np.array_equal(only_mask(path, segment="1"), BRANCHES[0])


@pytest.mark.parametrize("form", ["whole", "unit", "bytes", "masked"])
def test_a_scan_is_no_mask(path, cause, form):
    scan = np.where(ball((36, 20, 48), (60, 18, 44)) & ~TREE, 40, -1000) + np.random.default_rng(0).normal(0, 20, SHAPE)
    unit = (scan - scan.min()) / np.ptp(scan)
    forms = {"whole": scan.astype("i2"), "unit": unit, "bytes": (unit * 255).astype("u1")}
    nifti(path, forms.get(form, (scan * TREE).astype("i2")))
    with pytest.raises(GreyValues):
        only_mask(path)
    assert form != "whole" or cause(path) == CT


def test_a_large_scan_is_refused_from_its_first_slices(path, saved, cause):
    nifti(path, np.random.default_rng(0).integers(-50, 50, (40, 512, 512), np.int16) - np.tri(512, dtype="i2") * 1000)
    assert cause(saved(path.read_bytes()[:8_000_000], "start.nii")) == CT


@pytest.mark.parametrize("value", [0, -1024])
def test_an_empty_mask_is_refused(path, cause, value):
    assert "empty" in cause(nifti(path, np.full(SHAPE, value, "i2")))


@pytest.mark.parametrize(
    "masks",
    [
        BRANCHES,
        BRANCHES[::-1],
        [BRANCHES[0], TREE],
        [BRANCHES[0], BRANCHES[1] | BRANCHES[2], TREE],
        [BRANCHES[0], TREE & (np.arange(96) < 48), TREE],
        [TREE & (np.arange(72) // 6 == level)[:, None, None] for level in range(12)],
    ],
    ids=["branches", "tips first", "trachea", "generations", "sides", "slabs"],
)
def test_labels_that_make_one_tree_are_traced_as_one(path, masks):
    (part,) = opened(nifti(path, labelled(*masks)))[1]
    assert np.array_equal(part.mask.runs, Mask.of(TREE, np.eye(4)).runs)
    assert part.name == "" and part.notes[0].endswith("as one.")
    assert np.array_equal(only_mask(nifti(path, labelled(*masks, *LUNGS))), TREE)
    assert np.array_equal(only_mask(nifti(path, labelled(*masks, WALL))), TREE)
    assert np.array_equal(only_mask(nifti(path, labelled(*masks)[:, 20][None]), (1, 72, 96))[0], TREE[:, 20])


def test_walls_and_organs_are_left_out_whatever_their_numbers(path):
    lump = ball((60, 20, 20), (8, 8, 8))
    labels = np.array([0, 4, 3, 2, 1], "u1")[labelled(TREE, WALL, LUNGS[0] | LUNGS[1], lump)]
    (part,) = opened(nifti(path, labels))[1]
    assert np.array_equal(voxels_of(part), TREE)
    assert part.notes == (
        "Traced segment 4.",
        "Left out segments 1 and 2 as too bulky for a tree.",
        "Left out segment 3 as a wall around another segment.",
    )


def test_organs_alone_are_refused(path, cause):
    assert cause(nifti(path, labelled(*LUNGS))) == "none of its segments looks like a tree; choose among 1 and 2."


@pytest.mark.parametrize("limit", ["MAX_RUNS", "MAX_TOUCHES"])
def test_segments_too_large_to_compare_can_still_be_chosen(path, cause, monkeypatch, limit):
    monkeypatch.setattr(f"treeviewer.formats.images.shapes.{limit}", 100)
    assert cause(nifti(path, labelled(TREE, WALL))) == "its segments are too large to compare; choose among 1 and 2."
    assert np.array_equal(only_mask(path, segment="1"), TREE)


@pytest.mark.parametrize("row", [26, 28, 32])
def test_two_trees_stay_apart_though_they_touch(path, row):
    other = np.any(branches(row=row), axis=0) & ~TREE
    parts = {part.name: voxels_of(part) for part in opened(nifti(path, labelled(TREE, other)))[1]}
    assert parts.keys() == {"segment 1", "segment 2"}
    assert np.array_equal(parts["segment 1"], TREE) and np.array_equal(parts["segment 2"], other)


def test_a_real_airway_is_told_from_what_is_drawn_around_it(data, path):
    found, (part,) = opened(data / "airway" / "masks" / "github_demo_seg.nii.gz")
    airway = voxels_of(part, found.shape)
    airway = np.pad(airway[ndimage.find_objects(airway.view("u1"))[0]], 12)
    levels, rows, columns = (axis / axis.size for axis in np.indices(airway.shape, sparse=True))
    lungs = [((levels - 0.35) / 0.35) ** 2 + (2 * rows - 1) ** 2 + (5 * columns - at) ** 2 < 1 for at in (1.1, 3.9)]
    bands = [airway & (levels < top) for top in (0.3, 0.4, 0.5, 0.6, 1)]
    for masks, count in (
        ([*bands, ndimage.binary_dilation(airway, iterations=2)], 1),
        ([*bands, lungs[0] & (levels > 0.35), lungs[0], lungs[1] & (rows > 0.5), lungs[1]], 1),
        ([airway, np.roll(airway, (1, 11, 9), (0, 1, 2))], 2),
    ):
        parts = opened(nifti(path, labelled(*masks), found.placement))[1]
        assert len(parts) == count and np.array_equal(voxels_of(parts[0], airway.shape), airway)


@pytest.mark.parametrize("outer", [WALL, WALL | TREE], ids=["ring", "filled"])
@pytest.mark.parametrize(
    "segments",
    [[("Lumen", 0, 1), ("Airway wall", 1, 1)], [("Segment_1", 0, 1), ("Segment_2", 1, 1)], [("a",), ("b",)]],
)
def test_slicer_layers_give_the_lumen(tmp_path, outer, segments):
    path = slicer_file(tmp_path, [TREE, outer], segments)
    (part,) = opened(path)[1]
    assert np.array_equal(voxels_of(part), TREE) and np.array_equal(part.mask.placement[:3, 3], [10, 20, 30])
    assert part.name == "" and part.notes[1].startswith("Left out segment 2")
    for wanted in ("2", segments[1][0].upper()):
        assert np.array_equal(only_mask(path, segment=wanted), outer)
    assert np.array_equal(only_mask(path, segment=f"1, {segments[1][0]}"), TREE | WALL)


def test_an_airway_is_found_in_a_layer_over_the_lungs(tmp_path):
    path = slicer_file(tmp_path, [labelled(*LUNGS), TREE], [("right lung", 0, 1), ("left lung", 0, 2), ("x", 1, 1)])
    assert np.array_equal(only_mask(path), TREE)


def test_names_tell_arteries_from_veins_but_are_not_kept(tmp_path):
    veins = np.any(branches(row=30), axis=0)
    segments = [(f"{PLANTED}_Veins", 0, 1), (f"PulmonaryArtery, {PLANTED}", 0, 2), (PLANTED, 1, 3)]
    path = slicer_file(tmp_path, [labelled(veins, TREE), 3 * LUNGS[0]], segments)
    trees = treeviewer.read_all(path)
    assert [tree.name for tree in trees] == ["case artery", "case vein"]
    assert "Traced segment 2 (artery)." in trees[0].repairs
    assert not any(PLANTED in repr(tree.repairs) for tree in trees)
    assert treeviewer.read(path, segment="vein").name == "case"
    assert np.array_equal(only_mask(path, segment=segments[1][0]), TREE)
    with pytest.raises(FormatError, match=f"no segment 'aorta'; it has 1 '{PLANTED}_Veins', 2 .* and 3 '{PLANTED}'"):
        opened(path, segment="1,aorta")


@pytest.mark.parametrize("seed", range(5))
def test_sets_of_runs_agree_with_arrays(seed):
    random = np.random.default_rng(seed)
    masks = [random.random((5, 6, 7)) < share for share in (0.05, 0.2, 0.5)]
    sets = [Mask.of(mask, np.eye(4)).runs for mask in masks]
    assert np.array_equal(union(sets), Mask.of(np.any(masks, axis=0), np.eye(4)).runs)
    runs, owners = flattened(sets)
    labels, spacing = labelled(*masks), np.array([1.0, 2, 3])
    shapes = Shapes(sets, spacing, unwatched)
    for index in range(3):
        own = labels == index + 1
        assert np.array_equal(runs[owners == index], Mask.of(own, np.eye(4)).runs)
        assert (shapes.segments == index).sum() == ndimage.label(own, np.ones((3, 3, 3)))[1]
        area = sum(np.diff(np.pad(own, 1), axis=2 - axis).sum() * 6 / spacing[axis] for axis in range(3))
        assert shapes.areas[shapes.segments == index].sum() == pytest.approx(area)
