"""A cohort that counts as large once the limits are lowered, so that its exact answers are still at hand."""

from tests.small_cohorts import person
from treeviewer.engine.statistics import batches, landmarks

COUNT, LANDMARKS, SAMPLE, CHECKED, BRANCHES = 48, 8, 12, 10, 7


def large_cohort(monkeypatch):
    """Trees, and their groups."""
    for name, value in {"MOST_IN_FULL": 2 * SAMPLE, "FEWEST_LANDMARKS": LANDMARKS, "SPOT_CHECKED": CHECKED}.items():
        monkeypatch.setattr(landmarks, name, value)
    monkeypatch.setattr(batches, "BATCH", 14)
    groups, changes = ["control", "case"] * (COUNT // 2), ({}, {"left_length": 0.85, "left_calibre": 0.8})
    return [person(seed, branches=BRANCHES, **changes[seed % 2]) for seed in range(COUNT)], groups
