import io
import struct
import zlib

import numpy as np
import pytest
from PIL import Image, PngImagePlugin

from tests.formats.images.drawings import BLUE, FORK, FORK_LENGTH, GREEN, RED, WHITE, covered, drawn, painted, shifted
from treeviewer.formats.files import read, read_all
from treeviewer.model.arrays import placed
from treeviewer.model.errors import FileError

MASK, COVER = drawn(FORK), covered(FORK)
WIDE = (900, 300)
THREE = [shifted(FORK, (300 * place, 0)) for place in range(3)]


@pytest.fixture
def stored(tmp_path):
    def store(image, name="mask.png", **settings):
        (image if isinstance(image, Image.Image) else Image.fromarray(image)).save(tmp_path / name, **settings)
        return tmp_path / name

    return store


def once_jpeg(image, quality=75):
    content = io.BytesIO()
    image.save(content, "JPEG", quality=quality)
    return Image.open(content).copy()


def with_palette(numbers, colours):
    image = Image.fromarray(numbers.astype(np.uint8))
    image.putpalette(np.ravel(colours).tolist())
    return image


def as_alpha(cover, colour):
    return np.dstack([np.full((*cover.shape, 3), colour), cover * 255]).astype(np.uint8)


def with_clear_corner():
    pixels = np.array(painted([(MASK, WHITE)]).convert("RGBA"))
    pixels[:40, 250:] = (255, 255, 255, 0)
    return pixels


FORMS = {
    "one bit.png": lambda: MASK,
    "one bit.tif": lambda: MASK,
    "black on white.png": lambda: ~MASK,
    "zero and one.png": lambda: MASK.astype(np.uint8),
    "16 bits.png": lambda: MASK.astype(np.uint16) * 1000,
    "16 bits.TIFF": lambda: MASK.astype(np.uint16),
    "32 bits.tif": lambda: MASK.astype(np.int32) * 70_000 - 5,
    "floats.tif": lambda: np.where(MASK, 1, np.nan).astype(np.float32),
    "probabilities.tif": lambda: (COVER * 0.97 + np.random.default_rng(0).random(COVER.shape) / 50).astype("f4"),
    "palette.png": lambda: with_palette(MASK * 2, [WHITE, BLUE, (128, 0, 0)]),
    "black alpha.png": lambda: as_alpha(MASK, 0),
    "white alpha.png": lambda: as_alpha(COVER, 255),
    "faint alpha.png": lambda: as_alpha(MASK / 4, RED),
    "grey alpha.png": lambda: Image.fromarray(as_alpha(MASK, 0)).convert("LA"),
    "clear corner.png": with_clear_corner,
    "cmyk.tif": lambda: painted([(MASK, RED)], WHITE).convert("CMYK"),
    "antialiased.png": lambda: painted([(COVER, WHITE)]).convert("L"),
    "antialiased ink.png": lambda: painted([(COVER, (20, 90, 30))], (250, 245, 230)),
    "jpeg.png": lambda: once_jpeg(painted([(MASK, WHITE)]).convert("L"), 50),
    "red jpeg.png": lambda: once_jpeg(painted([(MASK, RED)], WHITE)),
}


@pytest.mark.parametrize("name", FORMS)
def test_every_form_of_a_mask_gives_the_drawn_tree_upright(stored, name):
    (tree,) = read_all(stored(FORMS[name](), name, dpi=(300, 300)))
    assert (tree.name, len(tree), tree.dimension, tree.frame.unit) == (name.split(".")[0], 3, 2, "px")
    assert tree.lengths.sum() == pytest.approx(FORK_LENGTH, rel=0.02)
    assert tree.root == pytest.approx([150, 299 - 280], abs=3)
    assert sorted(tree.ends[1:].tolist()) == pytest.approx(np.array([[60, 299 - 40], [230, 299 - 100]]), abs=3)
    assert tree.branch_means(tree.radii) == pytest.approx([6.5, 4, 4], rel=0.05)


def test_a_line_one_pixel_wide_is_traced(stored):
    assert read(stored(np.eye(100, dtype=bool))).lengths.sum() == pytest.approx(99 * 2**0.5, rel=0.02)


def test_the_source_is_the_pixels_alone_under_the_tree(stored):
    text = PngImagePlugin.PngInfo()
    text.add_text("Patient", "Jane Roe")
    picture = painted([(drawn(THREE[0], WIDE), RED), (drawn(THREE[1], WIDE), GREEN)])
    first, second = read_all(stored(picture, pnginfo=text, dpi=(72, 72)))
    assert first.source is second.source and b"Jane" not in first.source.png
    source = Image.open(io.BytesIO(first.source.png))
    assert not source.info and np.array_equal(source.convert("RGB"), picture)
    for tree in (first, second):
        columns, rows, _ = placed(tree.points, np.linalg.inv(tree.source.placement)).round().astype(int).T
        assert (np.asarray(picture)[rows, columns] == {"mask red": RED, "mask green": GREEN}[tree.name]).all()


def test_a_mask_of_zero_and_one_shows_in_its_source(stored):
    source = Image.open(io.BytesIO(read(stored(MASK.astype(np.uint8))).source.png))
    assert np.array_equal(source.convert("L"), MASK * 255)


@pytest.mark.parametrize("name", ["turned.png", "turned.tif"])
def test_a_picture_lies_as_its_orientation_tag_shows_it(stored, name):
    exif = Image.Exif()
    exif[0x0112] = 6
    tree = read(stored(np.rot90(MASK).astype(np.uint8), name, exif=exif))
    assert tree.root == pytest.approx([150, 19], abs=3)


@pytest.mark.parametrize("form", ["crisp", "antialiased", "jpeg"])
def test_each_colour_is_a_tree(stored, form):
    cover = drawn if form == "crisp" else covered
    picture = painted([(cover(own, WIDE), colour) for own, colour in zip(THREE, (RED, GREEN, BLUE), strict=True)])
    trees = read_all(stored(once_jpeg(picture, 85) if form == "jpeg" else picture))
    assert {tree.name: round(tree.root[0], -1) for tree in trees} == {
        "mask red": 150,
        "mask green": 450,
        "mask blue": 750,
    }
    assert [tree.lengths.sum() for tree in trees] == pytest.approx([FORK_LENGTH] * 3, rel=0.03)


def labelled(numbers):
    return sum(drawn(own, WIDE) * number for own, number in zip(THREE, numbers, strict=True))


def test_each_label_is_a_tree_and_a_lump_is_none(stored):
    labels = labelled([1, 700, 2]).astype(np.uint16)
    labels[drawn([([(300, 240)], 40)], WIDE)] = 9
    trees = read_all(stored(labels))
    assert sorted(tree.name for tree in trees) == ["mask label 1", "mask label 2", "mask label 700"]
    assert "Left out label 9 as specks and lumps." in trees[0].repairs


@pytest.mark.parametrize("wanted", ["yellow", " Yellow", "#FFFF00", "ffff00", "3"])
def test_a_class_is_chosen_by_colour_or_number(stored, wanted):
    path = stored(with_palette(labelled([1, 3, 4]), [WHITE, RED, WHITE, (255, 255, 0), GREEN]))
    (tree,) = read_all(path, segment=wanted)
    assert tree.name == "mask yellow" and tree.root[0] == pytest.approx(450, abs=2)
    assert "Left out red and green as not asked for." in tree.repairs


def test_a_wrong_class_lists_those_that_there_are(stored):
    path = stored(with_palette(labelled([1, 2, 2]), [WHITE, RED, BLUE]))
    with pytest.raises(FileError, match=r"no class 'pink'; it has 1 \(arteries, red, #ff0000\) and 2 \(veins, blue"):
        read(path, segment="pink")
    assert len(read_all(path, segment="red, veins")) == 3


@pytest.mark.parametrize("coloured", [True, False])
def test_a_class_for_crossings_joins_both_trees_and_is_none_itself(stored, coloured):
    comb = [([(20, 20), (280, 20)], 5), *(([(x, 20), (x, 200)], 3) for x in (70, 150, 230))]
    first, second = drawn(comb), drawn([([(20, 120), (280, 120)], 8)])
    labels = (first + 2 * second).astype(np.uint8)
    trees = read_all(stored(with_palette(labels, [(0, 0, 0), RED, BLUE, GREEN]) if coloured else labels))
    assert [len(tree) for tree in trees] == [7, 1]
    assert [tree.lengths.sum() for tree in trees] == pytest.approx([800, 260], rel=0.02)


def test_a_photograph_is_segmented(stored):
    rows, columns = np.mgrid[:300, :300]
    noise = np.random.default_rng(0).normal(0, 2, MASK.shape)
    shaded = 60 + rows / 3 + columns / 5 - 40 * COVER + noise
    on_black = shaded * (np.hypot(rows - 150, columns - 150) < 90)
    for photograph in (shaded, on_black, np.dstack([shaded, shaded / 2, rows / 4])):
        assert read(stored(photograph.astype(np.uint8))).repairs[0].startswith("Segmented the grey image for dark")


def test_a_picture_with_no_tube_is_refused(stored, cause):
    assert "empty" in cause(stored(np.zeros((20, 20), bool)))
    assert "empty" in cause(stored(np.zeros((1, 1, 4), np.uint8)))
    assert "no tube" in cause(stored(drawn([([(150, 150)], 60)])))


@pytest.mark.parametrize("size", [(9_000, 9_000), (20_000, 20_000), (40_000, 2)])
def test_too_many_pixels_are_refused_from_the_header(stored, saved, cause, size):
    content = stored(MASK).read_bytes()
    header = b"IHDR" + struct.pack(">II", *size) + content[24:29]
    assert "limit" in cause(
        saved(content[:12] + header + struct.pack(">I", zlib.crc32(header)) + content[33:], "a.png")
    )


def test_a_damaged_file_is_refused(stored, saved, cause):
    assert "not a PNG, TIFF or JPEG" in cause(saved("id,x,y\n", "table.png"))
    for name in ("a.png", "a.tif"):
        content = stored(MASK, name).read_bytes()
        assert "cut short" in cause(saved(content[: len(content) // 2], name))


def save_stack(stored, pages, **settings):
    first, *rest = (Image.fromarray(page) for page in pages)
    return stored(first, "stack.tif", save_all=True, append_images=rest, **settings)


def upright_tube(x=15):
    slices, rows, columns = np.mgrid[:50, :30, :60]
    return ((np.hypot(rows - 15, columns - x) < 4.5) & (slices >= 5) & (slices < 45)).astype(np.uint8)


@pytest.mark.parametrize(
    ("fields", "unit", "side", "depth"),
    [
        ("", "px", 1, 1),
        ("ImageJ=1.54f\nimages=50\nslices=50\nunit=\\u00B5m\nspacing=0.5\n", "mm", 0.25e-3, 0.5e-3),
        ("ImageJ=1.54f\nimages=50\nslices=50\nunit=micron\n", "mm", 0.25e-3, 1e-3),
        ("ImageJ=1.54f\nimages=50\nslices=50\nspacing=2\n", "px", 1, 2),
        ("ImageJ=1.11a\nimages=50\nchannels=50\n", "px", 1, 1),
    ],
)
def test_the_pages_of_a_tiff_are_a_volume(stored, fields, unit, side, depth):
    tree = read(save_stack(stored, upright_tube(), description=fields, resolution=4, compression="tiff_lzw"))
    assert (tree.dimension, tree.frame.unit) == (3, unit)
    assert tree.lengths.sum() == pytest.approx(40 * depth, rel=0.05)
    assert np.median(tree.radii) == pytest.approx(4.5 * side, rel=0.08)


def test_the_channels_of_a_stack_are_not_its_slices(stored):
    pages = np.stack([upright_tube(), upright_tube(45)], axis=1).reshape(100, 30, 60)
    trees = read_all(save_stack(stored, pages, description="ImageJ=1.54f\nimages=100\nchannels=2\nslices=50\n"))
    assert sorted(round(tree.root[0]) for tree in trees) == [15, 45]
    assert [tree.lengths.sum() for tree in trees] == pytest.approx([40, 40], rel=0.05)


def test_a_stack_that_is_not_one_volume_is_refused(stored, cause):
    assert "differ in size" in cause(save_stack(stored, [MASK, MASK[:100]]))
    assert "series" in cause(save_stack(stored, [MASK] * 4, description="ImageJ=1\nslices=2\nframes=2"))
    assert "cut short" in cause(save_stack(stored, [MASK] * 2, description="ImageJ=1\nimages=9"))
