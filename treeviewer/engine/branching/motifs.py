"""What was counted, beside what the fitted laws expect."""

from typing import NamedTuple

import numpy as np

from treeviewer.engine.branching.process import Process
from treeviewer.model.arrays import Floats

_DRAWS = 20_000


class Motif(NamedTuple):
    """A parent's state with the number of its children in each state."""

    parent: int
    counts: tuple[int, ...]
    observed: int
    expected: float
    share: float
    """Of the parents in that state."""


class Frequencies(NamedTuple):
    """How many parents have 0, 1, 2... children. The last entry is for that many or more."""

    observed: Floats
    expected: Floats


def motifs_of(process: Process) -> list[Motif]:
    """Every brood that was seen, the commonest first."""
    motifs = []
    for state, (choice, own) in enumerate(zip(process.choices, process.census.broods, strict=True)):
        if choice:
            total = own.weights.sum()
            expected = total * np.exp(choice.best.law.fitted.log_probabilities(own.counts))
            for counts, seen, fitted in zip(own.counts.tolist(), own.weights, expected.tolist(), strict=True):
                motifs.append(Motif(state, tuple(counts), round(seen), fitted, float(seen / total)))
    return sorted(motifs, key=lambda motif: -motif.observed)


def frequencies_of(process: Process, parent: int, child: int | None = None) -> Frequencies:
    """Of all the children of parents in one state, or of those in the state `child`.

    The expected numbers are exact for the broods that were seen. What the law leaves for others is shared out by
    sampling, and so is approximate.
    """
    choice, own = process.choices[parent], process.census.broods[parent]
    if choice is None:
        return Frequencies(np.zeros(1), np.zeros(1))
    law, members = choice.best.law.fitted, slice(None) if child is None else [child]
    numbers = own.counts[:, members].sum(axis=1)
    size = int(numbers.max()) + 2
    shares = np.bincount(numbers, np.exp(law.log_probabilities(own.counts)), size).astype(float)
    draws = law.sample(_DRAWS, np.random.default_rng(0))
    keys = np.random.default_rng(0).integers(2**62, size=draws.shape[1])
    others = draws[~np.isin(draws @ keys, own.counts @ keys)][:, members].sum(axis=1)
    if len(others):
        shares += max(1 - shares.sum(), 0) * np.bincount(np.minimum(others, size - 1), minlength=size) / len(others)
    return Frequencies(np.bincount(numbers, own.weights, size).astype(float), shares * own.weights.sum())
