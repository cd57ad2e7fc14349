"""What a split network is made from: a cohort's map, its trees' splits, or a NEXUS file."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from treeviewer.engine.variants.network.limits import check_taxa
from treeviewer.engine.variants.network.systems import SplitSystem, line_splits
from treeviewer.formats.phylogenies.networks import read_taxa
from treeviewer.model.arrays import Floats
from treeviewer.model.errors import FileError, TreeviewerError
from treeviewer.model.progress import Progress
from treeviewer.model.wording import counted
from treeviewer.study.cohort import Cohort

if TYPE_CHECKING:
    from treeviewer.study.anatomy.own import AtlasSource

_FROM_POINTS = "Each split that a straight line makes of the points was weighted by the measure of such lines."


@dataclass(frozen=True, eq=False)
class Source:
    taxa: Sequence[str]
    given: SplitSystem
    nouns: tuple[str, str]
    """What one taxon is, and several."""
    distances: str
    """What the fit is to."""
    account: str
    method: str
    unit: str = ""
    places: Floats | None = None
    cohort: Cohort | None = None
    """Those who count, if the taxa are trees."""
    synthetic: bool = False


def from_points(points: ArrayLike, names: Sequence[str] | None = None, account: str = "") -> Source:
    places = np.asarray(points, float)
    if places.ndim != 2 or places.shape[1] != 2 or not np.isfinite(places).all():
        raise TreeviewerError("Each location must be two numbers.")
    check_taxa(len(places), "locations")
    taxa = [str(number + 1) for number in range(len(places))] if names is None else list(names)
    if not len(set(taxa)) == len(taxa) == len(places):
        raise TreeviewerError(f"Each of the {len(places):,} locations needs a name of its own.")
    account = f"n = {len(taxa):,}{account}."
    return Source(
        taxa, line_splits(places), ("place", "places"), "straight distances", account, _FROM_POINTS, "", places
    )


def from_file(path: Path) -> Source:
    """A location's first number runs up and its second across, as latitude and longitude do."""
    taxa = read_taxa(path)
    try:
        check_taxa(len(taxa.names))
    except TreeviewerError as error:
        raise FileError(path, f"a{str(error)[1:]}") from error
    if taxa.splits is None:
        return from_points(np.flip(np.asarray(taxa.locations), axis=1), taxa.names, f" locations in {path.name}")
    account = f"n = {len(taxa.names):,} taxa, with {counted(len(taxa.splits[1]), 'split')} in {path.name}."
    words = "distances that the file's splits give", account, "The weighted splits were read from a NEXUS file."
    return Source(taxa.names, SplitSystem(*taxa.splits), ("taxon", "taxa"), *words, synthetic=taxa.synthetic)


def from_map(cohort: Cohort, progress: Progress) -> Source:
    from treeviewer.study.maps import map_of

    check_taxa(len(cohort), "trees")
    found = map_of(cohort, progress)
    account = f"{found.headcount} {found.measured_by} The map's own stress is {found.embedding.stress:.2f}."
    words = "distances on the map", account, f"{found.method} {_FROM_POINTS}", found.unit
    given = line_splits(found.points)
    return Source(cohort.names, given, ("tree", "trees"), *words, found.points, cohort, cohort.synthetic)


def from_splits(cohort: Cohort, weights: str | None, atlas: "AtlasSource | None", progress: Progress) -> Source:
    """The taxa are the leaves that all the trees have."""
    from treeviewer.study.variants.restricted import splits_of

    cohort, table = splits_of(cohort, None, False, atlas, progress)
    frame = cohort.entries[0].tree.frame
    check_taxa(len(table.leaves), "leaves")
    measured = not np.isnan(table.leaf_lengths).any()
    weights = weights or ("length" if measured and frame.phylogram else "frequency")
    inner = table.support(cohort.weights)
    outer: Floats = np.ones(len(table.leaves))
    how, unit = "the share of the trees that have it", ""
    if weights == "length":
        if not measured:
            raise TreeviewerError("Some of the trees have no branch lengths; weigh the splits by frequency.")
        lengths, outer = table.mean_lengths(cohort.weights)
        inner, how, unit = (
            inner * lengths,
            "its mean length, with 0 for a tree that lacks it",
            cohort.unit * (not frame.laid_out),
        )
    given = SplitSystem(np.vstack([table.sides(), np.eye(len(outer), dtype=bool)]), np.append(inner, outer))
    method = f"The trees were taken as unrooted, on the leaves that all have. Each split was weighted by {how}."
    distances = "mean distances in the trees" if weights == "length" else "mean numbers of branches between leaves"
    key = "A split that all trees have weighs 1." * (weights == "frequency")
    words = distances, " ".join(filter(None, [cohort.account(), table.remark, key])), method, unit
    return Source(table.leaves, given, ("leaf", "leaves"), *words, synthetic=cohort.synthetic)
