from contextlib import closing
from dataclasses import replace

import av
import numpy as np
import pytest
from PIL import Image

import treeviewer
from tests.study.anatomy.test_route import route, straight_airway
from treeviewer.model.sources import Mask, Surface
from treeviewer.render.flight_lumen import crossed, lumen_along
from treeviewer.render.flight_marks import flight_marks
from treeviewer.render.flight_scope import Scope
from treeviewer.render.marks import Text
from treeviewer.render.meshes import mesh_of
from treeviewer.study.anatomy.route import route_to


def walls_across(tree, course):
    lumen = lumen_along(tree, course)
    return sum(int(crossed(piece, course.points - lumen.origin).sum()) for piece in lumen.pieces), lumen


def test_a_lumen_made_from_radii_has_those_radii_and_open_forks():
    found = route("RB4+5")
    walls, lumen = walls_across(found.named.tree, found.course)
    vertices = np.concatenate([piece.vertices for piece in lumen.pieces]) + lumen.origin
    of_trachea = vertices[(vertices[:, 2] < -10) & (vertices[:, 2] > -80)]
    assert walls == 0 and lumen.made_from == "the radii"
    assert np.hypot(*of_trachea[:, :2].T) == pytest.approx(8, abs=0.1)


def test_a_gap_in_a_mask_and_a_cap_in_a_surface_are_opened():
    tube = treeviewer.Tree.from_vectors([-1], [(0, 0, 39)], radii=[3.0, 3.0])
    course = route_to(tube, 0).course
    voxels = np.ones((40, 7, 7), bool)
    voxels[20] = False
    placement = np.eye(4)
    placement[:2, 3] = -3
    cap = np.array([(-5, -5, 20), (5, -5, 20), (0, 5, 20), (4, 0, 0), (4, 1, 30), (4, -1, 30.0)])
    triangles = np.arange(6).reshape(2, 3)
    assert crossed(mesh_of(cap, triangles), course.points).tolist() == [True, False]
    for source in (Mask.of(voxels, placement), Surface(vertices=cap, triangles=triangles)):
        walls, lumen = walls_across(replace(tube, source=source), course)
        assert walls == 0 and lumen.pieces and "radii" not in lumen.made_from


def test_no_wall_of_a_real_mask_crosses_the_way(data):
    tree = treeviewer.read(data / "airway/slicer/airway.nii.gz")
    for to in ("RUL", "LLL"):
        found = route_to(tree, to)
        walls, lumen = walls_across(found.named.tree, found.course)
        assert (walls, lumen.made_from) == (0, "the mask")


def test_the_openings_are_named_where_they_are_seen():
    found = route("RB4+5")
    lumen, seconds = lumen_along(found.named.tree, found.course), found.steps[1].turn.seconds
    with closing(Scope()) as scope:
        pixels = scope.draw(lumen, found.course.at(seconds), (400, 300))[..., 0].astype(int)
        places = {
            mark.text: mark for mark in flight_marks(found, lumen, scope, seconds, (400, 300)) if type(mark) is Text
        }
        narrow = [mark.text for mark in flight_marks(found, lumen, scope, seconds, (200, 300)) if type(mark) is Text]
        behind_a_wall = scope.sighted(np.array([0, -30, -130.0]), found.course.at(seconds))
    assert places["LMB"].x < places["RMB"].x and places["L"].x < places["R"].x and behind_a_wall is None
    assert "Into RMB at 3 o'clock" in places
    [distance] = [words for words in places if "the carina" in words]
    assert distance not in narrow and distance in " ".join(narrow)
    assert pixels[round(places["RMB"].y) - 20, round(places["RMB"].x)] < 0.8 * pixels[5, 200]


def test_the_command_saves_turns_movie_and_strip(tmp_path, monkeypatch, capfd):
    from treeviewer.cli.commands import run

    monkeypatch.chdir(tmp_path)
    treeviewer.write(straight_airway(), "a.vtp")
    outputs = "-o", "turns.csv", "-o", "in.mp4", "-o", "in.gif", "-o", "forks.png"
    assert run(["route", "a.vtp", "--to", "RUL", *outputs, "--size", "96x96", "--seconds", "3", "--fps", "2"]) == 0
    assert "Into RUL at 3 o'clock" in capfd.readouterr().out
    assert (
        (tmp_path / "turns.csv").read_text().splitlines()[-1].startswith("2,3,RUL,right upper lobe bronchus,right,3,")
    )
    with av.open("in.mp4") as movie, Image.open("forks.png") as strip:
        frames = [frame.to_ndarray(format="gray").astype(int) for frame in movie.decode(video=0)]
        assert np.abs(np.diff(frames, axis=0)).mean(axis=(1, 2)).max() > 5 and strip.size == (192, 96)
    with Image.open("in.gif") as loop:
        assert (len(frames), loop.n_frames) == (6 + 2, 6)  # a pause at each end, which in a GIF is a longer frame
    assert run(["route", "a.vtp", "--to", "RUL", "-o", "a.vtp"]) == run(["route", "a.vtp", "--to", "RB9"]) == 1
    assert len(treeviewer.open_study(".").entries) == 1
