"""A study from its document and arrays."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from treeviewer.model.arrays import Column
from treeviewer.model.frame import Frame
from treeviewer.model.repairs import Repair
from treeviewer.model.sources import Mask, Source, Surface
from treeviewer.model.subjects import SubjectTable
from treeviewer.model.tree import Tree
from treeviewer.study.entry import Entry
from treeviewer.study.file.figures import figures_from
from treeviewer.study.file.packing import SOURCES
from treeviewer.study.file.records import built, checked, part, settings_from
from treeviewer.study.study import Study
from treeviewer.tracing.grey.settings import GreySettings


def unpacked(document: dict[str, Any], arrays: dict[int, Column]) -> Study:
    """Trees and repairs may copy an array, so each is given out once: reuse could fill the memory from a small file."""

    def tree_of(record: dict[str, Any]) -> Tree:
        return Tree(
            parents=arrays.pop(record["parents"]),
            offsets=arrays.pop(record["offsets"]),
            points=arrays.pop(record["points"]),
            radii=None if record["radii"] is None else arrays.pop(record["radii"]),
            attributes={name: arrays.pop(number) for name, number in record["attributes"].items()},
            point_attributes={name: arrays.pop(number) for name, number in record["point_attributes"].items()},
            name=checked(record["name"], str),
            frame=built(Frame, record["frame"]),
            repairs=tuple(repairs[number] for number in record["repairs"]),
            synthetic=checked(record["synthetic"], bool),
            interpolated=checked(record["interpolated"], bool),
            derived=checked(record.get("derived", False), bool),
            source=None if record["source"] is None else sources[record["source"]],
        )

    def repair_of(record: dict[str, Any]) -> Repair:
        shapes = {"places": (3,), "lines": (2, 3)}
        places = {name: _rows(arrays.pop(record[name]), row, "f") for name, row in shapes.items() if name in record}
        settings = built(GreySettings, record["segmentation"]) if "segmentation" in record else None
        return Repair(checked(record["sentence"], str), **places, settings=settings)

    picture = cache(lambda number: arrays[number].tobytes())
    with part("the masks and surfaces that were traced"):
        sources = [_source(record, arrays, picture) for record in document["sources"]]
    with part("its trees"):
        repairs = [repair_of(record) for record in document["repairs"]]
        trees = [tree_of(record) for record in document["trees"]]
        entries = tuple(
            built(Entry, record | {"tree": trees[record["tree"]], "as_read": trees[record["as_read"]], "paths": []})
            for record in document["entries"]
        )
        if not len({entry.key for entry in entries}) == len({entry.name for entry in entries}) == len(entries):
            raise ValueError("two trees have one key or name")
    with part("its subject table"):
        table = None if document["table"] is None else built(SubjectTable, document["table"])
    with part("its metric and other settings"):
        settings = settings_from(document["settings"])
    with part("its pair and view"):
        figures, pseudonymous = figures_from(document.get("figures", [])), document.get("pseudonymous", False)
        study = Study(entries, table, settings, figures=figures, pseudonymous=checked(pseudonymous, bool))
        return study.with_pair(*document["pair"]).with_view(document["view"])


def _source(record: dict[str, Any], arrays: dict[int, Column], picture: Callable[[int], bytes]) -> Source:
    members: dict[str, Any] = {name: arrays[number] for name, number in record.items() if name != "kind"}
    if "png" in members:
        members["png"] = picture(record["png"])
    source = SOURCES[record["kind"]](**members)
    usable = len(_rows(source.placement, (4,), "fi")) == 4 and np.isfinite(source.placement).all()
    if isinstance(source, Mask):
        usable &= _rows(source.runs, (4,), "iu")[:, 3].min() > 0
    if isinstance(source, Surface):
        corners = _rows(source.triangles, (3,), "iu")
        usable &= 0 <= corners.min() <= corners.max() < len(_rows(source.vertices, (3,), "fi"))
    if not usable:
        raise ValueError("a source is malformed")
    return source


def _rows(array: Column, shape: tuple[int, ...], kinds: str) -> Column:
    if array.shape[1:] != shape or array.dtype.kind not in kinds:
        raise ValueError("an array has the wrong shape or type")
    return array
