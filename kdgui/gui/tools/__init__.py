"""The tools of the canvas, in the order of the toolbar."""

from kdgui.gui.tools.base import Tool
from kdgui.gui.tools.brush import BrushTool
from kdgui.gui.tools.classify import ClassifyTool
from kdgui.gui.tools.erase import EraseTool
from kdgui.gui.tools.move import MoveTool
from kdgui.gui.tools.pan import PanTool
from kdgui.gui.tools.place import PlaceTool
from kdgui.gui.tools.range import RangeTool
from kdgui.gui.tools.select import LassoTool, SelectTool

TOOLS: list[type[Tool]] = [
    PlaceTool,
    ClassifyTool,
    BrushTool,
    EraseTool,
    MoveTool,
    SelectTool,
    LassoTool,
    RangeTool,
    PanTool,
]
