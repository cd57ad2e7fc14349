from collections import Counter

import numpy as np
import pytest
from scipy.spatial import KDTree

from treeviewer.engine.synthetic.airway import airway
from treeviewer.engine.synthetic.variants import Variants, draw_variants
from treeviewer.model.errors import TreeviewerError
from treeviewer.model.frame import Frame

LOBES = {
    "RUL": {"RB1", "RB2", "RB3"},
    "RML": {"RB4", "RB5"},
    "RLL": {"RB6", "RB7", "RB8", "RB9", "RB10"},
    "LUL": {"LB1+2", "LB3", "LB4", "LB5"},
    "LLL": {"LB6", "LB8", "LB9", "LB10"},
}
EVERY_VARIANT = ("sub-superior bronchus", "no RB7", "tracheal bronchus")
LEFT, POSTERIOR, SUPERIOR = np.eye(3)


@pytest.fixture(scope="module", params=range(4))
def usual(request):
    return airway(request.param, variants=Variants())


@pytest.fixture(scope="module", params=range(8))
def any_airway(request):
    seed = request.param
    return airway(seed, narrowed=seed % 2 == 1, variants=Variants(others=EVERY_VARIANT) if seed < 2 else None)


def named(tree, label):
    """The first branch with this label."""
    return list(tree.attributes["label"]).index(label)


def children(tree, branch):
    return set(tree.attributes["label"][tree.parents == branch])


def heading(tree, label):
    chord = (tree.ends - tree.starts)[named(tree, label)]
    return chord / np.linalg.norm(chord)


def test_an_airway_is_marked_synthetic_in_patient_millimetres(any_airway):
    assert any_airway.synthetic
    assert any_airway.frame == Frame(unit="mm", unit_assumed=False, patient=True)
    assert 200 <= len(any_airway) <= 300


def test_five_lobes_hold_the_eighteen_segments(usual):
    label, segment, lobe = (usual.attributes[name] for name in ("label", "segment", "lobe"))
    assert {name: set(segment[lobe == name]) - {""} for name in LOBES} == LOBES
    assert set(label[lobe == ""]) == {"Trachea", "RMB", "BronInt", "LMB"}
    below_segmental = label == ""
    assert (segment[below_segmental] == segment[usual.parents[below_segmental]]).all()
    assert (segment[usual.is_tip] != "").all()


def test_each_lung_keeps_to_its_side(any_airway):
    from_carina = any_airway.ends - any_airway.starts[named(any_airway, "LMB")]
    lobe = any_airway.attributes["lobe"]
    assert (from_carina[np.char.startswith(lobe, "L")] @ LEFT > 0).all()
    assert (from_carina[np.char.startswith(lobe, "R")] @ LEFT < 0).all()


def test_the_right_main_bronchus_is_shorter_and_steeper(usual):
    assert usual.lengths[named(usual, "RMB")] < 0.7 * usual.lengths[named(usual, "LMB")]
    assert heading(usual, "RMB") @ SUPERIOR < heading(usual, "LMB") @ SUPERIOR < 0


def test_segmental_bronchi_head_where_their_names_say(usual):
    for direction, labels in [
        (SUPERIOR, ["RB1", "LB1+2"]),
        (POSTERIOR, ["RB2", "RB6", "LB6", "RB10", "LB10"]),
        (-POSTERIOR, ["RB3", "RB5", "LB3", "LB4"]),
        (-SUPERIOR, ["RB7", "RB8", "RB9", "RB10", "LB5", "LB8", "LB9", "LB10"]),
        (-LEFT, ["RB4", "RB9"]),
        (LEFT, ["LB9"]),
    ]:
        assert [label for label in labels if heading(usual, label) @ direction < 0.3] == []


def test_radii_carry_over_forks_and_narrow_towards_the_tips(any_airway):
    first, last = any_airway.radii[any_airway.offsets[:-1]], any_airway.radii[any_airway.offsets[1:] - 1]
    assert first[1:] == pytest.approx(last[any_airway.parents[1:]])
    assert (last <= first + 1e-9).all()
    assert 13 < 2 * first[0] < 22
    assert 0.9 < 2 * np.median(last[any_airway.is_tip]) < 2


def test_no_tip_is_short_enough_to_be_a_spur(any_airway):
    parent_radii = any_airway.branch_means(any_airway.radii)[any_airway.parents]
    assert (any_airway.lengths > 2 * parent_radii)[any_airway.is_tip].all()


def test_tubes_touch_only_around_their_own_forks(any_airway):
    tree = any_airway
    ends = np.flatnonzero(tree.steps > 0)
    balls = np.column_stack([tree.points, tree.radii])
    balls = np.linspace(balls[ends - 1], balls[ends], 6).reshape(-1, 4)
    branches = np.tile(tree.point_branches[ends], 6)
    one, other = KDTree(balls[:, :3]).query_pairs(2 * tree.radii.max(), output_type="ndarray").T
    touching = np.linalg.norm(balls[one, :3] - balls[other, :3], axis=1) < balls[one, 3] + balls[other, 3]
    pairs = set(zip(branches[one[touching]], branches[other[touching]], strict=True))
    # Two branches may merge where they share a fork, or where only one short trunk lies between them.
    forks = [{branch, parent} for branch, parent in enumerate(tree.parents)]
    trunks = [forks[branch] for branch in np.flatnonzero(tree.lengths < 15)]
    strangers = [(a, b) for a, b in pairs if not forks[a] & forks[b]]
    assert [(a, b) for a, b in strangers if not any(forks[a] & t and forks[b] & t for t in trunks)] == []


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [
        ("trifurcation", {"RB1", "RB2", "RB3"}),
        ("B1+2 with B3", {"RB1+2", "RB3"}),
        ("B1 with B2+3", {"RB1", "RB2+3"}),
        ("B1+3 with B2", {"RB1+3", "RB2"}),
    ],
)
def test_upper_lobe_patterns(pattern, expected):
    tree = airway(variants=Variants(pattern))
    assert children(tree, named(tree, "RUL")) == expected


def test_the_other_variants_change_the_forks_that_they_name():
    tree = airway(variants=Variants(others=EVERY_VARIANT))
    assert children(tree, 0) == {"Trachea", "Tracheal bronchus"}
    assert children(tree, named(tree, "RLL")) == {"RB6", "RB8-10"}
    assert children(tree, named(tree, "RB8-10")) == {"RB*", "RB8-10"}
    assert "RB7" not in tree.attributes["segment"]


def test_an_unknown_variant_is_refused_with_the_choices():
    with pytest.raises(TreeviewerError, match=r"'no RB8'.*no RB7"):
        Variants(others=("no RB8",))


def test_variants_come_at_their_published_rates():
    draws = 4000
    counts = Counter(name for v in map(draw_variants, range(draws)) for name in (v.upper_lobe, *v.others))
    patterns = {"trifurcation": 59, "B1+2 with B3": 18, "B1 with B2+3": 9, "B1+3 with B2": 12}
    rates = {name: percent / sum(patterns.values()) for name, percent in patterns.items()}
    rates |= dict(zip(EVERY_VARIANT, (0.16, 0.061, 0.009), strict=True))
    for name, rate in rates.items():
        assert counts[name] / draws == pytest.approx(rate, abs=3 * np.sqrt(rate * (1 - rate) / draws)), name


def test_narrowing_changes_the_left_lower_lobe_alone():
    control, narrowed = airway(3), airway(3, narrowed=True)
    planted = control.attributes["lobe"] == "LLL"
    assert np.array_equal(control.parents, narrowed.parents)
    assert narrowed.ends[~planted] == pytest.approx(control.ends[~planted])
    calibres = narrowed.radii[narrowed.offsets[1:] - 1] / control.radii[control.offsets[1:] - 1]
    assert calibres == pytest.approx(np.where(planted, 0.75, 1))
    assert narrowed.lengths[planted].sum() / control.lengths[planted].sum() == pytest.approx(0.85, abs=0.03)
    assert heading(narrowed, "LB8-10") @ POSTERIOR > heading(control, "LB8-10") @ POSTERIOR + 0.1
