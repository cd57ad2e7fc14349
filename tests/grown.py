"""Trees from a known branching process, grown one branch at a time."""

import numpy as np

from treeviewer.model.layout import laid_out


def sprouted(means, rng, generations=5, name="tree", roots=6):
    """Poisson children of states a and b. The last generation is marked as censored."""
    parents, codes, depths = [-1] * roots, [0] * roots, [1] * roots
    for branch, code in enumerate(codes):  # it grows as it is read
        if depths[branch] < generations:
            born = np.repeat(np.arange(len(means)), rng.poisson(means[code])).tolist()
            parents += [branch] * len(born)
            depths += [depths[branch] + 1] * len(born)
            codes += born
    attributes = {"state": np.array(list("abcd"))[codes], "censored": 1 * (np.array(depths) == generations)}
    return laid_out(parents, attributes=attributes, name=name)


def grove(means, count, seed=0, prefix="t", **options):
    rng = np.random.default_rng(seed)
    return [sprouted(np.array(means), rng, name=f"{prefix}{number:02}", **options) for number in range(count)]
