"""Whether groups differ, or shape goes with a number, and in which branches."""

from collections.abc import Sequence
from typing import Any

from treeviewer.model.errors import TreeviewerError
from treeviewer.model.progress import Progress, unwatched
from treeviewer.model.wording import listed
from treeviewer.render.differences import differences_exhibit
from treeviewer.render.exhibit import Exhibit
from treeviewer.render.plots.groups import comparison_plots
from treeviewer.render.recipes.made import Made
from treeviewer.study.cohort import Cohort
from treeviewer.study.groups import Comparison, associate, compare_groups, group_morph, is_quantity
from treeviewer.study.groups.calls import PERMUTATIONS
from treeviewer.study.study import Study


def groups(
    study: Study,
    progress: Progress,
    *,
    kind: str | None = None,
    by: str | None = None,
    classes: bool | None = None,
    groups: Sequence[str] = (),
    adjust: Sequence[str] = (),
    paired: bool | None = None,
    permutations: int = PERMUTATIONS,
    seed: int = 0,
    plot: str | None = None,
    morph: Sequence[str] = (),
) -> Made:
    test = {"adjust": adjust, "paired": paired, "permutations": permutations, "seed": seed}
    found = compared(Cohort.of(study, kind), by, classes, groups, progress=progress, **test)
    plots = comparison_plots(found)
    if plot is not None and plot not in plots:
        raise TreeviewerError(f"This comparison has no plot {plot!r}; choose from {listed(list(plots), 'or')}.")
    exhibit = morph_exhibit(found, morph, progress) if morph else found.branches and differences_exhibit(found.branches)
    sentence = " ".join([*found.sentences, *found.details])
    return Made.of(found, plots[plot] if plot else list(plots.values()), sentence=sentence, exhibit=exhibit)


def compared(
    cohort: Cohort, by: str | None, classes: bool | None = None, groups: Sequence[str] = (), **options: Any
) -> Comparison:
    """`classes` overrules the guess at whether the column holds groups or a quantity."""
    if by and not groups and (is_quantity(cohort, by) if classes is None else not classes):
        return associate(cohort, by, **options)
    return compare_groups(cohort, by, groups=groups, **options)


def morph_exhibit(found: Comparison, ends: Sequence[str], progress: Progress = unwatched) -> Exhibit:
    """From one group's mean to another's."""
    row = found.cohort.with_geodesic.settings.row
    maker = f", by {row.title}" * (row is not found.cohort.settings.row)
    return Exhibit(group_morph(found, *ends, progress=progress), f"From {' to '.join(ends)}{maker}")
