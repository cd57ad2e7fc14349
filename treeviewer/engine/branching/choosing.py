"""Choosing the generation distribution of one parent state by BIC."""

from dataclasses import dataclass

import numpy as np

from treeviewer.engine.branching.choosing_reserve import ReservedLaw
from treeviewer.engine.branching.graphs.links import Graph
from treeviewer.engine.branching.laws import Broods, Law
from treeviewer.engine.branching.saturated import fit_saturated
from treeviewer.engine.branching.splitting import fit_split
from treeviewer.model.errors import TreeviewerError
from treeviewer.model.progress import Progress, unwatched

MODELS = ("auto", "saturated", "split", "independent", "undirected", "directed", "mixed")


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
    compared = []
    if model != "saturated":
        compared.append(_candidate("split", fit_split(broods), broods))
    if model in ("auto", "saturated"):
        compared.append(_candidate("saturated", fit_saturated(broods, most_children), broods))
    compared.sort(key=lambda own: round(own.bic, 4))
    return Choice(compared[0], tuple(compared))


def _candidate(model: str, law: Law, broods: Broods, graph: Graph | None = None) -> Candidate:
    log_likelihood = float(broods.weights @ law.log_probabilities(broods.counts))
    bic = law.parameter_count * float(np.log(broods.weights.sum())) - 2 * log_likelihood
    return Candidate(model, ReservedLaw.of(law, broods), log_likelihood, law.parameter_count, bic, graph)
