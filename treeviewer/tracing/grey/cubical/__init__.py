"""The persistence of grey images: which components, loops and cavities last as a threshold falls, and where."""

from treeviewer.tracing.grey.cubical.features import Cavities, Components, Holes, ImageDiagram, Loops
from treeviewer.tracing.grey.cubical.sweep import diagrams

__all__ = ["Cavities", "Components", "Holes", "ImageDiagram", "Loops", "diagrams"]
