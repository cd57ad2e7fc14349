import pytest
from scipy.stats import binomtest

from treeviewer.engine.statistics.inference.shares import share_interval


@pytest.mark.parametrize("total", [1, 2, 7, 60])
def test_the_interval_of_a_share_is_wilsons(total):
    for count in range(total + 1):
        expected = tuple(binomtest(count, total).proportion_ci(method="wilson"))
        assert share_interval(count, total) == pytest.approx(expected, rel=1e-12, abs=0)
