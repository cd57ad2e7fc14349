import json
from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import fisher_exact

import treeviewer
from tests.varying_airways import airways
from treeviewer import Cancelled, Study, SubjectTable, TreeviewerError, patterns_of, variant_flags
from treeviewer.cli.commands import run
from treeviewer.formats.tables.results import is_our_result
from treeviewer.model.editing import selected, subtrees
from treeviewer.model.phylogram import phylogram
from treeviewer.study.anatomy.findings import findings_of
from treeviewer.study.variants import readings


def members(site):
    return {own.title: own.names for own in site.patterns}


def three_leaves(name, apart):
    return phylogram([-1, -1, 1, 1], [apart, "", *sorted({"a", "b", "c"} - {apart})], name=name)


def with_table(trees, headings, rows, **roles):
    return replace(Study().added(*trees), table=SubjectTable("people", headings, tuple(rows), key="name", **roles))


def test_planted_variants_are_counted():
    found = patterns_of(airways().values())
    assert members(found["RUL"]) == {
        "trifurcation": ["ann", "bob"],
        "B1+2 with B3": ["cat"],
        "B1+3 with B2": ["eve"],
        "B2+3 with B1": ["dan"],
    }
    assert members(found["RLL"])["B6, then B9+10 with B8, without B7"] == ["cat"]
    others = {site: found[site].patterns[0].names for site in ("RB*", "no RB7", "tracheal bronchus", "LB*")}
    assert others == {"RB*": ["bob"], "no RB7": ["cat"], "tracheal bronchus": ["dan"], "LB*": []}
    first = found["RUL"].patterns[0]
    assert first.interval == pytest.approx((0.1176, 0.7693), abs=1e-4) and first.published == 0.59
    assert "synthetic" in found.account


def test_trees_are_called_people_only_where_a_table_says_whose_they_are():
    trees = [*airways().values(), replace(airways()["ann"], name="ann again")]
    found = patterns_of(trees)
    assert "3 of 6 trees" in found.sentence and "subject table" in found.account
    rows = [(tree.name, tree.name.split()[0]) for tree in trees]
    found = patterns_of(with_table(trees, ("name", "person"), rows, person="person"))
    assert "2 of 5 people" in found.sentence and "subject table" not in found.account


def test_the_pattern_turns_where_a_patients_findings_do():
    tree, seen = airways()["cat"], []
    trunk = tree.attributes["label"].tolist().index("RB1+2")
    own, step = tree.point_branches == trunk, tree.ends[trunk] - tree.starts[trunk]
    for length in (2.0, 3.5, 3.9, 4.3, 6.0):
        share, points = length / np.linalg.norm(step), tree.points.copy()
        points[subtrees(tree, np.arange(len(tree)) == trunk)[tree.point_branches]] -= (1 - share) * step
        points[own] = tree.starts[trunk] + share * (tree.points[own] - tree.starts[trunk])
        changed = replace(tree, points=points)
        seen += patterns_of([changed])["RUL"].counts
        assert seen[-1] == findings_of(treeviewer.names_of(changed)).upper_lobe.name
    assert (seen[0], seen[-1]) == ("trifurcation", "B1+2 with B3")


def test_a_lobe_that_is_missing_or_uncertain_is_no_variant():
    ann, eve = airways()["ann"], airways()["eve"]
    short = selected(ann, np.flatnonzero(ann.attributes["lobe"] != "RUL"))
    confidence = np.where(eve.attributes["segment"] == "RB2", 0.5, 1.0)
    trees = [short, replace(eve, attributes={**eve.attributes, "confidence": confidence}), airways()["bob"]]
    found = patterns_of(trees)
    assert found["RUL"].counts == {"trifurcation": 1} and found["RUL"].patterns[0].total == 1
    assert found["RUL"].apart == {"ends abruptly": [0], "names uncertain": [1]}
    assert found["LLL"].patterns[0].count == 3
    assert variant_flags(trees).codes[:, 0].tolist() == [-1, -1, 0]
    assert patterns_of(trees, uncertain=True)["RUL"].counts == {"trifurcation": 1, "B1+3 with B2": 1}
    assert "uncertain, and count all the same, in eve" in treeviewer.consensus_of(trees[1:]).account

    rows = [("ann", "p1"), ("bob", "p1"), ("eve", "p2")]
    once = patterns_of(with_table(trees, ("name", "person"), rows, person="person"))
    assert once.cohort.names == ["eve", "bob"] and "ann: a further scan" in once.account


def test_a_correction_changes_the_pattern():
    tree = airways()["cat"]
    labels = tree.attributes["label"].tolist()
    for old, new in (("RB2", "RB3"), ("RB3", "RB2")):
        tree = treeviewer.rename_branch(tree, labels.index(old), new)
    assert patterns_of([tree])["RUL"].counts == {"B1+3 with B2": 1}


def test_naming_is_remembered_and_can_be_cancelled(monkeypatch):
    def cancel(done, total):
        raise Cancelled

    with pytest.raises(Cancelled):
        patterns_of([replace(airways()["ann"])], progress=cancel)
    before = patterns_of(airways().values())
    monkeypatch.setattr(readings, "names_of", None)
    assert patterns_of(airways().values()).record() == before.record()


def test_whole_topologies_are_tested_by_group_with_a_correction():
    aparts = "aaaaaaaaabbc" + "abbbbbbbbccc"
    trees = [three_leaves(f"t{place}", apart) for place, apart in enumerate(aparts)]
    trees.append(phylogram([-1, -1], ["a", "b"], name="short"))
    rows = [(f"t{place}", "xy"[place // 12]) for place in range(24)]
    found = patterns_of(with_table(trees, ("name", "group"), rows, group="group"))
    site = found["whole tree"]
    assert site.counts == {"a+c with b": 10, "b+c with a": 10, "a+b with c": 4} and site.apart == {
        "a leaf is missing": [24]
    }
    second, first, _ = site.patterns
    assert first.by_group == {"x": (9, 12), "y": (1, 12)}
    assert first.corrected_p == pytest.approx(3 * fisher_exact([[9, 3], [1, 11]]).pvalue)
    assert second.corrected_p == pytest.approx(2 * fisher_exact([[2, 10], [8, 4]]).pvalue)
    assert "differ for b+c with a" in found.sentence and "a+c with b (p" not in found.sentence
    with pytest.raises(TreeviewerError, match="lobes of human airways"):
        variant_flags(trees)


def test_dengue_topologies_are_those_that_dendropy_tells_apart(data):
    import dendropy

    file = data / "leaf-labelled" / "DengueTrees.nwk"
    kinds = {}
    for place, tree in enumerate(dendropy.TreeList.get(path=file, schema="newick", rooting="force-rooted")):
        kinds.setdefault(frozenset(own.split_bitmask for own in tree.encode_bipartitions()), []).append(place)
    assert sorted(own.places for own in patterns_of(treeviewer.read_all(file)).patterns) == sorted(kinds.values())


def test_the_command_writes_patterns_and_flags(tmp_path, capfd):
    treeviewer.save_study(Study().added(airways()["ann"], airways()["cat"]), study := tmp_path / "two.treeviewer")
    table, flags, figure = (tmp_path / name for name in ("patterns.csv", "flags.csv", "patterns.svg"))
    arguments = ["variants", study, "--json", "-o", table, "--flags", flags, "--figure", figure]
    assert run(list(map(str, arguments))) == 0
    assert [own["RUL"] for own in json.loads(capfd.readouterr().out)["trees"]] == ["trifurcation", "B1+2 with B3"]
    assert "RUL,B1+2 with B3,1,2,0.5," in table.read_text() and "cat,B1+2 with B3,B4 with B5," in flags.read_text()
    assert is_our_result(table) and is_our_result(flags)
    assert "Synthetic data" in figure.read_text() and "B1+2 with B3" in figure.read_text()


def test_topologies_and_clusters_say_how_they_differ_and_complete_trees_keep_their_leaves(tmp_path):
    (file := tmp_path / "genes.nwk").write_text(
        "((((a,b),c),d),(e,f));" * 3 + "((((a,c),b),d),(e,f));" * 2 + "(((a,b),d),(e,f));"
    )
    trees = treeviewer.read_all(file)
    assert [own.departure for own in patterns_of(trees).patterns] == ["", "adds a+c; lacks a+b"]
    shared = treeviewer.topology_clusters_of(trees)
    assert (shared.k, shared.dropped) == (1, ("c",)) and "genes 6 lacks c." in shared.account
    complete = treeviewer.topology_clusters_of(trees, complete=True)
    assert not complete.dropped and "Left out genes 6" in complete.account
    assert [own.distinction for own in complete.clusters] == ["adds a+b; lacks a+c", "adds a+c; lacks a+b"]
    assert [own.exact for own in complete.clusters] == [3, 2]
