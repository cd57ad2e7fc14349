import pytest

from treeviewer.formats.files import read

POINTS = [(1, 0, 9), (1, 0, 5), (4, 0, 1), (1, 0, 2)]
PAIRS = [(0, 1), (1, 2), (1, 3)]
XYZ = dict(zip("xyz", zip(*POINTS, strict=True), strict=True))


def graphml(nodes=XYZ, edges=None, pairs=PAIRS, default="undirected"):
    tables = {"node": nodes, "edge": edges or {}}

    def data(kind, row):
        cells = enumerate(values[row] for values in tables[kind].values())
        return "".join(f'<data key="{kind}{key}">{value}</data>' for key, value in cells if value is not None)

    return "\n".join(
        [
            '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">',
            *(
                f'<key id="{kind}{key}" for="{kind}" attr.name="{name}"/>'
                for kind, table in tables.items()
                for key, name in enumerate(table)
            ),
            f'<graph edgedefault="{default}">',
            *(f'<edge source="n{a}" target="n{b}">{data("edge", row)}</edge>' for row, (a, b) in enumerate(pairs)),
            *(f'<node id="n{row}">{data("node", row)}</node>' for row in range(4)),
            "</graph></graphml>",
        ]
    )


@pytest.fixture
def tree_of(saved):
    return lambda *args, **keywords: read(saved(graphml(*args, **keywords), "a.graphml"))


@pytest.mark.parametrize(
    "nodes",
    [
        *({form.format(axis): XYZ[axis.lower()] for axis in "ZYX"} for form in ("{}", "pos_{}", "{} coord", "v_{}")),
        {"pos": [str(point) for point in POINTS]},
        {"Position": ["[{}. {}. {}.]".format(*point) for point in POINTS]},
        {"coords": ["(np.float64({}), np.float64({}), np.float64({}))".format(*point) for point in POINTS]},
    ],
)
def test_positions_under_their_usual_names(tree_of, nodes):
    tree = tree_of(nodes, default="directed")
    assert ([tuple(end) for end in tree.ends], tree.repairs) == (POINTS[1:], ())


def test_radii_on_nodes_or_edges_but_not_colours(tree_of):
    assert tree_of({**XYZ, "Diameter": [8, 4, 2, 2]}).radii.tolist() == [4, 2, 2, 1, 2, 1]
    tree = tree_of(edges={"avgRadiusAvg": [3, 2, 1], "label": ["ICA", "MCA", None], "flow": [5, 3, 2]})
    assert tree.radii.tolist() == [3, 3, 2, 2, 1, 1]
    assert (tree.attributes["label"].tolist(), tree.attributes["flow"].tolist()) == (["ICA", "MCA", ""], [5, 3, 2])
    assert tree_of({**XYZ, **{channel: [200] * 4 for channel in "rgb"}}).radii is None


def test_defaults_and_two_keys_of_one_name(saved):
    text = graphml({"x": [1, 1, None, None], "X": [None, None, 4, 1], "y": [None] * 4, "z": XYZ["z"]})
    text = text.replace('"X"', '"x"').replace('"y"/>', '"y"><default>0</default></key>')
    assert sorted(read(saved(text, "a.graphml")).lengths) == [3, 4, 5]


@pytest.mark.parametrize("pairs", [[(2, 1), (1, 0), (1, 3)], [(1, 2), (0, 1), (3, 1)]])
def test_direction_marks_the_root_whether_it_leads_out_or_in(tree_of, pairs):
    nodes = {**XYZ, "radius": [9, 1, 1, 1]}
    assert tuple(tree_of(nodes, pairs=pairs, default="directed").root) == POINTS[2]
    assert tuple(tree_of(nodes, pairs=pairs).root) == POINTS[0]


def test_a_flag_marks_the_root(tree_of):
    assert tuple(tree_of({**XYZ, "is_root": ["False", None, "False", "True"]}, default="directed").root) == POINTS[3]


def test_polylines_in_either_direction_with_or_without_their_ends(tree_of):
    lines = ["[[1, 0, 5], [1, 1, 6], [1, 1, 8], [1, 0, 9]]", "4 0 5", None]
    tree = tree_of({**XYZ, "r": [4, 8, 1, 1]}, {"pts": lines}, default="directed")
    assert tree.curve(0).tolist() == [[1, 0, 9], [1, 1, 8], [1, 1, 6], [1, 0, 5]]
    assert (tree.lengths[1:].tolist(), tree.radii[4:7].tolist()) == ([7, 3], [8, 5, 1])
    tree = tree_of(edges={"pts": lines, "radii": ["[1, 2, 3, 4]", "5", None]}, default="directed")
    assert tree.radii[:7].tolist() == [4, 3, 2, 1, 5, 5, 5]


@pytest.mark.parametrize(("line", "words"), [("[[1 0 9] ... [1 0 5]]", "whole lists"), ("90 0 1 50 0 1", "far from")])
def test_unusable_polylines_are_left_out_openly(tree_of, line, words):
    tree = tree_of(edges={"pts": [line, None, None]}, default="directed")
    assert tree.lengths.tolist() == [4, 5, 3] and words in tree.repairs[0]


LAUGHS = '<!ENTITY e0 "ha">' + "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(12))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (graphml({"label": "abcd"}), "no coordinates, such as x, y and z or pos; they have only 'label'"),
        (graphml({**XYZ, "z": [1, None, 2, 3]}), "'n1' lacks"),
        (graphml({**XYZ, "z": [1, "1,5", 2, 3]}), "'1,5'"),
        (graphml({"pos": ["1 2 3", "1 2", "1 2 3", "1 2 3"]}), "'n1' has 2"),
        (graphml(pairs=[(0, 7)]), "'n7'"),
        (graphml().replace('id="n3"', 'id="n2"'), "two nodes"),
        (graphml()[:-30], "breaks off"),
        ("<svg/>", "not GraphML"),
        (f"<!DOCTYPE graphml [{LAUGHS}]>" + graphml({"x": ["&e12;"] * 4}), "entities"),
    ],
    ids=range(9),
)
def test_faults_are_named(saved, cause, text, words):
    assert words in cause(saved(text, "a.graphml"))


def test_nothing_outside_the_file_is_read(saved, cause):
    value, dtd = saved("5", "value.txt"), saved('<!ENTITY five "5">', "own.dtd")
    body = graphml({**XYZ, "z": [9, "&five;", 1, 2]})
    declared = f'<!DOCTYPE graphml [<!ENTITY five SYSTEM "{value.as_uri()}">]>'
    assert "entities" in cause(saved(declared + body, "a.graphml"))
    assert "lacks a coordinate" in cause(saved(f'<!DOCTYPE graphml SYSTEM "{dtd.as_uri()}">' + body, "a.graphml"))


@pytest.mark.parametrize(("form", "unit", "size"), [("{} (µm)", "µm", 1000), ("{}_cm", "cm", 0.1)])
def test_named_units_become_millimetres(tree_of, form, unit, size):
    nodes = {form.format(axis): [size * value for value in XYZ[axis]] for axis in "xyz"}
    lines = [None, f"{4 * size} 0 {5 * size}", None]
    tree = tree_of({**nodes, "radius": [2 * size] * 4}, {"pts": lines}, default="directed")
    assert (tree.lengths, tree.radii) == (pytest.approx([4, 7, 3]), pytest.approx([2] * 7))
    assert tree.repairs == (f"Converted {unit} to mm.",) and not tree.frame.unit_assumed
