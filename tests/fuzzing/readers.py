"""Each reader with its samples, and what is then done with what it gives, which must work too."""

import json
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

import treeviewer
from tests.fuzzing import samples
from tests.fuzzing.samples import texts
from tests.people import population
from treeviewer.formats.phylogenies.networks import read_taxa
from treeviewer.formats.tables.writing import rows_text
from treeviewer.model.errors import FileError
from treeviewer.render.recipes.options import options_of
from treeviewer.render.recipes.table import RECIPES, follow, function_of
from treeviewer.study.figures import Recipe, SavedFigure
from treeviewer.study.file.figures import figure_record, figures_from
from treeviewer.study.lessons.lesson import filled
from treeviewer.study.lessons.shelf import shelf
from treeviewer.study.summary import description, summary
from treeviewer.study.variants.modes_table import read_table


class Target(NamedTuple):
    make: Callable[[Path], Path]
    read: Callable
    use: Callable
    """Takes what was read, and a folder to write in."""
    names_file: bool = True
    """Its refusals do. Those about the contents of an atlas or a figure's options name these instead."""


def use_trees(trees, folder):
    for tree in trees[:3]:
        json.dumps([summary(tree), description(tree)], allow_nan=False)
        if not tree.frame.laid_out:
            measures = treeviewer.measure(tree)
            assert np.isfinite(measures.branches["length"]).all() and measures.tree
        assert treeviewer.read(_copy(tree, folder)).is_tip.sum() == tree.is_tip.sum(), "its copy has other tips"


def _copy(tree, folder):
    try:
        treeviewer.write(tree, path := folder / ("copy.nwk" if tree.frame.phylogram else "copy.vtp"))
    except FileError as error:
        assert "control character" in error.cause, error.cause
        treeviewer.write(tree, path := folder / "copy.swc")
    return path


def _use_study(study, folder):
    use_trees([entry.tree for entry in study.entries], folder)
    if study.cohort:
        treeviewer.Cohort.of(study).account()
    treeviewer.save_study(study, folder / "copy.treeviewer")


def _use_subjects(table, folder):
    study = treeviewer.Study().added(*(samples.fork(f"p{row}") for row in range(6))).with_table(table)
    cohort = treeviewer.Cohort.of(study)
    json.dumps([cohort.columns, *map(cohort.account, cohort.columns)], allow_nan=False)
    treeviewer.save_study(study, folder / "copy.treeviewer")


def _use_counts(table, _):
    assert np.isfinite(table.weights).all() and len(table.weights) == len(table.names)


def _use_taxa(taxa, _):
    assert np.isfinite(taxa.splits[1] if taxa.splits else taxa.locations).all()


def _use_lesson(lesson, _):
    for step in lesson.steps:
        filled(step.text + step.reading + step.advice, step.at(0.5), step.scene(0.5))


def _use_atlas(atlas, _):
    assert atlas.sentence(atlas.name(samples.fork("other", size=1.1)))


_people = cache(lambda: population(6)[0].edited("p05", treeviewer.delete_branch, 6))

_NEEDED = {"a": "p00", "b": "p01", "tree": "p00", "on": "Height", "by": "Sex", "permutations": 99, "group": "F"}


def _recipe(kind, folder):
    """With all its options, so that each is mutated."""
    known = options_of(function_of(kind))
    options = {name: None if own.default is own.empty else own.default for name, own in known.items()}
    options |= {name: _NEEDED[name] for name in known.keys() & _NEEDED.keys() - _UNWANTED.get(kind, set())}
    parts = (Recipe("distances"),) * (kind == "page")
    if kind == "discrete-modes":
        options["columns"] = []
    if kind == "segmentation":
        options["image_path"] = str(samples.TREES["picture .png"](folder.parent))
    return texts(json=json.dumps(figure_record(SavedFigure("a", Recipe(kind, options, parts)))))(folder)


_UNWANTED = {
    "view": {"tree"},
    "strip": {"tree"},
    "branching-groups": {"a", "b"},
    "grid": {"group"},
    "reference": {"group"},
}


def _follow(path):
    try:
        record = json.loads(path.read_bytes())
    except (ValueError, RecursionError):  # a study's own reader refuses such text
        record = None
    return [follow(_people(), saved.recipe) for saved in figures_from([record])]


def _use_made(made, _):
    assert all(own.text and (not own.rows or rows_text(own.rows())) for own in made)


_subjects = partial(treeviewer.read_subjects, tree_names=[f"p{row}" for row in range(6)])
TARGETS = {
    **{name: Target(make, treeviewer.read_all, use_trees) for name, make in samples.TREES.items()},
    "study": Target(samples.STUDY, treeviewer.open_study, _use_study),
    "subjects": Target(texts(csv=samples.SUBJECTS), _subjects, _use_subjects),
    "subjects xlsx": Target(
        samples.written(".xlsx", partial(samples.workbook, a=samples.SUBJECTS)), _subjects, _use_subjects
    ),
    "matrix as subjects": Target(texts(csv=",p0,p1,p2\np0,0,1.5,2\np1,1.5,0,3\np2,2,3,0\n"), _subjects, _use_subjects),
    "counts": Target(texts(csv=samples.SUBJECTS), partial(read_table, weight="count"), _use_counts, names_file=False),
    "splits": Target(texts(nex=samples.SPLITS), read_taxa, _use_taxa),
    "locations": Target(texts(nex=samples.LOCATIONS), read_taxa, _use_taxa),
    "atlas": Target(samples.TREES["our .csv"], treeviewer.own_atlas, _use_atlas, names_file=False),
    **{
        f"lesson {own.name}": Target(texts(toml=own.path.read_bytes()), treeviewer.open_lesson, _use_lesson)
        for own in shelf()
    },
    **{f"recipe {kind}": Target(partial(_recipe, kind), _follow, _use_made, names_file=False) for kind in RECIPES},
}
