"""Which branching variants an airway has."""

from dataclasses import dataclass

import numpy as np

from treeviewer.engine.synthetic.definitions import definition
from treeviewer.model.errors import TreeviewerError


@dataclass(frozen=True)
class Variants:
    """Names from the tables `upper_lobe_patterns` and `variants` of the model airway."""

    upper_lobe: str = "trifurcation"
    others: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        for table, names in (("upper_lobe_patterns", [self.upper_lobe]), ("variants", self.others)):
            known = definition("airway")[table]
            for name in names:
                if name not in known:
                    raise TreeviewerError(f"There is no variant {name!r}; choose from {', '.join(known)}.")


def draw_variants(seed: int) -> Variants:
    """The variants of `airway(seed)`, drawn independently at their published rates."""
    model = definition("airway")
    rng = np.random.default_rng([seed, 1])  # a stream apart from the one that shapes the airway
    patterns = model["upper_lobe_patterns"]
    rates = np.array([pattern["rate"] for pattern in patterns.values()])
    upper_lobe = str(rng.choice(list(patterns), p=rates / rates.sum()))
    others = tuple(name for name, variant in model["variants"].items() if rng.random() < variant["rate"])
    return Variants(upper_lobe, others)
