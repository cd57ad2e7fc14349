import numpy as np
import pytest

from treeviewer import TreeviewerError, attach, cut_link, prune
from treeviewer.formats.files import read, read_all, write
from treeviewer.formats.tables.columns import UnclearColumns
from treeviewer.formats.tables.trees import recognises
from treeviewer.study.opening import open_study

SHOOTS = "id,parent_id,kind,buds,opened,length_cm\n0,NA,long,NA,NaT,8\n1,0,NA,2,2004-08-01,4\n2,1,none,3,NaT,2\n"


def test_each_row_is_a_branch_with_its_columns(saved):
    tree = read(saved(SHOOTS, "a.csv"))
    assert tree.frame.laid_out and tree.parents.tolist() == [-1, 0, 1]
    assert tree.attributes["kind"].tolist() == ["long", "", "none"]
    assert tree.attributes["opened"].tolist() == ["", "2004-08-01", ""]
    np.testing.assert_equal(tree.attributes["buds"], [np.nan, 2, 3])
    assert tree.lengths.tolist() == tree.attributes["length_cm"].tolist() == [8, 4, 2]


def test_a_spreadsheets_error_is_missing_and_a_stray_word_is_named(saved):
    rows = "".join(f"{row},{row - 1},{row},{row}\n" for row in range(2, 6))
    tree = read(saved(f"id,parent,buds,leaves\n1,,#DIV/0!,ca. 3\n{rows}", "a.csv"))
    np.testing.assert_equal(tree.attributes["buds"], [np.nan, 2, 3, 4, 5])
    assert tree.repairs == ("Took leaves for text, since line 2 has 'ca. 3' among its numbers.",)


@pytest.mark.parametrize(
    "text",
    [
        "id,parent\n4,2\n3,1\n2,1\n1,\n",
        "parent;name\n;trunk\ntrunk;left\ntrunk;right\nleft;twig\n",
        "id,parent\n1,-1\n2,1\n3,1\n4,2\n\nCounted in May\n",
        "parent,child\na,b\na,c\nb,d\n",
        "from,to,buds\n0,1,5\n0,2,6\n1,3,7\n",
        "id,parent,age,angle,weight\n1,0,3,1.5,2.5\n2,1,2,0.5,1.5\n3,1,2,0.7,0.3\n4,2,1,0.1,0.2\n",
        "id,mother\n1,\n2,1\n3,1\n4,2\n",
    ],
)
def test_forms_of_one_tree(saved, text):
    (tree,) = read_all(saved(text, "a.csv").parent)
    assert sorted(np.bincount(tree.parents + 1, minlength=5)[1:]) == [0, 0, 1, 2] and tree.parents[1] == 0


def test_every_tree_of_a_forest_counts_however_small(saved):
    rows = [f"{row},{row - 1 or ''}" for row in range(1, 21)]
    study = open_study(saved("\n".join(["id,parent", *rows, "21,", "22,", "23,22"]), "a.csv"))
    assert [len(entry.tree) for entry in study.cohort] == [20, 2, 1]


@pytest.mark.parametrize("column", ["tree", "plant"])
def test_a_column_names_the_trees(saved, column):
    trees = read_all(saved(f"{column},id,parent\nx,1,\nx,2,1\ny,1,\ny,2,1\ny,3,1\n", "a.csv"))
    assert [(tree.name, len(tree)) for tree in trees] == [("a x", 2), ("a y", 3)]


def test_parents_that_come_late_in_a_long_file_are_found(saved):
    rows = [f"{row},{row // 2 or ''},{row % 3}" for row in range(9000, 0, -1)]
    assert recognises(saved("\n".join(["id,parent,age", *rows]), "a.csv"))


@pytest.mark.parametrize(
    "text",
    [
        "id,parent,group\n1,yes,a\n2,no,b\n3,no,a\n",
        "id,parent,age\n1,1,30\n2,1,41\n3,1,52\n",
        "id,parent,height\n1,0,170\n2,1,180\n3,0,165\n",
        "id,pid,group\n1,701,a\n2,701,b\n3,702,a\n",
        "id,pid,group\n1,1,a\n2,1,b\n3,2,a\n",
        "id,family,parent,strain\n1,f,,a\n2,f,1,b\n3,f,1,a\n",
        "id,parent,sex,age\n1,,f,60\n2,1,m,30\n3,2,f,5\n",
        "id,parent,cultivar\n1,Fuji,a\n2,Gala,b\n3,1,a\n",
        "id,from,to,group\n1,2001,2003,a\n2,2003,2005,b\n3,2002,2004,a\n",
        "id,mother,father,group\n1,,,a\n2,,,b\n3,1,2,a\n",
    ],
)
def test_a_table_of_subjects_is_no_tree(saved, text):
    for number in "123":
        saved(SHOOTS, f"{number}.csv")
    study = open_study(saved(text, "subjects.csv").parent)
    assert (len(study.entries), study.table.name) == (3, "subjects.csv")


def test_a_tree_is_no_table_of_subjects(saved):
    for number in "012":
        path = saved(SHOOTS, f"{number}.csv")
    assert open_study(path.parent).table is None


def test_columns_that_behave_like_coordinates_are_asked_about(saved):
    noise = np.random.default_rng(0).normal(size=(200, 2))

    def table(values):
        rows = (f"{row},{row - 1},{a},{b}" for row, (a, b) in enumerate(values))
        return saved("\n".join(["id,parent,rechts,oben", *rows]), "a.csv")

    assert read(table(noise)).frame.laid_out
    with pytest.raises(UnclearColumns):
        read(path := table(noise.cumsum(axis=0)))
    assert len(open_study(path, columns={"x": ""}).entries[0].tree) == 200


@pytest.mark.parametrize("headings", ["XX,YY", "east,north", "start_x,start_y"])
@pytest.mark.parametrize("count", [9, 90])
def test_coordinates_with_gaps_are_asked_about(saved, headings, count):
    rows = (f"{row},{row - 1}," + (f"{row}.5,{2 * row}.5" if row % 3 else ",") for row in range(count))
    with pytest.raises(UnclearColumns):
        read(saved("\n".join([f"id,parent,{headings}", *rows]), "a.csv"))


@pytest.mark.parametrize(
    ("text", "unused"),
    [
        ("from,to,XX,YY\n1,2,0.5,1.5\n2,3,0.7,2.5\n", "XX and YY"),
        ("id,parent,where\n1,,0 0 0\n2,1,0 1 2\n", "where"),
    ],
)
def test_a_layout_names_the_places_that_it_does_not_use(saved, text, unused):
    assert any(f"without using {unused} as" in repair for repair in read(saved(text, "a.csv")).repairs)


def test_swc_and_edits_keep_units_apart(saved):
    path = saved("id,parent,type\n1,,5\n2,1,6\n3,2,7\n4,2,8\n5,4,9\n6,5,3\n", "a.csv")
    tree = read(path)
    write(tree, path.with_suffix(".swc"))
    again = read(path.with_suffix(".swc"))
    assert (again.parents.tolist(), again.attributes["type"].tolist()) == ([-1, 0, 1, 1, 3, 4], [5, 6, 7, 8, 9, 3])
    assert [part.attributes["type"].tolist() for part in cut_link(tree, 3)] == [[5, 6, 7], [9, 3]]
    with pytest.raises(TreeviewerError, match="without coordinates"):
        attach(tree, again, 2)
    with pytest.raises(TreeviewerError, match="by generation"):
        prune(tree, shorter_than=2)


def test_a_unit_in_the_cells_is_named(saved):
    tree = read(saved("id,parent,length\n1,,31 cm\n2,1,2.5 cm\n", "a.csv"))
    assert tree.repairs == ("Took length for text, since line 2 has '31 cm'; put the unit in the heading.",)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("id,parent\n1,\n2,1\n3,9\n", "line 4 names the parent 9"),
        ("id,parent\n1,\n2,1\n2,1\n", "line 4 repeats the id 2"),
        ("id,parent\n1,\n2,3\n3,2\n", "run in a cycle"),
        ("id,parent\n1,\n,1\n", "line 3 has no id"),
        ("id,parent\n1,yes\n2,no\n", "does not join its rows"),
        ("id,parent\n1,\n2,1\n" + "".join(f"{row},\n" for row in range(3, 10_003)), "the limit is 10,000"),
    ],
    ids=range(6),
)
def test_a_fault_is_named(saved, cause, text, expected):
    assert expected in cause(saved(text, "a.csv"))


def test_real_mango_trees(data):
    trees = [entry.tree for entry in open_study(data / "plant/mango").cohort]
    counts = [np.bincount(tree.attributes["arch_dev_rep__nature"]).tolist() for tree in trees]
    assert counts == [[771, 489, 187], [801, 445, 207]]
