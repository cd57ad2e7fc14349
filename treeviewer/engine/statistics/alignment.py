"""Moving trees rigidly onto one another, with no labels."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from treeviewer.engine.spaces.inlet import moments, rms_radius
from treeviewer.engine.statistics.fingerprints import cache_key, fingerprint
from treeviewer.model.arrays import Floats, placed
from treeviewer.model.editing import moved, with_repair
from treeviewer.model.progress import Progress
from treeviewer.model.tree import Tree
from treeviewer.model.wording import measured
from treeviewer.runtime.parallel import in_parallel
from treeviewer.runtime.result_cache import ResultCache

PANEL = 4
"""How many of the first trees set the common pose."""


def aligned(reference: Tree, trees: Sequence[Tree], *, in_plane: bool, scale: bool, progress: Progress) -> list[Tree]:
    """The trees, turned and shifted onto the reference, and with `scale` resized to it.

    The rotation makes QED least, or deep trees overlap most, and is never a mirror. With `in_plane` it is about the z
    axis. A pose depends on the tree and the panel alone, so more trees leave it as it is, and equal trees stay equal.
    """
    panel = [reference, *trees[: PANEL - 1]] if len(trees) >= PANEL - 1 else [reference]
    setting = cache_key("pose", in_plane, *map(fingerprint, panel))
    keys = [cache_key(setting, fingerprint(tree)) for tree in trees]
    with ResultCache() as results:
        poses = {key: np.frombuffer(results.read(key), "<f8")[:15].reshape(-1, 3) for key in keys}
        if missing := {key: tree for key, tree in zip(keys, trees, strict=True) if not len(poses[key])}:
            from treeviewer.engine.statistics.poses import Template  # loads numba

            template = Template(panel, in_plane, lambda done, total: progress(0, len(missing)))

            def find(key: bytes, watch: Progress) -> None:
                poses[key] = template.pose_of(missing[key])
                results.append(key, poses[key].astype("<f8").tobytes())

            in_parallel(find, list(missing), progress)
    size = rms_radius(reference) if scale else None
    return [_moved(tree, reference, poses[key], size) for key, tree in zip(keys, trees, strict=True)]


def _moved(tree: Tree, reference: Tree, pose: Floats, size: float | None) -> Tree:
    rotation, source, target = pose[:3], pose[3], pose[4]
    factor = size / (rms_radius(tree) or size) if size else 1.0
    motion = np.eye(4)
    motion[:3] = np.column_stack([factor * rotation.T, target - factor * source @ rotation])

    frame = replace(
        tree.frame if size is None else reference.frame,
        patient=reference.frame.patient,
        patient_assumed=reference.frame.patient_assumed,
        mirrored=tree.frame.mirrored,
        eye=tree.frame.eye,
        aligned_to=reference.frame.aligned_to or reference.name,
        scale=tree.frame.scale * factor,
    )
    angle = np.degrees(np.arccos(np.clip((np.trace(rotation) - 1) / 2, -1, 1)))
    centre = moments(tree)[0]
    shift = measured(round(float(np.linalg.norm(placed(centre, motion) - centre)), 1), frame.unit)
    resized = "" if size is None else f", scaled ×{factor:.3g}"
    note = f"Aligned to {reference.name}: turned {angle:.0f}°{resized} and moved {shift}."
    return with_repair(replace(moved(tree, motion, max(tree.dimension, reference.dimension)), frame=frame), note)
