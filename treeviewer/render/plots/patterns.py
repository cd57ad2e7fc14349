"""A cohort's branching patterns, a card each. A card's id is its `Pattern`, or an `Apart`."""

from typing import NamedTuple

import numpy as np

from treeviewer.engine.variants.patterns import MOST_IN_WORDS, Division
from treeviewer.model.bronchi import LOBES, SEGMENTS
from treeviewer.model.phylogram import phylogram
from treeviewer.model.topology import preorder, renumbered
from treeviewer.model.tree import Tree
from treeviewer.model.wording import capitalised, counted, some
from treeviewer.render.anatomy_colours import LOBE_COLOURS
from treeviewer.render.plots.description import Axis, Bars, Mark, Plot, Points, Segments, Shapes, Texts
from treeviewer.render.plots.outlines import box, tips_lined_up
from treeviewer.study.variants.patterns_result import Patterns
from treeviewer.study.variants.patterns_sites import Pattern, Site
from treeviewer.study.variants.readings import ODDITIES

OTHERS = "other"
"""Stands for the variants that are there or not, together."""
OTHERS_TITLE = "accessory and absent bronchi"
_MOST_CARDS, _CARDS_ON_PAPER = 20, 5
_CARD, _LINE, _GAP = 0.14, 0.052, 0.012  # in widths of the plot
_TEXT, _BAR = 0.24, 0.33
_TICKS = np.array([0, 0.008, 0.008])  # half the height of an interval and of its two ends


class Apart(NamedTuple):
    site: str
    reason: str


def patterns_plot(result: Patterns, only: str | None = None, picked: object = None) -> Plot:
    """Of one lobe or `OTHERS`, or else of all. The card that is `picked` stands out."""
    sections, marks, top = _sections(result, only), list[Mark](), 0.0
    for key, sites in sections.items():
        cards = slice(0, _MOST_CARDS if len(sections) == 1 else _CARDS_ON_PAPER)
        top = _add_section(marks, top, result, key, sites, cards, picked) + _GAP
    return _plot(result, marks, top)


def patterns_figure(result: Patterns, only: str | None = None) -> list[Plot]:
    """The same on paper: the lobes in two plots of much the same height, or each few cards of a single one."""
    sections, panels = _sections(result, only), list[tuple[list[Mark], float]]()
    if len(sections) > 1:
        few, items = slice(0, _CARDS_ON_PAPER), [*sections.items()]
        ends = np.cumsum([_add_section([], 0, result, key, sites, few, None) for key, sites in items])
        split = 1 + int(abs(ends[:-1] - ends[-1] / 2).argmin())
        for half in (items[:split], items[split:]):
            marks, top = list[Mark](), -_LINE / 2
            for key, sites in half:
                top = _add_section(marks, top + _LINE / 2, result, key, sites, few, None)
            panels.append((marks, top))
        return [_plot(result, marks, top) for marks, top in panels]
    for key, sites in sections.items():
        count = min(sum(len(site.patterns) for site in sites), _MOST_CARDS)
        for first in range(0, max(count, 1), _CARDS_ON_PAPER):
            cards, marks = slice(first, first + _CARDS_ON_PAPER), list[Mark]()
            top = _add_section(marks, 0, result, key, sites, cards, None, last=cards.stop >= count)
            panels.append((marks, top))
    return [_plot(result, marks, max(top, _LINE)) for marks, top in panels]


def _sections(result: Patterns, only: str | None) -> dict[str, list[Site]]:
    others = [site for key, site in result.sites.items() if key in ODDITIES]
    every = {key: [site] for key, site in result.sites.items() if key not in ODDITIES}
    every |= {OTHERS: others} if others else {}
    return {only: every[only]} if only and only in every else every


def _add_section(
    marks: list[Mark],
    top: float,
    result: Patterns,
    key: str,
    sites: list[Site],
    cards: slice,
    picked: object,
    last: bool = True,
) -> float:
    """It gives the height at which it ends."""
    patterns = [own for site in sites for own in site.patterns]
    if result.by_lobe:
        title = capitalised(OTHERS_TITLE if key == OTHERS else sites[0].title)
        marks.append(Texts([0], [top + _LINE / 2], [title], size=1.05, anchor=0))
        top += _LINE + _GAP / 2
    for pattern in patterns[cards]:
        marks += _card(pattern, top, pattern is picked)
        top += _CARD + _GAP
    if last and (rest := patterns[cards.stop :]):
        words = f"and {len(rest):,} more, in {counted(sum(own.count for own in rest), 'tree')}; the table has all"
        marks.append(Texts([0.02], [top + _LINE / 2], [words], "muted", size=0.85, anchor=0))
        top += _LINE
    for site in sites * last:
        for reason in site.apart:
            marks += _apart(result, site, reason, top, picked == (site.key, reason))
            top += _LINE + _GAP / 2
    return top


def _plot(result: Patterns, marks: list[Mark], height: float) -> Plot:
    x, y = Axis(ticks=(), limits=(-0.005, 1.005)), Axis(ticks=(), limits=(0, height), reversed=True)
    note = f"{result.guide} {result.headcount}"
    return Plot(marks, x, y, equal=True, shape=0.96 * height + 0.05, note=note, synthetic=result.synthetic)


def _card(pattern: Pattern, top: float, picked: bool) -> list[Mark]:
    colour = LOBE_COLOURS.get(ODDITIES.get(pattern.site, pattern.site), "accent")
    first, middle, last = top + _CARD * np.array([0.19, 0.51, 0.82])
    low, high = _TEXT + _BAR * np.array(pattern.interval)
    published = f"published {pattern.published_words}" * bool(pattern.published)
    remarks = "; ".join(filter(None, [pattern.group_words, published, pattern.departure]))
    label = "\n".join(filter(None, [pattern.full_title, pattern.tally, remarks, some(pattern.names, 3)]))
    card = [box(0.5 + 1j * (top + _CARD / 2), 1, _CARD)]
    marks: list[Mark] = [
        Shapes(card, "accent" if picked else "muted", 0.25 if picked else 0.1, ids=[pattern], labels=[label]),
        Texts([_TEXT], [first], [pattern.title], anchor=0, size=0.95, room=0.98 - _TEXT),
        Bars([middle], [_TEXT + _BAR], "muted", _TEXT, 0.026, True, 0.2),
        Bars([middle], [_TEXT + _BAR * pattern.share], colour, _TEXT, 0.026, True),
        Segments([low, low, high], middle - _TICKS, [high, low, high], middle + _TICKS, "text", 1.1),
        Texts([_TEXT + _BAR + 0.02], [middle], [pattern.tally], anchor=0, size=0.85, room=0.97 - _TEXT - _BAR),
        Texts([_TEXT], [last], [remarks], "muted", anchor=0, size=0.8, room=0.98 - _TEXT),
    ]
    if pattern.published and not pattern.site.endswith("*"):  # that of sub-superior bronchi is not of one side
        marks.append(Points([_TEXT + _BAR * pattern.published], [middle], "text", "diamond", 8))
    if pattern.division:
        return marks + _diagram(pattern.division, top, colour)
    return [
        *marks,
        Texts(
            [0.11],
            [middle],
            [pattern.site.replace(" bronchus", "") * (pattern.site in ODDITIES)],
            colour,
            size=0.9,
            room=0.2,
        ),
    ]


def _diagram(division: Division, top: float, colour: str) -> list[Mark]:
    """From left to right, with the tips lined up."""
    tree = _drawn(division)
    reach, named = tips_lined_up(tree.parents), len(division.leaves) <= MOST_IN_WORDS
    x1 = 0.02 + reach * (0.1 if named else 0.19)
    y0, y1 = (top + _CARD * (0.5 - 0.92 * own[:, 1]) for own in (tree.starts, tree.ends))
    x0, width = np.append(x1, 0.02)[tree.parents], 1.8 if named else 0.8
    marks: list[Mark] = [Segments(x0, y0, x0, y1, colour, width), Segments(x0, y1, x1, y1, colour, width)]
    names = [leaf[1:] if leaf in SEGMENTS else leaf for leaf in tree.attributes["label"][tree.is_tip].tolist()]
    size = 0.72 if len(names) < MOST_IN_WORDS else 0.62
    return marks + [Texts(x1[tree.is_tip] + 0.008, y1[tree.is_tip], names, size=size, anchor=0, room=0.1)] * named


def _drawn(division: Division) -> Tree:
    """With a stem, and with the leaves as near to their order as the trunks allow."""
    firsts = [0, *(division.leaves.index(trunk[0]) for trunk in division.trunks), *range(len(division.leaves))]
    parents = np.array([-1, *(parent + 1 for parent in division.parents)])
    order = preorder(parents, np.array(firsts))
    labels = np.array([""] * (len(division.trunks) + 1) + list(division.leaves))
    return phylogram(renumbered(parents, order), labels[order])


def _apart(result: Patterns, site: Site, reason: str, top: float, picked: bool) -> list[Mark]:
    names = [result.cohort.entries[place].name for place in site.apart[reason]]
    words = f"{len(names):,} counted apart{f' for {site.key}' * (site.key not in LOBES and result.by_lobe)}: {reason}"
    card, part = [box(0.5 + 1j * (top + _LINE / 2), 1, _LINE)], Apart(site.key, reason)
    return [
        Shapes(card, "accent" if picked else "muted", 0.25 if picked else 0.04, ids=[part], labels=[some(names, 3)]),
        Texts([0.02], [top + _LINE / 2], [words], "muted", size=0.85, anchor=0, room=0.96),
    ]
