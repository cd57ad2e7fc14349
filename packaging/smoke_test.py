"""Uses an installed `treeviewer` from outside, as a person would, and fails if anything is amiss."""

import argparse
import re
import shutil
import subprocess
import tempfile
from pathlib import Path
from xml.etree import ElementTree

import av
import numpy as np
from PIL import Image
from smoke_samples import write_samples
from smoke_user import User, check, differ, is_coloured


def the_window_plays_the_demo_and_exports_it(user: User) -> None:
    with user.window() as window:
        window.until(lambda: is_coloured(window.middle()) and window.changes() >= 5, "the demo to play")
        window.photograph(user.folder / "demo.png")
        window.press("space")
        window.until(lambda: window.changes() == 0, "the demo to pause")
        window.press("ctrl+m")
        window.focus("^Export$")
        window.until(lambda: window.changes(4) == 0, "the preview")
        window.press("Return")
        window.focus("^Save the movie$")
        window.type(str(user.home / "demo.mp4"))
        window.press("Return")
        window.until((user.home / "demo.mp4").exists, "the movie")
        window.until(lambda: not is_coloured(window.job_bar()), "the saving to end")  # or quitting would ask
    _check_movie(user.home / "demo.mp4")


def a_lesson_shows_and_goes_on(user: User) -> None:
    with user.window("learn", "geodesic") as window:
        window.until(lambda: is_coloured(window.middle()), "the lesson's trees")
        window.photograph(user.folder / "lesson.png")
        check(window.titled("^From one tree"), "Another lesson opened.")
        window.until(lambda: window.titled("^A mean that sticks") or window.press("Next"), "the second lesson")
    user.run("learn", "sticky-mean", "--step", "3", "--figure", "lesson.png")
    _check_picture(user.home / "lesson.png")


def the_window_plots_a_result(user: User) -> None:
    with user.window("my trees") as window:
        window.until(lambda: is_coloured(window.middle()), "the trees")
        check(not is_coloured(window.side(), 0.2), "The side panel is coloured before it has a plot.")
        window.press("space", "alt+2")
        window.until(lambda: is_coloured(window.side(), 0.2), "the matrix of distances")
        window.photograph(user.folder / "distances.png")


def a_command_exports_a_movie(user: User) -> None:
    user.run("morph", "my trees/a.vtp", "my trees/b.vtp", "-o", "morph.mp4", "--frames", "8", "--size", "480x360")
    _check_movie(user.home / "morph.mp4")


def compiled_kernels_are_kept_and_used_again(user: User) -> None:
    user.run("distances", "my trees")
    before = _dates(user.home, "*.nb[ic]")
    check(before and all(".cache/treeviewer" in str(path) for path in before), "No kernels are in the cache.")
    (user.home / ".cache/treeviewer/results.sqlite").unlink()  # or no kernel would be needed
    user.run("distances", "my trees")
    check(_dates(user.home, "*.nb[ic]") == before, "Kernels were compiled again.")
    for package in ("engine", "engine.spaces.elastic"):
        check(list(user.home.glob(f".cache/treeviewer/{package}-*/complete")), f"Compiling {package} failed.")


def a_saved_figure_is_drawn_in_each_format(user: User) -> None:
    user.run("figure", "my trees", "--kind", "strip", "--keep", "Strip", "--save-study", "my.treeviewer")
    for ending in ("pdf", "svg", "png", "tif"):
        user.run("figure", "my.treeviewer", "-o", f"strip.{ending}")
    check("interpolated" in _pdf_text(user.home / "strip.pdf").lower(), "The PDF lacks its text.")
    svg_text = "".join(ElementTree.parse(user.home / "strip.svg").getroot().itertext())
    check("interpolated" in svg_text.lower(), "The SVG lacks its text.")
    for name in ("strip.png", "strip.tif"):
        _check_picture(user.home / name)


def a_mask_becomes_a_report(user: User) -> None:
    user.run("report", "airway.nii.gz", "-o", "report.pdf")
    words = set(_pdf_text(user.home / "report.pdf").split())
    check({"RB1", "LB10"} <= words, "The report names no bronchi.")


def the_window_opens_a_file(user: User) -> None:
    with user.window("airway.nii.gz") as window:
        window.until(lambda: is_coloured(window.middle()), "the mask's tree")
        window.photograph(user.folder / "mask.png")


CHECKS = [
    the_window_plays_the_demo_and_exports_it,
    a_lesson_shows_and_goes_on,
    the_window_plots_a_result,
    a_command_exports_a_movie,
    compiled_kernels_are_kept_and_used_again,
    a_saved_figure_is_drawn_in_each_format,
    a_mask_becomes_a_report,
    the_window_opens_a_file,
]


def _check_movie(path: Path) -> None:
    with av.open(path) as movie:
        check(movie.streams.video[0].codec_context.name == "h264", f"{path.name} is not H.264.")
        frames = [frame.to_ndarray(format="rgb24", width=480, height=360) for frame in movie.decode(video=0)]
    first, middle, last = frames[0], frames[len(frames) // 2], frames[-1]
    check(all(map(is_coloured, frames)), f"{path.name} has a frame without a tree.")
    check(differ(first, middle) and differ(middle, last), f"Nothing moves in {path.name}.")


def _check_picture(path: Path) -> None:
    with Image.open(path) as picture:
        check(is_coloured(np.asarray(picture.convert("RGB"))), f"{path.name} shows no tree.")


def _pdf_text(path: Path) -> str:
    return subprocess.run(["pdftotext", path, "-"], check=True, capture_output=True, text=True).stdout


def _dates(folder: Path, pattern: str = "*") -> dict[Path, int]:
    return {path: path.lstat().st_mtime_ns for path in folder.rglob(pattern)}


def _check_self_contained(user: User, app: Path) -> None:
    """From every file that any of its processes opened or ran."""
    named = re.findall(r'(?:openat\(\w+, |execve\()"([^"]+)"', user.trace.read_text())
    used = {(user.home / name).resolve() for name in set(named)}
    # A file dialog peeks into the files of each folder on the way to a typed path, and looks up their kinds.
    used = {path for path in used if path.parent not in user.home.resolve().parents and "/mime/" not in str(path)}
    pythons = {path for path in used if re.search(r"python|site-packages|\.pyc?$", str(path))}
    check(any(path.name.startswith("libpython") for path in pythons), "The trace missed the app's own Python.")
    foreign = sorted(str(path) for path in pythons if not path.is_relative_to(app))
    check(not foreign, f"{len(foreign):,} files of another Python were used, such as {foreign[:5]}.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path)
    parser.add_argument("--frozen", action="store_true", help="also check that it needs no Python, and stays unchanged")
    parser.add_argument("--keep", action="store_true", help="keep the screenshots and results even if all is well")
    options = parser.parse_args()
    user = User(options.program.absolute(), Path(tempfile.mkdtemp(prefix="treeviewer smoke ")), options.frozen)
    app = options.program.resolve().parent
    installed = _dates(app)
    print(f"Trying {user.program} in {user.folder}", flush=True)
    write_samples(user.home)
    for one in CHECKS:
        one(user)
        print(f"ok: {one.__name__.replace('_', ' ')}", flush=True)
    if options.frozen:
        _check_self_contained(user, app)
        check(_dates(app) == installed, "It wrote into its own folder.")
        print("ok: it used no other Python, and wrote nothing into its own folder")
    if not options.keep:
        shutil.rmtree(user.folder)


if __name__ == "__main__":
    main()
