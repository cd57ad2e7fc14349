"""A fitted process as rows for CSV, and as a record for JSON."""

from collections.abc import Sequence

from treeviewer.engine.branching.graphs.links import Graph
from treeviewer.engine.branching.growth import Growth
from treeviewer.engine.branching.motifs import Motif
from treeviewer.engine.branching.process import Process
from treeviewer.study.branching.sentences import brood_in_words

_RECORDED_MOTIFS = 20


def mean_rows(process: Process, growth: Growth) -> list[list[object]]:
    """A state without parents has empty cells for its means."""
    rows: list[list[object]] = [["parent state", "child state", "mean", "low", "high", "parents", "children"]]
    children = process.census.children.sum(axis=0)
    for parent, count in enumerate(map(round, process.parents)):
        for child, name in enumerate(process.names):
            means = [
                float(own[parent, child]) if count else None for own in (process.mean_matrix, growth.low, growth.high)
            ]
            rows.append([process.names[parent], name, *means, count, round(children[parent, child])])
    return rows


def model_rows(process: Process) -> list[list[object]]:
    rows: list[list[object]] = [["parent state", "model", "law", "parameters", "log-likelihood", "BIC", "chosen"]]
    for name, choice in zip(process.names, process.choices, strict=True):
        if choice:
            rows += (
                [name, own.model, own.law.title, own.parameter_count, own.log_likelihood, own.bic, own is choice.best]
                for own in choice.compared
            )
    return rows


def motif_rows(process: Process, motifs: Sequence[Motif]) -> list[list[object]]:
    rows: list[list[object]] = [["parent state", "children", "observed", "expected", "share of parents"]]
    for own in motifs:
        words = brood_in_words(process.names, own.counts)
        rows.append([process.names[own.parent], words, own.observed, own.expected, own.share])
    return rows


def record(process: Process, growth: Growth, motifs: Sequence[Motif]) -> dict[str, object]:
    census, names = process.census, process.names
    headings, *models = model_rows(process)
    keys = [str(heading).lower().replace(" ", "_").replace("-", "_") for heading in headings]
    return {
        "states": list(names),
        "mean_matrix": process.mean_matrix.tolist(),
        "mean_matrix_low": growth.low.tolist(),
        "mean_matrix_high": growth.high.tolist(),
        "resampled": growth.resampled,
        "branches": census.branches.sum(axis=0).tolist(),
        "censored": census.censored.sum(axis=0).tolist(),
        "parents": process.parents.astype(int).tolist(),
        "children": census.children.sum(axis=0).astype(int).tolist(),
        "stateless": census.stateless,
        "initial": process.initial.tolist(),
        "growth_rate": growth.rate,
        "growth_rate_interval": growth.interval,
        "growth_rate_hidden": growth.why_hidden or None,
        "state": process.states.title,
        "cuts": [own.cuts for own in process.states.classes],
        "censoring": process.states.censoring_sentence,
        "log_likelihood": sum(choice.best.log_likelihood for choice in process.choices if choice),
        "parameters": process.parameter_count,
        "models": [dict(zip(keys, row, strict=True)) for row in models],
        "graphs": [_links(choice.graph, names) if choice and choice.graph else None for choice in process.choices],
        "motifs": [own._asdict() | {"parent": names[own.parent]} for own in motifs[:_RECORDED_MOTIFS]],
    }


def _links(graph: Graph, names: Sequence[str]) -> dict[str, list[list[str]]]:
    return {
        kind: [[names[link.first], names[link.second], link.relation] for link in links]
        for kind, links in (("arcs", graph.arcs), ("edges", graph.edges))
    }
