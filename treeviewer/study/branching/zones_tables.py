"""Zones as rows for CSV, and as a record for JSON."""

from typing import TYPE_CHECKING

import numpy as np

from treeviewer.engine.branching.zones.results import TreeZones

if TYPE_CHECKING:
    from treeviewer.study.branching.zones import Zones

Rows = list[list[object]]


def _zone_rows(result: "Zones") -> Rows:
    headings = ["tree", "zone", "type", "type probability", "zone above", "first branch", "branches"]
    rows: Rows = [[*headings, *(f"in state {name}" for name in result.states.names)]]
    for name, own in zip(result.cohort.names, result.found.trees, strict=True):
        columns = (own.types + 1, own.certainty, own.above + 1, own.firsts, own.sizes, own.counts)
        cells = zip(*(column.tolist() for column in columns), strict=True)
        for zone, (kind, certainty, above, first, size, counts) in enumerate(cells, 1):
            rows.append([name, zone, kind, certainty, above or None, first, size, *counts])
    return rows


def _branch_rows(result: "Zones") -> Rows:
    """A tree from a table keeps the ids of its rows, by which the result can be joined to it."""
    names, has_ids = [*result.states.names, None], any("id" in tree.attributes for tree in result.trees)
    rows: Rows = [["tree", "branch", "zone", "type", "state", *["id in file"] * has_ids]]
    for place, (name, tree) in enumerate(zip(result.cohort.names, result.trees, strict=True)):
        own, ids = result.found.trees[place], tree.attributes.get("id", np.full(len(tree), None))
        columns = (own.zones + 1, own.types[own.zones] + 1, result.states.codes[place], ids)
        for branch, (zone, kind, code, its_id) in enumerate(zip(*(each.tolist() for each in columns), strict=True)):
            rows.append([name, branch, zone, kind, names[code], *[its_id] * has_ids])
    return rows


def _tree_rows(result: "Zones") -> Rows:
    summaries = [_summary(name, own) for name, own in zip(result.cohort.names, result.found.trees, strict=True)]
    return [[*summaries[0]], *([*own.values()] for own in summaries)]


TABLES = {"zones": _zone_rows, "branches": _branch_rows, "trees": _tree_rows}


def _summary(name: str, own: TreeZones) -> dict[str, object]:
    return {
        "tree": name,
        "zones": len(own.firsts),
        "patchiness": own.patchiness,
        "chance": float(own.chance.mean()) if len(own.chance) else None,
        "p": own.p,
        "draws": len(own.chance),
        "likeness": own.likeness.observed if own.likeness else None,
        "likeness_shuffled": own.likeness.shuffled if own.likeness else None,
        "penalty": own.penalty,
        "exact": own.exact,
    }


def record(result: "Zones") -> dict[str, object]:
    found = result.found
    trees = [
        _summary(name, own)
        | {
            "zone_types": (own.types + 1).tolist(),
            "zone_counts": own.counts.tolist(),
            "first_branches": own.firsts.tolist(),
            "branch_zones": (own.zones + 1).tolist(),
        }
        for name, own in zip(result.cohort.names, found.trees, strict=True)
    ]
    return {
        "states": list(result.states.names),
        "judged_by": "inheritance" if found.inherited else "mix",
        "types": result.type_names,
        "type_counts": found.type_counts.tolist(),
        "type_bic": list(found.bic),
        "trees": trees,
    }
