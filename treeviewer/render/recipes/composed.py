"""What the composed figures share: the pair or result that they show, and their words and rows."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from treeviewer.engine.spaces.edit.path import EditPath
from treeviewer.engine.spaces.qed.geodesic import Geodesic
from treeviewer.model.errors import TreeviewerError
from treeviewer.model.progress import Progress
from treeviewer.model.tree import Tree
from treeviewer.model.wording import headed
from treeviewer.render.recipes.made import Made, synthetic_note
from treeviewer.render.recipes.table import follow
from treeviewer.study.cohort import Cohort
from treeviewer.study.edit_paths import edit_path_beside
from treeviewer.study.figures import Recipe
from treeviewer.study.in_use import in_use
from treeviewer.study.pair import compare
from treeviewer.study.settings import Settings
from treeviewer.study.settings_method import cohort_method, method, metric_method
from treeviewer.study.study import Study
from treeviewer.study.summary import total_length

INTERPOLATED = "The trees between the two are interpolated, and are not a time course."
LAID_OUT = "The data have no coordinates, and were laid out for drawing."
_EDITS_METHOD = "The edit path makes one edit at a time, in one of the many orders that cost the same."


@dataclass(frozen=True, eq=False)
class Compared:
    path: Geodesic
    edits: EditPath | None
    method: str

    @property
    def names(self) -> str:
        return f"from {self.path.a.name} to {self.path.b.name}"

    @property
    def account(self) -> str:
        return synthetic_note([self.path.a, self.path.b])


def compared(
    study: Study, progress: Progress, a: str, b: str, *, in_cohort: bool, kind: str | None, order: int | None
) -> Compared:
    """With an `order`, the edit path too."""
    first, second = study[a], study[b]
    trees = [first.tree, second.tree]
    cohort = Cohort.of(study, kind).as_chosen if in_cohort else None
    if cohort and cohort.placed(first, progress) and cohort.placed(second, progress):
        path = cohort.geodesic(first, second, progress)
        text = cohort_method(cohort.settings, cohort.trees, cohort.depth_note)
        maker = cohort.settings.with_geodesic(trees)
        if maker.metric != cohort.settings.metric:
            note = cohort.settings.stand_in_note("the morph was made", maker)
            text = sentences(text, note, metric_method(maker, trees))
    else:
        path, text = in_use(compare, first.tree, second.tree, study.settings, progress), method(study.settings, trees)
    if order is None:
        return Compared(path, None, text)
    if order < 1:
        raise TreeviewerError("The orders of an edit path are numbered from 1.")
    if any(tree.frame.laid_out for tree in trees):
        raise TreeviewerError("An edit path is drawn only between trees with coordinates.")
    edits = metric_method(Settings(metric="edit"), trees)
    text = sentences(text, edits * (edits not in text), _EDITS_METHOD)
    return Compared(path, edit_path_beside(path, order, progress), text)


def exhibited(study: Study, progress: Progress, parts: Sequence[Recipe]) -> Made:
    """The one result that is given as a part."""
    if len(parts) > 1:
        raise TreeviewerError("A view or a strip shows one result; put several on a page.")
    made = follow(study, parts[0], progress)
    if made.exhibit is None:
        raise TreeviewerError(f"A result of the kind {parts[0].kind!r} has no tree to show.")
    return made


def sentences(*texts: str) -> str:
    return " ".join(filter(None, texts))


def size_headings(tree: Tree) -> list[str]:
    return ["branches", "tips", headed("total length", "" if tree.frame.laid_out else tree.frame.unit), "synthetic"]


def size_cells(tree: Tree) -> list[object]:
    return [len(tree), int(tree.is_tip.sum()), total_length(tree), tree.synthetic]


def moment_rows(paths: Sequence[Geodesic], times: Sequence[float]) -> Iterator[list[object]]:
    yield ["path", "t", *size_headings(paths[0].a), "interpolated"]
    for path in paths:
        for t in times:
            yield ["edit path" if isinstance(path, EditPath) else "geodesic", t, *size_cells(path.at(t)), 0 < t < 1]
