"""The built-in atlas of the segmental bronchi: for each lobe, a member for each combination of its variants."""

import tomllib
from functools import cache
from operator import itemgetter
from typing import Any, NamedTuple

import numpy as np

from treeviewer.engine.anatomy.atlas_supply import Supply, supply_of
from treeviewer.model.arrays import Column, Flags, Ints, unit_vectors
from treeviewer.model.bronchi import SEGMENTS, segment_of
from treeviewer.model.files import RESOURCES
from treeviewer.model.topology import child_counts, sum_above, sum_below

TRUNK = "trunk"
"""What a bronchus to several segments is called in a member."""
_LACKING_RATE = 0.015


class LobeMember(NamedTuple):
    parents: Ints
    supply: Supply
    names: Column
    """The segment that each bronchus is or lies in, or `TRUNK`."""
    rate: float
    tips: Flags
    stems: Flags
    """The bronchi at which a segment starts."""
    cut_short: Flags
    """The trunks that end before their segments part, as in a shallow scan."""


class Bronchi(NamedTuple):
    supply: Supply
    names: Column
    whole: Flags
    """It is the only stem of its segment."""


class _Row(NamedTuple):
    parent: int
    length: float
    end: str


@cache
def members_of(lobe: str) -> tuple[LobeMember, ...]:
    """Each combination of forms, and the commonest without each segment in turn, as after surgery or an occlusion."""
    table = tomllib.loads((RESOURCES / "atlas" / "airway.toml").read_text(encoding="utf-8"))[lobe]
    members = _combinations(table)
    for name, segment in SEGMENTS.items():
        if segment.lobe == lobe:
            members += [each._replace(rate=each.rate * _LACKING_RATE) for each in _combinations(table, lacking=name)]
    return tuple(members)


def _combinations(table: dict[str, Any], lacking: str = "") -> list[LobeMember]:
    members = []
    # Each draft holds its rows so far, its rate, and what is still to be hung on which row after what length.
    drafts: list[tuple[list[_Row], float, list[tuple[Any, int, float]]]] = [([], 1.0, [("lobe", -1, 0.0)])]
    while drafts:
        rows, rate, waiting = drafts.pop()
        if not waiting:
            members.append(_member(rows, table["ends"], rate))
            continue
        (part, parent, lead), *rest = waiting
        if isinstance(part, dict):
            forms = [max(part.values(), key=itemgetter("rate"))] if lacking else part.values()
            drafts += [(rows, rate * each["rate"], [(each["form"], parent, lead), *rest]) for each in forms]
        elif isinstance(part, str) and part in table["forks"]:
            drafts.append((rows, rate, [(table["forks"][part], parent, lead), *rest]))
        elif isinstance(part, str):
            drafts.append(([*rows, _Row(parent, 0, part)], rate, rest))
        elif len(children := [child for child in part[1:] if child != lacking]) == 1:  # no fork, so one bronchus
            drafts.append((rows, rate, [(children[0], parent, lead + part[0]), *rest]))
        else:
            hung = [(child, len(rows), 0.0) for child in children]
            drafts.append(([*rows, _Row(parent, lead + part[0], "")], rate, hung + rest))
    return members


@cache
def all_bronchi(lobe: str) -> Bronchi:
    """The distinct bronchi of a lobe's members."""
    members = members_of(lobe)
    every = Supply(*map(np.concatenate, zip(*(member.supply for member in members), strict=True)))
    distinct = np.unique(np.column_stack(every).round(2), axis=0, return_index=True)[1]
    whole = [each.stems & ((each.names[:, None] == each.names[each.stems]).sum(axis=1) == 1) for each in members]
    names = np.concatenate([member.names for member in members])
    return Bronchi(every.only(distinct), names[distinct], np.concatenate(whole)[distinct])


def _member(rows: list[_Row], ends: dict[str, Any], rate: float) -> LobeMember:
    parents, lengths = np.array([row.parent for row in rows]), np.array([row.length for row in rows], float)
    tips = [row.end for row in rows if row.end]
    is_tip = child_counts(parents) == 0
    shares, pulls = np.zeros(len(rows)), np.zeros((len(rows), 3))
    shares[is_tip] = [ends[tip]["share"] for tip in tips]
    pulls[is_tip] = unit_vectors(np.array([ends[tip]["heading"] for tip in tips])) * shares[is_tip, None]
    levels = sum_above(parents, lengths) - lengths
    headings = unit_vectors(sum_below(parents, pulls))
    supply = supply_of(parents, headings, sum_below(parents, shares) / shares.sum(), levels)
    segments, codes = np.unique([segment_of(tip.split()[0]) or TRUNK for tip in tips], return_inverse=True)
    bits = np.zeros(len(rows), np.int64)
    bits[is_tip] = 1 << codes
    below = sum_below(parents, bits, np.bitwise_or)
    names = np.where(np.isin(below, bits), segments[np.log2(below).astype(np.int64)], TRUNK)
    is_trunk = names == TRUNK
    stems = ~is_trunk & np.append(is_trunk, True)[parents]
    return LobeMember(parents, supply, names, rate, is_tip, stems, is_trunk & is_tip)
