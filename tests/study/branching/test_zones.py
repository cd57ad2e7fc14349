import csv
import json
from dataclasses import replace

import numpy as np
import pytest

import treeviewer
from tests.zoned import patchy_tree, write_patchy
from treeviewer.cli.commands import run
from treeviewer.render.plots.zones import zones_exhibit, zones_plots


def test_the_tables_and_the_painted_tree_agree_with_what_was_planted():
    tree, truth = patchy_tree("oak")
    result = treeviewer.zones_of(replace(tree, synthetic=True), "fate", draws=9)
    assert result.sentence.startswith("oak has 2 zones of 2 types") and "synthetic" in result.account
    assert result.painted().attributes["zone"].tolist() == (truth + 1).tolist()
    headings, *rows = result.rows()
    inner = dict(zip(headings, rows[1], strict=True))
    assert (inner["zone above"], inner["first branch"], inner["branches"], inner["synthetic"]) == (1, 3, 63, "yes")
    assert inner["in state flower"] == np.sum(tree.attributes["fate"][truth == 1] == "flower")
    assert [row[4] or "" for row in result.rows("branches")[1:]] == tree.attributes["fate"].tolist()
    with pytest.raises(treeviewer.TreeviewerError, match="no table"):
        result.rows("leaves")


def test_a_gap_in_the_data_is_no_zone():
    tree, truth = patchy_tree("oak")
    unseen = replace(tree, attributes={"fate": np.where(truth, "", tree.attributes["fate"])})
    result = treeviewer.zones_of(unseen, "fate")
    assert result.states.names == ("flower", "leaf") and "is one zone" in result.sentence
    assert "64 branches without a state" in result.account and "missing" not in result.account
    assert len(treeviewer.zones_of(unseen, "fate+generation", draws=0).states.names) == 4


def test_trees_without_zones_still_say_how_branches_take_after_their_parents():
    tree = patchy_tree("oak", -1)[0]
    result = treeviewer.zones_of([tree, replace(tree, name="elm")], "fate")
    fates = tree.attributes["fate"]
    assert f"all of one type. {np.mean(fates[1:-1] == fates[tree.parents[1:-1]]):.0%} of a tree's" in result.sentence


def test_one_branch_with_one_state_gets_a_result_and_pictures():
    stub = treeviewer.Tree.from_vectors([-1], [[0, 0, 1]], attributes={"fate": np.array(["leaf"])})
    result = treeviewer.zones_of(stub, "fate")
    assert "is one zone" in result.sentence and "Only one state" in result.account
    assert len(zones_plots(result)) == 3 and zones_exhibit(result, 0).first_colouring == "Type of zone"
    json.dumps(result.record(), allow_nan=False)


def test_the_command_writes_tables_that_are_not_taken_for_trees(tmp_path, capfd):
    folder, painted = write_patchy(tmp_path / "trees"), tmp_path / "painted"
    tables = ["-o", folder / "z.csv", "--branches", folder / "b.csv", "--patchiness", folder / "p.csv"]
    arguments = ["zones", folder, "--state", "fate", "--draws", 9, "--json", "--painted", painted, *tables]
    assert run([*map(str, arguments)]) == 0
    record = json.loads(capfd.readouterr().out)
    assert [(own["tree"], own["zones"], own["p"]) for own in record["trees"]] == [("even", 1, 1), ("patchy", 2, 0.1)]
    assert treeviewer.read(painted / "patchy.vtp").attributes["zone"].tolist().count(2) == 63
    assert len([*csv.DictReader((folder / "b.csv").read_text().splitlines())]) == 2 * 255
    study = treeviewer.open_study(folder)
    assert len(study.entries) == 2 and study.table is None


def test_the_mango_trees_keep_their_counts(data):
    result = treeviewer.zones_of(treeviewer.open_study(data / "plant/mango"), "arch_dev_rep__nature", draws=0)
    assert [own.counts.sum(axis=0).tolist() for own in result.found.trees] == [[771, 489, 187], [801, 445, 207]]
