import os
import sqlite3
import subprocess
import sys
from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest

from tests.trees import curved, moved, random_tree
from treeviewer import Cancelled, distance, distances, prepare
from treeviewer.engine.spaces.qed.geodesic import Qed
from treeviewer.engine.statistics import fingerprints
from treeviewer.engine.statistics.distances import distances_to
from treeviewer.runtime import result_cache
from treeviewer.runtime.result_cache import ResultCache, cache_file


@pytest.fixture
def trees():
    rng = np.random.default_rng(0)
    return [replace(curved(random_tree(rng, 6), rng), name=f"patient {number}") for number in range(9)]


@pytest.fixture
def computed(monkeypatch):
    """The pairs whose distance has been computed."""
    pairs, compute = [], Qed.distance

    def counting(space, a, b, **options):
        result = compute(space, a, b, **options)
        pairs.append((a, b))
        return result

    monkeypatch.setattr(Qed, "distance", counting)
    return pairs


@pytest.mark.parametrize("place", [4, 8])
def test_another_tree_costs_one_row(trees, computed, place):
    distances(prepare(trees[:place] + trees[place + 1 :]))
    computed.clear()
    matrix = distances(prepare(trees))
    assert len(computed) == 8
    assert np.array_equal(matrix, distances(prepare(trees), cache=False))


def test_poses_are_the_same_to_the_bit_with_more_trees_and_no_cache(trees, monkeypatch, tmp_path):
    before = prepare(trees[:5])
    monkeypatch.setenv("TREEVIEWER_CACHE", str(tmp_path))
    after = prepare(trees)
    assert all(np.array_equal(a.points, b.points) for a, b in zip(before, after, strict=False))
    monkeypatch.setattr("treeviewer.engine.statistics.poses.Template", None)
    assert all(np.array_equal(a.points, b.points) for a, b in zip(prepare(trees), after, strict=True))


def test_copies_of_the_first_trees_land_on_them(trees):
    rng = np.random.default_rng(1)
    matrix = distances(prepare([*trees, *(moved(tree, rng) for tree in trees)]))
    assert np.diag(matrix, len(trees)).max() < 1e-6


def test_content_and_options_decide_and_names_and_order_do_not(trees, computed, monkeypatch):
    matrix = distances(trees)
    computed.clear()
    renamed = [replace(tree, name="other") for tree in [*trees[::-1], trees[0]]]
    assert np.array_equal(distances(renamed)[-2::-1, -2::-1], matrix)
    assert not computed
    assert b"patient" not in cache_file().read_bytes()
    for options in {"ordered": True}, {"thorough": True}, {"metric": "qed-radius"}:
        distances(trees[:2], **options)
    distances([trees[0], replace(trees[1], radii=2 * trees[1].radii)], metric="qed-radius")
    monkeypatch.setattr(fingerprints, "code_version", lambda *_: b"a later one")
    distances(trees[:2])
    assert len(computed) == 5


def test_distances_to_a_set_that_holds_some_of_them(trees, computed):
    some = [trees[0], trees[5], trees[1], trees[6], trees[0]]
    matrix = distances_to(some, trees[3:])
    assert len(computed) == 21
    assert matrix.tolist() == [[distance(a, b) for b in trees[3:]] for a in some]
    assert distances_to([], trees).shape == (0, 9) and distances([]).shape == (0, 0)


def test_a_cancelled_run_resumes(trees, computed):
    def cancel(done, total):
        if done >= 10:
            raise Cancelled

    with pytest.raises(Cancelled):
        distances(trees, progress=cancel)
    reports = []
    distances(trees, progress=lambda *report: reports.append(report))
    assert len(computed) == 36
    assert reports[0][0] >= 10 and reports[-1] == (36, 36)


@pytest.mark.parametrize("damage", ["garbage", "cut short", "pages", "numbers", "no folder", "locked"])
def test_a_cache_that_fails_changes_no_result(trees, computed, monkeypatch, damage):
    matrix, file = distances(trees), cache_file()
    content = file.read_bytes()
    monkeypatch.setattr(result_cache, "_SECONDS_OF_PATIENCE", 0.01)
    damaged = {
        "garbage": b"no database" * 999,
        "cut short": content[:5000],
        "pages": content[:4096] + b"\xff" * (len(content) - 4096),
        "numbers": content.replace(matrix[1, 0].tobytes(), np.float64(7).tobytes()),
    }
    file.write_bytes(damaged.get(damage, content))
    if damage == "no folder":
        monkeypatch.setenv("TREEVIEWER_CACHE", str(file / "below a file"))
    with closing(sqlite3.connect(file)) as other:
        if damage == "locked":
            other.execute("BEGIN EXCLUSIVE")
        assert np.array_equal(distances(trees), matrix)
    assert len(computed) > 36
    if damage in damaged:
        distances(trees)
        computed.clear()
        assert np.array_equal(distances(trees), matrix) and not computed


def test_the_oldest_results_make_room(monkeypatch):
    monkeypatch.setattr(result_cache, "MOST_BYTES", 100_000)
    for number in range(60):
        with ResultCache() as results:
            results.append(bytes([number]), bytes(10_000))
    with ResultCache() as results:
        assert (results.read(bytes([0])), results.read(bytes([59]))) == (b"", bytes(10_000))
    assert cache_file().stat().st_size < 130_000


def test_two_processes_write_at_once_and_are_killed():
    script = """
import os, sys
from treeviewer.runtime import result_cache
result_cache._SECONDS_BETWEEN_SAVES = -1
results = result_cache.ResultCache()
for _ in range(100):
    results.append(b"key", sys.argv[1].encode())
os._exit(9)
"""
    writers = [subprocess.Popen([sys.executable, "-c", script, letter], env=os.environ) for letter in "ab"]
    assert [writer.wait() for writer in writers] == [9, 9]
    with ResultCache() as results:
        assert sorted(results.read(b"key")) == sorted(b"ab" * 100)
