import treeviewer
from tests.journeys.test_pseudonyms import all_text
from tests.large_cohorts import CHECKED, COUNT, LANDMARKS, large_cohort


def test_a_large_cohort_is_mapped_from_landmarks_until_all_pairs_are_asked_for(start, tmp_path, monkeypatch):
    (folder := tmp_path / "trial").mkdir()
    for tree in large_cohort(monkeypatch)[0]:
        treeviewer.write(tree, folder / f"{tree.name}.vtp")
    user = start(folder)
    panel = user.open_tab("Map")
    assert f"{LANDMARKS} landmark trees" in str(all_text(user.window)) and len(panel.result.map.points) == COUNT
    panel = user.open_tab("Distances")
    assert len(panel.result.keys) == CHECKED
    user.push("Options", panel)
    user.push("Measure all 1,128 pairs", panel)
    assert len(panel.result.keys) == COUNT
