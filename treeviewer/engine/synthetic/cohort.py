"""The demo cohort: synthetic airways in two groups, and synthetic retinas."""

from dataclasses import dataclass
from itertools import product

import numpy as np

from treeviewer.engine.synthetic.airway import airway
from treeviewer.engine.synthetic.retina import retina
from treeviewer.engine.synthetic.variants import Variants, draw_variants
from treeviewer.model.tree import Tree

__all__ = ["CONTROL", "NARROWED", "RETINA", "DemoSubject", "airway", "demo_subjects", "retina"]

CONTROL, NARROWED, RETINA = "control", "narrowed", "retina"
_AIRWAY_COUNT = 24
_RETINA_COUNT = 6


@dataclass(frozen=True)
class DemoSubject:
    name: str
    group: str
    seed: int

    @property
    def variants(self) -> Variants | None:
        """The branching variants of an airway; None for a retina."""
        return None if self.group == RETINA else draw_variants(self.seed)

    def grow(self) -> Tree:
        if self.group == RETINA:
            return retina(self.seed, name=self.name)
        return airway(self.seed, narrowed=self.group == NARROWED, name=self.name)


def demo_subjects(seed: int = 0) -> list[DemoSubject]:
    """24 airways, control and narrowed in turn, then 6 retinas. Nothing is grown until it is asked for."""
    seeds = np.random.default_rng(seed).integers(2**32, size=_AIRWAY_COUNT + _RETINA_COUNT).tolist()
    control, narrowed = _opening_pair(seeds[:_AIRWAY_COUNT])
    seeds[0], seeds[control] = seeds[control], seeds[0]
    seeds[1], seeds[narrowed] = seeds[narrowed], seeds[1]
    airways = [
        DemoSubject(f"Airway {index + 1:02}", (CONTROL, NARROWED)[index % 2], own_seed)
        for index, own_seed in enumerate(seeds[:_AIRWAY_COUNT])
    ]
    retinas = [
        DemoSubject(f"Retina {index + 1:02}", RETINA, own_seed) for index, own_seed in enumerate(seeds[_AIRWAY_COUNT:])
    ]
    return airways + retinas


def _opening_pair(seeds: list[int]) -> tuple[int, int]:
    """An even and an odd index whose upper lobes differ, for the morph that the window opens with.

    Two pairings are best: from one to the other, a morph passes through the trifurcation on its way.
    """
    patterns = [draw_variants(seed).upper_lobe for seed in seeds]

    def appeal(pair: tuple[int, int]) -> tuple[int, bool]:
        shown = {patterns[index] for index in pair}
        return len(shown), "trifurcation" not in shown

    return max(product(range(0, len(seeds), 2), range(1, len(seeds), 2)), key=appeal)
