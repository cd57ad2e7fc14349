"""A lesson and its steps."""

import re
from dataclasses import dataclass
from pathlib import Path
from pkgutil import resolve_name

from treeviewer.runtime.spreading import on_this_machine
from treeviewer.study.lessons.kinds import KINDS
from treeviewer.study.lessons.setup import Motion, Scene, Setup

BLANK = re.compile(r"\{(\w+)\}")
"""Where a text takes a number from the scene."""


def scene_of(setup: Setup) -> Scene:
    with on_this_machine():
        scene: Scene = resolve_name(f"{__package__}.{KINDS[setup.kind].compute}")(setup)
    return scene


def filled(text: str, setup: Setup, scene: Scene | None) -> str:
    """A number that the engine has not given yet is an ellipsis."""
    values, forms = {**setup.dials, **(scene.numbers if scene else {})}, KINDS[setup.kind].forms
    return BLANK.sub(lambda found: forms[found[1]].format(values[found[1]]) if found[1] in values else "…", text)


@dataclass(frozen=True, eq=False, repr=False)
class Step:
    heading: str
    text: str
    reading: str
    """The line of live numbers under the picture."""
    advice: str
    """What to try."""
    setup: Setup
    controls: tuple[str, ...]
    """The dials that have a slider or a button."""
    motion: Motion | None

    def __repr__(self) -> str:
        return f"<Step {self.heading!r}>"

    def at(self, share: float) -> Setup:
        """When its animation has come this far, from 0 to 1."""
        return self.motion.applied(self.setup, min(max(share, 0), 1)) if self.motion else self.setup

    def scene(self, share: float = 0.0) -> Scene:
        return scene_of(self.at(share))


@dataclass(frozen=True, eq=False, repr=False)
class Lesson:
    name: str
    path: Path
    title: str
    citation: str
    steps: tuple[Step, ...]

    def __repr__(self) -> str:
        return f"<Lesson {self.name!r}: {self.title}>"
