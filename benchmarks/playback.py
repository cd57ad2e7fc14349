"""A frame of a playing morph, beside rebuilding the same curves with vtkTubeFilter."""

import os
import tempfile
import time
from pathlib import Path

import numpy as np
from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QApplication
from vtkmodules.util.numpy_support import numpy_to_vtk, numpy_to_vtkIdTypeArray, vtk_to_numpy
from vtkmodules.vtkCommonCore import vtkPoints, vtkUnsignedCharArray
from vtkmodules.vtkCommonDataModel import vtkCellArray, vtkPolyData
from vtkmodules.vtkFiltersCore import vtkTubeFilter
from vtkmodules.vtkRenderingCore import vtkActor, vtkPolyDataMapper, vtkRenderer

import treeviewer
from benchmarks.inputs import space_filling_tree
from treeviewer.render.canvas import Canvas
from treeviewer.render.opengl import offscreen_window
from treeviewer.render.stage import Role, Stage
from treeviewer.render.tubes import AT_REST, IN_MOTION
from treeviewer.ui.main_window import MainWindow

SIZE = (1280, 800)
TIMES = np.linspace(0.1, 0.9, 25)


def milliseconds_a_frame(draw):
    seconds = []
    for t in TIMES:
        started = time.perf_counter()
        draw(t)
        seconds.append(time.perf_counter() - started)
    return 1000 * np.median(seconds[3:])


def tube_filter_frame(stage):
    """The rival at its best: six sides, culled, one light, no multisampling, and its curves computed beforehand."""
    window = offscreen_window()
    figure, camera = stage.figures[Role.MORPH], stage.camera()
    poses = {t: figure.pose(t) for t in TIMES}
    lines, cells = vtkPolyData(), vtkCellArray()
    cells.SetData(*(numpy_to_vtkIdTypeArray(ids, deep=True) for ids in (figure.offsets, np.arange(figure.offsets[-1]))))
    lines.SetLines(cells)
    lines.SetPoints(vtkPoints())
    tubes, mapper, actor, renderer = vtkTubeFilter(), vtkPolyDataMapper(), vtkActor(), vtkRenderer()
    tubes.SetInputData(lines)
    tubes.SetNumberOfSides(6)
    tubes.SetVaryRadiusToVaryRadiusByAbsoluteScalar()
    tubes.GlobalWarningDisplayOff()  # it warns of each collapsed branch
    mapper.SetInputConnection(tubes.GetOutputPort())
    actor.SetMapper(mapper)
    actor.GetProperty().BackfaceCullingOn()
    renderer.AddActor(actor)
    lens = renderer.GetActiveCamera()
    lens.ParallelProjectionOn()
    lens.SetPosition(*(camera.centre + 3 * figure.extent * camera.rotation[2]))
    lens.SetFocalPoint(*camera.centre)
    lens.SetViewUp(*camera.rotation[1])
    lens.SetParallelScale(SIZE[1] / 2 / camera.pixels_per_unit(SIZE))
    lens.SetClippingRange(figure.extent, 5 * figure.extent)
    window.AddRenderer(renderer)
    window.SetSize(*SIZE)

    def draw(t):
        lines.GetPoints().SetData(numpy_to_vtk(poses[t].points.astype(np.float32), deep=True))
        lines.GetPointData().SetScalars(numpy_to_vtk(poses[t].radii, deep=True))
        window.Render()
        window.GetRGBACharPixelData(0, 0, SIZE[0] - 1, SIZE[1] - 1, False, pixels)

    pixels = vtkUnsignedCharArray()
    milliseconds = milliseconds_a_frame(draw)
    assert vtk_to_numpy(pixels)[:, :3].any(), "the rival drew nothing"
    return milliseconds


def our_frame(stage, detail):
    canvas, camera, layers = Canvas(), stage.camera(), [stage.layers[Role.MORPH]]
    return milliseconds_a_frame(
        lambda t: canvas.draw(layers, t, camera, SIZE, detail=detail, background="#000000", flat=False)
    )


def window_rate(trees, folder):
    """Frames a second that the real window paints while it plays."""
    paths = [folder / f"{side}.vtp" for side in "ab"]
    for tree, path in zip(trees, paths, strict=True):
        treeviewer.write(tree, path)
    window = MainWindow(QSettings(str(folder / "window.ini"), QSettings.Format.IniFormat), paths)
    window.resize(1366, 768)
    window.show()
    ticks = []
    window.state.time_changed.connect(lambda: ticks.append(time.perf_counter()))
    while len(ticks) < 120:
        QApplication.processEvents()
        time.sleep(0.0005)
    window.close()
    return (len(ticks) - 21) / (ticks[-1] - ticks[20])


application = QApplication([])
cases = {
    "demo airways": [subject.grow() for subject in treeviewer.demo_subjects()[:2]],
    "3,001 synthetic branches of 6 points": [space_filling_tree(3_001, seed) for seed in (0, 1)],
    "3,001 synthetic straight branches": [space_filling_tree(3_001, seed, 2) for seed in (0, 1)],
    "60,001 synthetic branches of 6 points": [space_filling_tree(60_001, seed) for seed in (0, 1)],
}
if "TREEVIEWER_DATA" in os.environ:
    files = sorted(Path(os.environ["TREEVIEWER_DATA"], "vessel/brava/vtp").iterdir())
    cases["BraVa"] = [treeviewer.read(path) for path in files[:2]]
for title, trees in cases.items():
    stage = Stage.of(treeviewer.geodesic(*trees), "generation")
    rival, ours, at_rest = tube_filter_frame(stage), our_frame(stage, IN_MOTION), our_frame(stage, AT_REST)
    with tempfile.TemporaryDirectory() as folder:
        rate = window_rate(trees, Path(folder))
    print(
        f"{title}: vtkTubeFilter {rival:.0f} ms, ours {ours:.1f} ms (ratio {rival / ours:.1f}), "
        f"at rest {at_rest:.0f} ms; the window plays {rate:.0f} frames a second"
    )
