import numpy as np

from treeviewer.render.plots.description import Bars, Image, Plot, Points
from treeviewer.render.plots.layout import round_ticks, spans
from treeviewer.render.plots.palettes import class_colours, ramp_colours
from treeviewer.render.theme import COLOUR_A, COLOUR_B, NEUTRAL, RAMP


def test_spans_hold_the_marks_and_are_never_empty():
    assert np.allclose(spans(Plot([Bars([0, 10], [50, 100], thickness=0)])), [(-0.6, 10.6), (0, 106)])
    assert spans(Plot([Image(np.zeros((2, 3)))])) == ((-0.5, 2.5), (-0.5, 1.5))
    (left, right), (bottom, top) = spans(Plot([Points([0, 0], [7, 7])]))
    assert left < 0 < right and bottom < 7 < top


def test_ticks_are_round():
    assert [text for _, text in round_ticks((-0.25, 0.31), 6)] == ["\u22120.2", "\u22120.1", "0.0", "0.1", "0.2", "0.3"]


def test_a_ramp_runs_from_least_to_greatest_and_a_missing_value_is_grey():
    colours, legend = ramp_colours("age", [70, None, 20])
    assert colours == [RAMP[-1], NEUTRAL, RAMP[0]] and legend.labels == ("20", "70")


def test_no_group_takes_the_colour_of_a_or_b():
    colours, _ = class_colours("site", [f"site {number}" for number in range(30)])
    assert len({*colours, COLOUR_A, COLOUR_B}) == 32


def test_a_short_axis_still_has_two_numbers():
    assert [text for _, text in round_ticks((16_000, 28_000), 2)] == ["20,000", "25,000"]
    assert len(round_ticks((10_500, 27_000), 2)) >= 2
