"""A cohort that counts as large once the limits are lowered, so that its exact answers are still at hand."""

from tests.small_cohorts import well_and_ill
from treeviewer.engine.statistics import batches, landmarks

COUNT, LANDMARKS, SAMPLE, CHECKED = 48, 8, 12, 10


def large_cohort(monkeypatch):
    """Trees, and their groups."""
    for name, value in {"MOST_IN_FULL": 2 * SAMPLE, "FEWEST_LANDMARKS": LANDMARKS, "SPOT_CHECKED": CHECKED}.items():
        monkeypatch.setattr(landmarks, name, value)
    monkeypatch.setattr(batches, "BATCH", 14)
    return well_and_ill(COUNT // 2, left_length=0.85, left_calibre=0.8)
