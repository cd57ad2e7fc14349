"""The look of the widgets under a theme."""

from functools import cache

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPalette, QPixmap
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QApplication, QWidget

from treeviewer.model.files import RESOURCES
from treeviewer.render.theme import COLOUR_A, COLOUR_B, Theme

_TICK = (RESOURCES / "icons" / "tick.svg").as_posix()


def icon(name: str, theme: Theme) -> QIcon:
    drawing = (RESOURCES / "icons" / f"{name}.svg").read_text().replace("currentColor", theme.text)
    made, renderer = QIcon(), QSvgRenderer(drawing.encode())
    for mode, opacity in ((QIcon.Mode.Normal, 1), (QIcon.Mode.Disabled, 0.3)):
        pixmap = QPixmap(96, 96)
        pixmap.fill(Qt.GlobalColor.transparent)
        with QPainter(pixmap) as painter:
            painter.setOpacity(opacity)
            renderer.render(painter)
        made.addPixmap(pixmap, mode)
    return made


@cache
def _use_fusion() -> None:
    """Once, since each call makes a new style and polishes every widget again."""
    QApplication.setStyle("Fusion")


def apply_theme(window: QWidget, theme: Theme) -> None:
    role = QPalette.ColorRole
    palette = QPalette(QColor(theme.raised), QColor(theme.panel))
    for roles, colour in (
        ((role.WindowText, role.Text, role.ButtonText, role.ToolTipText), theme.text),
        ((role.Base,), theme.view),
        ((role.ToolTipBase, role.AlternateBase), theme.raised),
        ((role.PlaceholderText,), theme.muted),
        ((role.Mid,), theme.border),
        ((role.Highlight, role.Accent, role.Link), theme.accent),
        ((role.HighlightedText,), "#ffffff"),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    faint = QColor(theme.muted)
    faint.setAlpha(140)
    for each in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, faint)
    _use_fusion()
    QApplication.setPalette(palette)
    window.setStyleSheet(f"""
        QToolBar {{ border: none; border-bottom: 1px solid {theme.border}; padding: 3px 6px; spacing: 2px; }}
        QToolBar::separator {{ background: {theme.border}; width: 1px; margin: 5px 7px; }}
        QToolButton {{ border: none; border-radius: 4px; padding: 4px 6px; }}
        QToolButton#qt_toolbar_ext_button {{ padding: 0; }}
        QToolButton:hover {{ background: {theme.border}; }}
        QToolButton:checked {{ background: #66{theme.accent[1:]}; }}
        QToolButton#tool {{ border: 1px solid {theme.border}; padding: 4px; }}
        QToolButton#tool:enabled:!hover {{ background: {theme.raised}; }}
        QToolButton#tool:enabled:checked:!hover {{ background: #66{theme.accent[1:]}; }}
        QPushButton#chief {{ border: none; border-radius: 4px; padding: 4px 22px; font-weight: bold; }}
        QPushButton#chief {{ background: {theme.border}; }}
        QPushButton#chief:enabled {{ background: {theme.accent}; color: #ffffff; }}
        QPushButton#chief:focus, QPushButton#chief:hover {{ border: 1px solid {theme.text}; padding: 3px 21px; }}
        QFrame#modes {{ border-bottom: 1px solid {theme.border}; }}
        QToolButton#mode {{ border-radius: 0; border-bottom: 3px solid transparent; padding: 6px 12px 4px 12px; }}
        QToolButton#mode {{ font-weight: bold; }}
        QToolButton#mode:checked {{ background: #33{theme.accent[1:]}; border-bottom-color: {theme.accent}; }}
        QToolButton#tab {{ border-radius: 0; border-bottom: 3px solid transparent; padding: 6px 2px 4px 2px; }}
        TabRows > QToolButton#tab {{ padding: 2px 2px 0 2px; }}
        QToolButton#tab:checked {{ background: #33{theme.accent[1:]}; border-bottom-color: {theme.accent}; }}
        QScrollArea#footer {{ border: none; border-top: 1px solid {theme.border}; }}
        QToolButton#export {{ padding-right: 20px; }}
        QToolButton#export::menu-button {{ border: none; border-left: 1px solid {theme.border}; width: 16px; }}
        QListWidget#subjects {{ border: none; background: transparent; outline: 0; }}
        QListWidget#subjects::item {{ padding: 3px 6px; border-radius: 4px; }}
        QListWidget#subjects::item:selected {{ background: #66{theme.accent[1:]}; color: {theme.text}; }}
        QToolButton::menu-indicator {{ image: none; }}
        QToolButton#fold {{ background: none; font-weight: bold; padding: 3px 0; qproperty-iconSize: 10px; }}
        QLabel#dock {{ font-weight: bold; padding: 8px 6px 6px 6px; }}
        QListWidget {{ border: 1px solid {theme.border}; border-radius: 4px; }}
        QLineEdit {{ border: 1px solid {theme.border}; border-radius: 4px; padding: 4px; }}
        QDialogButtonBox {{ dialogbuttonbox-buttons-have-icons: 0; }}
        QCheckBox::indicator, QListWidget::indicator
            {{ width: 12px; height: 12px; border: 1px solid {theme.muted}; border-radius: 2px; }}
        QCheckBox::indicator:checked, QListWidget::indicator:checked
            {{ background: {theme.accent}; border-color: {theme.accent}; image: url("{_TICK}"); }}
        QCheckBox::indicator:disabled {{ border-color: {theme.border}; }}
        QCheckBox::indicator:checked:disabled {{ background: {theme.border}; }}
        QSplitter::handle {{ background: {theme.border}; }}
        QStatusBar {{ border-top: 1px solid {theme.border}; color: {theme.muted}; }}
        QStatusBar::item {{ border: none; }}
        QLabel#muted {{ color: {theme.muted}; }}
        QLabel#warning {{ color: {theme.warning}; }}
        QLabel#result {{ font-weight: bold; }}
        QLabel#nameA, QLabel#nameB {{ font-weight: bold; padding: 2px; margin-top: 4px; border-radius: 3px; }}
        QLabel#nameA {{ background: #50{COLOUR_A[1:]}; }}
        QLabel#nameB {{ background: #50{COLOUR_B[1:]}; }}
        QFrame#banner {{ background: #40{theme.accent[1:]}; }}
        QFrame#banner[warning="true"] {{ background: #60d55e00; }}
    """)
