"""Each scale of an MTG as a forest of its own."""

from dataclasses import dataclass

import numpy as np

from treeviewer.formats.limits import FormatError
from treeviewer.formats.plants.mtg_code import Entity
from treeviewer.model.arrays import Ints
from treeviewer.model.topology import nearest_marked
from treeviewer.model.wording import counted, shortened

_MOST_LACKING = 0.1


@dataclass(frozen=True, eq=False)
class Scale:
    number: int
    entities: list[Entity]
    parents: Ints
    guessed: int
    """How many entities have a bearer that the code leaves open."""
    undivided: int
    """How many entities of the next coarser scale have no components."""

    def __str__(self) -> str:
        classes = shortened(list(dict.fromkeys(entity.symbol for entity in self.entities)), 6)
        return f"scale {self.number} ({counted(len(self.entities), 'unit')} of class {classes})"

    @property
    def is_branched(self) -> bool:
        return bool((self.parents >= 0).any())


def scales_of(entities: list[Entity]) -> dict[int, Scale]:
    """From the coarsest to the finest."""
    if not entities:
        raise FormatError("it has no entities below scale 0, so there is no tree.")
    members: dict[int, list[Entity]] = {}
    for entity in entities:
        members.setdefault(entity.scale, []).append(entity)
    scales: dict[int, Scale] = {}
    for number, own in members.items():
        scales[number] = _scale(number, own, scales.get(number - 1))
    return scales


def default_scale(scales: dict[int, Scale]) -> int:
    """The finest at which nearly all of the plant is described and joined up."""
    chosen = 1
    for number, scale in list(scales.items())[1:]:
        coarser = scales[number - 1]
        lacking = max(scale.guessed / len(scale.entities), scale.undivided / len(coarser.entities))
        if lacking > _MOST_LACKING and coarser.is_branched:
            break
        chosen = number
    return chosen


def _scale(number: int, entities: list[Entity], coarser: Scale | None) -> Scale:
    places: dict[Entity | None, int] = {entity: place for place, entity in enumerate(entities)}
    parents = np.array([places.get(entity.parent, -1) for entity in entities])
    if coarser is None:
        return Scale(number, entities, parents, 0, 0)
    places = {entity: place for place, entity in enumerate(coarser.entities)}
    wholes = np.array([places[entity.whole] for entity in entities])
    # A whole's last component is the end of its axis, or else the last that the code lists apart.
    last, loose = np.full(len(places) + 1, -1), []
    for place, (entity, whole) in enumerate(zip(entities, wholes.tolist(), strict=True)):
        if entity.link == "/" and entity.parent is None and last[whole] >= 0 and coarser.is_branched:
            parents[place] = last[whole]
            loose.append(place)
        if last[whole] < 0 or (parents[place] == last[whole] and (entity.link != "+" or entity.parent is None)):
            last[whole] = place
    divided = np.append(nearest_marked(coarser.parents, last[:-1] >= 0), -1)
    bearers = last[divided[coarser.parents[wholes]]]
    adopted = (parents < 0) & (bearers >= 0)
    parents[adopted] = bearers[adopted]
    return Scale(number, entities, parents, len(loose) + int(adopted.sum()), int((last[:-1] < 0).sum()))
