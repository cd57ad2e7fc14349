import numpy as np
import pytest

from treeviewer.formats.files import read

AORTA = [(1, 0, z) for z in range(20, -1, -1)]
RENAL = [(1.2 + x, 0, 10) for x in range(7)]
OLD = '<?xml version="1.0" encoding="UTF-8" ?>\n<format version="1.0" />\n'
NEW = '<?xml version="1.0" encoding="UTF-8"?>\n'


def at(tag, point):
    return '<{} x="{}" y="{}" z="{}"/>'.format(tag, *point)


def path(points, number=1, opening=NEW, sampled=True):
    controls = at("point", points[0]) + at("point", points[-1])
    samples = "".join(f"<path_point>{at('pos', point)}{at('tangent', (0, 0, 1))}</path_point>\n" for point in points)
    return (
        f'{opening}<path id="{number}"><timestep id="0"><path_element><control_points>{controls}</control_points>'
        f"<path_points>{samples * sampled}</path_points></path_element></timestep></path>"
    )


def contours(name, number, *rectangles):
    """Each has the area of the circle with the given radius, and is tilted."""
    text = ""
    for centre, radius in rectangles:
        wide, high = np.array([np.pi * radius, 0, 0]) / 2, np.array([0, 0.6, 0.8]) * radius / 2
        corners = "".join(at("point", centre + a * wide + b * high) for a, b in ((1, 1), (1, -1), (-1, -1), (-1, 1)))
        text += f"<contour><path_point>{at('pos', centre)}</path_point><contour_points>{corners}</contour_points>"
        text += "</contour>"
    return f'{OLD}<contourgroup path_name="{name}" path_id="{number}"><timestep>{text}</timestep></contourgroup>'


@pytest.fixture
def project(tmp_path, saved):
    for folder in ("Paths", "Segmentations"):
        (tmp_path / folder).mkdir()
    saved(path(AORTA, 1, OLD), "Paths/aorta.pth")
    saved(path(RENAL, 2), "Paths/renal.pth")
    saved(contours("aorta", 1, (AORTA[15], 1), (AORTA[5], 2)), "Segmentations/aorta.ctgr")
    saved(contours("aorta", 1, *[(point, 9) for point in AORTA[:3]]), "Segmentations/trial.ctgr")
    saved(contours("since renamed", 2, (RENAL[3], 0.3)), "Segmentations/side.ctgr")
    return tmp_path


def test_a_path_has_the_radii_of_its_own_contours(project):
    tree = read(project / "Paths/aorta.pth")
    assert (tree.name, tree.frame.unit_assumed) == ("aorta", True)
    assert tree.radii == pytest.approx([2] * 5 + np.linspace(2, 1, 11).tolist() + [1] * 5)
    assert "aorta.ctgr" in tree.repairs[0] and "cm" in tree.repairs[1]


def test_a_paths_folder_is_one_tree_named_after_the_project(project):
    tree = read(project / "Paths")
    assert (tree.name, tree.root.tolist()) == (project.name, [1, 0, 20])
    assert tree.attributes["name"].tolist() == ["aorta", "aorta", "renal"]
    assert tree.radii[-1] == pytest.approx(0.3)


def test_damaged_contours_do_not_stop_a_path(project, saved):
    saved("<contourgroup", "Segmentations/side.ctgr")
    tree = read(project / "Paths/renal.pth")
    assert tree.radii is None and "side.ctgr" in tree.repairs[0]


def test_control_points_stand_in_for_a_missing_curve(saved):
    tree = read(saved(path(AORTA, sampled=False), "a.pth"))
    assert len(tree.points) == 2 and "straight" in tree.repairs[0]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (path(AORTA)[:900], "breaks off"),
        ("import site", "not a SimVascular"),
        ("<path/>", "no path of two points"),
        (path([(0, "1,5", 0), (1, 1, 1)]), "'1,5'"),
        ('<!DOCTYPE path [<!ENTITY a "1">]>' + path(AORTA, "&a;", ""), "malformed"),
    ],
    ids=range(5),
)
def test_faults_are_named(saved, cause, text, words):
    assert words in cause(saved(text, "a.pth"))
