"""The entities that the code of an MTG file names, and how they are joined.

A name is a path from the foot of the plant: / goes into a component, < on to a successor, and + to a lateral.
"""

import re
from dataclasses import dataclass, field
from itertools import pairwise

from treeviewer.formats.limits import FormatError
from treeviewer.formats.plants.drawing import check_units
from treeviewer.formats.plants.mtg_sections import Row, Sections

_STEP = re.compile(r"(<\.?<|\+\.?\+|[/<+])([^\W\d]+)(-?[0-9]{0,15})")
_START = re.compile(r"\^|\(([^)]*)\)|")


@dataclass(eq=False, slots=True)
class Entity:
    symbol: str
    index: int | None
    scale: int
    whole: "Entity | None" = None
    """The entity of the next coarser scale that it is a part of."""
    parent: "Entity | None" = None
    """The entity of its own scale that bears it, where the code says so."""
    link: str = ""
    """< or +; empty at the foot of a plant, and / for a further component that is joined to no other."""
    finer: "tuple[Entity, ...]" = ()
    """The last entities of finer scales on the path to it, which bear its first components."""
    values: dict[str, tuple[str, int]] = field(default_factory=dict)
    """Each feature's text, and its line."""

    @property
    def label(self) -> str:
        return f"{self.symbol}{'' if self.index is None else self.index}"


def entities_in(sections: Sections) -> list[Entity]:
    """In the order in which the file first names them."""
    walk = _Walk(sections.scales)
    for row in sections.rows:
        try:
            walk.read(row)
        except _Fault as fault:
            raise FormatError(f"line {row.line} {fault}.") from None
    if sections.is_form_b:
        _turn_descending_axes(walk.entities)
    return walk.entities


class _Fault(Exception):
    """What is wrong with a line."""


class _Walk:
    def __init__(self, scales: dict[str, int]) -> None:
        self.scales, self.scene = {"Scene": 0} | scales, Entity("$", None, 0)
        self.entities: list[Entity] = []
        self.named: dict[tuple[Entity, str, str, int | None], Entity] = {}
        self.divided: set[Entity] = set()
        self.aliases: dict[str, Entity] = {}
        self.open: list[tuple[int, Entity]] = []
        """The columns that a line may go on from, each with its last entity."""

    def read(self, row: Row) -> None:
        values = {name: (text, row.line) for name, text in row.values.items()}
        if row.code in ("*", "^*"):  # the same entity at a later date
            if not self.open:
                raise _Fault("has a * with no entity above it")
            self.open[-1][1].values |= values
            return
        at, position, is_absolute = self._start(row)
        while position < len(row.code):
            if not (step := _STEP.match(row.code, position)):
                raise _Fault(f"has {row.code[position:][:30]!r} where /, < or + and a label such as U1 should be")
            position = step.end()
            sign, symbol, index = step[1], step[2], int(step[3]) if step[3].strip("-") else None
            is_last = position == len(row.code)
            for own in _indices(at, sign, index):
                if "." in sign and is_last:
                    at.values |= values
                # Laterals of one bearer often share a label, so only a path through an entity refers back to it.
                is_passed = not (is_last and own == index)
                may_be_known = (is_passed or sign[0] == "<") if is_absolute else (is_passed and sign[0] != "+")
                key = at, sign[0], symbol, own
                at = self.named[key] = (may_be_known and self.named.get(key)) or self._added(*key)
        at.values |= values
        if "Alias" in row.values:
            self.aliases[row.values["Alias"]] = at
        self.open.append((row.column, at))

    def _start(self, row: Row) -> tuple[Entity, int, bool]:
        """The entity that a line goes on from, where its steps begin, and whether it spells out a whole path."""
        start = _START.match(row.code)
        assert start
        above = None
        while self.open and self.open[-1][0] >= row.column:
            column, entity = self.open.pop()
            above = entity if column == row.column else None
        if start[1] is not None:
            if start[1] not in self.aliases:
                raise _Fault(f"uses the alias {start[1][:30]!r}, which no line above it gives")
            return self.aliases[start[1]], start.end(), True
        if start[0] and above:
            return above, 1, False
        return self.open[-1][1] if self.open else self.scene, start.end(), not self.open

    def _added(self, at: Entity, sign: str, symbol: str, index: int | None) -> Entity:
        if (scale := self.scales.get(symbol)) is None:
            raise _Fault(f"uses the class {symbol[:30]!r}, which the section CLASSES does not declare")
        if scale == 0:
            return self.scene
        new = Entity(symbol, index, scale)
        if scale > at.scale + (sign == "/"):
            raise _Fault(f"goes from {at.label} at scale {at.scale} to {new.label} at scale {scale} by {sign}")
        path = at.finer
        while at.scale >= scale and at.whole:
            path, at = (at, *path), at.whole
        new.whole = at
        if sign == "/" and at in self.divided:
            new.link = "/"
        elif path and path[0].scale == scale:
            new.parent, new.link, new.finer = path[0], at.link if sign == "/" else sign, path[1:]
        else:
            new.link, new.finer = at.link.strip("/"), path
        self.divided.add(at)
        self.entities.append(new)
        check_units(len(self.entities))
        return new


def _indices(at: Entity, sign: str, index: int | None) -> range | list[int | None]:
    """U1<<U4 stands for U1<U2<U3<U4."""
    if len(sign) == 1:
        return [index]
    if at.index is None or index is None:
        raise _Fault(f"has {sign} without an index on each side")
    check_units(abs(index - at.index))
    step = 1 if index >= at.index else -1
    return range(at.index + step, index + step, step)


def _turn_descending_axes(entities: list[Entity]) -> None:
    """FORM-B may list an axis from its top down, which shows in falling indices."""
    axes: dict[Entity, list[Entity]] = {}
    latest: dict[Entity | None, Entity] = {}
    for entity in entities:
        before = latest.get(entity.whole) if entity.link == "/" else entity.parent if entity.link == "<" else None
        axes[entity] = axes.pop(before) if before in axes and before.whole is entity.whole else []
        axes[entity].append(entity)
        if entity.scale > 1:  # separate plants are no axis
            latest[entity.whole] = entity
    turned = set[Entity]()
    for axis in axes.values():
        top, foot = axis[0], axis[-1]
        if (top.index or 0) > (foot.index or 0):
            foot.parent, foot.link = top.parent, top.link
            for upper, lower in pairwise(axis):
                upper.parent, upper.link = lower, "<"
            turned.update(axis)
    for entity in entities:
        if entity.whole in turned:  # the path to it came from above, so what it passed does not bear it
            turned.add(entity)
            if entity.parent and entity.parent.whole is not entity.whole:
                entity.parent = None
