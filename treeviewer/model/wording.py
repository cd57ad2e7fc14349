"""Numbers as they appear in sentences and names."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:  # the command line starts without numpy
    from treeviewer.model.arrays import Floats


def counted(count: int, singular: str, plural: str | None = None) -> str:
    return f"{count:,} {singular if count == 1 else plural or singular + 's'}"


def listed(words: Sequence[str], conjunction: str = "and") -> str:
    return f"{', '.join(words[:-1])} {conjunction} {words[-1]}" if len(words) > 1 else "".join(words)


def shortened(words: Sequence[str], most: int) -> str:
    """As `listed`, in at most so many items, of which the last may count the rest."""
    return listed(words if len(words) <= most else [*words[: most - 1], f"{len(words) - most + 1:,} more"])


def some(names: Sequence[str], most: int = 10) -> str:
    return _first_of(names[:most], len(names))


def one_line(text: str) -> str:
    """A spreadsheet's cell or heading may have several."""
    return " ".join(text.splitlines())


def without_middle(text: str, kept: int) -> str:
    """So many letters of it. Names tend to differ at one end or the other, so the middle goes."""
    return f"{text[: (kept + 1) // 2]}…{text[len(text) - kept // 2 :]}"


def capitalised(text: str, *names: str) -> str:
    """It leaves the other letters as they are, and a start that is one of the user's `names`: eGFR is not EGFR."""
    is_name = any(name and re.match(rf"{re.escape(name)}(?!\w)", text) for name in names)
    return text if is_name else text[:1].upper() + text[1:]


def measured(value: float, unit: str) -> str:
    """A quantity to four significant figures, with its unit if it has one."""
    number = f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.4g}"
    return f"{number} {unit.removesuffix('s') if number == '1' else unit}".rstrip()


def headed(title: str, unit: str, power: str = "") -> str:
    """For an axis or a column. A pure number has no brackets."""
    return f"{title} ({unit}{power})" if unit else title


def position(point: "Floats") -> str:
    return "(" + ", ".join(f"{coordinate + 0.0:.5g}" for coordinate in point) + ")"


def positions(points: "Floats", most: int = 2) -> str:
    return _first_of([position(point) for point in points[:most]], len(points))


def natural_key(name: str) -> list[str | int]:
    """Sorts tree2 before Tree10."""
    runs = re.split(r"([0-9]{1,600})", name.casefold())  # int refuses thousands of digits
    return [int(run) if index % 2 else run for index, run in enumerate(runs)]


def _first_of(shown: Sequence[str], total: int) -> str:
    return ", ".join(shown) + f" and {total - len(shown):,} more" * (total > len(shown))
