"""The options that say how trees are prepared and compared."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

import click

from treeviewer.cli.options import option_in, together
from treeviewer.engine.spaces.metrics import AUTOMATIC, DEFAULT, METRICS

if TYPE_CHECKING:
    from treeviewer.model.tree import Tree
    from treeviewer.study.settings import Settings

_option = partial(option_in, "Comparing")
comparison_options = together(
    _option(
        "--metric",
        type=click.Choice([AUTOMATIC, *METRICS], case_sensitive=False),
        metavar="NAME",
        help=f"{AUTOMATIC}, {', '.join(METRICS)}. Auto is qed-elastic for the distances among 3D trees with radii, "
        "bhv for phylograms, and otherwise qed. With qed-radius, calibre counts too. Wasserstein and bottleneck "
        "compare persistence diagrams, of radial distance unless they name another.  [default: auto]",
    ),
    _option("--raw", is_flag=True, help="Skip all preparation: spurs, inlet, sorting of 2D children, alignment."),
    _option("--keep-spurs", is_flag=True, help="Do not drop spurs."),
    _option("--whole-inlet", is_flag=True, help="Count the trachea or inlet at the length that was scanned."),
    _option("--common-depth", is_flag=True, help="Cut every tree back to the depth that all of them reach."),
    _option("--no-align", is_flag=True, help="Leave each tree where it is."),
    _option("--scale", is_flag=True, help="Also resize each tree to the first."),
    _option("--ordered", is_flag=True, help="Keep the left-to-right order of children (planar trees)."),
    _option("--thorough", is_flag=True, help="Search longer for a shorter path."),
    _option("--held", is_flag=True, help="Match only branches of one name. Human airways are named for it."),
    _option("--held-column", metavar="NAME", help="The same, with the names in this attribute."),
    _option("--in-full", is_flag=True, help="Over 500 trees, measure all pairs still: no landmarks, no samples."),
)


def asked_metric() -> str | None:
    """None if the choice is left to the study, or is automatic."""
    metric: str | None = click.get_current_context().params["metric"]
    return None if metric == AUTOMATIC else metric


def check_asked_metric(wanted: str, *, of_curves: bool = False) -> None:
    """A study's own metric may give way to one with a geodesic, but not one that is asked for."""
    from treeviewer.engine.spaces.compare import check_geodesic

    if metric := asked_metric():
        if of_curves and METRICS[metric].has_geodesic and not METRICS[metric].matches_curves:
            raise click.UsageError(f"The metric {metric} matches no curves, and gives no {wanted}; use {DEFAULT.name}.")
        check_geodesic(metric, wanted)


def settings_from(
    saved: "Settings", raw: bool, keep_spurs: bool, whole_inlet: bool, no_align: bool, **others: Any
) -> "Settings":
    """A study's settings, or the defaults, changed by the options that were given."""
    skipped = {
        "drop_spurs": raw or keep_spurs,
        "standard_inlet": raw or whole_inlet,
        "common_depth": raw,
        "sort_children": raw,
        "align": raw or no_align,
        "scale": raw or no_align,
    }
    changes: dict[str, Any] = {step: False for step, skip in skipped.items() if skip}
    changes["held"] = saved.held or bool(others.get("held_column"))
    settings = replace(saved, **changes | {name: value for name, value in others.items() if value})
    if (others.get("held") or others.get("held_column")) and not settings.row.matches_curves:
        raise click.UsageError(f"The metric {settings.metric} cannot be held to names; {DEFAULT.name} can.")
    return settings


def check_asked_suits(trees: Sequence["Tree"]) -> None:
    """On phylograms a study's own metric gives way, but not one that is asked for, nor one that is to be held."""
    from treeviewer.engine.spaces.suiting import check_suits, in_force

    given = click.get_current_context().params
    metric = asked_metric() or ((given["held"] or given["held_column"]) and DEFAULT.name)
    if metric and in_force(metric, trees) is not METRICS[metric]:
        check_suits(METRICS[metric], trees)
