"""One cell of `benchmarks.features`, in a process of its own: `FEATURE python|window FOLDER`. It prints its times."""

import os
import sys
import time
from pathlib import Path


def main(name, way, folder):
    import treeviewer
    from benchmarks.features_table import FEATURES

    if way == "window":
        from benchmarks.features_window import Visit

        return Visit(Path(folder)).time(FEATURES[name].window.split("; "))
    began, spent = time.perf_counter(), sum(os.times()[:4])
    FEATURES[name].python(treeviewer.open_study(folder), Path())
    return time.perf_counter() - began, sum(os.times()[:4]) - spent


if __name__ == "__main__":
    print(*main(*sys.argv[1:]), flush=True)
    os._exit(0)  # tidying up is not timed, and would only lengthen the run
