"""A map of a few trees, and what it makes of their distances."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
from scipy.spatial.distance import squareform

from treeviewer.engine.embedding.classical import laid_onto
from treeviewer.engine.embedding.embeddings import Embedding
from treeviewer.engine.embedding.maps import embed
from treeviewer.study.lessons.paths import path_between
from treeviewer.study.lessons.setup import Scene, Setup


@dataclass(frozen=True, eq=False)
class MapScene(Scene):
    embedding: Embedding


def map_scene(setup: Setup) -> MapScene:
    pairs = list(combinations(setup.trees, 2))
    paths = [path_between(setup.trees[one], setup.trees[other]) for one, other in pairs]
    distances = squareform([path.length for path in paths])
    flat, solid = (embed(distances, method=setup.options["method"], dimensions=count) for count in (2, 3))
    true, mapped = flat.shepard()
    worst = int(abs(mapped - true).round(2).argmax())
    numbers = {
        "stress": flat.stress,
        "stress_3d": solid.stress,
        "pair": " to ".join(pairs[worst]),
        "true": true[worst],
        "mapped": mapped[worst],
    }
    # A, B and C keep to their corners, or the map would spin as a tree is dragged.
    corners = np.vstack([[(-1, -1), (1, -1), (-1, 1)], np.full((len(distances) - 3, 2), np.nan)])
    return MapScene(numbers, all(path.exact for path in paths), flat.moved(laid_onto(flat.points, corners)))
