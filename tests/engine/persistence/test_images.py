import numpy as np
import pytest
from scipy.integrate import dblquad

from treeviewer import TreeviewerError, grid_for, persistence_image
from treeviewer.engine.persistence.images_testing import pixel_slopes, pixel_tests
from treeviewer.engine.statistics.inference.designing import design
from treeviewer.model.diagram import Diagram

BARS = Diagram(np.array([9.0, 6, 2]), np.array([0.0, 4, 3]))


def test_pixels_are_integrals():
    grid = grid_for([BARS], pixels=4, sigma=1.2)

    def surface(y, x):
        bumps = (abs(p) * np.exp(-((x - b) ** 2 + (y - p) ** 2) / 2.88) for b, p in ((9, 9), (6, 2), (2, -1)))
        return sum(bumps) / (2.88 * np.pi)

    x, y = grid.births, grid.persistences
    expected = [[dblquad(surface, *x[at : at + 2], *y[row : row + 2])[0] for at in range(4)] for row in range(4)]
    assert persistence_image(BARS, grid) == pytest.approx(np.array(expected), abs=1e-7)


def test_the_image_holds_the_total_persistence_whichever_way_bars_run():
    rising = Diagram(BARS.deaths, BARS.births)
    assert grid_for([BARS]).descending and not grid_for([rising]).descending
    assert persistence_image(BARS).sum() == pytest.approx(12, rel=0.003) == persistence_image(rising).sum()


def test_odd_diagrams():
    empty, one = Diagram(np.empty(0), np.empty(0)), Diagram(np.array([2.0]), np.array([1.0]))
    assert not persistence_image(empty, grid_for([empty, one])).any()
    assert persistence_image(one).sum() == pytest.approx(1, rel=0.01)
    for diagrams, options in (
        ([empty], {}),
        ([one], {"pixels": 10**6}),
        ([one], {"sigma": 0}),
        ([one], {"sigma": np.nan}),
    ):
        with pytest.raises(TreeviewerError):
            grid_for(diagrams, **options)


def test_only_the_pixel_that_differs_is_marked():
    rng = np.random.default_rng(0)
    images, groups, covariate = rng.normal(10, 1, (30, 6, 6)), np.repeat(["a", "b"], 15), rng.normal(size=30)
    images[15:, 2, 3] += 3
    images[:, 0, 0] = 1e-3 * (groups == "b")
    made = design(groups, covariates={"size": covariate})
    p = pixel_tests(images, made, permutations=499)
    assert np.argwhere(p <= 0.05).tolist() == [[2, 3]] and np.isnan(p[0, 0])
    fit = np.linalg.lstsq(np.column_stack([groups == "b", covariate, np.ones(30)]), images.reshape(30, -1))[0]
    assert pixel_slopes(images, made).ravel() == pytest.approx(fit[0])
