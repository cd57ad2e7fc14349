"""Time each feature from Python, as a command and in the window, at its usual size and at ten times that.

Every cell has a process of its own and no stored results. Progress goes to standard error, and the table to standard
output.
"""

import argparse
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
import traceback
from contextlib import suppress
from itertools import product
from pathlib import Path

from benchmarks.features_inputs import SIZES
from benchmarks.features_table import FEATURES
from treeviewer.model.progress import unwatched
from treeviewer.runtime.compiling import compile_kernels
from treeviewer.runtime.kernel_cache import PARTS

WAYS = ("python", "command", "window")
SCALES = ("small", "usual", "tenfold")
_ROOT = Path(__file__).parents[1]


def arguments_for(name, way, folder):
    if way != "command":
        return ["benchmarks.features_run", name, way, folder]
    files = sorted(folder.glob("*.vtp"))
    places = {"IN": folder} | dict(zip("AB", files, strict=False))
    return ["treeviewer", *(places.get(word, word) for word in FEATURES[name].command.split())]


def measure(name, way, folder, patience):
    """Seconds on the clock and of CPU, and for the window its longest stall likewise; or why there are none."""
    with tempfile.TemporaryDirectory() as work:
        own = {"TREEVIEWER_CACHE": work, "TREEVIEWER_RECOVERY": work, "PYTHONPATH": str(_ROOT)}
        usual = {"QT_QPA_PLATFORM": "offscreen", "OPENBLAS_NUM_THREADS": "1"}
        began, spent = time.perf_counter(), sum(os.times()[2:4])
        with subprocess.Popen(
            [sys.executable, "-m", *arguments_for(name, way, folder)],
            cwd=work,
            env=usual | os.environ | own,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            start_new_session=True,
        ) as process:
            try:
                printed, complaint = process.communicate(timeout=patience)
            except BaseException as error:
                os.killpg(process.pid, signal.SIGKILL)  # with any process that draws for it
                if isinstance(error, subprocess.TimeoutExpired):
                    return f"stopped at {patience:.0f}"
                raise
        whole = time.perf_counter() - began, sum(os.times()[2:4]) - spent
    if process.returncode:
        print(complaint, file=sys.stderr)
        return "failed"
    return whole if way == "command" else tuple(map(float, printed.splitlines()[-1].split()))


def measure_all(cells, given, root):
    """It gives each cell's times in turn. The limit counts from here, so compiling is outside it."""
    deadline, folders = time.monotonic() + 60 * given.minutes, {}
    for cell in cells:
        scale, name, way = cell
        source = input_of(name, scale)
        if not source or time.monotonic() > deadline - 1 or (source.real and "TREEVIEWER_DATA" not in os.environ):
            continue
        if source not in folders:
            folders[source] = root / str(len(folders)) / "trees"
            folders[source].mkdir(parents=True)
            try:
                source.fill(folders[source], given.seed)
            except Exception:  # only the rows that need it should fail
                traceback.print_exc()
                shutil.rmtree(folders[source])
        found = measure(name, way, folders[source], min(given.patience, deadline - time.monotonic()))
        print(*cell, found if isinstance(found, str) else " ".join(f"{own:.2f}" for own in found), file=sys.stderr)
        yield cell, found


def input_of(name, scale):
    return SIZES[FEATURES[name].inputs].get(scale)


def table(times, names, scales, *, cpu):
    def text(cell, place, digits):
        found = times.get(cell, "not run")
        return found if isinstance(found, str) else f"{found[place + cpu]:.{digits}f}"

    lines = ["| Feature | Input | Python | Command | Window | Longest stall |", "|---" * 6 + "|"]
    for name in names:
        for place, scale in enumerate(own for own in scales if input_of(name, own)):
            cells = [*(text((scale, name, way), 0, 1) for way in WAYS), text((scale, name, "window"), 2, 2)]
            lines.append(
                f"| {FEATURES[name].title * (not place)} | {input_of(name, scale).title} | {' | '.join(cells)} |"
            )
    return "\n".join(lines)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="FEATURE", help=f"of {', '.join(FEATURES)}; by default all")
    parser.add_argument("--way", choices=WAYS, action="append", help="only this one; may be repeated")
    parser.add_argument("--size", choices=SCALES, help="only this one")
    parser.add_argument("--cpu", action="store_true", help="add a table of CPU time, which a busy machine changes less")
    parser.add_argument("--seed", type=int, default=710_000, help="of the first synthetic tree")
    parser.add_argument("--patience", type=float, default=60, help="the seconds after which a cell is stopped")
    parser.add_argument("--minutes", type=float, default=15, help="after which the remaining cells are not run")
    given = parser.parse_args()
    if unknown := set(given.names) - set(FEATURES):
        parser.error(f"there is no feature {', '.join(sorted(unknown))}")
    names, scales = given.names or list(FEATURES), [given.size] if given.size else SCALES
    for package in PARTS:
        compile_kernels(unwatched, package)
    # The slowest go last, so that running out of time loses the fewest.
    in_turn, times = sorted(names, key=lambda name: FEATURES[name].inputs == "cohort"), {}
    with tempfile.TemporaryDirectory() as root, suppress(KeyboardInterrupt):
        times.update(measure_all(product(scales, in_turn, given.way or WAYS), given, Path(root)))
    print("Seconds on the clock:", table(times, names, scales, cpu=False), sep="\n\n")
    if given.cpu:
        print("\nSeconds of CPU time:", table(times, names, scales, cpu=True), sep="\n\n")
    return any(isinstance(found, str) for found in times.values())


if __name__ == "__main__":
    sys.exit(main())
