"""A dependency graph as it is shown."""

from dataclasses import dataclass
from typing import Literal, NamedTuple


class Link(NamedTuple):
    first: int
    second: int
    """Child states. An arc runs from the first to the second."""
    relation: Literal["together", "excluding"]


@dataclass(frozen=True)
class Graph:
    arcs: tuple[Link, ...] = ()
    """Only the links whose direction the data can tell."""
    edges: tuple[Link, ...] = ()
    unsearched: tuple[int, ...] = ()
    """The rarest states, if there were too many. They are taken to be independent, without a test."""
