"""The distances among many trees, computed on all cores or a cluster, and only once."""

import struct
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import product
from typing import Any

import numpy as np

from treeviewer.engine.anatomy.own_held import held_names
from treeviewer.engine.spaces.compare import check_comparable, check_holds, distance
from treeviewer.engine.spaces.metrics import space
from treeviewer.engine.spaces.suiting import metric_for
from treeviewer.engine.statistics.fingerprints import cache_key, identity, metric_version
from treeviewer.model.arrays import Flags, Floats, Ints
from treeviewer.model.progress import Progress, unwatched
from treeviewer.model.tree import Tree
from treeviewer.runtime.result_cache import ResultCache
from treeviewer.runtime.spreading import spread

_TILE = 32
_ENTRY = np.dtype([("other", "<u8"), ("distance", "<f8")])
"""A tree's record in the cache is a run of these. Each distance is saved under just one of its two trees."""


def distances(
    trees: Iterable[Tree],
    *,
    metric: str | None = None,
    thorough: bool = False,
    ordered: bool = False,
    held: bool | str = False,
    cache: bool = True,
    progress: Progress = unwatched,
) -> Floats:
    """(n, n) The distance between every two trees as they are given. The options are those of `geodesic`.

    With `cache`, each is kept on disk by the trees' content. Another tree then costs one row, and a run that was
    cancelled goes on where it stopped.
    """
    trees = list(trees)
    return distances_to(
        trees, trees, metric=metric, thorough=thorough, ordered=ordered, held=held, cache=cache, progress=progress
    )


def distances_to(
    some: Iterable[Tree],
    trees: Iterable[Tree],
    *,
    metric: str | None = None,
    thorough: bool = False,
    ordered: bool = False,
    held: bool | str = False,
    cache: bool = True,
    progress: Progress = unwatched,
) -> Floats:
    """(m, n) The distance from each of some trees to each of a set, as in `distances`."""
    some, trees = list(some), list(trees)
    check_comparable([*trees, *some], metric=(metric := metric_for([*trees, *some], metric)))
    if held:
        check_holds(metric)
    if hasattr(space(metric), "matrix"):
        return np.asarray(space(metric).matrix(some, trees, ordered=ordered, progress=progress), float)
    setting = metric_version(metric), thorough, ordered
    keys = {}
    for place, tree in enumerate(unique := dict.fromkeys([*some, *trees])):
        if held:
            progress(place, len(unique))
        keys[tree] = cache_key(*setting, identity(tree, metric), bool(held) and repr(held_names(tree, held).tolist()))
    # Equal trees share a place, and `some` come first.
    distinct = {key: tree for tree, key in keys.items()}
    place_of = {key: place for place, key in enumerate(distinct)}
    rows, columns = (np.array([place_of[keys[tree]] for tree in own], np.int64) for own in (some, trees))
    with ResultCache(cache) as results:
        measure = partial(_between, metric=metric, held=held, results=results, thorough=thorough, ordered=ordered)
        matrix = _Matrix(list(distinct), rows.max(initial=-1) + 1, results)
        matrix.fill(list(distinct.values()), np.unique(columns), measure, progress)
    return matrix.values[np.ix_(rows, columns)]


class _Matrix:
    """The first rows of a symmetric matrix, NaN where a distance is not known."""

    def __init__(self, keys: Sequence[bytes], height: int, results: ResultCache) -> None:
        self._keys, self._results = keys, results
        self._ids = np.frombuffer(b"".join(key[:8] for key in keys), "<u8")
        self.values = np.full((height, len(keys)), np.nan)
        np.fill_diagonal(self.values, 0)
        by_id = np.argsort(self._ids)
        for place, key in enumerate(keys):
            entries = np.frombuffer(results.read(key), _ENTRY)
            others = by_id[np.searchsorted(self._ids, entries["other"], sorter=by_id).clip(max=len(keys) - 1)]
            here = self._ids[others] == entries["other"]
            self._set(place, others[here], entries["distance"][here])

    def fill(self, trees: Sequence[Tree], columns: Ints, measure: Callable[..., float], progress: Progress) -> None:
        height, places = len(self.values), np.arange(len(trees))
        is_column = np.isin(places, columns)
        # A pair that two rows have falls to the later one.
        wanted = is_column & ((places < places[:height, None]) | (places >= height) | ~is_column[:height, None])
        missing = wanted & np.isnan(self.values)
        total, count = int(wanted.sum()), int(missing.sum())

        def keep(pair: tuple[int, int], found: float) -> None:
            row, other = pair
            self._results.append(self._keys[row], self._keys[other][:8] + struct.pack("<d", found))
            self.values[row, other] = found
            if other < height:
                self.values[other, row] = found

        def report(done: int, _: int) -> None:
            self._results.save_if_due()
            progress(total - count + done, total)

        tasks = (((row, other), (trees[row], trees[other])) for row, other in _tile_by_tile(missing))
        spread(measure, tasks, count, keep, report)

    def _set(self, place: int, others: Ints, distances: Floats) -> None:
        if place < len(self.values):
            self.values[place, others] = distances
        are_rows = others < len(self.values)
        self.values[others[are_rows], place] = distances[are_rows]


def _tile_by_tile(missing: Flags) -> Iterator[tuple[int, int]]:
    """The places of the flags. A run of them involves few trees, so that a worker of a cluster needs few.

    A tile is walked by diagonals. Pairs that run together then share no tree, and none waits for what a space makes
    once for each.
    """
    for top, left in product(range(0, missing.shape[0], _TILE), range(0, missing.shape[1], _TILE)):
        rows, columns = np.nonzero(missing[top : top + _TILE, left : left + _TILE])
        order = np.argsort((columns - rows) % _TILE, kind="stable")
        yield from zip((top + rows[order]).tolist(), (left + columns[order]).tolist(), strict=True)


def _between(a: Tree, b: Tree, *, metric: str, held: bool | str, results: ResultCache, **options: Any) -> float:
    if held:
        return distance(a, b, metric=metric, held=held, **options)
    return float(space(metric, results).distance(a, b, **options))
