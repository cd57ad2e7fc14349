"""The figure of some trees' barcodes."""

from typing import TYPE_CHECKING, Any

from treeviewer.render.plots.description import Plot
from treeviewer.render.plots.persistence import Series, barcode_plot, diagram_plot
from treeviewer.render.theme import CLASSES, COLOUR_A, COLOUR_B

if TYPE_CHECKING:
    from treeviewer.study.persistence.barcodes import TreeBarcodes
    from treeviewer.study.persistence.loops import TreeLoops


def barcode_plots(result: "TreeBarcodes | TreeLoops") -> list[Plot]:
    """The diagram and the barcode. Trees have a colour each while there are colours enough to tell them apart."""
    count = len(result.trees)
    colours = (COLOUR_A, COLOUR_B) if count == 2 else CLASSES if 2 < count <= len(CLASSES) else ["accent"] * count
    series = [Series(result.bars[place], tree.name, colours[place]) for place, tree in enumerate(result.trees)]
    fields: dict[str, Any] = {"note": f"{result.sentence} {result.caveats}".strip(), "synthetic": result.synthetic}
    if count > len(CLASSES):
        fields["legend"] = None
    return [
        diagram_plot(series, result.quantity, result.unit, title="Persistence diagram", **fields | {"legend": None}),
        barcode_plot(series, result.quantity, result.unit, title="Barcode", **fields),
    ]
