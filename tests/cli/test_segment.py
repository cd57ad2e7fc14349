import csv
import json

import numpy as np
import pytest
from PIL import Image

import treeviewer
from tests.tracing.grey.vessels import dice, phantom
from treeviewer.model.errors import ClusterError


@pytest.fixture(autouse=True)
def truth(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    truth = phantom(2, noise=0.08, faint=0.3, light=0)
    Image.fromarray(truth.image).save("in.tif")
    return truth


def test_it_writes_everything(command, truth, tmp_path):
    targets = ["-o", "t.swc", "--mask", "m.png", "--diagram", "d.csv", "--figure", "f.svg", "--overlay", "o.png"]
    status, out, _ = command("segment", "in.tif", "--filter", "none", "--level", 0.5, "--json", *targets)
    record = json.loads(out)
    assert status == 0 and record["settings"]["level"] == 0.5 and record["trees"][0]["tips"] == 4
    assert len(treeviewer.read("t.swc")) == 7 and dice(np.asarray(Image.open("m.png")), truth.mask) > 0.9
    first = next(csv.DictReader((tmp_path / "d.csv").read_text().splitlines()))
    row, column = 199 - int(float(first["birth y (px)"])), int(float(first["birth x (px)"]))
    assert float(first["birth"]) == truth.image.max() == truth.image[row, column]
    overlay = np.asarray(Image.open("o.png")).astype(int)
    drawn = np.argwhere(overlay[..., 0] - overlay[..., 1] > 150) * 200 // len(overlay)
    assert truth.mask[*drawn.T].mean() > 0.95 and "<svg" in (tmp_path / "f.svg").read_text()


@pytest.mark.parametrize(
    ("option", "target", "words"),
    [("--mask", "m.jpg", "must end in"), ("--overlay", "o.pdf", ".png"), ("-o", "t.xyz", "not saved as")],
)
def test_a_wrong_target_is_one_line(command, option, target, words):
    status, _, errors = command("segment", "in.tif", option, target)
    assert status == 1 and words in errors and errors.count("\n") == 1


def test_noise_gives_a_diagram_and_no_tree(command, tmp_path):
    Image.fromarray(np.random.default_rng(0).integers(0, 255, (90, 90), np.uint8)).save("noise.png")
    status, _, errors = command("segment", "noise.png", "-o", "t.swc", "--diagram", "d.csv")
    assert status == 1 and "noise.png: the image gives no tree" in errors
    assert (tmp_path / "d.csv").exists() and not (tmp_path / "t.swc").exists()


def test_a_failing_cluster_is_not_blamed_on_the_image(command, monkeypatch):
    def lost(*_):
        raise ClusterError("The connection has ended.")

    monkeypatch.setattr("treeviewer.tracing.masks.trace.traced_once", lost)
    status, _, errors = command("segment", "in.tif", "--filter", "none", "--level", 0.5, "-o", "t.swc")
    assert (status, errors.splitlines()[-1]) == (1, "The connection has ended.")
