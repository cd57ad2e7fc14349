"""The fitted process."""

from collections.abc import Iterator, Mapping
from typing import Any

from treeviewer.render.exhibit import Exhibit
from treeviewer.study.cohort import Cohort
from treeviewer.ui.jobs import Job
from treeviewer.ui.panels.branching_page import BranchingPage
from treeviewer.ui.panels.report import Report


class FitPage(BranchingPage[Cohort]):
    def analyse(self, cohort: Cohort, options: Mapping[str, Any], job: Job) -> Iterator[Cohort]:
        yield cohort

    def present(self, result: Cohort) -> Report:
        tree = result.entries[self.place].tree
        self.view.show(Exhibit(tree, tree.name))
        return Report(result.account())
