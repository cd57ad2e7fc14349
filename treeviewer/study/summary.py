"""The basic facts of a tree and of a branch."""

from typing import Any

import numpy as np

from treeviewer.model.tree import Tree
from treeviewer.model.wording import counted, measured


def summary(tree: Tree) -> dict[str, Any]:
    return {
        "name": tree.name,
        "branches": len(tree),
        "tips": int(tree.is_tip.sum()),
        "length": float(tree.lengths.sum()),
        "root": tree.root.tolist(),
        "repairs": list(tree.repairs),
        "dimension": tree.dimension,
        "unit": tree.frame.unit,
        "unit_assumed": tree.frame.unit_assumed,
        "aligned_to": tree.frame.aligned_to,
        "synthetic": tree.synthetic,
        "interpolated": tree.interpolated,
    }


def description(tree: Tree) -> str:
    return ", ".join([dimensions(tree), *caveats(tree)])


def dimensions(tree: Tree) -> str:
    length = (
        f"total length {measured(tree.lengths.sum(), tree.frame.unit)}" + " (unit assumed)" * tree.frame.unit_assumed
    )
    sizes = [
        f"{tree.dimension}D",
        counted(len(tree), "branch", "branches"),
        counted(int(tree.is_tip.sum()), "tip"),
        length,
    ]
    return ", ".join(sizes)


def caveats(tree: Tree) -> list[str]:
    """What must be said wherever this tree is shown."""
    said = {"synthetic": tree.synthetic, "interpolated": tree.interpolated, tree.frame.alignment_note: True}
    return [text for text, applies in said.items() if text and applies]


def branch_facts(tree: Tree, branch: int) -> dict[str, str]:
    facts = {"Generation": str(tree.generations[branch]), "Length": measured(tree.lengths[branch], tree.frame.unit)}
    if tree.radii is not None:
        facts["Mean radius"] = measured(tree.branch_means(tree.radii)[branch], tree.frame.unit)
    for name, values in tree.attributes.items():
        value = values[branch]
        facts.setdefault(name, f"{value:.4g}" if isinstance(value, np.floating) else str(value))
    return facts
