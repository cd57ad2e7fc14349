"""Which column of a sheet has which role: by heading, by content, or as the user said."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from treeviewer.formats.limits import FormatError
from treeviewer.formats.tables.columns import ROLES, SWC_COLUMNS
from treeviewer.formats.tables.headings import understood
from treeviewer.formats.tables.numbers import is_number, numbers, whole
from treeviewer.formats.tables.parentage import keys_of, means_no_parent, parents_in_cells
from treeviewer.formats.tables.sheets import Worksheet
from treeviewer.model.wording import listed

_VECTORS = ("position", "start", "end")
_MOST_COLUMNS_TRIED = 20
_FEWEST_TELLING_ROWS = 30
_MEASURES = (
    "state|type|class|kind|order|rank|depth|level|generation|cycle|year|month|day|date|time|age$|count|^nb|^num|"
    "length|diam|width|angle|area|volume|mass|weight|size|lea[fv]|fruit|flower|node|censor"
)


@dataclass
class Roles:
    headings: dict[str, str] = field(default_factory=dict)
    """The heading of the column that has each role."""
    trees: list[str] = field(default_factory=list)
    """The headings that together tell one tree from another."""
    space: str = ""
    """RAS or LPS, if the headings say so."""
    doubts: dict[str, str] = field(default_factory=dict)
    """The roles that are unclear, and the likeliest heading for each, if any."""
    notes: list[str] = field(default_factory=list)

    def has(self, *roles: str) -> bool:
        return all(role in self.headings for role in roles)

    def axes(self, vector: str) -> list[str]:
        """The roles that hold a vector: one for each axis, one for all, or none."""
        apart = [axis if vector == "position" else f"{vector}_{axis}" for axis in "xyz"]
        if self.has(*apart[:2]):
            return apart if self.has(apart[2]) else apart[:2]
        return [vector] if self.has(vector) else []

    @property
    def has_ends(self) -> bool:
        return bool(self.axes("start") and self.axes("end"))

    @property
    def has_branches(self) -> bool:
        return self.has_ends or bool(self.axes("centre") and self.axes("direction") and self.has("length"))


def vector_parts(cell: str) -> list[str]:
    """The numbers in "1 2 3", "(1, 2, 3)" or "1,5 2,5 3,5"."""
    parts = re.split(r"[,;]?\s+|;", cell.strip(" ()[]"))
    return parts if len(parts) > 1 else parts[0].split(",")


def roles_in(sheet: Worksheet, answers: Mapping[str, str]) -> Roles:
    told = _answered(sheet, answers)
    roles = Roles({role: heading for role, heading in told.items() if heading})
    free = [heading for heading in sheet.headings if heading not in told.values()]
    if not sheet.headed and not told and _is_swc(sheet):
        roles.headings = {role: name for role, name in zip(SWC_COLUMNS, free, strict=True) if role in ROLES}
        roles.notes.append(f"The table has no headings; took its columns for {listed(SWC_COLUMNS)}.")
        return roles

    candidates = _candidates(sheet, free, roles)
    for role, headings in candidates.items():
        if role in told or role in ("id", "tree") or (role == "radius" and told.get("diameter")):
            continue
        roles.headings[role] = headings[0]
        ranks = [understood(heading).ranks.get(role) for heading in headings[:2]]
        if ranks[1:] == ranks[:1] and role != "length":
            roles.doubts[role] = headings[0]
    if roles.has("radius"):
        roles.headings.pop("diameter", None)
        roles.doubts.pop("diameter", None)
    roles.trees = list(filter(None, [told["tree"]])) if "tree" in told else candidates.get("tree", [])
    if "id" not in told:
        _choose_id(sheet, roles, candidates.get("id", []))
    _doubt_the_rest(sheet, roles, told)
    return roles


def _answered(sheet: Worksheet, answers: Mapping[str, str]) -> dict[str, str]:
    """The answers about columns that this sheet has."""
    headings = {heading.casefold(): heading for heading in sheet.headings} | {"": ""}
    headings |= {heading: heading for heading in sheet.headings}
    told = {}
    for role, answer in answers.items():
        if role.lower() not in ROLES:
            raise FormatError(f"a column cannot have the role {role!r}; the roles are {listed(list(ROLES))}.")
        if (heading := headings.get(answer, headings.get(answer.strip().casefold()))) is not None:
            told[role.lower()] = heading
    return told


def _candidates(sheet: Worksheet, free: list[str], roles: Roles) -> dict[str, list[str]]:
    """For each role the headings that could have it, best first."""
    words = {understood(heading).word: heading for heading in free}
    ranked: dict[str, list[tuple[int, str]]] = {}
    for heading in free:
        ranks = understood(heading).ranks
        is_vector = not ranks.keys().isdisjoint(_VECTORS) and _holds_vectors(sheet, heading)
        for role, rank in ranks.items():
            if (role in _VECTORS) == is_vector:
                ranked.setdefault(role, []).append((rank, heading))
    found = {role: [name for _, name in sorted(own, key=lambda pair: pair[0])] for role, own in ranked.items()}

    def by_words(names: list[str], spellings: list[str]) -> bool:
        """Take spellings that mean something only as a set, and only where nothing plainer is there."""
        if names[0] in found or not set(spellings[:2]) <= words.keys():
            return False
        found.update({name: [words[word]] for name, word in zip(names, spellings, strict=True) if word in words})
        return True

    for space in ("ras", "lps"):
        if set(space) <= words.keys() and by_words(list("xyz"), list(space)):
            roles.space = space.upper()
            others = [name for name in found.pop("radius", []) if name != words[space[0]]]
            found |= {"radius": others} if others else {}
    for first, second in ("01", "12"):
        if {f"x{first}", f"x{second}"} <= words.keys():
            for vector, digit in (("start", first), ("end", second)):
                by_words([f"{vector}_{axis}" for axis in "xyz"], [axis + digit for axis in "xyz"])
    return found


def _holds_vectors(sheet: Worksheet, heading: str) -> bool:
    cell = next((cell for cell in sheet.column(heading)[:20] if cell.strip()), "")
    parts = vector_parts(cell)
    return len(parts) in (2, 3) and all(map(is_number, parts)) and not is_number(cell)


def _share_found(sheet: Worksheet, ids: str, parents: str) -> float:
    """The share of the parents named in one column that another has as ids."""
    own, named = keys_of(sheet.column(ids), sheet.column(parents))
    wanted = set(named[~means_no_parent(named)].tolist())
    return len(wanted & set(own.tolist())) / len(wanted) if wanted else 1.0


def _choose_id(sheet: Worksheet, roles: Roles, named: list[str]) -> None:
    """A label or a name is the id only if the parents refer to it."""
    if not roles.has("parent"):
        if named and (understood(named[0]).ranks["id"] < 2 or not roles.has_branches):
            roles.headings["id"] = named[0]
        return
    parent = roles.headings["parent"]
    if len(named) == 1 and understood(named[0]).ranks["id"] == 0:
        fitting = named
    else:
        fitting = [heading for heading in named if _share_found(sheet, heading, parent) >= 0.5]
    unnamed = [] if fitting else _unclaimed(sheet, roles)
    unnamed = [heading for heading in unnamed if _share_found(sheet, heading, parent) == 1]
    if chosen := fitting or unnamed or named:
        roles.headings["id"] = chosen[0]
    if not chosen or len(unnamed) > 1:
        roles.doubts["id"] = next(iter(chosen), "")


def _unclaimed(sheet: Worksheet, roles: Roles) -> list[str]:
    claimed = {*roles.headings.values(), *roles.trees}
    return [heading for heading in sheet.headings if heading not in claimed][:_MOST_COLUMNS_TRIED]


def _links(sheet: Worksheet, ids: str, parents: str) -> bool:
    """Whether two columns make a tree or a few, which ages or counts beside a row number hardly ever do."""
    try:
        above = parents_in_cells(sheet.column(ids), sheet.column(parents), sheet.rows.lines)[1]
    except FormatError:
        return False
    return (above < 0).sum() <= 1 + len(above) // 20 and len(np.unique(above)) > max(1, len(above) / 5)


def _is_swc(sheet: Worksheet) -> bool:
    return len(sheet.headings) == len(SWC_COLUMNS) and _links(sheet, sheet.headings[0], sheet.headings[-1])


def _doubt_the_rest(sheet: Worksheet, roles: Roles, told: Mapping[str, str]) -> None:
    """Where a tree lacks links or coordinates, look for columns that could be them under unknown headings."""
    is_of_people = any(understood(heading).word in ("age", "sex", "gender") for heading in sheet.headings)
    if roles.has_branches or roles.has("from", "to") or (is_of_people and not roles.has("parent")):
        return
    free = _unclaimed(sheet, roles)
    if not roles.has("parent") and "parent" not in told:
        firsts = [roles.headings["id"]] if roles.has("id") else free[:3]
        rooted_first = sorted(free, key=lambda heading: {"-1", ""}.isdisjoint(sheet.column(heading)))
        pair = next(((ids, other) for ids in firsts for other in rooted_first if _links(sheet, ids, other)), None)
        if pair is None:
            return
        roles.doubts |= {"parent": pair[1]} if roles.has("id") else {"id": pair[0], "parent": pair[1]}
        free = [heading for heading in free if heading not in pair]
    if axes := roles.axes("position"):
        depths = [heading for heading in free if re.match("z|depth|slice", understood(heading).word)]
        if len(axes) == 2 and depths and "z" not in told:
            roles.doubts["z"] = depths[0]
        return
    if told.get("x") == "":  # the user says that it has no coordinates
        return
    ends = [roles.headings[role] for role in roles.axes("end") or roles.axes("centre") or roles.axes("start")]
    missing = [axis for axis in "xyz" if not roles.has(axis) and axis not in told]
    spread = ends or [heading for heading in free if _could_be_axis(sheet, heading)]
    if not ends and len(missing) == 3 and roles.has("id", "parent"):
        spread = _like_places(sheet, roles, spread)
    if len(spread) >= len(missing) - 1:
        roles.doubts |= dict(zip(missing, [*spread, "", ""], strict=False))


def _could_be_axis(sheet: Worksheet, heading: str) -> bool:
    """Digitisers skip points, so some cells may be empty."""
    values, wordy = numbers(sheet.column(heading), decimal_comma=True)
    given = values[np.isfinite(values)]
    if wordy.any() or 4 * len(given) < len(values):
        return False
    return bool(not whole(given).all() or 3 * len(np.unique(given)) > len(given))


def _like_places(sheet: Worksheet, roles: Roles, headings: list[str]) -> list[str]:
    """Those that are no known measure of a unit, and in which a row lies nearer its parent than rows do at large."""
    headings = [heading for heading in headings if not re.search(_MEASURES, understood(heading).word)]
    if len(headings) < 2 or len(sheet.rows) < _FEWEST_TELLING_ROWS:
        return headings
    ids, parents = (sheet.column(roles.headings[role]) for role in ("id", "parent"))
    try:
        above = parents_in_cells(ids, parents, sheet.rows.lines)[1]
    except FormatError:  # several trees, or only the first rows
        above = np.arange(len(sheet.rows)) - 1
    values = np.stack([numbers(sheet.column(heading), decimal_comma=True).values for heading in headings])
    steps = np.abs(values - values[:, above])
    are_near = np.nansum(steps, axis=1) <= np.isfinite(steps).sum(axis=1) * np.nanstd(values, axis=1) / 2
    return [heading for heading, is_near in zip(headings, are_near, strict=True) if is_near]


def unused_places(sheet: Worksheet, roles: Roles) -> list[str]:
    """The headings of a table without coordinates that might hold some after all."""
    free = _unclaimed(sheet, roles)
    named = [roles.headings[axis] for axis in "xyz" if roles.has(axis)]
    spread = _like_places(sheet, roles, [heading for heading in free if _could_be_axis(sheet, heading)])
    return named + [heading for heading in free if _holds_vectors(sheet, heading)] + spread * (len(spread) > 1)
