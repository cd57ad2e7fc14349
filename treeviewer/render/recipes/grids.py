"""Many trees at one scale: a cohort, and the means of its groups."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from treeviewer.engine.spaces.metrics import DEFAULT
from treeviewer.model.errors import TreeviewerError
from treeviewer.model.progress import Progress, part_of
from treeviewer.model.tree import Tree
from treeviewer.model.wording import counted, headed, listed, natural_key
from treeviewer.render.camera import Camera
from treeviewer.render.recipes.cameras import CameraOption, looking
from treeviewer.render.recipes.composed import LAID_OUT, sentences, size_cells, size_headings
from treeviewer.render.recipes.made import Made, synthetic_note
from treeviewer.render.sheets.description import Sheet, View
from treeviewer.study.cohort import Cohort
from treeviewer.study.depth import depth_note
from treeviewer.study.means import CohortCentre, centre_of, naming_nobody
from treeviewer.study.members import DRAWN
from treeviewer.study.settings_method import preparation_method
from treeviewer.study.study import Study

MOST_TREES, MOST_GROUPS = 120, 12
_ALIKE = "The trees were drawn at one scale and from one direction, in parallel projection."
_SCALED = "The trees were scaled to one size, so their own sizes cannot be compared."


def grid_of(
    trees: Sequence[Tree],
    *,
    captions: Sequence[str] | None = None,
    columns: int | None = None,
    colour: str | None = None,
    camera: str | Camera | None = None,
    title: str = "",
    note: str = "",
) -> Sheet:
    """These trees as they lie, at one scale, for `save_figure`. Those from `prepare` all face the same way."""
    _check_count(len(trees))
    if len({(tree.dimension, tree.frame.unit) for tree in trees}) > 1:
        raise TreeviewerError("These trees differ in their unit or dimension, so no one scale suits them all.")
    if captions is not None and len(captions) != len(trees):
        raise TreeviewerError(f"There are {counted(len(trees), 'tree')} and {counted(len(captions), 'caption')}.")
    texts = [None] * len(trees) if captions is None else captions
    views = [View(tree, colour=colour, camera=camera, caption=own) for tree, own in zip(trees, texts, strict=True)]
    return Sheet(views, columns=columns, alike=True, title=title, note=note)


def grid(
    study: Study,
    progress: Progress,
    *,
    trees: Sequence[str] = (),
    kind: str | None = None,
    by: str | None = None,
    sort: str | None = None,
    aligned: bool = True,
    names: bool = True,
    columns: int | None = None,
    colour: str | None = None,
    camera: CameraOption = None,
    title: str = "",
) -> Made:
    """The cohort, or these `trees`, grouped `by` one column and sorted by another."""
    cohort = _chosen(study, trees) if trees else Cohort.of(study, kind)
    _check_count(len(cohort))
    by, sort = by and cohort.heading(by), sort and cohort.heading(sort)
    blocks, look = _blocks(cohort, by, sort), looking(camera)
    frame = cohort.trees[0].frame
    aligned, scale = aligned and not frame.laid_out, " at one scale" * bool(frame.phylogram or not frame.laid_out)
    # Another metric might drop leaves, or refuse trees that are only to be looked at.
    maker = cohort.under(DEFAULT.name)
    shown = maker.prepared(progress) if aligned else cohort.trees
    shown = shown if names else [*map(naming_nobody, shown)]
    captions = _without_common_ending(cohort.names) if names else [""] * len(cohort)
    if sort:
        values = (f"no {sort}" if value is None else f"{sort} {value}" for value in cohort.classes(sort))
        captions = [f"{name}\n{value}".lstrip() for name, value in zip(captions, values, strict=True)]
    scaled = _SCALED * (aligned and cohort.settings.scale)
    figure = grid_of(shown, captions=captions, columns=columns, colour=colour, camera=look, title=title, note=scaled)
    sheets = [Sheet([figure.panels[place] for place in own], title=heading) for heading, own in blocks.items()]
    figure = replace(figure, panels=sheets if by else sheets[0].panels)
    arranged = listed([*[f"grouped by {by}"] * bool(by), *[f"sorted by {sort}"] * bool(sort)])
    sentence = f"{counted(len(cohort), 'tree')}{scale}{f', {arranged}' * bool(arranged)}."
    # The inlet only counts otherwise in distances, and is drawn as it is.
    preparation = preparation_method(replace(maker.settings, standard_inlet=False), cohort.trees) if aligned else ""
    return Made(
        figure,
        sentences(sentence, scaled),
        sentences("" if trees else cohort.account(by), depth_note(shown), synthetic_note(shown)),
        sentences(preparation, LAID_OUT if frame.laid_out else _ALIKE),
        partial(_grid_rows, cohort, [place for own in blocks.values() for place in own], [by, sort]),
        result=cohort,
    )


def group_means(
    study: Study,
    progress: Progress,
    *,
    by: str | None = None,
    groups: Sequence[str] = (),
    kind: str | None = None,
    centre: str = "mean",
    columns: int | None = None,
    colour: str | None = None,
    camera: CameraOption = None,
    title: str = "",
) -> Made:
    """The mean, or another `centre`, of each group of a column, or of these `groups`."""
    whole, look = Cohort.of(study, kind), looking(camera)
    by = whole.heading(by) if by else whole.group_column or (DRAWN if DRAWN in whole.columns else None)
    if by is None:
        known = f"name one of {listed(list(whole.columns), 'or')}" if whole.columns else "attach a subject table"
        raise TreeviewerError(f"The trees have no column of groups; {known}.")
    levels = whole.levels(by)
    levels = {level: levels[level] for level in map(partial(whole.level, by), groups)} or levels
    _check_groups(by, len(levels))
    valued = whole.having(by)
    asked = [place for place, level in enumerate(valued.classes(by)) if level in levels]
    found = {
        level: replace(centre_of(whole.part(own), centre, part_of(progress, at, len(levels))), of=f"{by} {level}")
        for at, (level, own) in enumerate(levels.items())
    }
    captions = [f"{_called(whole, by, level)} (n = {_n(own.cohort)})" for level, own in found.items()]
    first = next(iter(found.values()))
    what = first.tree.name.removesuffix(f" of {first.of}").lower()
    scaled = _SCALED * (whole.settings.scale and not first.tree.frame.laid_out)
    note = sentences(f"Each is the {what} of its group.", scaled)
    shown = [naming_nobody(own.tree) for own in found.values()]
    figure = grid_of(shown, captions=captions, columns=columns, colour=colour, camera=look, title=title, note=note)
    account = replace(first, cohort=valued.part(asked, f"another {by}")).account
    return Made(
        figure,
        sentences(f"The {what} of each group, at one scale: {listed(captions)}.", scaled),
        sentences(account, *(own.sentence for own in found.values())),
        sentences(first.method, "All groups lie in one frame, and none was adjusted for covariates."),
        partial(_mean_rows, by, found),
        result=found,
    )


def _chosen(study: Study, trees: Sequence[str]) -> Cohort:
    """They need not be of the study's cohort: a mean may stand beside its subjects."""
    entries = {study[which].key: replace(study[which], exclusion=None, derived=False) for which in trees}
    cohort = Cohort.of(replace(study, entries=tuple(entries.values())))
    if cohort.left_out:
        name, why = cohort.left_out[0]
        raise TreeviewerError(f"The trees of a grid must be of one kind, and {name} is {why}.")
    return cohort


def _blocks(cohort: Cohort, by: str | None, sort: str | None) -> dict[str, list[int]]:
    """The places of the trees under each heading."""
    places = list(range(len(cohort)))
    if sort:
        values, numeric = cohort.columns[sort], cohort.is_numeric(sort)
        known = {at: own if numeric else natural_key(str(own)) for at, own in enumerate(values) if own is not None}
        places = [*sorted(known, key=known.__getitem__), *(at for at in places if at not in known)]
    if not by:
        return {"": places}
    classes, levels = cohort.classes(by), cohort.levels(by)
    _check_groups(by, len(levels))
    blocks = {level: [place for place in places if classes[place] == level] for level in (*levels, None)}
    return {
        f"{f'No {by}' if level is None else _called(cohort, by, level)} (n = {_n(cohort.part(own))})": own
        for level, own in blocks.items()
        if own
    }


def _without_common_ending(names: Sequence[str]) -> list[str]:
    """A cell is narrow, and "_segmented.CNG" tells no tree from another."""
    endings = (names[0][found.start() :] for found in re.finditer("[_.-]", names[0]) if len(names) > 1)
    ending = next((own for own in endings if all(name.endswith(own) for name in names)), "")
    return [name.removesuffix(ending) or name for name in names]


def _called(cohort: Cohort, by: str, level: str) -> str:
    """A letter or a number means nothing without its heading."""
    return f"{by} {level}" if any(len(own) < 3 or own[0].isdigit() for own in cohort.levels(by)) else level


def _n(cohort: Cohort) -> str:
    persons = len(set(cohort.persons))
    return f"{persons:,}" + f" with {len(cohort):,} trees" * (persons < len(cohort))


def _check_count(count: int) -> None:
    if not 0 < count <= MOST_TREES:
        raise TreeviewerError(f"A grid takes from 1 to {MOST_TREES} trees, not {count:,}; choose the ones to show.")


def _check_groups(by: str, count: int) -> None:
    if not 0 < count <= MOST_GROUPS:
        raise TreeviewerError(f"The column {by} has {counted(count, 'value')}, and 1 to {MOST_GROUPS} groups fit.")


def _grid_rows(cohort: Cohort, places: Sequence[int], wanted: Sequence[str | None]) -> Iterator[list[object]]:
    headings = [*dict.fromkeys(filter(None, wanted))]
    yield ["tree", *headings, *size_headings(cohort.entries[0].tree)]
    for place in places:
        entry = cohort.entries[place]
        yield [entry.name, *(cohort.columns[heading][place] for heading in headings), *size_cells(entry.tree)]


def _mean_rows(by: str, found: dict[str, CohortCentre]) -> Iterator[list[object]]:
    first = next(iter(found.values()))
    yield [by, "n", "trees", headed("variance", first.unit, "²"), *size_headings(first.tree)]
    for level, own in found.items():
        yield [level, len(set(own.cohort.persons)), len(own.cohort), own.centre.variance, *size_cells(own.tree)]
