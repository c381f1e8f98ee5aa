"""The layers of the canvas, from the bottom up."""

from kdgui.gui.layers.base import Layer
from kdgui.gui.layers.grid import GridLayer
from kdgui.gui.layers.neighbors import NeighborsLayer
from kdgui.gui.layers.notes import NotesLayer
from kdgui.gui.layers.points import CrowdLayer, PointsLayer
from kdgui.gui.layers.probe import ProbeLayer
from kdgui.gui.layers.rebalance import RebalanceLayer
from kdgui.gui.layers.regions import RegionsLayer
from kdgui.gui.layers.selection import SelectionLayer
from kdgui.gui.layers.splits import SplitsLayer

LAYERS: list[type[Layer]] = [
    GridLayer,
    RegionsLayer,
    CrowdLayer,
    SplitsLayer,
    PointsLayer,
    SelectionLayer,
    RebalanceLayer,
    NeighborsLayer,
    ProbeLayer,
    NotesLayer,
]
