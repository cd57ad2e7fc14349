"""The calls that the window, the command and a script make."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from treeviewer.engine.embedding.choices import check_seed
from treeviewer.engine.spaces.qed.geodesic import Geodesic
from treeviewer.engine.statistics.centres import Centre
from treeviewer.model.errors import TreeviewerError
from treeviewer.model.progress import Progress, unwatched
from treeviewer.model.wording import listed
from treeviewer.study.cohort import Cohort, Trees
from treeviewer.study.groups.comparison import Comparison
from treeviewer.study.groups.findings import Announce, answer
from treeviewer.study.groups.given import Values, cohort_with
from treeviewer.study.groups.question import Question, about_groups, about_number
from treeviewer.study.means import mean_of
from treeviewer.study.members import DRAWN

PERMUTATIONS = 4999
LEAST_PERMUTATIONS, MOST_PERMUTATIONS = 99, 100_000
Adjustment = str | Sequence[str] | Mapping[str, Values]


def compare_groups(
    trees: Trees,
    by: str | Values | None = None,
    *,
    groups: Sequence[object] = (),
    adjust: Adjustment = (),
    persons: Values | None = None,
    paired: bool | None = None,
    permutations: int = PERMUTATIONS,
    seed: int = 0,
    progress: Progress = unwatched,
    announce: Announce | None = None,
) -> Comparison:
    """Whether, and where, groups differ. The trees are prepared here, by the study's settings or the defaults.

    `by` is a column of the subject table, by default that of the groups, or else a label for each tree. `groups`
    chooses among them, the reference first. `adjust` names columns, or maps names to a value for each tree.
    `persons` says whose each tree is, where no table does. `paired` overrules the choice that the design suggests.
    `announce` hears the name of each stage as it begins, and `progress` is then that of the stage alone.
    """
    cohort, column, covariates = _gathered(trees, by, "group", adjust, persons)
    question = about_groups(cohort, column, groups, covariates, paired)
    return _compared(question, cohort, permutations, seed, progress, announce)


def associate(
    trees: Trees,
    by: str | Values,
    *,
    adjust: Adjustment = (),
    persons: Values | None = None,
    paired: bool | None = None,
    permutations: int = PERMUTATIONS,
    seed: int = 0,
    progress: Progress = unwatched,
    announce: Announce | None = None,
) -> Comparison:
    """Whether, and where, shape goes with a column of numbers, or a number for each tree. See `compare_groups`."""
    cohort, column, covariates = _gathered(trees, by, "value", adjust, persons)
    return _compared(about_number(cohort, column, covariates, paired), cohort, permutations, seed, progress, announce)


def group_means(comparison: Comparison, *groups: str, progress: Progress = unwatched) -> dict[str, Centre]:
    """The means of these groups, or of all, in one frame and not adjusted for covariates.

    Under the automatic metric, or one with no geodesic, they are QED's (for phylograms BHV's), as is their morph.
    """
    cohort, column = comparison.question.cohort, comparison.question.column
    if not comparison.question.groups:
        raise TreeviewerError(f"{column} was taken as a number, which has no groups; regress on it instead.")
    if unknown := [group for group in groups if group not in comparison.question.groups]:
        raise TreeviewerError(f"{unknown[0]} is not among the groups, {listed(comparison.question.groups)}.")
    levels = cohort.levels(column)
    means = {group: mean_of(cohort.part(levels[group]), progress) for group in groups or comparison.question.groups}
    return {group: replace(own, tree=replace(own.tree, name=f"Mean of {group}")) for group, own in means.items()}


def group_morph(comparison: Comparison, *groups: str, progress: Progress = unwatched) -> Geodesic:
    """From one group's mean to another's; by default, from the first's to the second's."""
    means = group_means(comparison, *(groups or comparison.question.groups[:2]), progress=progress)
    if len(means) != 2:
        raise TreeviewerError("Choose two groups to morph between.")
    first, second = (own.tree for own in means.values())
    return comparison.question.cohort.as_chosen.settings.geodesic(first, second, progress)


def is_quantity(cohort: Cohort, column: str) -> bool:
    """Whether a column is for `associate` rather than `compare_groups`: numbers, more than two, and not the groups."""
    heading = cohort.heading(column)
    return heading != cohort.group_column and cohort.is_numeric(heading) and len(cohort.levels(heading)) > 2


def check_shuffles(permutations: int, seed: int) -> None:
    if not LEAST_PERMUTATIONS <= permutations <= MOST_PERMUTATIONS:
        raise TreeviewerError(f"Choose from {LEAST_PERMUTATIONS} to {MOST_PERMUTATIONS:,} permutations.")
    check_seed(seed)


def _gathered(
    trees: Trees, by: str | Values | None, name: str, adjust: Adjustment, persons: Values | None
) -> tuple[Cohort, str, list[str]]:
    columns = dict(adjust) if isinstance(adjust, Mapping) else {}
    covariates = [adjust] if isinstance(adjust, str) else list(adjust)
    if by is not None and not isinstance(by, str):
        columns[name], by = by, name
    cohort = cohort_with(trees, columns, persons)
    column = by or cohort.group_column or (DRAWN if DRAWN in cohort.columns else None)
    if column is None and cohort.columns:
        raise TreeviewerError(f"Choose the column to compare by: {listed(list(cohort.columns), 'or')}.")
    if column is None:
        raise TreeviewerError("The trees have no groups; attach a subject table with a column of them.")
    return cohort, column, covariates


def _compared(
    question: Question, whole: Cohort, permutations: int, seed: int, progress: Progress, announce: Announce | None
) -> Comparison:
    check_shuffles(permutations, seed)
    tested = question.cohort
    # A tree draws the mean's branches towards its own by its weight, so all that are tested must weigh alike.
    persons, keys = set(tested.persons), {entry.key for entry in tested.entries}
    owned = zip(whole.entries, whole.persons, strict=True)
    whole = whole.part(
        place for place, (entry, person) in enumerate(owned) if entry.key in keys or person not in persons
    )
    key = ("groups", question.key, permutations, seed, tuple(whole.names), whole.weights.tobytes())
    found = tested.remembered(key, lambda: answer(question, whole, permutations, seed, progress, announce), progress)
    return Comparison(tested, question, found, permutations, seed)
