"""What the results of a large cohort say of how they were approximated."""

from treeviewer.engine.statistics.centres.centre import Centre
from treeviewer.study.cohort import Cohort


def landmark_note(cohort: Cohort) -> str:
    """Empty where all pairs are measured."""
    if not cohort.is_large:
        return ""
    return f"Approximate: distances are estimated from those to {cohort.landmark_count:,} landmark trees."


def landmark_method(cohort: Cohort) -> str:
    """With a space before it; empty where all pairs are measured."""
    if not cohort.is_large:
        return ""
    return (
        f" Not all pairs were measured. Each tree was measured against {cohort.landmark_count:,} landmark trees, drawn "
        "by a hash of their shapes and so without regard to any column. That gave it coordinates in the space that "
        "they span (landmark MDS; de Silva and Tenenbaum 2004) and a height above it. Distances were estimated by "
        "taking any two heights to be at right angles, so what varies only outside that space counts as noise."
    )


def sampled_note(centre: Centre | None, subject: str = "the mean", *, averaged: bool = True) -> str:
    """Empty if it was sought among all the trees."""
    if not (centre and centre.sought_among):
        return ""
    then = ", and then averaged over all" * averaged
    return f"Approximate: {subject} was sought among {centre.sought_among:,} trees drawn by lot{then}."


def sampled_method(centre: Centre | None, *, averaged: bool = True) -> str:
    if not (centre and centre.sought_among):
        return ""
    then = (
        "It was then matched to all the trees and averaged once, in batches, where that lowered the variance."
        if averaged
        else "Its distances are to all the trees."
    )
    return f"The centre was sought among {centre.sought_among:,} trees, drawn by a hash of their shapes. {then}"
