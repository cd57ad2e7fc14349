"""What can be set when a grey image is segmented."""

import math
from dataclasses import dataclass, fields

from treeviewer.model.errors import TreeviewerError

FILTERS = ("vesselness", "none")
VESSELS = ("dark", "bright")
SEGMENTED = "Segmented the grey image"
"""How the first repair of a tree from a grey image starts."""


@dataclass(frozen=True)
class Thresholds:
    """In the unit of the filtered image, but for `gap`."""

    level: float
    """The outline."""
    persistence: float
    """A component that lives less is dropped."""
    saddle: float
    """A join goes no lower."""
    gap: float
    """The longest join, in the image's unit of length."""
    loops: float
    """A loop or cavity that lives less is filled."""


@dataclass(frozen=True, kw_only=True)
class GreySettings:
    """Whatever is None is chosen from the image. The last five are as in `Thresholds`."""

    filter: str | None = None
    vessels: str | None = None
    scales: tuple[float, float] | None = None
    """The radii of the finest and the widest vessels, in the image's unit of length."""
    level: float | None = None
    persistence: float | None = None
    saddle: float | None = None
    gap: float | None = None
    loops: float | None = None

    def __post_init__(self) -> None:
        for name, choices in (("filter", FILTERS), ("vessels", VESSELS)):
            if getattr(self, name) not in (None, *choices):
                raise TreeviewerError(f"For {name}, give {' or '.join(choices)}, and not {getattr(self, name)!r}.")
        if self.scales is not None and not (len(self.scales) == 2 and 0 < self.scales[0] <= self.scales[1] < math.inf):
            raise TreeviewerError("The scales are two radii above 0: the finest, then the widest.")
        if self.scales is not None and self.filter == "none":
            raise TreeviewerError("Scales belong to the vesselness filter, which is turned off.")
        for name, value in self.given_thresholds.items():
            signed = name in ("level", "saddle")
            if not math.isfinite(value) or (value < 0 and not signed):
                raise TreeviewerError(f"For {name}, give a finite number{'' if signed else ' of 0 or more'}.")

    @property
    def given_thresholds(self) -> dict[str, float]:
        return {own.name: value for own in fields(Thresholds) if (value := getattr(self, own.name)) is not None}
