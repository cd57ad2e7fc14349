"""The anatomical definitions in resources/demo."""

import tomllib
from functools import cache
from typing import Any

from treeviewer.model.files import RESOURCES

Table = dict[str, Any]


@cache
def definition(organ: str) -> Table:
    """The model "airway" or "retina". It is shared between calls, so it must not be changed."""
    return tomllib.loads((RESOURCES / "demo" / f"{organ}.toml").read_text(encoding="utf-8"))
