import csv
import json
import os
import shutil
import subprocess
import sys

import av
import numpy as np
import pytest
from PIL import Image

import treeviewer


def launched(*arguments, **environment):
    """The real program, with no display unless one is given."""
    kept = {
        name: value
        for name, value in os.environ.items()
        if name not in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    }
    program = [sys.executable, "-m", "treeviewer", *map(str, arguments)]
    return subprocess.run(program, env=kept | environment, capture_output=True, text=True, timeout=200, check=False)


def test_info(command, folder):
    status, out, _ = command("info", folder / "three.swc", "--json")
    [tree] = json.loads(out)
    assert status == 0
    assert (tree["name"], tree["branches"], tree["tips"], tree["root"], tree["repairs"]) == ("three", 3, 2, [0, 0], [])
    assert tree["length"] == pytest.approx(9 + 2 * np.sqrt(85))
    assert "three: 2D, 3 branches, 2 tips, total length 27.44 mm" in command("info", folder)[1]


def test_a_bad_file_gets_one_line_and_the_rest_go_on(command, folder, tmp_path):
    (folder / "bad.swc").write_text("1 1 0 0 0 1 -1\n2 1 0 1 0 1 7\n")
    status, out, err = command("info", folder, "--json")
    assert (status, len(json.loads(out)), len(err.splitlines())) == (1, 3, 1)
    assert "bad.swc" in err
    assert command("distances", folder, "-o", tmp_path / "d.csv")[0] == 1
    assert len((tmp_path / "d.csv").read_text().splitlines()) == 4


def test_distances(command, folder, tmp_path):
    assert command("distances", folder, "--raw", "-o", tmp_path / "d.csv")[0] == 0
    header, *rows = csv.reader((tmp_path / "d.csv").read_text().splitlines())
    assert header[1:] == [row[0] for row in rows] == ["one", "three", "two"]
    from_one, from_two = np.sqrt(1 + 64 + 36), np.sqrt(9 + 64 + 36)
    expected = [[0, from_one, 4], [from_one, 0, from_two], [4, from_two, 0]]
    assert np.array([row[1:] for row in rows], float) == pytest.approx(np.array(expected))


def test_ordered_keeps_the_stored_order_only_when_raw(command, tmp_path):
    for name, tips in (("a", [(-3, -3), (3, -3)]), ("b", [(3, -3), (-3, -3)])):
        treeviewer.write(treeviewer.Tree.from_vectors([-1, 0, 0], [(0, -5), *tips]), tmp_path / f"{name}.swc")

    def between(*options):
        return float(command("distances", tmp_path, *options)[1].splitlines()[1].split(",")[2])

    assert between("--raw") == 0
    assert between("--ordered") == pytest.approx(0, abs=1e-9)
    assert between("--ordered", "--raw") == pytest.approx(6)


def test_names_are_unique_and_are_not_formulas(command, folder, tmp_path):
    for place in ("cohort/p1/tree.swc", "cohort/p2/tree.SWC", "cohort/p3/=1+1.swc"):
        (tmp_path / place).parent.mkdir(parents=True)
        shutil.copy(folder / "one.swc", tmp_path / place)
    assert command("distances", tmp_path / "cohort", "--raw")[1].splitlines()[0] == "qed,p1/tree,p2/tree,'=1+1"


def test_morph_writes_movies_that_move(command, folder, tmp_path):
    pair = folder / "one.swc", folder / "two.swc"
    for ending in ("mp4", "gif"):
        status, out, _ = command(
            "morph", *pair, "--raw", "-o", tmp_path / f"m.{ending}", "--frames", 6, "--size", "321x240"
        )
        assert status == 0
        assert out.startswith("QED = 4 mm")
    with av.open(tmp_path / "m.mp4") as movie:
        frames = [frame.to_ndarray(format="rgb24").astype(int) for frame in movie.decode(video=0)]
    assert frames[0].shape == (240, 320, 3)
    assert len(frames) == 6 + 30
    assert (np.abs(frames[0] - frames[-1]) > 60).mean() > 0.01
    with Image.open(tmp_path / "m.gif") as loop:
        assert (loop.size, loop.n_frames) == ((321, 240), 10)


def test_convert_keeps_the_tree(command, folder, tmp_path):
    assert command("convert", folder / "one.swc", tmp_path / "one.VTK")[0] == 0
    assert np.array_equal(treeviewer.read(tmp_path / "one.VTK").points, treeviewer.read(folder / "one.swc").points)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("convert one.swc one.swc", "also an input"),
        ("convert one.swc one.txt", "not saved as .txt"),
        ("convert none.swc one.vtp", "no such file"),
        ("distances . -o two.swc --overwrite", "tree file"),
        ("distances . -o nowhere/d.csv", "folder does not exist"),
        ("distances . -o ..", "is a folder"),
        ("distances . --metric quid", "quid"),
        ("distances . --raw --scale", "part of alignment"),
        ("distances . -o s.treeviewer", "name of a study"),
        ("info . --column parent", "a role and a heading"),
        ("info . --subjects none.csv", "no such file"),
        ("convert . all.vtp", "there are 3"),
        ("convert . . --to swc", "twice"),
        ("edit . --mirror -o .", "twice"),
        ("convert .. ../out", "twice"),
        ("convert one.swc . --to swc", "also an input"),
        ("distances . -o d.xlsx", "workbook"),
        ("distances . --kind veins", "choose from"),
        ("edit one.swc --mirror", "never changed"),
        ("edit one.swc --mirror -o one.swc", "also an input"),
        ("edit one.swc --delete 0 -o x.swc", "leave nothing"),
        ("edit one.swc --delete 9 -o x.swc", "no branch 9"),
        ("edit one.swc --delete 2 --cut 1 -o x.swc", "at a time"),
        ("edit one.swc --cut 1 -o x.swc", "two trees"),
        ("edit one.swc --root-near here -o x.swc", "not a point"),
        ("edit . --delete 1 -o x.treeviewer", "--tree"),
        ("study make . -o one.swc --overwrite", "must end in .treeviewer"),
        ("study make . -o s.treeviewer --exclude four blurred", "no tree named 'four'"),
        ("study make . -o s.treeviewer --group-column sex", "no subject table"),
        ("study update s.treeviewer .", "no such study"),
        ("study share . -o s.treeviewer --key one.swc", "also an input"),
        ("morph one.swc -o m.gif", "'B'"),
        ("morph one.swc two.swc -o m.avi", ".mp4, .gif, .png"),
        ("morph one.swc two.swc -o m.gif --colour age", "coloured by 'age'"),
        ("morph one.swc two.swc -o m.gif --frames 1", "from 2 to"),
        ("morph one.swc two.swc -o m.gif --size big", "1280x720"),
        ("morph one.swc two.swc -o m.gif --width 80", "a movie takes --size"),
        ("morph one.swc two.swc -o m.pdf --seconds 2", "is for a movie"),
        ("variation . --morph-colour radius", "--morph-colour needs --morph"),
        ("route one.swc --to 2 --fps 10", "needs a movie"),
    ],
)
def test_mistakes_get_one_line_and_change_nothing(command, folder, monkeypatch, arguments, cause):
    monkeypatch.chdir(folder)
    before = {path: path.read_bytes() for path in folder.iterdir()}
    status, _, err = command(*arguments.split())
    assert status != 0
    assert len(err.splitlines()) == 1
    assert cause in err
    assert {path: path.read_bytes() for path in folder.iterdir()} == before


on_linux = pytest.mark.skipif(sys.platform != "linux", reason="displays and drivers are hidden in Linux's way")
NO_OPENGL = {"__EGL_VENDOR_LIBRARY_FILENAMES": "none", "VTK_DEFAULT_OPENGL_WINDOW": "vtkEGLRenderWindow"}


@on_linux
@pytest.mark.parametrize(
    ("environment", "cause"),
    [
        ({}, "no display"),
        ({"DISPLAY": "none"}, "display none"),
        (NO_OPENGL | {"QT_QPA_PLATFORM": "offscreen"}, "OpenGL"),
    ],
)
def test_a_window_that_cannot_open_says_why_in_one_sentence(environment, cause):
    result = launched(**environment)
    assert (result.returncode, len(result.stderr.splitlines())) == (1, 1)
    assert cause in result.stderr


@on_linux
def test_morph_needs_opengl_but_no_display(folder, tmp_path):
    arguments = "morph", folder / "one.swc", folder / "two.swc", "--raw", "-o", tmp_path / "m.gif", "--frames", "2"
    refused = launched(*arguments, **NO_OPENGL)
    assert (refused.returncode, len(refused.stderr.splitlines())) == (1, 1)
    assert "OpenGL" in refused.stderr
    drawn = launched(*arguments)
    assert (drawn.returncode, drawn.stderr) == (0, "")


def test_a_name_outside_the_output_encoding_is_escaped(folder):
    shutil.copy(folder / "one.swc", folder / "肺.swc")
    assert "\\u80ba: 2D" in launched("info", folder, PYTHONIOENCODING="cp1252").stdout


def test_a_mistyped_command_opens_no_window():
    assert "no such file, folder or command" in launched("distance", ".").stderr


@pytest.mark.parametrize(
    ("code", "unwanted"),
    [
        ("import treeviewer.cli.commands", ["numpy", "numba", "PySide6", "vtkmodules"]),
        ("from treeviewer import *", ["numba", "PySide6", "vtkmodules"]),
        ("import treeviewer.render.plots.means", ["scipy.stats"]),
    ],
)
def test_imports_stay_light(code, unwanted):
    report = subprocess.check_output([sys.executable, "-c", f"{code}; import sys; print(*sys.modules)"], text=True)
    assert not set(unwanted) & set(report.split())


def test_a_read_only_folder_is_refused_before_anything_is_read(command, folder, monkeypatch):
    monkeypatch.setattr(os, "access", lambda path, mode: mode != os.W_OK)  # permissions do not bind an administrator
    status, _, err = command("study", "make", folder / "absent.nii", "-o", folder / "s.treeviewer")
    assert status == 1 and err.endswith("s.treeviewer: its folder is read-only.\n")
