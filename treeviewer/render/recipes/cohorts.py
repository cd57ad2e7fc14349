"""A cohort's distances, and its map, clusters and outliers."""

from collections.abc import Sequence
from functools import partial

from treeviewer.formats.matrix import matrix_rows
from treeviewer.model.errors import TreeviewerError
from treeviewer.model.progress import Progress
from treeviewer.render.plots.description import Plot
from treeviewer.render.plots.map_guests import with_guests
from treeviewer.render.plots.maps import (
    dendrogram_plot,
    heat_map_plot,
    map_plot,
    outlier_plot,
    shepard_plot,
    with_test,
)
from treeviewer.render.recipes.made import Made
from treeviewer.study.clusters import CohortClusters, CohortOutliers, clusters_of, outliers_of
from treeviewer.study.cohort import Cohort
from treeviewer.study.distance_table import DistanceTable, distance_table
from treeviewer.study.groups.column_tests import ColumnTest, column_test
from treeviewer.study.map_guests import Guest, groups_by, guests_of
from treeviewer.study.maps import CohortMap, Placing, map_of
from treeviewer.study.study import Study


def distances(study: Study, progress: Progress, *, kind: str | None = None) -> Made:
    return of_distances(distance_table(Cohort.of(study, kind), progress))


def of_distances(table: DistanceTable) -> Made:
    rows = partial(matrix_rows, table.cohort.names, table.distances, table.settings.metric)
    return Made.of(table, heat_map_plot(table), rows=rows)


def cohort_map(
    study: Study,
    progress: Progress,
    *,
    kind: str | None = None,
    colour_by: str | None = None,
    by_cluster: bool = False,
    count: int | None = None,
    linkage: str = "ward",
    method: str = "stress",
    stress: str = "raw",
    expansion: str = "numerical",
    neighbours: str = "least-distance",
    seed: int = 0,
    mean: bool = False,
    group_means: bool = False,
    groups: Sequence[str] | None = None,
    trees: Sequence[str] = (),
    turn: float = 0,
    mirror: bool = False,
    shift: Sequence[float] = (0, 0),
) -> Made:
    cohort = Cohort.of(study, kind)
    column = _column(cohort, colour_by, by_cluster)
    if len(shift) != 2:
        raise TreeviewerError("The shift of a map is two numbers.")
    how = {"method": method, "stress": stress, "expansion": expansion, "neighbours": neighbours}
    found = map_of(cohort, progress, seed=seed, **how).placed(Placing(turn, mirror, (shift[0], shift[1])))
    cut = clusters_of(cohort, progress, count=count, linkage=linkage, seed=seed) if by_cluster else None
    parts = groups_by(cohort, cut or column)
    if unknown := [name for name in groups or () if name not in parts]:
        raise TreeviewerError(f"No group that colours the map is called {unknown[0]!r}.")
    wanted = [*[None] * mean, *((parts if groups is None else groups) if group_means else ())]
    listed = [study[one] for one in trees]
    if strangers := [entry.name for entry in listed if not cohort.placed(entry, progress)]:
        raise TreeviewerError(f"{strangers[0]} is neither of this cohort nor derived from its kind of tree.")
    guests = guests_of(found, listed, parts, progress, means_of=wanted)
    test = column_test(cohort, column, progress) if column else None
    return of_map(found, map_plot(found, cut or column), cut, list(guests), test)


def of_map(
    found: CohortMap, bare: Plot, cut: CohortClusters | None, guests: Sequence[Guest], test: ColumnTest | None
) -> Made:
    sentence = f"{found.sentence} {cut.sentence}" if cut else found.sentence
    method = found.method + (cut.method.removeprefix(cut.distance_method) if cut else "")
    figure = with_test(with_guests(bare, guests, found.cohort), test)
    return Made.of(found, figure, sentence=sentence, method=f"{method} {test.method if test else ''}".rstrip())


def shepard(
    study: Study,
    progress: Progress,
    *,
    kind: str | None = None,
    method: str = "stress",
    stress: str = "raw",
    expansion: str = "numerical",
    neighbours: str = "least-distance",
    seed: int = 0,
) -> Made:
    how = {"method": method, "stress": stress, "expansion": expansion, "neighbours": neighbours}
    return of_shepard(map_of(Cohort.of(study, kind), progress, seed=seed, **how))


def of_shepard(found: CohortMap) -> Made:
    return Made.of(found, shepard_plot(found), rows=found.shepard_rows)


def clusters(
    study: Study,
    progress: Progress,
    *,
    kind: str | None = None,
    colour_by: str | None = None,
    by_cluster: bool = False,
    count: int | None = None,
    linkage: str = "ward",
    seed: int = 0,
) -> Made:
    cohort = Cohort.of(study, kind)
    column = _column(cohort, colour_by, by_cluster)
    return of_clusters(clusters_of(cohort, progress, count=count, linkage=linkage, seed=seed), column, by_cluster)


def of_clusters(found: CohortClusters, colour_by: str | None, by_cluster: bool) -> Made:
    return Made.of(found, dendrogram_plot(found, found if by_cluster else colour_by))


def outliers(study: Study, progress: Progress, *, kind: str | None = None) -> Made:
    return of_outliers(outliers_of(Cohort.of(study, kind), progress))


def of_outliers(found: CohortOutliers) -> Made:
    return Made.of(found, outlier_plot(found))


def _column(cohort: Cohort, colour_by: str | None, by_cluster: bool) -> str | None:
    if colour_by and by_cluster:
        raise TreeviewerError("Colour the trees by a column or by cluster, not both.")
    return cohort.heading(colour_by) if colour_by else None if by_cluster else cohort.group_column
