"""The exact length and timing of the shortest path that keeps a given matching alive."""

from typing import NamedTuple

import numpy as np

from treeviewer.engine.spaces.owen_provan import support_pairs
from treeviewer.engine.spaces.qed.shape import Shape
from treeviewer.model.arrays import Flags, Floats, Ints
from treeviewer.runtime.jit import kernel, subroutine


class _Clusters(NamedTuple):
    """Matched nodes cut a tree into regions, and only unmatched nodes of the same region can cross.

    A region is named after the matched node above it. Its *exits* are the matched nodes directly below,
    numbered in preorder, so each unmatched node's cluster is the run of `span` exits from `first`.
    """

    first: Ints
    span: Ints
    exits: Ints
    """For a region, how many exits it has."""
    chain: Ints
    """Links each region to its nodes that may cross, one after another; 0 ends the chain."""
    exit_chain: Ints
    """Links each exit to the one before it; 0 ends the chain."""
    last_exit: Ints


@kernel
def squared_length(a: Shape, b: Shape, partners: Ints) -> tuple[float, Floats, Floats]:
    """The path's squared length, when each node of `a` has collapsed, and when each of `b` starts to grow.

    `partners[u]` is the node of `b` that u is matched to, or -1. The roots match.
    """
    total, deaths, births = crossing_loss(a, b, _with_shared_clusters(a, b, partners))
    growing = np.ones(len(b.parents))
    for u in range(len(partners)):
        v = partners[u]
        if v < 0:
            total += a.squares[u]
        else:
            growing[v] = 0
            for axis in range(a.attributes.shape[1]):
                total += (a.attributes[u, axis] - b.attributes[v, axis]) ** 2
    for v in range(len(growing)):
        total += growing[v] * b.squares[v]
    return total, deaths, births


@subroutine
def _with_shared_clusters(a: Shape, b: Shape, partners: Ints) -> Ints:
    """The matching, and also the lowest two nodes of each cluster that both trees have.

    These cross nothing, and nothing below them crosses anything above. So they keep the regions small even where
    thousands of inner branches are unmatched.
    """
    # The cluster of v is the matched nodes of B from number `before[v]` up to `before[stops[v]]`.
    before, holders, held = np.full(len(b.parents) + 1, 0), np.full(len(b.parents), 0), 0
    for v in partners:
        before[v + 1] = v >= 0
    for v in range(len(b.parents)):
        before[v + 1] += before[v]
    for v in range(len(b.parents)):
        if before[b.stops[v]] > before[v]:
            holders[held], held = v, held + 1
    size = len(partners)
    shared, count, largest_part = np.full(size, 0), np.full(size, 0), np.full(size, 0)
    first, stop = np.full(size, len(before)), np.full(size, 0)
    for u in range(size - 1, 0, -1):
        v = shared[u] = partners[u]
        if v >= 0:
            count[u], first[u], stop[u] = count[u] + 1, before[v], before[b.stops[v]]
        elif largest_part[u] < count[u] == stop[u] - first[u]:
            shared[u] = _lowest_with_cluster(b.stops, before, holders[:held], first[u], stop[u])
        parent = a.parents[u]
        count[parent], largest_part[parent] = count[parent] + count[u], max(largest_part[parent], count[u])
        first[parent], stop[parent] = min(first[parent], first[u]), max(stop[parent], stop[u])
    return shared


@subroutine
def _lowest_with_cluster(stops: Ints, before: Ints, holders: Ints, first: int, stop: int) -> int:
    """Or -1. In preorder, clusters are sorted by their start and then from the largest down."""
    low, high = 0, len(holders)
    while high - low > 1:
        middle = (low + high) // 2
        v = holders[middle]
        if before[v] < first or (before[v] == first and before[stops[v]] >= stop):
            low = middle
        else:
            high = middle
    v = holders[low]
    return int(v) if before[v] == first and before[stops[v]] == stop else -1


@subroutine
def branch_gain(a: Shape, b: Shape, u: int, v: int) -> float:
    """What matching two branches saves on shrinking one and growing the other."""
    gain = 0.0
    for axis in range(a.attributes.shape[1]):
        gain += 2 * a.attributes[u, axis] * b.attributes[v, axis]
    return gain


@subroutine
def crossing_loss(a: Shape, b: Shape, partners: Ints) -> tuple[float, Floats, Floats]:
    """What crossing branches add to the squared length, with the times of `squared_length`."""
    partners_of_b = np.full(len(b.parents), -1)
    for u in range(len(partners)):
        if partners[u] >= 0:
            partners_of_b[partners[u]] = u
    clusters_a, clusters_b = _clusters(a, partners), _clusters(b, partners_of_b)
    loss, deaths, births = 0.0, np.ones(len(a.parents)), np.zeros(len(b.parents))
    for region in range(len(partners)):
        if partners[region] < 0 or not clusters_a.chain[region] or not clusters_b.chain[partners[region]]:
            continue
        nodes_a, squares_a = _follow(clusters_a.chain, region, a.squares)
        nodes_b, squares_b = _follow(clusters_b.chain, partners[region], b.squares)
        crossing = _crossing(clusters_a, clusters_b, partners, region, nodes_a, nodes_b)
        region_loss, region_deaths, region_births = support_pairs(crossing, squares_a, squares_b)
        loss += region_loss
        for i in range(len(nodes_a)):
            deaths[nodes_a[i]] = region_deaths[i]
        for j in range(len(nodes_b)):
            births[nodes_b[j]] = region_births[j]
    return loss, deaths, births


@subroutine
def _clusters(shape: Shape, partners: Ints) -> _Clusters:
    size = len(partners)
    regions, first, span, exits = np.full(size, 0), np.full(size, 0), np.full(size, 0), np.full(size, 0)
    chain, exit_chain, last_exit = np.full(size, 0), np.full(size, 0), np.full(size, 0)
    for u in range(1, size):
        parent = shape.parents[u]
        region = regions[u] = parent if partners[parent] >= 0 else regions[parent]
        first[u] = exits[region]
        if partners[u] >= 0:
            exits[region] += 1
            exit_chain[u], last_exit[region] = last_exit[region], u
    for u in range(size - 1, 0, -1):
        span[shape.parents[u]] += 1 if partners[u] >= 0 else span[u]
        if partners[u] < 0 and 1 < span[u] < exits[regions[u]] and shape.squares[u] > 0:
            chain[u], chain[regions[u]] = chain[regions[u]], u
    return _Clusters(first, span, exits, chain, exit_chain, last_exit)


@subroutine
def _follow(chain: Ints, region: int, squares: Floats) -> tuple[Ints, Floats]:
    count, node = 0, chain[region]
    while node:
        count, node = count + 1, chain[node]
    nodes, their_squares = np.full(count, 0), np.zeros(count)
    node = region
    for i in range(count):
        node = chain[node]
        nodes[i], their_squares[i] = node, squares[node]
    return nodes, their_squares


@subroutine
def _crossing(a: _Clusters, b: _Clusters, partners: Ints, region: int, nodes_a: Ints, nodes_b: Ints) -> Flags:
    """Which clusters overlap with neither containing the other."""
    exits = a.exits[region]
    place_in_a = np.full(exits, 0)
    node = a.last_exit[region]
    while node:
        place_in_a[b.first[partners[node]]] = a.first[node]
        node = a.exit_chain[node]
    crossing = np.zeros((len(nodes_a), len(nodes_b)), np.bool_)
    inside = np.full(exits + 1, 0)  # how many of B's first k exits lie in the cluster of u
    for i, u in enumerate(nodes_a):
        for k in range(exits):
            inside[k + 1] = inside[k] + (0 <= place_in_a[k] - a.first[u] < a.span[u])
        for j, v in enumerate(nodes_b):
            shared = inside[b.first[v] + b.span[v]] - inside[b.first[v]]
            crossing[i, j] = 0 < shared < min(a.span[u], b.span[v])
    return crossing
