"""Phrases for the record of repairs."""

from treeviewer.model.arrays import Floats


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"1 {noun}" if count == 1 else f"{count:,} {plural or noun + 's'}"


def position(point: Floats) -> str:
    return "(" + ", ".join(f"{coordinate + 0.0:.5g}" for coordinate in point) + ")"


def positions(points: Floats, most: int = 5) -> str:
    rest = f" and {len(points) - most:,} more" if len(points) > most else ""
    return ", ".join(map(position, points[:most])) + rest
