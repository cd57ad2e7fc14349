from collections import defaultdict
from itertools import combinations, permutations, product

import numpy as np
import pytest

from treeviewer.engine.branching.graphs.mixed import MixedGraph, essential
from treeviewer.engine.branching.graphs.search import best_directed


@pytest.fixture(scope="module")
def graphs():
    """All that are acyclic, on four vertices."""
    pairs, found = list(combinations(range(4), 2)), []
    for kinds in product(" -><", repeat=len(pairs)):
        links = list(zip(pairs, kinds, strict=True))
        edges = frozenset(pair for pair, kind in links if kind == "-")
        arcs = frozenset(pair if kind == ">" else pair[::-1] for pair, kind in links if kind in "><")
        found.append(MixedGraph(4, edges, arcs))
    return [graph for graph in found if graph.parts is not None]


def reach(steps):
    adjacent = np.eye(4)
    for first, second in steps:
        adjacent[first, second] = adjacent[second, first] = 1
    return np.linalg.matrix_power(adjacent, 3) > 0


def independences(graph):
    """By the definition: separation in the moral graph of all that leads to the vertices in question."""
    steps = {*graph.arcs, *graph.edges, *(pair[::-1] for pair in graph.edges)}
    joined, found = reach(graph.edges), set()
    moral = {}
    for size in (2, 3, 4):
        for asked in combinations(range(4), size):
            kept = set(asked)
            for _ in range(2):
                kept |= {source for source, target in steps if target in kept}
            arcs = [arc for arc in graph.arcs if arc[1] in kept]
            married = {(a, c) for (a, b), (c, d) in combinations(arcs, 2) if joined[b, d]}
            moral[asked] = {step for step in steps if step[1] in kept} | married
    for asked, links in moral.items():
        for a, b in combinations(asked, 2):
            given = set(asked) - {a, b}
            if not reach(link for link in links if given.isdisjoint(link))[a, b]:
                found.add((a, b, *sorted(given)))
    return frozenset(found)


def test_an_arrow_is_kept_only_if_every_graph_with_the_same_independences_has_it(graphs):
    classes = defaultdict(list)
    for graph in graphs:
        classes[independences(graph)].append(graph)
    assert (len(graphs), len(classes)) == (1688, 200)
    for members in classes.values():
        [shown] = {essential(graph) for graph in members}
        assert shown in members
        assert shown.arcs == frozenset.intersection(*(graph.arcs for graph in members))


@pytest.mark.parametrize("seed", range(3))
def test_the_best_directed_graph_of_a_few_counts_is_the_best_of_all(graphs, seed):
    scores = defaultdict(np.random.default_rng(seed).random)
    best = min((graph for graph in graphs if not graph.edges), key=lambda own: sum(scores[p] for p in own.parts))
    assert best_directed(4, scores.__getitem__) == best


def test_a_directed_graph_of_many_counts_is_climbed_to():
    arcs = frozenset(pair for pair in permutations(range(7), 2) if pair[0] - pair[1] in (1, 3))
    found = best_directed(7, lambda part: sum(-1 if arc in arcs else 1 for arc in part.arcs))
    assert found == MixedGraph(7, arcs=arcs)
