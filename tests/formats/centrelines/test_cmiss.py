import pytest

from treeviewer.formats.files import read

POINTS = {10: (1, 0, 9), 20: (1, 0, 5), 30: (4, 0, 1), 40: (1, 0, 2)}
ELEMENTS = {1: (10, 20), 2: (20, 30), 3: (20, 40)}
LENGTHS = [4, 5, 3]


def ipnode(versions=1):
    text = " CMISS Version 2.1  ipnode File Version 2\n Heading:\n\n The number of nodes is [ 999]: 4\n"
    text += " The number of derivatives for coordinate 1 is [0]: 1\n"
    for number, point in POINTS.items():
        text += f"\n Node number [  7]: {number}\n"
        for axis, value in enumerate(point, 1):
            text += f" The number of versions for nj={axis} is [1]: {versions}\n"
            for version in range(versions):
                text += f" For version number {version + 1}:\n The Xj({axis}) coordinate is [ 0.5E+00]: {value}.0D+00\n"
                text += f" The derivative wrt direction 1 is [ 0.0E+00]: {version}\n"
    return text


def ipelem(elements=ELEMENTS):
    return f" The number of elements is [1]: {len(elements)}\n" + "".join(
        f"\n Element number [ 1]: {number}\n Enter the {len(nodes)} global numbers for basis 1: "
        f"{' '.join(map(str, nodes))}\n The version number for occurrence 1 of node 20, njj=1 is [ 1]: 2\n"
        for number, nodes in elements.items()
    )


def ipfiel(thing, values):
    return " Heading:\n" + "".join(
        f" {thing} number [ 1]: {number}\n"
        + "".join(f" The field variable value is [ 0.0D+00]: {value}\n" for value in versions)
        for number, versions in values.items()
    )


def exnode():
    """Each node is followed by a header, and has two versions with a derivative each."""
    header = " #Fields=2\n 1) bore radius, field, rectangular cartesian, #Components=1\n"
    header += "  1. Value index=1, #Derivatives=0\n 2) coordinates, coordinate, rectangular cartesian, #Components=3\n"
    header += "".join(f"  {axis}. Value index=2, #Derivatives=1 (d/ds1), #Versions=2\n" for axis in "xyz")
    return " Group name: tree\n" + "".join(
        f"{header} Node: {number}\n {40 / number}\n" + "".join(f" {value} 0.5 {value} 0.7\n" for value in point)
        for number, point in POINTS.items()
    )


def exelem(elements=ELEMENTS, dimension=1):
    return f" Group name: tree\n Shape. Dimension={dimension}\n #Nodes=2\n #Fields=0\n" + "".join(
        f" Element: {number} 0 0\n Nodes:\n {' '.join(map(str, nodes))}\n Scale factors:\n 1.0 1.0\n"
        for number, nodes in elements.items()
    )


def exfield(name="radius", numbers=ELEMENTS):
    header = f" Shape. Dimension=1\n #Fields=1\n 1){name}, field, rectangular cartesian, #Components=1\n"
    header += f"  {name}. l.Lagrange, no modify, grid based.\n  #xi1=1\n"
    return header + "".join(f" Element: {number} 0 0\n Values:\n {2 * number} {number}\n" for number in numbers)


@pytest.fixture
def mesh(saved):
    def save(name, elements=ELEMENTS):
        saved(ipelem(elements), f"{name}.ipelem")
        return saved(ipnode(), f"{name}.ipnode")

    return save


def test_answers_follow_the_colon(mesh):
    tree = read(mesh("a").with_suffix(".ipelem"))
    assert (tree.name, tree.lengths.tolist(), tree.root.tolist(), tree.repairs) == ("a", LENGTHS, [1, 0, 9], ())


def test_versions_and_derivatives_are_no_coordinates(saved):
    saved(ipelem(), "a.ipelem")
    saved(exelem(), "b.exelem")
    ip, ex = read(saved(ipnode(versions=2), "a.ipnode")), read(saved(exnode(), "b.exnode"))
    for tree in (ip, ex):
        assert tree.lengths.tolist() == LENGTHS
        assert tree.repairs == ("Left out the derivatives at nodes, so each element is straight.",)
    assert ex.radii[[0, 1, -1]].tolist() == [4, 2, 1]


def test_templates_and_labelled_values_of_ex_version_3(saved):
    text = "EX Version: 3\nRegion: /\n!#nodeset nodes\nDefine node template: n\nShape. Dimension=0\n#Fields=1\n"
    text += "1) coordinates, coordinate, rectangular cartesian, real, #Components=2\n"
    text += " x. #Values=3 (value(2),d/ds1)\n y. #Values=1 (value)\nDefine node template: unused\n#Fields=0\n"
    text += "Node template: n\nNode: 1\n 0 0 0\n 0\nNode: 2\n 3 3 0\n 4\nNode: 3\n 3 3 0\n 6\n"
    text += "Define element template: e\nShape. Dimension=1, line\n#Fields=0\nElement template: e\n"
    tree = read(saved(text + "Element: 1\n Nodes:\n 1 2 3\n", "a.exelem"))
    assert (tree.points.tolist(), tree.repairs) == ([[0, 0], [3, 4], [3, 6]], ())


@pytest.mark.parametrize(
    ("name", "text", "radii"),
    [
        ("a.ipfiel", ipfiel("Node", {10: [4], 20: [3, 2], 30: [2], 40: [1]}), [4, 3, 3, 2, 3, 1]),
        ("radius.ipfiel", ipfiel("Element", {3: [1], 2: [2], 1: [3]}), [3, 3, 2, 2, 1, 1]),
        ("result.exelem", exfield(), [2, 1, 4, 2, 6, 3]),
        ("result.exelem", exfield("diameter"), [1, 0.5, 2, 1, 3, 1.5]),
    ],
    ids=range(4),
)
def test_a_field_gives_radii_whichever_file_is_named(mesh, saved, name, text, radii):
    for file in (mesh("a"), saved(text, name)):
        tree = read(file)
        assert (tree.name, tree.radii.tolist()) == ("a", radii)
        assert name in tree.repairs[-1]


def test_other_fields_are_attributes(mesh, saved):
    saved(exfield("flow"), "ventilation.exelem")
    saved(ipfiel("Node", {number: [number] for number in POINTS}), "a_pressure.ipfiel")
    tree = read(mesh("a"))
    assert (tree.radii, tree.attributes["flow"].tolist()) == (None, [1.5, 3, 4.5])
    assert tree.point_attributes["pressure"][-1] == 40


def test_a_field_of_doubtful_owner_is_attached_to_none(mesh, saved, cause):
    one, two = mesh("s1"), mesh("s10")
    field = saved(exfield(), "radius.exelem")
    assert read(one).radii is None and read(two).radii is None
    assert "name it after its mesh" in cause(field)
    field.rename(field.with_name("s10_radius.exelem"))
    assert read(one).radii is None and read(two).radii is not None


def test_rival_and_misfit_fields_give_no_radii(mesh, saved):
    saved(exfield(), "before.exelem")
    saved(exfield(), "after.exelem")
    saved(exfield(numbers=[1, 2]), "a_radius.exelem")
    tree = read(mesh("a"))
    assert tree.radii is None
    assert "Left out a_radius.exelem" in " ".join(tree.repairs) and "Took no radii" in tree.repairs[-1]


def test_the_only_nodes_and_elements_pair_under_other_names(saved):
    saved(ipnode(), "nodes.ipnode")
    assert read(saved(exelem(), "elements.exelem")).lengths.tolist() == LENGTHS


@pytest.mark.parametrize(
    ("kind", "nodes", "elements", "words"),
    [
        ("ip", ipnode(), "", "joins them by elements"),
        ("ip", ipnode(), ipelem({1: (10, 20, 30, 40)}), "surface"),
        ("ex", exnode(), exelem({1: (10, 20, 30, 40)}, 2), "surface"),
        ("ip", ipnode(), ipelem({1: (10, 50)}), "node 50"),
        ("ip", ipnode(), ipelem()[:-120], "cut short"),
        ("ip", ipnode()[:-120], ipelem(), "node 40 has 2 coordinates"),
        ("ip", ipnode().replace("9.0D", "9,0D"), ipelem(), "line 18"),
        ("ex", exnode().replace("#Versions=2", ""), exelem(), "node 10 does not have"),
        ("ex", exnode()[:-9], exelem(), "node 40 does not have"),
        ("ex", exnode().replace("Node: 40", "Node: 30"), exelem(), "two nodes"),
        ("ex", exnode().replace("rectangular cartesian", "prolate spheroidal"), exelem(), "cartesian"),
    ],
    ids=range(11),
)
def test_faults_are_named(saved, cause, kind, nodes, elements, words):
    saved(elements, f"a.{kind}elem")
    assert words in cause(saved(nodes, f"a.{kind}node"))


def test_the_real_folder_has_two_trees(data, opened):
    trees = opened(data / "airway/cmiss")
    assert {name: len(tree) for name, tree in trees.items()} == {"airway_tree_FRC": 59, "small_tree": 119}
    assert trees["airway_tree_FRC"].radii is None
    assert trees["small_tree"].radii[[0, -1]].tolist() == [23.1, 0.66]
    assert [len(read(file)) for file in sorted((data / "airway/cmiss").iterdir())] == [59, 59, 119, 119, 119]
