import ast
from dataclasses import replace

import numpy as np
import pytest

import treeviewer as tv
from tests.small_cohorts import person
from treeviewer.render.camera import VIEWPOINTS, Camera
from treeviewer.render.recipes.cameras import camera_of, camera_option
from treeviewer.render.recipes.redrawing import figure_files, on_paper
from treeviewer.study.figures import pinned

AWKWARD = ['"""\nraise SystemExit #', "it's $5 <b>", "肺 \\N{x}\u2028", "=1+1"]


@pytest.fixture(scope="module")
def study():
    """p04 and p05 are one person's, and the cases are half as large again."""
    trees = [person(seed, size=1.5 if seed > 2 else 1) for seed in range(7)]
    ages, groups = ["9", "100", "", "30", "20", "20", "50"], ["control"] * 3 + ["case"] * 3 + [""]
    rows = tuple((f"p{n:02}", f"m{4 if n == 5 else n}", groups[n], ages[n]) for n in range(7))
    return tv.Study(table=tv.SubjectTable("t", ("id", "who", "group", "age"), rows, "id", "who", "group")).added(*trees)


def test_a_strip_runs_evenly_along_the_pairs_geodesic(study):
    made = tv.make(study, "strip", a="p00", b="p03", frames=3)
    a, b = tv.prepare([study["p00"].tree, study["p03"].tree])
    assert [view.t for view in made.figure.panels] == [0, 0.5, 1]
    assert made.figure.panels[0].shown.length == pytest.approx(tv.distance(a, b))
    lengths = [row[4] for row in list(made.rows())[1:]]
    assert lengths[::2] == pytest.approx([a.lengths.sum(), b.lengths.sum()])
    assert lengths[0] < lengths[1] < lengths[2]
    assert "not a time course" in made.sentence
    assert "Feragen" in made.method


@pytest.mark.parametrize("metric", ["qed", "qed-elastic"])
def test_a_pair_in_the_cohorts_frame_has_the_length_of_its_cell(study, metric):
    study = study.with_settings(tv.Settings(metric=metric))
    made = tv.make(study, "view", a="p02", b="p05", in_cohort=True, show="overlay")
    assert made.result.length == pytest.approx(tv.Cohort.of(study).distances()[2, 5])
    assert made.figure.ends == "AB"


def test_a_grid_is_grouped_and_sorted_by_number_with_the_unknown_last(study):
    made = tv.make(study, "grid", by="GROUP", sort="age")
    blocks = {sheet.title: [view.shown.name for view in sheet.panels] for sheet in made.figure.panels}
    assert blocks == {
        "case (n = 2 with 3 trees)": ["p04", "p05", "p03"],
        "control (n = 3)": ["p00", "p01", "p02"],
        "No group (n = 1)": ["p06"],
    }
    assert [row[0] for row in made.rows()] == ["tree", "p04", "p05", "p03", "p00", "p01", "p02", "p06"]


def test_chosen_trees_may_be_outside_the_cohort(study):
    made = tv.make(study.excluded("p01", reason="moved"), "grid", trees=["p03", "p01"], aligned=False)
    assert [view.shown for view in made.figure.panels] == [study["p03"].tree, study["p01"].tree]


def test_group_means_have_their_groups_sizes_and_say_who_is_missing(study):
    made = tv.make(study, "group-means", groups=["CONTROL", "case"])
    control, case = made.figure.panels
    assert (control.caption, case.caption) == ("control (n = 3)", "case (n = 2 with 3 trees)")
    assert case.shown.lengths[1:].sum() / control.shown.lengths[1:].sum() == pytest.approx(1.5, rel=0.04)
    assert "Left out p06: no value for group" in made.account


def test_a_page_gives_its_parts_words_and_data_by_letter(study):
    parts = [tv.Recipe("view", {"tree": name}) for name in ("p00", "p01")]
    made = tv.make(study, "page", *parts, tv.Recipe("distances", settings=tv.Settings(metric="edit")))
    assert made.sentence.startswith("(a) p00")
    assert made.method.startswith("(a, b) ")
    assert "edit distance" in made.method.partition("(c) ")[2]
    assert [row[0] for row in made.rows() if row] == ["panel", "a", "panel", "b", "panel", *"c" * 7]


@pytest.mark.parametrize(
    ("recipe", "cause"),
    [
        (tv.Recipe("strip", {"frames": 25}), "from 2 to 24"),
        (tv.Recipe("strip", {"frames": "5"}), "must be a whole number"),
        (tv.Recipe("strip", {"frame": 5}), "no option 'frame'"),
        (tv.Recipe("strip", {}, (tv.Recipe("mean"),)), "make a view of it"),
        (tv.Recipe("view", {}, (tv.Recipe("distances"),)), "no tree to show"),
        (tv.Recipe("view", {"a": "p00"}), "both a and b"),
        (tv.Recipe("view", {"t": 2}), "from 0 to 1"),
        (tv.Recipe("view", {"camera": {"rotation": [1]}}), "The camera must be"),
        (tv.Recipe("grid", {}, (tv.Recipe("mean"),)), "not made of other figures"),
        (tv.Recipe("page"), "from 1 to 26"),
        (tv.Recipe("page", {}, (tv.Recipe("grid"), tv.Recipe("grid", {"by": "x"}))), "Panel b: There is no column"),
    ],
)
def test_a_bad_recipe_says_what_is_wrong(study, recipe, cause):
    with pytest.raises(tv.TreeviewerError, match=cause):
        tv.follow(study, recipe)


def test_a_grids_captions_lack_what_all_names_end_in():
    study = tv.Study().added(*(replace(person(0), name=name) for name in ("a_11_seg.v2", "b_21_seg.v2")))
    assert [view.caption for view in tv.make(study, "grid").figure.panels] == ["a_11", "b_21"]


def test_trees_without_coordinates_have_a_grid_under_any_metric_and_no_scale():
    trees = [tv.laid_out([-1, 0, 0], name=name) for name in "ab"]
    assert tv.make(tv.Study().added(*trees), "grid").sentence == "2 trees."


def test_a_grid_has_a_limit():
    with pytest.raises(tv.TreeviewerError, match="to 120 trees, not 121"):
        tv.grid_of([person(0)] * 121)


def test_a_kept_camera_shows_the_same_pixels():
    points = person(0).points * 1e-4
    camera = Camera.framing(points, VIEWPOINTS["left"].rotation).turned(0.3, 0.2)
    again = camera_of(camera_option(camera))
    assert np.abs(again.project(points, (9000, 9000)) - camera.project(points, (9000, 9000))).max() < 0.01


@pytest.mark.parametrize("text", AWKWARD)
def test_a_script_holds_any_text_as_a_literal_and_makes_the_same_recipe(text, tmp_path, monkeypatch):
    study = tv.Study().added(replace(person(0), name=text), person(1))
    inner = tv.Recipe("view", {"tree": text, "caption": text * 9}, settings=tv.Settings(held_column=text))
    recipe = tv.Recipe("page", {"title": text}, (inner, tv.Recipe("strip")))
    tv.save_study(study, file := tmp_path / "it's.treeviewer")
    script = tv.python_for(study, recipe, tv.Paper(width=99.5), file=file, output=text)
    calls = []
    monkeypatch.setattr(tv, "make", lambda *given, **options: calls.append((given, options)) or tv.follow(study, inner))
    monkeypatch.setattr(tv, "save_figure", lambda figure, path, **paper: calls.append((path, paper)))
    exec(script, {})
    ((opened, kind, *parts), options), saved = calls
    assert pinned(opened, tv.Recipe(kind, options, parts)) == pinned(study, recipe)
    assert saved == (text, {"width": 99.5})
    names = [node for node in ast.walk(ast.parse(script)) if isinstance(node, ast.Attribute)]
    assert {node.attr for node in names if getattr(node.value, "id", "") == "tv"} <= set(tv.__all__)


def test_a_script_notices_a_change_in_another_file_and_names_none_under_pseudonyms(study, tmp_path, monkeypatch):
    (image := tmp_path / "eye.png").write_bytes(b"first")
    recipe = tv.Recipe("segmentation", {"image_path": str(image)})
    monkeypatch.setattr(tv, "make", lambda *given, **options: tv.follow(study, tv.Recipe("view", {"tree": "p00"})))
    exec(script := tv.python_for(tv.Study(), recipe, output=None), {})
    image.write_bytes(b"second")
    with pytest.raises(tv.TreeviewerError, match="not as when"):
        exec(script, {})
    with pytest.raises(tv.TreeviewerError, match="under pseudonyms"):
        tv.python_for(tv.pseudonymised(study).study, recipe)


def test_no_name_leaves_the_folder_or_takes_anothers_file(study, tmp_path):
    for name in ["../up", "/etc/x", "a/b", "a\\b", "A_B", "..", "nul", "é", "e\u0301", "肺" * 100, "肺" * 99]:
        study = study.with_figure(tv.SavedFigure(name, tv.Recipe("grid"), ending="./../x" if name == "nul" else ".pdf"))
    files = figure_files(study, tmp_path).values()
    assert {file.resolve().parent for file in files} == {tmp_path}
    assert len({file.stem.casefold() for file in files}) == 11
    assert max(len(file.name.encode()) for file in files) < 255


def test_another_width_keeps_the_proportions_of_a_figure_with_both_sides():
    saved = tv.SavedFigure("x", tv.Recipe("grid"), tv.Paper(100, 50))
    assert on_paper(saved, width=200, dpi=72).paper == tv.Paper(200, 100, 72)
