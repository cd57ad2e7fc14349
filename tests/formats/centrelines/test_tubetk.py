import numpy as np
import pytest

from treeviewer.formats import limits
from treeviewer.formats.files import read, read_all

STEM, SIDE = [(0, 0, 0, 2), (0, 0, 5, 2), (0, 0, 10, 1)], [(0, 1, 5, 1), (0, 6, 7, 0.5)]


def item(kind, **keys):
    return "".join(f"{key} = {value}\n" for key, value in {"ObjectType": kind, "NDims": 3, **keys}.items()).encode()


def tube(number, rows, columns="x y z r", binary=False, **keys):
    text = "".join(" ".join(map(str, row)) + " \n" for row in rows).encode()
    header = item("Tube", ID=number, **keys, BinaryData=binary, PointDim=columns, NPoints=len(rows), Points="")
    return header + (np.array(rows, "<f4").tobytes() + b"\0\0\0\0\n" if binary else text)


def scene(*objects):
    return item("Scene", NObjects=len(objects)) + b"".join(objects)


def nested(binary=False):
    turned = {"TransformMatrix": "0 -2 0 2 0 0 0 0 2", "Offset": "10 20 30", "CenterOfRotation": "3 4 5"}
    return scene(
        item("Group", ID=0, **turned, ElementSpacing="7 7 7", EndGroup=""),
        tube(2, [(-1, *row) for row in SIDE], "id x y z r", binary, ParentID=1, ParentPoint=1, Offset="1 0 0"),
        tube(1, STEM, binary=binary, ParentID=0),
    )


@pytest.mark.parametrize("binary", [False, True])
def test_tubes_lie_where_itk_places_them(saved, binary):
    """The positions are those that ITK 5.4 gives to objects nested in this way."""
    tree = read(saved(nested(binary), "a.tre"))
    curves = {len(tree.curve(branch)): tree.curve(branch).tolist() for branch in range(3)}
    assert (tree.root.tolist(), curves[3]) == ([10, 20, 30], [[10, 20, 40], [8, 22, 40], [-2, 22, 44]])
    assert (tree.radii[0], sorted(tree.attributes["tube"]), tree.repairs) == (pytest.approx(4), [1, 1, 2], ())


def test_spacing_scales_points_and_radii_and_lps_is_assumed(saved):
    file = saved(scene(tube(1, [(2, 4, 5, 2), (2, 4, 10, 4)], ElementSpacing="0.5 0.25 0.8", Root=True)), "a.tre")
    tree, named = read(file), read(file, space="RAS")
    assert (tree.points.tolist(), tree.radii.tolist()) == ([[1, 1, 4], [1, 1, 8]], [1, 2])
    assert tree.frame.patient and tree.frame.patient_assumed
    assert (named.root.tolist(), named.frame.patient_assumed) == ([-1, -1, 4], False)


def test_a_flat_tube_is_2d(saved):
    tree = read(saved(tube(1, [(0, 0, 1), (3, 4, 1)], "x y r", NDims=2, Offset="1 1"), "a.tre"))
    assert (tree.points.tolist(), tree.frame.patient) == ([[1, 1], [4, 5]], False)


@pytest.mark.parametrize(
    ("rows", "keys", "length", "words"),
    [
        ([(0, 0, 5, 1), (0, 6, 5, 1)], {"ParentPoint": 1}, 16, ""),
        ([(0, 6, 5, 1), (0, 1, 5, 1)], {}, 16, "no usable ParentPoint"),
        ([(0, 5, 5, 1), (0, 6, 5, 1)], {"ParentPoint": 1}, 16, "across a gap"),
    ],
)
def test_a_child_leaves_its_parent(saved, rows, keys, length, words):
    tree = read(saved(scene(tube(1, STEM), tube(2, rows, ParentID=1, **keys)), "a.tre"))
    assert (len(tree), tree.lengths.sum(), len(tree.repairs)) == (3, length, bool(words))
    assert words in "".join(tree.repairs) and (tree.steps > 0).sum() == len(tree.points) - 3


def test_tubes_without_parents_are_left_to_the_repair_step(saved):
    far = [(50, 0, 0, 1), (50, 0, 3, 1)]
    trees = read_all(saved(scene(tube(1, STEM), tube(2, SIDE), tube(3, far), item("Ellipse")), "a.tre"))
    assert [len(tree) for tree in trees] == [3, 1]
    assert "Left out 1 ellipse object." in trees[0].repairs


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"some words", "nor a Newick"),
        (nested()[:-9], "NPoints"),
        (nested(binary=True)[:-20], "NPoints"),
        (nested().rpartition(b"ObjectType")[0], "2 of 3 objects"),
        (scene(item("Group")), "no tube"),
        (scene(tube(1, STEM, ParentID=2), tube(2, SIDE, ParentID=1)), "cycle"),
        (tube(1, STEM, "x y q r"), "lacks z"),
        (tube(1, STEM, Offset="1 2"), "Offset"),
        (tube(1, STEM).replace(b"NPoints = 3", b"NPoints = %d" % (limits.MAX_POINTS + 1)), "limit"),
    ],
    ids=range(9),
)
def test_faults_are_named(saved, cause, content, words):
    assert words in cause(saved(content, "a.tre"))
