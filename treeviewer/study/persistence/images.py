"""A cohort's persistence images: the calls that the window, the command and a script make."""

from collections.abc import Sequence

import numpy as np

from treeviewer.engine.persistence.functions import LOOPS, is_loops, refusal
from treeviewer.engine.persistence.images import PIXELS, check_pixels, grid_for, persistence_image
from treeviewer.engine.persistence.images_testing import pixel_slopes, pixel_tests
from treeviewer.model.errors import TreeviewerError
from treeviewer.model.progress import Progress, unwatched
from treeviewer.study.cohort import Cohort, Trees
from treeviewer.study.groups.calls import PERMUTATIONS, check_shuffles, is_quantity
from treeviewer.study.groups.given import Values, cohort_with
from treeviewer.study.groups.question import Question, about_groups, about_number
from treeviewer.study.persistence.barcodes import tree_barcodes
from treeviewer.study.persistence.images_result import CohortImages, Contrast, Source
from treeviewer.study.persistence.loops import tree_loops


def images_of(
    trees: Trees,
    function: str = "radial",
    by: str | Values | None = None,
    *,
    groups: Sequence[object] = (),
    classes: bool | None = None,
    adjust: str | Sequence[str] = (),
    persons: Values | None = None,
    paired: bool | None = None,
    pixels: int = PIXELS,
    sigma: float | None = None,
    permutations: int = PERMUTATIONS,
    seed: int = 0,
    progress: Progress = unwatched,
) -> CohortImages:
    """The images of the prepared trees on one grid, and their mean. `function` is a barcode's, or "loops".

    With `by`, a column or a value for each tree, also where groups differ or the image changes with a number.
    `classes` overrules the guess at which of the two it is. The other options are those of `compare_groups`.
    """
    check_pixels(pixels)
    check_shuffles(permutations, seed)
    function = LOOPS if is_loops(function) else function
    column, given = (by, {}) if by is None or isinstance(by, str) else ("value", {"value": by})
    whole = _having(cohort_with(trees, given, persons), function)
    adjust = [adjust] if isinstance(adjust, str) else adjust
    if column is None and (groups or adjust):
        raise TreeviewerError("Choose the column to compare by.")
    question = None if column is None else _question(whole, column, groups, classes, adjust, paired)

    # The grid is that of all the trees, so it stays while the question changes.
    source = whole.remembered(("diagrams", function), lambda: _source(whole, function, progress), progress)
    grid = grid_for(source.bars, pixels=pixels, sigma=sigma)
    cohort = question.cohort if question else whole
    diagrams = {entry.key: diagram for entry, diagram in zip(whole.entries, source.bars, strict=True)}
    images = np.array([persistence_image(diagrams[entry.key], grid) for entry in cohort.entries])
    if question is None:
        return CohortImages(cohort, source, grid, images, None)
    slopes = pixel_slopes(images, question.design) / (1 if question.groups else question.values.std())
    p = np.full(images.shape[1:], np.nan)
    if not question.circular:
        p = pixel_tests(images, question.design, permutations=permutations, seed=seed, progress=progress)
    return CohortImages(cohort, source, grid, images, Contrast(question, slopes, p, permutations, seed))


def usual_column(cohort: Cohort) -> str | None:
    """That of the groups, if two of them have two people or more."""
    column, persons = cohort.group_column, cohort.persons
    levels = cohort.levels(column).values() if column and column in cohort.columns else ()
    return column if sum(len({persons[place] for place in own}) > 1 for own in levels) > 1 else None


def _question(
    cohort: Cohort,
    column: str,
    groups: Sequence[object],
    classes: bool | None,
    adjust: Sequence[str],
    paired: bool | None,
) -> Question:
    if groups or (not is_quantity(cohort, column) if classes is None else classes):
        question = about_groups(cohort, column, groups, adjust, paired)
    else:
        question = about_number(cohort, column, adjust, paired)
    question.design  # noqa: B018  (it refuses what cannot be tested, before the long work)
    return question


def _having(cohort: Cohort, function: str) -> Cohort:
    """Those that have the function. If none has, the first one says what it does have."""
    refusals = [refusal(entry.tree, function) for entry in cohort.entries]
    if all(refusals):
        raise TreeviewerError(refusals[0])
    lack = "length" if function == LOOPS else function
    return cohort.part((place for place, reason in enumerate(refusals) if not reason), f"no {lack}")


def _source(cohort: Cohort, function: str, progress: Progress) -> Source:
    trees = cohort.prepared(progress)
    return tree_loops(trees, progress) if function == LOOPS else tree_barcodes(trees, function)
