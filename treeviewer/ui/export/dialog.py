"""The Export dialog: what to export on the left, its preview in the middle, and its options on the right."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QSettings, Qt, QTimer
from PySide6.QtWidgets import QDialog

from treeviewer.model.errors import TreeviewerError
from treeviewer.study.figures import SavedFigure
from treeviewer.ui.export.choices import Choices
from treeviewer.ui.export.cohorts import Grid, GroupMeans
from treeviewer.ui.export.content import Content
from treeviewer.ui.export.drawer import DRAWING, MAKING, Drawer
from treeviewer.ui.export.fields import Fields
from treeviewer.ui.export.filming import Filming
from treeviewer.ui.export.frame import Frame
from treeviewer.ui.export.kept import Kept, Shelf
from treeviewer.ui.export.listing import Choice, Listing
from treeviewer.ui.export.movies import FlyThrough, ModeOfVariation, Morph, Movie, Turntable
from treeviewer.ui.export.outputs import Outputs
from treeviewer.ui.export.page import Page
from treeviewer.ui.export.preview import as_qimage
from treeviewer.ui.export.printing import Printing
from treeviewer.ui.export.showing import Showing
from treeviewer.ui.export.shown import MainView, PanelFigure, Strip
from treeviewer.ui.export.subject import Subject

if TYPE_CHECKING:
    from PIL.Image import Image

    from treeviewer.ui.main_window import MainWindow

SUBJECTS = (MainView, PanelFigure, Strip, Grid, GroupMeans, Page, Morph, ModeOfVariation, Turntable, FlyThrough)
_PAUSE_MS = 250  # in typing or resizing, before the preview follows
_NOT_KEPT = "The study cannot make this very picture again, so it can only be saved."


class ExportDialog(QDialog):
    def __init__(self, window: "MainWindow", memory: QSettings) -> None:
        super().__init__(window)
        self.setWindowTitle("Export")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._window, self._choices = window, Choices(memory)
        self._obstacle, self._drawn, self._longest = "", object(), 0
        self.drawer, self.shelf = Drawer(self, window), Shelf(window, self)
        self.subjects, self._kept = [kind(window, self) for kind in SUBJECTS], Kept(window, self)
        self.subject: Subject = self.subjects[0]
        self.printing, self.filming = Printing(self), Filming(self)
        self._outputs = Outputs(window, self)
        self.listing, self.showing = Listing(window.state.theme), Showing(window, self.drawer, self._outputs.scripting)
        self.preview = self.showing.preview
        self.frame = Frame(self, self.listing, self.showing, self.subjects, [self.printing, self.filming])
        self.pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        for subject in self.subjects:
            subject.chosen |= self._choices[type(subject).__name__]
            subject.options.recall()
        self._connect()

    @property
    def fields(self) -> Fields:
        return self.filming if self.subject.is_movie else self.printing

    def open_on(self, title: str, *, movie: bool = False, kept: bool = False) -> None:
        wanted = [own for own in self.subjects if (own.title == title if title else own.is_movie == movie)]
        self.open()
        self._list(title if kept else next((own for own in wanted if own.at_hand and not own.obstacle), wanted[0]))
        self.listing.setFocus()

    def done(self, result: int) -> None:
        self.pause.stop()
        self.drawer.close()
        super().done(result)

    def _connect(self) -> None:
        window, frame = self._window, self.frame
        self.listing.chosen.connect(self._choose)
        self.shelf.changed.connect(self._list)
        self.drawer.made.connect(self._take_content)
        self.drawer.refused.connect(self._refuse)
        self.pause.timeout.connect(self._draw)
        self.preview.resized.connect(self._follow_size)
        self.showing.picture_wanted.connect(self._outputs.copy_picture)
        self.showing.table_wanted.connect(self._outputs.save_table)
        self.showing.script_wanted.connect(self._outputs.save_script)
        for subject in self.subjects:
            subject.changed.connect(self._take_options)
        for fields in (self.printing, self.filming):
            fields.changed.connect(self._take_fields)
        frame.save.clicked.connect(self._outputs.save)
        frame.keep.clicked.connect(self._keep)
        frame.rename.clicked.connect(lambda: self.shelf.rename(self.subject.name))
        frame.remove.clicked.connect(lambda: self.shelf.remove(self.subject.name))
        frame.save_all.clicked.connect(self.shelf.save_all)
        window.job_bar.messageChanged.connect(frame.note.setText)
        window.jobs.changed.connect(self._follow_window, Qt.ConnectionType.QueuedConnection)
        window.jobs.progressed.connect(self._tell_work)
        for signal in (window.workspace.replaced, window.closing):
            signal.connect(self.reject)

    def _list(self, choice: Subject | str) -> None:
        """Fill the list, and go to a subject, or to the kept figure of this name, or else to the last one kept."""
        kept = self._window.workspace.study.figures
        others: list[Choice] = [self.subjects[0], *kept]
        found = next((own for own in kept if own.name == choice), others[-1]) if isinstance(choice, str) else choice
        self.listing.fill(self.subjects, kept, found)
        self.frame.save_all.setVisible(bool(kept))
        self._choose()

    def _choose(self) -> None:
        if isinstance(choice := self.listing.choice, SavedFigure):
            self.subject, self._kept.saved = self._kept, choice
            self.printing.show_kept(choice)
        else:
            self.subject = choice
            self.fields.set_values(self._choices[choice.topic], choice.kinds)
        self.preview.say("")
        self._make()

    def _take_options(self) -> None:
        lasting = {name: value for name, value in self.subject.chosen.items() if name in self.subject.remembered}
        self._choices[type(self.subject).__name__] = lasting
        self._make()

    def _take_fields(self) -> None:
        if self.subject is not self._kept:
            self._choices[self.subject.topic] = self.fields.values
        if self.drawer.content:
            self._window.jobs.cancel(DRAWING)
            self.preview.fade()
            self.pause.start()

    def _follow_window(self) -> None:
        """What was still being worked out when the dialog opened may be ready now."""
        if self.isVisible():
            self.listing.shade()
            if self.subject.obstacle != self._obstacle:
                self._make()

    def _follow_size(self) -> None:
        if self.drawer.content and self.preview.longest > 1.2 * self._longest:
            self.pause.start()

    def _make(self) -> None:
        subject, self._drawn = self.subject, object()
        self._obstacle = subject.obstacle
        self.drawer.forget()
        self.showing.refresh()
        self.frame.turn_to(subject, self.fields, applies=not self._obstacle, kept=subject is self._kept)
        self._suit_fields()
        self._stop(self._obstacle) if self._obstacle else self._start()

    def _start(self) -> None:
        self._allow_saving(False)
        self.preview.fade()
        try:
            self.subject.offer()
            self.drawer.make(self.subject.work())
        except TreeviewerError as error:
            self._stop(str(error))
        self._tell_work()

    def _suit_fields(self) -> None:
        if isinstance(subject := self.subject, Movie):
            self.filming.suit(subject.seconds, may_be_dark=subject.may_be_dark)

    def _take_content(self, content: Content) -> None:
        self.subject.take(content)
        self._suit_fields()
        if content.drawn is self._drawn:
            self.showing.refresh()
            self._allow_saving(self.frame.save.isEnabled())
        else:
            self._drawn = content.drawn
            self._draw()

    def _draw(self) -> None:
        self.pause.stop()
        if not self.drawer.content:
            return
        try:
            self.fields.check()
        except TreeviewerError as error:
            self._stop(str(error))
            return
        self._longest = self.preview.longest
        self.preview.fade()
        self.drawer.draw(self.fields.drawing(self._longest), self._show_picture)
        self.showing.refresh()
        self._allow_saving(True)
        self._tell_work()

    def _show_picture(self, picture: "Image") -> None:
        self.preview.show_image(as_qimage(picture), dark=self.fields.values["dark"])
        self.showing.set_measure(self.fields.measure(picture))

    def _tell_work(self) -> None:
        running = self._window.jobs.running
        if self.preview.is_stale and (job := running.get(DRAWING) or running.get(MAKING)):
            self.preview.tell(f"{job.title}: {job.done / job.total:.0%}" if job.total > 1 else f"{job.title}…")

    def _refuse(self, sentence: str, channel: str) -> None:
        self._stop(sentence) if channel in (MAKING, DRAWING) else self.frame.note.setText(sentence)

    def _stop(self, sentence: str) -> None:
        self.preview.say(sentence)
        self.showing.set_measure("")
        self._allow_saving(False)

    def _allow_saving(self, allowed: bool) -> None:
        content = self.drawer.content
        self.frame.save.setEnabled(allowed)
        self.frame.keep.setEnabled(allowed and bool(content and content.recipe))
        self.frame.keep.setToolTip(_NOT_KEPT * bool(content and not content.recipe))

    def _keep(self) -> None:
        (self.shelf.update if self.subject is self._kept else self.shelf.keep)(self._outputs.as_saved())
