"""Segmenting synthetic grey images with known answers: phantoms, and real masks that are blurred and made noisy."""

import time
import tracemalloc

import nibabel
import numpy as np
from PIL import Image
from scipy import ndimage

import treeviewer
from benchmarks.inputs import real_data
from tests.tracing.grey.vessels import along, dice, phantom, share_near, thresholds_that_serve
from treeviewer.model.progress import unwatched
from treeviewer.tracing.grey.vesselness import vesselness

SEEDS = {2: 20, 3: 8}
NOISE_AND_GAPS = ((0.05, 0.15), (0.15, 0.25), (0.3, 0.3), (0.5, 0.3))


def timed(work, *arguments, **options):
    started = time.process_time()
    return work(*arguments, **options), time.process_time() - started


def phantoms(dimension, noise, faint):
    whole = alone = 0
    for seed in range(100, 100 + SEEDS[dimension]):
        truth = phantom(dimension, seed, noise, faint)
        result = treeviewer.segment(truth.image)
        if not result.doubt and len(result.trees) == 1:
            found = along(result.tree)
            whole += min(share_near(truth.line, found, 3), share_near(found, truth.line, 3)) > 0.9
        alone += bool(thresholds_that_serve(truth.image, truth))
    print(f"{dimension}D, noise {noise}, gaps {faint}: of {SEEDS[dimension]}, {whole} whole; by a threshold, {alone}")


def greyed(mask, spacing, noise, seed):
    """Dark vessels of contrast 1 before a blur of one voxel, under light that changes by a third."""
    light = 1 + np.linspace(-1, 1, mask.shape[-1], dtype=np.float32) / 6
    blurred = ndimage.gaussian_filter(mask.astype(np.float32), np.min(spacing) / np.asarray(spacing))
    return light * (3 - blurred) + noise * np.random.default_rng(seed).standard_normal(mask.shape, np.float32)


def scores(mask, spacing, noise, seed):
    """Dice, the share of the mask's own tree that is covered, the share of ours on the mask, and seconds."""
    result, seconds = timed(treeviewer.segment, greyed(mask, spacing, noise, seed), spacing)
    if result.doubt:
        print("  refused:", result.doubt)
        return dice(result.mask, mask), 0, 0, seconds
    truth, found = along(treeviewer.trace(mask, spacing)), np.concatenate([along(tree) for tree in result.trees])
    reach = 2 * max(spacing)
    on_mask = share_near(found, np.argwhere(mask) * spacing, reach)
    return dice(result.mask, mask), share_near(truth, found, reach), on_mask, seconds


def report(name, masks, noise):
    rows = np.array([scores(mask, spacing, noise, seed) for seed, (mask, spacing) in enumerate(masks)])
    figures = (f"{np.median(own):.2f} (worst {own.min():.2f})" for own in rows.T[:3])
    print(f"{len(rows)} {name}, noise {noise}:", "Dice {}, covered {}, on the mask {}".format(*figures), end="")
    print(f", {np.median(rows[:, 3]):.1f} s for {np.median([mask.size for mask, _ in masks]) / 1e6:.1f} million voxels")


def retina_mask(file):
    drawn = Image.fromarray((np.asarray(Image.open(file).convert("RGB")).max(axis=2) > 0) * np.uint8(255))
    return np.asarray(drawn.reduce(3)) > 127, (1.0, 1.0)


def airway_mask(file):
    """Cropped, and in voxels of about 1 mm or more."""
    image = nibabel.load(file)
    mask, spacing = np.asarray(image.dataobj) > 0, np.array(image.header.get_zooms(), float)
    steps = np.maximum(np.round(1.3 / spacing), 1).astype(int)
    mask = mask[ndimage.find_objects(mask.view(np.uint8))[0]][tuple(slice(None, None, step) for step in steps)]
    return np.pad(mask, 8), tuple(spacing * steps)


def against_scikit_image(shape, radii):
    from skimage.filters import frangi

    image = np.random.default_rng(0).standard_normal(shape, np.float32)
    for name, work in (
        ("ours", lambda: vesselness(image, np.ones(len(shape)), radii, None, unwatched)),
        ("scikit-image's frangi", lambda: frangi(image, 0.75 * np.geomspace(*radii, 5))),
    ):
        tracemalloc.start()
        seconds = timed(work)[1]
        peak = tracemalloc.get_traced_memory()[1]
        print(f"{shape}, 5 scales, {name}: {seconds:.1f} s, {peak / image.size:.0f} B a voxel")
        tracemalloc.stop()


if __name__ == "__main__":
    print("All images but the last photograph are synthetic. Times are of the processor.")
    for dimension in SEEDS:
        for noise, faint in NOISE_AND_GAPS:
            phantoms(dimension, noise, faint)
    against_scikit_image((1000, 1000), (1.3, 5.7))
    against_scikit_image((100, 100, 100), (1.3, 5.7))
    data = real_data()
    retinas = [retina_mask(file) for file in sorted(data.glob("vessel/retina/*_*.png"))[::3]]
    airways = [airway_mask(file) for file in sorted(data.glob("airway/masks/*.nii.gz"))[:3]]
    for noise in (0.1, 0.3):
        report("retinas", retinas, noise)
        report("airways", airways, noise)
    tree, seconds = timed(treeviewer.read, data / "vessel/retina/retina-green.png")
    print(f"retina-green.png, from file to tree: {len(tree)} branches in {seconds:.1f} s")
