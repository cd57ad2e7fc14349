"""Saving reports as PDF. Matplotlib is loaded only when one is saved."""

import os
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING

from treeviewer.model.errors import FileError
from treeviewer.model.files import FIGURE_MARK, check_free, replacing

if TYPE_CHECKING:
    from treeviewer.model.tree import Tree
    from treeviewer.study.anatomy.report import PatientReport


def write_report(report: "PatientReport | Tree", path: str | os.PathLike[str], *, overwrite: bool = False) -> None:
    """Save two pages on a tree, or on what `report_of` has found. It needs neither a display nor OpenGL."""
    if Path(path).suffix.lower() != ".pdf":
        raise FileError(path, "the name of a report must end in .pdf.")
    check_free(path, overwrite)
    from matplotlib.backends.backend_pdf import PdfPages

    from treeviewer.render.fonts import give_fonts
    from treeviewer.render.plots.paper import paper_style
    from treeviewer.render.report_layout import report_pages, title_of_report
    from treeviewer.render.sheets.truetype import embedding_truetype
    from treeviewer.study.anatomy.report import PatientReport, report_of

    found = report if isinstance(report, PatientReport) else report_of(report)
    about = {"Title": title_of_report(found), "Creator": FIGURE_MARK}  # it names nobody
    with (
        paper_style(),
        replacing(path, overwrite=overwrite) as draft,
    ):
        pages = report_pages(found)
        with embedding_truetype(), PdfPages(content := BytesIO(), metadata=about) as document:
            for page in pages:
                give_fonts(page.figure)
                document.savefig(page.figure, dpi=288)
        draft.write_bytes(content.getvalue())  # matplotlib would hide a full disk behind an error of its own
