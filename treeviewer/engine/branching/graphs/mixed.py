"""Mixed acyclic graphs (chain graphs), and which of them state the same independences."""

from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, permutations
from typing import NamedTuple

Pair = tuple[int, int]


class Part(NamedTuple):
    """Counts that are joined by edges, with the arcs into them: one factor of a graphical law."""

    members: tuple[int, ...]
    edges: tuple[Pair, ...]
    arcs: tuple[Pair, ...]

    @property
    def given(self) -> tuple[int, ...]:
        return tuple(sorted({source for source, _ in self.arcs}))


def edge(first: int, second: int) -> Pair:
    return (first, second) if first < second else (second, first)


@dataclass(frozen=True)
class MixedGraph:
    size: int
    edges: frozenset[Pair] = frozenset()
    """The lower vertex first."""
    arcs: frozenset[Pair] = frozenset()
    """(from, to)"""

    @cached_property
    def parts(self) -> tuple[Part, ...] | None:
        """Each after those that it is given. None if a cycle holds an arc and goes against none."""
        labels = list(range(self.size))
        for first, second in self.edges:
            kept, lost = edge(labels[first], labels[second])
            labels = [kept if label == lost else label for label in labels]
        edges, arcs = sorted(self.edges), sorted(self.arcs)
        waiting, parts = set(labels), []
        while waiting:
            ready = waiting - {labels[target] for source, target in arcs if labels[source] in waiting}
            if not ready:
                return None
            waiting -= ready
            parts += [
                Part(
                    tuple(vertex for vertex, own in enumerate(labels) if own == label),
                    tuple(pair for pair in edges if labels[pair[1]] == label),
                    tuple(pair for pair in arcs if labels[pair[1]] == label),
                )
                for label in sorted(ready)
            ]
        return tuple(parts)

    @property
    def skeleton(self) -> frozenset[Pair]:
        return self.edges | {edge(*arc) for arc in self.arcs}

    def without(self, pair: Pair) -> "MixedGraph":
        return MixedGraph(self.size, self.edges - {edge(*pair)}, self.arcs - {pair, pair[::-1]})

    def with_edge(self, pair: Pair) -> "MixedGraph":
        return MixedGraph(self.size, self.edges | {edge(*pair)}, self.without(pair).arcs)

    def with_arc(self, pair: Pair) -> "MixedGraph":
        rest = self.without(pair)
        return MixedGraph(self.size, rest.edges, rest.arcs | {pair})

    def ranked(self, ranks: list[int]) -> "MixedGraph":
        """The same links, as edges within a rank and as arcs towards higher ranks. It is always acyclic."""
        pairs = self.skeleton
        return MixedGraph(
            self.size,
            frozenset((a, b) for a, b in pairs if ranks[a] == ranks[b]),
            frozenset((a, b) if ranks[a] < ranks[b] else (b, a) for a, b in pairs if ranks[a] != ranks[b]),
        )


def essential(graph: MixedGraph) -> MixedGraph:
    """The equivalent graph whose arcs are those that all equivalent graphs have (the largest chain graph).

    Two graphs state the same independences exactly when this is the same for both.
    """
    while arcs := _needless_arcs(graph):
        graph = MixedGraph(graph.size, graph.edges | {edge(*arc) for arc in arcs}, graph.arcs - arcs)
    return graph


def _needless_arcs(graph: MixedGraph) -> set[Pair]:
    """The arcs between two parts that can be merged without making or losing an independence."""
    for upper, lower in permutations(graph.parts or (), 2):
        inside = [vertex for vertex in lower.given if vertex in upper.members]
        outside = [vertex for vertex in lower.given if vertex not in upper.members]
        if (
            inside
            and graph.edges.issuperset(combinations(inside, 2))
            and graph.arcs.issuperset((source, target) for source in outside for target in inside)
        ):
            return {arc for arc in lower.arcs if arc[0] in inside}
    return set()
