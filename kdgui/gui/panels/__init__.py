"""The panels beside the canvas, in their order within each area."""

from kdgui.gui.panels.base import Panel
from kdgui.gui.panels.classes import ClassesPanel
from kdgui.gui.panels.classify import ClassifyPanel
from kdgui.gui.panels.diagram import DiagramPanel
from kdgui.gui.panels.evaluate import EvaluatePanel
from kdgui.gui.panels.points import PointsPanel
from kdgui.gui.panels.probe import ProbePanel
from kdgui.gui.panels.steps import StepsPanel
from kdgui.gui.panels.tree import TreePanel
from kdgui.gui.panels.view import ViewPanel

PANELS: list[type[Panel]] = [
    ClassesPanel,
    ViewPanel,
    ProbePanel,
    ClassifyPanel,
    StepsPanel,
    TreePanel,
    PointsPanel,
    EvaluatePanel,
    DiagramPanel,
]
