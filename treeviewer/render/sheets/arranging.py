"""A sheet's panels, as blocks in rows."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import groupby, product, takewhile
from math import ceil, inf, sqrt
from operator import itemgetter
from typing import TYPE_CHECKING

from treeviewer.model.progress import Progress
from treeviewer.render.exhibit import Exhibit
from treeviewer.render.plots.description import Plot
from treeviewer.render.plots.paper_frame import Frame
from treeviewer.render.plots.surface import EM, FINE, PLAIN, CrowdedError
from treeviewer.render.sheets.blocks import ACROSS, DOWN, Block, Plotted, Row, Shelf, Stack, Views, Words, align_column
from treeviewer.render.sheets.description import Panel, Sheet, View
from treeviewer.render.sheets.panels import foot_note, leaves_of, letters_of
from treeviewer.render.typesetting import Style

if TYPE_CHECKING:
    from treeviewer.render.sheets.views import StagedViews

_TITLE, _HEADING = Style(8, "text", bold=True), Style(EM, "text", bold=True)
_WORDY_PLOT, _PLAIN_PLOT, _LONE_VIEW, _VIEW_IN_GRID = 32 * EM, 22 * EM, 21 * EM, 7 * EM
"""The widths at which they are at their ease."""
_VIEW_ON_PAGE, _SMALL_PLOT = 38 * EM, 16 * EM
_SHARES_OF_A_SINGLE = 0.36, 0.43, 0.5
_EVEN_FOR_VIEWS, _EVEN_FOR_PLOTS = 0.7, 0.6
"""The least that one height may be of the other beside it. Plots stretch to make up the difference."""
_WIDENED_ALONE = 2.0  # a plot that has a row to itself would else dwarf the rest of the page
_MOST_STACKED = 3
_LONGEST_STRIP = 7
_MANY_NAMES = 20
_MOST_NOTE_LINES = 60


class Arranger:
    """It can lay one sheet out at many widths, and stages its views only once."""

    def __init__(self, sheet: Sheet, progress: Progress) -> None:
        self._sheet, self._progress = sheet, progress
        self._staged: dict[int, StagedViews] = {}
        self._total, self._placed = len(leaves_of(sheet)), 0

    def block(self, width: float, columns: int | None = None) -> Block:
        """`columns` is for a sheet that does not say how many it has."""
        sheet, self._placed = self._sheet, 0
        body = self._body(sheet, width, columns)
        note = Words(foot_note(sheet, self._caveats), FINE, width, _MOST_NOTE_LINES)
        return Stack([Words(sheet.title, _TITLE, width, 4), body, note], 0.5 * EM)

    def _body(self, sheet: Sheet, width: float, columns: int | None = None, first: str = "") -> Block:
        """`first` is a letter for its first panel."""
        letters, asked = letters_of(sheet), sheet.columns or columns
        letters[0] = first or letters[0]
        if sheet.alike:
            return self._views(sheet, width, asked)
        rows: list[Block] = []
        waiting = [*zip(sheet.panels, letters, strict=True)]
        while waiting:
            if (
                sheet.lettered
                and asked != 1
                and _starts_with_odd_pair(waiting)
                and (row := self._beside(waiting[:2], width))
            ):
                rows.append(row)
                del waiting[:2]
                continue
            nested = isinstance(waiting[0][0], Sheet)
            run = waiting[:1] if nested else [*takewhile(lambda own: not isinstance(own[0], Sheet), waiting)]
            if sheet.lettered and not (nested or asked) and len(run) == 1 < len(sheet.panels):
                rows.append(Row([self._cell(*run[0], width, _WIDENED_ALONE)], width, 0))
            else:
                rows += self._rows(run, width, 1 if nested else asked)
            del waiting[: len(run)]
        return Stack(rows, DOWN)

    def _beside(self, pair: Sequence[tuple[Panel, str]], width: float) -> Row | None:
        """A sheet and a single panel in one row, if some division of the width makes them about as high."""
        before, inner = self._placed, next(panel for panel, _ in pair if isinstance(panel, Sheet))
        wraps = [None, ceil(len(inner.panels) / 2) if inner.alike else 2]
        tried, bare = [], Words("", PLAIN, width, 1)
        for share, columns in product(_SHARES_OF_A_SINGLE, wraps):
            single, rest, self._placed = share * (width - ACROSS), (1 - share) * (width - ACROSS), before
            widths = [rest if panel is inner else single for panel, _ in pair]
            with suppress(CrowdedError):
                halves = [
                    Row([self._cell(*own, room, 1, columns)], room, 0) for own, room in zip(pair, widths, strict=True)
                ]
                low, high = sorted(half.natural for half in halves)
                tried.append((low / high, Row([(bare, half) for half in halves], widths[0] + ACROSS, 0)))
        evenness, row = max(tried, key=itemgetter(0), default=(0, None))
        row = row if evenness >= (_EVEN_FOR_VIEWS if inner.alike else _EVEN_FOR_PLOTS) else None
        self._placed = before + sum(len(leaves_of(panel)) for panel, _ in pair) * bool(row)
        return row

    def _rows(self, run: Sequence[tuple[Panel, str]], width: float, asked: int | None) -> Iterator[Row]:
        """A short row is filled by plots that can be drawn wider, and any other is centred."""
        eased = max(_eased_width(panel) for panel, _ in run)
        most = (width + ACROSS) / (eased + ACROSS)
        if eased == _PLAIN_PLOT and len(run) > _MOST_STACKED:  # or one column would be taller than a page
            most = max(most, min((width + ACROSS) / (_SMALL_PLOT + ACROSS), 2))
        across = min(asked, len(run)) if asked else _balanced(len(run), most)
        rows, waiting = [], [*run]
        while waiting:
            pliant = all(isinstance(panel, Plot) and not panel.equal for panel, _ in waiting)
            count = _balanced(len(waiting), across) if pliant and not asked else min(across, len(waiting))
            own, waiting, widened = waiting[:count], waiting[count:], across / count if pliant else 1
            pitch = widened * (width + ACROSS) / across
            cells = [self._cell(panel, letter, pitch - ACROSS, widened) for panel, letter in own]
            rows.append((cells, pitch, (width + ACROSS - count * pitch) / 2))
        columns = defaultdict(list)
        for cells, pitch, indent in rows:
            for place, (_, block) in enumerate(cells):
                columns[round(indent + place * pitch)].append(block)
        for blocks in columns.values():
            align_column(blocks)
        return (Row(*own) for own in rows)

    def _cell(
        self, panel: Panel, letter: str, width: float, widened: float, columns: int | None = None
    ) -> tuple[Words, Block]:
        self._progress(0, self._total)  # laying out many panels can be cancelled too
        if isinstance(panel, Sheet) and not (panel.title or panel.lettered or panel.alike):
            return Words("", PLAIN, width, 1), self._body(panel, width, columns, letter)
        heading = Words("" if isinstance(panel, View) else panel.title, PLAIN, width, 4, letter)
        if isinstance(panel, Sheet):
            return heading, self._body(panel, width, columns)
        if isinstance(panel, View):
            return heading, self._views(panel, width, 1)
        return heading, Plotted(Frame(panel, width, widened), self._share(1))

    def _views(self, panel: View | Sheet, width: float, asked: int | None) -> Views:
        staged, sheet, shelves = self._stage(panel), panel if isinstance(panel, Sheet) else Sheet([panel]), []
        room, bare = width - EM * staged.key_width, Words("", PLAIN, width, 1)
        for nested, run in groupby(
            zip(sheet.panels, letters_of(sheet), strict=True), lambda own: isinstance(own[0], Sheet)
        ):
            if nested:
                shelves += [
                    Shelf(Words(own.title, _HEADING, room, 2, letter), [""] * len(leaves_of(own)))
                    for own, letter in run
                    if isinstance(own, Sheet)
                ]
            else:
                shelves.append(Shelf(bare, [letter for _, letter in run]))
        longest, total = max(len(own.letters) for own in shelves), len(leaves_of(panel))
        suits = longest if longest <= _LONGEST_STRIP else ceil(sqrt(1.4 * total * staged.height(12) / 12))
        across = min(asked, longest) if asked else _balanced(longest, min(room / _VIEW_IN_GRID, suits))
        return Views(staged, shelves, across, width, inf if total == self._total else _VIEW_ON_PAGE, self._share(total))

    def _stage(self, panel: View | Sheet) -> "StagedViews":
        from treeviewer.render.sheets.views import StagedViews  # plots alone need no VTK

        if id(panel) not in self._staged:
            views = [leaf for leaf in leaves_of(panel) if isinstance(leaf, View)]
            self._staged[id(panel)] = StagedViews(views, lambda done, total: self._progress(0, self._total))
        return self._staged[id(panel)]

    def _caveats(self, sheet: Sheet) -> str:
        return self._staged[id(sheet)].note if id(sheet) in self._staged else ""

    def _share(self, panels: int) -> Progress:
        """For the drawing of the next so many."""
        before, self._placed = self._placed, self._placed + panels
        return lambda done, total: self._progress(before + panels * done // max(total, 1), self._total)


def _starts_with_odd_pair(waiting: Sequence[tuple[Panel, str]]) -> bool:
    """A sheet, and before or after it a panel that would be alone in its row."""
    nested = [isinstance(panel, Sheet) for panel, _ in waiting[:3]]
    return nested[:2] == [False, True] or nested in ([True, False], [True, False, True])


def _eased_width(panel: Panel) -> float:
    if isinstance(panel, View) and isinstance(panel.shown, Exhibit) and panel.shown.labels:
        return _WORDY_PLOT
    if not isinstance(panel, Plot):
        return _LONE_VIEW
    barred = panel.legend is not None and panel.legend.continuous
    return _WORDY_PLOT if panel.x.ticks == () or panel.y.ticks or _is_long(panel) or barred else _PLAIN_PLOT


def _is_long(plot: Plot) -> bool:
    """It has so many names along its foot that it gains from all the width there is."""
    return len(plot.x.ticks or ()) > _MANY_NAMES and not plot.equal


def _balanced(panels: int, most: float) -> int:
    """The fewest columns that need no more rows than the most would."""
    return ceil(panels / ceil(panels / max(int(most), 1)))
