"""Every action of the window, as data: the menus, and which of their entries are on the toolbar."""

from pathlib import Path

from kdgui.dataset.samples import SAMPLES, Sample
from kdgui.gui import editing, export
from kdgui.gui.about import show_about, show_shortcuts
from kdgui.gui.commands import SEPARATOR, SPACE, Action, Menu
from kdgui.gui.document import recent_files
from kdgui.gui.layers import LAYERS
from kdgui.gui.layers.base import Layer
from kdgui.gui.layers.regions import RegionsLayer
from kdgui.gui.panels import PANELS
from kdgui.gui.panels.base import Panel
from kdgui.gui.panels.classes import CLASS_KEYS, ClassesPanel
from kdgui.gui.panels.points import PointsPanel
from kdgui.gui.panels.probe import ProbePanel
from kdgui.gui.panels.steps import StepsPanel
from kdgui.gui.panels.tree import TreePanel
from kdgui.gui.tables import actions as tables
from kdgui.gui.teaching import pasting
from kdgui.gui.theme import THEME_CHOICES
from kdgui.gui.tools import TOOLS
from kdgui.gui.tools.base import Tool

ZOOM_STEP = 1.5


def _tool(tool: type[Tool]) -> Action:
    return Action(
        tool.name, tool.title, tool.hint, lambda w: w.canvas.set_tool(tool.name), tool.shortcut, tool.name,
        checked=lambda w: w.canvas.tool.name == tool.name,
    )  # fmt: skip


def _layer(layer: type[Layer]) -> Action:
    return Action(
        f"layer_{layer.name}", layer.title, layer.tip,
        lambda w: w.session.show_layer(layer.name, not layer.is_shown(w.session)), layer.shortcut,
        checked=lambda w: layer.is_shown(w.session),
    )  # fmt: skip


def _panel(panel: type[Panel]) -> Action:
    return Action(
        f"panel_{panel.name}", panel.title, panel.tip, lambda w: w.docks.toggle(panel.name), panel.shortcut, panel.icon,
        checked=lambda w: w.docks.is_shown(panel.name),
    )  # fmt: skip


def _theme(choice: str) -> Action:
    return Action(
        f"theme_{choice}", choice.title(), f"Use the {choice} theme", lambda w: w.choose_theme(choice),
        checked=lambda w: w.theme_choice == choice,
    )  # fmt: skip


def _class_key(index: int) -> Action:
    return Action(
        f"class_{index + 1}", f"Class {index + 1}", "Choose this class for new points",
        lambda w: w.session.choose_class(index), str(index + 1),
        enabled=lambda w: index < len(w.session.data.label_classes),
        current_text=lambda w: next((entry.name for entry in w.session.data.label_classes[index : index + 1]), "—"),
    )  # fmt: skip


def _sample(sample: Sample) -> Action:
    return Action(f"sample_{sample.name}", sample.title, sample.about, lambda w: w.document.open_sample(sample))


def _samples() -> list[Action | str]:
    entries: list[Action | str] = []
    for group in SAMPLES:
        entries += [SEPARATOR, *map(_sample, group)]
    return entries


def _recent_file(path: Path) -> Action:
    return Action("", f"{path.name}  —  {path.parent}", str(path), lambda w: w.document.open(path))


def _recent_files() -> list[Action]:
    actions = [*map(_recent_file, recent_files())]
    return actions or [Action("", "No recent files", "Files appear here", lambda w: None, enabled=lambda w: False)]


# A table reads best with a row an entry. In each lambda, `w` is the main window.
# fmt: off
FILE = Menu("&File", [
    Action("new", "New", "Start an empty dataset", lambda w: w.document.new(), "Ctrl+N", "new"),
    Action("open", "Open…", "Open a .kdtree file", lambda w: w.document.choose_and_open(), "Ctrl+O", "open"),
    Menu("Open Recent", fill=lambda w: _recent_files()),
    SEPARATOR,
    Action("save", "Save", "Save the dataset", lambda w: w.document.save(), "Ctrl+S", "save"),
    Action("save_as", "Save As…", "Save the dataset in another file", lambda w: w.document.save_as(), "Ctrl+Shift+S"),
    SEPARATOR,
    Action("import_table", "Import Table…", "Read points from CSV, Excel, Parquet or ARFF", tables.choose_and_import,
           "Ctrl+I"),
    Action("classify_table", "Classify Table…", "Classify each row of a table, and save the result",
           tables.classify_table, enabled=lambda w: len(w.session.data)),
    Action("export_points", "Export Points…", "Save the points as CSV, Excel or Parquet", tables.export_points,
           enabled=lambda w: len(w.session.data)),
    Action("export_view", "Export View…", "Save the view as PNG or SVG, with its legend", export.export_view, "Ctrl+E"),
    SEPARATOR,
    Action("quit", "Quit", "Close kdgui", lambda w: w.close(), "Ctrl+Q"),
])

EDIT = Menu("&Edit", [
    Action("undo", "Undo", "Undo the last edit", lambda w: w.session.edit(lambda dataset: dataset.undo()),
           "Ctrl+Z", "undo", enabled=lambda w: w.session.dataset.undo_text,
           current_text=lambda w: f"Undo {w.session.dataset.undo_text or ''}".strip()),
    Action("redo", "Redo", "Redo the undone edit", lambda w: w.session.edit(lambda dataset: dataset.redo()),
           "Ctrl+Shift+Z; Ctrl+Y", "redo", enabled=lambda w: w.session.dataset.redo_text,
           current_text=lambda w: f"Redo {w.session.dataset.redo_text or ''}".strip()),
    SEPARATOR,
    Action("copy_points", "Copy", "Copy the selected points, or else all, as a spreadsheet's rows",
           lambda w: pasting.copy_points(w.session), "Ctrl+C", enabled=lambda w: len(w.session.data)),
    Action("paste_points", "Paste", "Add points copied from a spreadsheet, or written as (2,3), (5,4)",
           lambda w: pasting.paste_points(w.session), "Ctrl+V"),
    Action("type_points", "Type Points", "Add points by their coordinates",
           lambda w: w.docks.panel(PointsPanel).start_typing(), "Ctrl+T"),
    Action("copy_view", "Copy View", "Copy a picture of the view, with its legend", export.copy_view, "Ctrl+Shift+C"),
    SEPARATOR,
    Action("select_all", "Select All", "Select every point", lambda w: editing.select_all(w.session), "Ctrl+A",
           enabled=lambda w: len(w.session.data)),
    Action("dismiss", "Deselect", "Drop the selection, or else the probe", lambda w: editing.dismiss(w.session), "Esc",
           enabled=lambda w: len(w.session.selection) or w.session.probe is not None,
           current_text=lambda w: "Deselect" if len(w.session.selection) else "Remove Probe"),
    Action("relabel", "Relabel Selection", "Give the selected points the chosen class",
           lambda w: editing.relabel_selection(w.session), "L", enabled=lambda w: len(w.session.selection)),
    Action("delete", "Delete Selection", "Remove the selected points", lambda w: editing.delete_selection(w.session),
           "Del; Backspace", enabled=lambda w: len(w.session.selection)),
    Action("clear", "Delete All Points", "Remove every point, and keep the classes",
           lambda w: w.session.edit(lambda dataset: dataset.clear()), enabled=lambda w: len(w.session.data)),
])

VIEW = Menu("&View", [
    Action("fit", "Fit", "Show all the points", lambda w: w.session.view.fit(), "F; Ctrl+0", "fit"),
    Action("zoom_in", "Zoom In", "Look closer", lambda w: w.session.view.zoom(ZOOM_STEP), "+; ="),
    Action("zoom_out", "Zoom Out", "See more", lambda w: w.session.view.zoom(1 / ZOOM_STEP), "-"),
    Action("equal_scale", "Equal Scale", "Give a unit the same length on both axes",
           lambda w: w.session.view.set_equal_scale(not w.session.view.equal_scale),
           checked=lambda w: w.session.view.equal_scale),
    Action("snap", "Snap to Grid", "Place, move and classify at round coordinates",
           lambda w: w.session.view.set_snapping(not w.session.view.snapping), "Ctrl+G",
           checked=lambda w: w.session.view.snapping),
    Action("medians", "Slice at the Medians", "Put each hidden feature back at its median",
           lambda w: editing.slice_at_medians(w.session),
           enabled=lambda w: w.session.view.plane.hidden and len(w.session.data)),
    SEPARATOR,
    *(_layer(layer) for layer in LAYERS if layer.title),
    Action("shading", "Shading", "Shade the regions by the winner's share of the vote",
           lambda w: w.session.set_display(shading=not w.session.display.shading),
           enabled=lambda w: RegionsLayer.is_shown(w.session), checked=lambda w: w.session.display.shading),
    SEPARATOR,
    Menu("Panels", [
        *map(_panel, PANELS),
        SEPARATOR,
        Action("reset_layout", "Reset Layout", "Put the panels back where they began", lambda w: w.docks.reset()),
    ]),
    Menu("Theme", [*map(_theme, THEME_CHOICES)]),
])

CLASSES = Menu("&Classes", [
    Action("add_class", "Add Class", "Add a class", lambda w: w.docks.panel(ClassesPanel).add(), "N", "add"),
    Action("rename_class", "Rename Class", "Rename the chosen class",
           lambda w: w.docks.panel(ClassesPanel).start_renaming(), "F2", "rename",
           enabled=lambda w: w.session.current_class),
    Action("recolor_class", "Change Colour…", "Change the chosen class's colour",
           lambda w: w.docks.panel(ClassesPanel).recolor(), icon="color", enabled=lambda w: w.session.current_class),
    Action("delete_class", "Delete Class", "Delete the chosen class and its points",
           lambda w: w.docks.panel(ClassesPanel).delete(), icon="delete", enabled=lambda w: w.session.current_class),
    SEPARATOR,
    Menu("Choose", [*map(_class_key, range(CLASS_KEYS))]),
])

PROBE = Menu("&Probe", [
    Action("type_probe", "Type Coordinates", "Type where the probe is",
           lambda w: w.docks.panel(ProbePanel).start_typing(), "Ctrl+L"),
    Action("add_probe", "Add Probe as a Point", "Add the probe as a point of the predicted class",
           lambda w: editing.add_probe(w.session), "A", enabled=lambda w: w.session.verdict),
    SEPARATOR,
    Action("more_k", "More Neighbours", "Raise k by one", lambda w: editing.step_k(w.session, 1), "]"),
    Action("fewer_k", "Fewer Neighbours", "Lower k by one", lambda w: editing.step_k(w.session, -1), "["),
])

TREE = Menu("T&ree", [
    Action("step_build", "Replay the Build", "Step through the median build",
           lambda w: w.docks.panel(StepsPanel).start("build")),
    Action("step_search", "Replay the Search", "Step through the search for the probe's neighbours",
           lambda w: w.docks.panel(StepsPanel).start("search")),
    Action("step_insert", "Follow an Insert", "Step along the path that a new point at the probe would take",
           lambda w: w.docks.panel(StepsPanel).start("insert")),
    SEPARATOR,
    Action("play", "Play or Pause", "Play the steps", lambda w: w.docks.panel(StepsPanel).play(), "G"),
    Action("step_forward", "Step Forward", "Go to the next step", lambda w: w.docks.panel(StepsPanel).step(1), "."),
    Action("step_back", "Step Back", "Go to the step before", lambda w: w.docks.panel(StepsPanel).step(-1), ","),
    SEPARATOR,
    Action("rebuild", "Rebuild by Medians", "Build the balanced tree of these points",
           lambda w: w.docks.panel(TreePanel).rebuild("median"), enabled=lambda w: len(w.session.data)),
    Action("rebuild_by_insertion", "Rebuild in Insertion Order", "Insert the points one by one, with no balancing",
           lambda w: w.docks.panel(TreePanel).rebuild("insertion"), enabled=lambda w: len(w.session.data)),
])

HELP = Menu("&Help", [
    Action("shortcuts", "Keys and Mouse", "List the shortcuts", show_shortcuts, "F1"),
    Action("about", "About kdgui", "The version and the credits", show_about),
])

MENUS = [
    FILE,
    EDIT,
    VIEW,
    Menu("&Tools", [*map(_tool, TOOLS)]),
    CLASSES,
    PROBE,
    TREE,
    Menu("&Samples", _samples()),
    HELP,
]
# fmt: on

CAPTIONED = [*(tool.name for tool in TOOLS), "panel_diagram", "fit"]
TOOLBAR = [
    "new",
    "open",
    "save",
    SEPARATOR,
    "undo",
    "redo",
    SEPARATOR,
    *(tool.name for tool in TOOLS),
    SPACE,
    "panel_diagram",
    "fit",
]
