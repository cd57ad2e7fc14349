"""Plots of a comparison. A point's id is a branch of the mean, or the key of a tree."""

from dataclasses import replace

import numpy as np

from treeviewer.engine.statistics.inference.branches import MEASURES, PRESENCE
from treeviewer.model.arrays import Floats
from treeviewer.model.wording import headed
from treeviewer.render.colouring import Legend
from treeviewer.render.plots.description import Axis, Mark, Plot, Points, Rule, Segments
from treeviewer.render.plots.palettes import class_colours
from treeviewer.render.theme import DIVERGING, NEUTRAL
from treeviewer.study.groups.branches import BranchMap, effect_heading
from treeviewer.study.groups.comparison import Comparison
from treeviewer.study.groups.effects import WORDS, basis, in_words, p_text

_MOST_TICKS = 12


def comparison_plots(comparison: Comparison) -> dict[str, Plot]:
    """By title. First comes the measure in which most branches differ."""
    plots, branches = [], comparison.branches
    if branches:
        for measure in sorted(branches.measures, key=lambda measure: -branches.flagged[measure].sum()):
            plots.append(_by_branch(branches, measure))
            if measure != PRESENCE:
                name = MEASURES[measure].capitalize()
                shares = 100 * np.expm1(comparison.question.design.averaged(branches.tests.by_tree)[:, measure])
                plots.append(_by_person(comparison, f"{name} by subject", f"{name} against the mean (%)", shares))
    unit, groups = comparison.unit, comparison.question.groups
    if len(groups) == 2 and "classification" in comparison.tests and (told := comparison.answer.found.classification):
        leanings = told.misfits[:, 0] - told.misfits[:, 1]
        plot = _by_person(comparison, "Shape when held out", headed(f"Nearer to {groups[1]}", unit, "²"), leanings)
        plots.append(replace(plot, marks=[Rule(y=0), *plot.marks]))
    plots.append(
        _by_person(comparison, "Spread", headed("From the centre", unit), comparison.answer.found.spread.radii)
    )
    return {plot.title: replace(plot, note=comparison.headcount, synthetic=comparison.synthetic) for plot in plots}


def _by_branch(branches: BranchMap, measure: int) -> Plot:
    question, effects = branches.question, branches.effects[measure]
    across = branches.mean.generations + _scatter(len(effects))
    # A branch that few trees have can show any change at all, and would squeeze the rest into a line.
    shown = np.isfinite(effects) & (2 * branches.tests.counts[measure] >= branches.tests.counts[measure].max())
    flagged = branches.flagged[measure]
    sets = {"not tested" if question.circular else "not flagged": (shown & ~flagged, NEUTRAL)}
    if len(question.groups) > 2:
        sets["differs"] = flagged, DIVERGING[-1]
    else:
        less, more = WORDS[measure]
        sets |= {less: (flagged & (effects < 0), DIVERGING[0]), more: (flagged & (effects > 0), DIVERGING[-1])}
    sets = {words: own for words, own in sets.items() if own[0].any()}
    marks: list[Mark] = [Rule(y=0)]
    for members, colour in sets.values():
        own = np.flatnonzero(members).tolist()
        labels = [
            f"{branches.name(branch)}: {in_words(question, measure, branches.tests.each.slopes[measure, branch])}"
            + f", {p_text(branches.p[measure, branch])}" * (not question.circular)
            for branch in own
        ]
        marks.append(Points(across[own], effects[own], colour, size=7, opacity=0.8, ids=own, labels=labels))
    generations = branches.mean.generations.max() + 1
    return Plot(
        marks,
        Axis("Generation", [(own, str(own)) for own in range(0, generations, 1 + generations // _MOST_TICKS)]),
        Axis(effect_heading(measure).capitalize()),
        title=f"{MEASURES[measure].capitalize()} by branch",
        legend=Legend(basis(question), tuple(sets), tuple(colour for _, colour in sets.values())),
    )


def _by_person(comparison: Comparison, title: str, axis: str, values: Floats) -> Plot:
    """A point for each row of the design, and a line between the rows of one person."""
    question = comparison.question
    design, groups = question.design, question.groups
    firsts = np.unique(design.rows, return_index=True)[1].tolist()
    entries = [question.cohort.entries[first] for first in firsts]
    across: Floats
    if groups:
        across = design.codes + _scatter(len(design))[design.persons] / 2
        colours = class_colours(question.column, [groups[code] for code in design.codes])[0]
        x = Axis(question.column, list(enumerate(groups)), (-0.5, len(groups) - 0.5))
    else:
        across = design.averaged(question.values[:, None])[:, 0]
        colours, x = ["accent"] * len(design), Axis(question.column)
    order = np.lexsort((across, design.persons))
    linked = np.flatnonzero(np.diff(design.persons[order]) == 0)
    starts, ends = order[linked], order[linked + 1]
    marks: list[Mark] = [
        Segments(across[starts], values[starts], across[ends], values[ends], "border", 1),
        Points(across, values, colours, ids=[own.key for own in entries], labels=[own.name for own in entries]),
    ]
    if groups:
        known = np.isfinite(values)
        places = np.unique(design.codes[known])
        medians = [np.median(values[known & (design.codes == place)]) for place in places]
        marks.insert(1, Segments(places - 0.3, medians, places + 0.3, medians, "text", 1.5))
        x = replace(x, title=f"{x.title} (line: median)")
    return Plot(marks, x, Axis(axis), title=title)


def _scatter(count: int) -> Floats:
    """Evenly mixed offsets, so that points of one class do not hide one another."""
    return 0.7 * (np.arange(count) * 0.618034 % 1 - 0.5)
