import pickle
import re
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from matplotlib.text import Text

import treeviewer
from tests.people import person
from tests.render.sheet_checks import fonts_are_truetype
from tests.study.anatomy.test_route import straight_airway
from treeviewer import Tree
from treeviewer.cli import report as report_command
from treeviewer.cli.commands import run
from treeviewer.model.notice import RESEARCH_ONLY
from treeviewer.render import report_layout, report_views
from treeviewer.render.fonts import legible
from treeviewer.render.plots.paper import paper_style
from treeviewer.render.report_layout import report_pages
from treeviewer.render.report_page import BODY, HEIGHT, MARGIN, WIDTH
from treeviewer.render.report_sections import sections
from treeviewer.render.report_tables import report_tables
from treeviewer.render.typesetting import cut, width_of, wrapped
from treeviewer.study.anatomy.report import report_of

ODD = '$x^2$ <b>O\'Neil</b> "Ж" '


@pytest.fixture(autouse=True)
def coarse_pictures(monkeypatch):
    monkeypatch.setattr(report_views, "_DOTS_A_POINT", 1)


def words_of(report):
    """Of both pages, once it is sure that all lie within the margins, and that no two lines meet."""
    with paper_style():
        pages = report_pages(report)
        for page in pages:
            boxes = [text.get_window_extent() for text in page.figure.texts if text.get_text()]
            corners = np.array([box.extents for box in boxes + [axes.get_tightbbox() for axes in page.figure.axes]])
            assert (corners[:, :2] > (MARGIN - 4, 25)).all() and (corners[:, 2:] < (WIDTH - 34, HEIGHT - 35)).all()
            assert not [
                pair for pair in combinations([box.padded(-2.2) for box in boxes], 2) if pair[0].overlaps(pair[1])
            ]
    assert len(pages) == 2
    return [" ".join(text.get_text() for text in page.figure.findobj(Text)) for page in pages]


def test_a_crowded_report_keeps_to_its_pages_and_leads_with_the_side():
    demo = treeviewer.demo_subjects()[0].grow()
    turned = replace(demo, points=demo.points * (-1, -1, 1), name=ODD + "long " * 2000)
    report = report_of(turned, earlier=replace(demo, radii=demo.radii * 1.6))
    first, second = words_of(report)
    assert report.remarks[0].topic == "Sides" and first.index("Header and anatomy disagree") < first.index(
        "Named bronchi"
    )
    assert ODD in first and "Synthetic data" in first and "Synthetic data" in second
    assert (first + second).count(RESEARCH_ONLY) == 1 and "Follow-up" in second and "RB10" in first


def test_a_reference_gives_its_size_the_flags_by_chance_and_the_most_similar(data):
    study = treeviewer.open_study(*sorted((data / "airway/central/trees").iterdir())[:9])
    report = report_of(study.trees[0], reference=study)
    first = " ".join([*(own.text for own in report.remarks), report_tables(report)[2]])
    second = " ".join(text for part in sections(report) for text in part.text)
    assert "against 8 others" in first and "chance would give" in first and "%ile" in first
    assert "Most similar" in second
    refused = report_of(study.trees[0], reference=study.trees[:2]).remarks
    assert [own.text[:13] for own in refused if own.topic == "Reference"] == ["Not compared."]


def test_a_tree_that_is_no_airway_gets_no_bronchi():
    flat = Tree.from_vectors([-1, 0, 0], [(0, 9), (4, 3), (-4, 3)])
    text = " ".join(words_of(report_of(flat)))
    assert "Tree report" in text and "has no radii" in text and "1 2 – 5.0" in text
    assert not re.search(r"[RL]B\d|Trachea|carina|\bnan\b", text)


def test_text_is_broken_within_its_room_and_an_unknown_letter_keeps_its_code():
    text = "W" * 150 + " and some words " * 9
    lines = wrapped(text, 120, BODY, 99)
    assert "".join(lines).replace(" ", "") == text.replace(" ", "")
    assert max(width_of(line, BODY) for line in (*lines, cut(text, 120, BODY))) <= 121
    assert wrapped(text, 120, BODY, 2)[1].endswith("…")
    assert legible("a\n\x00Ж\U0010fffd") == "a [U+0000]Ж[U+10FFFD]"


def test_the_command_writes_real_text_in_other_processes_and_replaces_nothing_unasked(tmp_path, monkeypatch, capfd):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(report_command, "_FEWEST_FOR_PROCESSES", 1)
    monkeypatch.setattr(report_command.os, "cpu_count", lambda: 2)
    monkeypatch.setattr(report_layout, "report_pages", None)  # so only another process can set the pages
    trees = straight_airway(name="Adler"), straight_airway(name="kept")
    treeviewer.save_study(treeviewer.Study().added(*trees), "clinic.treeviewer")
    (tmp_path / "kept.pdf").write_text("mine")
    assert run(["report", "clinic.treeviewer", "--all", "-o", "."]) == 1
    assert "--overwrite" in capfd.readouterr().err and (tmp_path / "kept.pdf").read_text() == "mine"
    assert not (tmp_path / "Adler.pdf").exists()
    assert run(["report", "clinic.treeviewer", "--all", "-o", ".", "--overwrite"]) == 0
    assert (tmp_path / "kept.pdf").read_bytes().startswith(b"%PDF")
    saved = (tmp_path / "Adler.pdf").read_bytes()
    assert len(re.findall(rb"/Type /Page\b", saved)) == 2 and b"/ToUnicode" in saved and b"Adler" not in saved
    assert run(["report", "clinic.treeviewer", "--tree", "Adler", "-o", "clinic.treeviewer"]) == 1


def test_a_correction_in_a_study_reaches_the_report_of_another_process(tmp_path, monkeypatch):
    sent = []
    monkeypatch.setattr(report_command, "write_report", lambda found, _, overwrite: sent.append(pickle.dumps(found)))
    corrected = treeviewer.rename_branch(straight_airway(), 2, "Graft")
    treeviewer.save_study(treeviewer.Study().added(corrected), tmp_path / "clinic.treeviewer")
    assert run(["report", str(tmp_path / "clinic.treeviewer"), "-o", str(tmp_path / "a.pdf")]) == 0
    rows = [row.cells for table in report_tables(pickle.loads(sent[0]))[1] for row in table.rows]
    assert [cells[-1] for cells in rows if cells[0] == "Graft"] == ["by hand"]


def test_a_bad_file_or_a_fault_loses_no_other_report(folder, tmp_path, monkeypatch, capfd):
    def write(found, target, overwrite):
        target.write_text(str(1 / (found.named.tree.name != "two")))

    monkeypatch.setattr(report_command, "write_report", write)
    monkeypatch.setattr(report_command, "_FEWEST_FOR_PROCESSES", 9)
    (folder / "bad.swc").write_text("no tree")
    assert run(["report", str(folder), "-o", str(tmp_path / "out")]) == 1
    assert sorted(file.name for file in (tmp_path / "out").iterdir()) == ["one.pdf", "three.pdf"]
    errors = capfd.readouterr().err
    assert "bad.swc" in errors and "No report on two" in errors and "Traceback" not in errors


def test_a_chinese_name_is_embedded_as_truetype(tmp_path):
    if legible("肺") != "肺":
        pytest.skip("No font has Chinese letters.")
    treeviewer.write_report(person(0, name="肺"), tmp_path / "a.pdf")
    assert set(fonts_are_truetype(tmp_path / "a.pdf")) == {True}
