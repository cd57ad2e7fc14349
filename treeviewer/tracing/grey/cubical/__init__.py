"""The persistence of grey images: which components, loops and cavities last as a threshold falls, and where they are."""

from treeviewer.tracing.grey.cubical.features import Cavities, Components, Holes, ImageDiagram
from treeviewer.tracing.grey.cubical.sweep import diagrams

__all__ = ["Cavities", "Components", "Holes", "ImageDiagram", "diagrams"]
