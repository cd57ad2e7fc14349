"""What a recipe gives."""

import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from treeviewer.model.errors import TreeviewerError
from treeviewer.model.tree import Tree
from treeviewer.model.wording import counted
from treeviewer.render.exhibit import Exhibit
from treeviewer.render.plots.description import Plot
from treeviewer.render.sheets.description import Panel, View
from treeviewer.study.citations import cited

if TYPE_CHECKING:
    from treeviewer.study.cohort import Cohort
    from treeviewer.study.study import Study

_SAID = ("sentence", "account", "method", "rows")


@dataclass(frozen=True, eq=False, repr=False)
class Made:
    figure: Panel | Sequence[Panel] | None
    sentence: str
    account: str = ""
    """The n, and who is left out."""
    method: str = ""
    """It cites by author and year; `cited_method` adds the references."""
    rows: Callable[[], Iterable[Iterable[object]]] | None = None
    """The data behind the figure, the headings first."""
    _: KW_ONLY
    exhibit: Exhibit | None = None
    """What the window shows beside it, in the main view."""
    result: Any = None
    """That of the analysis itself."""

    @classmethod
    def of(cls, result: Any, figure: Panel | Sequence[Panel] | None, **others: Any) -> Self:
        """With the result's own sentence, account, method and rows, but for those among the `others`."""
        own = {name: getattr(result, name) for name in _SAID if name not in others}
        return cls(figure, **own, **others, result=result)

    @property
    def plots(self) -> list[Plot]:
        """Those of the figure's panels that are plots."""
        panels = self.figure if isinstance(self.figure, Sequence) else [self.figure]
        return [panel for panel in panels if isinstance(panel, Plot)]

    @property
    def drawn(self) -> Panel | Sequence[Panel]:
        """The figure, or if it has none, a view of the exhibit."""
        if self.figure:
            return self.figure
        if self.exhibit is None:
            raise TreeviewerError("This result has words and data, but no figure.")
        return View(self.exhibit)

    @property
    def cited_method(self) -> str:
        """With Treeviewer's version, and the works that it cites in full."""
        return cited(self.method)

    @property
    def text(self) -> str:
        """The caption, and then the methods."""
        return "\n\n".join(filter(None, [f"{self.sentence} {self.account}".strip(), self.cited_method]))

    def only(self, numbers: Sequence[int]) -> Self:
        """With these of its plots, counted from 1; given none, with all."""
        plots = self.plots
        if wrong := [number for number in numbers if not 0 < number <= len(plots)]:
            raise TreeviewerError(f"There is no plot {wrong[0]}; this result has {counted(len(plots), 'plot')}.")
        return replace(self, figure=[plots[number - 1] for number in dict.fromkeys(numbers)]) if numbers else self

    def __repr__(self) -> str:
        return f"<Made: {self.sentence}>"


def synthetic_note(trees: Sequence[Tree]) -> str:
    count = sum(tree.synthetic for tree in trees)
    return "" if not count else "The data are synthetic." if count == len(trees) else "Some of the data are synthetic."


def outside(path: str, what: str) -> Path:
    """A study keeps only the place of such a file or folder, so it may be gone."""
    if not os.path.exists(path):  # noqa: PTH110 (Path raises for a name that no file can have)
        raise TreeviewerError(
            f"This figure needs the {what} at {path}, which is not there and is no part of the study. "
            "Put it back, or make the figure again in the window."
        )
    return Path(path)


def place_of(study: "Study", which: str | None, cohort: "Cohort") -> int:
    """That of a tree among those that a result counts; by default the first."""
    keys = [entry.key for entry in cohort.entries]
    if which is not None and study[which].key not in keys:
        raise TreeviewerError(f"{study[which].name} is not among the trees that this result counts.")
    return 0 if which is None else keys.index(study[which].key)
