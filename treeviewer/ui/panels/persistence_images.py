"""The cohort's persistence images: their mean, and where they differ between groups or change with a number."""

from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Any, NamedTuple

from treeviewer.engine.persistence.functions import functions_of
from treeviewer.engine.persistence.images import LEAST_PIXELS, MOST_PIXELS, PIXELS
from treeviewer.render.plots.description import Plot
from treeviewer.render.plots.persistence_images import image_plots
from treeviewer.study.cohort import Cohort
from treeviewer.study.groups.question import reference_first
from treeviewer.study.persistence.images import images_of, usual_column
from treeviewer.study.persistence.images_result import CohortImages
from treeviewer.study.persistence.loops import LOOPS
from treeviewer.ui.jobs import Job
from treeviewer.ui.panels.analysis import AnalysisPanel, Report
from treeviewer.ui.panels.groups_options import add_options, offer_options, questions
from treeviewer.ui.panels.options import Rows


class Drawn(NamedTuple):
    found: CohortImages
    plots: dict[str, Plot]
