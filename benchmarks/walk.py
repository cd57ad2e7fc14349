"""A random walk through the window: `python -m benchmarks.walk [SEED [COUNT]] [--verbose]`. It fails on any fault."""

import argparse
import faulthandler
import os
import sys
import tempfile
import time
from functools import partial
from pathlib import Path


def main():
    # The processes that draw exports import this module too, and need none of these.
    from tests.journeys.walk.files import every_kind_of_file
    from tests.journeys.walk.walker import Walk
    from treeviewer.model.progress import unwatched
    from treeviewer.runtime.compiling import compile_kernels
    from treeviewer.runtime.kernel_cache import PARTS
    from treeviewer.ui import timeline
    from treeviewer.ui.application import start_qt

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("seed", type=int, nargs="?", default=0)
    parser.add_argument("count", type=int, nargs="?", default=5000)
    parser.add_argument("--verbose", action="store_true", help="print each action, and each refusal at the end")
    given = parser.parse_args()
    faulthandler.enable()
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    timeline._TICK_MS = 125  # or drawing the morph in software would take most of the time
    for package in PARTS:  # the walk would lose patience with the compiler
        compile_kernels(unwatched, package)
    start_qt()
    with tempfile.TemporaryDirectory() as name:
        tell = partial(print, flush=True) if given.verbose else lambda line: None
        walk, began = Walk(given.seed, every_kind_of_file(Path(name)), Path(name), tell=tell), time.monotonic()
        walk.run(given.count)
    for sentence in walk.refusals:
        tell(f"Refused: {sentence}")
    print(f"{len(walk.actions):,} actions in {walk.windows} windows, from seed {given.seed}")
    print(f"{walk.during_jobs:,} while a job ran, and {walk.during_playback:,} while a morph played")
    print(f"{sum(os.times()[:4]):.0f} s of CPU time in all processes, {time.monotonic() - began:.0f} s by the clock")
    print("Compared with a fresh computation:", ", ".join(f"{name} {n}" for name, n in walk.compared.most_common()))
    for name, slope in walk.growth._asdict().items() if walk.growth else ():
        first, *_, last = (getattr(size, name) for size in walk.sizes.values())
        print(f"{name}: from {first:,.0f} to {last:,.0f} once warm, at {slope:+,.1f} in 1,000 actions")
    for kind, details, after in walk.faults:
        print(f"\n{kind} after {after} actions, the last of them {walk.actions[max(after - 6, 0) : after]}\n{details}")
    print(f"{len(walk.faults)} faults")
    return bool(walk.faults)


if __name__ == "__main__":
    sys.exit(main())
