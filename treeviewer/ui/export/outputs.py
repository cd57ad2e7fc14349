"""What the dialog's buttons do with its content: copying it, keeping it and saving it."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtWidgets import QApplication

from treeviewer.render.recipes.redrawing import write_figure
from treeviewer.render.recipes.script import about_stand_in
from treeviewer.study.exporting import file_stems
from treeviewer.study.figures import SavedFigure
from treeviewer.ui.export.content import Content
from treeviewer.ui.export.drawer import COPYING
from treeviewer.ui.export.movies import Movie
from treeviewer.ui.export.preview import as_qimage
from treeviewer.ui.exports import Scripting
from treeviewer.ui.jobs import Job

if TYPE_CHECKING:
    from PIL.Image import Image

    from treeviewer.ui.export.dialog import ExportDialog
    from treeviewer.ui.main_window import MainWindow


class Outputs:
    def __init__(self, window: "MainWindow", dialog: "ExportDialog") -> None:
        self._window, self._dialog = window, dialog

    def as_saved(self) -> SavedFigure:
        dialog, recipe = self._dialog, self._content.recipe
        assert recipe
        return SavedFigure(dialog.subject.name, recipe, dialog.printing.paper, dialog.fields.ending)

    def scripting(self) -> Scripting:
        return self._window.exports.scripting(self.as_saved(), self._movie)

    def copy_picture(self) -> None:
        def copy(picture: "Image") -> None:
            QApplication.clipboard().setImage(as_qimage(picture))
            self._window.job_bar.tell(f"Copied a picture of {picture.width:,} × {picture.height:,} pixels.")

        self._dialog.drawer.draw(self._dialog.fields.drawing(), copy, COPYING)

    def save_table(self) -> None:
        made = self._content.made
        assert made and made.rows
        self._window.exports.save_rows(self._stem, made.rows)

    def save_script(self) -> None:
        exports, study = self._window.exports, self._window.workspace.study
        saved, made, file, movie = self.as_saved(), self._content.made, exports.study_file, self._movie

        def save(path: Path, job: Job) -> str:
            files = write_figure(study, saved, path, file=file, overwrite=path.exists(), made=made, movie=movie)
            return f"Saved {path.name}." + f" {about_stand_in(study)}" * (len(files) > 1)

        exports.ask_and_save("Save the script", self._stem, {".py": "Python"}, save)

    def save(self) -> None:
        """It goes on behind the window, in the process that drew the preview."""
        dialog, drawn, fields = self._dialog, self._content.drawn, self._dialog.fields

        def start(path: Path) -> None:
            writing, worker, spare = fields.writing(path), dialog.drawer.hand_over(), dialog.drawer.spare

            def save(job: Job) -> str:
                worker.call(writing, drawn, progress=job.progress)
                return f"Saved {path.name}."

            self._window.exports.start_saving([path], save, after=lambda: spare.returned.emit(worker))
            dialog.accept()

        title = f"Save the {'movie' if dialog.subject.is_movie else 'figure'}"
        chosen_first = {fields.ending: fields.kinds[fields.ending], **fields.kinds}
        chosen_first |= {".tiff": fields.kinds[".tif"]} if ".tif" in fields.kinds else {}
        self._window.dialogs.choose_target(title, self._stem, chosen_first, start)

    @property
    def _content(self) -> Content:
        assert self._dialog.drawer.content
        return self._dialog.drawer.content

    @property
    def _movie(self) -> dict[str, Any] | None:
        subject, film = self._dialog.subject, self._dialog.filming.film
        given = {name: value for name, value in film.items() if value}
        return {"motion": subject.motion, **given} if isinstance(subject, Movie) else None

    @property
    def _stem(self) -> str:
        return file_stems([self._dialog.subject.name], "figure")[0]
