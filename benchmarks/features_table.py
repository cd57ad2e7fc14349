"""The rows of `benchmarks.features`: how each feature is reached from Python, as a command and in the window."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import treeviewer as tv


class Feature(NamedTuple):
    title: str
    inputs: str
    """A key of the sizes in `features_inputs.py`."""
    python: Callable[[tv.Study, Path], object]
    """It takes the study, and a folder to write in."""
    command: str
    """IN stands for the input's folder, and A and B for its first two trees."""
    window: str
    """Methods of `features_window.Visit` in turn, parted by semicolons, each with its argument after a space."""


def _heat_map(study, folder):
    tv.save_figure(tv.make(study, "distances").drawn, folder / "out.pdf")


def _view(study, folder):
    tv.save_figure(tv.make(study, "view", tree=study.entries[0].name).drawn, folder / "out.png")


def _movie(study, folder):
    tv.write_morph(tv.geodesic(*tv.prepare(study.trees)), folder / "out.mp4")


def _of_study(call, *arguments):
    return lambda study, _: getattr(tv, call)(study, *arguments)


def _of_tree(call, *arguments):
    return lambda study, _: getattr(tv, call)(study.trees[0], *arguments)


def _of_pair(call):
    return lambda study, _: getattr(tv, call)(*tv.prepare(study.trees))


def _matrix(study, _):
    return tv.Cohort.of(study).distances()


def _nothing_more(study, _):
    return study


FEATURES = {
    "open": Feature("Open files", "arteries", _nothing_more, "info IN", "open"),
    "trace": Feature("Trace masks", "masks", _nothing_more, "info IN", "open"),
    "geodesic": Feature("Geodesic", "pair", _of_pair("geodesic"), "distances IN --metric qed", "open; morph"),
    "edit": Feature("Edit distance", "pair", _of_pair("edit_distance"), "edit-distance A B", "edit_path"),
    "distances": Feature("Distances", "cohort", _matrix, "distances IN", "tab Distances"),
    "mean": Feature("Mean", "cohort", _of_study("centre_of"), "mean IN -o out.vtp", "tab Mean"),
    "map": Feature("Map", "central", _of_study("map_of"), "embed IN", "tab Map"),
    "clusters": Feature("Clusters", "central", _of_study("clusters_of"), "cluster IN", "tab Map"),
    "variation": Feature("Variation", "cohort", _of_study("modes_of"), "variation IN", "tab Variation"),
    "groups": Feature("Groups", "cohort", _of_study("compare_groups", "group"), "compare IN --by group", "tab Groups"),
    "variants": Feature("Variants", "cohort", _of_study("patterns_of"), "variants IN", "tab Variants"),
    "consensus": Feature(
        "Consensus, by cluster",
        "genes",
        _of_study("topology_clusters_of"),
        "cluster IN --method k-means",
        "tab Variants/Clusters",
    ),
    "bhv": Feature("BHV distances", "genes", _matrix, "distances IN", "tab Distances"),
    "barcodes": Feature("Barcode", "tree", _of_tree("barcode"), "barcode IN", "tab Persistence"),
    "branching": Feature("Branching fit", "tree", _of_tree("branching_of"), "branching IN", "tab Branching"),
    "zones": Feature("Zones", "tree", _of_tree("zones_of"), "zones IN", "tab Branching/Zones"),
    "measures": Feature(
        "Names and measures",
        "tree",
        lambda study, _: tv.measure(study.trees[0], label=True),
        "measure IN --label",
        "open; tab Measures/Table",
    ),
    "report": Feature(
        "Report",
        "tree",
        lambda study, folder: tv.write_report(study.trees[0], folder / "out.pdf"),
        "report IN -o out.pdf",
        "report",
    ),
    "view": Feature("Export a 3D view", "tree", _view, "figure IN --kind view -o out.png", "export out.png"),
    "heat-map": Feature(
        "Export a heat map",
        "central",
        _heat_map,
        "figure IN --kind distances -o out.pdf",
        "tab Distances; export out.pdf",
    ),
    "movie": Feature("Save a movie", "pair", _movie, "morph A B -o out.mp4", "export out.mp4"),
}
