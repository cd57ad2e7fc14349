from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

import treeviewer
from tests.view_marks import view_marks
from treeviewer.engine.synthetic.airway import airway
from treeviewer.model.bronchi import CENTRAL, SEGMENTS
from treeviewer.render.anatomy import doubted_stems, named_exhibit
from treeviewer.render.anatomy_colours import LOBE_COLOURS
from treeviewer.render.colouring import Classes
from treeviewer.render.label_places import placed_labels
from treeviewer.render.labels import drawn_labels
from treeviewer.render.marks import Box, Text
from treeviewer.render.stage import Role, Stage
from treeviewer.render.theme import DARK, rgb

SIZE = 640, 640
# Linear RGB as people without L or M cones see it (Viénot, Brettel and Mollon 1999).


@pytest.fixture(scope="module")
def tree():
    return airway(3)


def staged(tree):
    exhibit = named_exhibit(treeviewer.names_of(tree))
    return Stage.of(exhibit, exhibit.first_colouring)


def texts(stage):
    marks = view_marks(stage, [Role.A], 0, stage.camera(), SIZE, DARK, key=True)
    return {mark.text: mark for mark in reversed(marks) if isinstance(mark, Text)}


def test_labels_never_overlap_as_the_camera_turns(tree):
    stage = staged(tree)
    placed = ()
    for turn in np.linspace(0, 3, 12):
        placed = placed_labels(stage, stage.camera().turned(turn, turn / 3), SIZE, [Box(0, 0, 200, 60, "")], placed)
        marks = list(drawn_labels(placed, DARK))
        assert {mark.text for mark in marks if isinstance(mark, Text)} >= {*CENTRAL, *SEGMENTS}
        plates = [mark for mark in marks if isinstance(mark, Box) and mark.colour == DARK.panel]
        for a, b in combinations([*plates, Box(0, 0, 200, 60, "")], 2):
            assert a.x + a.width <= b.x or b.x + b.width <= a.x or a.y + a.height <= b.y or b.y + b.height <= a.y


def test_labels_have_their_lobes_colours_only_where_the_tree_has(tree):
    def stripes(stage):
        marks = drawn_labels(placed_labels(stage, stage.camera(), SIZE, []), DARK)
        return {mark.colour for mark in marks if isinstance(mark, Box)} & {*LOBE_COLOURS.values()}

    stage = staged(tree)
    assert stripes(stage.coloured("Lobe")) and not stripes(stage.coloured("radius"))


def test_a_small_view_keeps_the_label_of_a_notable_branch(tree):
    def shown(**how):
        exhibit = named_exhibit(named, {"Flagged": Classes(flagged.astype(int), ["no", "yes"], **how)})
        stage = Stage.of(exhibit, "Flagged")
        return {own.text for own in placed_labels(stage, stage.camera(), (300, 260), [])}

    named = treeviewer.names_of(tree)
    last = named_exhibit(named).labels[-1]
    flagged = np.arange(len(named.tree)) == last.branch
    assert last.text in shown(notable=(1,)) - shown()


def test_a_small_view_is_not_buried_under_labels(tree):
    stage = staged(tree)
    shown = {own.text for own in placed_labels(stage, stage.camera(), (300, 260), [])}
    assert set(CENTRAL) <= shown and len(shown) < 15


def test_a_small_further_stem_is_labelled_once_it_is_corrected_and_a_doubtful_one_is_told(tree):
    named = treeviewer.names_of(tree)
    twig = int(np.flatnonzero(named.tree.is_tip & (named.naming.segments == "RB9"))[0])
    named = treeviewer.names_of(treeviewer.rename_branch(tree, int(named.to_stored[twig]), "RB8"))
    assert (twig, "RB8") in {(label.branch, label.text) for label in named_exhibit(named).labels}
    assert not doubted_stems(named)
    named.naming.confidence[twig] = 0.4
    assert doubted_stems(named) == ["RB8"]


def test_a_tree_in_any_pose_is_seen_upright_from_the_front(tree):
    seen = texts(staged(replace(tree, points=Rotation.from_rotvec([1, 2, 0.5]).apply(tree.points.copy()))))
    assert seen["Trachea"].y < seen["RB10"].y and seen["RB4"].x < seen["Trachea"].x < seen["LB5"].x
    assert seen["R"].x < seen["L"].x and seen["S"].y < seen["I"].y


def test_a_header_that_swaps_the_sides_is_contradicted_in_every_view(tree):
    swapped = treeviewer.swap_space(tree)
    for stage in (staged(swapped), Stage.of([swapped], "generation").examined()):
        assert "disagree on left and right" in " ".join(reversed(texts(stage)))
    assert texts(stage)["L"].x < texts(stage)["R"].x  # the header's front is its back
    assert "disagree" not in " ".join(texts(staged(tree)))


def test_an_uncertain_name_looks_so(tree):
    confidence = np.where(tree.attributes["segment"] == "LB9", 0.4, 0.9)
    seen = texts(staged(replace(tree, attributes={**tree.attributes, "confidence": confidence})))
    assert (seen["LB9?"].colour, seen["LB10"].colour) == (DARK.warning, DARK.text)


def test_an_airway_without_names_can_be_coloured_by_lobe_and_other_trees_cannot(tree):
    stage = Stage.of([replace(tree, attributes={"segment": np.arange(len(tree))})], "lobe")
    lingula = tree.attributes["segment"][tree.point_branches] == "LB5"
    assert (stage.layers[Role.A].colours[0][lingula] == rgb(LOBE_COLOURS["LUL"])).all()
    assert {"segment", "attribute:segment"} <= set(stage.colourings)
    with pytest.raises(treeviewer.TreeviewerError, match="cannot be coloured"):
        Stage.of([treeviewer.Tree.from_vectors([-1, 0, 0], np.eye(3))], "lobe")
