"""Diagrams of grey images against cripser and gudhi, in processor time on one core, and the memory that they take.

Arguments choose among `PARTS`.
"""

import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np
from scipy import ndimage

from benchmarks.inputs import real_data
from treeviewer.tracing.grey.cubical import diagrams

KINDS = ("noise", "smooth", "vessels")
CUBE, SQUARE, ANGIOGRAM = (128, 128, 128), (512, 512), (300, 512, 512)


def field(kind, shape, dtype=np.float64):
    """From 0 to 1, or to 255 in integers. Vessels are blurred random curves under noise of 4% of their brightness."""
    random = np.random.default_rng(0)
    if kind == "vessels":
        image = np.zeros(shape, np.float32)
        for _ in range(40):
            headings = ndimage.gaussian_filter1d(random.normal(size=(4 * max(shape), len(shape))), 40, axis=0)
            curve = np.cumsum(headings / np.linalg.norm(headings, axis=1)[:, None] / 2, axis=0)
            image[tuple(((curve + random.random(len(shape)) * shape) % shape).astype(int).T)] = random.uniform(0.4, 1)
        image = ndimage.gaussian_filter(image, 1.5)
        image += random.standard_normal(shape, np.float32) * 0.04 * np.median(image[image > image.max() / 5])
    else:
        image = ndimage.gaussian_filter(random.random(shape), 4 if kind == "smooth" else 0)
    image = (image - image.min()) / np.ptp(image)
    return (image * 255 if np.issubdtype(dtype, np.integer) else image).astype(dtype)


def seconds(work):
    """The least of as many runs as fit in two seconds."""
    times = []
    while sum(times) < 2 and len(times) < 30:
        started = time.process_time()
        work()
        times.append(time.process_time() - started)
    return min(times)


def rivals(image, dimensions):
    """They sweep upwards in float64. The conversion is not timed."""
    import cripser
    from gudhi.sklearn.cubical_persistence import CubicalPersistence

    negative = -image.astype(np.float64)
    calls = {
        "cripser V": partial(cripser.computePH, negative, maxdim=max(dimensions)),
        "cripser T": partial(cripser.computePH_T, negative, maxdim=max(dimensions)),
    }
    if len(dimensions) > 1:  # in 2D this class takes a few milliseconds, far less than CubicalComplex
        calls["gudhi"] = partial(CubicalPersistence(dimensions, homology_coeff_field=2).fit_transform, [negative])
    return calls


def compare(name, image, dimensions):
    diagrams(image[:8, :8], dimensions)
    ours = seconds(partial(diagrams, image, dimensions))
    theirs = {rival: seconds(call) for rival, call in rivals(image, dimensions).items()}
    listed = "; ".join(f"{rival} {1000 * taken:.1f}" for rival, taken in theirs.items())
    print(f"{name:16} {1000 * ours:7.1f} ms; {listed}; ratio {ours / min(theirs.values()):.2f}", flush=True)


def compare_fields(shape, dimensions):
    print(f"{shape}, dimensions {dimensions}")
    for kind in KINDS:
        for dtype in (np.float64, np.uint8):
            compare(f"{kind} {dtype.__name__}", field(kind, shape, dtype), dimensions)


def pictures():
    from PIL import Image

    compare_fields(SQUARE, [0, 1])
    compare("fundus uint8", np.asarray(Image.open(real_data() / "vessel/retina/retina-green.png")), [0, 1])


def places():
    for kind in KINDS:
        for dimension, diagram in diagrams(field(kind, CUBE)).items():
            times = []
            for feature in range(min(len(diagram), 100)):
                started = time.process_time()
                diagram.where(feature)
                times.append(1000 * (time.process_time() - started))
            print(f"{kind}, dimension {dimension}: {np.median(times):.1f} ms, at most {max(times):.0f}")


def rings():
    """A ring is its loop if, lit alone with all else dimmed to the birth, it makes a loop with the same death."""
    for kind, shape in (("noise", (40, 40)), ("smooth", (300, 300)), ("noise", (12,) * 3), ("smooth", (64,) * 3)):
        image = field(kind, shape)
        loops, right = diagrams(image, [1])[1], []
        for feature, (birth, death) in enumerate(loops.points[:200]):
            lit = np.minimum(image, birth)
            lit[tuple(loops.where(feature).T)] = 2
            right.append([2, death] in diagrams(lit, [1])[1].points.tolist())
        print(f"{kind} {shape}: {sum(right)} of {len(right)} rings end with their loop")


def megabytes(name):
    status = Path("/proc/self/status").read_text()
    return int(status.partition(f"{name}:")[2].split()[0]) / 1024


def report_on(file, who, dimensions, floor):
    image = np.load(file)
    diagrams(np.random.default_rng(0).permutation(216).reshape(6, 6, 6).astype(image.dtype))
    work = partial(diagrams, image, dimensions, floor=floor) if who == "ours" else rivals(image, dimensions)[who]
    Path("/proc/self/clear_refs").write_text("5")  # forgets the peak so far
    before, started = megabytes("VmRSS"), time.process_time()
    work()
    taken, peak = time.process_time() - started, megabytes("VmHWM") - before
    print(f"  {who}, dimensions {dimensions}, floor {floor}: {taken:.2f} s, {peak:.0f} MB more at the peak")


def in_fresh_processes(image, runs):
    with tempfile.TemporaryDirectory() as folder:
        file = f"{folder}/image.npy"
        np.save(file, image)
        for run in runs:
            script = f"from benchmarks.cubical import report_on; report_on{(file, *run)!r}"
            subprocess.run([sys.executable, "-c", script], check=True)


def memory():
    print(f"vessels {CUBE}", flush=True)
    runs = [(who, dimensions, None) for dimensions in ([0], [0, 1, 2]) for who in ("ours", "cripser V")]
    in_fresh_processes(field("vessels", CUBE, np.uint8), [*runs, ("gudhi", [0, 1, 2], None)])


def angiogram():
    image = field("vessels", ANGIOGRAM, np.int16)
    floor = int(np.quantile(image[::7], 0.98))
    print(f"vessels {ANGIOGRAM}, of which {np.mean(image >= floor):.1%} reach the floor", flush=True)
    in_fresh_processes(image, [("ours", [0], floor), ("ours", [0, 1, 2], floor), ("ours", [0], None)])


PARTS = {
    "components": partial(compare_fields, CUBE, [0]),
    "volumes": partial(compare_fields, CUBE, [0, 1, 2]),
    **{part.__name__: part for part in (places, rings, memory, angiogram, pictures)},
}

if __name__ == "__main__":
    for name in sys.argv[1:] or PARTS:
        PARTS[name]()
