"""Time and memory for large pairs. Peak memory is that of the whole process so far."""

import resource
import time

import treeviewer
from benchmarks.inputs import space_filling_tree

treeviewer.distance(space_filling_tree(50, 0), space_filling_tree(50, 1))
for branch_count in (1_001, 5_001, 20_001):
    a, b = space_filling_tree(branch_count, 0), space_filling_tree(branch_count, 1)
    started = time.perf_counter()
    a, b = treeviewer.prepare([a, b], drop_spurs=False)
    prepared = time.perf_counter()
    path = treeviewer.geodesic(a, b)
    found = time.perf_counter()
    path.at(0.5)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(
        f"{branch_count:,} synthetic branches: align {prepared - started:.2f} s, geodesic {found - prepared:.2f} s, "
        f"midpoint {time.perf_counter() - found:.2f} s, peak {peak:,.0f} MB"
    )
