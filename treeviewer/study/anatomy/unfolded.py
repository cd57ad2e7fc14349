"""The branching diagram of a named tree, with its words."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from treeviewer.engine.anatomy.measures.calibre import calibres
from treeviewer.engine.anatomy.unfolding import Unfolding, unfold
from treeviewer.formats.tables.writing import column_rows
from treeviewer.model.arrays import Floats
from treeviewer.model.frame import LAYOUT_CAVEAT
from treeviewer.model.progress import Progress, unwatched
from treeviewer.model.radii import has_measured_radii
from treeviewer.model.topology import sum_below
from treeviewer.model.tree import Tree
from treeviewer.model.wording import counted, measured
from treeviewer.study.anatomy.named import Named, names_of


@dataclass(frozen=True, eq=False)
class Diagram:
    """Its branches are those of `named.tree`."""

    named: Named
    places: Unfolding
    widths: Floats
    """Diameters; without radii, nominal ones that follow the number of tips below."""

    @property
    def has_lengths(self) -> bool:
        return bool(self.named.tree.dimension) and not self.named.tree.frame.laid_out

    @cached_property
    def has_diameters(self) -> bool:
        return self.has_lengths and has_measured_radii(self.named.tree)

    @property
    def sentence(self) -> str:
        tree = self.named.tree
        deepest = measured(float(self.places.bottoms.max()), tree.frame.unit)
        return " ".join(
            [
                f"{tree.name}{' (synthetic)' * tree.synthetic} laid flat: {counted(len(tree), 'branch', 'branches')}"
                + ", with the patient's right on the left." * self.named.bronchial
                + "." * (not self.named.bronchial),
                f"Depth is path length, down to {deepest},"
                if self.has_lengths
                else f"Depth counts branches ({LAYOUT_CAVEAT}),",
                "and width is diameter." if self.has_diameters else "and width follows the number of tips below.",
            ]
        )

    @property
    def method(self) -> str:
        order = (
            "The right lung is on the left, the upper lobes are outermost, and segments follow in their numbers' "
            "order as far as the branching allows."
            if self.named.bronchial
            else "Siblings are in the order of their mean x coordinates."
        )
        return (
            "Each branch is an upright bar from the path length at its start to that at its end, measured from the "
            "root along the centrelines. The level lines that join siblings have no length. Bars are as wide as the "
            "branches in proportion to each other, but not on the scale of the depth, and none is thinner than a "
            f"hairline. Each subtree has a column of its own, so no lines cross. {order}"
        )

    def describe(self, branch: int) -> str:
        """In a line or two, for under the pointer."""
        places, unit = self.places, self.named.tree.frame.unit
        sizes = [f"{places.bottoms[branch] - places.tops[branch]:.3g} {unit} long"] * self.has_lengths
        sizes += [f"{self.widths[branch]:.3g} {unit} wide"] * (self.has_diameters and bool(self.widths[branch]))
        return f"{self.named.name_of(branch)}\n{', '.join(sizes)}".strip()

    def rows(self) -> list[list[object]]:
        tree, naming, places = self.named.tree, self.named.naming, self.places
        unit = tree.frame.unit if self.has_lengths else "branches"
        columns = {"branch": np.arange(len(tree)), "parent": tree.parents, "across": places.x}
        columns |= {f"top ({unit})": places.tops, f"bottom ({unit})": places.bottoms}
        if self.has_diameters:
            columns[f"diameter ({unit})"] = np.where(self.widths > 0, self.widths, np.nan)
        columns |= {"label": naming.labels, "segment": naming.segments, "lobe": naming.lobes}
        return column_rows(columns | ({"synthetic": np.full(len(tree), "yes")} if tree.synthetic else {}))


def diagram_of(given: Tree | Named, *, progress: Progress = unwatched) -> Diagram:
    """The whole tree flat and without crossings, with depth as path length."""
    named = names_of(given, progress=progress) if isinstance(given, Tree) else given
    tree, naming = named.tree, named.naming
    if tree.dimension and has_measured_radii(tree):
        widths = np.nan_to_num(calibres(tree).diameters)
    else:
        widths = np.cbrt(sum_below(tree.parents, tree.is_tip.astype(float)))
    return Diagram(named, unfold(tree, widths, naming, bronchial=named.bronchial), widths)
