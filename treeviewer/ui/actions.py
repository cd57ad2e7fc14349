"""The table of everything that the user can ask for. Menus, shortcuts and help are made from it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from treeviewer.render.camera import VIEWPOINTS, Viewpoint
from treeviewer.render.theme import DARK, LIGHT

if TYPE_CHECKING:
    from treeviewer.ui.main_window import MainWindow

_STEP = 0.02


@dataclass(frozen=True)
class Action:
    name: str
    menu: str
    """Empty for none. A part after a slash names a group, and separators stand between groups."""
    text: str
    run: Callable[["MainWindow", bool], object]
    """Called with the window and, for a switch, its new state."""
    keys: str = ""
    icon: str = ""
    available: Callable[["MainWindow"], object] = lambda window: True
    switch: bool = False


def _has_morph(window: "MainWindow") -> object:
    return window.workspace.stage and window.workspace.stage.path


def _has_pair(window: "MainWindow") -> object:
    return window.workspace.b


def _has_trees(window: "MainWindow") -> object:
    return window.workspace.trees


def _look_from(place: int, view: Viewpoint) -> Action:
    return Action(
        view.anatomical,
        "&View/from",
        f"From {view.anatomical}",
        lambda w, _: w.state.frame_trees(view.rotation),
        str(place),
        available=lambda w: w.workspace.stage and not w.workspace.stage.flat,
    )


ACTIONS = (
    Action("open", "&File/open", "Open files…", lambda w, _: w.files.choose_files(), "Ctrl+O", "file"),
    Action("open_folder", "&File/open", "Open folder…", lambda w, _: w.files.choose_folder(), "Ctrl+Shift+O", "folder"),
    Action("demo", "&File/open", "Open the demo", lambda w, _: w.workspace.open_demo()),
    Action(
        "save_movie", "&File/save", "Save the morph…", lambda w, _: w.files.save_movie(), "Ctrl+E", available=_has_morph
    ),
    Action(
        "save_frame",
        "&File/save",
        "Save this frame as a tree…",
        lambda w, _: w.files.save_tree(w.frame),
        available=_has_morph,
    ),
    Action(
        "save_tree",
        "&File/save",
        "Save the selected tree…",
        lambda w, _: w.files.save_tree(w.selected),
        "Ctrl+S",
        available=_has_trees,
    ),
    Action(
        "save_distances",
        "&File/save",
        "Save all distances…",
        lambda w, _: w.files.save_distances(),
        available=_has_pair,
    ),
    Action(
        "close_all",
        "&File/close",
        "Close all trees",
        lambda w, _: w.workspace.close_all(),
        "Ctrl+W",
        available=_has_trees,
    ),
    Action("quit", "&File/close", "Quit", lambda w, _: w.close(), "Ctrl+Q"),
    Action(
        "swap",
        "&Edit/pair",
        "Swap A and B",
        lambda w, _: w.workspace.set_pair(w.workspace.b, w.workspace.a),
        "X",
        "swap",
        _has_pair,
    ),
    Action(
        "keep_frame",
        "&Edit/pair",
        "Add this frame to the list",
        lambda w, _: w.keep_frame(),
        "K",
        available=_has_morph,
    ),
    Action("find", "&Edit/list", "Search the list", lambda w, _: w.tree_list.search.setFocus(), "Ctrl+F"),
    Action(
        "remove",
        "&Edit/list",
        "Remove the selected tree from the list",
        lambda w, _: w.workspace.remove([w.selected]),
        "Del",
        available=lambda w: w.tree_list.rows.current,
    ),
    Action(
        "alone",
        "&View/layout",
        "Morph alone",
        lambda w, on: w.views.set_alone(on),
        "M",
        "alone",
        _has_pair,
        switch=True,
    ),
    Action(
        "overlay",
        "&View/layout",
        "Overlay A and B",
        lambda w, on: w.set_overlaid(on),
        "O",
        "overlay",
        _has_pair,
        switch=True,
    ),
    Action("fit", "&View/from", "Fit the trees in view", lambda w, _: w.state.frame_trees(), "F", "fit", _has_trees),
    *(_look_from(place, view) for place, view in enumerate(VIEWPOINTS.values(), 1)),
    Action("light", "&View/look", "Light theme", lambda w, on: w.set_theme(LIGHT if on else DARK), "T", switch=True),
    Action(
        "play",
        "&Morph/play",
        "Play",
        lambda w, _: w.player.set_playing(not w.player.playing),
        "Space",
        "play",
        _has_morph,
    ),
    Action(
        "back", "&Morph/step", "Step back", lambda w, _: w.player.seek(w.state.t - _STEP), "Left", available=_has_morph
    ),
    Action(
        "forward",
        "&Morph/step",
        "Step forward",
        lambda w, _: w.player.seek(w.state.t + _STEP),
        "Right",
        available=_has_morph,
    ),
    Action(
        "earlier",
        "&Morph/step",
        "Previous transition",
        lambda w, _: w.player.seek_transition(-1),
        "Shift+Left",
        available=_has_morph,
    ),
    Action(
        "later",
        "&Morph/step",
        "Next transition",
        lambda w, _: w.player.seek_transition(1),
        "Shift+Right",
        available=_has_morph,
    ),
    Action("to_a", "&Morph/ends", "Go to A", lambda w, _: w.player.seek(0), "Home", available=_has_morph),
    Action("to_b", "&Morph/ends", "Go to B", lambda w, _: w.player.seek(1), "End", available=_has_morph),
    Action("keys", "&Help/", "Mouse and keys", lambda w, _: w.show_help(), "F1"),
    Action("dismiss", "", "Dismiss", lambda w, _: w.banner.hide(), icon="close"),
)

GESTURES = {
    "Drag in a view": "Turn (in 2D, pan)",
    "Shift or right button, and drag": "Pan",
    "Wheel": "Zoom",
    "Click a branch": "Keep it and its partner lit",
    "Click a name in the list": "Make it B",
    "Drag from name to name": "Make them A and B",
    "A or B, in the list": "Pick the selected tree",
}
