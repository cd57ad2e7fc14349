"""Elastic QED, as the table of metrics knows it. Importing this does not load numba."""

from treeviewer.engine.spaces.qed.geodesic import Geodesic
from treeviewer.model.progress import Progress, unwatched
from treeviewer.model.tree import Tree


class Elastic:
    method = (
        "Distances are lengths of paths in an elastic form of the quotient Euclidean distance (Feragen et al., ACCV "
        "2010). Runs of branches were matched as one curve, wherever they were subdivided. A curve was described by "
        "its directions, scaled by the root of its share of the tree's mass, the integral of radius to the power 0.7. "
        "The squared distance also holds the mean squared sideways displacement of the heavier matched curves, beyond "
        "a cubic deformation of space, and the change in mean calibre. The matching was found by dynamic programming, "
        "so each distance is an upper bound."
    )
    mean_method = (
        "The mean was found by matching every tree to it and averaging the matched curves and their masses, in "
        "rounds, between which the branches of several trees were offered to it. It is approximate."
    )

    def distance(
        self, a: Tree, b: Tree, *, thorough: bool = False, ordered: bool = False, progress: Progress = unwatched
    ) -> float:
        from treeviewer.engine.spaces.elastic.matching import best_matching

        return best_matching(a, b, thorough=thorough, ordered=ordered, progress=progress).length

    def geodesic(
        self, a: Tree, b: Tree, *, thorough: bool = False, ordered: bool = False, progress: Progress = unwatched
    ) -> Geodesic:
        from treeviewer.engine.spaces.elastic.geodesic import ElasticGeodesic
        from treeviewer.engine.spaces.elastic.matching import best_matching

        matching = best_matching(a, b, thorough=thorough, ordered=ordered, progress=progress)
        return ElasticGeodesic.of(a, b, matching, ordered)


ELASTIC = Elastic()
