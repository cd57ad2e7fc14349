"""A path between two trees, as a matching and a timetable."""

from dataclasses import dataclass

from treeviewer.model.arrays import Floats, Ints


@dataclass(frozen=True, eq=False)
class Route:
    length: float
    exact: bool
    """The path is proven shortest. Otherwise its length is an upper bound of the distance."""
    matches: Ints
    """(k, 2) The branches of A and of B that turn into each other."""
    deaths: Floats
    """For each branch of A, the time at which it has collapsed; 1 unless it crosses a branch of B."""
    births: Floats
    """For each branch of B, the time at which it starts to grow; 0 unless it crosses a branch of A."""

    def reversed(self) -> "Route":
        return Route(self.length, self.exact, self.matches[:, ::-1], 1 - self.births, 1 - self.deaths)
