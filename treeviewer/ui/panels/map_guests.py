"""The jobs that put means, derived trees and the morph's track on the map."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
from PySide6.QtCore import QObject, Signal

from treeviewer.model.arrays import Floats
from treeviewer.study.entry import Entry
from treeviewer.ui.jobs import Job, Jobs
from treeviewer.ui.workspace import Workspace

if TYPE_CHECKING:
    from treeviewer.study.map_guests import Guest
    from treeviewer.study.maps import CohortMap

_GUESTS, _TRACK = "map guests", "map track"


class Guests(QObject):
    changed = Signal()

    def __init__(self, parent: QObject, workspace: Workspace, jobs: Jobs) -> None:
        super().__init__(parent)
        self.placed: dict[str, Guest] = {}
        self.track: Floats | None = None
        """At even times from A to B."""
        self._workspace, self._jobs = workspace, jobs
        self._map: CohortMap | None = None
        self._groups: Mapping[str, Sequence[int]] = {}
        self._asked: object = None
        self._tracked: object = None
        workspace.looked.connect(self._follow_pair)

    @property
    def all(self) -> "list[Guest]":
        return list(self.placed.values())

    @property
    def options(self) -> dict[str, Any]:
        """Those with which the map's recipe shows these."""
        groups = [guest.group for guest in self.all if guest.is_mean]
        listed = [guest.id for guest in self.all if guest.id != guest.tree.name]
        named = [group for group in groups if group is not None]
        some = named if named and len(named) < sum(len(own) > 1 for own in self._groups.values()) else None
        return {"mean": None in groups, "group_means": bool(named), "groups": some, "trees": listed}

    def follow(self, on: "CohortMap", groups: Mapping[str, Sequence[int]], *, compute: bool) -> None:
        """With `compute`, means that are not known yet are found."""
        derived = [entry for entry in self._workspace.study.entries if entry.derived]

        def work(job: Job) -> Iterator["list[Guest]"]:
            from treeviewer.study.map_guests import guests_of

            job.progress(0, 0)  # the map is painted first
            found: list[Guest] = []
            for guest in guests_of(on, derived, groups, job.progress, compute=compute):
                found.append(guest)
                if compute:
                    yield [*found]
            yield found

        if (asked := (on, derived, groups, compute)) != self._asked:
            if on is not self._map:
                self.clear()
            self._map, self._groups, self._asked = on, groups, asked
            self._jobs.hold_until_painted()
            self._jobs.start(_GUESTS, "Finding the means" if compute else "Placing trees on the map", work, self._take)
            self._follow_pair()

    def clear(self) -> None:
        self.placed, self.track, self._map, self._asked, self._tracked = {}, None, None, None, None
        if running := self._jobs.channels("map"):
            self._jobs.cancel(*running)

    def at(self, t: float) -> tuple[float, float] | None:
        """Where the morph is."""
        if self.track is None:
            return None
        x, y = (float(np.interp(t, np.linspace(0, 1, len(self.track)), self.track[:, axis])) for axis in (0, 1))
        return x, y

    def _take(self, guests: "list[Guest]") -> None:
        if guests or self.placed:
            self.placed = {guest.id: guest for guest in guests}
            self._follow_pair()
            self.changed.emit()

    def _follow_pair(self) -> None:
        if not (on := self._map):
            return
        a, b, known = self._workspace.a, self._workspace.b, {*on.keys, *self.placed}
        morphs = on.cohort.with_geodesic.settings.has_geodesic
        pair = (a, b) if morphs and a and b and {a.key, b.key} <= known else None
        if pair != self._tracked:
            self._tracked = pair
            self._jobs.cancel(_TRACK)
            if self.track is not None:
                self._take_track(None)
            if pair:
                self._jobs.hold_until_painted()
                self._jobs.start(_TRACK, "Placing the morph", partial(_track, on, *pair), self._take_track)

    def _take_track(self, track: Floats | None) -> None:
        self.track = track
        self.changed.emit()


def _track(on: "CohortMap", a: Entry, b: Entry, job: Job) -> Iterator[Floats]:
    job.progress(0, 0)
    yield on.track(a, b, job.progress)
