"""The demo cohort: synthetic airways in two groups, and synthetic retinas."""

from dataclasses import dataclass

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
    controls, narrowed = seeds[0:_AIRWAY_COUNT:2], seeds[1:_AIRWAY_COUNT:2]
    # The first pair is the opening morph, which should pass through a topological transition.
    opening = draw_variants(controls[0]).upper_lobe
    partner = next((other for other in narrowed if draw_variants(other).upper_lobe != opening), narrowed[0])
    narrowed.insert(0, narrowed.pop(narrowed.index(partner)))
    seeds[1:_AIRWAY_COUNT:2] = narrowed
    airways = [
        DemoSubject(f"Airway {index + 1:02}", (CONTROL, NARROWED)[index % 2], own_seed)
        for index, own_seed in enumerate(seeds[:_AIRWAY_COUNT])
    ]
    retinas = [
        DemoSubject(f"Retina {index + 1:02}", RETINA, own_seed)
        for index, own_seed in enumerate(seeds[_AIRWAY_COUNT:])
    ]
    return airways + retinas
