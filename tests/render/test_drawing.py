from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest

from benchmarks.inputs import space_filling_tree
from tests.view_marks import view_marks
from treeviewer import Frame, Tree, geodesic
from treeviewer.render.camera import VIEWPOINTS
from treeviewer.render.canvas import Canvas
from treeviewer.render.colouring import colourings
from treeviewer.render.marks import Box, Text
from treeviewer.render.picking import strand_at
from treeviewer.render.stage import Role, Stage
from treeviewer.render.theme import DARK, NEUTRAL, rgb
from treeviewer.render.tubes import AT_REST, IN_MOTION

SIZE = (400, 300)


@pytest.fixture(scope="module")
def canvas():
    with closing(Canvas()) as canvas:
        yield canvas


def covered(canvas, stage, role, t=0, camera=None):
    pixels = canvas.draw(
        [stage.layers[role]], t, camera or stage.camera(), SIZE, detail=AT_REST, background="#000000", flat=stage.flat
    )
    return pixels[..., :3].any(axis=2)


def test_a_tube_has_the_volume_of_a_capsule_and_does_not_twist():
    turns = np.linspace(0, 4 * np.pi, 200)
    helix = Tree.from_curves([-1], [np.c_[10 * np.cos(turns), 3 * turns, 10 * np.sin(turns)]], [np.ones(200)])
    figure = Stage.of([helix], "tree").figures[Role.A]
    mesh = figure.mesh(AT_REST)
    vertices, normals = np.zeros((2, len(mesh.vertex_samples), 3), np.float32)
    mesh.place(*figure.pose(0), vertices, normals)
    volume = np.linalg.det(vertices[mesh.triangles.reshape(-1, 3)]).sum() / 6
    assert volume == pytest.approx(np.pi * (helix.lengths[0] + 4 / 3), rel=0.025)
    along_one_side = normals.reshape(20, -1, 3)[0, 5:-5]
    assert (along_one_side[1:] * along_one_side[:-1]).sum(axis=1).min() > np.cos(1.1 * turns[1])


def test_pixels_scale_bar_and_orientation_marker_agree(canvas):
    leftwards = Tree.from_vectors([-1, 0], [(0, 0, -40), (30, 0, 0)], radii=[2.0] * 4, frame=Frame(patient=True))
    stage = Stage.of([leftwards], "tree")
    for view, letter_on_the_right in (("anterior", "L"), ("posterior", "R")):
        camera = stage.camera(VIEWPOINTS[view].rotation)
        rows, columns = np.nonzero(covered(canvas, stage, Role.A, camera=camera))
        marks = view_marks(stage, [Role.A], 0, camera, SIZE, DARK, key=False)
        texts = {mark.text: mark for mark in marks if isinstance(mark, Text)}
        bar = next(mark for mark in marks if isinstance(mark, Box) and mark.height == 3)
        millimetres = next(float(text.split()[0]) for text in texts if text.endswith(" mm"))
        assert (np.ptp(columns) + 1) / bar.width * millimetres == pytest.approx(34, abs=0.4)
        assert max("LR", key=lambda letter: texts[letter].x) == letter_on_the_right
        foot_is_right_of_stem = columns[rows > 200].mean() > columns[rows < 100].mean()
        assert foot_is_right_of_stem == (letter_on_the_right == "L")


def test_the_first_and_last_frames_are_the_two_trees(canvas):
    stage = Stage.of(geodesic(space_filling_tree(41, 0), space_filling_tree(61, 1)), "generation")
    a, b = covered(canvas, stage, Role.A), covered(canvas, stage, Role.B)
    assert (a ^ b).sum() > 0.5 * a.sum()
    for t, still in ((0, a), (1, b)):
        assert (covered(canvas, stage, Role.MORPH, t) ^ still).sum() < 0.04 * still.sum()


def test_only_thin_branches_of_large_trees_in_motion_are_lines():
    large, small = (Stage.of([space_filling_tree(size, 0)], "tree").figures[Role.A] for size in (3001, 301))
    assert large.mesh(AT_REST).tubed.all()
    assert small.mesh(IN_MOTION).tubed.all()
    tubed, radii = large.mesh(IN_MOTION).tubed, large.pose(0).radii[large.offsets[:-1]]
    assert radii[tubed].min() >= radii[~tubed].max()


def test_lines_past_their_budget_keep_every_other_sample_and_their_ends():
    curves = [np.linspace((0, 0, 0), (0, 0, 9), 6), np.linspace((0, 0, 9), (5, 0, 9), 5), [(0, 0, 9), (0, 5, 9)]]
    figure = Stage.of([Tree.from_curves([-1, 0, 0], curves)], "tree").figures[Role.A]
    mesh = figure.mesh(replace(IN_MOTION, triangles=0, lines_beyond=0, line_samples=10))
    lines = np.split(mesh.line_samples, mesh.line_offsets[1:-1])
    assert [line.tolist() for line in lines] == [[0, 2, 4, 5], [6, 8, 10], [11, 12]]


def test_a_line_becomes_a_tube_when_it_is_seen_close(canvas):
    rods = Tree.from_vectors([-1, 0, 0], [(0, 0, -400), (300, 0, 0), (-300, 0, 0)], radii=[9, 9, 0.2, 0.2, 0.2, 0.2])
    stage, lines = Stage.of([rods], "tree"), replace(AT_REST, triangles=0, lines_beyond=0)
    whole = stage.camera(VIEWPOINTS["anterior"].rotation)
    close = replace(whole, centre=(150, 0, -400) - stage.origins[0], half_extent=np.array([4, 3]))
    figure, layers = stage.figures[Role.A], [stage.layers[Role.A]]
    assert [figure.lines_seen_close(lines, 0, own, SIZE).tolist() for own in (whole, close)] == [[0], [1]]
    for detail, width in ((lines, 20), (replace(lines, close_ups=False), 1)):
        pixels = canvas.draw(layers, 0, close, SIZE, detail=detail, background="#000000", flat=False)
        assert pixels[:, 200, :3].any(axis=1).sum() == pytest.approx(width, rel=0.15)


def test_picking_takes_the_branch_in_front():
    vectors = [(0, 0, -10), (0, 20, 0), (0, -20, 0), (10, 0, 0), (10, 0, 0)]
    stage = Stage.of([Tree.from_vectors([-1, 0, 0, 1, 2], vectors, radii=[0.5] * 10)], "tree")
    layer = stage.layers[Role.A]
    for view, branch in (("anterior", 4), ("posterior", 3)):
        camera = stage.camera(VIEWPOINTS[view].rotation)
        x, y, _ = camera.project(layer.figure.pose(0).points[-2:].mean(axis=0), SIZE)
        assert strand_at([layer], 0, camera, SIZE, (x, y)) == (Role.A, branch)
        assert strand_at([layer], 0, camera, SIZE, (x, y - 60)) is None


def test_any_attribute_colours_both_trees_on_one_scale():
    shape = [-1, 0, 0], [(0, 4), (1, 1), (-1, 1)]
    a = Tree.from_vectors(*shape, attributes={"label": ["x", "", "y"], "flow": [0.5, np.nan, 2], "radius": [1, 2, 3]})
    b = Tree.from_vectors(*shape, attributes={"label": ["y", "z", "x"]}, point_attributes={"flow": [2.0] * 6})
    path = geodesic(a, b)
    stages = {name: Stage.of(path, name) for name in colourings([a, b])}
    assert list(stages)[-3:] == ["label", "flow", "attribute:radius"]
    for name in ("label", "flow"):
        of_a, of_b = (stages[name].layers[role].colours[0][::2].tolist() for role in (Role.A, Role.B))
        assert of_a[2] == of_b[0] != of_a[0]
        assert tuple(of_a[1]) == rgb(NEUTRAL)
    assert stages["flow"].legend.labels == ("0.5", "2")


def test_partners_share_their_subtree_colour():
    path = geodesic(space_filling_tree(201, 0), space_filling_tree(201, 1))
    stage = Stage.of(path, "subtree")
    of_a, of_b = (stage.layers[role].colours[0][::6] for role in (Role.A, Role.B))
    assert 4 <= len(np.unique(of_a, axis=0)) <= 8
    assert (of_a[path.matches[:, 0]] == of_b[path.matches[:, 1]]).all(axis=1).mean() > 0.97


@pytest.mark.parametrize("radii", [None, [1.0, 1.0]])
def test_the_morph_says_when_its_radii_are_nominal(radii):
    a, b = Tree.from_vectors([-1], [(0, 4)], radii=[1.0, 1.0]), Tree.from_vectors([-1], [(0, 5)], radii=radii)
    stage = Stage.of(geodesic(a, b), "tree")
    marks = view_marks(stage, [Role.MORPH], 0.5, stage.camera(), SIZE, DARK, key=True)
    assert any("nominal radii" in mark.text for mark in marks if isinstance(mark, Text)) == (radii is None)
