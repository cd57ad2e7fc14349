"""The fonts in a PDF. Matplotlib would label PostScript outlines, such as those of Noto Sans CJK, as TrueType."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from matplotlib.backends import _backend_pdf_ps

_TOLERANCE = 0.001  # of the type's size
_FOR_SETTING_TEXT = ["GSUB", "GPOS", "GDEF", "MATH"]
"""A PDF's letters are chosen and placed already. Cutting these tables down takes most of the time of embedding."""


@contextmanager
def embedding_truetype() -> Iterator[None]:
    """Within `paper_style`, which lets one thread in at a time. Matplotlib has no public hook for this."""
    backend: Any = _backend_pdf_ps
    as_file, load = backend.font_as_file, backend.subset.load_font

    def load_outlines(path: str, options: Any) -> Any:
        options.drop_tables += _FOR_SETTING_TEXT
        return load(path, options)

    backend.subset.load_font = load_outlines
    backend.font_as_file = lambda font: as_file(_as_truetype(font) if "CFF " in font else font)
    try:
        yield
    finally:
        backend.font_as_file, backend.subset.load_font = as_file, load


def _as_truetype(font: Any) -> Any:
    """It holds only the letters in use, and they keep their numbers."""
    from fontTools.fontBuilder import FontBuilder
    from fontTools.pens.cu2quPen import Cu2QuPen
    from fontTools.pens.ttGlyphPen import TTGlyphPen

    glyphs = {}
    for name, glyph in font.getGlyphSet().items():
        pen = TTGlyphPen(None)
        glyph.draw(Cu2QuPen(pen, _TOLERANCE * font["head"].unitsPerEm, reverse_direction=True))
        glyphs[name] = pen.glyph()
    for table in {"CFF ", "VORG"} & {*font.keys()}:
        del font[table]
    font.sfntVersion = "\0\1\0\0"
    builder = FontBuilder(font=font)
    builder.isTTF = True
    builder.setupGlyf(glyphs)
    builder.setupMaxp()
    font.recalcBBoxes = True
    return font
