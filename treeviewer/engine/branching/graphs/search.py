"""The search for the graph of least BIC. A graph's score is the sum of its parts', which the caller caches."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import combinations, permutations
from math import inf

from treeviewer.engine.branching.graphs.mixed import MixedGraph, Part, edge, essential

Score = Callable[[Part], float]
Moves = Callable[[MixedGraph], Iterable[MixedGraph]]

KINDS = ("independent", "undirected", "directed", "mixed")
MOST_EXHAUSTED = 5
"""Up to this many counts, every directed graph is considered."""
LEAST_GAIN = 1e-4
CLEAR_EVIDENCE = 4.0
"""A difference in BIC: odds of about 7 to 1."""


def best_graphs(size: int, score: Score, kinds: tuple[str, ...]) -> Iterator[tuple[str, MixedGraph]]:
    """Each search starts from the result of a simpler one, so the mixed graph is never worse than the others."""

    @cache
    def best(kind: str) -> MixedGraph:
        if kind == "independent":
            return MixedGraph(size)
        if kind == "directed":
            return best_directed(size, score)
        if kind == "undirected":
            return _climbed([MixedGraph(size, best("directed").skeleton)], _edge_moves, score)
        start = min(best("undirected"), best("directed"), key=lambda graph: _total(graph, score))
        return _climbed([start, essential(start)], _mixed_moves, score)

    return ((kind, best(kind)) for kind in kinds)


def best_directed(size: int, score: Score) -> MixedGraph:
    if size <= MOST_EXHAUSTED:
        return _best_of_all_directed(size, score)
    return _climbed([MixedGraph(size)], _arc_moves, score)


def with_sure_arcs(graph: MixedGraph, score: Score) -> MixedGraph:
    """Keeps an arrow only if it is in every graph that is equivalent to this one, or to a near rival with its links."""
    limit = _total(graph, score) + CLEAR_EVIDENCE
    arcs = essential(graph).arcs
    for rival in dict.fromkeys([MixedGraph(graph.size, graph.skeleton), *_mixed_moves(graph)]):
        if arcs and rival.skeleton == graph.skeleton and _total(rival, score) < limit:
            arcs &= essential(rival).arcs
    return MixedGraph(graph.size, graph.skeleton - {edge(*arc) for arc in arcs}, arcs)


def _total(graph: MixedGraph, score: Score) -> float:
    return inf if graph.parts is None else sum(map(score, graph.parts))


def _climbed(starts: list[MixedGraph], moves: Moves, score: Score) -> MixedGraph:
    """From each start, takes the best move until none gains."""
    best, least, visited = starts[0], inf, set()
    for graph in starts:
        total = _total(graph, score)
        while graph not in visited:
            visited.add(graph)
            for neighbour in moves(graph):
                if (own := _total(neighbour, score)) < total - LEAST_GAIN:
                    graph, total = neighbour, own
        if total < least - LEAST_GAIN:
            best, least = graph, total
    return best


def _edge_moves(graph: MixedGraph) -> Iterator[MixedGraph]:
    for pair in combinations(range(graph.size), 2):
        yield graph.without(pair) if pair in graph.edges else graph.with_edge(pair)


def _arc_moves(graph: MixedGraph) -> Iterator[MixedGraph]:
    """Adds, removes or reverses an arc, or makes one of an edge."""
    for pair in permutations(range(graph.size), 2):
        yield graph.without(pair) if pair in graph.arcs else graph.with_arc(pair)


def _count_moves(graph: MixedGraph) -> Iterator[MixedGraph]:
    """Moves one count into another part, or between two, and turns its links to suit."""
    parts = graph.parts or ()
    rank_of = {member: 2 * place for place, part in enumerate(parts) for member in part.members}
    for moved in range(graph.size):
        for rank in range(-1, 2 * len(parts)):
            yield graph.ranked([rank if vertex == moved else rank_of[vertex] for vertex in range(graph.size)])


def _mixed_moves(graph: MixedGraph) -> Iterable[MixedGraph]:
    return dict.fromkeys([*_edge_moves(graph), *_arc_moves(graph), *_count_moves(graph)])


def _best_of_all_directed(size: int, score: Score) -> MixedGraph:
    """The best graph on a set of counts is the best on all but its last, with that one's best parents among them."""
    sets = [members for length in range(size + 1) for members in combinations(range(size), length)]
    best: dict[tuple[int, ...], tuple[float, tuple[Part, ...]]] = {(): (0.0, ())}
    for members in sets[1:]:
        options = []
        for last in members:
            rest = tuple(vertex for vertex in members if vertex != last)
            total, parts = best[rest]
            for given in filter(set(rest).issuperset, sets):
                part = Part((last,), (), tuple((source, last) for source in given))
                options.append((total + score(part), (*parts, part)))
        best[members] = min(options)
    return MixedGraph(size, arcs=frozenset(arc for part in best[sets[-1]][1] for arc in part.arcs))
