"""A law that factorises over the parts of a graph, and the best such law of each kind."""

from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from treeviewer.engine.branching.families import Component, fit_component
from treeviewer.engine.branching.graphs.links import Graph, Link
from treeviewer.engine.branching.graphs.mixed import MixedGraph, Pair, Part, edge
from treeviewer.engine.branching.graphs.search import best_graphs, with_sure_arcs
from treeviewer.engine.branching.laws import Broods
from treeviewer.model.arrays import Floats, Ints
from treeviewer.model.progress import Progress

MOST_SEARCHED = 6
_DRAWS = 20_000


@dataclass(frozen=True, eq=False)
class GraphicalLaw:
    size: int
    components: tuple[Component, ...]
    """Each after those that it is given. A state that is in none never occurs."""
    graph: Graph

    @property
    def title(self) -> str:
        families = ", ".join(dict.fromkeys(own.title for own in self.components))
        if self.graph.arcs or self.graph.edges:
            return f"Graph: {families}"
        return f"Independent: {families}" if families else "No children"

    @property
    def parameter_count(self) -> int:
        return sum(own.parameter_count for own in self.components)

    @cached_property
    def mean(self) -> Floats:
        """Approximate for a count that is given others: its conditional mean is averaged over simulated broods."""
        draws = _DRAWS if any(own.given for own in self.components) else 1
        counts, mean = self.sample(draws, np.random.default_rng(0)), np.zeros(self.size)
        for own in self.components:
            mean[list(own.members)] = own.means(counts).mean(axis=0)
        return mean

    def log_probabilities(self, counts: Ints) -> Floats:
        absent = np.delete(counts, [member for own in self.components for member in own.members], axis=1)
        logs = np.where(absent.any(axis=1), -np.inf, 0.0)
        for own in self.components:
            logs += own.log_probabilities(counts)
        return logs

    def sample(self, size: int, random: np.random.Generator) -> Ints:
        counts = np.zeros((size, self.size), dtype=np.int64)
        for own in self.components:
            counts[:, list(own.members)] = own.sample(counts, random)
        return counts


def graphical_laws(broods: Broods, kinds: tuple[str, ...], progress: Progress) -> dict[str, GraphicalLaw]:
    """The best law that is found of each of these kinds."""
    counts = broods.counts
    occurring = np.flatnonzero(counts.any(axis=0)).tolist()
    commonest = np.argsort(-(broods.weights @ (counts > 0)), kind="stable").tolist()
    varying = [state for state in commonest if np.ptp(counts[:, state])]
    searched, unsearched = sorted(varying[:MOST_SEARCHED]), tuple(sorted(varying[MOST_SEARCHED:]))
    apart = [fit_component(broods, (state,)) for state in occurring if state not in searched]
    laws: dict[str, GraphicalLaw] = {}

    def states(pairs: tuple[Pair, ...]) -> list[Pair]:
        return [(searched[first], searched[second]) for first, second in pairs]

    @cache
    def fitted(part: Part) -> Component:
        progress(len(laws), len(kinds))
        members, given = ([searched[vertex] for vertex in own] for own in (part.members, part.given))
        return fit_component(broods, members, given, edges=states(part.edges), arcs=states(part.arcs))

    @cache
    def score(part: Part) -> float:
        return fitted(part).bic

    for kind, graph in best_graphs(len(searched), score, kinds):
        components = [fitted(part) for part in graph.parts or ()]
        arcs, edges = _links(with_sure_arcs(graph, score), searched, components)
        laws[kind] = GraphicalLaw(counts.shape[1], (*apart, *components), Graph(arcs, edges, unsearched))
    return laws


def _links(graph: MixedGraph, states: list[int], components: list[Component]) -> tuple[tuple[Link, ...], ...]:
    """The arcs and the edges to show."""
    signs = {edge(*pair): sign for own in components for pair, sign in own.signs.items()}

    def link(first: int, second: int) -> Link:
        return Link(first, second, "together" if signs[edge(first, second)] > 0 else "excluding")

    return tuple(tuple(link(states[a], states[b]) for a, b in sorted(own)) for own in (graph.arcs, graph.edges))
