import pickle
import re
import tracemalloc
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image as Picture

import treeviewer
from tests.render.sheet_checks import faults_of, fonts_are_truetype, inked_words
from treeviewer.model.errors import FileError, TreeviewerError
from treeviewer.model.progress import Cancelled
from treeviewer.render import fonts
from treeviewer.render.plots.description import Axis, Bars, Image, Line, Plot, Points, Rule, Segments, Texts
from treeviewer.render.plots.palettes import class_colours, ramp_legend
from treeviewer.render.sheets.description import Sheet, View
from treeviewer.render.sheets.panels import foot_note
from treeviewer.render.sheets.saving import preview, save_figure
from treeviewer.render.sheets.sizes import check_paper
from treeviewer.render.theme import DARK, RAMP, rgb
from treeviewer.study.figures import Paper

ODD = r"""$\notmath{$ <b>& "Ω" 'Жук'"""
DOTS = Plot([Points([0, 1], [0, 1])], Axis("Across"), Axis("Up"))
HALVES = Plot(
    [Image(np.array([[0, 0], [1, 1]]), lambda *_: "")], y=Axis(reversed=True), legend=ramp_legend("mm", [0, 1])
)


def every_vector_mark(**options):
    colours, legend = class_colours(ODD, ["_hidden", None, "$a$"])
    marks = [
        Points([0, 1, np.nan], [0, 1, 2], colours),
        Line([0, np.nan, 2], [0, 1, 2]),
        Segments([0], [0], [1], [2]),
        Bars([0.5, 0.6], [1, np.nan]),
        Rule(x=np.float64(1.5), label="observed"),
    ]
    return Plot(marks, Axis("Length (mm)"), Axis(ticks=[(0, "low"), (2, "high")]), legend=legend, **options)


def long_names(count):
    return [f"Department_of_Respiratory_Medicine_{number:03}_baseline_inspiration" for number in range(count)]


def grouped(count):
    colours, legend = class_colours("Diagnosis at the first visit", names := long_names(count))
    x, y = Axis("Group", list(enumerate(names))), Axis("Calibre against the mean of all the subjects in the study (%)")
    return Plot([Points(range(count), np.arange(count) * 1e5, colours)], x, y, title="Calibre " * 12, legend=legend)


def ranked(count):
    return Plot([Bars(range(count), range(count), horizontal=True)], y=Axis(ticks=list(enumerate(long_names(count)))))


def words_in(svg):
    return {element.text for element in ElementTree.parse(svg).iter() if element.tag.endswith("text")}


def written(figure, **paper):
    return [text for text, _, _ in inked_words(figure, **paper)[1]]


def test_svg_is_vectors_of_the_size_asked_for_and_its_words_are_as_typed(tmp_path):
    save_figure(every_vector_mark(), svg := tmp_path / "plot.svg", width=127, height=101.6)
    assert {ODD, "_hidden", "$a$", "no value", "Length (mm)", "observed", "high"} <= words_in(svg)
    assert "<image" not in svg.read_text() and "ynthetic" not in svg.read_text()
    root = ElementTree.parse(svg).getroot()
    assert (root.get("width"), root.get("height")) == ("360pt", "288pt")


def test_pdf_is_vectors_of_the_size_asked_for_in_whole_fonts(tmp_path):
    save_figure(every_vector_mark(), tmp_path / "plot.PDF", width=127, height=101.6)
    content = (tmp_path / "plot.PDF").read_bytes()
    assert b"/Subtype /Image" not in content and b"/Type3" not in content and b"/FontFile2" in content
    assert np.allclose([*map(float, re.search(rb"/MediaBox \[(.*?)\]", content)[1].split())], [0, 0, 360, 288])


@pytest.mark.parametrize("ending", ["png", "tif", "tiff"])
def test_a_picture_has_its_pixels_and_resolution_and_is_never_traced(tmp_path, ending):
    save_figure(HALVES, path := tmp_path / f"heat.{ending}", width=89, height=70, dpi=72)
    with Picture.open(path) as picture:
        assert (picture.size, picture.mode) == ((252, 198), "RGB") and np.allclose(picture.info["dpi"], 72, atol=0.02)
        assert picture.info.get("compression", "tiff_lzw") == "tiff_lzw"
        shown = [picture.getpixel((126, y)) for y in (50, 150)]
    assert np.allclose(shown, [rgb(RAMP[0]), rgb(RAMP[-1])], atol=2)
    with pytest.raises(TreeviewerError, match="a figure that Treeviewer drew"):
        treeviewer.read(path)


@pytest.mark.parametrize("ending", ["png", "tif"])
def test_the_ground_is_dark_or_left_out(tmp_path, ending):
    save_figure(DOTS, tmp_path / f"dark.{ending}", dpi=40, dark=True)
    save_figure(DOTS, tmp_path / f"clear.{ending}", dpi=40, transparent=True)
    with Picture.open(tmp_path / f"dark.{ending}") as dark, Picture.open(tmp_path / f"clear.{ending}") as clear:
        assert dark.getpixel((70, 50)) == rgb(DARK.view) and np.max(dark) > 150
        assert clear.getpixel((70, 50))[3] == 0 and clear.getextrema()[3] == (0, 255)


@pytest.mark.parametrize("ending", ["pdf", "svg", "tif"])
def test_the_same_figure_is_the_same_file(tmp_path, monkeypatch, ending):
    figure = [every_vector_mark(), HALVES]
    for name, clock, own in (("a", "1000000000", figure), ("b", "2000000000", pickle.loads(pickle.dumps(figure)))):
        monkeypatch.setenv("SOURCE_DATE_EPOCH", clock)
        save_figure(own, tmp_path / f"{name}.{ending}", dpi=40)
    assert (tmp_path / f"a.{ending}").read_bytes() == (tmp_path / f"b.{ending}").read_bytes()


def test_a_poster_is_a_column_enlarged_and_a_preview_is_the_file(tmp_path):
    save_figure(every_vector_mark(), tmp_path / "column.png", width=88.9, height=88.9, dpi=100)
    poster = preview(every_vector_mark(), Paper(889, 889), 350)
    assert poster.info["mm"] == (889, 889) and poster.info["text"] == pytest.approx(70 * 889 / 890)
    with Picture.open(tmp_path / "column.png") as column:
        assert poster.size == column.size
        assert np.abs(np.array(poster.convert("RGB"), float) - column).mean() < 0.3


@pytest.mark.parametrize(
    ("figure", "paper", "width", "text"),
    [
        (DOTS, {}, 89, 7),
        ([DOTS] * 2, {}, 183, 7),
        (DOTS, {"width": 178}, 178, 14),
        (DOTS, {"width": 178, "text": 8}, 178, 8),
        ([DOTS] * 2, {"width": 89}, 89, 7),
    ],
)
def test_the_width_and_the_text_by_default(figure, paper, width, text):
    page, words = inked_words(figure, **paper)
    assert page.width == pytest.approx(width * 72 / 25.4)
    assert next(size for own, size, _ in words if own == "Across") == pytest.approx(text)


@pytest.mark.parametrize("paper", [{}, {"width": 89}, {"width": 841, "height": 1189, "dpi": 72}])
def test_long_names_and_many_groups_are_neither_clipped_nor_overlaid(paper):
    assert faults_of([grouped(3), grouped(40), ranked(25), HALVES], **paper) == []


def test_shortened_names_still_differ_and_thinned_ones_say_so():
    assert len({text for text in written(ranked(25)) if re.search(r"\d{3}", text)}) == 25
    words = written(grouped(100))
    step = next(int(found[1]) for text in words if (found := re.fullmatch(r"1 name in (\d) is shown.", text)))
    assert sum("…" in text for text in words) == len(range(0, 100, step)) + 30 and "and 70 more" in words


def test_a_label_that_finds_no_room_is_counted():
    words = written(Plot([Points([0, 2], [0, 2]), Texts([1] * 5, [1] * 5, list("vwxyz"))]))
    assert len({*"vwxyz"} & {*words}) == 3 and "No room for 2 labels." in words


def test_the_least_height_that_an_error_names_is_enough():
    with pytest.raises(TreeviewerError, match=r"at least \d+ mm high") as refusal:
        preview(ranked(40), Paper(89, 40), 100)
    least = int(re.search(r"\d+", str(refusal.value))[0])
    assert faults_of(ranked(40), width=89, height=least) == []
    assert sum("…" in text or "_" in text for text in written(ranked(40), width=89, height=least)) == 40


def test_a_page_letters_its_panels_and_says_which_each_note_is_about():
    views = Sheet([View(treeviewer.phylogram([-1, 0, 0], ["", "p", "q"]))] * 2, alike=True, note="Two.")
    page = Sheet([every_vector_mark(synthetic=True, note="n = 3."), DOTS, views], lettered=True, title="T", note="End.")
    words = {text: box for text, _, box in inked_words(page)[1]}
    assert any(re.fullmatch(r"\(a\) Synthetic data\. n = 3\. \(c\) .*Two\. End\.", text) for text in words)
    assert words["a"].y0 == pytest.approx(words["b"].y0, abs=0.1) and words["a"].x0 == pytest.approx(
        words["c"].x0, abs=0.2
    )
    assert words["T"].y0 > words["a"].y1 > words["c"].y1


@pytest.mark.parametrize(
    ("figure", "name", "paper", "reason"),
    [
        (DOTS, "plot.jpg", {}, r"\.pdf or \.svg"),
        (DOTS, "none/plot.png", {}, "folder"),
        (DOTS, "plot.png", {"width": float("nan")}, "width must be from 10 to 5,000 mm"),
        (DOTS, "plot.png", {"height": -1}, "height must be"),
        (DOTS, "plot.png", {"dpi": 0}, "resolution must be"),
        (DOTS, "plot.png", {"text": "large"}, "text must be"),
        (DOTS, "plot.png", {"widht": 89}, "no 'widht'"),
        (DOTS, "plot.png", {"width": 4000, "dpi": 600}, "million pixels"),
        (DOTS, "plot.png", {"text": 60}, "make the figure wider or the text smaller"),
        (Sheet([DOTS] * 12, columns=12), "plot.pdf", {}, "fewer columns"),
        (Sheet([grouped(3)] * 9, columns=9, lettered=True), "plot.pdf", {"width": 30}, "too narrow"),
        (Sheet([DOTS], alike=True), "plot.pdf", {}, "Only views"),
        ([], "plot.pdf", {}, "at least one panel"),
        ([DOTS] * 1001, "plot.pdf", {}, "1,000 panels"),
        ("tree.vtp", "plot.pdf", {}, "not of a str"),
    ],
)
def test_what_cannot_be_drawn_is_refused_and_leaves_nothing(tmp_path, figure, name, paper, reason):
    with pytest.raises(TreeviewerError, match=reason):
        save_figure(figure, tmp_path / name, **paper)
    assert not list(tmp_path.iterdir())


def test_a0_is_within_the_limit_at_300_dpi_but_not_at_600():
    check_paper(Paper(841, 1189, 300))
    with pytest.raises(TreeviewerError, match="lower the resolution"):
        check_paper(Paper(841, 1189, 600))


def test_a_file_is_replaced_only_when_asked_and_only_by_a_whole_one(tmp_path):
    def cancel_at_the_end(done, total):
        if done == total:
            raise Cancelled

    (path := tmp_path / "plot.svg").write_text("mine")
    with pytest.raises(FileError):
        save_figure(DOTS, path)
    with pytest.raises(Cancelled):
        save_figure(DOTS, path, overwrite=True, progress=cancel_at_the_end)
    assert path.read_text() == "mine" and list(tmp_path.iterdir()) == [path]
    save_figure(DOTS, path, overwrite=True)
    assert "Across" in words_in(path)


def test_a_letter_that_no_font_has_is_given_by_its_code():
    assert "a[U+0378]b" in written(Plot([], title="a\u0378b"))


def test_a_letter_that_our_font_lacks_comes_from_another(tmp_path):
    letter = "\N{MATHEMATICAL BOLD CAPITAL A}"  # it is in DejaVu Serif, which matplotlib also brings
    save_figure(Plot([Points([0], [0])], title=letter), tmp_path / "plot.svg")  # a missing glyph would warn
    assert letter in words_in(tmp_path / "plot.svg") and len(fonts.font_for(letter, 7).get_family()) == 3
    picture = Picture.new("RGB", (100, 60), "white")
    fonts.write_on(picture, (50, 30), letter, 40, "#000000", 0.5, 0, "#ffffff")
    inked = np.array(picture.convert("L")) < 128
    widths = [np.ptp(np.flatnonzero(row)) for row in inked if row.any()]
    assert widths[0] < widths[-1] / 3  # an A, and not a box


def test_notes_follow_their_letters_and_what_panels_share_is_said_once():
    notes = "Dr. A is first. n = 3.", "Dr. B is second. It may be chance. n = 3.", "It may be chance. n = 3."
    plots = [replace(DOTS, note=note, synthetic=note == notes[2]) for note in notes]
    assert foot_note(Sheet(plots, lettered=True), lambda _: "") == (
        "n = 3. (a) Dr. A is first. (b) Dr. B is second. (b, c) It may be chance. (c) Synthetic data."
    )


def test_a_short_row_is_filled_by_plots_and_no_taller_or_else_centred():
    page, words = inked_words(Sheet([DOTS] * 3, columns=2))
    boxes = [box for text, _, box in words if text == "Across"]
    assert boxes[2].x0 == pytest.approx((boxes[0].x0 + boxes[1].x0) / 2, abs=2)
    assert boxes[0].y0 - boxes[2].y0 == pytest.approx(page.height / 2, rel=0.05)
    square = replace(DOTS, equal=True, title="Square")
    lefts = [box.x0 for text, _, box in inked_words(Sheet([square] * 3, columns=2))[1] if text == "Square"]
    assert lefts[2] == pytest.approx((lefts[0] + lefts[1]) / 2)


@pytest.mark.parametrize("order", [1, -1])
def test_a_page_sets_a_single_panel_beside_a_small_sheet_unless_asked_for_one_column(order):
    def drop(**options):
        panels = [replace(DOTS, equal=True), Sheet([DOTS, DOTS])][::order]
        tops = {text: box.y0 for text, _, box in inked_words(Sheet(panels, lettered=True, **options))[1]}
        assert not faults_of(Sheet(panels, lettered=True, **options))
        return tops["a"] - tops["b"]

    assert abs(drop()) < 1 and drop(columns=1) > 100


def test_no_text_is_under_5_points_at_one_column():
    card = Plot([Texts([0.5], [0.5], ["leaf"], size=0.5, room=1)], Axis(limits=(0, 1)), Axis(limits=(0, 1)), equal=True)
    assert min(size for _, size, _ in inked_words([card, grouped(40)], width=89)[1]) == pytest.approx(5)


def test_a_colour_bar_has_round_numbers_between_its_ends_and_ticks_keep_their_decimals():
    words = written(Plot([Points([0.95, 1.1], [0, 100])], legend=ramp_legend("mm", [287, 392])))
    assert {"287", "350", "392", "1.00", "1.05", "1.10"} <= {*words}


def test_a_heat_map_is_drawn_in_little_memory_beside_its_page(tmp_path):
    tracemalloc.start()
    save_figure(HALVES, tmp_path / "poster.tif", width=420, dpi=150)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8 * np.prod(Picture.open(tmp_path / "poster.tif").size)


def test_a_font_of_postscript_outlines_is_embedded_as_the_truetype_that_a_pdf_calls_it(tmp_path):
    if fonts.legible("气管") != "气管":
        pytest.skip("No font has Chinese letters.")
    save_figure(replace(DOTS, title="气管"), tmp_path / "a.pdf")
    assert fonts_are_truetype(tmp_path / "a.pdf") == [True, True]
