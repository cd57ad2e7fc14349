"""Move lines and their arrays between numpy and VTK's files. VTK prints nothing, and its faults are raised."""

import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from treeviewer.formats.limits import FormatError, check_count
from treeviewer.model.arrays import Column, Floats, Ints

_DAMAGED = "the file is damaged or cut short"
_messages_lock = threading.Lock()


@dataclass(frozen=True)
class Polylines:
    """Line i runs through `points[connectivity[offsets[i]:offsets[i + 1]]]`."""

    points: Floats
    offsets: Ints
    connectivity: Ints
    point_data: dict[str, Column] = field(default_factory=dict)
    line_data: dict[str, Column] = field(default_factory=dict)
    field_data: dict[str, Column] = field(default_factory=dict)
    title: str = ""
    faces: int = 0
    """The number of surface or volume cells beside the lines."""


def load(path: Path) -> Polylines:
    """Read XML or legacy VTK, whichever the content is."""
    with path.open("rb") as file:
        head = file.read(4096)
    title = ""
    if head.lower().startswith(b"# vtk datafile"):
        reader = _legacy_reader(head)
        title = head.splitlines()[1].decode(errors="replace")
    elif b"<VTKFile" in head:
        reader = _xml_reader(head)
    else:
        raise FormatError("it does not start as a VTK file does.")
    with _raising_messages(_DAMAGED):
        reader.SetFileName(str(path))
        reader.Update()
    return _polylines(reader.GetOutput(), title)


def save(lines: Polylines, path: Path) -> None:
    """Write XML, or binary legacy VTK if the ending is .vtk."""
    from vtkmodules.vtkCommonCore import vtkPoints
    from vtkmodules.vtkCommonDataModel import vtkCellArray, vtkPolyData
    from vtkmodules.vtkIOLegacy import vtkPolyDataWriter
    from vtkmodules.vtkIOXML import vtkXMLPolyDataWriter

    points, cells, dataset = vtkPoints(), vtkCellArray(), vtkPolyData()
    points.SetData(_to_vtk("Points", lines.points))
    cells.SetData(_to_vtk("offsets", lines.offsets), _to_vtk("connectivity", lines.connectivity))
    dataset.SetPoints(points)
    dataset.SetLines(cells)
    for target, arrays in (
        (dataset.GetPointData(), lines.point_data),
        (dataset.GetCellData(), lines.line_data),
        (dataset.GetFieldData(), lines.field_data),
    ):
        for name, values in arrays.items():
            target.AddArray(_to_vtk(name, values))

    if path.name.lower().endswith(".vtk"):
        writer = vtkPolyDataWriter()
        writer.SetFileTypeToBinary()
        writer.SetFileVersion(42)  # programs built on VTK 8 cannot read 5.1
        writer.SetHeader(lines.title)
    else:
        writer = vtkXMLPolyDataWriter()
    with _raising_messages("cannot be written"):
        writer.SetFileName(str(path))
        writer.SetInputData(dataset)
        writer.Write()


@contextmanager
def _raising_messages(cause: str) -> Iterator[None]:
    """Catch VTK's messages. Some faults go only to its one global window, not to a reader's observers."""
    from vtkmodules.vtkCommonCore import vtkLogger, vtkObject, vtkOutputWindow, vtkStringOutputWindow

    messages = vtkStringOutputWindow()
    with _messages_lock:
        window, shown = vtkOutputWindow.GetInstance(), vtkObject.GetGlobalWarningDisplay()
        vtkLogger.SetStderrVerbosity(vtkLogger.VERBOSITY_OFF)
        vtkOutputWindow.SetInstance(messages)
        vtkObject.SetGlobalWarningDisplay(1)
        try:
            yield
        finally:
            vtkObject.SetGlobalWarningDisplay(shown)
            vtkOutputWindow.SetInstance(window)
    if messages.GetOutput():
        raise FormatError(f"{cause}.")


def _xml_reader(head: bytes) -> Any:
    from vtkmodules.vtkIOXML import vtkXMLPolyDataReader, vtkXMLUnstructuredGridReader

    readers = {"PolyData": vtkXMLPolyDataReader, "UnstructuredGrid": vtkXMLUnstructuredGridReader}
    return _reader_for(re.search(rb"""<VTKFile[^>]*\stype\s*=\s*["'](\w+)["']""", head), readers)


def _legacy_reader(head: bytes) -> Any:
    from vtkmodules.vtkIOLegacy import vtkPolyDataReader, vtkUnstructuredGridReader

    readers = {"POLYDATA": vtkPolyDataReader, "UNSTRUCTURED_GRID": vtkUnstructuredGridReader}
    reader = _reader_for(re.search(rb"(?m)^\s*DATASET\s+(\w+)\s", head.upper()), readers)
    for kind in ("Scalars", "ColorScalars", "Vectors", "Normals", "Tensors", "TCoords", "Fields"):
        getattr(reader, f"ReadAll{kind}On")()
    return reader


def _reader_for(declaration: re.Match[bytes] | None, readers: dict[str, Any]) -> Any:
    if declaration is None:
        raise FormatError(f"{_DAMAGED}.")
    kind = declaration[1].decode()
    if kind not in readers:
        raise FormatError(f"it holds VTK data of the kind {kind}, not lines.")
    return readers[kind]()


def _polylines(dataset: Any, title: str) -> Polylines:
    from vtkmodules.util.vtkConstants import VTK_LINE, VTK_POLY_LINE

    from treeviewer.model.topology import concatenated_ranges, offsets_of

    check_count(dataset.GetNumberOfPoints())
    has_points = dataset.GetNumberOfPoints() > 0
    points = _from_vtk(dataset.GetPoints().GetData()) if has_points else np.empty((0, 3))
    is_polydata = dataset.IsA("vtkPolyData")
    cells = dataset.GetLines() if is_polydata else dataset.GetCells()
    if cells is None or cells.GetNumberOfCells() == 0:
        offsets, connectivity = np.zeros(1, np.int64), np.empty(0, np.int64)
    else:
        offsets = _from_vtk(cells.GetOffsetsArray()).astype(np.int64)
        connectivity = _from_vtk(cells.GetConnectivityArray()).astype(np.int64)
    counts = np.diff(offsets)
    if offsets[0] != 0 or offsets[-1] != len(connectivity) or (counts < 0).any():
        raise FormatError(f"{_DAMAGED}: its lines do not have the sizes that it declares.")
    if ((connectivity < 0) | (connectivity >= len(points))).any():
        raise FormatError(f"{_DAMAGED}: a line names a point that is not there.")

    is_line = counts > 1
    if is_polydata:
        first_cell, faces = (
            dataset.GetNumberOfVerts(),
            dataset.GetNumberOfPolys() + dataset.GetNumberOfStrips(),
        )
    else:
        types = np.array([dataset.GetCellType(cell) for cell in range(len(counts))])
        is_line &= np.isin(types, (VTK_LINE, VTK_POLY_LINE))
        first_cell, faces = 0, int((types > VTK_POLY_LINE).sum())
    lines = np.flatnonzero(is_line)
    cell_data = _arrays(dataset.GetCellData(), dataset.GetNumberOfCells())
    return Polylines(
        points.astype(float),
        offsets_of(counts[lines]),
        connectivity[concatenated_ranges(offsets[lines], counts[lines])],
        point_data=_arrays(dataset.GetPointData(), len(points)),
        line_data={name: values[first_cell + lines] for name, values in cell_data.items()},
        field_data=_arrays(dataset.GetFieldData()),
        title=title,
        faces=faces,
    )


def _arrays(data: Any, rows: int | None = None) -> dict[str, Column]:
    arrays = {}
    for index in range(data.GetNumberOfArrays()):
        array = data.GetAbstractArray(index)
        name = _text(array.GetName() or f"array {index}")
        arrays[name] = _from_vtk(array)
        if rows is not None and len(arrays[name]) != rows:
            raise FormatError(f"{_DAMAGED}: the array {name!r} has {len(arrays[name])} of {rows} values.")
    return arrays


def _text(value: str | bytes) -> str:
    """VTK hands over bytes where text is not UTF-8."""
    return value.decode(errors="replace") if isinstance(value, bytes) else value


def _from_vtk(array: Any) -> Column:
    from vtkmodules.util.numpy_support import vtk_to_numpy

    indices = range(array.GetNumberOfValues())
    if array.IsA("vtkBitArray"):
        values = np.array([array.GetValue(index) for index in indices], bool)
    elif array.IsNumeric():
        return vtk_to_numpy(array).copy()
    else:
        values = np.array([_text(array.GetVariantValue(index).ToString()) for index in indices], str)
    width = array.GetNumberOfComponents()
    return values if width == 1 else values.reshape(-1, width)


def _to_vtk(name: str, values: Column) -> Any:
    from vtkmodules.util.numpy_support import numpy_to_vtk
    from vtkmodules.vtkCommonCore import vtkStringArray

    if values.dtype.kind in "iuf":
        array = numpy_to_vtk(values, deep=True)
    else:
        array = vtkStringArray()
        for value in values.tolist():
            array.InsertNextValue(str(value))
    array.SetName(name)
    return array
