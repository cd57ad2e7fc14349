import numpy as np
import openpyxl
import pytest

from treeviewer.cli.saving import check_table_name
from treeviewer.formats.files import read, read_all
from treeviewer.formats.plants import drawing
from treeviewer.model.errors import FileError
from treeviewer.study.subject_files import table_about

HEADER = """CODE:\tFORM-A
CLASSES:
SYMBOL\tSCALE\tDECOMPOSITION\tINDEXATION\tDEFINITION
$\t0\tFREE\tFREE\tIMPLICIT
P\t1\tFREE\tFREE\tEXPLICIT
U\t2\tFREE\tFREE\tEXPLICIT
E\t3\tFREE\tFREE\tEXPLICIT
DESCRIPTION:
LEFT\tRIGHT\tRELTYPE\tMAX
U\tU\t+\t?
FEATURES:
NAME\tTYPE
Alias\tSTRING
Date\tDD/MM/YY
Length\tREAL
buds\tINT
MTG:
ENTITY-CODE\t\t\tAlias\tDate\tLength\tbuds
"""
FIRST_LINE = HEADER.count("\n") + 1


def mtg(*lines, form="A"):
    """Bars stand for tabs."""
    return HEADER.replace("FORM-A", f"FORM-{form}") + "\n".join(lines).replace("|", "\t") + "\n"


def paths(tree):
    """Each unit's name from the foot of its plant."""
    names = []
    links = tree.attributes.get("link", ["successor"] * len(tree))
    for unit, parent in enumerate(tree.parents):
        sign = "+" if links[unit] == "lateral" else "<"
        names.append((names[parent] + sign if parent >= 0 else "") + tree.attributes["label"][unit])
    return sorted(names)


SPELLINGS = {
    "whole names": ["/P1/U1<U2+U5<U6", "/P1/U1<U2+U7", "/P1/U1<U2", "/P1/U1<U2<U3"],
    "shifted": ["/P1/U1<U2", "|+U5", "||<U6", "|+U7", "|<U3"],
    "carets": ["/P1", "^/U1", "^<U2", "|+U5", "|^<U6", "|+U7", "^<U3"],
    "ranges": ["/P1/U1<<U2", "|+U5<<U6", "|+U7", "^<U3"],
    "aliases": ["/P1/U1<U2|||fork", "(fork)+U5<U6", "(fork)+U7", "(fork)<U3"],
    "comments": ["# a\tb", "/P1/U1<U2 # stem", "(# gone", "|+U9 #)", "| +U5<U6|# bent", "", "|+U7", "^<U3"],
}
PLANT = ["U1", "U1<U2", "U1<U2+U5", "U1<U2+U5<U6", "U1<U2+U7", "U1<U2<U3"]


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_each_way_to_write_a_plant_gives_the_same(saved, spelling):
    assert paths(read(saved(mtg(*SPELLINGS[spelling]), "a.mtg"))) == PLANT


@pytest.mark.parametrize(
    ("name", "change"),
    [
        ("a.txt", str.encode),
        ("a.txt", lambda text: text.replace("\n", "\r\n").encode("utf-16")),
        ("a.csv", lambda text: text.replace("\t", ";").encode("utf-8-sig")),
        ("a.MTG", lambda text: text.replace("\n", "\t\t\r").replace("CODE:", "CODE :").encode()),
    ],
)
def test_it_opens_however_it_was_saved_and_from_a_folder(saved, name, change):
    assert paths(read(saved(change(mtg(*SPELLINGS["carets"])), name).parent)) == PLANT


@pytest.mark.parametrize("second", ["^<U2", "^/U2"])
def test_form_b_may_list_a_stem_from_the_top(saved, second):
    lines = "/P1", "^/U3", second, "|+U5<U6", "|+U7", "^<U1"
    assert paths(read(saved(mtg(*lines, form="B"), "a.mtg"))) == PLANT


def test_features_go_to_the_last_entity_or_to_all_of_a_dotted_range(saved):
    tree = read(saved(mtg("/P1/U1++U3|||||2,5|4", "^<U4<.<U6||||||7"), "a.mtg"))
    assert paths(tree)[-1] == "U1+U2+U3<U4<U5<U6"
    np.testing.assert_equal(tree.attributes["buds"], [np.nan, np.nan, 4, 7, 7, 7])
    assert tree.attributes["Length"][2] == 2.5


def test_the_last_date_counts(saved):
    tree = read(saved(mtg("/P1/U1||||01/05/20|3|1", "*||||01/06/20|8", "^<U2||||01/06/20|2|0"), "a.mtg"))
    assert (tree.attributes["Date"][0], tree.attributes["buds"][0], tree.lengths.tolist()) == ("01/06/20", 1, [8, 2])
    assert "several dates" in " ".join(tree.repairs)


def test_the_finest_scale_inherits_and_another_can_be_chosen(saved):
    lines = "/P1/U1|||||9|5", "^/E1<<E2|||||4", "|+U2|||||6", "|^/E1", "^<E3<U3||||||7", "^/E1"
    fine = read(path := saved(mtg(*lines), "a.mtg"))
    assert (fine.parents.tolist(), fine.attributes["buds"].tolist()) == ([-1, 0, 1, 1, 3], [5, 5, 6, 5, 7])
    assert (fine.attributes["link"] == "lateral").tolist() == [False, False, True, False, False]
    assert (fine.attributes["Length"][1], fine.attributes["Length (scale 2)"][1]) == (4, 9)
    assert paths(read(path, mtg_scale=2)) == ["U1", "U1+U2", "U1<U3"]


def test_a_scale_that_only_marks_places_is_not_the_default(saved):
    path = saved(mtg("/P1/U1", "|/E2+U5", "|/E7+U6", "^<U2", "|/E4+U7"), "a.mtg")
    assert paths(read(path)) == ["U1", "U1+U5", "U1+U6", "U1<U2", "U1<U2+U7"]
    marks = read(path, mtg_scale=3)
    assert marks.parents.tolist() == [-1, 0, 1] and "does not say what bears 2 units" in " ".join(marks.repairs)


def test_laterals_may_share_a_label_and_plants_keep_theirs(saved):
    trees = read_all(saved(mtg("/P4/U1", "|+U1", "|+U1", "/P9/U1"), "a.mtg"))
    assert [(tree.name, len(tree)) for tree in trees] == [("a P4", 3), ("a P9", 1)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("words\n", "no line 'CODE: FORM-A'"),
        ("CODE:\tFORM-A\nMTG:\nTOPO\n/P1\n", "declares no classes"),
        (HEADER, "no entities"),
        (mtg("/P1").replace("U\t2", "U\ttwo"), "line 6 gives the class 'U' no scale"),
        (mtg("/P1").replace("ENTITY-CODE\t\t\tAlias\tDate\tLength\tbuds", ""), "should name the columns"),
        (mtg("/P1/X1"), f"line {FIRST_LINE} uses the class 'X'"),
        (mtg("/P1/E1"), "from P1 at scale 1 to E1 at scale 3"),
        (mtg("/P1+U1"), "to U1 at scale 2 by +"),
        (mtg("/P1/U1?U2"), "'?U2' where"),
        (mtg("/P1/U<<U4"), "without an index"),
        (mtg("/P1/U1<<U99999999999"), "more than 1,000,000 units"),
        (mtg("*"), "no entity above"),
        (mtg("/P1", "(stem)/U1"), f"line {FIRST_LINE + 1} uses the alias 'stem'"),
        (mtg("/P1/U1|||||long"), f"line {FIRST_LINE} gives Length as 'long'"),
        (mtg("/P1/U1|+U2"), "in a column that no feature heads"),
        (mtg("/P1/U1", "|||+U2"), "starts under the feature 'Alias'"),
    ],
    ids=lambda value: "" if "\n" in value else value,
)
def test_a_fault_is_named(saved, cause, text, expected):
    assert expected in cause(saved(text, "a.mtg"))


def test_many_ranges_together_meet_the_limit(saved, cause, monkeypatch):
    monkeypatch.setattr(drawing, "MAX_BRANCHES", 10)
    assert "more than 10 units" in cause(saved(mtg("/P1/U1<<U8", "|+U1<<U8"), "a.mtg"))


def test_real_files(data):
    fuji = read_all(data / "plant/mtg/mtg_fuji_42_47.txt")
    assert np.bincount(np.concatenate([tree.attributes["Type"] for tree in fuji])).tolist() == [1301, 764, 2916, 1528]
    assert (len(fuji), sum(tree.attributes["Censored"].sum() for tree in fuji)) == (2, 3717)
    for path in (data / "plant/mtg").glob("*.mtg"):
        (tree,) = read_all(path)
        assert tree.frame.laid_out and "does not say" not in " ".join(tree.repairs)


def test_spaces_for_tabs_and_workbooks_are_refused_with_the_remedy(saved, cause, tmp_path):
    lines = ["CODE: FORM-A", "CLASSES:", "P 1", "U 2", "MTG:", "TOPO", "/P1/U1", "    +U2", "^<U3"]
    assert "line 8 is set out with spaces" in cause(saved("\n".join(lines), "a.mtg"))
    book = openpyxl.Workbook()
    for line in lines:
        book.active.append(line.split())
    book.save(tmp_path / "a.xlsx")
    assert "save the sheet as text" in cause(tmp_path / "a.xlsx")


def test_an_mtg_as_text_is_never_replaced_by_a_result(saved):
    with pytest.raises(FileError, match="it holds a tree"):
        check_table_name(saved("CODE:\tFORM-A\nCLASSES:\nP\t1\nU\t2\nMTG:\nTOPO\n/P1/U1\n", "a.txt"))


def test_an_mtg_as_text_is_no_table_of_its_own_subjects(data):
    assert table_about(data / "plant/mtg/mtg_fuji_42_47.txt", ["mtg_fuji_42_47 N0", "mtg_fuji_42_47 N1"]) is None
