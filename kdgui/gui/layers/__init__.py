"""The layers of the canvas, from the bottom up."""

from kdgui.gui.layers.base import Layer
from kdgui.gui.layers.cells import CellsLayer
from kdgui.gui.layers.grid import GridLayer
from kdgui.gui.layers.mistakes import HeldOutLayer, MistakesLayer
from kdgui.gui.layers.names import NamesLayer
from kdgui.gui.layers.neighbors import NeighborsLayer
from kdgui.gui.layers.notes import NotesLayer
from kdgui.gui.layers.points import CrowdLayer, PointsLayer
from kdgui.gui.layers.probe import ProbeLayer
from kdgui.gui.layers.rebalance import RebalanceLayer
from kdgui.gui.layers.regions import RegionsLayer
from kdgui.gui.layers.selection import SelectionLayer
from kdgui.gui.layers.snap import SnapLayer
from kdgui.gui.layers.splits import SplitsLayer
from kdgui.gui.layers.steps import StepMarksLayer, StepsLayer

LAYERS: list[type[Layer]] = [
    GridLayer,
    RegionsLayer,
    SnapLayer,
    CrowdLayer,
    StepsLayer,
    SplitsLayer,
    PointsLayer,
    MistakesLayer,
    HeldOutLayer,
    NamesLayer,
    SelectionLayer,
    RebalanceLayer,
    CellsLayer,
    StepMarksLayer,
    NeighborsLayer,
    ProbeLayer,
    NotesLayer,
]
