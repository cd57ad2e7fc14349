import csv
import pickle
from dataclasses import replace

import numpy as np
import openpyxl
import pytest

from tests.trees import curved, random_tree
from treeviewer.formats.files import read, read_all, unsaved, write
from treeviewer.formats.matrix import write_matrix
from treeviewer.formats.tables.columns import UnclearColumns
from treeviewer.formats.tables.trees import recognises
from treeviewer.model.errors import FileError
from treeviewer.model.frame import Frame

NODES = "id,parent,x,y,z,radius\n1,-1,0,0,1,3\n2,1,0,10,1,2\n3,2,-5,15,2,1\n4,2,6,15,0,1\n"
BODY = NODES.split("\n", 1)[1]
ENDS = [[0, 10, 1], [-5, 15, 2], [6, 15, 0]]
SLICER = (
    "CellId,Radius,Length,StartPointPosition,EndPointPosition,Label\n"
    '0,1,9,5 -15 2,0 -10 1,left\n1,3,10,0 0 1,0 -10 1,trachea\n2,1,8,"0 -10 1",-6 -15 0,right\n'
)
FORKS = {
    "text ids": "Node,Parent ID,X,Y,Z\ntop,,0,0,1\ncarina,TOP,0,10,1\nL,carina,-5,15,2\nR,carina,6,15,0\n",
    "ids that are codes": "id,parent,x,y,z\n1,-,0,0,1\n1.1,1,0,10,1\n1.10,1.1,-5,15,2\n1.2,1.1,6,15,0\n",
    "root is its own parent": NODES.replace("1,-1", "1,1"),
    "numpy's heading": "# " + NODES.replace(",", " "),
    "no headings": "1,0,0,0,1,3,-1\n2,0,0,10,1,2,1\n3,0,-5,15,2,1,2\n4,0,6,15,0,1,2\n",
    "an unknown word for id": NODES.replace("id", "Knoten"),
    "an index column": "".join(f"{row - 1 if row else ''},{line}\n" for row, line in enumerate(NODES.split())),
    "a comment and a footer": NODES.replace("3,2,", "# left\n3,2,") + "Traced in May\n",
    "a row of units": "id,parent,x,y,z\n,,mm,mm,mm\n1,-1,0,0,1\n2,1,0,10,1\n3,2,-5,15,2\n4,2,6,15,0\n",
    "one cell for a point": 'id,parent,position\n1,,"(0, 0, 1)"\n2,1,0 10 1\n3,2,-5 15 2\n4,2,6 15 0\n',
    "edges with their ends": "from,to,x,y,z\n,a,0,0,1\na,b,0,10,1\nb,c,-5,15,2\nb,d,6,15,0\n",
    "ends": "x1,y1,z1,x2,y2,z2\n0,10,1,-5,15,2\n0,0,1,0,10,1\n0,10,1,6,15,0\n",
    "ends that nearly meet": "start,end\n0 0 1,0 10 1\n0 10.01 1,-5 15 2\n0.02 10 1,6 15 0\n",
    "ends and parents": "branch,parent,start,end\n7,,0 0 1,0 10 1\n8,7,0 10 1,-5 15 2\n9,7,0 10.1 1,6 15 0\n",
    "turned rows": "branch,parent,start,end\n7,,0 10 1,0 0 1\n8,7,-5 15 2,0 10 1\n9,7,0 10 1,6 15 0\n",
    "ends and nodes": "from,to,start,end\na,b,0 0 1,0 10 1\nb,c,0 10 1,-5 15 2\nb,d,0 10 1,6 15 0\n",
    "slicer": SLICER,
}


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, text in sheets.items():
        sheet = book.create_sheet(name)
        for row in csv.reader(text.splitlines()):
            sheet.append([float(cell) if cell.lstrip("-").isdigit() else cell for cell in row])
    book.save(path)
    return path


@pytest.mark.parametrize("form", FORKS)
def test_every_kind_of_table_gives_the_same_fork(saved, form):
    path = saved(FORKS[form], "a.csv")
    tree = read(path)
    assert (tree.parents.tolist(), tree.root.tolist(), tree.ends.tolist()) == ([-1, 0, 0], [0, 0, 1], ENDS)
    assert recognises(path)


@pytest.mark.parametrize(
    ("form", "said"),
    [
        ("no headings", "no headings"),
        ("a comment and a footer", "Left out 1 row"),
        ("ends that nearly meet", "Moved 2 ends by at most 0.02 mm"),
        ("turned rows", "Turned 2 branches"),
        ("slicer", "straight"),
    ],
)
def test_each_change_is_listed(saved, form, said):
    assert said in read(saved(FORKS[form], "a.csv")).repairs[0]


def test_a_wide_gap_is_bridged_and_no_point_moves(saved):
    tree = read(saved(FORKS["ends and parents"].replace("0 10.1 1", "3 12 1"), "a.csv"))
    assert tree.curve(2).tolist() == [[0, 10, 1], [3, 12, 1], [6, 15, 0]]
    assert tree.repairs[0].lines.tolist() == [[[0, 10, 1], [3, 12, 1]]]


def test_slicers_table_is_assumed_to_be_in_ras(saved):
    tree = read(saved(SLICER, "a.tsv"))
    assert (tree.frame.patient, tree.frame.patient_assumed) == (True, True)
    assert tree.attributes["Label"].tolist() == ["trachea", "left", "right"]
    told = read(saved(SLICER, "a.tsv"), space="LPS")
    assert (told.ends[0].tolist(), told.frame.patient, told.frame.patient_assumed) == ([0, -10, 1], True, False)


@pytest.mark.parametrize(
    ("headings", "scale", "radius", "unit", "assumed"),
    [
        ("x,y,z,diameter", 1, 1.5, "mm", True),
        ("x (cm),y (cm),z (cm),radius", 10, 30, "mm", False),
        ("x_mm,y_mm,z_mm,radius_um", 1, 0.003, "mm", False),
        ("X [µm],Y [µm],Z [µm],R [µm]", 0.001, 0.003, "mm", False),
        ("x,y,z,radius in cm", 10, 30, "mm", True),
        ("x_px,y_px,z_px,radius_px", 1, 3, "px", False),
        ("x_px,y_px,z_px,radius_mm", 1, None, "px", False),
    ],
)
def test_units_in_headings(saved, headings, scale, radius, unit, assumed):
    tree = read(saved(f"id,parent,{headings}\n{BODY}", "a.csv"))
    assert tree.ends == pytest.approx(scale * np.array(ENDS))
    assert (None if tree.radii is None else tree.radii[0]) == pytest.approx(radius)
    assert (tree.frame.unit, tree.frame.unit_assumed) == (unit, assumed)


def test_other_columns_become_attributes(saved):
    text = "id,parent,x,y,name,flow\n1,,0,0,,9\n2,1,0,1,,8.5\n3,2,0,9,stem,8\n4,3,1,9,007,5\n5,3,-1,9,,3\n"
    tree = read(saved(text, "a.csv"))
    assert tree.attributes["name"].tolist() == ["stem", "007", ""]
    assert tree.point_attributes["flow"].tolist() == [9, 8.5, 8, 8, 5, 8, 3]


def test_a_column_tells_trees_apart_unless_they_are_linked(saved):
    def named(*labels):
        lines = [f"{label},{line}" for label, line in zip(labels, BODY.split() * 2, strict=False)]
        trees = read_all(saved("\n".join(["subject,id,parent,x,y,z,radius", *lines]), "a.csv"))
        return [(tree.name, len(tree)) for tree in trees]

    assert named("p1", "p1", "p1", "p1", "p2", "", "", "") == [("a p1", 3), ("a p2", 3)]
    assert named("stem", "stem", "left", "right") == [("a", 3)]


def test_each_sheet_with_a_tree_is_read(tmp_path):
    path = workbook(tmp_path / "a.xlsx", notes="by,when\nA,May", left="Left lung\n\n" + NODES, right=FORKS["ends"])
    trees = read_all(path)
    assert [(tree.name, tree.ends.tolist()) for tree in trees] == [("a left", ENDS), ("a right", ENDS)]
    assert "'notes'" in trees[0].repairs[0] and recognises(path)
    with pytest.raises(FileError, match="in the sheet 'left', line 4 gives x as '#DIV/0!'"):
        read(workbook(tmp_path / "b.xlsx", left=NODES.replace("-5", "#DIV/0!")))


def test_nodes_and_edges_in_two_sheets_or_two_files(saved, tmp_path):
    nodes, edges = "id,x,y,z\na,0,0,1\nb,0,10,1\nc,-5,15,2\nd,6,15,0\n", "source,target,radius\na,b,3\nb,c,2\nb,d,1\n"
    assert not recognises(saved(nodes, "p1_nodes.csv"))
    for path in (saved(edges, "p1_edges.csv"), workbook(tmp_path / "a.xlsx", points=nodes, links=edges)):
        tree = read(path)
        assert (tree.ends.tolist(), tree.radii.tolist(), tree.repairs) == (ENDS, [3, 3, 2, 2, 1, 1], ())
        assert recognises(path)


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (NODES.replace("-5", "five"), "line 4 gives x as 'five'"),
        (NODES.replace("-5", ""), "line 4 has no number for x"),
        (NODES.replace("-5", '"1,234"'), "decimals or thousands"),
        (NODES.replace("-5", "-5,5"), "line 4 has more cells than the 6 headings"),
        (NODES.replace("-5", '"-5'), "line 4 has a stray quotation mark"),
        (NODES.replace("3,2,", "3,9,"), "line 4 names the parent 9"),
        (NODES.replace("3,2,", "2,2,"), "line 4 repeats the id 2 of line 3"),
        (NODES.replace("3,2,", ",2,"), "line 4 has no id"),
        (NODES.replace("2,1,0,10", "2,3,0,10"), "cycle"),
        (SLICER.replace("0 0 1", "0 0"), "line 3 does not give StartPointPosition as 3 numbers"),
        ("id,parent,x,y,z\n", "no rows"),
    ],
)
def test_a_damaged_tree_is_recognised_and_its_fault_named(saved, cause, content, expected):
    path = saved(content, "a.csv")
    assert expected in cause(path)
    assert recognises(path) is not False


def test_other_tables_are_not_taken_for_trees(saved, cause, tmp_path):
    landmarks = saved("label,x,y,z\ntop,0.5,1,2\ncarina,3,4,5\nleft,6,7,8\n", "marks.csv")
    assert "landmarks" in cause(landmarks)
    write_matrix(["a", "b", "c"], 1.5 - 1.5 * np.eye(3), "qed", tmp_path / "distances.csv")
    others = [
        "id,age,start,end\n1,30,2020-01-01,2021-01-01\n2,40,2020-02-02,2021-03-03\n",
        "id,visits,height,weight\n1,0,1.7,60.5\n2,1,1.8,70.5\n3,4,1.6,55.5\n4,3,1.9,90.5\n",
        "tree,branch,parent,length,end_x,end_y,end_z\na,0,-1,1.5,0,0,1.5\na,1,0,1.5,0,0,3\n",
        'Notes on the "first scans.\nThey were traced in May.\n',
    ]
    paths = [landmarks, tmp_path / "distances.csv", *(saved(text, f"{index}.txt") for index, text in enumerate(others))]
    assert [path.name for path in paths if recognises(path)] == []


@pytest.mark.parametrize(
    ("headings", "unclear"),
    [
        ("id,oben,x,y,z,radius", {"parent": "oben"}),
        ("id,parent,east,north,up,radius", {"x": "east", "y": "north", "z": "up"}),
        ("id,parent,x,y,depth,radius", {"z": "depth"}),
        ("id,parent,x,y,z,X", {"x": "x"}),
        ("A,B,C,E,F,G", {"id": "A", "parent": "B", "x": "C", "y": "E", "z": "F"}),
    ],
)
def test_unclear_columns_are_asked_about_with_a_guess(saved, headings, unclear):
    path = saved(f"{headings}\n{BODY}", "a.csv")
    with pytest.raises(UnclearColumns, match="--column ROLE=HEADING") as caught:
        read(path)
    question = pickle.loads(pickle.dumps(caught.value))
    assert (list(question.headings), question.preview[0]) == (headings.split(","), BODY.split()[0].split(","))
    assert unclear.items() <= question.guess.items() and set(unclear) <= set(question.roles)
    assert read(path, columns=unclear).ends.tolist() == read(path, columns=question.guess).ends.tolist() == ENDS
    assert recognises(path)


def test_an_answer_that_fits_no_column_is_not_ignored_silently(saved):
    assert "no column 'size'" in read(saved(NODES, "a.csv"), columns={"radius": "size"}).repairs[0]
    with pytest.raises(FileError, match="cannot have the role 'width'"):
        read(saved(NODES, "a.csv"), columns={"width": "radius"})


@pytest.mark.parametrize("seed", range(12))
def test_a_saved_tree_reads_back_the_same(tmp_path, seed):
    rng = np.random.default_rng(seed)
    tree = curved(random_tree(rng, 1 + seed, 2 + seed % 2), rng)
    size, points = len(tree), len(tree.points)
    texts = rng.choice(["=1+1", "'a", " b ", "007", "", 'c;"d",\ne', "肺", "NA"], size)
    attributes = {"name": texts, "x": rng.integers(-9, 9, size), "-a; b": rng.random(size) < 0.5}
    attributes |= {" ": np.full(size, np.nan), "flow (point)": np.ones(size)}
    tree = replace(
        tree,
        radii=rng.random(points) if seed % 3 else None,
        attributes=attributes,
        point_attributes={"flow": rng.normal(size=points), "name": rng.normal(size=(points, 3))},
        frame=Frame("px", False, seed % 2 == 1, "a; b", 1.5, seed % 4 == 1, seed % 5 == 0) if seed else Frame(),
        synthetic=seed % 2 == 0,
        interpolated=seed % 3 == 0,
    )
    write(tree, tmp_path / "tree.csv")
    back = read(tmp_path / "tree.csv")
    for field in ("parents", "offsets", "points", "radii", "frame", "synthetic", "interpolated", "repairs"):
        np.testing.assert_array_equal(getattr(back, field), getattr(tree, field), field)
    for ours, theirs in ((tree.attributes, back.attributes), (tree.point_attributes, back.point_attributes)):
        np.testing.assert_equal(dict(theirs), dict(ours))
        assert [values.dtype.kind for values in theirs.values()] == [values.dtype.kind for values in ours.values()]
    assert unsaved(tree, "a.csv") == [] and recognises(tmp_path / "tree.csv")
    with (tmp_path / "tree.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.reader(file))
    assert len(rows) == points + 1 and not any(cell.startswith(("=", "-a")) for row in rows for cell in row)


def test_every_mouse_keeps_each_segment(data):
    subjects = list(csv.DictReader((data / "airway/mice/subjects.csv").read_text().splitlines()))
    assert len(subjects) == 34
    for subject in subjects:
        path = data / f"airway/mice/{subject['subject']}_AirwayTreeTable.csv"
        (tree,) = read_all(path)
        rows = {int(row["label"]): row for row in csv.DictReader(path.read_text().splitlines())}
        own = [rows[label] for label in tree.attributes["id"]]
        assert len(tree) == int(subject["segments"])
        assert tree.attributes["name"].tolist() == [row["name"] for row in own]
        assert tree.radii[::2].tolist() == [float(row["radius"]) for row in own]
        assert np.allclose(tree.lengths, [float(row["length"]) for row in own], rtol=0, atol=1e-3)


def test_a_mouse_without_its_parents_is_joined_the_same_way(data, saved):
    path = data / "airway/mice/m01_AirwayTreeTable.csv"
    rows = [row[:1] + row[2:] for row in csv.reader(path.read_text().splitlines())]
    (tree,) = read_all(saved("\n".join(map(",".join, rows)), "a.csv"))
    assert np.array_equal(tree.parents, read(path).parents)


def test_a_network_table_made_from_a_real_network_gives_that_network(data, saved):
    network = read(data / "airway/slicer/airway_network.vtp")
    rng, radii = np.random.default_rng(0), network.branch_means(network.radii)
    lines = ["CellId,Radius,StartPointPosition,EndPointPosition"]
    for branch in rng.permutation(len(network)):
        ends = rng.permutation(network.curve(branch)[[0, -1]]) * [-1, -1, 1]
        lines.append(f"{branch},{radii[branch]}," + ",".join(" ".join(map("{:g}".format, end)) for end in ends))
    (tree,) = read_all(saved("\n".join(lines), "a.csv"))
    assert np.allclose(tree.ends, network.ends[tree.attributes["id"]], atol=0.01) and len(tree) == 39


def test_central_airways_open_and_their_landmarks_do_not(data, cause):
    trees = [read(path) for path in (data / "airway/central/trees").iterdir()]
    assert [(len(tree), tree.repairs, tree.ends[0].tolist()) for tree in trees] == [(7, (), [0, 0, 0])] * 37
    for path in (data / "airway/central/landmarks").iterdir():
        assert "landmarks" in cause(path) and not recognises(path)


def test_a_trachea_without_a_radius_is_still_the_root(saved):
    ends = [(0, 100, 0, 0, ""), (0, 0, -30, -30, 6), (0, 0, 40, -30, 5)]
    ends += [(x, -30, x + aside, -60, 2) for x in (-30, 40) for aside in (-15, 15)]
    rows = "".join(f"{x} 1 {z},{end_x} 1 {end_z},{radius}\n" for x, z, end_x, end_z, radius in ends)
    assert read(saved("StartPointPosition,EndPointPosition,Radius\n" + rows, "a.csv")).root.tolist() == [0, -1, 100]


@pytest.mark.parametrize("name", ["Total", "SUM:", "Mean"])
def test_a_row_of_totals_is_no_node_even_where_its_parent_is_an_id(saved, name):
    tree = read(saved(f"id,parent,x,y\n1,-1,0,0\n2,1,0,10\n3,2,-3,14\n4,2,3,14\n{name},4,0,38\n", "a.csv"))
    assert tree.lengths.tolist() == [10, 5, 5]
    assert tree.repairs == ("Left out 1 row with no part of a tree, starting at line 6.",)
