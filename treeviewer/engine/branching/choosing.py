"""Choosing the generation distribution of one parent state by BIC."""

from dataclasses import dataclass

import numpy as np

from treeviewer.engine.branching.choosing_reserve import ReservedLaw
from treeviewer.engine.branching.graphs.law import GraphicalLaw, graphical_laws
from treeviewer.engine.branching.graphs.links import Graph
from treeviewer.engine.branching.graphs.search import KINDS
from treeviewer.engine.branching.laws import Broods, Law
from treeviewer.engine.branching.saturated import fit_saturated
from treeviewer.engine.branching.splitting import fit_split
from treeviewer.model.errors import TreeviewerError
from treeviewer.model.progress import Progress, unwatched

MODELS = ("auto", "saturated", "split", *KINDS)
MOST_STATES = 100
MOST_CHILDREN = 10_000


@dataclass(frozen=True, eq=False)
class Candidate:
    model: str
    law: ReservedLaw
    log_likelihood: float
    """At its maximum: of `law.fitted`."""
    parameter_count: int
    bic: float
    """Lower is better."""
    graph: Graph | None


@dataclass(frozen=True, eq=False)
class Choice:
    best: Candidate
    compared: tuple[Candidate, ...]
    """By BIC, the best first."""

    @property
    def graph(self) -> Graph | None:
        """Of the best graphical law, whether or not that won. None if none was compared."""
        return next((own.graph for own in self.compared if own.graph is not None), None)


def choose_law(
    broods: Broods, *, model: str = "auto", most_children: int = 0, progress: Progress = unwatched
) -> Choice:
    """The best law of one kind, or of all. The saturated law counts broods of up to `most_children`, at least."""
    if model not in MODELS:
        raise TreeviewerError(f"There is no model '{model}'. Choose from {', '.join(MODELS)}.")
    broods = _checked(broods)
    laws: dict[str, Law] = {}
    if model not in ("split", "saturated"):
        laws |= graphical_laws(broods, KINDS if model == "auto" else (model,), progress)
    if model in ("auto", "split"):
        laws["split"] = fit_split(broods)
    if model in ("auto", "saturated"):
        laws["saturated"] = fit_saturated(broods, most_children)
    compared = [_candidate(name, law, broods) for name, law in laws.items()]
    # Rounded, so that a tie goes to the kind that comes first, which is the simpler.
    compared.sort(key=lambda own: round(own.bic, 4))
    return Choice(compared[0], tuple(compared))


def _checked(broods: Broods) -> Broods:
    """Without the broods that no parent has."""
    present = broods.weights > 0
    if not present.any():
        raise TreeviewerError("There are no parents to fit a law to.")
    counts = broods.counts[present]
    if counts.shape[1] > MOST_STATES:
        raise TreeviewerError(f"A law can have at most {MOST_STATES} states, not {counts.shape[1]:,}.")
    if (largest := counts.sum(axis=1).max()) > MOST_CHILDREN:
        raise TreeviewerError(f"A branch has {largest:,} children, and a law can have at most {MOST_CHILDREN:,}.")
    return Broods(counts, broods.weights[present].astype(float))


def _candidate(model: str, law: Law, broods: Broods) -> Candidate:
    log_likelihood = float(broods.weights @ law.log_probabilities(broods.counts))
    bic = law.parameter_count * float(np.log(broods.weights.sum())) - 2 * log_likelihood
    graph = law.graph if isinstance(law, GraphicalLaw) else None
    return Candidate(model, ReservedLaw.of(law, broods), log_likelihood, law.parameter_count, bic, graph)
