"""Whatever the window's main view can show."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, Literal

from treeviewer.model.errors import TreeviewerError
from treeviewer.model.progress import Progress
from treeviewer.model.tree import Tree
from treeviewer.model.wording import capitalised
from treeviewer.render.recipes.cameras import CameraOption, looking
from treeviewer.render.recipes.composed import (
    INTERPOLATED,
    LAID_OUT,
    Compared,
    compared,
    exhibited,
    moment_rows,
    sentences,
    size_cells,
    size_headings,
)
from treeviewer.render.recipes.made import Made, synthetic_note
from treeviewer.render.sheets.description import Panel, Sheet, View
from treeviewer.render.stage import check_time
from treeviewer.study.edit_paths import tally
from treeviewer.study.figures import Recipe, shown_by_default
from treeviewer.study.pair import readout
from treeviewer.study.study import Study
from treeviewer.study.summary import dimensions

Show = Literal["morph", "edits", "both", "overlay", "sides", "a", "b"]
_ENDS: dict[str, list[Literal["A", "B", "AB"]]] = {"overlay": ["AB"], "sides": ["A", "B"], "a": ["A"], "b": ["B"]}
_DRAWING = "Trees were drawn in parallel projection, so that one scale holds at every depth."


def view(
    study: Study,
    progress: Progress,
    *parts: Recipe,
    tree: str | None = None,
    a: str | None = None,
    b: str | None = None,
    show: Show = "morph",
    t: float = 0.5,
    order: int = 1,
    in_cohort: bool = False,
    kind: str | None = None,
    source: bool = False,
    true_radii: bool = False,
    colour: str | None = None,
    camera: CameraOption = None,
    caption: str | None = None,
) -> Made:
    """Of one `tree`, of `a` and `b`, or of a result. By default it is of the study's pair."""
    check_time(t)
    look: dict[str, Any] = {"t": t, "colour": colour, "camera": looking(camera), "caption": caption}
    check_one_subject(parts, tree, a, b)
    if parts:
        return _of_result(exhibited(study, progress, parts), look)
    shown = {"tree": tree} if tree else {"a": a, "b": b} if a and b else shown_by_default(study)
    if "tree" in shown:
        return _of_tree(study[shown["tree"]].tree, source, look | {"true_radii": true_radii})
    edit_order = order if show in ("edits", "both") else None
    pair = compared(study, progress, shown["a"], shown["b"], in_cohort=in_cohort, kind=kind, order=edit_order)
    return _of_pair(pair, show, look)


def check_one_subject(parts: Sequence[Recipe], tree: str | None, a: str | None, b: str | None) -> None:
    if bool(parts) + bool(tree) + bool(a or b) > 1 or bool(a) != bool(b):
        raise TreeviewerError("Give one tree, or both a and b, or a result.")


def _of_tree(tree: Tree, source: bool, look: dict[str, Any]) -> Made:
    source = source and tree.source is not None
    within = f", with the {type(tree.source).__name__.lower()} that it was traced from" * source
    sentence = f"{tree.name}{within}: {dimensions(tree)}."
    drawing = LAID_OUT if tree.frame.laid_out else _DRAWING
    rows = partial(_tree_rows, [tree])
    return Made(View(tree, source=source, **look), sentence, synthetic_note([tree]), drawing, rows, result=tree)


def _of_result(made: Made, look: dict[str, Any]) -> Made:
    exhibit, t = made.exhibit, look["t"]
    assert exhibit
    if isinstance(exhibit.subject, Tree):
        return replace(made, figure=View(exhibit, **look))
    moment = f"at {exhibit.scale.name} {exhibit.scale.label(t)}" if exhibit.scale else f"{t:.0%} of the way"
    sentence = sentences(f"{exhibit.title}, {moment}. The tree is interpolated, not observed.", made.sentence)
    return replace(made, figure=View(exhibit, **look), sentence=sentence)


def _of_pair(pair: Compared, show: Show, look: dict[str, Any]) -> Made:
    path, t = pair.path, look["t"]
    figure: Panel
    if show in ("morph", "edits", "both"):
        paths = [*[path] * (show != "edits"), *filter(None, [pair.edits])]
        views = [View(own, **look) for own in paths]
        if show == "both" and look["caption"] is None:
            views[0] = replace(views[0], caption=f"Geodesic, t = {t:.3g}")
        figure = Sheet(views, columns=2, alike=True) if show == "both" else views[0]
        ways = {"morph": "the geodesic", "edits": "the edit path", "both": "the geodesic and the edit path"}[show]
        edits = f"The edit path has {tally(pair.edits.edits)}." if pair.edits else ""
        opening = f"{t:.0%} of the way along {ways} {pair.names}."
        sentence = sentences(opening, distance_sentence(pair) * (show != "edits"), edits, INTERPOLATED * (0 < t < 1))
        return Made(figure, sentence, pair.account, pair.method, partial(moment_rows, paths, [t]), result=path)
    views = [View(path, ends=ends, **look) for ends in _ENDS[show]]
    figure = Sheet(views, columns=2, alike=True) if show == "sides" else views[0]
    a, b = path.a.name, path.b.name
    opening = {
        "overlay": f"{a} and {b}, overlaid.",
        "sides": f"{a} and {b}, at one scale.",
        "a": f"{a}, as it is compared with {b}.",
        "b": f"{b}, as it is compared with {a}.",
    }[show]
    rows = partial(_tree_rows, [path.a, path.b])
    return Made(figure, sentences(opening, distance_sentence(pair)), pair.account, pair.method, rows, result=path)


def distance_sentence(pair: Compared) -> str:
    return " ".join(f"{capitalised(line)}." for line in readout(pair.path))


def _tree_rows(trees: Sequence[Tree]) -> Iterator[list[object]]:
    yield ["tree", *size_headings(trees[0])]
    yield from ([tree.name, *size_cells(tree)] for tree in trees)
