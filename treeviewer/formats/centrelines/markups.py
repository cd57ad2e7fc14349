"""3D Slicer's markups (.mrk.json): a curve for each branch or path, usually one a file."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from treeviewer.formats.centrelines.companions import folder_of, is_readable
from treeviewer.formats.centrelines.lines import Line, graph_of, travelled
from treeviewer.formats.limits import FormatError, SomethingElse, blaming, check_count
from treeviewer.formats.notes import in_patient_space
from treeviewer.formats.reading import Reading
from treeviewer.formats.table import stem_of
from treeviewer.model.arrays import Flags, Floats
from treeviewer.model.frame import Frame
from treeviewer.model.topology import offsets_of
from treeviewer.model.units import millimetres_in
from treeviewer.model.wording import counted, listed
from treeviewer.tracing.connectivity import components, grouped
from treeviewer.tracing.graph import RawGraph
from treeviewer.tracing.joining import place_numbers

_NOT_CURVES = {"Fiducial": "loose landmarks", "ClosedCurve": "a closed curve", "Line": "a ruler", "Angle": "an angle"}
_UNPLACED = ("undefined", "missing", "preview")
_CURVE = re.compile(rb'"type"\s*:\s*"Curve"')
# Extract Centerline names the curves of one run "base (0)", "base (1)", ...
_NUMBERED = re.compile(r"(.+) \((\d+)\)")
_EXTRACTED = re.compile(r"(Network|Centerline) curve(_\d+)?")
_FROM_INLET = re.compile(r"Centerline curve(_\d+)? \(0\)")  # VMTK traces from the source point
_DEFAULT_NAME = re.compile(r"(OC|C|L|Curve|Line|MarkupsCurve|MarkupsLine|OpenCurve)(_\d+)*")


class _Markup(NamedTuple):
    kind: str
    line: Line
    """In millimetres and LPS."""
    names_space: bool
    names_unit: bool
    undefined: int
    """The number of control points that have no position."""


def gather(files: list[Path]) -> list[tuple[str, tuple[Path, ...]]]:
    """One tree, unless every file holds several curves, as in a cohort of exported trees."""
    if len(files) == 1 or all(is_readable(file) and len(_CURVE.findall(file.read_bytes())) > 1 for file in files):
        return [(stem_of(file), (file,)) for file in files]
    return [(folder_of(files[0]).name or stem_of(files[0]), tuple(files))]


@np.errstate(all="ignore")  # the repair step checks positions and radii
def read(reading: Reading) -> list[RawGraph]:
    markups: list[_Markup] = []
    point_count = 0
    for done, file in enumerate(reading.files):
        reading.progress(done, len(reading.files))
        with blaming(file):
            found = _markups_in(file, reading.options.space)
        check_count(point_count := point_count + sum(len(markup.line.points) for markup in found))
        markups += found

    drawn = {markup.kind for markup in markups if len(markup.line.points) > 1}
    kind = "Curve" if "Curve" in drawn else "Line"  # beside curves, lines are rulers
    is_used = [markup.kind == kind and len(markup.line.points) > 1 for markup in markups]
    curves = [markup for markup, used in zip(markups, is_used, strict=True) if used]
    others = [markup for markup, used in zip(markups, is_used, strict=True) if not used]
    if not curves:
        held = listed(list(dict.fromkeys(map(_described, others)))[:5]) or "no markups"
        raise SomethingElse(
            f"{'it holds' if len(reading.files) == 1 else 'its folder holds'} {held}, so there is no tree."
        )

    runs = _runs([curve.line.name for curve in curves])
    chief, *rest = _tracings(curves, runs)
    graph = _graph([curves[index] for index in chief], [runs[index] for index in chief], reading.options.space)
    if others:
        named = [f"{markup.line.name!r} ({_described(markup)})" for markup in others[:5]]
        graph = graph.noting(f"Left out {listed(named + [f'{len(others) - 5:,} more'] * (len(others) > 5))}.")
    return [graph] + [
        replace(
            _graph([curves[index] for index in part], [runs[index] for index in part], reading.options.space),
            part=next(runs[index] for index in part if runs[index]),
        )
        for part in rest
    ]


def _described(markup: _Markup) -> str:
    if markup.kind in ("Curve", "Line") and len(markup.line.points) < 2:
        return f"a {markup.kind.lower()} of fewer than two points"
    return _NOT_CURVES.get(markup.kind, f"a markup of the type {markup.kind[:30]!r}")


def _markups_in(file: Path, space: str | None) -> list[_Markup]:
    try:
        document = json.loads(file.read_bytes())
    except json.JSONDecodeError as error:
        raise FormatError(f"its JSON breaks off or is malformed at line {error.lineno}.") from None
    except (ValueError, RecursionError):
        raise FormatError("it is not JSON text.") from None
    with _expecting("a list of markups, each with its type"):
        entries = document["markups"]
        return [_markup(entry, stem_of(file) if len(entries) == 1 else "", space) for entry in entries]


@contextmanager
def _expecting(content: str) -> Iterator[None]:
    """JSON may hold any type in any place."""
    try:
        yield
    except (LookupError, TypeError, AttributeError, ValueError, OverflowError):
        raise FormatError(f"it does not hold {content}.") from None


def _markup(entry: dict[str, Any], default_name: str, default_space: str | None) -> _Markup:
    kind, name = str(entry["type"]), str(entry.get("name") or default_name)
    if kind not in ("Curve", "Line"):
        return _Markup(kind, Line(np.empty((0, 3)), name=name), True, True, 0)
    space = str(entry.get("coordinateSystem") or default_space or "LPS").upper()
    if space not in ("LPS", "RAS"):
        raise FormatError(f"it cannot be read in the space {space[:30]!r}, which is neither RAS nor LPS.")
    scale = _millimetres(entry.get("coordinateUnits") or "mm")
    controls = entry.get("controlPoints") or []
    with _expecting("a list of control points for each curve, with three numbers for each position"):
        defined = np.array([str(point.get("positionStatus")).lower() not in _UNPLACED for point in controls], bool)
        defined &= np.array([bool(point.get("position")) for point in controls], bool)
        positions = [point["position"] for point, kept in zip(controls, defined, strict=True) if kept]
        points = np.array(positions, float).reshape(len(positions), 3) * scale
    if not np.isfinite(points).all():
        raise FormatError("a control point's position is not a finite number.")
    points = in_patient_space(RawGraph(points=points, edges=np.empty((0, 2), np.int64)), space).points
    with _expecting("a list of measurements for each curve, with a number for each radius"):
        line = Line(points, _radii(entry, defined, scale), name)
    return _Markup(kind, line, "coordinateSystem" in entry, "coordinateUnits" in entry, int((~defined).sum()))


def _millimetres(unit: Any) -> float:
    code = str(unit[0] if isinstance(unit, list) else unit)  # a list is a DICOM code: value, scheme and meaning
    if (size := millimetres_in(code)) is None:
        raise FormatError(f"it gives lengths in the unknown unit {code[:30]!r}.")
    return size


def _radii(entry: dict[str, Any], defined: Flags, scale: float) -> Floats | None:
    """NaN where points were added or removed after the measurement, whose values then belong to no point."""
    measured = {str(item.get("name")).lower(): item for item in entry.get("measurements") or []}
    for name, factor in (("radius", 1.0), ("diameter", 0.5)):
        if given := measured.get(name, {}).get("controlPointValues"):
            unit = measured[name].get("units")
            values = np.array(given, float).reshape(len(given)) * factor * (_millimetres(unit) if unit else scale)
            if len(values) == len(defined):
                return values[defined]
            return values if len(values) == defined.sum() else np.full(defined.sum(), np.nan)
    return None


def _runs(names: list[str]) -> list[str]:
    """The base name of the run of Extract Centerline that made each curve; empty for any other curve."""
    matches = [_NUMBERED.fullmatch(name) for name in names]
    bases = {match[1] for match in matches if match and (match[2] == "0" or _EXTRACTED.fullmatch(match[1]))}
    return [match[1] if match and match[1] in bases else "" for match in matches]


def _tracings(curves: list[_Markup], runs: list[str]) -> list[list[int]]:
    """The curves of each run, with all that share an end with them; the longest first, with any that are left.

    Two runs through one airway lie on each other, and would be tangled if they were joined by position.
    """
    ends = np.concatenate([curve.line.points[[0, -1]] for curve in curves])
    places = place_numbers(ends).reshape(-1, 2)
    in_run = np.array(runs) != ""
    run_numbers = len(ends) + np.unique(runs, return_inverse=True)[1]
    links = np.concatenate([places, np.stack([places[:, 0], run_numbers], axis=1)[in_run]])
    groups = components(links)[places[:, 0]]
    traced = np.unique(groups[in_run])
    if len(traced) < 2:
        return [list(range(len(curves)))]
    lengths = np.bincount(groups, [travelled(curve.line.points)[-1] for curve in curves])
    traced = traced[np.argsort(-lengths[traced], kind="stable")]
    members = grouped(np.where(np.isin(groups, traced), groups, traced[0]))
    return [members[group].tolist() for group in traced]


def _graph(curves: list[_Markup], runs: list[str], space: str | None) -> RawGraph:
    lines = [
        curve.line._replace(name="") if run or _DEFAULT_NAME.fullmatch(curve.line.name) else curve.line
        for curve, run in zip(curves, runs, strict=True)
    ]
    frame = Frame(
        unit_assumed=not all(curve.names_unit for curve in curves),
        patient=True,
        patient_assumed=space is None and not all(curve.names_space for curve in curves),
    )
    starts = offsets_of(np.array([len(line.points) for line in lines]))[:-1]
    roots = starts[[bool(_FROM_INLET.fullmatch(curve.line.name)) for curve in curves]]
    graph = replace(graph_of(lines), frame=frame, roots=roots)
    if undefined := sum(curve.undefined for curve in curves):
        graph = graph.noting(f"Left out {counted(undefined, 'control point')} with no position.")
    if stale := sum(line.radii is not None and bool(np.isnan(line.radii).all()) for line in lines):
        graph = graph.noting(f"Left out the radii of {counted(stale, 'curve')}, which are not one for each point.")
    return graph
