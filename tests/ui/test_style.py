import gc

from PySide6.QtWidgets import QWidget

from treeviewer.render.theme import DARK, LIGHT
from treeviewer.ui.style import apply_theme


def test_no_widget_is_collected_while_qt_walks_over_them(qtbot):
    """Qt restyles a list of all widgets that it made beforehand, and would crash on one that has gone since."""
    collectable = []

    class Watcher(QWidget):
        def changeEvent(self, event):
            collectable.append(gc.isenabled())

    qtbot.addWidget(window := Watcher())
    window.ensurePolished()  # until then it is told of no new style sheet
    for theme in (LIGHT, DARK):
        collectable.clear()
        apply_theme(window, theme)
        assert collectable and not any(collectable) and gc.isenabled()
