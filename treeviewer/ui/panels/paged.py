"""A tab with pages, each built when it is first turned to."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import TYPE_CHECKING, Generic, TypeVar

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QToolButton, QVBoxLayout, QWidget

from treeviewer.ui.tab_rows import TabRows
from treeviewer.ui.widgets import having

if TYPE_CHECKING:
    from treeviewer.ui.main_window import MainWindow

Page = TypeVar("Page", bound=QWidget)


class PagedPanel(QWidget, Generic[Page]):
    """`purposes` are by title. A title among the `links` has no page, and leads elsewhere."""

    page: Page
    """The open one."""

    def __init__(
        self, window: "MainWindow", tab: str, purposes: Mapping[str, str], links: Mapping[str, Callable[[], None]]
    ) -> None:
        super().__init__()
        self._window, self._tab = window, tab
        self._titles = [title for title in purposes if title not in links]
        self.pages: dict[str, Page] = {}
        self.buttons: dict[str, QToolButton] = {}
        for title, purpose in purposes.items():
            button = self.buttons[title] = having(QToolButton(), text=title, toolTip=purpose, objectName="tab")
            having(button, focusPolicy=Qt.FocusPolicy.TabFocus, checkable=title not in links)
            button.clicked.connect(links.get(title) or partial(self.turn_to, title))
        self._column = QVBoxLayout(self)
        self._column.setContentsMargins(0, 0, 0, 0)
        self._column.addWidget(TabRows([*self.buttons.values()]))
        window.analyses.restored.connect(self._follow)
        self._follow()

    def page_for(self, title: str) -> Page:
        """It is asked at each turn, and `pages` holds those that were given before."""
        raise NotImplementedError

    def turn_to(self, title: str) -> None:
        self._window.analyses.options[self._tab]["page"] = title
        self._follow()

    def _follow(self) -> None:
        chosen = self._window.analyses.options[self._tab].get("page")
        title = next((own for own in self._titles if own == chosen), self._titles[0])
        self.page = self.pages[title] = self.page_for(title)
        if self._column.indexOf(self.page) < 0:
            self._column.addWidget(self.page, 1)
        for own, button in self.buttons.items():
            button.setChecked(own == title)
        for page in self.pages.values():
            if page is not self.page:
                page.hide()
        self.page.show()


class PlainPages(PagedPanel[Page]):
    """Its pages need only the window. The `table` has the class and the purpose of each, by title."""

    def __init__(
        self, window: "MainWindow", tab: str, table: Mapping[str, tuple[Callable[["MainWindow"], Page], str]]
    ) -> None:
        self._table = table
        super().__init__(window, tab, {title: purpose for title, (_, purpose) in table.items()}, {})

    def page_for(self, title: str) -> Page:
        return self.pages.get(title) or self._table[title][0](self._window)
