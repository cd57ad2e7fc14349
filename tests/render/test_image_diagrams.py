from types import SimpleNamespace

import numpy as np

from treeviewer.model.diagram import Diagram
from treeviewer.render.plots.description import Points
from treeviewer.render.plots.image_diagrams import image_diagram_plot
from treeviewer.tracing.grey.settings import Thresholds


def test_of_much_noise_little_is_drawn_and_every_lasting_feature_keeps_its_number():
    random = np.random.default_rng(0)
    births = np.append([20, 15, 10], random.uniform(1, 4, 100_000))
    lives = np.append([19, 12, 6], np.sort(random.uniform(0, 1, 100_000))[::-1])
    diagrams = {0: Diagram(births[:1], births[:1] - 20), 1: Diagram(births, births - lives)}
    analysis = SimpleNamespace(diagrams=diagrams, quantity="value", unit="")
    plot = image_diagram_plot(analysis, Thresholds(2, 3, 1, 5, 4), [1])
    [points] = [mark for mark in plot.marks if isinstance(mark, Points)]
    assert len(points.ids) < 300
    assert points.ids[:3] == [(1, 0), (1, 1), (1, 2)]
    assert np.array_equal(points.x, births[[number for _, number in points.ids]])
    assert (plot.marks[-2].gap, plot.marks[-1].x) == (4, 2)
    assert plot.note == "100,003 loops. Where points overlap, one is drawn."
