"""Movies are decoded again and measured."""

from dataclasses import replace

import av
import numpy as np
import pytest
from PIL import Image, ImageSequence

import treeviewer
from treeviewer.model.errors import TreeviewerError
from treeviewer.model.progress import unwatched
from treeviewer.render import movie_frames
from treeviewer.render.exhibit import Exhibit, Scale
from treeviewer.render.marks import Text
from treeviewer.render.movie import morph_still, turntable_still
from treeviewer.render.movie_options import Timing
from treeviewer.render.movie_writing import Reel, write_movie
from treeviewer.render.typesetting import Style, width_of


def forked(reach, name):
    """It is deeper than it is wide, so that a turntable framed from the front would cut it off."""
    vectors = [(0, 0, -9), (reach, 30, -4), (-6, 0, -8)]
    return replace(treeviewer.Tree.from_vectors([-1, 0, 0], vectors, radii=[1] * 6), name=name, synthetic=True)


@pytest.fixture(scope="module")
def path():
    return treeviewer.geodesic(forked(4, "a"), forked(12, "b"))


@pytest.fixture
def written(monkeypatch):
    """The texts of each frame."""
    frames, draw = [], movie_frames.draw_marks

    def noting(picture, marks, *how):
        frames.append([mark for mark in marks if isinstance(mark, Text)])
        draw(picture, marks, *how)

    monkeypatch.setattr(movie_frames, "draw_marks", noting)
    return frames


def gif_frames(file):
    with Image.open(file) as movie:
        frames = [(np.asarray(own.convert("RGB"), int), own.info["duration"]) for own in ImageSequence.Iterator(movie)]
    return np.array([pixels for pixels, _ in frames]), [delay for _, delay in frames]


def coloured(pixels):
    return np.ptp(pixels, axis=-1) > 60


def test_an_mp4_is_of_the_kind_that_slides_and_browsers_play(tmp_path):
    reel = Reel(lambda moment: Image.new("RGB", (64, 64), "red"), [0, 0, 1, 0], "#ffffff", "synthetic")
    write_movie(reel, Timing((64, 64), 4, 8, False), file := tmp_path / "m.mp4", False, unwatched)
    with av.open(file) as movie:
        frames, codec = list(movie.decode(video=0)), movie.streams.video[0].codec_context
        assert (codec.name, codec.pix_fmt, codec.colorspace, codec.color_range) == ("h264", "yuv420p", 1, 1)
        assert (len(frames), movie.duration) == (4, 500_000) and "synthetic" in movie.metadata["comment"]
        # Red in the limited range of ITU-R BT.709.
        assert [bytes(plane)[0] for plane in frames[0].planes] == pytest.approx([63, 102, 240], abs=2)
    assert file.read_bytes().index(b"moov") < file.read_bytes().index(b"mdat")


def test_a_gif_of_a_morph_goes_there_and_back_in_one_palette(path, tmp_path, written):
    treeviewer.write_morph(path, tmp_path / "m.gif", size=(160, 120), fps=30, seconds=0.4, dark=True)
    frames, delays = gif_frames(tmp_path / "m.gif")
    assert len(written) == 12 and len(frames) == 22 and (frames[1:11] == frames[:11:-1]).all()
    assert sum(delays) == pytest.approx(1000 + 22 * 1000 / 30, abs=10)
    assert len(np.unique(frames.reshape(-1, 3), axis=0)) <= 255 and (frames[:, 0, 0] == (0x12, 0x16, 0x1C)).all()
    for texts in written:
        said = " ".join(own.text for own in texts).lower()
        assert "synthetic" in said and "interpolated" in said and "not a time course" in said


def test_a_turntable_loops_and_keeps_the_tree_in_view(tmp_path):
    tree = forked(4, "a")
    treeviewer.write_turntable(
        tree, tmp_path / "t.gif", size=(96, 160), fps=10, seconds=0.8, view="anterior", colour="tree"
    )
    shapes = coloured(gif_frames(tmp_path / "t.gif")[0])[:, 40:]
    assert len(shapes) == 8 and not shapes[:, :, [0, -1]].any()
    # Half a turn shows the mirror image, for each frame; so the last is one step short of the first.
    for front, back in zip(shapes[:4], shapes[4:], strict=True):
        assert (front & back[:, ::-1]).sum() > 0.7 * (front | back[:, ::-1]).sum()
    assert shapes[2].any(axis=0).sum() > 2 * shapes[0].any(axis=0).sum()


def test_a_traced_tree_turns_inside_its_mask():
    voxels = np.zeros((40, 15, 15), bool)
    voxels[2:38, 3:12, 3:12] = True
    tree = treeviewer.trace(voxels)
    bare, within = (np.asarray(turntable_still(tree, source=own, size=(160, 160)), int) for own in (False, True))
    glass = [((own.max(axis=2) < 245) & ~coloured(own))[30:130, 60:100].sum() for own in (bare, within)]
    assert glass[1] > 2 * glass[0]


def test_a_mode_swings_along_its_scale(path, tmp_path, written):
    exhibit = Exhibit(path, "Mode 1", scale=Scale("score", -2, 2, "SD"))
    treeviewer.write_morph(exhibit, tmp_path / "m.mp4", size=(320, 240), fps=6, seconds=1)
    readings = [own.text.split(",")[0] for texts in written for own in texts if own.text.startswith("score")]
    assert readings == [f"score = {value} SD" for value in ("−2.0", "−1.0", "+1.0", "+2.0")]
    with av.open(tmp_path / "m.mp4") as movie:
        frames = [frame.to_ndarray(format="gray").astype(int) for frame in movie.decode(video=0)]
    assert len(frames) == 6 and np.abs(frames[1] - frames[5]).mean() < 0.5 * np.abs(frames[1] - frames[4]).mean()


def test_a_frame_is_the_same_picture_at_any_size(path):
    small, large = morph_still(path, size=(480, 270)), morph_still(path, size=(1440, 810))
    ink = [255 - np.asarray(own.convert("L").reduce(step), float) for own, step in ((small, 3), (large, 9))]
    assert np.corrcoef(ink[0].ravel(), ink[1].ravel())[0, 1] > 0.95


@pytest.mark.parametrize("size", [(480, 200), (200, 480)])
def test_drawing_only_the_box_round_the_trees_cuts_nothing_off(size, path, monkeypatch):
    cropped = np.asarray(morph_still(path, size=size), int)
    monkeypatch.setattr(movie_frames.Frames, "_inked", lambda frames, *_: ((0, 0), frames._drawn))
    whole = np.asarray(morph_still(path, size=size), int)
    assert coloured(whole).sum() > 500
    assert (np.abs(cropped - whole).max(axis=-1) > 8).sum() < 5


@pytest.mark.parametrize("name", ["W" * 300, "肺" * 40, "$x^2$ <b> =1+1 " * 9])
def test_long_names_neither_leave_the_frame_nor_overlap(name, written):
    a, b = forked(4, name), forked(12, name)
    morph_still(treeviewer.geodesic(a, b), size=(120, 120))
    turntable_still(Exhibit(a, name), size=(120, 120))
    turntable_still([a, b], size=(120, 120))
    for texts in written:
        widths = [width_of(own.text, Style(own.size)) for own in texts]
        spans = [(own.x - own.anchor * width, width, own.y) for own, width in zip(texts, widths, strict=True)]
        assert any("…" in own.text for own in texts) and any("synthetic" in own.text for own in texts)
        for place, (left, width, y) in enumerate(spans):
            assert 0 <= left <= 480 - width
            assert all(abs(y - top) > 9 or left > x + own or x > left + width for x, own, top in spans[:place])


@pytest.mark.parametrize(
    ("name", "options", "cause"),
    [
        ("m.mp4", {"size": (4096, 4096)}, "at most the pixels"),
        ("m.mp4", {"size": (10, 640)}, "from 64 to"),
        ("m.mp4", {"seconds": float("nan")}, "lasts from"),
        ("m.mp4", {"fps": 2.5}, "whole frames"),
        ("m.mp4", {"seconds": 1, "frames": 9}, "not both"),
        ("m.mp4", {"view": "above"}, "no view"),
        ("m.gif", {"fps": 60}, "at most 50"),
        ("m.gif", {"seconds": 500}, "too much for a GIF"),
        ("m.pdf", {"fps": 10}, "strip has no fps"),
        ("taken.mp4", {}, "overwrite=True"),
    ],
)
def test_what_cannot_be_filmed_is_refused_in_a_sentence(name, options, cause, path, tmp_path):
    (tmp_path / "taken.mp4").touch()
    with pytest.raises(TreeviewerError, match=cause):
        treeviewer.write_morph(path, tmp_path / name, **options)
    assert [file.name for file in tmp_path.iterdir()] == ["taken.mp4"]


def test_the_turntable_command(folder, tmp_path, monkeypatch, capfd, written):
    from treeviewer.cli.commands import run

    monkeypatch.chdir(tmp_path)
    (tmp_path / "solid").mkdir()
    for reach in (4, 8, 12):
        treeviewer.write(forked(reach, "a"), f"solid/{reach}.vtp")
    for shown, said in ("solid/4.vtp", "4"), ("solid --pair 4 12", "12"), ("solid --result mean", "Prevalence (%)"):
        assert run(f"turntable {shown} -o t.gif --size 64x64 --seconds 0.1 --overwrite".split()) == 0
        assert said in [own.text for own in written[-1]] and len(gif_frames("t.gif")[0]) == 2
    assert run(["turntable", str(folder / "one.swc"), "-o", "flat.gif"]) == 1
    assert "one is flat" in capfd.readouterr().err
