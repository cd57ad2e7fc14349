"""python -m benchmarks.fuzz [TRIALS [FIRST_SEED [PATTERN]]]: damaged files, for the targets whose names match.

Each kind of fault is printed once with a target and a seed, and its files are kept. Linux only.
"""

import faulthandler
import os
import re
import resource
import shutil
import signal
import sys
import tempfile
import traceback
from collections import Counter
from pathlib import Path

from tests.fuzzing.readers import TARGETS
from tests.fuzzing.samples import texts
from tests.fuzzing.trials import Trials

_MOST_CPU_SECONDS, _MOST_MORE_BYTES = 5, 1_500_000_000
_REAL = (
    "formats/swc/sample.swc",
    "formats/vtp/aorta-centerline.vtp",
    "formats/newick/multitreeblocks2.nex",
    "formats/newick/pythonidae.mb.con",
    "plant/mtg/mtg2.mtg",
    "airway/slicer/curves/Network curve_1 (27).mrk.json",
)


class TooSlow(BaseException):
    """No reader catches it."""


def _interrupt(*_):
    raise TooSlow


def _limit_memory():
    in_use = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
    resource.setrlimit(resource.RLIMIT_AS, (in_use + _MOST_MORE_BYTES, resource.RLIM_INFINITY))


def _peak_bytes():
    return 1024 * resource.getrusage(resource.RUSAGE_SELF).ru_maxrss


def _origin(error):
    """Its type, and the last line of Treeviewer that it passed."""
    ours = [frame for frame in traceback.extract_tb(error.__traceback__) if "/treeviewer/" in frame.filename]
    return type(error).__name__ + "".join(f" at {Path(own.filename).name}:{own.lineno}" for own in ours[-1:])


def outcome(trials, seed, behind):
    """Read, refused, or a fault. `behind` counts the errors of Python and of libraries that a refusal stands for."""
    signal.setitimer(signal.ITIMER_PROF, _MOST_CPU_SECONDS)
    try:
        cause = trials.refusal(seed)
    except KeyboardInterrupt:
        raise
    except BaseException as error:  # a library in Rust panics with one
        return f"{_origin(error)}: {str(error)[:220]!a}"
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
    if cause is None:
        return "read"
    while cause.__context__:
        cause = cause.__context__
    if not type(cause).__module__.startswith("treeviewer"):
        behind[_origin(cause)] += 1
    return "refused"


def add_real_samples():
    """Small files that other programs wrote, if the real data are at hand."""
    for name in _REAL if (folder := os.environ.get("TREEVIEWER_DATA")) else ():
        content = {name.partition(".")[2]: Path(folder, name).read_bytes()}
        TARGETS[f"real {Path(name).name}"] = TARGETS["swc"]._replace(make=texts(**content))


def main(count="200", first="1", pattern=""):
    kept, totals, faults, behind = Path(tempfile.mkdtemp(prefix="fuzz-")), Counter(), set(), Counter()
    add_real_samples()
    for name in filter(re.compile(pattern).search, TARGETS):
        with tempfile.TemporaryDirectory(dir=kept) as folder:  # a crash leaves it there
            trials = Trials(name, Path(folder))
            if refusal := trials.refusal(0):
                print(f"{name}: the sample is refused: {refusal}")
            _limit_memory()
            for seed in range(int(first), int(first) + int(count)):
                before, found = _peak_bytes(), outcome(trials, seed, behind)
                found = f"TooLarge in {name}" if _peak_bytes() - before > _MOST_MORE_BYTES / 5 else found
                totals[found if found in ("read", "refused") else "faults"] += 1
                kind = re.sub(r"\d+", "", found)[:90] if found.startswith("Assertion") else found.partition(": ")[0]
                if found not in ("read", "refused") and kind not in faults:
                    faults.add(kind)
                    shutil.copytree(trials.folder, kept / f"{name} {seed}")
                    print(f"{name} {seed}: {found}", flush=True)
    print("Behind the refusals:", ", ".join(f"{origin} ({times})" for origin, times in sorted(behind.items())))
    print(f"{dict(totals)}; the files of {len(faults)} kinds of fault are in {kept}.")
    return bool(faults)


if __name__ == "__main__":
    faulthandler.enable()
    signal.signal(signal.SIGPROF, _interrupt)
    with tempfile.TemporaryDirectory() as os.environ["TREEVIEWER_CACHE"]:
        sys.exit(main(*sys.argv[1:]))
