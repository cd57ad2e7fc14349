import json

import numpy as np
import pytest

from treeviewer.formats.files import read, read_all

STEM, LEFT, RIGHT = [[1, 2, 30], [1, 2, 20], [1, 2, 10]], [[1, 2, 10], [7, 2, 2]], [[1, 2, 10], [-2, 2, 6]]


def curve(points, radii=None, **fields):
    measurements = [{"name": "length"}, *([{"name": "Radius", "controlPointValues": radii}] if radii else [])]
    controls = [{"position": point, "positionStatus": "defined"} for point in points]
    plain = {"type": "Curve", "coordinateSystem": "LPS", "coordinateUnits": "mm"}
    return {**plain, "controlPoints": controls, "measurements": measurements, **fields}


@pytest.fixture
def markups(saved):
    return lambda name, *entries: saved(json.dumps({"markups": entries}, indent=1), f"{name}.mrk.json")


def test_curves_in_any_space_and_unit_end_in_lps_millimetres(markups):
    tree = read(
        markups(
            "a",
            curve(STEM, [3, 3, 2], name="Trachea"),
            curve([[-1, -2, 10], [-7, -2, 2]], [1, 1], coordinateSystem="RAS", name="LMB"),
            curve((np.array(RIGHT) * 1000).tolist(), [500, 500], coordinateUnits=["um", "UCUM", "micrometer"]),
        )
    )
    assert tree.ends.tolist() == [STEM[-1], LEFT[-1], RIGHT[-1]]
    assert tree.radii.tolist() == [3, 3, 2, 1, 1, 0.5, 0.5]
    assert tree.attributes["name"].tolist() == ["Trachea", "LMB", ""]
    assert tree.frame.patient and not tree.frame.patient_assumed and not tree.frame.unit_assumed


def test_only_a_missing_space_is_assumed_and_can_be_named(markups):
    bare = markups("bare", {"type": "Curve", "controlPoints": [{"position": point} for point in STEM]})
    assert read(bare).frame.patient_assumed and read(bare).frame.unit_assumed
    named = read(bare, space="ras")
    assert (named.root.tolist(), named.frame.patient_assumed) == ([-1, -2, 30], False)
    assert read(markups("full", curve(STEM)), space="RAS").root.tolist() == STEM[0]


def test_undefined_points_go_with_their_radii(markups):
    entry = curve([STEM[0], [0, 0, 0], STEM[2]], [3, 9, 2])
    entry["controlPoints"][1]["positionStatus"] = "undefined"
    tree = read(markups("a", entry))
    assert (tree.lengths.tolist(), tree.radii.tolist()) == ([20], [3, 2])
    assert "1 control point" in tree.repairs[0]


def test_stale_radii_are_left_out_openly(markups):
    tree = read(markups("a", curve(STEM, [3, 2])))
    assert tree.radii is None and "radii of 1 curve" in tree.repairs[0]


def test_a_folder_is_one_tree_despite_landmarks_and_rulers(markups, tmp_path, opened, cause):
    files = [markups(name, curve(points)) for name, points in (("OC", STEM), ("left", LEFT), ("OC_1", RIGHT))]
    landmarks = markups("F", curve(STEM, type="Fiducial"))
    markups("L", curve([[50, 0, 0], [60, 0, 0]], type="Line"))
    tree = read(tmp_path)
    assert (tree.name, sorted(tree.attributes["name"])) == (tmp_path.name, ["", "", "left"])
    assert tree.repairs[0] == "Left out 'F' (loose landmarks) and 'L' (a ruler)."
    assert opened(*files[:2])[tmp_path.name].lengths.sum() == 30
    assert (read(files[1]).name, len(read(files[1]))) == ("left", 1)
    assert "loose landmarks" in cause(landmarks)


def test_a_folder_of_whole_trees_is_a_cohort(markups, tmp_path, opened):
    for name in "ab":
        markups(name, curve(STEM), curve(LEFT), curve(RIGHT))
    assert {name: len(tree) for name, tree in opened(tmp_path).items()} == {"a": 3, "b": 3}


def test_a_second_run_is_a_second_tree_and_renamed_curves_stay_in_theirs(markups, tmp_path):
    for name, points in (("net (0)", STEM), ("net (1)", LEFT), ("RMB (2)", RIGHT)):
        markups(name, curve(points, [2] * len(points)))
    markups("axis (0)", curve([[1.2, 2, 29], [1.2, 2, 11]], [2, 2]))
    chief, other = read_all(tmp_path)
    assert (len(chief), chief.lengths.sum(), other.name) == (3, 35, f"{tmp_path.name} axis")
    assert "Left out axis." in read(tmp_path).repairs


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('{"markups": [\n{"type"', "line 2"),
        ("[" * 100_000, "not JSON"),
        ('{"markups": []}', "no markups"),
        ("[1]", "list of markups"),
        (json.dumps({"markups": [curve([[1, 2], [3, 4], [5, 6]])]}), "three numbers"),
        (json.dumps({"markups": [curve([[1, 2, None], STEM[0]])]}), "finite"),
        (json.dumps({"markups": [curve(STEM, coordinateUnits="ell")]}), "'ell'"),
        (json.dumps({"markups": [curve(STEM, coordinateSystem="IJK")]}), "'IJK'"),
        (json.dumps({"markups": [curve(STEM, type="ClosedCurve")]}), "closed curve"),
    ],
    ids=range(9),
)
def test_faults_are_named(saved, cause, text, words):
    assert words in cause(saved(text, "a.mrk.json"))


def test_the_real_network_and_its_stray_centreline(data):
    network, centreline = read_all(data / "airway/slicer/curves")
    assert (network.name, len(network), network.is_tip.sum(), dict(network.attributes)) == ("curves", 47, 24, {})
    assert network.root[2] == network.points[:, 2].max()
    assert (centreline.name, len(centreline.points)) == ("curves Centerline curve_1", 118)
    assert centreline.root[2] == centreline.points[:, 2].max()
