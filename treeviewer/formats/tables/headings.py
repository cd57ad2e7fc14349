"""What a column's heading says: its role, and its unit."""

import re
from functools import lru_cache
from typing import NamedTuple

from treeviewer.formats.names import DIAMETERS, RADII, word_and_unit

_THING = "(node|point|vertex|branch|segment|seg|edge|cell|sample|airway|vessel)"
_NAME = "(id|no|nr|num|number|index|idx|name|label)"
_PLACE = "(node|vertex)?(point|pt)?(pos|position|coord|coords|coordinates?|location|loc)?"
_VECTORS = {
    "start": f"(start|begin|from|source|proximal|prox|inlet|first|p1|node1){_PLACE}",
    "end": f"(end|stop|to|target|distal|dist|outlet|last|p2|node2){_PLACE}",
    "centre": f"(centroid|cent(er|re)|mid|middle){_PLACE}",
    "direction": "direction|dir|axis",
}
# For each role, patterns for a heading's letters and digits, best first.
_SPELLINGS: dict[str, tuple[str, ...]] = {
    "id": (f"id|{_THING}id", f"{_THING}{_NAME}?|child{_NAME}?|n|no|nr", "label|name", "index|idx|number"),
    "parent": (f"parent{_THING}?{_NAME}?|{_THING}parent{_NAME}?", f"(mother|father|predecessor){_NAME}?|pid|par"),
    "tree": (f"(tree|subject|patient|case|animal|mouse|specimen|skeleton|neuron|plant|visit){_NAME}?",),
    "from": (f"(from|source|src|start|begin){_THING}?{_NAME}?|(node|vertex)(id)?(1|a|from|start)(id)?|u|n1",),
    "to": (f"(to|target|dst|end){_THING}?{_NAME}?|(node|vertex)(id)?(2|b|to|end)(id)?|v|n2",),
    "radius": RADII,
    "diameter": (*DIAMETERS, "d|dia"),
    "length": (f"{_THING}?length|len",),
    "position": (f"(?=.){_PLACE}|xyz",),
    **{role: (pattern,) for role, pattern in _VECTORS.items() if role in ("start", "end")},
    **{axis: (axis, f"{_PLACE}{axis}|{axis}{_PLACE}") for axis in "xyz"},
    **{
        f"{role}_{axis}": (f"({pattern})({axis}|{letter})|{axis}({pattern})",)
        for role, pattern in _VECTORS.items()
        for axis, letter in zip("xyz", "ras", strict=True)
    },
}


class Heading(NamedTuple):
    word: str
    """Its letters and digits, without the unit."""
    unit: str
    """Empty if it names none."""
    ranks: dict[str, int]
    """The roles that it may have, and for each how far it is from the plainest spelling."""


@lru_cache(1024)
def understood(heading: str) -> Heading:
    word, unit = word_and_unit(heading)
    ranks = {
        role: rank
        for role, patterns in _SPELLINGS.items()
        for rank, pattern in reversed(list(enumerate(patterns)))
        if re.fullmatch(pattern, word)
    }
    return Heading(word, unit, ranks)


def known_headings(row: list[str]) -> int:
    """How many roles the cells of a row name."""
    words = {cell for cell in row[:200] if not cell.lstrip("-")[:1].isdigit()}
    return len({min(ranks) for word in words if (ranks := understood(word).ranks)})
