"""A case of each kind of fault that fuzzing has found."""

import json

import numpy as np
import pydicom
import pytest

import treeviewer
from tests.formats.centrelines.test_markups import STEM, curve
from tests.fuzzing import samples
from tests.fuzzing.samples import texts
from tests.people import population
from tests.study.test_file import rewrite
from treeviewer import FileError, Tree, TreeviewerError
from treeviewer.model.wording import natural_key
from treeviewer.render.recipes.table import make

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
_FORK = "1 1 0 0 1 3 -1\n2 3 0 10 1 2 1\n3 3 0 15 2 {} 2\n4 3 6 15 0 1 2\n5 3 0 19 {} 0.5 3\n"


def test_a_radius_that_stands_for_no_value_is_missing(tmp_path):
    tree = treeviewer.read(texts(swc=_FORK.format("9.97e36", 0))(tmp_path))
    assert tree.radii.max() == 3 and "1 missing or negative radius" in tree.repairs[0]


def test_sizes_too_large_to_compute_with_are_refused(tmp_path):
    with pytest.raises(FileError, match="not a usable position"):
        treeviewer.read(texts(swc=_FORK.format(1, "1e30"))(tmp_path))
    with pytest.raises(TreeviewerError, match="Radii must be"):
        Tree.from_vectors([-1], [(1, 0)], radii=[1, 1e200])


def test_a_radius_next_to_nothing_gives_no_angle():
    tree = Tree.from_vectors([-1, 0, 0], [(0, 0, 5), (3, 0, 4), (0, 3, 4)], radii=[1, 1, 1e-320, 1e-320, 1, 1])
    angles = treeviewer.measure(tree, raw=True).branches["parent_angle"]
    np.testing.assert_allclose(angles, [np.nan, np.nan, np.degrees(np.arctan2(3, 4))])


def test_an_error_that_quotes_a_file_stays_one_short_line():
    error = FileError("a.csv", f"its column '\x1b[2J\n{'x' * 5000}' is unclear; say which it is.")
    assert str(error).isprintable() and len(str(error)) < 700 and error.cause.endswith("say which it is.")
    assert str(TreeviewerError("No \ud800\0.")) == "No \ufffd\ufffd."


def test_thousands_of_digits_sort_and_make_no_lesson(tmp_path):
    assert sorted(["b1", "a" + "9" * 5000, "a10"], key=natural_key)[::2] == ["a10", "b1"]
    with pytest.raises(FileError, match="thousands of digits"):
        treeviewer.open_lesson(texts(toml="title = " + "9" * 5000)(tmp_path))


def test_a_name_that_no_file_can_have_is_not_there():
    with pytest.raises(TreeviewerError, match="which is not there"):
        make(population(2)[0], "segmentation", image_path="x" * 300)


@pytest.mark.filterwarnings("ignore:Invalid value")
@pytest.mark.parametrize(
    ("name", "value"), [("PixelSpacing", [np.inf, 1]), ("ImagePositionPatient", [1, 2]), ("Columns", None)]
)
def test_an_unusable_dicom_field_is_named(tmp_path, name, value):
    header = pydicom.dcmread(path := samples.TREES["dicom series"](tmp_path))
    setattr(header, name, value)
    header.save_as(path)
    with pytest.raises(FileError, match=f"no usable {name}"):
        treeviewer.read(path)


def test_a_bad_radius_of_a_markup_is_not_blamed_on_its_positions(tmp_path):
    path = texts(**{"mrk.json": json.dumps({"markups": [curve(STEM, [1, "wide", 1])]})})(tmp_path)
    with pytest.raises(FileError, match="a number for each radius"):
        treeviewer.read(path)


def test_a_study_says_which_part_cannot_be_read(tmp_path):
    rewrite(path := samples.STUDY(tmp_path), lambda document: document["settings"].update(metric="not yet invented"))
    with pytest.raises(FileError, match="later Treeviewer: its metric"):
        treeviewer.open_study(path)
