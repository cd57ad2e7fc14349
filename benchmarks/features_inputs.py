"""The inputs of `benchmarks.features`. Each is a folder, which is filled when a row first needs it."""

import shutil
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

import treeviewer
from benchmarks.inputs import real_data, whole_airway
from benchmarks.screening_trees import scanned, write_trial
from treeviewer.engine.statistics.poses import outline


class Input(NamedTuple):
    title: str
    fill: Callable[[Path, int], object]
    """It takes the folder and a seed."""
    real: bool = False


_scanned = cache(scanned)


def cohort(count):
    def fill(folder, seed):
        write_trial(folder, count, lambda place, narrowed: _scanned(seed + place, narrowed))

    return Input(f"{count} airways", fill)


def central_cohort(count):
    """Distances between these are quick, which leaves the time to what follows them."""

    def fill(folder, seed):
        write_trial(folder, count, lambda place, narrowed: outline(_scanned(seed + place, narrowed), 15))

    return Input(f"{count} central airways", fill)


def airways(count, branches):
    def fill(folder, seed):
        for place in range(count):
            treeviewer.write(whole_airway(branches, seed + place), folder / f"airway {place}.vtp")

    return Input(f"{count} × {branches:,} branches", fill)


def _copy(pattern, count, folder, _):
    for file in sorted(real_data().glob(pattern))[-count:]:
        shutil.copy(file, folder)


def arteries(count):
    return Input(f"{count} BraVa SWC files", partial(_copy, "vessel/brava/swc/*.swc", count), real=True)


def masks(count):
    return Input(f"{count} CT mask{'s' * (count > 1)}", partial(_copy, "airway/retest/*.nii.gz", count), real=True)


def gene_trees(count):
    def fill(folder, _):
        lines = (real_data() / "leaf-labelled/DengueTrees.nwk").read_text().splitlines()
        (folder / "dengue.nwk").write_text("\n".join(lines[-count:]))

    return Input(f"{count} dengue trees", fill, real=True)


SIZES = {
    "arteries": {"usual": arteries(5), "tenfold": arteries(50)},
    "masks": {"usual": masks(1), "tenfold": masks(10)},
    "genes": {"usual": gene_trees(30), "tenfold": gene_trees(300)},
    "tree": {"usual": airways(1, 400), "tenfold": airways(1, 4000)},
    "pair": {"small": central_cohort(2), "usual": airways(2, 400), "tenfold": airways(2, 4000)},
    "cohort": {"usual": cohort(8), "tenfold": cohort(80)},
    "central": {"usual": central_cohort(12), "tenfold": central_cohort(120)},
}
