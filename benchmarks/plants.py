"""CPU time to lay out and to read trees without coordinates."""

import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from treeviewer.formats.files import read_all
from treeviewer.model.layout import laid_out


def least_seconds(work: Callable[[], object]) -> float:
    spent = []
    for _ in range(3):
        start = time.process_time()
        work()
        spent.append(time.process_time() - start)
    return min(spent)


def main() -> None:
    for count in (5_000, 50_000, 500_000):
        parents = np.append(-1, np.random.default_rng(0).integers(np.arange(1, count)))
        with TemporaryDirectory() as folder:
            rows = (f"{unit},{parent},{unit % 4}" for unit, parent in enumerate(parents.tolist()))
            (table := Path(folder, "plant.csv")).write_text("\n".join(["id,parent,state", *rows]))
            layout, reading = least_seconds(partial(laid_out, parents)), least_seconds(partial(read_all, table))
        print(f"{count:,} units: layout {layout:.2f} s, reading a table with its layout {reading:.2f} s")


if __name__ == "__main__":
    main()
