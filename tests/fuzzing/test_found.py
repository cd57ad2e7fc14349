"""A case of each kind of fault that fuzzing has found."""

import json
from zipfile import ZipFile

import numpy as np
import pydicom
import pytest
import trimesh

import treeviewer
from tests.formats.centrelines.test_markups import STEM, curve
from tests.formats.tables.test_trees import NODES
from tests.fuzzing import samples
from tests.fuzzing.old_workbook import old_workbook, record
from tests.fuzzing.samples import texts
from tests.people import population
from tests.study.test_file import rewrite
from tests.tracing.surfaces import fork
from treeviewer import FileError, Tree, TreeviewerError
from treeviewer.model.wording import natural_key
from treeviewer.render.recipes.table import make
from treeviewer.tracing import solid_voxels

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


def test_a_surface_of_any_size_gives_the_same_tree_or_none(tmp_path, monkeypatch):
    monkeypatch.setattr(solid_voxels, "MAX_VOXELS", 5000)
    (vertices, triangles), path = fork(sides=8), tmp_path / "a.ply"

    def length(size):
        trimesh.Trimesh(size * vertices, triangles, process=False).export(path)
        return treeviewer.read(path).lengths.sum() / size

    assert length(1e10) == pytest.approx(length(1e-10), rel=0.01)
    for size, words in (1e15, "usable position"), (1e-30, "too small"):
        with pytest.raises(FileError, match=words):
            length(size)


def test_a_radius_next_to_nothing_gives_no_angle():
    tree = Tree.from_vectors([-1, 0, 0], [(0, 0, 5), (3, 0, 4), (0, 3, 4)], radii=[1, 1, 1e-320, 1e-320, 1, 1])
    angles = treeviewer.measure(tree, raw=True).branches["parent_angle"]
    np.testing.assert_allclose(angles, [np.nan, np.nan, np.degrees(np.arctan2(3, 4))])


def test_a_parent_of_next_to_no_radius_gives_no_ratio():
    tree = Tree.from_vectors([-1, 0, 0], [(0, 0, 5), (3, 0, 4), (0, 3, 4)], radii=[1e-320, 1e-320, 1, 1, 1, 1])
    assert np.isnan(treeviewer.measure(tree, raw=True).branches["homothety"]).all()


@pytest.mark.parametrize(
    ("cell", "place", "words"),
    [
        ('office:value-type="float" office:value="1"', "</table:table>", "repeats filled cells 1,999,999 times"),
        ("", "<table:table-row", "span more than the limit"),
        ("", "</table:table>", None),
    ],
)
def test_a_tiny_spreadsheet_cannot_fill_the_memory_by_repeats(tmp_path, cell, place, words):
    with ZipFile(path := samples.TREES["table ods"](tmp_path)) as archive:
        members = {name: archive.read(name).decode() for name in archive.namelist()}
    repeats = f'table:number-rows-repeated="{2 if cell else 20}000000"'
    row = f"<table:table-row {repeats}><table:table-cell {cell}/></table:table-row>"
    members["content.xml"] = members["content.xml"].replace(place, row + place, 1)
    with ZipFile(path, "w") as archive:
        for name, text in members.items():
            archive.writestr(name, text)
    if words:
        with pytest.raises(FileError, match=words):
            treeviewer.read(path)
    else:  # as LibreOffice ends a sheet
        assert len(treeviewer.read(path)) == 3


@pytest.mark.parametrize("name", ["table xls", "table xls small"])
def test_a_sound_xls_file_opens(tmp_path, name):
    tree = treeviewer.read(samples.TREES[name](tmp_path))
    assert tree.is_tip.sum() == (2 if "small" in name else 22)


def test_a_far_cell_of_an_xls_file_is_no_part_of_its_table(tmp_path):
    stray = old_workbook(NODES, record(0x27E, "HHHi", 60_000, 200, 0, 6))
    assert treeviewer.read(texts(xls=stray)(tmp_path)).is_tip.sum() == 2


def test_one_record_of_an_xls_file_cannot_end_the_process(tmp_path):
    with pytest.raises(FileError, match="may be damaged"):
        treeviewer.read(texts(xls=old_workbook(NODES, record(0x27E, "HHHi", 60_000, 60_000, 0, 6)))(tmp_path))


def test_sectors_of_an_xls_file_that_form_a_loop_are_refused(tmp_path):
    content = bytearray(old_workbook(NODES))
    content[3 * 512 + 4] = 0  # the second small sector leads back to the first
    with pytest.raises(FileError, match="may be damaged"):
        treeviewer.read(texts(xls=bytes(content))(tmp_path))


def test_an_error_that_quotes_a_file_stays_one_short_line():
    error = FileError("a.csv", f"its column '\x1b[2J\n{'x' * 5000}' is unclear; say which it is.")
    assert str(error).isprintable() and len(str(error)) < 700 and error.cause.endswith("say which it is.")
    assert str(TreeviewerError("No \ud800\0.")) == "No \ufffd\ufffd."


def test_a_leaf_is_not_named_by_a_control_character(tmp_path):
    with pytest.raises(FileError, match="not text"):
        treeviewer.read(texts(nwk="(" + "leaf," * 99 + "\x16);")(tmp_path))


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


def test_a_study_that_could_not_be_saved_again_is_not_opened(tmp_path):
    rewrite(path := samples.STUDY(tmp_path), lambda document: document["trees"][0]["frame"].update(scale=np.nan))
    with pytest.raises(FileError, match="its trees cannot be read"):
        treeviewer.open_study(path)


def test_a_study_says_which_part_cannot_be_read(tmp_path):
    rewrite(path := samples.STUDY(tmp_path), lambda document: document["settings"].update(metric="not yet invented"))
    with pytest.raises(FileError, match="later Treeviewer: its metric"):
        treeviewer.open_study(path)
