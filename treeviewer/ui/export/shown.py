"""Figures of what the window shows: the main view, the panel's figure, and the morph as a strip."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from treeviewer.model.errors import TreeviewerError
from treeviewer.render.recipes.strips import FRAMES, MOST_FRAMES, strip_of
from treeviewer.render.recipes.table import follow
from treeviewer.render.sheets.description import Panel
from treeviewer.study.figures import Recipe
from treeviewer.ui.export.content import Content
from treeviewer.ui.export.scene import Scene, look_alike, why_no_scene
from treeviewer.ui.export.subject import Subject, Work, following
from treeviewer.ui.jobs import Job
from treeviewer.ui.panels.report import PANEL_FIGURE, parts_in_sight


class OfScene(Subject):
    @property
    def obstacle(self) -> str:
        return why_no_scene(self.host)

    @property
    def name(self) -> str:
        stage = self.host.state.stage
        assert stage
        names = [tree.name for tree in stage.trees]
        if stage.exhibit:
            return stage.exhibit.title
        return " and ".join(names) if Scene(self.host).overlaid else " to ".join(names) if stage.path else names[0]

    @property
    def why_no_path(self) -> str:
        stage = self.host.state.stage
        if stage and stage.is_pair and not stage.path:
            return why_no_scene(self.host) or "There is no morph between these two trees."
        lone = stage and not stage.path
        return why_no_scene(self.host) or "The view shows one tree; open the Pair tab of Compare." * bool(lone)

    def _work_for(self, scene: Scene, figure: Panel, recipe: Recipe | None) -> Work:
        """What a panel exhibits is drawn as it is, without waiting for the analysis that would make it again."""
        study, exhibit = self.study, scene.stage.exhibit
        if recipe and not exhibit:
            return following(study, recipe)

        def work(job: Job) -> Iterator[Content]:
            yield (content := Content(figure))
            with suppress(TreeviewerError):  # then the recipe cannot make it, and it is only drawn
                if recipe and exhibit and look_alike(exhibit, (made := follow(study, recipe, job.progress)).exhibit):
                    yield replace(content, made=made, recipe=recipe)

        return work


class MainView(OfScene):
    title = "Main view"

    def build(self) -> None:
        self.options.add_text("caption", "Caption", "automatic", top=True)

    def work(self) -> Work:
        scene, caption = Scene(self.host), self._given("caption")
        return self._work_for(scene, replace(scene.view, **caption), scene.recipe("view", **caption))


class Strip(OfScene):
    title = "Morph as a strip"
    remembered = ("frames", "columns")

    def build(self) -> None:
        self.options.add_number("frames", "Frames", 2, MOST_FRAMES, FRAMES, top=True)
        self._add_layout()

    @property
    def obstacle(self) -> str:
        return self.why_no_path

    @property
    def name(self) -> str:
        return f"{super().name} strip"

    def offer(self) -> None:
        self.options.set_shown("columns", not Scene(self.host).stage.edits)

    def work(self) -> Work:
        scene = Scene(self.host)
        stage, given = scene.stage, self._given("frames", "title", *["columns"] * (not scene.stage.edits))
        assert stage.path
        figure = strip_of(stage.exhibit or stage.path, colour=stage.colouring, camera=scene.camera, **given)
        return self._work_for(scene, figure, scene.recipe("strip", **given))


class PanelFigure(Subject):
    title = PANEL_FIGURE

    @property
    def obstacle(self) -> str:
        if not (parts := parts_in_sight(self.host)):
            return "No panel with a result is open; choose one from the Analyse menu."
        return "" if parts.ready and parts.report.recipe else f"The panel has no result. {parts.sentence.text()}"

    @property
    def name(self) -> str:
        parts = parts_in_sight(self.host)
        assert parts
        return parts.name

    def recipe(self) -> Recipe:
        parts = parts_in_sight(self.host)
        assert parts and parts.report.recipe
        return parts.report.recipe
