"""What is wrong with a drawn figure, judged from where matplotlib puts its text and not from our own measures."""

import re
import zlib
from io import BytesIO
from itertools import combinations

import numpy as np
from fontTools.ttLib import TTFont
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.path import Path
from matplotlib.textpath import text_to_path
from matplotlib.transforms import Affine2D, Bbox

from treeviewer.model.progress import unwatched
from treeviewer.render.plots.paper import paper_style
from treeviewer.render.sheets.drawing import drawn, laid_out
from treeviewer.study.figures import Paper


def inked_words(figure, **paper):
    """The sheet's box and its words, each with its size and the box of its ink, in points."""
    with paper_style():
        sheet = drawn(laid_out(figure, Paper(**paper), unwatched), Paper(**paper), 72, in_pixels=False)
        FigureCanvasAgg(sheet)
        texts = [*sheet.texts, *(text for axes in sheet.axes for text in axes.texts)]
        return sheet.bbox, [(own.get_text(), own.get_size(), _ink(own)) for own in texts if own.get_text().strip()]


def faults_of(figure, **paper):
    page, words = inked_words(figure, **paper)
    clipped = [text for text, _, box in words if not (page.contains(*box.min) and page.contains(*box.max))]
    met = [(one[0], other[0]) for one, other in combinations(words, 2) if one[2].overlaps(other[2])]
    return clipped + met


def fonts_are_truetype(pdf):
    streams = re.findall(rb"/Length1 .*?stream\n(.*?)endstream", pdf.read_bytes(), re.DOTALL)
    return ["glyf" in TTFont(BytesIO(zlib.decompress(own))) for own in streams]


def _ink(text):
    font, turned = text.get_fontproperties(), text.get_rotation()
    corners, codes = map(np.array, text_to_path.get_text_path(font, text.get_text()))
    corners = corners[codes != Path.CLOSEPOLY] * font.get_size() / text_to_path.FONT_SCALE
    length = text.get_window_extent().size[int(turned > 0)]
    share = {"left": 0, "center": 0.5, "right": 1}[text.get_horizontalalignment()]
    anchor = text.get_transform().transform(text.get_position())
    corners = Affine2D().translate(-share * length, 0).rotate_deg(turned).translate(*anchor).transform(corners)
    return Bbox([corners.min(axis=0), corners.max(axis=0)])
