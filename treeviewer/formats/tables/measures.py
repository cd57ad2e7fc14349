"""The numbers in a tree's table, in one unit."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from treeviewer.formats.limits import FormatError, check_size
from treeviewer.formats.names import assumption_note, conversion_notes, unit_beside
from treeviewer.formats.tables.cells import Rows
from treeviewer.formats.tables.headings import understood
from treeviewer.formats.tables.numbers import checked_numbers, typed
from treeviewer.formats.tables.roles import Roles, vector_parts
from treeviewer.formats.tables.sheets import Worksheet
from treeviewer.model.arrays import Column, Flags, Floats, Ints
from treeviewer.model.frame import Frame
from treeviewer.model.units import MILLIMETRES, PIXELS


@dataclass(frozen=True, eq=False)
class Measures:
    """What each of a sheet's n rows holds."""

    lines: Ints
    places: Floats
    """(n, d) points, or (n, 2, d) starts and ends."""
    radii: Floats | None
    lengths: Floats | None
    """What the table says of branches whose ends it gives too."""
    names: dict[str, Column]
    """The cells of id, parent, from and to, as far as there are any."""
    others: dict[str, Column]
    frame: Frame
    notes: tuple[str, ...]

    def only(self, rows: Ints | Flags) -> "Measures":
        return replace(
            self,
            lines=self.lines[rows],
            places=self.places[rows],
            radii=None if self.radii is None else self.radii[rows],
            lengths=None if self.lengths is None else self.lengths[rows],
            names={role: cells[rows] for role, cells in self.names.items()},
            others={name: values[rows] for name, values in self.others.items()},
        )


def measures_in(sheet: Worksheet, roles: Roles) -> Measures:
    return _Reader(sheet, roles).measures()


def attribute_of(sheet: Worksheet, heading: str) -> Column:
    values = typed(sheet.column(heading), decimal_comma=sheet.rows.decimal_comma)
    return text_column(values.tolist(), heading) if values.dtype == object else values


def text_column(texts: list[str], heading: str) -> Column:
    check_size(4 * len(texts) * max(map(len, texts)), f"the text under {heading!r}")  # all are as wide as the widest
    return np.array(texts, str)


class _Reader:
    def __init__(self, sheet: Worksheet, roles: Roles) -> None:
        self.sheet, self.roles, self.notes = sheet, roles, list(roles.notes)
        self.used = set(roles.trees)
        if roles.has_branches:
            self.vectors = ["start", "end"] if roles.has_ends else ["centre"]
        else:
            self.vectors = ["position"] if roles.axes("position") else []

    def measures(self) -> Measures:
        names = {
            role: self.sheet.column(self._claim(role))
            for role in ("id", "parent", "from", "to")
            if self.roles.has(role)
        }
        vectors = [self._vector(vector) for vector in self.vectors]
        direction = [self._vector("direction")] if self.vectors == ["centre"] else []
        if len({vector.shape for vector in vectors + direction}) > 1:
            raise FormatError("some of its points have two coordinates, and others three.")
        tube = next((role for role in ("radius", "diameter") if self.roles.has(role)), "")
        radii = self._numbers(tube, needed=False) / (2 if tube == "diameter" else 1) if tube else None
        unit, assumed = self._unit(vectors, tube, radii)

        with np.errstate(all="ignore"):  # the repair step refuses what overflows
            vectors = [
                values * [self._scale(role, unit) for role in self.roles.axes(vector)]
                for vector, values in zip(self.vectors, vectors, strict=True)
            ]
            if direction:
                half = self._unit_vectors(direction[0]) * self._numbers("length")[:, None] / 2
                half *= self._scale("length", unit)
                vectors = [vectors[0] - half, vectors[0] + half]
            if radii is not None and (self._unit_of(tube) or unit) != unit and PIXELS in (self._unit_of(tube), unit):
                self.used.remove(self.roles.headings[tube])
                self.notes.append(f"Kept {self.roles.headings[tube]} as an attribute, as the points are in {unit}.")
                radii = None
            radii = radii * self._scale(tube, unit) if radii is not None and (radii > 0).any() else None
        self.notes += conversion_notes(self._unit_of(role) or unit for role in self._lengths(tube))

        places = np.stack(vectors, axis=1) if len(vectors) == 2 else next(iter(vectors), np.empty((len(self), 0)))
        unused = [heading for heading in self.sheet.headings if heading not in self.used]
        others = {
            name: attribute_of(self.sheet, name) for name in unused if any(map(str.strip, self.sheet.column(name)))
        }
        if "type" not in others:  # SWC's own attribute
            others = {"type" if name.lower() == "type" else name: values for name, values in others.items()}
        stated = others.get(self.roles.headings.get("length", "")) if self.roles.has_ends else None
        lengths = None if stated is None or stated.dtype.kind == "U" else stated * self._scale("length", unit)
        frame = Frame(PIXELS if unit == PIXELS else "mm", assumed)
        return Measures(self.sheet.rows.lines, places, radii, lengths, names, others, frame, tuple(self.notes))

    def __len__(self) -> int:
        return len(self.sheet.rows)

    @cached_property
    def _coordinates(self) -> list[str]:
        return [role for vector in self.vectors for role in self.roles.axes(vector)]

    def _lengths(self, tube: str) -> list[str]:
        return [*self._coordinates, *filter(None, [tube]), *(["length"] if self.vectors == ["centre"] else [])]

    def _claim(self, role: str) -> str:
        self.used.add(self.roles.headings[role])
        return self.roles.headings[role]

    def _numbers(self, role: str, *, needed: bool = True) -> Floats:
        return self.sheet.numbers(self._claim(role), needed=needed)[:, 0]

    def _vector(self, vector: str) -> Floats:
        headings = [self._claim(role) for role in self.roles.axes(vector)]
        if len(headings) > 1:
            return self.sheet.numbers(*headings)
        parts = Rows.of(map(vector_parts, self.sheet.column(headings[0]).tolist()))
        size, lines = 3 if parts.widths.max() > 2 else 2, self.sheet.rows.lines
        for line in lines[parts.widths != size][:1]:
            raise FormatError(f"line {line} does not give {headings[0]} as {size} numbers.")
        return checked_numbers(parts.columns(range(size)), lines, headings * size, decimal_comma=True, needed=True)

    def _unit_vectors(self, directions: Floats) -> Floats:
        sizes = np.linalg.norm(directions, axis=1, keepdims=True)
        if not sizes.all():
            raise FormatError(f"line {self.sheet.rows.lines[sizes.argmin()]} has a direction of no length.")
        return directions / sizes

    def _unit_of(self, role: str) -> str:
        return understood(self.roles.headings[role]).unit

    def _scale(self, role: str, unit: str) -> float:
        return MILLIMETRES.get(self._unit_of(role) or unit, 1.0)

    def _unit(self, vectors: list[Floats], tube: str, radii: Floats | None) -> tuple[str, bool]:
        """The unit of the lengths whose headings name none, and whether it had to be assumed."""
        if named := [unit for role in self._coordinates if (unit := self._unit_of(role))]:
            if PIXELS in named and set(named) != {PIXELS}:
                raise FormatError("some of its coordinates are in pixels, and others are not.")
            return named[0], False
        named = [
            unit for role in [*self._lengths(tube), "length"] if self.roles.has(role) and (unit := self._unit_of(role))
        ]
        if not named or named[0] == "mm":
            return "mm", not named
        if not vectors:
            return named[0], True
        unit = unit_beside(named[0], radii, np.concatenate(vectors))
        self.notes.append(assumption_note(unit))
        return unit, True
