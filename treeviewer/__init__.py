"""Treeviewer: the shape of airway and vessel trees.

Each public name loads its module when first used, so importing this is instant and loads neither Qt nor VTK.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from treeviewer.engine.branching.process import fit_process
    from treeviewer.engine.branching.states import assign_states
    from treeviewer.engine.embedding import cluster, embed, outliers
    from treeviewer.engine.persistence.barcodes import Barcode, barcode, barcodes
    from treeviewer.engine.persistence.images import grid_for, persistence_image
    from treeviewer.engine.persistence.loops import Loops, loops
    from treeviewer.engine.persistence.matching import Matching, match
    from treeviewer.engine.persistence.simplifying import simplify
    from treeviewer.engine.spaces.compare import distance, geodesic
    from treeviewer.engine.spaces.edit.calls import edit_distance
    from treeviewer.engine.spaces.edit.path import edit_path
    from treeviewer.engine.spaces.qed.geodesic import Geodesic
    from treeviewer.engine.statistics.centres import (
        Centre,
        birkhoff_shortening,
        centroid,
        circumcentre,
        mean,
        median,
        median_mean,
        medoid,
        typical_tree,
        weighted_midpoints,
    )
    from treeviewer.engine.statistics.distances import distances, distances_to
    from treeviewer.engine.statistics.preparation import prepare
    from treeviewer.engine.statistics.variation import principal_geodesics, regress
    from treeviewer.engine.statistics.variation.lines import tree_lines
    from treeviewer.engine.synthetic.cohort import demo_subjects
    from treeviewer.engine.variants.modes.clustering import mode_clusters
    from treeviewer.engine.variants.modes.fitting import chow_liu
    from treeviewer.engine.variants.modes.model import TreeModel
    from treeviewer.engine.variants.modes.search import m_best, m_modes
    from treeviewer.formats.files import read, read_all
    from treeviewer.model.diagram import Diagram
    from treeviewer.model.edits.frames import calibrate, mirror, rename, swap_space
    from treeviewer.model.edits.links import attach, cut_link
    from treeviewer.model.edits.phylograms import set_rooted
    from treeviewer.model.edits.pruning import delete_branch, keep_subtree, prune
    from treeviewer.model.edits.roots import set_root, set_root_near
    from treeviewer.model.errors import FileError, TreeviewerError
    from treeviewer.model.frame import Frame
    from treeviewer.model.layout import laid_out
    from treeviewer.model.phylogram import phylogram
    from treeviewer.model.progress import Cancelled
    from treeviewer.model.repairs import Repair
    from treeviewer.model.subjects import SubjectTable
    from treeviewer.model.tree import Tree
    from treeviewer.render.contact_sheet import write_contact_sheet as write_contact_sheet
    from treeviewer.render.flight import write_flight
    from treeviewer.render.lessons.table import save_step
    from treeviewer.render.movie import write_mode, write_morph, write_turntable
    from treeviewer.render.overlay import write_overlay
    from treeviewer.render.recipes.grids import grid_of
    from treeviewer.render.recipes.movies import movie_of
    from treeviewer.render.recipes.redrawing import redraw, write_figure
    from treeviewer.render.recipes.script import python_for
    from treeviewer.render.recipes.strips import strip_of
    from treeviewer.render.recipes.table import RECIPES, follow, make
    from treeviewer.render.report import write_report
    from treeviewer.render.sheets.description import Sheet, View
    from treeviewer.render.sheets.saving import save_figure
    from treeviewer.runtime.spreading import on_dask
    from treeviewer.study.anatomy.change import follow_up
    from treeviewer.study.anatomy.correcting import clear_corrections, rename_branch
    from treeviewer.study.anatomy.measures import MEASURES, measure, measures_of
    from treeviewer.study.anatomy.named import Named, names_of
    from treeviewer.study.anatomy.namings import namings_of
    from treeviewer.study.anatomy.own import own_atlas
    from treeviewer.study.anatomy.profile import narrowings_of, profile_of
    from treeviewer.study.anatomy.reference import against_reference
    from treeviewer.study.anatomy.report import report_of
    from treeviewer.study.anatomy.route import route_to
    from treeviewer.study.anatomy.unfolded import diagram_of
    from treeviewer.study.array_tracing import trace
    from treeviewer.study.branching import branching_of
    from treeviewer.study.branching.groups import compare_branching
    from treeviewer.study.branching.simulation import check_branching, simulate_trees
    from treeviewer.study.branching.zones import zones_of
    from treeviewer.study.clusters import clusters_of, outliers_of
    from treeviewer.study.cohort import Cohort
    from treeviewer.study.exporting import write, write_all
    from treeviewer.study.figures import Paper, Recipe, SavedFigure
    from treeviewer.study.file.archive import save_study
    from treeviewer.study.groups import associate, compare_groups, group_means, group_morph
    from treeviewer.study.history import History
    from treeviewer.study.lessons.reading import lessons, open_lesson
    from treeviewer.study.maps import map_of
    from treeviewer.study.means import centre_of
    from treeviewer.study.opening import open_study
    from treeviewer.study.persistence.images import images_of
    from treeviewer.study.persistence.loops import loops_of
    from treeviewer.study.phylograms import as_phylogram
    from treeviewer.study.pseudonyms import pseudonymised
    from treeviewer.study.quality import check, write_quality_table
    from treeviewer.study.readings import readings
    from treeviewer.study.segmenting import segment
    from treeviewer.study.settings import Settings
    from treeviewer.study.study import Study
    from treeviewer.study.subject_files import read_subjects
    from treeviewer.study.variants.clusters import topology_clusters_of
    from treeviewer.study.variants.consensus import consensus_of
    from treeviewer.study.variants.flags import variant_flags
    from treeviewer.study.variants.modes import discrete_modes_of
    from treeviewer.study.variants.network import network_of
    from treeviewer.study.variants.patterns import patterns_of
    from treeviewer.study.variation import modes_of, trend_of
    from treeviewer.study.variation.lines import lines_of

_HOMES = {
    "engine.branching.process": ("fit_process",),
    "engine.branching.states": ("assign_states",),
    "engine.embedding": ("cluster", "embed", "outliers"),
    "engine.persistence.barcodes": ("Barcode", "barcode", "barcodes"),
    "engine.persistence.images": ("grid_for", "persistence_image"),
    "engine.persistence.loops": ("Loops", "loops"),
    "engine.persistence.matching": ("Matching", "match"),
    "engine.persistence.simplifying": ("simplify",),
    "engine.spaces.compare": ("distance", "geodesic"),
    "engine.spaces.edit.calls": ("edit_distance",),
    "engine.spaces.edit.path": ("edit_path",),
    "engine.spaces.qed.geodesic": ("Geodesic",),
    "engine.statistics.centres": (
        "Centre",
        "birkhoff_shortening",
        "centroid",
        "circumcentre",
        "mean",
        "median",
        "median_mean",
        "medoid",
        "typical_tree",
        "weighted_midpoints",
    ),
    "engine.statistics.distances": ("distances", "distances_to"),
    "engine.statistics.preparation": ("prepare",),
    "engine.statistics.variation": ("principal_geodesics", "regress"),
    "engine.statistics.variation.lines": ("tree_lines",),
    "engine.synthetic.cohort": ("demo_subjects",),
    "model.layout": ("laid_out",),
    "engine.variants.modes.clustering": ("mode_clusters",),
    "engine.variants.modes.fitting": ("chow_liu",),
    "engine.variants.modes.model": ("TreeModel",),
    "engine.variants.modes.search": ("m_best", "m_modes"),
    "formats.files": ("read", "read_all"),
    "model.diagram": ("Diagram",),
    "model.edits.frames": ("calibrate", "mirror", "rename", "swap_space"),
    "model.edits.links": ("attach", "cut_link"),
    "model.edits.pruning": ("delete_branch", "keep_subtree", "prune"),
    "model.edits.roots": ("set_root", "set_root_near"),
    "model.errors": ("FileError", "TreeviewerError"),
    "model.frame": ("Frame",),
    "model.progress": ("Cancelled",),
    "model.repairs": ("Repair",),
    "model.subjects": ("SubjectTable",),
    "model.tree": ("Tree",),
    "runtime.spreading": ("on_dask",),
    "render.contact_sheet": ("write_contact_sheet",),
    "render.flight": ("write_flight",),
    "render.movie": ("write_mode", "write_morph", "write_turntable"),
    "render.lessons.table": ("save_step",),
    "render.overlay": ("write_overlay",),
    "render.sheets.description": ("Sheet", "View"),
    "render.sheets.saving": ("save_figure",),
    "render.recipes.grids": ("grid_of",),
    "render.recipes.movies": ("movie_of",),
    "render.recipes.redrawing": ("redraw", "write_figure"),
    "render.recipes.script": ("python_for",),
    "render.recipes.strips": ("strip_of",),
    "render.recipes.table": ("RECIPES", "follow", "make"),
    "study.figures": ("Paper", "Recipe", "SavedFigure"),
    "render.report": ("write_report",),
    "study.anatomy.measures": ("MEASURES", "measure", "measures_of"),
    "study.anatomy.correcting": ("clear_corrections", "rename_branch"),
    "study.anatomy.change": ("follow_up",),
    "study.anatomy.profile": ("narrowings_of", "profile_of"),
    "study.anatomy.named": ("Named", "names_of"),
    "study.anatomy.own": ("own_atlas",),
    "study.anatomy.report": ("report_of",),
    "study.anatomy.route": ("route_to",),
    "study.anatomy.reference": ("against_reference",),
    "study.anatomy.unfolded": ("diagram_of",),
    "study.array_tracing": ("trace",),
    "study.branching": ("branching_of",),
    "study.branching.groups": ("compare_branching",),
    "study.branching.simulation": ("check_branching", "simulate_trees"),
    "study.branching.zones": ("zones_of",),
    "study.clusters": ("clusters_of", "outliers_of"),
    "study.cohort": ("Cohort",),
    "study.exporting": ("write", "write_all"),
    "study.phylograms": ("as_phylogram",),
    "model.edits.phylograms": ("set_rooted",),
    "model.phylogram": ("phylogram",),
    "study.file.archive": ("save_study",),
    "study.groups": ("associate", "compare_groups", "group_means", "group_morph"),
    "study.history": ("History",),
    "study.lessons.reading": ("lessons", "open_lesson"),
    "study.maps": ("map_of",),
    "study.means": ("centre_of",),
    "study.opening": ("open_study",),
    "study.settings": ("Settings",),
    "study.persistence.images": ("images_of",),
    "study.persistence.loops": ("loops_of",),
    "study.pseudonyms": ("pseudonymised",),
    "study.quality": ("check", "write_quality_table"),
    "study.readings": ("readings",),
    "study.segmenting": ("segment",),
    "study.study": ("Study",),
    "study.subject_files": ("read_subjects",),
    "study.variants.clusters": ("topology_clusters_of",),
    "study.variants.consensus": ("consensus_of",),
    "study.variants.flags": ("variant_flags",),
    "study.variants.network": ("network_of",),
    "study.variants.patterns": ("patterns_of",),
    "study.anatomy.namings": ("namings_of",),
    "study.variants.modes": ("discrete_modes_of",),
    "study.variation": ("modes_of", "trend_of"),
    "study.variation.lines": ("lines_of",),
}
# write_contact_sheet loads VTK, which `import *` should not.
__all__ = [
    "MEASURES", "RECIPES", "Barcode", "Cancelled", "Centre", "Cohort", "Diagram", "FileError", "Frame", "Geodesic",
    "History", "Loops", "Matching", "Named", "Paper", "Recipe", "Repair", "SavedFigure", "Settings", "Sheet", "Study",
    "SubjectTable", "Tree", "TreeModel", "TreeviewerError", "View", "against_reference", "as_phylogram",
    "assign_states", "associate", "attach", "barcode", "barcodes", "birkhoff_shortening", "branching_of", "calibrate",
    "centre_of", "centroid", "check", "check_branching", "chow_liu", "circumcentre", "clear_corrections", "cluster",
    "clusters_of", "compare_branching", "compare_groups", "consensus_of", "cut_link", "delete_branch", "demo_subjects",
    "diagram_of", "discrete_modes_of", "distance", "distances", "distances_to", "edit_distance", "edit_path", "embed",
    "fit_process", "follow", "follow_up", "geodesic", "grid_for", "grid_of", "group_means", "group_morph", "images_of",
    "keep_subtree", "laid_out", "lessons", "lines_of", "loops", "loops_of", "m_best", "m_modes", "make", "map_of",
    "match", "mean", "measure", "measures_of", "median", "median_mean", "medoid", "mirror", "mode_clusters", "modes_of",
    "movie_of", "names_of", "namings_of", "narrowings_of", "network_of", "on_dask", "open_lesson",
    "open_study", "outliers",
    "outliers_of", "own_atlas", "patterns_of", "persistence_image", "phylogram", "prepare", "principal_geodesics",
    "profile_of", "prune", "pseudonymised", "python_for", "read", "read_all", "read_subjects", "readings", "redraw",
    "regress", "rename", "rename_branch", "report_of", "route_to", "save_figure", "save_step", "save_study", "segment",
    "set_root", "set_root_near", "set_rooted", "simplify", "simulate_trees", "strip_of", "swap_space",
    "topology_clusters_of", "trace", "tree_lines", "trend_of", "typical_tree", "variant_flags", "weighted_midpoints",
    "write", "write_all", "write_figure", "write_flight", "write_mode", "write_morph", "write_overlay",
    "write_quality_table", "write_report", "write_turntable", "zones_of",
]  # fmt: skip


def __getattr__(name: str) -> Any:
    for module, names in _HOMES.items():
        if name in names:
            globals()[name] = getattr(import_module(f"{__name__}.{module}"), name)
            return globals()[name]
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return [name for names in _HOMES.values() for name in names]
