import nibabel
import numpy as np
import pytest
from PIL import Image, ImageOps
from scipy import ndimage

import treeviewer
from tests.tracing.grey.vessels import along, phantom, share_near
from treeviewer.formats.images.grey import read_grey
from treeviewer.formats.limits import UnclearImage
from treeviewer.model.sources import Picture
from treeviewer.tracing.grey.settings import SEGMENTED

FLAT = phantom(2, noise=0.08, faint=0.3, light=0)
GREYS = (200 - 100 * FLAT.image).astype(np.uint8)


@pytest.mark.parametrize(
    ("name", "pixels"),
    [
        ("dark.png", GREYS),
        ("clipped.png", (FLAT.image.clip(0, 1) * 255).astype(np.uint8)),
        ("floats.tif", FLAT.image),
        ("colour.jpg", np.dstack([GREYS * 0 + 220, GREYS // 2, GREYS // 6])),
    ],
)
def test_a_grey_picture_opens_as_one_upright_tree_on_its_backdrop(tmp_path, name, pixels):
    Image.fromarray(pixels).save(tmp_path / name)
    (tree,) = treeviewer.read_all(tmp_path / name)
    assert tree.repairs[0].startswith(SEGMENTED) and isinstance(tree.source, Picture)
    assert share_near(FLAT.line[:, ::-1] * (1, -1) + (0, 199), along(tree), 3) > 0.95


def test_a_volume_and_its_saved_masks_lie_where_the_header_says(tmp_path):
    truth, affine = phantom(3, faint=0.5, size=60), np.array([[0, 2, 0, 5], [2, 0, 0, 7], [0, 0, 2, 9], [0, 0, 0, 1.0]])
    nibabel.save(nibabel.Nifti1Image((truth.image * 300 + 200).astype("i2"), affine), tmp_path / "mra.nii.gz")
    result = treeviewer.segment(tmp_path / "mra.nii.gz")
    for name in ("mask.nii.gz", "mask.nrrd"):
        result.save_mask(tmp_path / name)
    line = nibabel.affines.apply_affine(affine, truth.line) * (-1, -1, 1)
    for name in ("mra.nii.gz", "mask.nii.gz", "mask.nrrd"):
        assert share_near(line, along(treeviewer.read(tmp_path / name)), 6) > 0.9


def test_what_shows_no_tree_is_refused_and_can_still_be_read(tmp_path):
    noise, (rows, columns) = np.random.default_rng(0).normal(size=(150, 150)), np.mgrid[:150, :150]
    pictures = {
        "noise": noise,
        "clouds": ndimage.gaussian_filter(noise, 3),
        "shapes": (ndimage.gaussian_filter(noise, 7) > 0) + rows / 150 + noise / 20,
        "net": ((rows % 30 < 4) | (columns % 30 < 4)) + noise / 8,
    }
    for name, values in pictures.items():
        Image.fromarray(values.astype(np.float32)).save(path := tmp_path / f"{name}.tif")
        with pytest.raises(UnclearImage, match="grey image and no mask"):
            treeviewer.read(path)
        assert np.allclose(read_grey(path).values, values)


def test_in_a_folder_grey_images_are_segmented_only_if_there_is_nothing_else(tmp_path, monkeypatch):
    for name in ("a.png", "b.png", "c.jpg"):
        Image.fromarray(GREYS).save(tmp_path / name)
    assert [entry.name for entry in treeviewer.open_study(tmp_path).entries] == ["a", "b"]
    Image.fromarray(FLAT.mask).save(tmp_path / "mask.png")
    monkeypatch.delattr("treeviewer.formats.images.grey.analyse")
    assert [entry.name for entry in treeviewer.open_study(tmp_path).entries] == ["mask"]


@pytest.mark.parametrize("shown", [Image.Image.copy, ImageOps.invert])
def test_the_real_fundus_photograph(data, tmp_path, shown):
    """The disc, the fovea and the places on the arcades are model-labelled."""
    with Image.open(data / "vessel/retina/retina-green.png") as photograph:
        shown(photograph.reduce(2)).save(tmp_path / "eye.png")
    (tree,) = treeviewer.read_all(tmp_path / "eye.png", mirror_left=True)
    places = (705 - along(tree)) * 2
    assert tree.frame.eye == "left" and tree.frame.mirrored and tree.is_tip.sum() > 50
    assert np.linalg.norm(places[0] - (220, 655)) < 40
    arcades = [(600, 337), (930, 433), (800, 155), (520, 966), (1000, 1230), (900, 867)]
    assert share_near(arcades, places, 8) == 1 and share_near([(708, 700)], places, 35) == 0
    assert share_near(tree.repairs[1].places[:, :2], along(tree), 5) > 0.5


def chances(dimension, faint, blur=1.0):
    """A tube 7 voxels wide, of which 30 voxels' length has this value."""
    values = np.zeros((24, 40, 160)[-dimension:], np.float32)
    across = (slice(9, 16),) * (dimension - 1)
    values[*across, 10:150], values[*across, 65:95] = 1, faint
    return ndimage.gaussian_filter(values, blur)


def saved_as(path, values):
    if path.suffix == ".nii":
        nibabel.save(nibabel.Nifti1Image(values, np.eye(4)), path)
    else:
        Image.fromarray((255 * (1 - values if path.stem == "dark" else values)).round().astype(np.uint8)).save(path)
    return path


@pytest.mark.parametrize(("name", "dimension"), [("p.png", 2), ("dark.png", 2), ("p.nii", 2), ("p.nii", 3)])
def test_probabilities_with_a_faint_gap_open_whole_even_beside_other_trees(tmp_path, name, dimension):
    saved_as(tmp_path / name, chances(dimension, 0.2))
    saved_as(tmp_path / f"broken{name[-4:]}", chances(dimension, 0))
    *broken, whole = (entry.tree for entry in treeviewer.open_study(tmp_path).entries)
    assert np.ptp(whole.points, axis=0).max() > 125 and "Rejoined 1 faint gap along the ridge." in whole.repairs
    assert broken and not any(repair.startswith("Rejoined") for tree in broken for repair in tree.repairs)


@pytest.mark.parametrize("kind", ["hairline", "neighbours"])
def test_a_mask_that_is_only_antialiased_or_blurred_is_still_cut_half_way(tmp_path, kind):
    values = chances(2, 0, 0.5 if kind == "hairline" else 0)
    if kind == "hairline":
        values[12, 65:95] = np.maximum(values[12, 65:95], 0.4)
    else:
        values = ndimage.gaussian_filter(values + np.roll(values, 11, axis=0), 1.5)
    assert treeviewer.read(saved_as(tmp_path / "mask.png", values)).repairs[0].startswith("Found blended edges")
