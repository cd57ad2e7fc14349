"""Real schedulers and workers, each a process on this machine. The answers are those found without them."""

import pickle
import socket
import sys
import time
from collections import Counter
from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtWidgets import QWidget

import treeviewer
from tests.leafy import named_trees
from tests.local_cluster import LocalCluster, described, mark_of, until_cancelled
from tests.phantoms import SHAPES, voxelised
from tests.trees import curved, random_tree
from treeviewer import Cancelled, Frame, TreeviewerError, distances, on_dask
from treeviewer.__main__ import main
from treeviewer.cli.commands import run
from treeviewer.engine.spaces.qed.geodesic import Qed
from treeviewer.engine.statistics.centres.sample import Sample
from treeviewer.model.progress import unwatched
from treeviewer.model.sources import Picture
from treeviewer.runtime import result_cache
from treeviewer.runtime.remote import cluster as connection
from treeviewer.runtime.remote.packing import parcel_of
from treeviewer.runtime.spreading import cluster_in_use, spread
from treeviewer.ui.cluster_badge import ClusterBadge
from treeviewer.ui.job_bar import JobBar
from treeviewer.ui.jobs import Jobs


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with closing(LocalCluster(tmp_path_factory.mktemp("cluster"))) as own:
        own.add_worker()
        yield own


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(connection, "_SECONDS_TO_CONNECT", 0.2)


def cohort(count, seed=0):
    rng = np.random.default_rng(seed)
    return [replace(curved(random_tree(rng, 6), rng), name=f"patient {number}") for number in range(count)]


def forbid(monkeypatch, target):
    monkeypatch.setattr(target, lambda *_, **__: pytest.fail("It was computed on this machine."))


def until(condition):
    for _ in range(6000):
        if condition():
            return
        time.sleep(0.01)
    pytest.fail("It never happened.")


def test_a_cohorts_automatic_distances_are_measured_by_the_workers(cluster, monkeypatch):
    own = treeviewer.Cohort.of(named_trees()[3:7])
    matrix = distances(own.compared(), metric="qed-elastic", cache=False)
    forbid(monkeypatch, "treeviewer.engine.spaces.elastic.space.Elastic.distance")
    with on_dask(cluster.address):
        assert np.array_equal(own.distances(), matrix)


def test_distances_and_a_mean_are_the_same_to_the_bit_and_each_tree_is_sent_once(cluster, monkeypatch):
    trees, sent = cohort(5), []
    matrix, centre = distances(trees, metric="qed", cache=False), treeviewer.mean(trees[:3], metric="qed")
    forbid(monkeypatch, "treeviewer.engine.spaces.qed.geodesic.Qed.geodesic")
    monkeypatch.setattr(connection, "parcel_of", lambda own: sent.extend(own) or parcel_of(own))
    with on_dask(cluster.address):
        assert np.array_equal(distances(trees, metric="qed"), matrix)
        found = treeviewer.mean(trees[:3], metric="qed")
    assert pickle.dumps(found.tree) == pickle.dumps(centre.tree) and np.array_equal(found.distances, centre.distances)
    assert set(Counter(sent).values()) == {1} and set(trees) <= set(sent)
    assert np.array_equal(distances(trees, metric="qed"), matrix)  # from this machine's cache
    assert not (cluster.folder / "cache").exists()


def test_a_path_comes_back_between_the_callers_own_trees(cluster):
    first, *rest = cohort(3)
    sample = Sample.of(rest, None, None, False, False)
    with on_dask(cluster.address):
        paths = sample.paths(first, unwatched)
    for path, tree in zip(paths, rest, strict=True):
        assert path.a is first and path.b is tree
        assert pickle.dumps(path.at(0.4)) == pickle.dumps(sample.path(first, tree).at(0.4))


def test_a_worker_is_told_no_name_and_yet_its_refusal_has_one(cluster):
    [tree], seen = cohort(1), {}
    secrets = {"repairs": ("Roe",), "source": Picture(png=b"Roe"), "point_attributes": {"Roe": tree.radii}}
    star = treeviewer.Tree.from_vectors([-1] * 1001, np.random.default_rng(0).normal(size=(1001, 3)), name="star")
    with on_dask(cluster.address):
        spread(
            described, [(0, (replace(tree, frame=Frame(aligned_to="Roe"), **secrets),))], 1, seen.__setitem__, unwatched
        )
        with pytest.raises(TreeviewerError, match=r"^star has a fork with 1,001 children"):
            distances([tree, star], metric="qed")
    assert seen == {0: ("tree", (), None, "tree", {})}


def test_a_mask_is_traced_there_and_kept_here(cluster, monkeypatch):
    _, left, right = SHAPES["fork"]
    inside, _ = voxelised([*SHAPES["fork"], (left[1], right[1], 2), ((0, 0, 20), (6, 0, 20), 1)], (1, 1, 1))
    inside &= np.random.default_rng(0).random(inside.shape) > 0.2
    here = treeviewer.trace(inside, 0.5)
    assert all(kind in " ".join(here.repairs) for kind in ("Filled", "Cut ", "thinner side", "spur"))
    assert b"RawGraph" not in result_cache.cache_file().read_bytes()
    forbid(monkeypatch, "treeviewer.tracing.masks.trace.filled")
    with on_dask(cluster.address):
        there = treeviewer.trace(inside, 0.5)
    for tree in there, treeviewer.trace(inside, 0.5):
        assert np.array_equal(tree.points, here.points) and np.array_equal(tree.radii, here.radii)
        assert (tree.frame, tree.repairs) == (here.frame, here.repairs)
        assert np.array_equal(tree.source.runs, here.source.runs)
    with pytest.raises(pytest.fail.Exception):
        treeviewer.trace(inside, 0.6)


def test_cancelling_stops_the_worker(cluster, tmp_path):
    file = tmp_path / "state"

    def cancel(done, total):
        if file.exists():
            raise Cancelled

    with on_dask(cluster.address):
        with pytest.raises(Cancelled):
            spread(until_cancelled, [(0, (file,))], 1, pytest.fail, cancel)
        until(lambda: file.read_text() == "stopped")


def test_a_command_gives_the_same_file(cluster, folder, tmp_path):
    files, option = [tmp_path / name for name in ("here.csv", "there.csv")], ["--scheduler", cluster.address]
    assert run(["distances", str(folder), "--metric", "qed", "-o", str(files[0])]) == 0
    result_cache.cache_file().unlink()
    before = len(cluster.logged())
    assert run(["distances", str(folder), "--metric", "qed", "-o", str(files[1]), *option]) == 0
    assert files[0].read_text() == files[1].read_text() and len(cluster.logged()) == before + 3
    assert cluster_in_use() is None


def test_the_window_says_that_it_uses_a_cluster_and_can_leave_it(cluster, qtbot, monkeypatch, folder):
    def run_window(paths):
        qtbot.addWidget(owner := QWidget())
        qtbot.addWidget(bar := JobBar(Jobs(owner)))
        badge = bar.findChild(ClusterBadge)
        assert paths == [folder] and badge.label.text() == f"Cluster {cluster.address}: 1 worker"
        badge.leave.click()
        assert badge.isHidden() and cluster_in_use() is None
        return 7

    monkeypatch.setattr("treeviewer.ui.application.run_window", run_window)
    monkeypatch.setattr("treeviewer.__main__.start_trial", lambda: None)
    monkeypatch.setattr(sys, "argv", ["treeviewer", "--scheduler", cluster.address, str(folder)])
    assert main() == 7


@pytest.mark.parametrize(
    ("change", "fault"),
    [
        ({"Treeviewer": "later"}, "has another version of Treeviewer"),
        ({"numpy": "0.1"}, f"has numpy {np.__version__}, and this machine 0.1"),
        ({"absent": "1.0"}, "lacks absent"),
    ],
)
def test_a_worker_with_other_software_is_refused_at_first_and_later(cluster, monkeypatch, change, fault):
    wanted = connection.installed() | change
    with on_dask(cluster.address), pytest.raises(TreeviewerError, match=fault):
        monkeypatch.setattr(connection, "installed", lambda: wanted)
        distances(cohort(2))
    with pytest.raises(TreeviewerError, match=fault), on_dask(cluster.address):
        pass


def test_a_worker_that_joins_without_treeviewer_ends_the_work(cluster):
    with on_dask(cluster.address):
        stranger = cluster.add_worker_without_treeviewer()
        try:
            until(lambda: cluster_in_use().workers == 2)
            with pytest.raises(TreeviewerError, match="install on each what this machine has"):
                distances(cohort(60), metric="qed")
        finally:
            stranger.kill()
            until(lambda: cluster_in_use().workers == 1)


@pytest.mark.parametrize("listening", [False, True])
def test_an_address_without_a_scheduler_gets_one_line(folder, capfd, impatient, listening):
    with socket.socket() as other:
        other.bind(("127.0.0.1", 0))
        if listening:
            other.listen()
        address = f"127.0.0.1:{other.getsockname()[1]}"
        assert run(["info", str(folder), "--scheduler", address]) == 1
    assert capfd.readouterr() == ("", f"No Dask scheduler answers at {address}.\n")


@pytest.mark.parametrize("address", ["", "8786", "127.0.0.1", "127.0.0.1:99999", "file:///scheduler.json"])
def test_what_is_no_address_is_refused(address):
    with pytest.raises(TreeviewerError, match="is no address"), on_dask(address):
        pass


def test_a_copy_without_dask_says_so(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    monkeypatch.delitem(sys.modules, connection.__name__)
    with pytest.raises(TreeviewerError, match="lacks distributed"), on_dask("127.0.0.1:0"):
        pass


def test_a_killed_worker_and_then_a_killed_scheduler_cost_no_finished_distance(tmp_path, monkeypatch):
    trees, saved = cohort(48), {}
    expected = distances(trees, metric="qed", cache=False)
    monkeypatch.setattr(result_cache, "_SECONDS_BETWEEN_SAVES", -1)

    def on_disk():
        """As after a kill of this process too, since it reads the file while the run goes on."""
        missing = set()
        with monkeypatch.context() as patch:
            patch.setattr(
                "treeviewer.engine.statistics.distances.spread",
                lambda _, tasks, *rest: missing.update((mark_of(a), mark_of(b)) for _, (a, b) in tasks),
            )
            distances(trees, metric="qed")
        return {(mark_of(a), mark_of(b)) for row, a in enumerate(trees) for b in trees[:row]} - missing

    def kill_in_turn(done, total):
        if done >= 100 and not saved:
            saved["worker"] = on_disk()
            assert len(saved["worker"]) == done
            first.kill()
            cluster.add_worker()
        elif saved and done >= len(saved["worker"]) + 100 and cluster.scheduler.poll() is None:
            cluster.scheduler.kill()
            cluster.scheduler.wait()

    with closing(LocalCluster(tmp_path)) as cluster:
        with monkeypatch.context() as patch, pytest.raises(TreeviewerError, match="has no workers"):
            patch.setattr(connection, "_SECONDS_FOR_WORKERS", 0.1)
            on_dask(cluster.address).__enter__()
        first = cluster.add_worker()
        with on_dask(cluster.address), pytest.raises(TreeviewerError, match=r"connection .* has ended"):
            distances(trees, metric="qed", progress=kill_in_turn)
    times = Counter((a, b) for _, a, b in cluster.logged())
    assert {times[pair] for pair in saved["worker"]} == {1} and len({pid for pid, *_ in cluster.logged()}) == 2

    finished, again, compute = on_disk(), [], Qed.distance
    monkeypatch.setattr(Qed, "distance", lambda *given, **options: again.append(1) or compute(*given, **options))
    assert np.array_equal(distances(trees, metric="qed"), expected)
    assert len(again) == 1128 - len(finished) <= 928
