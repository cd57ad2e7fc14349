import pytest

from treeviewer.formats.files import read

NODES = "# a fork\n4 3 1 1\n1 0 0 9 2 1\n2 0 0 5 1.5 0\n\n3 3 0 1 1 1 # left\n4 0 0 9 0.5 1\n"
EDGES = "3 0\n1 1 2\n2 2 3\n3 2 4\n"


@pytest.mark.parametrize("named", ["a.node", "a.EDGE", "."])
def test_either_file_finds_the_other_and_equal_coordinates_stay_apart(saved, tmp_path, named):
    saved(NODES, "a.node")
    saved(EDGES.replace("\n", "\r\n").encode("utf-16"), "a.EDGE")
    tree = read(tmp_path / named)
    assert (tree.name, tree.lengths.tolist(), tree.repairs) == ("a", [4, 5, 4], ())
    assert (tree.radii.tolist(), dict(tree.point_attributes)) == ([2, 1.5, 1.5, 1, 1.5, 0.5], {})


def test_the_radii_of_edges_replace_a_placeholder_at_the_nodes(saved):
    saved("4 2 1 0\n0 0 9 .05\n1 0 5 .05\n2 3 1 .05\n3 -3 1 .05", "a.node")
    tree = read(saved("3 1\n0 0 1 2.0\n1 1 2 0.2\n2 1 3 1.0", "a.edge"))
    assert (tree.dimension, tree.radii.tolist()) == (2, [2, 2, 0.2, 0.2, 1, 1])
    assert "edges" in tree.repairs[0]


def test_boundary_markers_are_no_radii(saved):
    saved("3 3 0 1\n0 0 0 1 1\n1 0 0 2 0\n2 0 0 3 1", "a.node")
    assert read(saved("2 1\n0 0 1 1\n1 1 2 1", "a.edge")).radii is None


@pytest.mark.parametrize(
    ("nodes", "edges", "words"),
    [
        (NODES, "", "a.edge is missing"),
        (NODES, EDGES[:-6], "declares 3 edges, and it holds 2"),
        (NODES, EDGES.replace("2 4", "2 5"), "node 5"),
        (NODES, EDGES.replace("2 4", "2 3.5"), "3.5"),
        (NODES.replace("\n4 0", "\n3 0"), EDGES, "two nodes have the number 3"),
        (NODES.replace("1.5", "1,5"), EDGES, "'1,5'"),
        (NODES[:-7], EDGES, "line 7"),
        ("4 3 0 0\tBIN\n\0\0", EDGES, "binary"),
    ],
    ids=range(8),
)
def test_faults_are_named(saved, cause, nodes, edges, words):
    saved(edges, "a.edge")
    assert words in cause(saved(nodes, "a.node"))


def test_the_real_pair(data):
    tree = read(data / "airway/chaste/top_of_tree.edge")
    assert (len(tree), tree.root[2], tree.radii[0], tree.repairs) == (29, -28, 8.8, ())
