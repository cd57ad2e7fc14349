import json
from dataclasses import asdict

import numpy as np
import openpyxl
import pytest

from treeviewer.formats.matrix import write_matrix
from treeviewer.formats.table import stem_of
from treeviewer.model.errors import FileError, TreeviewerError
from treeviewer.model.subjects import SubjectTable
from treeviewer.study.subject_files import find_subjects, read_subjects
from treeviewer.study.subjects import attach


@pytest.fixture
def table(tmp_path):
    def read(text, names=()):
        (tmp_path / "subjects.csv").write_text(text, encoding="utf-8")
        return read_subjects(tmp_path / "subjects.csv", names)

    return read


@pytest.mark.parametrize(
    ("ids", "matches"),
    [
        (["BG001", "BG0014"], {"BG001.CNG": "BG001", "bg0014_ColorCoded": "BG0014", "BG00145": None}),
        (["01", "01_h"], {"01_h_AVmanual arteries": "01_h", "01_g_AVmanual veins (2)": "01"}),
        (["p01", "2"], {"p01/airway": "p01", "site/P01/airway": "p01", "airway_p01": "p01", "other (2)": None}),
        (["a.nii.gz", r"C:\scans\b.swc"], {"a": "a.nii.gz", "b": r"C:\scans\b.swc"}),
        (["576", "7.0"], {"0576": "576", "007": "7.0"}),
        (["1"], {"01": None, "001": None}),
        (["1", "2"], {"1": "1", "01": None, "p3_visit_2": None}),
        (["1", "2"], {"case_001": "1", "case_002": "2"}),
        (["1"], {"control_1": None, "patient_1": None}),
    ],
)
def test_an_id_matches_up_to_a_separator(ids, matches):
    found = attach(SubjectTable("t", ["id"], [[key] for key in ids], "id"), list(matches))
    assert {name: found.subjects[name].id if name in found.subjects else None for name in matches} == matches
    assert set(found.unmatched_rows) == set(ids) - set(matches.values())
    assert list(found.unmatched_trees) == [name for name, key in matches.items() if key is None]


def test_covariates_have_their_types(table):
    text = "Cohort of May\n\nAge;Scan;FEV1;Site;Diagnosis\n61;a1;2,5;007;COPD\n;;;;\n58;a2;NA;012;copd\n"
    subjects = attach(table(text, ["a1", "a2"]), ["a1", "a2"]).subjects
    assert repr(subjects["a1"].covariates) == repr({"Age": 61, "FEV1": 2.5, "Site": "007", "Diagnosis": "COPD"})
    assert (subjects["a2"].covariates["FEV1"], subjects["a2"].group) == (None, "COPD")


def test_numbers_survive_units_and_errors_and_a_word_among_them_is_named(table):
    found = attach(table("id,age,weight\n,years,kg\na,#DIV/0!,60\nb,50,about 70\nc,40,80\n"), ["a", "b", "c"])
    assert [subject.covariates["age"] for subject in found.subjects.values()] == [None, 50, 40]
    assert (found.spoiled, found.unmatched_rows) == (("weight ('about 70')",), ())


def test_trees_of_one_person_are_known(table):
    def persons(text, *names):
        return [subject.person for subject in attach(table(text, names), names).subjects.values()]

    assert persons("id,age\np1,3\np2,4\n", "p1_left", "p1_right", "p2_left") == ["p1", "p1", "p2"]
    assert persons("patient,scan\nA,s1\nA,s2\nB,s3\n", "s1", "s2", "s3") == ["A", "A", "B"]
    assert persons("id,patient\ns1,yes\ns2,yes\n", "s1", "s2") == ["s1", "s2"]


def test_rows_with_one_id_are_told_apart_by_visit_or_else_named(table):
    names = ["p1_v1", "p1_v2", "p2_v1", "p3"]
    found = attach(table("id,visit,age,sex\np1,1,50,F\np1,2,52,F\np2,1,60,M\np2,1,61,M\np3,1,7,F\np3,1,7,f\n"), names)
    assert [found.subjects[name].covariates["age"] for name in names] == [50, 52, None, 7]
    assert (found.subjects["p2_v1"].covariates["sex"], found.notes) == ("M", ["1 id has rows that disagree: p2."])


def test_a_table_is_json_and_its_roles_can_be_chosen(table):
    subjects = table("id,group,sex\na,x,F\nb,y,M\n").with_roles(group="SEX")
    assert SubjectTable(**json.loads(json.dumps(asdict(subjects)))) == subjects
    assert attach(subjects, ["b"]).subjects["b"].group == "M"
    with pytest.raises(TreeviewerError, match="no column 'age'"):
        subjects.with_roles(person="age")
    with pytest.raises(FileError, match="line 2 has more cells"):
        table("id,name,age\na,Smith, J,50\nb,Lee,40\nc,Wu,30\n")


def test_only_a_table_of_subjects_is_found(tmp_path):
    (trees := tmp_path / "trees").mkdir()
    names = ["001", "002", "003"]
    write_matrix(names, 1 - np.eye(3), "qed", trees / "distances.csv")
    (trees / "quality.csv").write_text("tree,branches,repairs\n001,3,0\n002,3,0\n003,5,1\n")
    (trees / "landmarks.csv").write_text("id,x,y,z\n1,0,0,1.5\n2,0,1,0\n3,1,0,0\n")
    (tmp_path / "orders.csv").write_text("rank,item\n1,pens\n2,ink\n3,paper\n")
    assert find_subjects([trees], trees.iterdir(), names) is None

    book = openpyxl.Workbook()
    for sheet, rows in (
        (book.active, [["by", "on"], ["A", "May"]]),
        (book.create_sheet(), [["ID", "age"], [1, 50], [3, 7]]),
    ):
        for row in rows:
            sheet.append(row)
    book.save(tmp_path / "people.xlsx")
    assert attach(find_subjects([trees], [], names), names).unmatched_trees == ("002",)


@pytest.mark.parametrize(
    ("folder", "group", "unmatched"),
    [("airway/mice", "strain", ()), ("vessel/brava/vtp", "sex", ()), ("vessel/brava/swc", "sex", ("Set8", "Set9"))],
)
def test_real_tables_are_found_and_attached(data, folder, group, unmatched):
    names = [stem_of(file) for file in (data / folder).iterdir() if file.stem != "subjects"]
    table = find_subjects([data / folder], [], names)
    found = attach(table, names)
    assert (table.group, found.unmatched_rows, found.unmatched_trees) == (group, unmatched, ())
    assert len({subject.person for subject in found.subjects.values()}) == len(names)
