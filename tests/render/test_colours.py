import numpy as np
import pytest

from tests.render.sight import least_apart, seen
from treeviewer.model.bronchi import SEGMENTS
from treeviewer.render.anatomy_colours import LOBE_COLOURS, SEGMENT_COLOURS
from treeviewer.render.plots.reference import BAND_COLOURS
from treeviewer.render.theme import CLASSES, COLOUR_A, COLOUR_B, DARK, GROUPS, LIGHT, NEUTRAL

OKABE_AND_ITO = ("#e69f00", "#56b4e9", "#009e73", "#f0e442", "#0072b2", "#d55e00", "#cc79a7")
ENOUGH = 0.9 * least_apart(OKABE_AND_ITO)
PALETTES = {
    "groups": (*GROUPS, COLOUR_A, COLOUR_B, NEUTRAL),
    "classes": CLASSES,
    "percentiles": (*BAND_COLOURS, NEUTRAL),
    "lobes": (*LOBE_COLOURS.values(), NEUTRAL),
    **{lobe: [SEGMENT_COLOURS[name] for name, own in SEGMENTS.items() if own.lobe == lobe] for lobe in LOBE_COLOURS},
}


@pytest.mark.parametrize(
    ("sight", "confused"),
    [
        ("protanopia", ("#e04040", "#6a6a40")),
        ("deuteranopia", ("#d62728", "#608a20")),
        ("tritanopia", ("#3090f0", "#10a0a0")),
    ],
)
def test_the_simulation_confuses_what_the_colour_blind_do(sight, confused):
    full, blind = (np.linalg.norm(np.subtract(*seen(confused, own))) for own in ("full", sight))
    assert blind < ENOUGH < full / 1.5


@pytest.mark.parametrize("name", PALETTES)
def test_colours_stay_about_as_far_apart_for_the_colour_blind_as_okabe_and_itos(name):
    assert least_apart(PALETTES[name]) > ENOUGH


def test_the_first_four_groups_lie_twice_as_far_apart_and_all_stand_out_in_both_themes():
    assert least_apart(GROUPS[:4]) > 2 * ENOUGH
    assert least_apart(GROUPS, [DARK.view, LIGHT.view]) > 2.5 * ENOUGH
