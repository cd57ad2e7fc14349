"""The map of a cohort, and where other trees lie on it."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any, NamedTuple, Self

import numpy as np

from treeviewer.engine.embedding.choices import METHODS, STRESSES, check_seed
from treeviewer.engine.embedding.classical import laid_onto
from treeviewer.engine.embedding.embeddings import Embedding, LandmarkEmbedding
from treeviewer.engine.embedding.landmark_maps import ANCHORS, Survey
from treeviewer.engine.embedding.maps import embed
from treeviewer.engine.embedding.matrices import among
from treeviewer.engine.statistics.landmarks import Estimates
from treeviewer.model.arrays import Floats
from treeviewer.model.errors import TreeviewerError
from treeviewer.model.progress import Progress, unwatched
from treeviewer.model.tree import Tree
from treeviewer.model.wording import counted, measured
from treeviewer.study.cohort import Trees, as_cohort
from treeviewer.study.distance_results import DistanceResult, Rows, cohort_distances, measured_distances
from treeviewer.study.entry import Entry
from treeviewer.study.groups.column_tests import ColumnTest, column_test

TRACK_TIMES = np.linspace(0, 1, 41)
_PLACED_TIMES = np.linspace(0, 1, 5)
_MOST_GUIDES = 64
_DECIMALS = 8
_UNSETTLED = " The search stopped before it had settled."
_VERDICTS = (
    (0.1, "The map keeps the distances well."),
    (0.2, "The map keeps the distances fairly well."),
    (np.inf, "The trees vary in more ways than a map can show, so read it as a sketch."),
)


def _verdict(fit: Embedding) -> str:
    return next(verdict for most, verdict in _VERDICTS if fit.stress < most)


@dataclass(frozen=True)
class MapOptions:
    """See `embed`."""

    method: str = "stress"
    stress: str = "raw"
    expansion: str = "numerical"
    neighbours: str = "least-distance"
    dimensions: int = 2
    seed: int = 0


class Placing(NamedTuple):
    """A flat map is mirrored top to bottom, turned anticlockwise by so many degrees, and then shifted."""

    turn: float = 0
    mirror: bool = False
    shift: tuple[float, float] = (0, 0)


_AS_FOUND = Placing()


@dataclass(frozen=True, eq=False, repr=False)
class CohortMap(DistanceResult):
    embedding: Embedding
    options: MapOptions
    test: ColumnTest | None = None
    """Of the column that colours it, if that was asked for."""
    placing: Placing = _AS_FOUND

    @property
    def points(self) -> Floats:
        return self.embedding.points

    @property
    def sentence(self) -> str:
        fit = self.embedding
        if len(self.cohort) == 1:
            return "One tree is one point; a map needs more trees to show anything."
        if not fit.distances.any():
            return f"All {len(self.cohort):,} trees {self.alike}, so they lie on one point."
        if len(self.cohort) == 2:
            return f"The two trees lie {measured(fit.distances[0, 1], self.unit)} apart."
        if isinstance(fit, LandmarkEmbedding):
            return (
                f"{_verdict(fit)} Stress is about {fit.stress:.2f} (0 is perfect), as measured among "
                f"{len(fit.judged):,} of the {len(self.cohort):,} trees." + _UNSETTLED * (not fit.converged)
            )
        if fit.exact:
            return f"The map keeps every distance between the {len(self.cohort):,} trees."
        return (
            f"{_verdict(fit)} "
            f"Stress is {fit.stress:.2f} (0 is perfect), and {fit.neighbours_kept:.0%} of each tree's "
            f"{counted(fit.neighbour_count, 'nearest neighbour')} are kept." + _UNSETTLED * (not fit.converged)
        )

    @property
    def method(self) -> str:
        options = self.options
        how = {
            "stress": f"{METHODS['stress']} (after Kruskal 1964) with L-BFGS, from the classical map and from "
            f"annealed random starts (seed {options.seed})",
            "classical": f"{METHODS['classical']} (Torgerson 1952)",
            "agglomerative": f"{METHODS['agglomerative']} (our reading of Balvočiūtė and Bryant, 2014), merging "
            f"by {options.neighbours.replace('-', ' ')}, with the {options.expansion} expansion",
        }[options.method]
        sampled = ""
        if isinstance(self.embedding, LandmarkEmbedding):
            sampled = (
                f" Both figures are estimates, from all pairs of {len(self.embedding.judged):,} trees drawn by lot, "
                "which were measured in full."
            )
            if options.method != "classical" and len(self.cohort) > ANCHORS:
                how += f", for {ANCHORS:,} trees; each of the others was put at its least stress against those"
        return (
            f"{self.distance_method} The distances d were mapped into {counted(options.dimensions, 'dimension')} "
            f"by {how}. With e the distance on the map, the {options.stress} stress is "
            f"{STRESSES[options.stress].formula} over all pairs; the root of its ratio to the value at e = 0 is "
            f"reported. Neighbours kept is the share of each tree's {self.embedding.neighbour_count} nearest on the "
            "map that are among its true nearest." + sampled
        )

    @property
    def figures(self) -> dict[str, object]:
        fit = self.embedding
        return {
            "options": asdict(self.options),
            "stress": fit.stress,
            "neighbours_kept": fit.neighbours_kept,
            "neighbour_count": fit.neighbour_count,
            "exact": fit.exact,
            "converged": fit.converged,
            "test": self.test and self.test.record(),
        }

    def columns(self) -> dict[str, Sequence[object]]:
        count = self.options.dimensions
        headings = "xyz" if count in (2, 3) else [f"axis {axis + 1}" for axis in range(count)]
        return dict(zip(headings, self.points.T.tolist(), strict=False))

    def shepard_rows(self) -> Rows:
        names, (true, mapped) = self.cohort.names, self.embedding.shepard()
        names = [names[place] for place in self.embedding.judged]
        pairs = zip(*np.triu_indices(len(names), 1), true.tolist(), mapped.tolist(), strict=True)
        return [["a", "b", "distance", "on map"], *([names[a], names[b], *both] for a, b, *both in pairs)]

    def placed(self, placing: Placing) -> Self:
        """Of a flat map as it was found."""
        if placing == _AS_FOUND:
            return self
        x, y = self.points.T
        turned = (x + (-1j if placing.mirror else 1j) * y) * np.exp(1j * np.radians(placing.turn))
        points = np.column_stack([turned.real, turned.imag]) + placing.shift
        return replace(self, embedding=self.embedding.moved(points), placing=placing)

    def turned_like(self, earlier: "CohortMap | None") -> Self:
        """A flat map, turned so that the trees that both maps have move least."""
        if earlier is None or {earlier.points.shape[1], self.points.shape[1]} != {2}:
            return self
        before = dict(zip(earlier.keys, earlier.points, strict=True))
        if len(before.keys() & set(self.keys)) < 3:
            return self
        reference = [before.get(key, (np.nan, np.nan)) for key in self.keys] + [(np.nan, np.nan)] * 3
        origin, x, y = laid_onto(np.vstack([self.points, (0, 0), (1, 0), (0, 1)]), np.array(reference))[-3:] @ (1, 1j)
        turn, mirror = float(np.angle(x - origin, deg=True)), bool(((y - origin) / (x - origin)).imag < 0)
        shift = round(float(origin.real), _DECIMALS), round(float(origin.imag), _DECIMALS)
        return self.placed(Placing(round(turn, _DECIMALS), mirror, shift))

    def locate(self, trees: Sequence[Tree], progress: Progress = unwatched) -> Floats:
        """(m, dimensions) The places of trees that lie in the cohort's frame, as its means do."""
        cohort = self.cohort
        others = cohort.landmarks(progress) if cohort.is_large else cohort.compared(progress)
        return self.embedding.place(cohort.settings.distances_to(list(trees), others, progress))

    def track(self, a: Entry, b: Entry, progress: Progress = unwatched) -> Floats:
        """(len(TRACK_TIMES), dimensions) The morph's way from A's point to B's, smooth between five placed frames."""
        from scipy.interpolate import CubicSpline

        cohort = self.cohort
        ends = [tree for end in (a, b) if (tree := cohort.placed(end, progress))]
        if len(ends) < 2:
            raise TreeviewerError("A morph has a track on the map only if both of its trees are on the map.")
        path = cohort.geodesic(a, b, progress)
        frames = [ends[0], *(path.at(time) for time in _PLACED_TIMES[1:-1]), ends[1]]
        stops = self.locate(frames, progress) if cohort.is_large else self._stops(frames, progress)
        return CubicSpline(_PLACED_TIMES, stops, bc_type="natural")(TRACK_TIMES)

    def _stops(self, frames: list[Tree], progress: Progress) -> Floats:
        """As `locate`, but the frames between the ends are measured against a few trees only: the guides."""
        cohort, ends = self.cohort, [frames[0], frames[-1]]
        prepared = cohort.prepared(progress)
        spread = np.linspace(0, len(cohort) - 1, _MOST_GUIDES).round().astype(int)
        guides = np.unique([*spread, *(place for place, tree in enumerate(prepared) if tree in ends)])
        rows = cohort.settings.distances_to(frames, cohort.part(guides.tolist()).compared(progress), progress)
        whole = self.embedding
        stops = replace(whole, points=whole.points[guides], distances=among(whole.distances, guides)).place(rows)
        # The guides alone put a derived end a little off the point that all the trees give it.
        first, last = self.locate(ends, progress) - stops[[0, -1]]
        return np.asarray(stops + (first + np.outer(_PLACED_TIMES, last - first)))


def map_of(cohort: Trees, progress: Progress = unwatched, *, test: str | None = None, **choices: Any) -> CohortMap:
    """`test` names a column to test against the distances. The choices are the fields of `MapOptions`."""
    cohort = as_cohort(cohort)
    options, column = MapOptions(**choices), test and cohort.heading(test)
    check_seed(options.seed)

    def compute() -> Embedding:
        found: Floats | Estimates | Survey = measured_distances(cohort, progress)
        if isinstance(found, Estimates):
            found = Survey(found, cohort.checked, cohort_distances(cohort.part(cohort.checked.tolist()), progress))
        embedding = embed(found, **asdict(options), progress=progress)
        _ = embedding.stress, embedding.neighbours_kept  # now, so that the window need not
        return embedding

    embedding = cohort.remembered(options, compute, progress)
    return CohortMap(cohort, embedding, options, column_test(cohort, column, progress) if column else None)
