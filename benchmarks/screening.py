"""A synthetic screening trial from folder to map, mean and group test, by the three commands and one cache.

    python -m benchmarks.screening [COUNT] [OPTION...]

The options go to each command. `screening_window` has the list and the map, and `screening_accuracy` the errors.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.screening_trees import write_trial
from treeviewer.model.progress import unwatched
from treeviewer.runtime.compiling import compile_kernels

COUNT = 8000


def run(arguments, cache):
    """Seconds by the clock and of the processor, and the peak of resident memory in GB."""
    began = time.perf_counter()
    environment = os.environ | {"TREEVIEWER_CACHE": str(cache)}
    process = subprocess.Popen([sys.executable, "-m", "treeviewer", *map(str, arguments)], env=environment)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    assert not process.returncode, f"{arguments[0]} failed"
    return time.perf_counter() - began, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e9


def main(count=COUNT, *options):
    count = int(count)
    compile_kernels(unwatched)
    compile_kernels(unwatched, "engine.embedding")
    with tempfile.TemporaryDirectory() as name:
        work = Path(name)
        write_trial(trial := work / "trial", count)
        outputs = {"embed": "map.csv", "mean": "mean.vtp", "compare": "tests.csv"}
        rows = {own: run([own, trial, "-o", work / file, *options], work / "cache") for own, file in outputs.items()}
    walls, processors, peaks = zip(*rows.values(), strict=True)
    print(f"\n{count:,} synthetic airways")
    for title, (wall, processor, peak) in (rows | {"in all": (sum(walls), sum(processors), max(peaks))}).items():
        each = 1000 * processor / count
        print(f"  {title}: {wall:.0f} s, {processor:.0f} s of processor ({each:.0f} ms a tree), {peak:.2f} GB")


if __name__ == "__main__":
    main(*sys.argv[1:])
