"""A path between two trees, as a matching and a timetable."""

from dataclasses import dataclass

from treeviewer.model.arrays import Floats, Ints


@dataclass(frozen=True)
class Holding:
    """How a path keeps to the names of its trees. Partners always have the same name, or both have none."""

    names: tuple[str, ...]
    """Those that both trees have."""
    one_sided: tuple[str, ...]
    """Those that only one has. Their branches shrink or grow."""
    released: tuple[str, ...]
    """Those that lie differently to the others in the two trees, and so need not be matched."""
    unproven: tuple[str, ...]
    """Those whose pieces, or the branches that lead to them, are matched as well as was found."""

    @property
    def exact(self) -> bool:
        """On the named part: each shared name until it forks within itself, and the branches that lead to these."""
        return not self.unproven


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
    held: Holding | None = None
    riders: tuple[tuple[int, ...], tuple[int, ...]] = ((), ())
    """Where a space sees a run of branches as one edge: the other pieces, in A and in B, of those that match."""
    coarse: bool = False
    """The trees were too large for one search, and were matched coarse to fine."""

    def reversed(self) -> "Route":
        return Route(
            self.length,
            self.exact,
            self.matches[:, ::-1],
            1 - self.births,
            1 - self.deaths,
            self.held,
            self.riders[::-1],
            self.coarse,
        )
