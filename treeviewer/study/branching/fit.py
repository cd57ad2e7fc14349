"""A branching process fitted to a tree, a group or a cohort, in words and rows."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from treeviewer.engine.branching.growth import Growth, growth_of
from treeviewer.engine.branching.motifs import Motif, motifs_of
from treeviewer.engine.branching.process import Process, fit_process
from treeviewer.engine.branching.states import States, assign_states
from treeviewer.model.arrays import Floats
from treeviewer.model.errors import TreeviewerError
from treeviewer.model.progress import Progress, unwatched
from treeviewer.model.tree import Tree
from treeviewer.study.branching import fit_tables, sentences
from treeviewer.study.cohort import Cohort, Trees, as_cohort


@dataclass(frozen=True, eq=False, repr=False)
class Branching:
    cohort: Cohort
    process: Process
    growth: Growth

    def __repr__(self) -> str:
        return f"<Branching: {self.sentence}>"

    @property
    def trees(self) -> list[Tree]:
        return stored_trees(self.cohort)

    @property
    def states(self) -> States:
        return self.process.states

    @property
    def mean_matrix(self) -> Floats:
        """Rows are parent states, in the order of `states.names`."""
        return self.process.mean_matrix

    @cached_property
    def motifs(self) -> list[Motif]:
        """The commonest first."""
        return motifs_of(self.process)

    @property
    def synthetic(self) -> bool:
        return self.cohort.synthetic

    @property
    def sentence(self) -> str:
        return f"{sentences.means_sentence(self.process)} {sentences.growth_sentence(self.growth)}"

    @property
    def account(self) -> str:
        """What was counted, the states, the censoring, and what was left out."""
        parts = [
            self.cohort.account(),
            self.states.sentence,
            self.states.censoring_sentence,
            *sentences.counting_sentences(self.process, self.growth),
            "The data are synthetic." * self.synthetic,
        ]
        return " ".join(filter(None, parts))

    @property
    def method(self) -> str:
        return sentences.method(self.process, self.growth)

    def rows(self, table: str = "means") -> list[list[object]]:
        """Headings, then the rows of the "means", the "models" that were compared, or the "motifs"."""
        if table == "means":
            rows = fit_tables.mean_rows(self.process, self.growth)
        elif table == "models":
            rows = fit_tables.model_rows(self.process)
        elif table == "motifs":
            rows = fit_tables.motif_rows(self.process, self.motifs)
        else:
            raise TreeviewerError(f"There is no table {table!r}; choose means, models or motifs.")
        marks = ["synthetic", *["yes"] * (len(rows) - 1)]
        return [[*row, mark] for row, mark in zip(rows, marks, strict=True)] if self.synthetic else rows

    def record(self) -> dict[str, object]:
        """Everything, for JSON."""
        words = {name: getattr(self, name) for name in ("sentence", "account", "method", "synthetic")}
        return fit_tables.record(self.process, self.growth, self.motifs) | {"trees": self.cohort.names, **words}


def branching_of(
    trees: Tree | Trees,
    state: str | Sequence[str] | States | None = None,
    *,
    censor: str | float | None = None,
    group: object = None,
    by: str | None = None,
    model: str = "auto",
    seed: int = 0,
    progress: Progress = unwatched,
) -> Branching:
    """Fit a multi-type branching process to the trees as they are stored.

    `state` and `censor` are as in `assign_states`; the `States` of another fit bring their own cuts and censoring.
    With `group`, only the trees with that value in the column `by` (the groups, if left out) are fitted, under the
    states of the whole cohort. `model` is auto, saturated, split, independent, undirected, directed or mixed.
    """
    cohort, states = with_states(trees, state, censor, group, by)
    process = fit_process(stored_trees(cohort), states, model=model, progress=progress)
    return Branching(cohort, process, growth_of(process, cohort.persons, seed=seed))


def with_states(
    trees: Tree | Trees,
    state: str | Sequence[str] | States | None = None,
    censor: str | float | None = None,
    group: object = None,
    by: str | None = None,
) -> tuple[Cohort, States]:
    """The trees that count, and their states."""
    cohort = as_cohort([trees] if isinstance(trees, Tree) else trees)
    if not isinstance(state, States):
        state = assign_states(stored_trees(cohort), state, censor)
    elif censor is not None:
        raise TreeviewerError("These states have their own censoring; leave censor out, or assign them anew.")
    else:
        state = state.applied_to(stored_trees(cohort))
    kept = [place for place, codes in enumerate(state.codes) if (codes >= 0).any()]
    if not kept:
        raise TreeviewerError(f"No branch of these trees has one of the states. {state.sentence}")
    part = cohort.part(kept, f"no {state.title}")
    part = part if group is None else _group(part, group, by)
    return part, state if len(part) == len(cohort) else state.applied_to(stored_trees(part))


def stored_trees(cohort: Cohort) -> list[Tree]:
    """Counting needs no alignment, and dropping spurs would change the counts."""
    return [entry.tree for entry in cohort.entries]


def _group(cohort: Cohort, group: object, by: str | None) -> Cohort:
    if not (column := by or cohort.group_column):
        raise TreeviewerError("There are no groups; attach a subject table, and say which column holds them.")
    heading = cohort.heading(column)
    level = cohort.level(heading, group)
    return cohort.part(cohort.levels(heading)[level], f"{heading} is not {level}")
